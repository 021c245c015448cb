/* Short ways to play. */
#pragma once
#include "tests/core/modules/knowledge/asking.h"

static inline json_t *scene(const World *world, const char *who)
{
    return look(world, "ball.scene", "{'who': '%s'}", who);
}

static inline const char *room_of(const World *world, const char *who)
{
    return text_at(scene(world, who), "room/id");
}

/* The steps of their plan: "move hall, take key". */
static inline const char *plan_text(const World *world, const char *who)
{
    const json_t *steps = at(look(world, "ball.plan", "{'who': '%s'}", who), "steps");
    const char *all = "";
    for (size_t i = 0; i < json_array_size(steps); i++)
        all = text_of("%s%s%s %s", all, i ? ", " : "", text_at(json_array_get(steps, i), "do"),
                      text_at(json_array_get(steps, i), "what"));
    return all;
}

static inline void walk(World *world, const char *who, const char *room)
{
    submit(world, "ball.move", "{'who': '%s', 'to': '%s'}", who, room);
}

/* Ends the player's turn, and lets the next dance begin. */
static inline void next_dance(World *world, const char *who)
{
    submit(world, "ball.done", "{'who': '%s'}", who);
    double left = number_at(scene(world, who), "ends") - real(world_now(world));
    advance(world, left > 0 ? left : 0);
}
