/* Opening an exchange: who can be in it, who gathers round, and how long it is to be. */
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/gifts.h"
#include "core/modules/exchange/running/holds.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/scoring/topics.h"
#include "core/modules/exchange/state/pairs.h"
#include <math.h>

/* In a larger crowd, only so many get the chance to join a group as it begins. */
enum { INVITED_AT_MOST = 64 };

bool is_unavailable(const World *world, PersonId person)
{
    if (is_leaving(world, person) || !person_can(world, person, ABLE_TO_SPEAK))
        return true;
    const Action *action = person_action(world, person);
    if (action)
        EACH (const Sym, tag, exchange_settings(world)->quiet)
            if (syms_have(&action->tags, *tag))
                return true;
    return false;
}

Togetherness together_by_rule(const World *world, PersonId a, PersonId b)
{
    const Conds *together = exchange_declarations(world)->together;
    if (!together)
        return TOGETHER_BY_PLACE;
    bool holds = conds_hold(together, &(Ctx){world, a, b, person_place(world, a)}) &&
                 conds_hold(together, &(Ctx){world, b, a, person_place(world, b)});
    return holds ? TOGETHER_YES : TOGETHER_NO;
}

bool is_with_all(const World *world, PersonId person, const PersonId *people, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!are_together(world, person, people[i]))
            return false;
    return true;
}

static ExchangeMember *seat(World *world, Exchange *exchange, PersonId person)
{
    const Manner *manner = fitting_manner(world, person);
    vec_push(&exchange->who, person);
    talker(world, person)->of = exchange->number;
    ExchangeMember *member = put_by_person(&exchange->members, person);
    member->manner = manner;
    exchange->holding |= member->held =
        exchange_settings(world)->hold_players && !chooses_freely(world, person);
    return member;
}

static bool can_join(const World *world, const Exchange *exchange, PersonId person)
{
    if (!exchange->kind->group || exchange->fight ||
        exchange->who.count >= (uint32_t)exchange_settings(world)->group_max ||
        exchange_of(world, person) || is_unavailable(world, person))
        return false;
    if (exchange->kind->romantic || (exchange->theme.topic && exchange->theme.topic->romantic))
        EACH (const PersonId, member, exchange->who)
            if (!may_be_couple(world, *member, person, NULL))
                return false;
    return is_with_all(world, person, exchange->who.at, exchange->who.count);
}

static bool is_fond_of_one(const World *world, const Exchange *exchange, PersonId person)
{
    EACH (const PersonId, member, exchange->who)
        if (regard_of(world, person, *member) >= exchange_settings(world)->join_regard)
            return true;
    return false;
}

bool cares_to_join(const World *world, const Exchange *exchange, PersonId person, Stream *stream)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return !exchange_of(world, person) &&
           draw_chance(stream, settings->join_chance * knob(world, person, &settings->talk)) &&
           chooses_freely(world, person) && !person_is_held(world, person) &&
           can_join(world, exchange, person) && is_fond_of_one(world, exchange, person);
}

/* Invites those present, in a random order. */
static void gather_group(World *world, Exchange *exchange, Stream *stream)
{
    bool by_nearness = in_game_space(world, exchange->who.at[0]);
    if (!exchange->kind->group || !(exchange->place || by_nearness))
        return;
    const People *present =
        by_nearness ? people_around(world, exchange->who.at[0]) : present_in_root(exchange->place);
    uint32_t most = (uint32_t)exchange_settings(world)->group_max;
    Shuffle shuffle = shuffle_open(stream, present->count);
    for (uint32_t i; exchange->who.count < most && shuffle.dealt < INVITED_AT_MOST &&
                     shuffle_next(&shuffle, &i);) {
        PersonId person = present->at[i];
        if (counts_as_at(world, person, exchange->place) &&
            cares_to_join(world, exchange, person, stream))
            seat(world, exchange, person);
    }
}

bool exchange_join(World *world, Exchange *exchange, PersonId person)
{
    if (!can_join(world, exchange, person))
        return false;
    seat(world, exchange, person)->waiting = true;
    if (exchange->holding)
        holds_refresh(world, exchange);
    double longer = exchange->turns + round(exchange_settings(world)->group_turns);
    exchange->turns = (int32_t)greater(exchange->turns, lesser(longer, exchange->most_turns));
    emit(world, &exchange_joined_event, &(MemberChange){exchange->number, person});
    return true;
}

/* The world's knob, times each member's own. */
static double talk_among(const World *world, const Exchange *exchange)
{
    const double *setting = &exchange_settings(world)->talk;
    double talk = *setting;
    EACH (const PersonId, person, exchange->who)
        talk = lesser(talk * own_knob(world, *person, setting), 1e9);
    return talk;
}

