/* Trouble breaking out, and fights that go blow by blow. */
#pragma once
#include "core/modules/exchange/state/state.h"
#include "core/modules/harm/harm.h"

/* Call it when the exchange gets a new kind. A crime is witnessed, a fight may start a feud between
 * two households, and fighters are held. */
void break_out(World *world, Exchange *exchange);
/* One turn of a fight by numbers. */
void trade_blows(World *world, Exchange *exchange, Stream *stream);
void release_fighters(World *world, const Exchange *exchange);

/* Callbacks of harm. */
void remove_downed_member(World *world, PersonId person);
void resent_harm(World *world, PersonId holder, PersonId against, double by, Sym why);

/* Whether it is a crime or a fight, which nobody can talk their way out of. */
bool is_fight_kind(const World *world, const Kind *kind);
