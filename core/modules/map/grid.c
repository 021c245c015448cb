#include "core/base/memory.h"
#include "core/modules/map/search.h"
#include <stdlib.h>
#include <string.h>

/* An island with fewer cells than this is searched quickly enough without beacons. */
enum { LARGE_ISLAND = 4096 };
/* A path across more tiles than this of a large island goes from sector to sector (sectors.c). It
 * is found by weighted A*, which counts the cost still to go a quarter higher, and so searches
 * along the path and not the whole area. */
enum { LONG_PATH = 32, HASTE_SHARE = 4 };

static bool is_open(const Grid *grid, int32_t x, int32_t y)
{
    return grid_holds(grid, x, y) && grid->toll[grid_cell(grid, x, y)];
}

/* A diagonal step needs both tiles beside it open. */
static uint8_t exits_of(const Grid *grid, int32_t x, int32_t y)
{
    uint8_t exits = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        int32_t to_x = x + step_x[i], to_y = y + step_y[i];
        if (is_open(grid, to_x, to_y) && is_open(grid, to_x, y) && is_open(grid, x, to_y))
            exits |= (uint8_t)(1 << i);
    }
    return exits;
}

/* Since no corner is cut, straight steps alone reach all of an island. */
static void survey_island(Grid *grid, Cell first, Cells *pending)
{
    vec_push(&grid->islands, (Island){.first = first});
    uint32_t island = grid->islands.count;
    grid->island[first] = island;
    vec_push(pending, first);
    while (pending->count) {
        Cell cell = pending->at[--pending->count];
        grid->islands.at[island - 1].size++;
        int32_t x = (int32_t)cell % grid->width, y = (int32_t)cell / grid->width;
        grid->exits[cell] = exits_of(grid, x, y);
        for (int i = 0; i < STRAIGHT; i++) {
            Cell next = grid_cell(grid, x + step_x[i], y + step_y[i]);
            if (grid->exits[cell] & 1 << i && !grid->island[next]) {
                grid->island[next] = island;
                vec_push(pending, next);
            }
        }
    }
}

void grid_survey(Grid *grid)
{
    Cell count = (Cell)(grid->width * grid->height);
    grid->island = mem_new(count * sizeof *grid->island);
    grid->exits = mem_new(count);
    grid->least_toll = UINT32_MAX;
    Cells pending = {0};
    for (Cell cell = 0; cell < count; cell++) {
        if (!grid->toll[cell])
            continue;
        if (grid->toll[cell] < grid->least_toll)
            grid->least_toll = grid->toll[cell];
        if (grid->toll[cell] > grid->most_toll)
            grid->most_toll = grid->toll[cell];
        if (!grid->island[cell])
            survey_island(grid, cell, &pending);
    }
    vec_free(&pending);
}

void grid_free(Grid *grid)
{
    free(grid->toll);
    free(grid->island);
    free(grid->exits);
    vec_free(&grid->islands);
    free(grid->beacon_costs);
    sectors_free(grid);
}

Cost grid_step_cost(const Grid *grid, Cell from, Cell to)
{
    Cell width = (Cell)grid->width;
    return entry_cost(grid->toll[to], from % width != to % width && from / width != to / width);
}

/* A cell of the open set, which is a binary heap. */
typedef struct OpenCell {
    Cost estimate; /* Its cost, plus a lower bound on the rest. */
    Cost cost;
    Cell cell;
} OpenCell;

/* Among equal estimates, the cell that has come further is nearer the goal. */
static inline bool open_before(const OpenCell *a, const OpenCell *b)
{
    if (a->estimate != b->estimate)
        return a->estimate < b->estimate;
    return a->cost != b->cost ? a->cost > b->cost : a->cell < b->cell;
}

