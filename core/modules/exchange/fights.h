/* Trouble breaking out, and fights that go blow by blow. */
#pragma once
#include "core/modules/exchange/state.h"
#include "core/modules/harm/harm.h"

/* For the kind that it has just become: a crime is witnessed, a fight may set two households
 * feuding, and fighters are held. */
void break_out(World *world, Exchange *exchange);
/* One turn of a fight by numbers. */
void trade_blows(World *world, Exchange *exchange, Stream *stream);
void release_fighters(World *world, const Exchange *exchange);

/* Callbacks of harm. */
void drop_the_fallen(World *world, PersonId person);
void resent_harm(World *world, PersonId holder, PersonId against, double by, Sym why);
