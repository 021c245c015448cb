#include "tests/core/modules/map/maps.h"

static World *street(void)
{
    return vale("'..........', '.......###', '.......#..'",
                "{'id': 'a', 'position': [0, 0]}, {'id': 'b', 'position': [9, 0]}");
}

TEST(people_spread_over_the_open_tiles_of_a_place)
{
    World *world = vale("'.....', '..#..', '...##', '...#.'",
                        "{'id': 'a', 'position': [1, 1], 'size': [4, 3]}");
    json_t *seen = kept(json_object());
    for (int i = 0; i < 80; i++) {
        submit(world, "person", "{'id': 'p%d', 'def': {'home': 'a'}}", i);
        json_object_set(seen, tile_in(world, "vale", text_of("p%d", i)), json_true());
    }
    /* Not the walls, nor [4, 3], which is behind them. */
    assert_json(seen, "{'1,1': true, '3,1': true, '4,1': true, '1,2': true, '2,2': true, '1,3': "
                      "true, '2,3': true}");
}
END_TEST

TEST(someone_in_an_inner_place_is_on_its_roots_tiles)
{
    World *world = vale("'...'", "{'id': 'inn', 'position': [2, 0]}, {'id': 'a', 'in': 'inn'}");
    assert_tile(world, "ann", "2,0");
    assert_json(at(view(world, "people/{id}", "{'id': 'ann'}"), "tile"),
                "{'region': 'vale', 'x': 2, 'y': 0}");
}
END_TEST

TEST(a_player_walks_to_a_tile_stays_there_and_walks_on)
{
    World *world = street();
    assert_near(walk(world, "[3, 0]"), 3);
    advance(world, 100);
    assert_tile(world, "ann", "3,0");
    ck_assert_str_eq(text_at(figure_in(world, "vale", "ann"), "place"), "a");
    assert_near(walk(world, "'b'"), 6);
    advance(world, 6);
    assert_tile(world, "ann", "9,0");
}
END_TEST

TEST(going_to_ones_own_place_from_a_tile_is_a_walk)
{
    World *world = street();
    advance(world, walk(world, "[2, 0]"));
    assert_near(walk(world, "'a'"), 2);
    advance(world, 2);
    assert_tile(world, "ann", "0,0");
}
END_TEST

TEST(going_to_the_tile_underfoot_moves_nobody)
{
    World *world = street();
    advance(world, walk(world, "[2, 0]"));
    submit(world, "go", "{'id': 'ann', 'to': [2, 0]}");
    assert_tile(world, "ann", "2,0");
    advance(world, 30);
    assert_tile(world, "ann", "2,0");
}
END_TEST

TEST(a_second_click_turns_a_walker_round_where_they_are)
{
    World *world = street();
    walk(world, "'b'");
    advance(world, 6);
    assert_near(walk(world, "[4, 0]"), 2);
    assert_tile(world, "ann", "6,0");
    advance(world, 1);
    assert_near(walk(world, "'b'"), 4);
}
END_TEST

TEST(someone_sent_to_a_tile_walks_back_before_acting)
{
    World *world = street();
    submit(world, "define",
           "{'actions': [{'id': 'sweep', 'at': 'a', 'minutes': 30, 'base': 1}], 'people': [{'id': "
           "'bo', 'home': 'a'}]}");
    submit(world, "go", "{'id': 'bo', 'to': [3, 0]}");
    advance(world, 4);
    assert_tile(world, "bo", "2,0");
    advance(world, 2);
    assert_tile(world, "bo", "0,0");
    assert_near(number_at(events_of(world, "started"), "-1/t"), 6);
}
END_TEST

TEST(neighbours_on_free_tiles_are_together_whichever_place_is_nearer)
{
    World *world = street();
    submit(world, "person", "{'id': 'bo', 'def': {'home': 'b', 'player': true}}");
    submit(world, "go", "{'id': 'bo', 'to': [5, 0]}");
    advance(world, 4);
    advance(world, walk(world, "[4, 0]"));
    assert_near(eval_number(world, "ann", NULL, "with:bo"), 1);
    advance(world, walk(world, "[3, 0]"));
    assert_near(eval_number(world, "ann", NULL, "with:bo"), 0);
}
END_TEST

TEST(a_tile_that_cannot_be_stood_on_or_reached_is_refused)
{
    World *world = street();
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': [7, 1]}"),
                    "/to: [7, 1] is a solid tile");
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': [10, 0]}"),
                    "/to: [10, 0] is off the map");
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': [8, 2]}"),
                    "/to: there is no way to [8, 2]");
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': [1.5, 0]}"),
                    "/to/0: must be a whole number");
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': [1, 0, 'val']}"),
                    "did you mean \"vale\"");
}
END_TEST

TEST(someone_walled_in_by_define_is_back_at_their_place)
{
    World *world = street();
    advance(world, walk(world, "[2, 0]"));
    submit(world, "define", "{'map': {'regions': [{'id': 'vale', 'tiles': ['..#.......']}]}}");
    assert_tile(world, "ann", "0,0");
    ck_assert_str_eq(health_over(world, 0.1, FINDING_BROKEN), "");
}
END_TEST

TEST(someone_who_goes_away_comes_back_to_a_place)
{
    World *world = street();
    walk(world, "[4, 0]");
    advance(world, 2);
    submit(world, "away", "{'id': 'ann', 'until': 10}");
    assert_tile(world, "ann", "nowhere");
    advance(world, 10);
    assert_tile(world, "ann", "0,0");
}
END_TEST

TEST(a_snapshot_holds_a_walk_between_two_free_tiles)
{
    World *world = street();
    advance(world, walk(world, "[2, 2]"));
    walk(world, "[6, 2]");
    advance(world, 1);
    World *twin = restored(world);
    assert_tile(twin, "ann", "3,2");
    advance(world, 10);
    advance(twin, 10);
    assert_tile(twin, "ann", "6,2");
    ck_assert_uint_eq(world_hash(twin).whole, world_hash(world).whole);
}
END_TEST

TEST(past_halfway_down_a_one_way_link_there_is_no_going_back_to_a_tile)
{
    World *world = street();
    submit(world, "define", "{'places': [{'id': 'pit'}], 'links': [['a', 'pit', 10, true]]}");
    walk(world, "'pit'");
    advance(world, 6);
    assert_contains(refusal(world, "go", "{'id': 'ann', 'to': [1, 0]}"), "there is no way");
}
END_TEST

TEST(a_player_on_a_free_tile_talks_with_a_neighbour_and_walks_on)
{
    World *world = street();
    submit(world, "define",
           "{'bree': {'starter': true}, 'people': [{'id': 'bo', 'home': 'b', 'player': true}]}");
    advance(world, walk(world, "[8, 0]"));
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo', 'turns': 4}");
    advance(world, 5);
    ck_assert_str_eq(text_at(figure_in(world, "vale", "ann"), "exchange"), "x:1");
    assert_tile(world, "ann", "8,0");
    assert_near(walk(world, "[1, 0]"), 7);
    advance(world, 7);
    assert_json(at(figure_in(world, "vale", "bo"), "exchange"), "null");
}
END_TEST
