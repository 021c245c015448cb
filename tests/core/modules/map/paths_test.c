#include "core/base/luck.h"
#include "tests/core/modules/map/maps.h"
#include <math.h>

#define A_AND_B(x, y) "{'id': 'a', 'position': [0, 0]}, {'id': 'b', 'position': [" #x ", " #y "]}"

TEST(a_walk_costs_the_tiles_entered_and_not_the_first)
{
    World *world = vale("'~.=~'", A_AND_B(3, 0));
    assert_near(walk(world, "'b'"), 1 + 0.5 + 3);
}
END_TEST

TEST(a_diagonal_costs_root_two_times_as_much)
{
    assert_near(walk(vale("'...', '...', '...'", A_AND_B(2, 2)), "'b'"), 2.828427);
}
END_TEST

TEST(a_solid_corner_is_not_cut)
{
    assert_near(walk(vale("'.#', '..'", A_AND_B(1, 1)), "'b'"), 2);
    World *shut = vale("'.#', '#.'", A_AND_B(1, 1));
    refusal(shut, "go", "{'id': 'ann', 'to': 'b'}");
    assert_contains(health_over(shut, 0.1, FINDING_NOTE), "no path over the tiles joins b to a");
}
END_TEST

TEST(a_longer_road_beats_a_shorter_marsh)
{
    World *world = vale("'.~~.', '===='", A_AND_B(3, 0));
    assert_near(walk(world, "'b'"), 0.707107 + 0.5 + 1.414214);
    assert_json(at(figure_in(world, "vale", "ann"), "path"), "[[0, 0], [1, 1], [2, 1], [3, 0]]");
}
END_TEST

TEST(tile_minutes_scales_later_walks_and_leaves_one_under_way)
{
    World *world = vale("'.....'", A_AND_B(4, 0));
    assert_near(walk(world, "'b'"), 4);
    submit(world, "tune", "{'module': 'map', 'values': {'tileMinutes': 2.5}}");
    advance(world, 2);
    assert_tile(world, "ann", "2,0");
    advance(world, 2);
    assert_near(walk(world, "'a'"), 10);
}
END_TEST

TEST(a_walker_is_on_the_last_tile_that_they_have_entered)
{
    World *world = vale("'..~='", A_AND_B(3, 0));
    walk(world, "'b'");
    assert_json(at(figure_in(world, "vale", "ann"), "times"), "[0, 1, 4, 4.5]");
    advance(world, 0.9);
    assert_tile(world, "ann", "0,0");
    advance(world, 0.1);
    assert_tile(world, "ann", "1,0");
    advance(world, 3.2);
    assert_json(at(figure_in(world, "vale", "ann"), "path"), "[[2, 0], [3, 0]]");
    advance(world, 0.3);
    assert_tile(world, "ann", "3,0");
    ck_assert_ptr_null(at(figure_in(world, "vale", "ann"), "path"));
}
END_TEST

static World *two_towns(void)
{
    return given("{'map': {" LEGEND ", 'regions': [{'id': 'vale', 'tiles': ['....']}, {'id': "
                 "'hill', 'tiles': ['.', '.', '.', '.']}]},"
                 " 'places': [{'id': 'a', 'position': [0, 0]}, {'id': 'gate', 'position': [3, 0]},"
                 "  {'id': 'foot', 'region': 'hill', 'position': [0, 0]}, {'id': 'top', 'region': "
                 "'hill', 'position': [0, 2]}],"
                 " 'links': [['gate', 'foot', 10]], 'people': [{'id': 'ann', 'home': 'a', "
                 "'player': true}]}");
}