/* The turns that two people take, before the group's size and the knob `talk` are applied. */
static double turns_by_bond(const World *world, PersonId a, PersonId b, Stream *stream)
{
    const ExchangeSettings *settings = exchange_settings(world);
    double turns = settings->turns.of[bond_between(world, a, b)];
    turns += settings->talkative_turns *
             (nature_of(world, a, ROLE_TALKATIVE) + nature_of(world, b, ROLE_TALKATIVE) - 1);
    if (mood_of(world, a) < settings->low_mood || mood_of(world, b) < settings->low_mood)
        turns -= settings->low_mood_turns;
    turns += draw_range(stream, (Range){-settings->turns_jitter, settings->turns_jitter});
    return clamp(round(turns), settings->min_turns,
                 greater(settings->min_turns, settings->max_turns));
}

static double own_turns(const World *world, const Exchange *exchange, Stream *stream)
{
    const TurnCount *length = &exchange->kind->turns;
    if (length->expr)
        return as_number(
            expr_value(length->expr, &(Ctx){world, exchange->who.at[0], exchange->who.at[1],
                                            exchange->place, .stream = stream}));
    return floor(draw_range(stream, (Range){round(length->range.lo), round(length->range.hi) + 1}));
}

/* The most turns that fit in the time even with the longest gaps, counting the `bye`. */
static double turns_in_time(const World *world, const Exchange *exchange,
                            const ExchangeOpening *opening)
{
    double gap = turn_gap(world, exchange->kind).hi;
    if (!opening || !opening->timed || gap <= 0)
        return TURN_LIMIT;
    return lesser(floor(opening->minutes / gap) + !exchange->farewell, TURN_LIMIT);
}

/* `opening` is NULL for a change of kind. */
static void exchange_plan(World *world, Exchange *exchange, const ExchangeOpening *opening,
                          Stream *stream)
{
    const ExchangeSettings *settings = exchange_settings(world);
    const Kind *kind = exchange->kind;
    double talk = talk_among(world, exchange), turns = settings->quick_turns, room_to_grow = 0;
    bool asked = opening && opening->turns;
    if (asked) {
        turns = opening->turns;
    } else if (kind->has_turns) {
        turns = own_turns(world, exchange, stream);
    } else if (is_conversation(kind)) {
        turns = turns_by_bond(world, exchange->who.at[0], exchange->who.at[1], stream);
        turns = (turns + settings->group_turns * (exchange->who.count - 2)) * talk;
        room_to_grow = settings->group_turns * (settings->group_max - (double)exchange->who.count);
    }
    exchange->farewell = is_conversation(kind);
    double fewest = is_conversation(kind) ? 2 : 1,
           most = greater(turns_in_time(world, exchange, opening), fewest);
    exchange->turn = 0;
    exchange->turns = (int32_t)clamp(round(turns), fewest, most);
    exchange->most_turns = (int32_t)clamp(exchange->turns + round(room_to_grow), 0, most);
    if (talk == 0 && !asked && exchange->turns > 1) {
        exchange->turns = exchange->most_turns = 1;
        exchange->farewell = true;
    }
    exchange->room = room_felt(world, exchange->place);
    if (exchange->fight) {
        exchange->turns = exchange->most_turns = fight_blow_limit(world);
        exchange->farewell = false;
    }
}

void exchange_begin_kind(World *world, Exchange *exchange, Stream *stream)
{
    exchange->worst = (WorstTurn){0};
    exchange->item = NULL;
    exchange->step = STEP_NONE;
    exchange->theme = (Theme){0};
    exchange->question = (Question){0};
    exchange->resting = NULL;
    exchange->fight = fought_by_numbers(world, exchange->kind->def.id);
    exchange_plan(world, exchange, NULL, stream);
}

static bool can_be_forced(const World *world, PersonId person)
{
    return !is_leaving(world, person) && person_is_active(world, person) &&
           !person_is_down(world, person);
}

/* Notes each thing that would have kept these people from talking. */
static void note_forcing(World *world, Exchange *exchange)
{
    const PersonId *who = exchange->who.at;
    for (uint32_t i = 0; i < exchange->who.count; i++) {
        const char *id = identity(world, who[i])->key->text;
        if (is_unavailable(world, who[i]))
            vec_push(&exchange->forced,
                     sym_format(world, "%s is %s", id,
                                person_is_asleep(world, who[i])            ? "asleep"
                                : person_can(world, who[i], ABLE_TO_SPEAK) ? "at something quiet"
                                                                           : "too young to talk"));
        if (!is_with_all(world, who[i], who, i))
            vec_push(&exchange->forced,
                     sym_format(world, "%s is not with %s", id,
                                i == 1 ? identity(world, who[0])->key->text : "the others"));
    }
}

