/* The caches, each overfilled so that it is emptied on the way, and how much is searched. */
#include "core/base/luck.h"
#include "core/modules/map/internal.h"
#include "tests/core/modules/map/maps.h"

static const char *repeated(const char *text, int times)
{
    Writer all = {0};
    for (int i = 0; i < times; i++)
        put_format(&all, "%s", text);
    const char *whole = text_of("%s", writer_text(&all));
    writer_free(&all);
    return whole;
}

TEST(distances_stay_right_and_bounded_among_many_places)
{
    enum { SIDE = 42, PLACES = SIDE * SIDE };
    Writer places = {0};
    put_format(&places, "{'id': 'a', 'position': [0, 0]}");
    for (int i = 1; i < PLACES; i++)
        put_format(&places, ", {'id': 'p%d', 'position': [%d, %d]}", i, i % SIDE, i / SIDE);
    World *world =
        vale(repeated(text_of(",'%s'", repeated(".", SIDE)), SIDE) + 1, writer_text(&places));
    /* Slow links, which make each place a possible way to the goal. */
    writer_clear(&places);
    for (int i = 2; i < PLACES; i++)
        put_format(&places, "%s['p1', 'p%d', 1000]", i > 2 ? "," : "", i);
    submit(world, "define", "{'links': [%s]}", writer_text(&places));
    writer_free(&places);

    const Rows *rows = rows_of(world, &place_table);
    for (int i = 0; i < PLACES + 50; i++) {
        int x = i % SIDE, y = i % PLACES / SIDE;
        Fixed minutes =
            travel_time(world, NOBODY, def_at(rows, (uint32_t)(i % PLACES)), def_at(rows, 0));
        assert_near(real(minutes), abs(x - y) + lesser(x, y) * 1.41421356237);
    }
    ck_assert_uint_lt(map_cache(world)->costs.count, (1 << 19) + PLACES);
    /* The floods' costs would not all have fitted. */
    ck_assert_uint_gt(map_cache(world)->search.flooded, 1 << 22);
    ck_assert_uint_le(map_cache(world)->flooded_costs.count, (1 << 22) + 2 * PLACES);
}
END_TEST

TEST(paths_stay_right_and_bounded_in_a_long_maze)
{
    /* 41 corridors of 500 tiles, joined at alternate ends by one tile. */
    const char *open = repeated(".", 500), *wall = repeated("#", 499);
    const char *rows = repeated(text_of("'%s', '%s.', '%s', '.%s',", open, wall, open, wall), 20);
    World *world = vale(text_of("%s'%s'", rows, open), "{'id': 'a', 'position': [0, 0]}");

    const Region *region = def_at(rows_of(world, &region_table), 0);
    for (int32_t i = 0; i < 70; i++) {
        int32_t x = i % 60;
        CellPath path = walked_path(world, (Tile){region, 0, 0}, (Tile){region, x, 80});
        ck_assert_int_eq(path.count, 40 * 501 + x + 1);
        ck_assert_int_eq(path.cells[path.count - 1], 80 * 500 + x);
    }
    ck_assert_uint_lt(map_cache(world)->path_pool.count, 1 << 20);
}
END_TEST

TEST(asking_again_for_what_is_out_of_reach_searches_nothing)
{
    World *world =
        vale("'..#..'", "{'id': 'a', 'position': [0, 0]}, {'id': 'b', 'position': [4, 0]}");
    refusal(world, "go", "{'id': 'ann', 'to': 'b'}");
    uint32_t searches = map_cache(world)->search.round;
    refusal(world, "go", "{'id': 'ann', 'to': [3, 0]}");
    refusal(world, "go", "{'id': 'ann', 'to': 'b'}");
    ck_assert_uint_eq(map_cache(world)->search.round, searches);
}
END_TEST

enum { WIDE = 120 };

/* Grass with roads, marsh and walls, large enough for beacons. The roads' crossings are places. */
static World *wide_land(void)
{
    Stream stream = stream_open(7, 0);
    Writer rows = {0}, places = {0};
    put_format(&places, "{'id': 'a', 'position': [0, 0]}");
    for (int y = 0; y < WIDE; y++) {
        put_format(&rows, y ? ",'" : "'");
        for (int x = 0; x < WIDE; x++) {
            put_format(&rows, "%c", x % 10 && y % 10 ? "....~#"[draw_index(&stream, 6)] : '=');
            if (x % 10 == 0 && y % 10 == 0)
                put_format(&places, ", {'id': 'p%d-%d', 'position': [%d, %d]}", x, y, x, y);
        }
        put_format(&rows, "'");
    }
    World *world = vale(writer_text(&rows), writer_text(&places));
    writer_free(&rows);
    writer_free(&places);
    return world;
}

