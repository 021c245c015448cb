/* Short ways to ask after one person. */
#pragma once
#include "tests/support/test.h"

static inline json_t *sheet(const World *world, const char *id)
{
    return view(world, "people/{id}", "{'id': '%s'}", id);
}

/* The action that they are doing or walking to, or "wait". */
static inline const char *doing(const World *world, const char *id)
{
    const char *action = json_string_value(at(sheet(world, id), "doing/action"));
    return action ? action : "wait";
}

static inline double term(const World *world, const char *id, const char *expr)
{
    return eval_number(world, id, NULL, expr);
}

static inline json_t *last_event(const World *world, const char *type)
{
    return at(events_of(world, type), "-1/data");
}

static inline const char *why_not(const World *world, const char *id, const char *action)
{
    return json_string_value(look(world, "whyNot", "{'id': '%s', 'action': '%s'}", id, action));
}

#define assert_doing(world, id, action) ck_assert_str_eq(doing(world, id), action)
#define assert_place(world, id, place) ck_assert_str_eq(text_at(sheet(world, id), "place"), place)
