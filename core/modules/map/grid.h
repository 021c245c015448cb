/* One region's tiles as numbers, and the search for cheapest paths over them. Costs are whole
 * billionths, so sums are exact and do not depend on the order in which they were found. */
#pragma once
#include "core/base/vec.h"

/* A tile's number: y * width + x. */
typedef uint32_t Cell;
typedef VEC(Cell) Cells;
typedef int64_t Cost;

#define COST_ONE 1e9
/* Above any real cost. Its bytes are all alike, so memset can write it. */
#define COST_UNKNOWN INT64_C(0x7f7f7f7f7f7f7f7f)

/* A large island has a beacon at each of eight points of the compass (the landmarks of the ALT
 * algorithm). By the triangle inequality, a path from a to b costs at least cost(beacon, b) -
 * cost(beacon, a). That bound accounts for walls and roads, so it keeps A* close to the path. */
enum { BEACONS = 8 };
typedef struct {
    Cost from[BEACONS];
} BeaconCosts;

typedef struct {
    uint32_t size;
    Cell first;
    bool has_beacons; /* Whether beacon_costs is filled in for its cells. */
} Island;

typedef struct {
    int32_t width, height;
    uint32_t *toll; /* What it costs to enter each cell, in millionths. 0 is solid. */
    /* Two cells have the same number if one can walk between them. 0 is solid. */
    uint32_t *island;
    uint8_t *exits; /* A bit for each direction in which one may step. */
    uint32_t least_toll, most_toll;
    VEC(Island) islands;       /* By number, less 1. */
    BeaconCosts *beacon_costs; /* By cell, once a search has needed any. */
    struct Sectors *sectors;   /* Once a long path has needed any: see sectors.c. */
} Grid;

/* Fills in the rest of a grid that has its size and tolls. */
void grid_survey(Grid *grid);
void grid_free(Grid *grid);

static inline Cell grid_cell(const Grid *grid, int32_t x, int32_t y)
{
    return (Cell)(y * grid->width + x);
}

static inline bool grid_holds(const Grid *grid, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < grid->width && y < grid->height;
}

/* 0 for a tile that is solid or outside. */
static inline uint32_t grid_island(const Grid *grid, int32_t x, int32_t y)
{
    return grid_holds(grid, x, y) ? grid->island[grid_cell(grid, x, y)] : 0;
}

/* The cost of one step between neighbouring cells. */
Cost grid_step_cost(const Grid *grid, Cell from, Cell to);

/* See flood.c. Keys that differ from `least` only in their lowest bits have a near bucket each. Far
 * bucket n has the other keys whose highest bit that differs from `least` is bit n. */
enum { NEAR_KEYS = 64, KEY_BITS = 64 };
typedef struct {
    VEC(Cost) costs; /* By cell. Outside `first` to `end`, all are COST_UNKNOWN. */
    Cell first, end;
    Cost limit;
    int grain; /* How many low bits of a cost its key leaves out. */
    uint64_t least;
    Cells near_buckets[NEAR_KEYS], far_buckets[KEY_BITS];
} Flood;

/* Buffers for searches, which any grid may use. All zeros is ready. */
typedef struct {
    VEC(struct Visit) visits;
    VEC(struct OpenCell) open;
    Flood flood;
    uint32_t round;
    uint64_t expanded, flooded; /* How many cells all A* searches have expanded, and all floods. */
} GridSearch;

/* The two cells that these three take must be on one island. */

/* A lower bound on the cost of the cheapest path. */
Cost search_least_cost(GridSearch *search, Grid *grid, Cell from, Cell to);
/* The cost of the cheapest path. */
Cost search_between(GridSearch *search, Grid *grid, Cell from, Cell to);
/* Appends a path, both ends included: the cheapest, or if it is a long one on a large island, one
 * that costs a little more. */
void search_path(GridSearch *search, Grid *grid, Cell from, Cell to, Cells *path);

typedef enum { FLOOD_OUTWARDS, FLOOD_INWARDS, FLOOD_WAYS } FloodWay;

/* Finds the cost from one cell to all of its island, or inwards from all of it to that cell, as far
 * as that cost is at most `limit`, which may be COST_UNKNOWN. */
void search_flood(GridSearch *search, const Grid *grid, Cell start, FloodWay way, Cost limit);
/* That cost, for any cell of the grid that was just flooded; else COST_UNKNOWN. */
static inline Cost search_flooded_cost(const GridSearch *search, Cell cell)
{
    Cost cost = search->flood.costs.at[cell];
    return cost <= search->flood.limit ? cost : COST_UNKNOWN;
}

void search_free(GridSearch *search);
