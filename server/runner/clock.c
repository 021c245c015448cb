#include "server/runner/clock.h"
#include <math.h>

/* Each tick costs a commit and spoils the cached views, so they are spaced out; but a client
 * should see time pass even when nothing happens. */
static const double SHORTEST_TICK = 0.05, LONGEST_TICK = 0.25;
static const double MOST_LAG = 1;

void clock_set(Clock *clock, double speed, Fixed t, double now)
{
    *clock = (Clock){.speed = speed, .from = t, .since = now, .ticked = now, .lost = clock->lost};
}

Fixed clock_target(const Clock *clock, double now)
{
    return fixed_add(clock->from, fixed((now - clock->since) * clock->speed));
}

void clock_ticked(Clock *clock, Fixed t, double began, double now)
{
    Fixed target = clock_target(clock, began);
    clock->ticked = began;
    clock->lag = 0;
    if (t > target) {
        clock_set(clock, clock->speed, t, now);
    } else if (t < target) {
        clock->lag = now - clock->since - real(t - clock->from) / clock->speed;
        clock->lost += greater(clock->lag - MOST_LAG, 0);
        clock->lag = lesser(clock->lag, MOST_LAG);
        clock->from = t;
        clock->since = now - clock->lag;
    }
}

double clock_next_tick(const Clock *clock, Fixed due)
{
    if (clock->speed == 0)
        return INFINITY;
    if (clock->lag > 0)
        return clock->ticked;
    double when = clock->since + (real(due) - real(clock->from)) / clock->speed;
    return clamp(when, clock->ticked + SHORTEST_TICK, clock->ticked + LONGEST_TICK);
}

bool clock_is_behind(const Clock *clock)
{
    return clock->lag >= MOST_LAG / 2;
}
