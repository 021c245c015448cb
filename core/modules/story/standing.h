/* How a world stands in people's terms, for comparing it with another. */
#pragma once
#include "core/kernel/world.h"

/* {"alive", "married", "friends", "feuding"}. Each is an object of entries {"who": [ids], "names":
 * [names]}, under keys that are made of their ids. */
json_t *world_standing(const World *world);
