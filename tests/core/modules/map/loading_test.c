#include "tests/core/modules/map/maps.h"

static const char *errors_of(const char *rows, const char *place)
{
    return load_errors(
        "{'map': {" LEGEND
        ", 'regions': [{'id': 'vale', 'tiles': [%s]}]}, 'places': [{'id': 'a', %s}]}",
        rows, place);
}

TEST(ragged_rows_are_refused)
{
    assert_contains(errors_of("'...', '..'", "'position': [0, 0]"),
                    "/map/regions/0/tiles/1: is 2 tiles wide, but the first row is 3");
    assert_contains(errors_of("", "'position': [0, 0]"),
                    "/map/regions/0/tiles: must have 1 to 1024 rows");
}
END_TEST

TEST(a_character_outside_the_legend_is_refused)
{
    assert_contains(errors_of("'...', '.é.'", "'position': [1, 1]"),
                    "\"é\" at [1, 1] is not in the legend");
    assert_contains(load_errors("{'map': {'legend': {'ab': {}}}}"),
                    "/map/legend/ab: a legend's key must be one character");
}
END_TEST

TEST(a_place_off_the_map_or_in_a_wall_is_refused)
{
    assert_contains(errors_of("'.#'", "'position': [2, 0]"),
                    "/places/0/position: [2, 0] is off the map");
    assert_contains(errors_of("'.#'", "'position': [0, -1]"),
                    "/places/0/position: [0, -1] is off the map");
    assert_contains(errors_of("'.#'", "'position': [1, 0]"),
                    "/places/0/position: [1, 0] is a solid tile (wall)");
    assert_contains(errors_of("'.#'", "'position': [0, 0], 'size': [1, 2]"),
                    "/places/0/size: reaches off the map");
    assert_contains(errors_of("'.#'", "'size': [1, 1]"), "/places/0/size: needs a `position`");
    assert_contains(errors_of("'.#'", "'position': [0.5, 0]"),
                    "/places/0/position: must be whole numbers");
    assert_contains(errors_of("'.#'", "'position': [0, 0], 'region': 'dale'"),
                    "did you mean \"vale\"");
}
END_TEST

TEST(a_map_past_the_limit_is_refused)
{
    assert_contains(errors_of(text_of("'%01025d'", 0), "'position': [0, 0]"),
                    "must be 1 to 1024 tiles wide, not 1025");
}
END_TEST

TEST(a_define_that_would_wall_in_a_place_is_refused)
{
    World *world = vale("'..'", "{'id': 'a', 'position': [0, 0]}");
    assert_contains(refusal(world, "define", "{'map': {'legend': {'.': {'solid': true}}}}"),
                    "is a solid tile");
    assert_near(walk(world, "[1, 0]"), 1);
}
END_TEST

TEST(a_tile_may_be_any_character)
{
    World *world =
        given("{'map': {'legend': {' ': {}, '≈': {'cost': 2}, '🌲': {'solid': true}},"
              " 'regions': [{'id': 'vale', 'tiles': [' 🌲 ', '≈≈≈']}]},"
              " 'places': [{'id': 'a', 'position': [0, 0]}, {'id': 'b', 'position': [2, 0]}],"
              " 'people': [{'id': 'ann', 'home': 'a', 'player': true}]}");
    assert_near(walk(world, "'b'"), 2 + 2 + 2 + 1);
    assert_near(number_at(view(world, "map", "{}"), "width"), 3);
}
END_TEST

TEST(a_place_is_in_the_first_region_unless_it_says)
{
    World *world = vale("'..'", "{'id': 'a', 'position': [0, 0]}");
    assert_near(eval_number(world, "ann", NULL, "in:vale"), 1);
}
END_TEST

TEST(the_map_view_gives_one_regions_tiles_places_and_links)
{
    World *world =
        vale("'.=', '#.'",
             "{'id': 'a', 'name': 'Inn', 'tags': ['inn'], 'position': [0, 0], 'size': [2, 1]},"
             "{'id': 'cellar', 'in': 'a'}, {'id': 'far', 'region': 'abroad'}");
    submit(world, "define", "{'links': [['a', 'far', 30]]}");
    json_t *map = view(world, "map", "{}");
    assert_json(at(map, "tiles"), "['.=', '#.']");
    assert_json(at(map, "legend/#"), "{'label': 'wall', 'cost': 1, 'solid': true}");
    assert_json(at(map, "places"),
                "[{'id': 'a', 'name': 'Inn', 'region': 'vale', 'tags': ['inn'], 'position': [0, "
                "0], 'size': [2, 1]},"
                " {'id': 'cellar', 'name': 'cellar', 'region': 'vale', 'tags': [], 'in': 'a'}]");
    assert_json(at(map, "links"), "[{'from': 'a', 'to': 'far', 'fromRegion': 'vale', 'toRegion': "
                                  "'abroad', 'minutes': 30, 'oneWay': false}]");
    assert_json(at(map, "regions"), "[{'id': 'vale', 'name': 'vale', 'width': 2, 'height': 2}, "
                                    "{'id': 'abroad', 'name': 'abroad', 'width': 0, 'height': 0}]");
    ck_assert_str_eq(text_at(view(world, "map", "{'region': 'abroad'}"), "places/0/id"), "far");
}
END_TEST

TEST(a_world_without_a_map_has_both_views_and_no_state)
{
    World *world = given("{'places': [{'id': 'a'}, {'id': 'b'}], 'links': [['a', 'b', 5]], "
                         "'people': [{'id': 'ann', 'home': 'a', 'player': true}]}");
    advance(world, walk(world, "'b'"));
    assert_json(at(view(world, "map", "{}"), "tiles"), "[]");
    json_t *ann = figure_in(world, "world", "ann");
    assert_json(at(ann, "x"), "null");
    assert_json(at(ann, "place"), "'b'");
    ck_assert_ptr_null(at(state_of(world), "mod/map"));
    refusal(world, "go", "{'id': 'ann', 'to': [0, 0]}");
}
END_TEST
