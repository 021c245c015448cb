/* The end of an exchange, and its effect on each member by their own outcome. These functions may
 * run content's effects, which can change almost anything. */
#pragma once
#include "core/modules/exchange/state/state.h"

/* Does nothing if it is over. */
void exchange_finish(World *world, Exchange *exchange, CloseReason why);
/* Applies what the present kind has left so far, as if it ended, and has everyone start afresh. */
void exchange_settle(World *world, Exchange *exchange);
/* Takes one member out of a group that stays, and finishes any other exchange. */
void exchange_leave(World *world, Exchange *exchange, PersonId person, CloseReason why);
/* Removes one of three or more members, and applies their aftermath so far. */
void exchange_remove_member(World *world, Exchange *exchange, PersonId person);

/* 0.5^repeats */
double novelty(double repeats);
/* Relieves a member's needs for the turns that they have had since the last call. */
void relieve_needs(World *world, const Exchange *exchange, ExchangeMember *member);
