/* On tiles, a player also sees those who are near, with nothing solid in between. */
#include "core/modules/map/internal.h"
#include <stdlib.h>

enum { SIGHT_TILES = 8 };

/* The tile nearest to `step` of `steps` along a straight line. */
static int32_t along(int32_t from, int32_t to, int32_t step, int32_t steps)
{
    return (2 * (from * (steps - step) + to * step) + steps) / (2 * steps);
}

void see_across_tiles(World *world, void *call)
{
    SightCall *sight = call;
    if (sight->seen || !has_map(world))
        return;
    Tile from = person_tile(world, sight->observer), to = person_tile(world, sight->other);
    int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    int32_t steps = across > down ? across : down;
    if (!from.region || from.region != to.region || steps > SIGHT_TILES)
        return;
    const Grid *grid = &region_grid(world, from.region)->grid;
    for (int32_t step = 1; step < steps; step++)
        if (!grid_island(grid, along(from.x, to.x, step, steps), along(from.y, to.y, step, steps)))
            return;
    sight->seen = !kept_apart(world, sight->observer, sight->other);
}
