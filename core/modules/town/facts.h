/* Facts are the world's flags and figures. Kept values are a game's own JSON. */
#pragma once
#include "core/lang/lang.h"

/* Null if it is not set. */
Value fact_value(const World *world, Sym key);
/* Emits `fact` if that changes it. Null unsets it. */
void fact_set(World *world, Sym key, Value value);

/* NULL if there is none. */
const json_t *kept_value(const World *world, Sym key);
