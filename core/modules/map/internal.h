/* Inside the module: the map as declared, and the caches that are made from it. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/map/grid.h"
#include "core/modules/map/map.h"

enum { SIDE_LIMIT = 1024, TILE_LIMIT = 4 * SIDE_LIMIT * SIDE_LIMIT };

typedef struct {
    Sym glyph, label;
    double cost;
    bool solid;
    json_t *data;
} Terrain;

typedef struct {
    VEC(Terrain) legend;
} MapDeclarations;

typedef struct {
    double tile_minutes;
} MapSettings;

/* What the map adds to a place. */
typedef struct {
    int32_t size[2];
    bool has_size;
} Footprint;

extern const Type map_declarations_type, map_settings_type, footprint_type;

typedef struct {
    Grid grid;
    VEC(const Place *) places; /* The roots that stand on it, in declared order. */
} RegionGrid;

/* A walk as it stood before a `define`. */
typedef struct {
    PersonId person;
    Tile tile;
    double minutes; /* Its whole length. */
} Walker;
typedef VEC(Walker) Walkers;

/* What is known of the costs from one place, or of those to it. */
typedef struct {
    uint32_t flooded; /* Where its latest flood starts in MapCache.flooded_costs, plus 1; else 0. */
    uint64_t effort;  /* The cells that A* has expanded for these costs since then. */
} WayCosts;

typedef struct {
    uint32_t number; /* Its position in RegionGrid.places. */
    uint32_t span;   /* The most tiles across or down of any journey searched for, */
    Cost longest;    /* and the highest cost of any. */
    WayCosts ways[FLOOD_WAYS];
} PlaceCosts;

/* The module's state, all of it caches. */
typedef struct {
    uint64_t fingerprint;  /* A hash of the definitions that the rest was made from. */
    VEC(RegionGrid) grids; /* By region. */
    GridSearch search;
    uint64_t charged; /* How many units of work the searches have been charged so far. */

    /* Found paths are appended to a pool, which is emptied when it is full. */
    Index paths; /* Both ends -> where the path starts in the pool, just after its length. */
    Cells path_pool;
    Index costs; /* Both ends -> 1 + the cost between two places, where a search found it. */
    /* For each flood, a cost for each of its region's places in turn, or COST_UNKNOWN. */
    VEC(Cost) flooded_costs;
    VEC(PlaceCosts) place_costs; /* By place. */

    /* Only during a `define`. */
    Walkers walkers;
    uint64_t walkers_fingerprint;

    /* Only while someone is being sent to a tile. */
    PersonId sent;
    Tile sent_to;
} MapCache;

static inline MapCache *map_cache(const World *world)
{
    return module_state(world, MODULE_MAP);
}

static inline bool has_map(const World *world)
{
    return map_cache(world)->grids.count > 0;
}

static inline const RegionGrid *region_grid(const World *world, const Region *region)
{
    return &map_cache(world)->grids.at[region->def.index];
}

static inline const Footprint *footprint_of(const Place *place)
{
    return def_extension(place, MODULE_MAP);
}

/* The tiles that a place covers, given its position. */
typedef struct {
    int32_t x, y, width, height;
} Area;
Area place_area(const Place *root);

/* definitions.c */

void map_expand(json_t *given, const json_t *current, Errors *errors);
void map_validate(Reader *reader);
/* Changes whenever anything that the caches are made from does. 0 without a map. */
uint64_t map_fingerprint(const World *world);
/* NULL if that root's region has no tiles. */
const Region *root_region(const World *world, const Place *root);
/* Gives a grid its size and tolls. The region must be valid. */
void region_decode(const World *world, const Region *region, Grid *grid);

/* paths.c */

void map_rebuild(World *world);
void map_close(World *world);

/* The tile of the place's root. `place` may be NULL. */
Tile place_tile(const World *world, const Place *place);
/* Whether one can walk from one to the other. It searches nothing. */
bool tiles_joined(const World *world, Tile a, Tile b);

typedef struct {
    const Cell *cells; /* Both ends included. Valid until the next path is asked for. */
    uint32_t count;
} CellPath;
/* For these two, the tiles must be joined. A path is as search_path gives it. */
Cost cheapest_cost(const World *world, Tile from, Tile to);
CellPath walked_path(const World *world, Tile from, Tile to);
double cost_minutes(const World *world, Cost cost);
/* Callbacks of the town. */
void offer_ways(const World *world, const WayQuery *query, Ways *ways);
Fixed measure_way(const World *world, const Place *start, const Place *end);

/* position.c */

/* A person's state. Their spot is the tile that luck gives them in a place: see spot_in. */
typedef struct {
    int64_t walks; /* How many they have begun. Each walk ends at a new spot. */
    Tile stand;    /* Where they are, or set out from, if that is not their spot. */
    Tile goal;     /* Where their walk ends, if that is not their spot. */
} TilePosition;

extern const Type position_type;

static inline TilePosition *position_of(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_MAP);
}

/* A callback of the town. */
Fixed time_walk(World *world, PersonId person, const Place *place, Fixed minutes);
/* Listens to doing_changed_hook. */
void follow_change(World *world, void *call);

/* The length of someone's walk on the map as it is now; 0 if there is no way. */
double walk_minutes(const World *world, PersonId person);

/* detours.c: run before and after the definitions change. */
void note_walkers(World *world, PersonId person);
void reroute_walkers(World *world, PersonId person);

/* go.c */

/* The nearest that can be reached on foot from the tile, or NULL. */
const Place *nearest_place(const World *world, Tile tile);
/* Callbacks of the town. */
bool check_go_to_tile(const World *world, PersonId person, const json_t *to, Errors *errors);
void go_to_tile(World *world, PersonId person, const json_t *to);

/* sight.c: listens to sight_hook. */
void see_across_tiles(World *world, void *call);

/* view.c, health.c */
extern const View map_views[];
extern const HealthCheck map_health[];
