/* A histogram of durations, in fixed memory. Each bucket is 1% wider than the last. */
#pragma once
#include <stdint.h>

enum { TIMING_BUCKETS = 2600 }; /* From a microsecond to two days. */

/* All zeros is empty. Durations are in seconds. */
typedef struct {
    int64_t count;
    double longest;
    int64_t buckets[TIMING_BUCKETS];
} Timings;

void timings_add(Timings *timings, double seconds, int64_t count);
void timings_merge(Timings *into, const Timings *from);
/* The duration that this share of them did not exceed: never too low, and at most 1% too high. */
double timings_within(const Timings *timings, double share);
