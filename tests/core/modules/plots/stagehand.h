/* What the tests of plots share. */
#pragma once
#include "tests/support/test.h"

#define MILL                                                                                       \
    "'start': 480, 'places': [{'id': 'mill', 'name': 'the mill'}],"                                \
    "'moduleConfig': {'cradle': {'autoPair': null, 'fertility': 0}},"                              \
    "'people': [{'id': 'ada', 'name': 'Ada Reed', 'home': 'mill'},"                                \
    " {'id': 'bo', 'name': 'Bo', 'home': 'mill'},"                                                 \
    " {'id': 'cy', 'name': 'Cy', 'home': 'mill', 'regard': {'ada': 0.6}},"                         \
    " {'id': 'pat', 'name': 'Pat', 'home': 'mill', 'player': true}]"

static inline World *mill_with(const char *plots)
{
    return given("{" MILL ", 'plots': {'plots': [%s]}}", plots);
}

static inline void note(World *world, const char *who, const char *kind)
{
    submit(world, "log", "{'who': '%s', 'kind': '%s'}", who, kind);
}

/* The stages so far; for a plot that was cut off, why. */
static inline const char *stages_of(const World *world)
{
    const char *all = "";
    json_t *event;
    size_t i;
    const json_t *events = events_of(world, "plots:stage");
    json_array_foreach (events, i, event)
        all = text_of(
            "%s%s%s", all, i ? " " : "",
            text_at(event, json_is_null(at(event, "data/stage")) ? "data/why" : "data/stage"));
    return all;
}

static inline json_t *last_stage(const World *world)
{
    return at(events_of(world, "plots:stage"), "-1/data");
}
