/* Kindness cannot be farmed. */
#include "tests/core/modules/exchange/lab.h"
#include <math.h>

#define REPEATS CONFIG("'repeatMinutes': 360, 'regardWeight': 0")

/* A warm outcome is worth 0.04. */
TEST(each_repeat_lands_worse_and_gains_half_as_much_whatever_its_kind)
{
    World *world = lab(
        JOIN(REPEATS,
             KINDS("{'id': 'k', 'base': 9, 'turns': 1}, {'id': 'other', 'base': 9, 'turns': 1}")));
    start(world, "k");
    start(world, "other");
    start(world, "k");
    assert_near(part(at(last(world, "bree:turn"), "parts"), "repeat"), -1);
    assert_near(regard(world, "bo", "ann"), 0.04 + 0.02 + 0.01);

    world = restored(world);
    advance(world, 360);
    start(world, "k");
    assert_near(regard(world, "bo", "ann"), 0.07 + 0.04 * pow(0.5, 3 / exp(1)));
}
END_TEST

TEST(repeated_help_is_not_a_deed_each_time)
{
    World *world =
        lab(JOIN(REPEATS, "'relations': {'deeds': [{'id': 'helped', 'regard': 0.1}]}",
                 KINDS("{'id': 'k', 'base': 9, 'turns': 1, 'regard': 0, 'deed': 'helped'}")));
    for (int i = 0; i < 5; i++)
        start(world, "k");
    assert_near(regard(world, "bo", "ann"), 0.1);
}
END_TEST

/* One turn of four. The loss for a sour outcome is 0.03. */
TEST(an_exchange_cut_short_gains_its_share_and_loses_in_full)
{
    for (int sour = 0; sour < 2; sour++) {
        World *world = lab(KINDS("{'id': 'k', 'base': %d, 'turns': 4, 'on': {'warm': {'sentiment': "
                                 "{'label': 'kind', 'by': 0.2}}}}"),
                           sour ? -2 : 9);
        start(world, "k");
        submit(world, "bree.end", "{'id': 'ann'}");
        assert_near(regard(world, "bo", "ann"), sour ? -0.03 : (0.04 + 0.2) / 4);
    }
}
END_TEST

TEST(a_gift_is_something_given)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'tags': ['gift'], 'base': 9}"),
                            PEOPLE("{'id': 'ann', 'inv': {'rose': 1}}")));
    assert_contains(refusal(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': ['bo', 'cy']}"),
                    "nothing to give to each");
    ck_assert(json_is_null(submit(world, "bree.strike", "{'a': 'ann', 'b': 'bo'}")));
    play(world, "k");
    assert_near(term(world, "bo", NULL, "has:rose"), 1);
    assert_near(regard(world, "bo", "ann"), 0.04);
    assert_contains(refusal(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo'}"),
                    "nothing to give");
}
END_TEST

TEST(a_gift_that_is_gone_by_the_end_earns_nothing)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'gives': 'rose', 'base': 9}"),
                            PEOPLE("{'id': 'ann', 'inv': {'rose': 1}}")));
    start(world, "k");
    submit(world, "transfer", "{'from': 'ann', 'to': 'cy', 'item': 'rose'}");
    advance(world, 4);
    ck_assert_uint_eq(count_events(world, "bree:end"), 1);
    assert_near(regard(world, "bo", "ann"), 0);
}
END_TEST
