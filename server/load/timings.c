#include "server/load/timings.h"
#include "core/base/number.h"
#include <math.h>

static const double SHORTEST = 1e-6, GROWTH = 1.01;

void timings_add(Timings *timings, double seconds, int64_t count)
{
    double bucket = ceil(log(greater(seconds, SHORTEST) / SHORTEST) / log(GROWTH));
    timings->buckets[(int)lesser(bucket, TIMING_BUCKETS - 1)] += count;
    timings->count += count;
    timings->longest = greater(timings->longest, seconds);
}

void timings_merge(Timings *into, const Timings *from)
{
    for (int i = 0; i < TIMING_BUCKETS; i++)
        into->buckets[i] += from->buckets[i];
    into->count += from->count;
    into->longest = greater(into->longest, from->longest);
}

double timings_within(const Timings *timings, double share)
{
    int64_t left = (int64_t)ceil(share * (double)timings->count);
    int bucket = 0;
    while ((left -= timings->buckets[bucket]) > 0)
        bucket++;
    return lesser(SHORTEST * pow(GROWTH, bucket), timings->longest);
}