static void push_open(GridSearch *search, OpenCell next)
{
    vec_push(&search->open, next);
    OpenCell *heap = search->open.at;
    uint32_t hole = search->open.count - 1;
    for (; hole && open_before(&next, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = next;
}

static OpenCell pop_open(GridSearch *search)
{
    OpenCell *heap = search->open.at;
    uint32_t count = --search->open.count, hole = 0;
    OpenCell best = heap[0], last = heap[count];
    for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && open_before(&heap[child + 1], &heap[child]);
        if (!open_before(&heap[child], &last))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = last;
    return best;
}

/* A*'s heuristic: the cost over open ground of the cheapest tile, or the beacons' bound if that is
 * higher. */
static inline Cost least_rest(const SearchGoal *goal, Cell cell, int32_t x, int32_t y)
{
    int32_t across = abs(x - goal->x), down = abs(y - goal->y);
    Cost least =
        (across < down ? across : down) * goal->diagonal + abs(across - down) * goal->straight;
    for (int i = 0; goal->beacon_costs && i < BEACONS; i++) {
        Cost further = goal->beacon_costs[goal->cell].from[i] - goal->beacon_costs[cell].from[i];
        /* A way costs about the same in both directions. That is no strict bound, but it keeps a
         * hasty search out of ground that is costly to leave. */
        further = goal->hasty && further < 0 ? -further : further;
        least = further > least ? further : least;
    }
    return goal->hasty ? least + least / HASTE_SHARE : least;
}

/* Starts a new round, in which only `from` has been reached. */
static void search_begin(GridSearch *search, const Grid *grid, Cell from)
{
    uint32_t count = (uint32_t)(grid->width * grid->height);
    if (count > search->visits.count || search->round >= UINT32_MAX - 2) {
        vec_reserve(&search->visits, count);
        memset(search->visits.at, 0, count * sizeof(Visit));
        search->visits.count = count;
        search->round = 0;
    }
    search->visits.at[from] = (Visit){.from = from, .round = search->round += 2};
}

void search_offer(const SearchGoal *goal, Cell cell, Cell from, Cost cost)
{
    Visit *visit = &goal->search->visits.at[cell];
    uint32_t round = goal->search->round;
    if (visit->round > round || (visit->round == round && visit->cost <= cost))
        return;
    *visit = (Visit){cost, from, round};
    int32_t x = (int32_t)cell % goal->grid->width, y = (int32_t)cell / goal->grid->width;
    push_open(goal->search, (OpenCell){cost + least_rest(goal, cell, x, y), cost, cell});
}

static void offer_neighbours(const SearchGoal *goal, Cell cell, Cost cost)
{
    const Grid *grid = goal->grid;
    for (int i = 0; i < DIRECTIONS; i++) {
        Cell next = cell + grid_cell(grid, step_x[i], step_y[i]);
        if (grid->exits[cell] & 1U << i)
            search_offer(goal, next, cell, cost + entry_cost(grid->toll[next], i >= STRAIGHT));
    }
}

/* A*, over cells or, if it is hasty, over portals. */
static void explore(const SearchGoal *goal, Cell from)
{
    GridSearch *search = goal->search;
    search_begin(search, goal->grid, from);
    search->open.count = 0;
    push_open(search, (OpenCell){.cell = from});
    while (search->open.count) {
        OpenCell next = pop_open(search);
        if (next.cell == goal->cell)
            return;
        if (next.cost != search->visits.at[next.cell].cost)
            continue;
        search->expanded++;
        search->visits.at[next.cell].round++;
        (goal->hasty ? sector_expand : offer_neighbours)(goal, next.cell, next.cost);
    }
}

/* The island's furthest cell in a direction. Ties go to the one nearest the line through the grid's
 * middle. */
static Cell furthest_cell(const Grid *grid, Cell first, int direction)
{
    Cell furthest = first;
    int64_t best = INT64_MIN;
    for (Cell cell = first; cell < (Cell)(grid->width * grid->height); cell++) {
        if (grid->island[cell] != grid->island[first])
            continue;
        int32_t x = (int32_t)cell % grid->width - grid->width / 2;
        int32_t y = (int32_t)cell / grid->width - grid->height / 2;
        int64_t along = x * step_x[direction] + y * step_y[direction];
        int64_t aside = abs(x * step_y[direction] - y * step_x[direction]);
        int64_t score = along * (grid->width + grid->height) - aside;
        furthest = score > best ? cell : furthest;
        best = score > best ? score : best;
    }
    return furthest;
}

static void measure_beacons(GridSearch *search, Grid *grid, Island *island)
{
    _Static_assert((int)BEACONS == DIRECTIONS, "one beacon lies in each direction");
    Cell count = (Cell)(grid->width * grid->height);
    if (!grid->beacon_costs)
        grid->beacon_costs = mem_new(count * sizeof *grid->beacon_costs);
    for (int i = 0; i < BEACONS; i++) {
        search_flood(search, grid, furthest_cell(grid, island->first, i), FLOOD_OUTWARDS,
                     COST_UNKNOWN);
        for (Cell cell = island->first; cell < count; cell++)
            if (grid->island[cell] == grid->island[island->first])
                grid->beacon_costs[cell].from[i] = search_flooded_cost(search, cell);
    }
    island->has_beacons = true;
}

static SearchGoal goal_at(GridSearch *search, Grid *grid, Cell cell)
{
    Island *island = &grid->islands.at[grid->island[cell] - 1];
    if (island->size >= LARGE_ISLAND && !island->has_beacons)
        measure_beacons(search, grid, island);
    return (SearchGoal){search,
                        grid,
                        cell,
                        (int32_t)cell % grid->width,
                        (int32_t)cell / grid->width,
                        entry_cost(grid->least_toll, false),
                        entry_cost(grid->least_toll, true),
                        island->has_beacons ? grid->beacon_costs : NULL};
}

Cost search_least_cost(GridSearch *search, Grid *grid, Cell from, Cell to)
{
    SearchGoal goal = goal_at(search, grid, to);
    return least_rest(&goal, from, (int32_t)from % grid->width, (int32_t)from / grid->width);
}

Cost search_between(GridSearch *search, Grid *grid, Cell from, Cell to)
{
    SearchGoal goal = goal_at(search, grid, to);
    explore(&goal, from);
    return search->visits.at[to].cost;
}

void search_path(GridSearch *search, Grid *grid, Cell from, Cell to, Cells *path)
{
    SearchGoal goal = goal_at(search, grid, to);
    goal.hasty = goal.beacon_costs && (abs((int32_t)from % grid->width - goal.x) > LONG_PATH ||
                                       abs((int32_t)from / grid->width - goal.y) > LONG_PATH);
    explore(&goal, from);
    uint32_t first = path->count;
    for (Cell cell = to; cell != from; cell = search->visits.at[cell].from) {
        if (goal.hasty)
            sector_trace(grid, search->visits.at[cell].from, cell, path);
        else
            vec_push(path, cell);
    }
    vec_push(path, from);
    for (Cell *low = path->at + first, *high = path->at + path->count - 1; low < high; low++) {
        Cell cell = *low;
        *low = *high;
        *high-- = cell;
    }
}

void search_free(GridSearch *search)
{
    vec_free(&search->visits);
    vec_free(&search->open);
    flood_free(&search->flood);
}
