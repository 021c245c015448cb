/* How two worlds differ in people's terms. */
#pragma once
#include "core/kernel/world.h"

/* {"alive", "married", "friends", "feuding"}, each {"a": […], "b": […]}: what holds in that world
 * and not in the other. An entry is {"who": [ids], "names": [names]}, and they are sorted by id. */
json_t *worlds_differ(const World *a, const World *b);
