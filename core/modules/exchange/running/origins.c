/* How exchanges come about by themselves: on meeting, after a wait, by an action or an effect. */
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/gifts.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/scoring/score.h"
#include "core/modules/exchange/state/pairs.h"

static bool is_free(const World *world, PersonId person)
{
    return person_lives(world, person) && !exchange_of(world, person) &&
           !is_unavailable(world, person);
}

/* Unless the kind names its item, people give away only what they have a second of. */
static bool has_the_means(const World *world, const Kind *kind, PersonId a, PersonId b)
{
    return (!kind->gift || item_to_give(world, a, kind, NULL, kind->gives ? 1 : 2)) &&
           (kind->teaches <= 0 || skill_to_teach(world, a, b));
}

/* weight * (1 + relief * urgency * needPull) * (hostile ? quarrels : 1) */
static double kind_appeal(const Kind *kind, const Ctx *ctx)
{
    const World *world = ctx->world;
    const ExchangeSettings *settings = exchange_settings(world);
    /* `to` rules out the most, so it is tested first. */
    if (kind->fixed_weight == 0 || !conds_hold(kind->to, ctx) || !conds_hold(kind->who, ctx) ||
        !conds_hold(kind->when, ctx))
        return 0;
    double weight = kind->fixed_weight < 0 ? weight_of(kind->weight, ctx) : kind->fixed_weight;
    if (weight <= 0 || (kind->romantic && !may_be_couple(world, ctx->person, ctx->target, NULL)) ||
        !has_the_means(world, kind, ctx->person, ctx->target))
        return 0;
    weight *= greater(1 + relief_wanted(world, kind, ctx->person) * settings->need_pull, 0);
    return kind->hostile ? weight * knob(world, ctx->person, &settings->quarrels) : weight;
}

Exchange *exchange_strike(World *world, PersonId a, PersonId b, ExchangeOpening *opening)
{
    if (!is_free(world, a) || !is_free(world, b))
        return NULL;
    ExchangeState *state = exchange_state(world);
    Stream stream = person_stream(world, a);
    Ctx ctx = {world, a, b, person_place(world, a), .stream = &stream};
    state->weights.count = 0;
    EACH (Def *const, kind, state->kinds->all) {
        double appeal = kind_appeal((const Kind *)*kind, &ctx);
        vec_push(&state->weights, appeal);
    }
    int drawn = draw_weighted(&stream, state->weights.at, state->weights.count);
    if (drawn < 0)
        return NULL;
    opening->kind = def_at(state->kinds, (uint32_t)drawn);
    opening->who = (MemberList){{a, b}, 2};
    return exchange_begin(world, opening);
}

static bool may_approach(const World *world, PersonId a, PersonId b)
{
    return !chooses_freely(world, a) || chooses_freely(world, b) ||
           exchange_settings(world)->approach_players;
}

/* A player speaks only when their client says so. */
static bool would_approach(const World *world, PersonId a, PersonId b)
{
    return chooses_freely(world, a) && may_approach(world, a, b);
}

/* With the chance strike * talk, one of the two starts an exchange, if both are free. The more
 * talkative is the likelier to. Most tries come to nothing, so the chance is drawn first. */
static bool try_striking(World *world, PersonId a, PersonId b, ExchangeOpening *opening)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Stream stream = person_stream(world, a);
    if (!draw_chance(&stream, settings->strike * knob(world, a, &settings->talk) *
                                  own_knob(world, b, &settings->talk)))
        return false;
    bool a_may = would_approach(world, a, b), b_may = would_approach(world, b, a);
    if ((!a_may && !b_may) || person_is_held(world, a) || person_is_held(world, b))
        return false;
    double ta = clamp01(nature_of(world, a, ROLE_TALKATIVE)),
           tb = clamp01(nature_of(world, b, ROLE_TALKATIVE));
    bool a_opens = a_may && (!b_may || draw_chance(&stream, (0.5 + ta) / (1 + ta + tb)));
    return exchange_strike(world, a_opens ? a : b, a_opens ? b : a, opening) != NULL;
}

void strike_on_meeting(World *world, void *call)
{
    const MeetingCall *meeting = call;
    if (!exchange_state(world)->kinds->all.count || !person_lives(world, meeting->a) ||
        exchange_of(world, meeting->a) || !person_lives(world, meeting->b))
        return;
    Exchange *theirs = exchange_with(world, meeting->b);
    if (theirs && theirs->kind->group) {
        Stream stream = person_stream(world, meeting->a);
        if (cares_to_join(world, theirs, meeting->a, &stream))
            exchange_join(world, theirs, meeting->a);
    } else if (!theirs) {
        try_striking(world, meeting->a, meeting->b,
                     &(ExchangeOpening){
                         .origin = ORIGIN_MEETING, .timed = true, .minutes = meeting->overlap});
    }
}

void wait_to_talk_again(World *world, PersonId a, PersonId b)
{
    double minutes = exchange_settings(world)->again;
    if (minutes <= 0 || !person_lives(world, a) || !person_lives(world, b))
        return;
    Fixed due = minutes_on(world, greater(minutes, 1));
    pair_mark(pair_make(world, a, b), MARK_AGAIN, due);
    world_schedule(world, due, &again_timer, a, b);
}

