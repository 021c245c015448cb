/* Reading the ring: the one filter for events, and the one place where a player's are redacted. */
#pragma once
#include "core/events/ring.h"

/* Passes the matching events to `query->take`, and moves the query on. KITH_MORE if that asked to
 * stop, and KITH_GONE if the next event has been dropped. */
KithCode query_run(KithQuery *query, EventRing *ring);

/* Whether a list of types, as KithQuery has it, takes in this one. */
bool types_include(const char *types, const char *name);
/* Refuses a list that names a type which there is not. */
bool types_check(const char *types, Errors *errors);