TEST(beacons_lose_no_cheapest_path)
{
    World *world = wide_land();
    Grid *grid = &map_cache(world)->grids.at[0].grid;
    GridSearch flood = {0}, inwards = {0}, aimed = {0};
    Stream stream = stream_open(8, 0);
    int compared = 0;
    for (int i = 0; i < 300; i++) {
        Cell from = grid_cell(grid, i / 30 * 10, i / 30 * 11),
             to = draw_index(&stream, WIDE * WIDE);
        if (i % 30 == 0) {
            search_flood(&flood, grid, from, FLOOD_OUTWARDS, COST_UNKNOWN);
            search_flood(&inwards, grid, from, FLOOD_INWARDS, COST_UNKNOWN);
        }
        if (grid->island[to] != grid->island[from])
            continue;
        ck_assert_int_le(search_least_cost(&aimed, grid, from, to),
                         search_flooded_cost(&flood, to));
        ck_assert_int_eq(search_between(&aimed, grid, from, to), search_flooded_cost(&flood, to));
        ck_assert_int_eq(search_between(&aimed, grid, to, from), search_flooded_cost(&inwards, to));
        compared++;
    }
    ck_assert_ptr_nonnull(grid->beacon_costs);
    ck_assert_int_gt(compared, 200);
    search_free(&flood);
    search_free(&inwards);
    search_free(&aimed);
}
END_TEST

TEST(a_long_path_searches_little_and_costs_little_more)
{
    Grid *grid = &map_cache(wide_land())->grids.at[0].grid;
    GridSearch exact = {0}, hasty = {0};
    Cells path = {0};
    search_least_cost(&exact, grid, 0, 0);
    exact.expanded = 0;
    for (int i = 0; i < WIDE; i += 10) {
        Cell from = grid_cell(grid, 0, i), to = grid_cell(grid, 110, 110 - i);
        path.count = 0;
        search_path(&hasty, grid, from, to, &path);
        Cost cost = 0, least = search_between(&exact, grid, from, to);
        for (uint32_t step = 1; step < path.count; step++)
            cost += grid_step_cost(grid, path.at[step - 1], path.at[step]);
        ck_assert(path.at[0] == from && path.at[path.count - 1] == to);
        ck_assert(cost >= least && cost <= least + least / 4);
    }
    ck_assert_uint_lt(hasty.expanded, exact.expanded / 10);
    search_free(&exact);
    search_free(&hasty);
    vec_free(&path);
}
END_TEST

TEST(a_long_path_is_made_of_allowed_steps_whatever_was_searched_before)
{
    Grid *used = &map_cache(wide_land())->grids.at[0].grid;
    GridSearch search = {0};
    Stream stream = stream_open(9, 0);
    for (int i = 0; i < 400; i++) {
        Cell from = draw_index(&stream, WIDE * WIDE), to = draw_index(&stream, WIDE * WIDE);
        if (used->island[from] != used->island[0] || used->island[to] != used->island[0])
            continue;
        Cells path = {0}, again = {0};
        search_path(&search, used, from, to, &path);
        ck_assert(path.at[0] == from && path.at[path.count - 1] == to);
        bool allowed = true;
        for (uint32_t step = 1; step < path.count; step++) {
            int32_t x = (int32_t)path.at[step - 1] % WIDE, y = (int32_t)path.at[step - 1] / WIDE;
            int32_t to_x = (int32_t)path.at[step] % WIDE, to_y = (int32_t)path.at[step] / WIDE;
            allowed &= path.at[step] != path.at[step - 1] && abs(to_x - x) <= 1 &&
                       abs(to_y - y) <= 1 && grid_island(used, to_x, to_y) &&
                       grid_island(used, x, to_y) && grid_island(used, to_x, y);
        }
        ck_assert(allowed);
        if (i % 40 == 0) {
            search_path(&search, &map_cache(wide_land())->grids.at[0].grid, from, to, &again);
            ck_assert_int_eq(again.count, path.count);
            ck_assert_mem_eq(again.at, path.at, path.count * sizeof(Cell));
        }
        vec_free(&path);
        vec_free(&again);
    }
    search_free(&search);
}
END_TEST

/* The searches stop once they have cost a small part of the island, so with the one that passes
 * that they stay under twice its cells. Searching for each of the 288 would take far more. */
TEST(a_crowd_that_meets_and_parts_at_one_place_shares_its_searches)
{
    World *world = wide_land();
    const Rows *places = rows_of(world, &place_table);
    const Place *fair = def_at(places, places->all.count - 1);
    Grid *grid = &map_cache(world)->grids.at[0].grid;
    GridSearch alone = {0};
    uint64_t before = map_cache(world)->search.expanded;
    for (uint32_t i = 0; i + 1 < places->all.count; i++) {
        const Place *home = def_at(places, i);
        Cell from = grid_cell(grid, place_tile(world, home).x, place_tile(world, home).y);
        Cell to = grid_cell(grid, 110, 110);
        assert_near(real(travel_time(world, NOBODY, home, fair)),
                    (double)search_between(&alone, grid, from, to) / COST_ONE);
        assert_near(real(travel_time(world, NOBODY, fair, home)),
                    (double)search_between(&alone, grid, to, from) / COST_ONE);
    }
    ck_assert_uint_lt(map_cache(world)->search.expanded - before, 2 * WIDE * WIDE);
    ck_assert_uint_gt(alone.expanded, 4 * WIDE * WIDE);
    search_free(&alone);
}
END_TEST