Sym opening_item(const World *world, const ExchangeOpening *opening)
{
    return item_to_give(world, opening->who.at[0], opening->kind, opening->item,
                        opening->who.count - 1);
}

static bool can_begin(const World *world, const ExchangeOpening *opening)
{
    const MemberList *who = &opening->who;
    for (uint32_t i = 0; i < who->count; i++)
        if (opening->force
                ? !can_be_forced(world, who->at[i])
                : is_unavailable(world, who->at[i]) || !is_with_all(world, who->at[i], who->at, i))
            return false;
    if (opening->kind->gift && !opening_item(world, opening))
        return false;
    bool romantic = opening->kind->romantic || (opening->topic && opening->topic->romantic);
    return !romantic || all_may_be_couples(world, who->at, who->count);
}

/* Takes the people out of their present exchanges. That may run effects, so it then checks again
 * that the new one can begin. */
static bool break_off(World *world, const ExchangeOpening *opening)
{
    if (!can_begin(world, opening) || !chain_step(world, opening->kind->def.id))
        return false;
    bool broke = false;
    for (uint32_t i = 0; i < opening->who.count; i++) {
        PersonId person = opening->who.at[i];
        Exchange *former = person_lives(world, person) ? exchange_with(world, person) : NULL;
        if (former)
            exchange_leave(world, former, person, CLOSE_INTERRUPTED);
        broke |= former != NULL;
    }
    return !broke || can_begin(world, opening);
}

/* The grudge that a hostile exchange takes up, or that a peaceable one may mend; or NULL. */
static const Grudge *grudge_behind(const World *world, const Exchange *exchange)
{
    if (!exchange->kind->hostile && exchange->kind->mends <= 0)
        return NULL;
    PersonId holder = exchange->who.at[!exchange->kind->hostile];
    PersonId other = other_than(exchange, holder);
    return grudge_of(world, holder, other) > 0   ? grudge_find(world, holder, other)
           : grudge_of(world, other, holder) > 0 ? grudge_find(world, other, holder)
                                                 : NULL;
}

/* A grudge is its cause, unless something else has brought it about. */
static void announce_start(World *world, Exchange *exchange)
{
    const Grudge *grudge = grudge_behind(world, exchange);
    Because because =
        grudge && !world->because.seq ? (Because){grudge->event, grudge->matter} : world->because;
    if (grudge || exchange->kind->hostile)
        exchange->matter = because.about || !grudge ? because.about : grudge->matter;
    Because before = because_enter(world, because);
    exchange->because = emit(world, &exchange_start_event, exchange);
    because_enter(world, before);
}

Exchange *exchange_begin(World *world, const ExchangeOpening *opening)
{
    if (!break_off(world, opening))
        return NULL;
    const Kind *kind = opening->kind;
    PersonId starter = opening->who.at[0];
    Stream own = person_stream(world, starter);
    Exchange *exchange = exchange_new(world);
    exchange->kind = exchange->first = kind;
    vec_push(&exchange->kinds, kind);
    exchange->origin = opening->origin;
    exchange->starter = starter;
    exchange->by = kind->hostile ? starter : NOBODY;
    exchange->place =
        person_place(world, person_place(world, starter) ? starter : opening->who.at[1]);
    exchange->t = world->now;
    exchange->luck = draw_bits(&own);
    exchange->item = opening_item(world, opening);
    exchange->theme.topic = opening->topic;

    exchange->fight = fought_by_numbers(world, kind->def.id);
    for (uint32_t i = 0; i < (exchange->fight ? 2 : opening->who.count); i++)
        seat(world, exchange, opening->who.at[i]);
    if (opening->hold)
        EACH (const PersonId, person, *opening->hold)
            if (member_of(exchange, *person))
                exchange->holding = member_of(exchange, *person)->held = true;
    if (opening->force)
        note_forcing(world, exchange);
    Stream stream = exchange_stream(world, exchange);
    gather_group(world, exchange, &stream);
    pairs_prefetch(world, &exchange->who);
    exchange_plan(world, exchange, opening, &stream);
    if (exchange->holding)
        holds_refresh(world, exchange);
    if (opening->topic)
        theme_find(world, starter, exchange->who.at[1], &exchange->theme);

    announce_start(world, exchange);
    OuterCause was = exchange_cause_enter(world, exchange);
    break_out(world, exchange);
    if (!exchange->close)
        take_turn(world, exchange);
    exchange_cause_leave(world, was);
    return exchange;
}
