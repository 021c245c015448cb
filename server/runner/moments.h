/* A served world as it was, for other threads than its own.
 *
 * A few replayers are kept where they stopped. A request takes the nearest one that has not passed
 * its moment, so scrubbing forward pays for one replay, and reading several views of one moment
 * pays for none after the first. */
#pragma once
#include "server/runner/internal.h"

typedef struct Moments Moments;

Moments *moments_new(void);
/* Closes the replayers that have lain unused for more than so long. */
void moments_tidy(Moments *moments, double seconds);
void moments_free(Moments *moments);
