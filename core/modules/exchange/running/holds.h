/* Exchanges that wait. A held member's turn is not taken for them: the exchange stays there until
 * an input picks their move. */
#pragma once
#include "core/modules/exchange/state/state.h"

/* Call after members have come or gone. While anyone is held, the others stay where they are. */
void holds_refresh(World *world, Exchange *exchange);
/* Lets someone who is leaving an exchange go about their business. */
void holds_release(World *world, PersonId person);
/* Call once someone has left an exchange that goes on. */
void holds_member_left(World *world, Exchange *exchange, PersonId person);

/* The first in speaking order who is held, or who is not. NOBODY if there is none. */
PersonId first_member(const Exchange *exchange, bool held);
/* Stops at this member's turn. */
void await_move(World *world, Exchange *exchange, PersonId person);
/* Counts a held member's turn against the patience of the others. */
void try_patience(Exchange *exchange, Outcome landed);

static inline bool is_out_of_patience(const Exchange *exchange)
{
    return exchange->n >= TURN_LIMIT || (!exchange->patience && first_member(exchange, false));
}

extern const Timer silence_timer;
