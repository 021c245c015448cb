/* Most worlds here have years of one day, so that `born` is -1440 times an age. */
#pragma once
#include "tests/support/test.h"

#define DAY_YEARS "'year': 1440"
/* Nobody pairs, is born or dies unless a test asks. */
#define STILL "'autoPair': null, 'births': 0, 'deaths': 0"

/* `rest` is any more top-level keys, each with a comma after it. */
static inline World *village(const char *rest, const char *settings, const char *people)
{
    return given("{%s 'moduleConfig': {'cradle': {%s}}, 'people': [%s]}", rest, settings, people);
}

static inline json_t *sheet_of(const World *world, const char *id)
{
    return view(world, "people/{id}", "{'id': '%s'}", id);
}

static inline double term(const World *world, const char *person, const char *expr)
{
    return eval_number(world, person, NULL, expr);
}
