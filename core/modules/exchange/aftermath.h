/* The end of an exchange, and what it leaves each of them by their own outcome. All of this may
 * run effects, and so do anything that an effect can. */
#pragma once
#include "core/modules/exchange/state.h"

/* Does nothing if it is over. */
void exchange_finish(World *world, Exchange *exchange, Close why);
/* Takes one member out of a group that stays, and finishes any other exchange. */
void exchange_leave(World *world, Exchange *exchange, PersonId person, Close why);
/* Takes one of three or more out, with what it has left them so far. */
void exchange_unseat(World *world, Exchange *exchange, PersonId person);

/* For the turns that they have had since this was last done. */
void relieve_needs(World *world, const Exchange *exchange, Member *member);
/* The skill in which the teacher leads most, by at least `teachOver`; NULL if there is none. */
Sym skill_to_teach(const World *world, PersonId teacher, PersonId pupil);