TEST(a_short_walk_searches_only_its_neighbourhood)
{
    World *world = wide_land();
    assert_near(walk(world, "'p10-0'"), 5);
    uint64_t before = map_cache(world)->search.expanded;
    for (int x = 20; x < WIDE; x += 10) {
        advance(world, 5);
        assert_near(walk(world, text_of("'p%d-0'", x)), 5);
    }
    ck_assert_uint_lt(map_cache(world)->search.expanded - before, WIDE * WIDE / 10);
}
END_TEST

/* Tolls from the least to the most allowed, so that a flood's keys lie both near and far apart. */
TEST(a_flood_gives_the_cheapest_costs_as_far_as_its_limit)
{
    enum { SIDE = 24, CELLS = SIDE * SIDE };
    static const uint32_t tolls[] = {0, 1000, 1000, 1700, 90000, 1000000, 1000000000};
    Stream stream = stream_open(10, 0);
    Grid grid = {SIDE, SIDE, mem_new(CELLS * sizeof *grid.toll)};
    for (Cell cell = 0; cell < CELLS; cell++)
        grid.toll[cell] = tolls[draw_index(&stream, COUNT_OF(tolls))];
    grid_survey(&grid);
    GridSearch flood = {0}, aimed = {0};
    int reached = 0, beyond = 0;
    for (int i = 0; i < 16; i++) {
        Cell start = draw_index(&stream, CELLS);
        FloodWay way = i % 2 ? FLOOD_INWARDS : FLOOD_OUTWARDS;
        Cost limit = i % 4 < 2 ? COST_UNKNOWN : (Cost)(i * COST_ONE / 10);
        if (!grid.toll[start])
            continue;
        search_flood(&flood, &grid, start, way, limit);
        for (Cell cell = 0; cell < CELLS; cell++) {
            Cost cost = grid.island[cell] != grid.island[start] ? COST_UNKNOWN
                        : way == FLOOD_INWARDS ? search_between(&aimed, &grid, cell, start)
                                               : search_between(&aimed, &grid, start, cell);
            ck_assert(search_flooded_cost(&flood, cell) == (cost > limit ? COST_UNKNOWN : cost));
            ++*(cost > limit ? &beyond : &reached);
        }
    }
    ck_assert(reached > CELLS && beyond > CELLS);
    search_free(&flood);
    search_free(&aimed);
    grid_free(&grid);
}
END_TEST

/* 81 homes lie within 8 tiles of the inn, across and down, so no journey costs more than 8 * 1.42.
 * A flood goes twice as far, which is 22 tiles each way. On even ground, one serves both
 * directions. */
TEST(a_crowd_from_nearby_floods_only_its_neighbourhood)
{
    enum { SIDE = 300, MIDDLE = SIDE / 2, FLOOD = 45 * 45 };
    Writer places = {0};
    put_format(&places, "{'id': 'a', 'position': [%d, %d]}, {'id': 'far', 'position': [0, %d]}",
               MIDDLE, MIDDLE, MIDDLE);
    for (int i = 0; i < 81; i++)
        put_format(&places, ", {'id': 'p%d', 'position': [%d, %d]}", i, MIDDLE - 8 + i % 9 * 2,
                   MIDDLE - 8 + i / 9 * 2);
    World *world =
        vale(repeated(text_of(",'%s'", repeated(".", SIDE)), SIDE) + 1, writer_text(&places));
    writer_free(&places);
    const Rows *rows = rows_of(world, &place_table);
    const Place *inn = def_at(rows, 0);
    MapCache *cache = map_cache(world);
    search_least_cost(&cache->search, &cache->grids.at[0].grid, 0, 0);
    uint64_t before = cache->search.flooded;
    for (int i = 0; i < 81; i++) {
        int x = abs(i % 9 * 2 - 8), y = abs(i / 9 * 2 - 8);
        const Place *home = def_at(rows, (uint32_t)i + 2);
        double minutes = abs(x - y) + lesser(x, y) * 1.41421356237;
        assert_near(real(travel_time(world, NOBODY, home, inn)), minutes);
        assert_near(real(travel_time(world, NOBODY, inn, home)), minutes);
    }
    ck_assert_uint_gt(cache->search.flooded, before);
    ck_assert_uint_le(cache->search.flooded - before, FLOOD);
    assert_near(real(travel_time(world, NOBODY, def_at(rows, 1), inn)), MIDDLE);
}
END_TEST
