/* What someone brings to an exchange: their nature, and their manner. None of this draws luck. */
#pragma once
#include "core/modules/exchange/state.h"

/* Of a living person; usually from 0 to 1. */
double nature_of(const World *world, PersonId person, Role role);

/* From -1 to 1, for a nature from 0 to 1. */
static inline double from_middle(double nature)
{
    return (nature - 0.5) * 2;
}

/* The sum of each role's weight times from_middle of their nature. */
double leanings_sum(const World *world, PersonId person, const Leanings *leanings);

/* The one that fits them best now; NULL if none can be theirs. */
const Manner *fitting_manner(const World *world, PersonId person);
/* The one that they have in their exchange, or else that. */
const Manner *manner_of(const World *world, PersonId person);
