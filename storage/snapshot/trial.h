/* A saved game comes from outside, and its hash vouches for little: it can be recomputed, and under
 * other rules it cannot be checked. Modules trust their state, so one that has been edited could
 * crash them. It is therefore first played in a process of its own. */
#pragma once
#include "core/kernel/world.h"

/* world_restore, but it also refuses a game whose trial crashes or hangs. */
World *saved_game_restore(const char *text, size_t size, Sink sink, Errors *errors);

/* The trial: the health checks, a snapshot and the people's sheets, before and after a run. That
 * ends after a day, two seconds or about `budget` queue items. Then people are removed. */
void trial_run(World *world, int64_t budget);