/* If both are busy with an action, they have until the earlier one ends. */
static ExchangeOpening time_together(const World *world, PersonId a, PersonId b)
{
    Fixed a_ends = person_at(world, a)->doing.end, b_ends = person_at(world, b)->doing.end;
    return (ExchangeOpening){.origin = ORIGIN_AGAIN,
                             .timed = person_action(world, a) && person_action(world, b),
                             .minutes = -minutes_since(world, a_ends < b_ends ? a_ends : b_ends)};
}

static void talk_again(World *world, PersonId a, int64_t ref, int64_t seq)
{
    (void)seq;
    PersonId b = (PersonId)ref;
    PairHistory *pair = person_lives(world, b) ? pair_find(world, a, b) : NULL;
    if (pair_when(pair, MARK_AGAIN) != world->now)
        return;
    pair_mark(pair, MARK_AGAIN, NEVER);
    if (exchange_settings(world)->again <= 0 || is_unavailable(world, a) ||
        is_unavailable(world, b) || !are_together(world, a, b))
        return;
    ExchangeOpening opening = time_together(world, a, b);
    if (!try_striking(world, a, b, &opening))
        wait_to_talk_again(world, a, b);
}

static bool names_another(const World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)seq;
    return ref > 0 && ref < world->names.roster.count && ref != person;
}

const Timer again_timer = {"bree:again", talk_again, .accepts = names_another};

/* An action or an effect may draw someone out of an exchange, but not out of a fight or one that
 * waits for a held member. */
static bool can_be_drawn_in(const World *world, PersonId person)
{
    if (!person_lives(world, person) || is_unavailable(world, person))
        return false;
    const Exchange *exchange = exchange_with(world, person);
    return !exchange || (!exchange->fight && !exchange->holding);
}

static bool suits(const World *world, const ActionCall *started, PersonId other)
{
    const Interaction *interaction = interaction_of(started->action);
    return other != started->person && counts_as_at(world, other, started->place) &&
           can_be_drawn_in(world, other) && may_approach(world, started->person, other) &&
           are_together(world, started->person, other) &&
           (!interaction->kind->romantic || may_be_couple(world, started->person, other, NULL)) &&
           conds_hold(interaction->with,
                      &(Ctx){world, started->person, other, started->place, started->action});
}

/* Drawn by luck, from those in no exchange if any of them suits. */
static PersonId someone_to_talk_to(World *world, const ActionCall *started)
{
    if (!interaction_of(started->action)->with || !started->place)
        return NOBODY;
    PersonId busy = NOBODY;
    const People *present = started->place->in_game_space ? people_around(world, started->person)
                                                          : present_in_root(started->place);
    Stream stream = person_stream(world, started->person);
    Shuffle shuffle = shuffle_open(&stream, present->count);
    for (uint32_t i; shuffle_next(&shuffle, &i);) {
        PersonId other = present->at[i];
        bool talking = exchange_of(world, other) != 0;
        if ((talking && busy) || !suits(world, started, other))
            continue;
        if (!talking)
            return other;
        busy = other;
    }
    return busy;
}

void open_for_action(World *world, void *call)
{
    const ActionCall *started = call;
    const Kind *kind = interaction_of(started->action)->kind;
    if (!kind || !can_be_drawn_in(world, started->person))
        return;
    PersonId a = started->person,
             b = started->target ? started->target : someone_to_talk_to(world, started);
    if (a == b || !can_be_drawn_in(world, b) || !may_approach(world, a, b))
        return;
    Exchange *theirs = exchange_with(world, b);
    if (theirs && theirs->kind == kind &&
        (member_of(theirs, a) || (started->target && exchange_join(world, theirs, a))))
        return;
    exchange_begin(world,
                   &(ExchangeOpening){
                       kind, {{a, b}, 2}, ORIGIN_ACTION, true, real(started->end - world->now)});
}

/* A timer's `ref` holds the kind's index above the target's number. */
enum { TARGET_BITS = 32 };

/* What one exchange leaves never has a player start another, since they did not ask to. */
void open_for_effect(World *world, const Kind *kind, PersonId person, PersonId target)
{
    if (person != target && person_lives(world, target) &&
        (chooses_freely(world, person) || !cause_now(world).exchange))
        world_schedule(world, world->now, &open_timer, person,
                       (int64_t)kind->def.index << TARGET_BITS | target);
}

static void open_now(World *world, PersonId a, int64_t ref, int64_t seq)
{
    (void)seq;
    exchanges_recycle(world);
    PersonId b = (PersonId)ref;
    if (!can_be_drawn_in(world, a) || !can_be_drawn_in(world, b))
        return;
    const Kind *kind = def_at(exchange_state(world)->kinds, (uint32_t)(ref >> TARGET_BITS));
    const Exchange *theirs = exchange_with(world, b);
    if (!theirs || theirs->kind != kind || !member_of(theirs, a))
        exchange_begin(world, &(ExchangeOpening){kind, {{a, b}, 2}, ORIGIN_EFFECT});
}

static bool names_kind_and_target(const World *world, PersonId person, int64_t ref, int64_t seq)
{
    return ref > 0 && ref >> TARGET_BITS < exchange_state(world)->kinds->all.count &&
           names_another(world, person, (PersonId)ref, seq);
}

const Timer open_timer = {"bree:open", open_now, .accepts = names_kind_and_target};
