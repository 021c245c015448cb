#include "core/modules/map/internal.h"

/* Notes each place that is on another island than the first of its region, and has no link. */
static void inspect_places(const World *world, Health *health)
{
    EACH (const RegionGrid, tiled, map_cache(world)->grids) {
        for (uint32_t i = 1; i < tiled->places.count; i++) {
            const Place *first = tiled->places.at[0], *place = tiled->places.at[i];
            if (!tiles_joined(world, place_tile(world, first), place_tile(world, place)) &&
                !links_from(place)->count)
                health_find(health, FINDING_NOTE, "no path over the tiles joins %s to %s",
                            place->def.id->text, first->def.id->text);
        }
    }
}

static void sample_people(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    if (!has_map(world))
        return;
    EACH (const PersonId, person, world->living) {
        Tile tile = person_tile(world, *person);
        const Grid *grid = tile.region ? &region_grid(world, tile.region)->grid : NULL;
        if (grid &&
            !(grid_holds(grid, tile.x, tile.y) && grid->toll[grid_cell(grid, tile.x, tile.y)]))
            health_find(health, FINDING_BROKEN, "%s is on a solid tile, [%d, %d] of %s",
                        identity(world, *person)->key->text, tile.x, tile.y,
                        tile.region->def.id->text);
    }
}

const HealthCheck map_health[] = {
    {.name = "map",
     .inspect = inspect_places,
     .sample = sample_people,
     .doc = "Nobody is on a solid tile, and no place is walled off."},
    {0},
};
