/* Long paths, by hierarchical A* (HPA*).
 *
 * A grid is cut into square sectors. Where one can step over a border, some of the cells on both
 * sides are portals, and a long search visits only those. Each portal keeps its cheapest ways to
 * the rest of its sector, which all walkers share. Sectors and portals are worked out when a search
 * first meets them, from the tiles alone. */
#include "core/base/memory.h"
#include "core/modules/map/search.h"
#include <stdlib.h>

/* A stretch of border with the same tiles along it has a portal for every PORTAL_SPACING cells. So
 * a road that crosses it has its own. */
enum { SECTOR_SIDE = 16, SECTOR_CELLS = SECTOR_SIDE * SECTOR_SIDE, PORTAL_SPACING = 6 };

/* The cheapest ways from one cell to the rest of its sector. A spot is a cell of Sector.grid. */
typedef struct {
    uint8_t before[SECTOR_CELLS]; /* By spot: the one before it on its way. */
    Cost to_portals[];            /* COST_UNKNOWN where there is no way. */
} WayTree;

typedef struct {
    Cell cell;
    uint8_t spot;
    uint8_t crossings; /* A bit for each straight direction in which it leads over a border. */
    WayTree *ways;     /* NULL until it is expanded. */
} Portal;

typedef struct Sector {
    int32_t left, top;
    Grid grid; /* Its own tiles, with nothing around them. */
    VEC(Portal) portals;
    uint8_t portal_at[SECTOR_CELLS]; /* By spot: its place in `portals`, plus 1. */
} Sector;

typedef struct Sectors {
    int32_t across, count;
    GridSearch search;
    WayTree *start_ways; /* Of the latest search's first cell, if that was no portal. */
    Sector *all[];
} Sectors;

static Cell spot_of(const Grid *grid, const Sector *sector, Cell cell)
{
    return grid_cell(&sector->grid, (int32_t)cell % grid->width - sector->left,
                     (int32_t)cell / grid->width - sector->top);
}

static Cell cell_at(const Grid *grid, const Sector *sector, Cell spot)
{
    return grid_cell(grid, sector->left + (int32_t)spot % sector->grid.width,
                     sector->top + (int32_t)spot / sector->grid.width);
}

static void add_portal(const Grid *grid, Sector *sector, Cell spot, int direction)
{
    if (!sector->portal_at[spot]) {
        vec_push(&sector->portals, (Portal){cell_at(grid, sector, spot), (uint8_t)spot});
        sector->portal_at[spot] = (uint8_t)sector->portals.count;
    }
    sector->portals.at[sector->portal_at[spot] - 1].crossings |= (uint8_t)(1 << direction);
}

/* The tolls on both sides of the border at a spot, or 0 if it cannot be crossed there. */
static uint64_t crossing_at(const Grid *grid, const Sector *sector, Cell spot, int direction)
{
    Cell cell = cell_at(grid, sector, spot);
    if (!(grid->exits[cell] & 1U << direction))
        return 0;
    Cell beyond = cell + grid_cell(grid, step_x[direction], step_y[direction]);
    return (uint64_t)grid->toll[cell] << 32 | grid->toll[beyond];
}

/* The sector beyond finds the same stretches, so its portals face these. */
static void add_border(const Grid *grid, Sector *sector, int direction)
{
    const Grid *own = &sector->grid;
    Cell first = grid_cell(own, step_x[direction] > 0 ? own->width - 1 : 0,
                           step_y[direction] > 0 ? own->height - 1 : 0);
    Cell stride = step_x[direction] ? (Cell)own->width : 1;
    Cell length = (Cell)(step_x[direction] ? own->height : own->width);
    for (Cell start = 0, end = 0; start < length; start = end) {
        uint64_t crossing = crossing_at(grid, sector, first + start * stride, direction);
        while (end < length &&
               crossing_at(grid, sector, first + end * stride, direction) == crossing)
            end++;
        Cell count = crossing ? (end - start + PORTAL_SPACING - 1) / PORTAL_SPACING : 0;
        for (Cell i = 0; i < count; i++)
            add_portal(grid, sector,
                       first + (start + (2 * i + 1) * (end - start) / (2 * count)) * stride,
                       direction);
    }
}

static int32_t side_within(int32_t left_over)
{
    return left_over < SECTOR_SIDE ? left_over : SECTOR_SIDE;
}

static Sector *sector_new(const Grid *grid, int32_t left, int32_t top)
{
    Sector *sector = mem_new(sizeof *sector);
    *sector = (Sector){left, top,
                       .grid = {side_within(grid->width - left), side_within(grid->height - top),
                                mem_new(SECTOR_CELLS * sizeof *grid->toll)}};
    for (Cell spot = 0; spot < (Cell)(sector->grid.width * sector->grid.height); spot++)
        sector->grid.toll[spot] = grid->toll[cell_at(grid, sector, spot)];
    grid_survey(&sector->grid);
    for (int direction = 0; direction < STRAIGHT; direction++)
        add_border(grid, sector, direction);
    return sector;
}

