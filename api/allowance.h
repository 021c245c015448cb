/* How much of its rate each token has used. A request books 1/rate of a second, and a token may be
 * booked up to a second ahead, so it gets a burst of `rate` and then `rate` a second. */
#pragma once
#include "core/base/index.h"
#include "core/base/vec.h"

typedef struct {
    uint64_t key;
    double booked_until;
    int seats; /* Its long-polls and streams. */
} Allowance;

/* All zeros is empty. */
typedef struct {
    VEC(Allowance *) all;
    Index by_key;
} Allowances;

/* Makes one if there is none. It lasts until the next tidy. */
Allowance *allowance_find(Allowances *allowances, const char *id);
/* False, with nothing booked, if there is no room for a request. */
bool allowance_spend(Allowance *allowance, int rate, double now);
void allowance_charge(Allowance *allowance, double seconds, double now);

/* Drops those that are as good as new. */
void allowances_tidy(Allowances *allowances, double now);
void allowances_free(Allowances *allowances);
