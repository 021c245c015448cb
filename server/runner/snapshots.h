/* A served world's snapshots: those that fall due, and those that clients ask for. */
#pragma once
#include "server/runner/internal.h"

/* On the world's thread, straight after it has submitted a round. Answers the orders whose
 * snapshot is over, and starts the next if one is wanted or, after a change, due. */
void snapshots_tend(Runner *runner, bool changed);
/* Moves the orders that wait for a snapshot to `orders`. */
void snapshots_give_up(RunnerState *state, Orders *orders);