static Sector *sector_holding(Grid *grid, Cell cell)
{
    if (!grid->sectors) {
        int32_t across = (grid->width + SECTOR_SIDE - 1) / SECTOR_SIDE;
        int32_t count = across * ((grid->height + SECTOR_SIDE - 1) / SECTOR_SIDE);
        grid->sectors = mem_new(sizeof(Sectors) + (size_t)count * sizeof(Sector *));
        grid->sectors->across = across;
        grid->sectors->count = count;
    }
    int32_t x = (int32_t)cell % grid->width / SECTOR_SIDE;
    int32_t y = (int32_t)cell / grid->width / SECTOR_SIDE;
    Sector **sector = &grid->sectors->all[y * grid->sectors->across + x];
    return *sector ? *sector : (*sector = sector_new(grid, x * SECTOR_SIDE, y * SECTOR_SIDE));
}

static bool spots_joined(const Sector *sector, Cell a, Cell b)
{
    return sector->grid.island[a] == sector->grid.island[b];
}

/* The first neighbour from which the flood's cost for this spot can be had. */
static Cell spot_before(const GridSearch *search, const Grid *own, Cell spot)
{
    Cost cost = search_flooded_cost(search, spot);
    for (int i = 0; cost != COST_UNKNOWN && i < DIRECTIONS; i++) {
        Cell next = spot + grid_cell(own, step_x[i], step_y[i]);
        if (own->exits[spot] & 1U << i &&
            search_flooded_cost(search, next) + entry_cost(own->toll[spot], i >= STRAIGHT) == cost)
            return next;
    }
    return spot;
}

static WayTree *ways_new(GridSearch *search, const Sector *sector, Cell from)
{
    WayTree *ways = mem_new(sizeof *ways + sector->portals.count * sizeof(Cost));
    search_flood(search, &sector->grid, from, FLOOD_OUTWARDS, COST_UNKNOWN);
    for (Cell spot = 0; spot < (Cell)(sector->grid.width * sector->grid.height); spot++)
        ways->before[spot] = (uint8_t)spot_before(search, &sector->grid, spot);
    for (uint32_t i = 0; i < sector->portals.count; i++)
        ways->to_portals[i] = search_flooded_cost(search, sector->portals.at[i].spot);
    return ways;
}

static Portal *portal_at(const Sector *sector, Cell spot)
{
    return sector->portal_at[spot] ? &sector->portals.at[sector->portal_at[spot] - 1] : NULL;
}

void sector_expand(const SearchGoal *goal, Cell cell, Cost cost)
{
    Grid *grid = goal->grid;
    const Sector *sector = sector_holding(grid, cell);
    Cell spot = spot_of(grid, sector, cell);
    Portal *portal = portal_at(sector, spot);
    for (int i = 0; portal && i < STRAIGHT; i++) {
        Cell beyond = cell + grid_cell(grid, step_x[i], step_y[i]);
        if (portal->crossings & 1U << i)
            search_offer(goal, beyond, cell, cost + entry_cost(grid->toll[beyond], false));
    }
    /* The cell before it in the same sector has offered all the rest, at no greater cost. */
    Cell before = goal->search->visits.at[cell].from;
    if (before != cell && sector_holding(grid, before) == sector)
        return;
    WayTree **ways = portal ? &portal->ways : &grid->sectors->start_ways;
    if (!portal || !*ways) {
        free(*ways);
        *ways = ways_new(&grid->sectors->search, sector, spot);
        goal->search->flooded += SECTOR_CELLS;
    }
    for (uint32_t i = 0; i < sector->portals.count; i++)
        if ((*ways)->to_portals[i] != COST_UNKNOWN)
            search_offer(goal, sector->portals.at[i].cell, cell, cost + (*ways)->to_portals[i]);
    if (!grid_holds(&sector->grid, goal->x - sector->left, goal->y - sector->top))
        return;
    Cell at = spot_of(grid, sector, goal->cell);
    if (!spots_joined(sector, spot, at))
        return;
    for (; at != spot; at = (*ways)->before[at])
        cost += grid_step_cost(&sector->grid, (*ways)->before[at], at);
    search_offer(goal, goal->cell, cell, cost);
}

void sector_trace(Grid *grid, Cell from, Cell to, Cells *path)
{
    const Sector *sector = sector_holding(grid, from);
    if (sector != sector_holding(grid, to)) {
        vec_push(path, to);
        return;
    }
    Cell first = spot_of(grid, sector, from);
    const Portal *portal = portal_at(sector, first);
    const WayTree *ways = portal ? portal->ways : grid->sectors->start_ways;
    for (Cell at = spot_of(grid, sector, to); at != first; at = ways->before[at])
        vec_push(path, cell_at(grid, sector, at));
}

void sectors_free(Grid *grid)
{
    Sectors *sectors = grid->sectors;
    if (!sectors)
        return;
    for (Sector **sector = sectors->all; sector < sectors->all + sectors->count; sector++) {
        if (!*sector)
            continue;
        EACH (Portal, portal, (*sector)->portals)
            free(portal->ways);
        vec_free(&(*sector)->portals);
        grid_free(&(*sector)->grid);
        free(*sector);
    }
    search_free(&sectors->search);
    free(sectors->start_ways);
    free(sectors);
}
