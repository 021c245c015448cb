#include "tests/support/test.h"

static double infamy(const World *world)
{
    return eval_number(world, "ivo", NULL, "infamy:watch");
}

TEST(in_the_bundled_village_a_theft_is_seen_told_and_reported)
{
    World *world = given_json(file_json("server/worlds/rumours.json"));
    assert_near(infamy(world), 0);
    ck_assert_str_eq(health_over(world, 14, FINDING_FAULT), "");
    ck_assert_double_gt(infamy(world), 0);

    size_t i, second_hand = 0, turned_down = 0;
    json_t *tellings = events_of(world, "gossip:told"), *told;
    json_array_foreach (tellings, i, told) {
        bool accepted = json_is_true(at(told, "data/accepted"));
        second_hand += accepted && number_at(told, "data/hops") > 1;
        turned_down += !accepted;
    }
    ck_assert_uint_gt(second_hand, 0);
    ck_assert_uint_lt(turned_down, json_array_size(tellings) / 2);
}
