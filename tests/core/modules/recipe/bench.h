/* A world of one or two people, some items and some recipes. */
#pragma once
#include "tests/support/test.h"

static inline World *bench(const char *inventory, const char *items, const char *recipes)
{
    return given("{'people': [{'id': 'ann', 'player': true, 'inv': {%s}},"
                 "            {'id': 'bo', 'player': true}],"
                 " 'items': [%s], 'recipes': {'recipes': [%s]}}",
                 inventory, items, recipes);
}

static inline json_t *begin(World *world, const char *elements)
{
    return submit(world, "recipes.start", "{'who': 'ann', 'elements': {%s}}", elements);
}

static inline json_t *loose(const World *world, const char *who)
{
    return at(view(world, "people/{id}", "{'id': '%s'}", who), "inv");
}

static inline json_t *situations(const World *world)
{
    return look(world, "recipes.situations", "{}");
}

/* One field of every event of a type, with spaces between. */
static inline const char *told(const World *world, const char *type, const char *field)
{
    const char *all = "";
    const json_t *events = events_of(world, type);
    for (size_t i = 0; i < json_array_size(events); i++)
        all =
            text_of("%s%s%s", all, i ? " " : "", text_at(events, text_of("%zu/data/%s", i, field)));
    return all;
}

#define assert_said(world, lines) ck_assert_str_eq(told(world, "recipes:say", "text"), lines)
