#include "core/modules/exchange/running/holds.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/scoring/nature.h"
#include <math.h>

PersonId first_member(const Exchange *exchange, bool held)
{
    EACH (const PersonId, person, exchange->who)
        if (is_held(exchange, *person) == held)
            return *person;
    return NOBODY;
}

/* holdTurns × (0.5 + patience), of the least patient who is not held. */
static int32_t patience_among(const World *world, const Exchange *exchange)
{
    double least = 1;
    EACH (const ExchangeMember, member, exchange->members)
        if (!member->held)
            least = lesser(least, clamp01(nature_of(world, member->person, ROLE_PATIENCE)));
    return (int32_t)clamp(round(exchange_settings(world)->hold_turns * (0.5 + least)), 1,
                          TURN_LIMIT);
}

static bool has_spoken_held(const Exchange *exchange)
{
    EACH (const ExchangeMember, member, exchange->members)
        if (member->held && !member->waiting)
            return exchange->n > 0;
    return false;
}

void holds_release(World *world, PersonId person)
{
    person_release(world, person, exchange_words(world)->talking);
}

void holds_refresh(World *world, Exchange *exchange)
{

    exchange->holding = first_member(exchange, true) != NOBODY;
    if (exchange->holding && !exchange->patience && !has_spoken_held(exchange))
        exchange->patience = patience_among(world, exchange);
    if (!exchange->holding)
        exchange->resting = NULL;
    EACH (const PersonId, person, exchange->who)
        if (!exchange->holding)
            holds_release(world, *person);
        else if (chooses_freely(world, *person))
            person_hold(world, *person, exchange_words(world)->talking, false);
}

/* Whose turn it is may have changed, so a wait starts afresh. */
void holds_member_left(World *world, Exchange *exchange, PersonId person)
{
    holds_release(world, person);
    holds_refresh(world, exchange);
    if (exchange->awaited)
        world_schedule(world, world->now, &turn_timer, NOBODY, exchange->number);
    exchange->awaited = NOBODY;
    exchange->deadline = 0;
}

void await_move(World *world, Exchange *exchange, PersonId person)
{
    exchange->awaited = person;
    exchange->deadline = minutes_on(world, exchange_settings(world)->hold_minutes);
    world_schedule(world, exchange->deadline, &silence_timer, NOBODY, exchange->number);
    emit(world, &exchange_waiting_event, &(MemberChange){exchange->number, person});
}

void try_patience(Exchange *exchange, Outcome landed)
{
    int32_t cost = 1 + (went_well(landed) ? 0 : (int32_t)landed - OUTCOME_FINE);
    exchange->patience = exchange->patience > cost ? exchange->patience - cost : 0;
}

static void give_up_waiting(World *world, PersonId nobody, int64_t number, int64_t seq)
{
    (void)nobody, (void)seq;
    Exchange *exchange = exchange_underway(world, number);
    if (!exchange || !exchange->awaited || world->now < exchange->deadline)
        return;
    if (!exchange->kind->stays || exchange->who.count == 2)
        exchange->left = other_than(exchange, exchange->awaited);
    exchange_leave(world, exchange, exchange->awaited, CLOSE_LEFT);
}

const Timer silence_timer = {"bree:silence", give_up_waiting, .who_optional = true};
