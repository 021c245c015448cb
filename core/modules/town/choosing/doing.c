/* Carrying out a choice: walking there, starting, and ending. Any hook or effect along the way may
 * stop or remove the person, so each step first checks that the doing is still under way. */
#include "core/base/memory.h"
#include "core/modules/town/choosing/internal.h"
#include "core/modules/town/events.h"

const Hook action_started_hook = {"action started"}, action_ended_hook = {"action ended"},
           doing_changed_hook = {"doing changed"};

#define SHORTEST_WALK (MINUTE / 2)
#define SHORTEST_FILL (5 * MINUTE)

static bool still_doing(const World *world, PersonId id, int64_t seq)
{
    return person_lives(world, id) && person_at(world, id)->doing.seq == seq;
}

bool must_decide(const World *world, PersonId id)
{
    return person_is_active(world, id) && person_at(world, id)->doing.kind == DOING_NONE;
}

void tell_change(World *world, PersonId id, DoingChange change, const Place *from)
{
    hook_run(world, &doing_changed_hook, &(ChangeCall){id, change, from});
}

/* Beginning */

/* Starts the doing, and queues its end and its first check. Returns its `seq`. A `length` of
 * NEVER queues no end. */
static int64_t take_up(World *world, PersonId id, Doing doing, Fixed length)
{
    Person *person = person_at(world, id);
    doing.start = world->now;
    doing.end = length == NEVER ? FX_MAX : fixed_add(world->now, length);
    doing.seq = length == NEVER ? 0 : world_schedule(world, doing.end, &end_timer, id, 0);
    person->doing = doing;
    person->think_seq = 0;
    person->met_near.count = 0;
    plan_check(world, id);
    return doing.seq;
}

static Doing doing_for(DoingKind kind, const Option *option)
{
    return (Doing){.kind = kind,
                   .layer = option->layer,
                   .action = option->action,
                   .place = option->place,
                   .target = option->target,
                   .rank = fixed(option->rank),
                   .until = option->until,
                   .has_until = option->has_until,
                   .fills = option->fills};
}

void begin_waiting(World *world, PersonId id, Sym reason)
{
    Person *person = person_at(world, id);
    Decision *decision = &person->decision;
    decision->parts.count = 0;
    *decision = (Decision){.t = world->now,
                           .reason = reason,
                           .place = person->place,
                           .rank = -FX_ONE,
                           .parts = decision->parts};
    const TownSettings *settings = town_settings(world);
    bool for_change = settings->wait_for_change && reason == town_of(world)->caches.words.nothing;
    take_up(world, id, (Doing){.kind = DOING_WAIT, .place = person->place, .rank = -FX_ONE},
            for_change ? NEVER : fixed(settings->idle));
}

static Fixed action_length(const World *world, PersonId id, const Option *option)
{
    Fixed left = option->fills ? fill_end(world, id, option) - world->now : 0;
    if (left >= SHORTEST_FILL)
        return left;
    Range minutes = option->action->minutes;
    Fixed length = fixed(minutes.lo);
    if (minutes.lo != minutes.hi) {
        Stream stream = person_stream(world, id);
        length = fixed(draw_range(&stream, minutes));
    }
    return option->fills && length > SHORTEST_FILL ? SHORTEST_FILL : length;
}

static void begin_action(World *world, PersonId id, const Option *option)
{
    Person *person = person_at(world, id);
    const Action *action = option->action;
    const Place *from = person->place;
    if (!chain_step(world, action->def.id)) {
        begin_waiting(world, id, town_of(world)->caches.words.runaway);
        return;
    }
    Doing doing = doing_for(DOING_ACT, option);
    doing.slot = action->slot;
    presence_move(world, id, doing.place);
    slot_claim(doing.place, doing.slot, 1);
    needs_begin(world, id, action);
    if (doing.layer == LAYER_STORY && person->directive.action == action)
        person->directive.done = true;
    int64_t seq = take_up(world, id, doing, action_length(world, id, option));

    ActionCall call = {id, doing.target, action, doing.place, world->now, person->doing.end};
    emit(world, &started_event,
         &(TownEvent){.id = id,
                      .action = action,
                      .place = doing.place,
                      .layer = doing.layer,
                      .other = doing.target,
                      .time = call.end});
    if (from != doing.place)
        tell_change(world, id, CHANGE_ARRIVED, from);
    if (still_doing(world, id, seq))
        tell_change(world, id, CHANGE_BEGAN, from);
    if (still_doing(world, id, seq))
        hook_run(world, &action_started_hook, &call);
    if (still_doing(world, id, seq))
        hold_meetings(world, id);
}

