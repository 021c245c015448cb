/* What a held member could say. The list rests only on what they know, and on their own ties, so it
 * neither gives a secret away nor grows with the town. */
#pragma once
#include "core/modules/exchange/scoring/move.h"

/* The moves of whoever the exchange waits for: by verb, and then the most apt first. The caller
 * frees them. */
Moves options_of(const World *world, const Exchange *exchange);
/* Finds one by its id. */
bool option_find(const World *world, const Exchange *exchange, Sym id, Move *found);

/* Whether one of the world's moves is on offer. If so, `move` is filled in, and may be blocked. */
bool rule_offered(const Exchange *exchange, const MoveRule *rule, const Ctx *speaking, Move *move);
