/* Uses a restored world in every way that a host would, so that unsound state shows itself. */
#pragma once
#include "core/kernel/world.h"

/* Reads it (health checks, a snapshot, a census, views, people's sheets), runs it for a day or for
 * `budget` queue items, reads it again, and removes people. */
void live_on(World *world, int64_t budget);
