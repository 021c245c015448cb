/* The grids, and the paths and distances found on them. Each answer follows from the definitions
 * alone, so keeping or dropping it changes nothing. */
#include "core/modules/map/internal.h"
#include <stdlib.h>

/* The paths of all who are walking should fit, or each scene would search for them again. */
enum { PATH_POOL_LEAST = 1 << 20, PATH_POOL_A_PERSON = 1 << 10, PATH_POOL_MOST = 1 << 26 };
enum { COST_LIMIT = 1 << 19, FLOODED_COST_LIMIT = 1 << 22 };
/* A flood takes about as long over so many cells as A* does to expand one. Where a few have
 * travelled, more usually follow, so a flood is made once A* has cost a third of it. */
enum { FLOODED_AN_EXPANDED = 10, FLOOD_EAGERNESS = 3 };
/* A flood goes so many times as far as the longest journey that has called for it. */
enum { FLOOD_REACH = 2 };
/* How much makes one unit of world_spend. */
enum { CELLS_A_UNIT = 8, PLACES_A_UNIT = 16 };

static void drop_grids(MapCache *cache)
{
    EACH (RegionGrid, tiled, cache->grids) {
        grid_free(&tiled->grid);
        vec_free(&tiled->places);
    }
    vec_free(&cache->grids);
    search_free(&cache->search);
    index_free(&cache->paths);
    vec_free(&cache->path_pool);
    index_free(&cache->costs);
    vec_free(&cache->flooded_costs);
    vec_free(&cache->place_costs);
    *cache =
        (MapCache){.walkers = cache->walkers, .walkers_fingerprint = cache->walkers_fingerprint};
}

void map_close(World *world)
{
    drop_grids(map_cache(world));
    vec_free(&map_cache(world)->walkers);
}

static void build_grids(World *world, MapCache *cache)
{
    const Rows *regions = rows_of(world, &region_table), *places = rows_of(world, &place_table);
    for (uint32_t i = 0; i < regions->all.count; i++) {
        RegionGrid *tiled = vec_add(&cache->grids);
        region_decode(world, def_at(regions, i), &tiled->grid);
        grid_survey(&tiled->grid);
    }
    for (uint32_t i = 0; i < places->all.count; i++) {
        const Place *place = def_at(places, i);
        const Region *region = place->in ? NULL : place_tile(world, place).region;
        PlaceCosts *costs = vec_add(&cache->place_costs);
        costs->number = region ? cache->grids.at[region->def.index].places.count : 0;
        if (region)
            vec_push(&cache->grids.at[region->def.index].places, place);
    }
}