TEST(a_link_joins_two_regions)
{
    World *world = two_towns();
    assert_near(walk(world, "'top'"), 3 + 10 + 2);
    advance(world, 2);
    assert_tile(world, "ann", "2,0");
    advance(world, 5);
    assert_tile(world, "ann", "nowhere");
    ck_assert_str_eq(text_at(view(world, "scene", "{}"), "offMap/0/id"), "ann");
    advance(world, 7);
    ck_assert_str_eq(tile_in(world, "hill", "ann"), "0,1");
    ck_assert_uint_eq(json_array_size(at(view(world, "scene", "{}"), "offMap")), 0);
}
END_TEST

TEST(a_scene_is_narrowed_to_what_is_in_view)
{
    World *world =
        given("{'map': {'legend': {'.': {}}, 'regions': [{'id': 'vale', 'tiles': ['....']}]},"
              " 'places': [{'id': 'inn', 'position': [0, 0]}, {'id': 'mill', 'position': [3, 0]}],"
              " 'people': [{'id': 'a', 'home': 'inn'}, {'id': 'b', 'home': 'mill'},"
              " {'id': 'c', 'home': 'mill'}]}");
    static const char *const cases[][2] = {
        {"{'places': ['mill']}", "bc"},
        {"{'box': [0, 0, 1, 0]}", "a"},
        {"{'limit': 2}", "ab"},
        {"{'places': ['inn'], 'limit': 1, 'around': ['c']}", "abc"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *people = at(view(world, "scene", "%s", cases[i][0]), "people");
        ck_assert_uint_eq(json_array_size(people), strlen(cases[i][1]));
        for (size_t n = 0; n < json_array_size(people); n++)
            ck_assert_int_eq(text_at(json_array_get(people, n), "id")[0], cases[i][1][n]);
    }
}
END_TEST

TEST(a_tile_of_another_region_is_reached_by_the_link)
{
    World *world = two_towns();
    assert_near(walk(world, "{'x': 0, 'y': 3, 'region': 'hill'}"), 3 + 10 + 3);
    advance(world, 16);
    ck_assert_str_eq(tile_in(world, "hill", "ann"), "0,3");
    assert_near(walk(world, "'a'"), 3 + 10 + 3);
}
END_TEST

TEST(a_wall_built_by_define_changes_the_way)
{
    World *world = vale("'...', '...'", A_AND_B(2, 0));
    assert_near(walk(world, "'b'"), 2);
    advance(world, 2);
    submit(world, "define", "{'map': {'regions': [{'id': 'vale', 'tiles': ['.#.', '...']}]}}");
    assert_near(walk(world, "'a'"), 4);
}
END_TEST

/* Random maps, against a search that shares nothing with the module's. */

enum { WIDTH = 14, HEIGHT = 11, PLACES = 5 };

typedef struct {
    char rows[HEIGHT][WIDTH + 1];
    int x[PLACES], y[PLACES];
} Land;

static bool is_open(const Land *land, int x, int y)
{
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT && land->rows[y][x] != '#';
}

static double step_cost(const Land *land, int x, int y, int to_x, int to_y)
{
    if (abs(to_x - x) > 1 || abs(to_y - y) > 1 || !is_open(land, to_x, to_y) ||
        !is_open(land, x, to_y) || !is_open(land, to_x, y))
        return INFINITY;
    char glyph = land->rows[to_y][to_x];
    return (glyph == '=' ? 0.5 : glyph == '~' ? 3 : 1) * (x != to_x && y != to_y ? sqrt(2) : 1);
}

static double dijkstra(const Land *land, int from, int to)
{
    double cost[WIDTH * HEIGHT];
    bool done[WIDTH * HEIGHT] = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        cost[i] = i == land->y[from] * WIDTH + land->x[from] ? 0 : INFINITY;
    for (;;) {
        int best = -1;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            if (!done[i] && cost[i] < (best < 0 ? INFINITY : cost[best]))
                best = i;
        if (best < 0)
            return cost[land->y[to] * WIDTH + land->x[to]];
        done[best] = true;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            cost[i] = fmin(cost[i], cost[best] + step_cost(land, best % WIDTH, best / WIDTH,
                                                           i % WIDTH, i / WIDTH));
    }
}

static World *random_land(uint64_t seed, Land *land)
{
    Stream stream = stream_open(seed, 0);
    *land = (Land){0};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        land->rows[i / WIDTH][i % WIDTH] = "....==~~###"[draw_index(&stream, 11)];
    const char *rows = "", *places = "";
    for (int i = 0; i < PLACES; i++) {
        land->x[i] = (int)draw_index(&stream, WIDTH);
        land->y[i] = 2 * i + (int)draw_index(&stream, 2);
        land->rows[land->y[i]][land->x[i]] = '.';
        places = text_of("%s%s{'id': '%c', 'position': [%d, %d]}", places, i ? "," : "", 'a' + i,
                         land->x[i], land->y[i]);
    }
    for (int y = 0; y < HEIGHT; y++)
        rows = text_of("%s%s'%s'", rows, y ? "," : "", land->rows[y]);
    return vale(rows, places);
}

static double path_cost(const Land *land, const json_t *path)
{
    double cost = 0;
    for (size_t i = 1; i < json_array_size(path); i++) {
        const json_t *from = json_array_get(path, i - 1), *to = json_array_get(path, i);
        cost += step_cost(land, (int)number_at(from, "0"), (int)number_at(from, "1"),
                          (int)number_at(to, "0"), (int)number_at(to, "1"));
    }
    return cost;
}

TEST(walks_and_their_paths_cost_what_dijkstra_says_on_random_maps)
{
    int walked = 0, refused = 0;
    for (uint64_t seed = 0; seed < 80; seed++) {
        Land land;
        World *world = random_land(seed, &land);
        for (int here = 0, next = 1; next < PLACES; next++) {
            double expected = dijkstra(&land, here, next);
            const char *to = seed % 2 ? text_of("'%c'", 'a' + next)
                                      : text_of("[%d, %d]", land.x[next], land.y[next]);
            if (isinf(expected)) {
                refusal(world, "go", "{'id': 'ann', 'to': %s}", to);
                refused++;
                continue;
            }
            assert_near(walk(world, to), expected);
            assert_near(path_cost(&land, at(figure_in(world, "vale", "ann"), "path")), expected);
            advance(world, expected + 1);
            assert_tile(world, "ann", text_of("%d,%d", land.x[next], land.y[next]));
            here = next;
            walked++;
        }
        discard(world);
    }
    ck_assert_int_gt(walked, 150);
    ck_assert_int_gt(refused, 10);
}
END_TEST

TEST(nobody_is_ever_on_a_solid_tile)
{
    int seen_walking = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        Land land;
        World *world = random_land(seed, &land);
        submit(world, "define",
               "{'places': [{'id': 'a', 'position': [%d, %d], 'size': [%d, 6]}],"
               " 'actions': [{'id': 'roam', 'at': ['a', 'b', 'c', 'd', 'e'], 'minutes': 2, 'base': "
               "1}],"
               " 'people': [{'id': 'bo', 'home': 'a'}, {'id': 'cy', 'home': 'a'}, {'id': 'di', "
               "'home': 'c'}]}",
               land.x[0], land.y[0], WIDTH - land.x[0]);
        for (int step = 0; step < 150; step++) {
            if (step % 20 == 0)
                submit(world, "direct", "{'id': 'bo', 'directive': null}");
            advance(world, 0.7);
            size_t i;
            json_t *figure, *people = at(view(world, "scene", "{}"), "people");
            ck_assert_uint_eq(json_array_size(people), 4);
            json_array_foreach (people, i, figure) {
                ck_assert(is_open(&land, (int)number_at(figure, "x"), (int)number_at(figure, "y")));
                ck_assert(isfinite(path_cost(&land, at(figure, "path"))));
                seen_walking += at(figure, "path") != NULL;
            }
        }
        discard(world);
    }
    ck_assert_int_gt(seen_walking, 500);
}
END_TEST