bool set_out(World *world, PersonId id, const Option *option)
{
    Person *person = person_at(world, id);
    const Place *origin = person_origin(world, person);
    bool by_game =
        option->place && (option->place->in_game_space || (origin && origin->in_game_space));
    Fixed minutes = option->travel;
    /* The game has to move them, however short the way is. */
    bool approaches = by_game && option->target && !people_together(world, id, option->target);
    if (by_game && minutes <= 0 && (approaches || (origin && origin != option->place)))
        minutes = SHORTEST_WALK;
    if (option->place)
        minutes = town_callbacks(world)->begin_walk(world, id, option->place, minutes);
    if (minutes <= 0)
        return false;
    Doing doing = doing_for(DOING_TRAVEL, option);
    doing.from = origin ? origin : option->place;
    doing.to = option->place;
    doing.awaits_report = by_game;
    minutes = minutes > SHORTEST_WALK ? minutes : SHORTEST_WALK;
    take_up(world, id, doing,
            by_game ? fixed(real(minutes) * town_settings(world)->walk_patience) : minutes);
    emit(world, &set_out_event,
         &(TownEvent){.id = id,
                      .from = doing.from,
                      .place = doing.to,
                      .action = doing.action,
                      .text = approaches ? identity(world, doing.target)->key : NULL,
                      .time = fixed_add(world->now, minutes)});
    presence_move(world, id, NULL);
    tell_change(world, id, CHANGE_SET_OUT, doing.from);
    return true;
}

void carry_out(World *world, PersonId id, const Option *option)
{
    if (!set_out(world, id, option))
        begin_action(world, id, option);
}

/* Ending */

static void practise(World *world, const ActionCall *call, Fixed spent)
{
    EACH (const Amount, skill, call->action->trains)
        if (person_lives(world, call->person))
            skill_train(world, call->person, skill->name, real(skill->amount) * real(spent) / 60);
}

static void remember(World *world, const ActionCall *call, double outcome)
{
    Person *person = person_at(world, call->person);
    if (outcome >= 0 && call->share > town_settings(world)->habit_done)
        habit_learn(world, call->person, call->action, outcome);
    if (call->action->cooldown > 0)
        lockout_add(world, &person->cooldowns,
                    (Lockout){call->action, NULL, minutes_on(world, call->action->cooldown)});
    else if (person->cooldowns.count)
        lockouts_expire(world, &person->cooldowns);
    if (person->backoffs.count)
        lockouts_expire(world, &person->backoffs);
    person->last_action = call->action;
    person->last_ended = world->now;
}

static void end_action(World *world, PersonId id, bool finished, Sym why)
{
    Person *person = person_at(world, id);
    Doing doing = person->doing;
    const Action *action = doing.action;
    ActionCall call = {id,
                       doing.target,
                       action,
                       doing.place,
                       doing.start,
                       world->now,
                       finished ? 1 : share_done(&doing, world->now),
                       finished};
    double outcome = needs_end(world, id, finished);
    slot_claim(doing.place, doing.slot, -1);
    person->doing = (Doing){0};

    practise(world, &call, (finished ? doing.end : world->now) - doing.start);
    if (finished && action->then && person_lives(world, id))
        effects_run(world, action->then,
                    &(Ctx){.world = world,
                           .person = id,
                           .target = doing.target,
                           .place = doing.place,
                           .action = action},
                    action->def.id);
    if (!person_lives(world, id))
        return;
    remember(world, &call, outcome);
    emit(world, finished ? &finished_event : &stopped_event,
         &(TownEvent){.id = id,
                      .action = action,
                      .place = doing.place,
                      .amount = fixed(call.share),
                      .text = why});
    hook_run(world, &action_ended_hook, &call);
}

