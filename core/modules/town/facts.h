/* Facts are the world's flags and figures. Kept values are a game's own JSON. */
#pragma once
#include "core/lang/lang.h"

/* Null if it is not set. */
Value fact_value(const World *world, Sym key);
/* Emits `fact`, and runs fact_hook, if that changes it. Null unsets it. */
void fact_set(World *world, Sym key, Value value);
extern const Hook fact_hook; /* The call is the key, a Sym *. */

/* NULL if there is none. */
const json_t *kept_value(const World *world, Sym key);
