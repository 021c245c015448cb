/* Where a world ought to be by now, at its speed. A world that cannot keep up may owe a second of
 * real time at most. The rest is given up, so that it never races to catch up afterwards. */
#pragma once
#include "core/base/number.h"
#include <stdbool.h>

/* Times that are doubles are real seconds. */
typedef struct {
    double speed;
    Fixed from; /* The world's time at `since`. */
    double since;
    double ticked; /* When the world last moved on. */
    double lag, lost;
} Clock;

void clock_set(Clock *clock, double speed, Fixed t, double now);
Fixed clock_target(const Clock *clock, double now);
/* The world has run as far as `t`, towards the target that it was given at `began`. */
void clock_ticked(Clock *clock, Fixed t, double began, double now);
/* When to run the world again, if nothing in it is due before `due`. Infinite while paused. */
double clock_next_tick(const Clock *clock, Fixed due);
bool clock_is_behind(const Clock *clock);