void map_rebuild(World *world)
{
    MapCache *cache = map_cache(world);
    uint64_t fingerprint = map_fingerprint(world);
    if (fingerprint != cache->fingerprint) {
        drop_grids(cache);
        cache->fingerprint = fingerprint;
        build_grids(world, cache);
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
    const Grid *grid = &region_grid(world, a.region)->grid;
    uint32_t island = grid_island(grid, a.x, a.y);
    return island && island == grid_island(grid, b.x, b.y);
}

double cost_minutes(const World *world, Cost cost)
{
    const MapSettings *settings = module_settings(world, MODULE_MAP);
    return (double)cost / COST_ONE * settings->tile_minutes;
}

static Grid *grid_under(const World *world, Tile tile)
{
    return &map_cache(world)->grids.at[tile.region->def.index].grid;
}

static Cell cell_of(const World *world, Tile tile)
{
    return grid_cell(grid_under(world, tile), tile.x, tile.y);
}

static uint64_t key_of_ends(const World *world, Tile from, Tile to)
{
    _Static_assert(SIDE_LIMIT * SIDE_LIMIT <= 1 << 20, "a cell fits in 20 bits of the key");
    return (uint64_t)(from.region->def.index + 1) << 40 | (uint64_t)cell_of(world, from) << 20 |
           cell_of(world, to);
}

/* Charges for the cells that have been searched since the last call. */
static void charge_searches(const World *world)
{
    MapCache *cache = map_cache(world);
    uint64_t units =
        (cache->search.expanded + cache->search.flooded / FLOODED_AN_EXPANDED) / CELLS_A_UNIT;
    world_spend(world, (int64_t)(units - cache->charged));
    cache->charged = units;
}

CellPath walked_path(const World *world, Tile from, Tile to)
{
    MapCache *cache = map_cache(world);
    Cells *pool = &cache->path_pool;
    uint64_t key = key_of_ends(world, from, to);
    uint32_t start = (uint32_t)index_get(&cache->paths, key);
    if (!start) {
        uint64_t room = PATH_POOL_LEAST + (uint64_t)PATH_POOL_A_PERSON * world->living.count;
        if (pool->count > room || pool->count > PATH_POOL_MOST) {
            index_free(&cache->paths);
            pool->count = 0;
        }
        vec_push(pool, 0);
        start = pool->count;
        search_path(&cache->search, grid_under(world, from), cell_of(world, from),
                    cell_of(world, to), pool);
        pool->at[start - 1] = pool->count - start;
        index_put(&cache->paths, key, start);
        charge_searches(world);
    }
    world_spend(world, pool->at[start - 1] / (4 * CELLS_A_UNIT));
    return (CellPath){pool->at + start, pool->at[start - 1]};
}

Cost cheapest_cost(const World *world, Tile from, Tile to)
{
    Cost cost = search_between(&map_cache(world)->search, grid_under(world, from),
                               cell_of(world, from), cell_of(world, to));
    charge_searches(world);
    return cost;
}

static PlaceCosts *costs_of(const World *world, const Place *place)
{
    return &map_cache(world)->place_costs.at[place->root->def.index];
}

/* One end of a journey. */
typedef struct {
    const Place *place;
    FloodWay way;
    WayCosts *costs;
} JourneyEnd;

/* Where all tiles cost the same, so does a way in both directions, and one flood serves both. */
static JourneyEnd journey_end(const World *world, const Grid *grid, const Place *place,
                              FloodWay way)
{
    way = grid->least_toll == grid->most_toll ? FLOOD_OUTWARDS : way;
    return (JourneyEnd){place, way, &costs_of(world, place)->ways[way]};
}

static Cost flooded_cost(const World *world, JourneyEnd end, const Place *other)
{
    uint32_t start = end.costs->flooded;
    return start ? map_cache(world)->flooded_costs.at[start - 1 + costs_of(world, other)->number]
                 : COST_UNKNOWN;
}

static void flood_costs(const World *world, JourneyEnd end)
{
    MapCache *cache = map_cache(world);
    Tile tile = place_tile(world, end.place);
    const RegionGrid *tiled = region_grid(world, tile.region);
    search_flood(&cache->search, &tiled->grid, cell_of(world, tile), end.way,
                 FLOOD_REACH * costs_of(world, end.place)->longest);
    if (cache->flooded_costs.count > FLOODED_COST_LIMIT) {
        cache->flooded_costs.count = 0;
        EACH (PlaceCosts, costs, cache->place_costs)
            *costs = (PlaceCosts){costs->number};
    }
    *end.costs = (WayCosts){cache->flooded_costs.count + 1};
    EACH (const Place *const, place, tiled->places)
        vec_push(&cache->flooded_costs,
                 search_flooded_cost(&cache->search, cell_of(world, place_tile(world, *place))));
}

/* About how many cells and places flood_costs would visit. */
static uint64_t flood_size(const World *world, JourneyEnd end)
{
    Tile tile = place_tile(world, end.place);
    const RegionGrid *tiled = region_grid(world, tile.region);
    uint64_t island = tiled->grid.islands.at[grid_island(&tiled->grid, tile.x, tile.y) - 1].size;
    uint64_t side = (uint64_t)costs_of(world, end.place)->span * 2 * FLOOD_REACH;
    return (side * side < island ? side * side : island) + tiled->places.count;
}

static void note_search(const World *world, JourneyEnd end, uint32_t span, Cost cost,
                        uint64_t effort)
{
    PlaceCosts *costs = costs_of(world, end.place);
    costs->span = span > costs->span ? span : costs->span;
    costs->longest = cost > costs->longest ? cost : costs->longest;
    end.costs->effort += effort;
}

/* A crowd that has met at a place will part from it, so the first who is timed in the other
 * direction has the place flooded that way too. */
static Cost cost_by_flood(const World *world, JourneyEnd end, const Place *other)
{
    JourneyEnd back = {end.place, !end.way, &costs_of(world, end.place)->ways[!end.way]};
    if (!end.costs->flooded && flooded_cost(world, back, other) != COST_UNKNOWN)
        flood_costs(world, end);
    return flooded_cost(world, end, other);
}

/* It searches pair by pair, until the searches from one place, or to it, have cost a share of a
 * flood. Then it floods from that place, so a crowd that parts or meets there needs no more. */
static Cost cost_between(const World *world, const Place *start, const Place *end)
{
    MapCache *cache = map_cache(world);
    Tile from = place_tile(world, start), to = place_tile(world, end);
    JourneyEnd origin = journey_end(world, grid_under(world, from), start, FLOOD_OUTWARDS);
    JourneyEnd goal = journey_end(world, grid_under(world, from), end, FLOOD_INWARDS);
    Cost cost = flooded_cost(world, goal, start);
    cost = cost != COST_UNKNOWN ? cost : cost_by_flood(world, origin, end);
    cost = cost != COST_UNKNOWN ? cost : cost_by_flood(world, goal, start);
    if (cost != COST_UNKNOWN)
        return cost;
    uint64_t key = key_of_ends(world, from, to), before = cache->search.expanded;
    if (index_get(&cache->costs, key))
        return (Cost)index_get(&cache->costs, key) - 1;

    cost = cheapest_cost(world, from, to);
    if (cache->costs.count > COST_LIMIT)
        index_free(&cache->costs);
    index_put(&cache->costs, key, (uint64_t)cost + 1);
    uint32_t span = (uint32_t)greater(abs(from.x - to.x), abs(from.y - to.y));
    note_search(world, origin, span, cost, 1 + cache->search.expanded - before);
    note_search(world, goal, span, cost, 1 + cache->search.expanded - before);
    JourneyEnd busier = origin.costs->effort > goal.costs->effort ? origin : goal;
    if (busier.costs->effort * FLOODED_AN_EXPANDED * FLOOD_EAGERNESS > flood_size(world, busier))
        flood_costs(world, busier);
    return cost;
}

Fixed measure_way(const World *world, const Place *start, const Place *end)
{
    Cost cost = cost_between(world, start, end);
    charge_searches(world);
    return fixed(cost_minutes(world, cost));
}

void offer_ways(const World *world, const WayQuery *query, Ways *ways)
{
    Tile from = has_map(world) ? place_tile(world, query->from) : (Tile){0};
    if (!from.region)
        return;
    EACH (const Place *const, place, region_grid(world, from.region)->places) {
        Tile to = way_matters(query, *place) ? place_tile(world, *place) : (Tile){0};
        if (!to.region || !tiles_joined(world, from, to))
            continue;
        Cost least = search_least_cost(&map_cache(world)->search, grid_under(world, from),
                                       cell_of(world, from), cell_of(world, to));
        vec_push(ways, (Way){.to = *place, .minutes = fixed(cost_minutes(world, least))});
    }
    world_spend(world, region_grid(world, from.region)->places.count / PLACES_A_UNIT);
    charge_searches(world);
}
