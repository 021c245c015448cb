/* What the map's tests share. */
#pragma once
#include "tests/support/test.h"

#define LEGEND                                                                                     \
    "'legend': {'.': {}, '=': {'cost': 0.5}, '~': {'cost': 3}, '#': {'label': 'wall', 'solid': "   \
    "true}}"

/* A world of one region, `vale`, in which the player `ann` is at the place `a`. */
static inline World *vale(const char *rows, const char *places)
{
    return given("{'map': {" LEGEND ", 'regions': [{'id': 'vale', 'tiles': [%s]}]}, 'places': [%s],"
                 " 'people': [{'id': 'ann', 'home': 'a', 'player': true}]}",
                 rows, places);
}

/* Their entry in a region's scene, or NULL. */
static inline json_t *figure_in(const World *world, const char *region, const char *id)
{
    size_t i;
    json_t *figure, *people = at(view(world, "scene", "{'region': '%s'}", region), "people");
    json_array_foreach (people, i, figure)
        if (strcmp(text_at(figure, "id"), id) == 0)
            return figure;
    return NULL;
}

static inline const char *tile_in(const World *world, const char *region, const char *id)
{
    const json_t *figure = figure_in(world, region, id);
    return figure ? text_of("%g,%g", number_at(figure, "x"), number_at(figure, "y")) : "nowhere";
}

#define assert_tile(world, id, tile) ck_assert_str_eq(tile_in(world, "vale", id), tile)

/* Sends ann off, and gives the minutes that it will take. `to` is JSON. */
static inline double walk(World *world, const char *to)
{
    submit(world, "go", "{'id': 'ann', 'to': %s}", to);
    return number_at(events_of(world, "set-out"), "-1/data/end") - real(world_now(world));
}
