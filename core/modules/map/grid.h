/* One region's tiles as numbers, and the search for cheapest paths over them. Costs are whole
 * billionths, so sums are exact and do not depend on the order in which they were found. */
#pragma once
#include "core/base/vec.h"

/* A tile's number: y * width + x. */
typedef uint32_t Cell;
typedef VEC(Cell) Cells;
typedef int64_t Cost;

#define COST_ONE 1e9

/* A large island has a beacon at each of eight points of the compass. No path from a to b costs
 * less than the amount by which a beacon is further from b than from a. That bound knows of walls
 * and roads, so it keeps A* close to the path. */
enum { BEACONS = 8 };
typedef struct {
    Cost from[BEACONS];
} Bearings;

typedef struct {
    uint32_t size;
    Cell first;
    bool lit; /* Its cells have their bearings. */
} Island;

typedef struct {
    int32_t width, height;
    uint32_t *toll; /* What it costs to enter each cell, in millionths. 0 is solid. */
    /* Two cells have the same number if one can walk between them. 0 is solid. */
    uint32_t *island;
    uint8_t *exits; /* A bit for each direction in which one may step. */
    uint32_t least_toll;
    VEC(Island) islands; /* By number, less 1. */
    Bearings *bearings;  /* By cell, once a search has needed any. */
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

/* Of one step between neighbours. */
Cost grid_step_cost(const Grid *grid, Cell from, Cell to);

/* Room to search in, which any grid may use. All zeros is ready. */
typedef struct {
    VEC(struct Visit) visits;
    VEC(struct Lead) leads;
    uint32_t round;
    uint64_t followed; /* How many cells all searches have gone on from. */
} Search;

/* The two cells that these three take must be on one island. */

/* At most the cost of the cheapest path. */
Cost search_least_cost(Search *search, Grid *grid, Cell from, Cell to);
/* The cost of the cheapest path. */
Cost search_between(Search *search, Grid *grid, Cell from, Cell to);
/* Appends the cheapest path, both ends included. */
void search_path(Search *search, Grid *grid, Cell from, Cell to, Cells *path);

/* Finds the cost from one cell to all of its island. */
void search_flood(Search *search, const Grid *grid, Cell from);
/* After a flood, for a cell of that island. */
Cost search_cost(const Search *search, Cell to);
void search_free(Search *search);
