/* The costs between one cell and all of its island, by Dijkstra's search.
 *
 * No step costs less than the cheapest tile, so cells whose costs are closer together than that
 * cannot improve each other, and may be expanded in any order. The open set is therefore a radix
 * heap of costs rounded down to that grain, which is much quicker than a binary heap. */
#include "core/modules/map/search.h"

static inline void push(FloodHeap *heap, uint64_t key, Cell cell)
{
    uint32_t bucket = key == heap->least ? 0 : 64 - (uint32_t)__builtin_clzll(key ^ heap->least);
    vec_push(&heap->buckets[bucket], (FloodCell){key, cell});
}

/* Fills the empty bucket 0 with the cells of the least key. False if the heap is empty. */
static bool refill(FloodHeap *heap)
{
    FloodCells *first = heap->buckets + 1, *end = heap->buckets + FLOOD_BUCKETS;
    while (first < end && !first->count)
        first++;
    if (first == end)
        return false;
    heap->least = UINT64_MAX;
    EACH (const FloodCell, open, *first)
        heap->least = open->key < heap->least ? open->key : heap->least;
    EACH (const FloodCell, open, *first)
        push(heap, open->key, open->cell);
    first->count = 0;
    return true;
}

void search_flood(GridSearch *search, const Grid *grid, Cell start, FloodWay way)
{
    FloodHeap *heap = &search->flood;
    int grain = 63 - __builtin_clzll((uint64_t)entry_cost(grid->least_toll, false));
    Cell offsets[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++)
        offsets[i] = grid_cell(grid, step_x[i], step_y[i]);
    search_begin(search, grid, start);
    heap->least = 0;
    push(heap, 0, start);
    while (heap->buckets[0].count || refill(heap)) {
        Cell cell = heap->buckets[0].at[--heap->buckets[0].count].cell;
        Visit *visit = &search->visits.at[cell];
        if (visit->round > search->round)
            continue;
        visit->round++;
        search->flooded++;
        unsigned exits = grid->exits[cell];
#pragma GCC unroll 8
        for (int i = 0; i < DIRECTIONS; i++) {
            if (!(exits & 1U << i))
                continue;
            Cell next = cell + offsets[i], entered = way == FLOOD_OUTWARDS ? next : cell;
            Cost cost = visit->cost + entry_cost(grid->toll[entered], i >= STRAIGHT);
            if (search_improves(search, next, cell, cost))
                push(heap, (uint64_t)cost >> grain, next);
        }
    }
}
