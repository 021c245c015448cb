/* The costs between one cell and those around it, by Dijkstra's search.
 *
 * No step costs less than the cheapest tile, so cells whose costs are closer together than that
 * cannot improve each other, and may be expanded in any order. A cell's key is therefore its cost
 * rounded down to that grain, and the open set is a radix heap of keys, which is much quicker than
 * a binary heap. */
#include "core/modules/map/search.h"
#include <string.h>

static inline Cells *bucket_of(Flood *flood, uint64_t key)
{
    uint64_t differing = key ^ flood->least;
    return differing < NEAR_KEYS ? &flood->near_buckets[key % NEAR_KEYS]
                                 : &flood->far_buckets[63 - __builtin_clzll(differing)];
}

static inline uint64_t key_of(const Flood *flood, Cell cell)
{
    return (uint64_t)flood->costs.at[cell] >> flood->grain;
}

/* Spreads the first far bucket over those before it. False if there is none. A cell that was
 * improved, and has been expanded since, is dropped. */
static bool refill(Flood *flood)
{
    uint64_t done = flood->least;
    for (Cells *first = flood->far_buckets; first < flood->far_buckets + KEY_BITS; first++) {
        uint64_t least = UINT64_MAX;
        EACH (const Cell, cell, *first)
            if (key_of(flood, *cell) > done && key_of(flood, *cell) < least)
                least = key_of(flood, *cell);
        uint32_t count = first->count;
        first->count = 0;
        if (least == UINT64_MAX)
            continue;
        flood->least = least;
        for (uint32_t i = 0; i < count; i++)
            if (key_of(flood, first->at[i]) > done)
                vec_push(bucket_of(flood, key_of(flood, first->at[i])), first->at[i]);
        return true;
    }
    return false;
}

/* Clears what the last flood wrote, which may be little of a large grid. */
static void flood_begin(Flood *flood, const Grid *grid, Cell start, Cost limit)
{
    uint32_t count = (uint32_t)(grid->width * grid->height);
    if (count > flood->costs.count) {
        vec_reserve(&flood->costs, count);
        flood->costs.count = flood->end = count;
        flood->first = 0;
    }
    memset(flood->costs.at + flood->first, COST_UNKNOWN & 0xff,
           (flood->end - flood->first) * sizeof(Cost));
    for (int i = 0; i < NEAR_KEYS; i++)
        flood->near_buckets[i].count = 0;
    for (int i = 0; i < KEY_BITS; i++)
        flood->far_buckets[i].count = 0;
    flood->grain = 63 - __builtin_clzll((uint64_t)entry_cost(grid->least_toll, false));
    flood->limit = limit;
    flood->least = 0;
    flood->costs.at[start] = 0;
    vec_push(&flood->near_buckets[0], start);
}

static inline void expand(Flood *flood, const Grid *grid, Cell cell, FloodWay way)
{
    Cost *costs = flood->costs.at, here = costs[cell];
    unsigned exits = grid->exits[cell];
    int grain = flood->grain;
    Cell width = (Cell)grid->width;
    const uint32_t *toll = grid->toll;
#pragma GCC unroll 8
    for (int i = 0; i < DIRECTIONS; i++) {
        Cell next = cell + (Cell)step_y[i] * width + (Cell)step_x[i];
        if (!(exits & 1U << i))
            continue;
        Cost cost = here + entry_cost(toll[way == FLOOD_OUTWARDS ? next : cell], i >= STRAIGHT);
        Cost old = costs[next];
        if (cost >= old)
            continue;
        costs[next] = cost;
        if (cost >> grain != old >> grain)
            vec_push(bucket_of(flood, (uint64_t)cost >> grain), next);
    }
}

void search_flood(GridSearch *search, const Grid *grid, Cell start, FloodWay way, Cost limit)
{
    Flood *flood = &search->flood;
    flood_begin(flood, grid, start, limit);
    Cell low = start, high = start;
    while (flood->least <= (uint64_t)limit >> flood->grain) {
        Cells *bucket = &flood->near_buckets[flood->least % NEAR_KEYS];
        EACH (const Cell, cell, *bucket) {
            if (key_of(flood, *cell) != flood->least)
                continue; /* It has moved to an earlier bucket. */
            search->flooded++;
            low = *cell < low ? *cell : low;
            high = *cell > high ? *cell : high;
            expand(flood, grid, *cell, way);
        }
        bucket->count = 0;
        if ((flood->least + 1) % NEAR_KEYS)
            flood->least++;
        else if (!refill(flood))
            break;
    }
    /* The neighbours of the expanded cells were written too. */
    Cell margin = (Cell)grid->width + 1, count = (Cell)(grid->width * grid->height);
    flood->first = low > margin ? low - margin : 0;
    flood->end = high + margin < count ? high + margin + 1 : count;
}

void flood_free(Flood *flood)
{
    vec_free(&flood->costs);
    for (int i = 0; i < NEAR_KEYS; i++)
        vec_free(&flood->near_buckets[i]);
    for (int i = 0; i < KEY_BITS; i++)
        vec_free(&flood->far_buckets[i]);
}
