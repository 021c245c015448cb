/* What the searches over a grid share: grid.c, flood.c and sectors.c. */
#pragma once
#include "core/modules/map/grid.h"

/* The straight ones come first. */
enum { STRAIGHT = 4, DIRECTIONS = 8 };
static const int8_t step_x[DIRECTIONS] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int8_t step_y[DIRECTIONS] = {0, 1, 0, -1, 1, 1, -1, -1};

static inline Cost entry_cost(uint32_t toll, bool diagonal)
{
    return diagonal ? (Cost)(toll * 1414.2135623730951 + 0.5) : (Cost)toll * 1000;
}

/* What is known of a cell, if `round` is the present search's, or one more once it is expanded. */
typedef struct Visit {
    Cost cost;
    Cell from;
    uint32_t round;
} Visit;

/* An A* search for one cell. */
typedef struct {
    GridSearch *search;
    Grid *grid;
    Cell cell;
    int32_t x, y;
    Cost straight, diagonal;         /* The least cost of a step. */
    const BeaconCosts *beacon_costs; /* The grid's, on a large island. */
    bool hasty;                      /* See LONG_PATH. */
} SearchGoal;

/* Offers a way to a cell, from one that is being expanded. */
void search_offer(const SearchGoal *goal, Cell cell, Cell from, Cost cost);

/* flood.c */

void flood_free(Flood *flood);

/* sectors.c */

/* Offers the portals that one can reach from a cell without leaving its sector, the cells across
 * the border if it is a portal itself, and the goal if it lies in that sector. */
void sector_expand(const SearchGoal *goal, Cell cell, Cost cost);
/* Appends, last first, the cells after `from` on the way that sector_expand offered to `to`. */
void sector_trace(Grid *grid, Cell from, Cell to, Cells *path);
void sectors_free(Grid *grid);