void arrive(World *world, PersonId id, const Place *place)
{
    Person *person = person_at(world, id);
    const Place *from = person->place;
    person->doing = (Doing){0};
    presence_move(world, id, place);
    emit(world, &arrive_event, &(TownEvent){.id = id, .place = place});
    tell_change(world, id, CHANGE_ARRIVED, from);
}

bool halt(World *world, PersonId id, Sym why)
{
    Person *person = person_at(world, id);
    if (person->doing.kind == DOING_TRAVEL)
        tell_change(world, id, CHANGE_STOPPING, NULL);
    if (person->doing.kind == DOING_ACT)
        end_action(world, id, false, why);
    else if (person->doing.kind == DOING_TRAVEL)
        arrive(world, id, person_origin(world, person));
    else
        person->doing = (Doing){0};
    return must_decide(world, id);
}

void note_failure(World *world, PersonId id, const Action *action, const Place *place, Sym why)
{
    Person *person = person_at(world, id);
    person->failures = person->failed_at == world->now ? person->failures + 1 : 1;
    person->failed_at = world->now;
    if (action)
        lockout_add(world, &person->backoffs,
                    (Lockout){action, place, minutes_on(world, town_settings(world)->backoff)});
    emit(world, &failed_event,
         &(TownEvent){.id = id, .action = action, .place = place, .text = why});
}

void fail_doing(World *world, PersonId id, Sym why)
{
    Doing doing = person_at(world, id)->doing;
    halt(world, id, why);
    if (person_lives(world, id))
        note_failure(world, id, doing.action, doing.place, why);
    if (must_decide(world, id))
        decide_soon(world, id);
}

Option option_of_walk(const Doing *walk)
{
    return (Option){.action = walk->action,
                    .place = walk->to,
                    .target = walk->target,
                    .layer = walk->layer,
                    .rank = real(walk->rank),
                    .until = walk->until,
                    .has_until = walk->has_until,
                    .fills = walk->fills};
}

/* At the end of a walk, starts the action that it was for, if that is still open. */
static void end_walk(World *world, PersonId id)
{
    Person *person = person_at(world, id);
    Doing walk = person->doing;
    arrive(world, id, walk.to);
    if (!walk.action || !must_decide(world, id) || person->holds.count ||
        person->place != walk.to || (walk.has_until && walk.until <= world->now))
        return;
    Option option = option_of_walk(&walk);
    option_retest(world, id, &option);
    if (option.blocked)
        note_failure(world, id, walk.action, walk.to, option_block_text(world, &option));
    else
        begin_action(world, id, &option);
}

void complete_doing(World *world, PersonId id)
{
    Person *person = person_at(world, id);
    if (person->doing.kind == DOING_ACT)
        end_action(world, id, true, NULL);
    else if (person->doing.kind == DOING_TRAVEL)
        end_walk(world, id);
    else
        person->doing = (Doing){0};
    if (must_decide(world, id))
        decide(world, id);
}

static void end(World *world, PersonId id, int64_t ref, int64_t seq)
{
    (void)ref;
    if (still_doing(world, id, seq))
        complete_doing(world, id);
}

/* What ending one doing and choosing the next will read. */
static void prefetch_for_end(const World *world, PersonId id, int64_t ref)
{
    (void)ref;
    const Person *person = person_at(world, id);
    const void *const lists[] = {person->needs.at, person->habits.at, person->traits.at,
                                 person->decision.parts.at};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        prefetch_bytes(lists[i], 0, (size_t)3 * CACHE_LINE);
    prefetch_bytes(person->home, 0, (size_t)2 * CACHE_LINE);
    prefetch_bytes(person->doing.place, 0, (size_t)2 * CACHE_LINE);
}

const Timer end_timer = {"end", end, .by_lot = true, .prefetch = prefetch_for_end};
