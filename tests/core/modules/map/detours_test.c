/* A wall that is built across someone's walk. */
#include "tests/support/test.h"

#define MAP(top, bottom)                                                                           \
    "'map': {'legend': {'.': {}, '#': {'solid': true}},"                                           \
    " 'regions': [{'id': 'vale', 'tiles': ['" top "', '" bottom "']}]}"

/* Ann is on the third tile of the top row, on her way to its far end. */
static World *walled(const char *map)
{
    World *world = given("{'start': 0, 'moduleConfig': {'map': {'tileMinutes': 1}}, " MAP(
        ".......", ".......") ","
                              " 'places': [{'id': 'west', 'position': [0, 0]}, {'id': 'east', "
                              "'position': [6, 0]}],"
                              " 'people': [{'id': 'ann', 'home': 'west', 'player': true}]}");
    submit(world, "go", "{'id': 'ann', 'to': 'east'}");
    advance(world, 2);
    submit(world, "define", "{%s}", map);
    return world;
}

static json_t *ann(const World *world)
{
    return view(world, "people/{id}", "{'id': 'ann'}");
}

TEST(a_walker_goes_round_a_new_wall_from_where_they_are)
{
    World *world = walled(MAP("....#..", "......."));
    assert_near(number_at(ann(world), "tile/x"), 2);
    ck_assert(number_at(ann(world), "doing/end") > 6);
    advance(world, 10);
    ck_assert_str_eq(text_at(ann(world), "place"), "east");
}

TEST(a_walker_stops_where_they_are_if_there_is_no_way_round)
{
    World *world = walled(MAP("....#..", "....#.."));
    advance(world, 10);
    assert_near(number_at(ann(world), "tile/x"), 2);
    ck_assert_uint_eq(count_events(world, "failed"), 1);
}
