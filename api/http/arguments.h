/* The arguments of the routes that are not a module's. A local world reads them by the same tables
 * as a served one, and so refuses them in the same words. */
#pragma once
#include "core/schema/type.h"

enum { SPEED_LIMIT = 1000000000, ADVANCE_DAYS_LIMIT = 3660 };

/* The first type reads `speed`, and the second `span`. */
typedef struct {
    double speed;
    Fixed span;
} Pace;
extern const Type clock_type, advance_type;

typedef struct {
    int64_t after;
    int32_t limit;
    double wait;
    Sym type, who;
    Fixed since, until;
    bool has_after, has_since, has_until;
} EventsQuery;
extern const Type events_query_type;
