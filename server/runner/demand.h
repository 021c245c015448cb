/* Whether anybody still wants the result of some work, so that the work can stop when nobody does.
 * One thread writes it, and any may read it. All zeros is unwanted. */
#pragma once
#include "server/runner/reply.h"
#include "storage/base/clock.h"
#include <stdatomic.h>

typedef struct {
    atomic_int waiters;
    _Atomic double kept_until; /* For a client that was told to ask again. */
} Demand;

/* Work with a NULL demand is always wanted. */
static inline bool is_wanted(const Demand *demand)
{
    return !demand || demand->waiters || seconds_now() < demand->kept_until;
}

/* The same, with a 503 if it is not. */
static inline bool check_wanted(const Demand *demand, Reply *refusal)
{
    return is_wanted(demand) || problem(refusal, 503, "the work was given up; ask again");
}
