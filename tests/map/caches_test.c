/* Each test overfills one cache, so that it is emptied on the way. */
#include "core/map/atlas.h"
#include "tests/map/maps.h"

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
    enum { SIDE = 35, PLACES = SIDE * SIDE };
    Writer places = {0};
    put_format(&places, "{'id': 'a', 'position': [0, 0]}");
    for (int i = 1; i < PLACES; i++)
        put_format(&places, ", {'id': 'p%d', 'position': [%d, %d]}", i, i % SIDE, i / SIDE);
    World *world =
        vale(repeated(text_of(",'%s'", repeated(".", SIDE)), SIDE) + 1, writer_text(&places));
    writer_free(&places);

    const Rows *rows = rows_of(world, &place_table);
    for (int i = 0; i < PLACES + 50; i++) {
        int x = i % SIDE, y = i % PLACES / SIDE;
        Fixed minutes =
            travel_time(world, NOBODY, def_at(rows, (uint32_t)(i % PLACES)), def_at(rows, 0));
        assert_near(real(minutes), abs(x - y) + lesser(x, y) * 1.41421356237);
    }
    ck_assert_uint_lt(atlas_of(world)->reach_pool.count, PLACES * PLACES / 2);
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
        Trail trail = cheapest_path(world, (Tile){region, 0, 0}, (Tile){region, x, 80});
        ck_assert_int_eq(trail.count, 40 * 501 + x + 1);
        ck_assert_int_eq(trail.cells[trail.count - 1], 80 * 500 + x);
    }
    ck_assert_uint_lt(atlas_of(world)->path_pool.count, 1 << 20);
}
END_TEST

TEST(asking_again_for_what_is_out_of_reach_searches_nothing)
{
    World *world =
        vale("'..#..'", "{'id': 'a', 'position': [0, 0]}, {'id': 'b', 'position': [4, 0]}");
    refusal(world, "go", "{'id': 'ann', 'to': 'b'}");
    uint32_t searches = atlas_of(world)->search.round;
    refusal(world, "go", "{'id': 'ann', 'to': [3, 0]}");
    refusal(world, "go", "{'id': 'ann', 'to': 'b'}");
    ck_assert_uint_eq(atlas_of(world)->search.round, searches);
}
END_TEST
