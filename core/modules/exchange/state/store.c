/* Storage for exchanges. A finished one is reused, so that its lists need no new memory. */
#include "core/modules/exchange/state/state.h"

void underway_add(Underway *underway, Exchange *exchange)
{
    exchange->earlier = underway->last;
    exchange->later = NULL;
    *(underway->last ? &underway->last->later : &underway->first) = exchange;
    underway->last = exchange;
    underway->made = true;
    index_put(&underway->by_number, (uint64_t)exchange->number, (uintptr_t)exchange);
}

static void underway_remove(Underway *underway, const Exchange *exchange)
{
    *(exchange->earlier ? &exchange->earlier->later : &underway->first) = exchange->later;
    *(exchange->later ? &exchange->later->earlier : &underway->last) = exchange->earlier;
    index_remove(&underway->by_number, (uint64_t)exchange->number);
}

static void blank(Exchange *used)
{
    *used = (Exchange){.kinds = used->kinds,
                       .who = used->who,
                       .members = used->members,
                       .raised = used->raised,
                       .said = used->said,
                       .made = used->made,
                       .forced = used->forced,
                       .seen = used->seen};
    used->made.count = used->kinds.count = used->who.count = used->members.count = 0;
    used->raised.count = used->said.count = used->seen.count = used->forced.count = 0;
}

Exchange *exchange_new(World *world)
{
    ExchangeState *state = exchange_state(world);
    Exchange *exchange = state->spare;
    if (exchange) {
        state->spare = exchange->later;
        blank(exchange);
    } else {
        exchange = mem_new(sizeof *exchange);
    }
    exchange->number = ++state->ids;
    underway_add(&state->underway, exchange);
    return exchange;
}

void exchanges_trim(World *world)
{
    ExchangeState *state = exchange_state(world);
    while (state->recent.count > (uint32_t)exchange_settings(world)->recent) {
        state->recent.at[0]->later = state->retired;
        state->retired = state->recent.at[0];
        vec_remove(&state->recent, 0);
    }
}

void exchange_retire(World *world, Exchange *exchange)
{
    ExchangeState *state = exchange_state(world);
    underway_remove(&state->underway, exchange);
    vec_push(&state->recent, exchange);
    exchanges_trim(world);
}

void exchanges_recycle(World *world)
{
    ExchangeState *state = exchange_state(world);
    while (state->retired) {
        Exchange *exchange = state->retired;
        state->retired = exchange->later;
        exchange->later = state->spare;
        state->spare = exchange;
    }
}

void exchanges_free(Exchange *first)
{
    for (Exchange *next; first; first = next) {
        next = first->later;
        exchange_free(first);
    }
}

void exchanges_close(World *world)
{
    exchanges_free(exchange_state(world)->retired);
    exchanges_free(exchange_state(world)->spare);
}

Exchange *exchange_known(const World *world, int64_t number)
{
    EACH (Exchange *const, finished, exchange_state(world)->recent)
        if ((*finished)->number == number)
            return *finished;
    return exchange_underway(world, number);
}

int64_t exchange_of(const World *world, PersonId person)
{
    return talker(world, person)->of;
}

MemberList copy_members(const Exchange *exchange)
{
    MemberList members;
    members.count = 0;
    EACH (const PersonId, person, exchange->who)
        members.at[members.count++] = *person;
    return members;
}

PersonId member_after(const Exchange *exchange, PersonId person)
{
    uint32_t count = exchange->who.count, seat = 0;
    while (seat < count && exchange->who.at[seat] != person)
        seat++;
    for (uint32_t step = 1; step <= count; step++) {
        PersonId next = exchange->who.at[(seat + step) % count];
        if (next != person && !member_of(exchange, next)->waiting)
            return next;
    }
    return NOBODY;
}
