/* The bundled town, which is the first thing that anyone sees. */
#include "tests/support/test.h"

static World *town(void)
{
    return given_json(file_json("server/worlds/town.json"));
}

TEST(the_town_is_talking_within_ten_minutes)
{
    World *world = town();
    advance(world, 10);
    ck_assert_uint_ge(json_array_size(at(view(world, "scene", "{}"), "chats")), 2);
}
END_TEST

TEST(the_town_keeps_well_and_chats_every_day)
{
    World *world = town();
    ck_assert_str_eq(health_over(world, 7, FINDING_FAULT), "");
    int chats[8] = {0};
    size_t i;
    json_t *event, *events = events_of(world, "market:chat");
    json_array_foreach (events, i, event)
        chats[(int)(number_at(event, "t") / 1440)]++;
    for (int day = 0; day < 7; day++)
        ck_assert_int_ge(chats[day], 10);
}
END_TEST

TEST(a_pedlar_comes_to_market_by_the_road_and_goes_home)
{
    World *world = town();
    assert_near(eval_number(world, "sabine", NULL, "= not in:alderford"), 1);
    advance(world, 150);
    assert_near(eval_number(world, "sabine", NULL, "in:alderford"), 1);
    advance(world, 15 * 60);
    assert_near(eval_number(world, "sabine", NULL, "at:home"), 1);
}
END_TEST
