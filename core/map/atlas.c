/* The grids, and the paths and distances found on them. Each answer follows from the definitions
 * alone, so keeping or dropping it changes nothing. */
#include "core/map/atlas.h"

enum { PATH_POOL_LIMIT = 1 << 20, REACH_POOL_LIMIT = 1 << 20 };

void atlas_close(World *world)
{
    Atlas *atlas = atlas_of(world);
    EACH (Sheet, sheet, atlas->sheets) {
        grid_free(&sheet->grid);
        vec_free(&sheet->places);
    }
    vec_free(&atlas->sheets);
    search_free(&atlas->search);
    index_free(&atlas->paths);
    vec_free(&atlas->path_pool);
    index_free(&atlas->reaches);
    vec_free(&atlas->reach_pool);
    *atlas = (Atlas){0};
}

static void draw_sheets(World *world, Atlas *atlas)
{
    const Rows *regions = rows_of(world, &region_table), *places = rows_of(world, &place_table);
    for (uint32_t i = 0; i < regions->all.count; i++) {
        Sheet *sheet = vec_add(&atlas->sheets);
        region_decode(world, def_at(regions, i), &sheet->grid);
        grid_survey(&sheet->grid);
    }
    for (uint32_t i = 0; i < places->all.count; i++) {
        const Place *place = def_at(places, i);
        const Region *region = place->in ? NULL : place_tile(world, place).region;
        if (region)
            vec_push(&atlas->sheets.at[region->def.index].places, place);
    }
}

void atlas_rebuild(World *world)
{
    Atlas *atlas = atlas_of(world);
    uint64_t fingerprint = map_fingerprint(world);
    if (fingerprint != atlas->fingerprint) {
        atlas_close(world);
        atlas->fingerprint = fingerprint;
        draw_sheets(world, atlas);
    }
    if (has_map(world))
        travel_forget(world);
}

Tile place_tile(const World *world, const Place *place)
{
    const Region *region =
        place && place->root->has_position ? root_region(world, place->root) : NULL;
    if (!region)
        return (Tile){0};
    return (Tile){region, (int32_t)place->root->position[0], (int32_t)place->root->position[1]};
}

Sym place_region(const World *world, const Place *place)
{
    const Region *region = root_region(world, place->root);
    return region ? region->def.id : place->root->region;
}

bool tiles_joined(const World *world, Tile a, Tile b)
{
    if (!a.region || a.region != b.region)
        return false;
    const Grid *grid = &sheet_of(world, a.region)->grid;
    uint32_t island = grid_island(grid, a.x, a.y);
    return island && island == grid_island(grid, b.x, b.y);
}

double cost_minutes(const World *world, Cost cost)
{
    const MapSettings *settings = module_settings(world, MODULE_MAP);
    return (double)cost / COST_ONE * settings->tile_minutes;
}

Trail cheapest_path(const World *world, Tile from, Tile to)
{
    _Static_assert(SIDE_LIMIT * SIDE_LIMIT <= 1 << 20, "a cell fits in 20 bits of the key");
    Atlas *atlas = atlas_of(world);
    Cells *pool = &atlas->path_pool;
    const Grid *grid = &sheet_of(world, from.region)->grid;
    Cell first = grid_cell(grid, from.x, from.y), last = grid_cell(grid, to.x, to.y);
    uint64_t key = (uint64_t)(from.region->def.index + 1) << 40 | (uint64_t)first << 20 | last;

    uint32_t start = (uint32_t)index_get(&atlas->paths, key);
    if (!start) {
        if (pool->count > PATH_POOL_LIMIT) {
            index_free(&atlas->paths);
            pool->count = 0;
        }
        vec_push(pool, 0);
        start = pool->count;
        search_path(&atlas->search, grid, first, last, pool);
        pool->at[start - 1] = pool->count - start;
        index_put(&atlas->paths, key, start);
    }
    return (Trail){pool->at + start, pool->at[start - 1]};
}

#define NO_WAY ((Cost)-1)

/* The cost from a root to each place on its sheet. Valid until the next call. */
static const Cost *reach_from(const World *world, const Place *root, Tile from)
{
    Atlas *atlas = atlas_of(world);
    uintptr_t known = index_get(&atlas->reaches, (uintptr_t)root);
    if (known)
        return atlas->reach_pool.at + known - 1;
    if (atlas->reach_pool.count > REACH_POOL_LIMIT) {
        index_free(&atlas->reaches);
        atlas->reach_pool.count = 0;
    }
    const Sheet *sheet = sheet_of(world, from.region);
    uint32_t start = atlas->reach_pool.count;
    search_flood(&atlas->search, &sheet->grid, grid_cell(&sheet->grid, from.x, from.y));
    EACH (const Place *const, place, sheet->places) {
        Tile to = place_tile(world, *place);
        Cell cell = grid_cell(&sheet->grid, to.x, to.y);
        Cost cost = tiles_joined(world, from, to) ? search_cost(&atlas->search, cell) : NO_WAY;
        vec_push(&atlas->reach_pool, cost);
    }
    index_put(&atlas->reaches, (uintptr_t)root, start + 1);
    return atlas->reach_pool.at + start;
}

void offer_ways(World *world, void *call)
{
    WaysCall *asked = call;
    Tile from = has_map(world) ? place_tile(world, asked->from) : (Tile){0};
    if (!from.region)
        return;
    const Sheet *sheet = sheet_of(world, from.region);
    const Cost *costs = reach_from(world, asked->from, from);
    for (uint32_t i = 0; i < sheet->places.count; i++)
        if (costs[i] != NO_WAY && sheet->places.at[i] != asked->from)
            vec_push(asked->ways, (Way){.to = sheet->places.at[i],
                                        .minutes = fixed(cost_minutes(world, costs[i]))});
}
