/* Bonds, mourning, orphans, inheritance, and what is left to a player. */
#include "tests/core/modules/life/years.h"

#define FOND_OF(id) "'regard': {'" id "': 0.9}, 'attraction': {'" id "': 0.9}"

TEST(declared_kin_and_partners_begin_with_a_bond_unless_a_regard_is_given)
{
    World *world = village(
        "", STILL,
        "{'id': 'ma', 'partner': 'pa'}, {'id': 'pa'}, {'id': 'ann', 'parents': ['ma', 'pa']},"
        "{'id': 'bo', 'parents': ['ma', 'pa'], 'regard': {'pa': -0.4}}");
    assert_near(term(world, "pa", "regard:ma"), 0.3);
    assert_near(term(world, "pa", "regard:bo"), 0.5);
    assert_near(term(world, "ann", "regard:pa"), 0.5);
    assert_near(term(world, "ann", "regard:bo"), 0.3);
    assert_near(term(world, "bo", "regard:pa"), -0.4);
    submit(world, "cradle.depart", "{'id': 'pa', 'why': 'died'}");
    assert_near(term(world, "ma", "felt:grief"), 1);
    assert_near(term(world, "ann", "felt:grief"), 1);
    assert_near(term(world, "bo", "felt:grief"), 0);
    assert_json(at(events_of(world, "bereaved"), "0/data"),
                "{'id': 'ma', 'of': 'pa', 'why': 'died', 'because': null}");
    ck_assert_uint_eq(count_events(world, "parted"), 0);
}
END_TEST

TEST(each_way_that_a_couple_ends_is_told)
{
    World *world = village("", STILL, "{'id': 'ann', 'partner': 'bo'}, {'id': 'bo'}, {'id': 'cy'}");
    submit(world, "cradle.pair", "{'a': 'cy', 'b': 'ann'}");
    submit(world, "cradle.pair", "{'a': 'cy', 'b': 'ann'}");
    submit(world, "relations.setPartner", "{'a': 'cy'}");
    json_t *parted = events_of(world, "parted");
    ck_assert_uint_eq(json_array_size(parted), 2);
    assert_json(at(parted, "0/data"), "{'a': 'ann', 'b': 'bo', 'why': 'another', 'because': null}");
    assert_json(at(parted, "1/data"), "{'a': 'cy', 'b': 'ann', 'why': 'choice', 'because': null}");
}
END_TEST

TEST(the_bereaved_take_no_partner_while_they_mourn)
{
    World *world = village("", DAY_YEARS ", 'births': 0, 'mourning': 3",
                           "{'id': 'ann', 'partner': 'bo', " FOND_OF(
                               "cy") "}, {'id': 'bo'}, {'id': 'cy', " FOND_OF("ann") "}");
    submit(world, "cradle.depart", "{'id': 'bo'}");
    advance(world, 3 * 1440 - 1);
    ck_assert_uint_eq(count_events(world, "paired"), 0);
    advance(world, 1);
    ck_assert_uint_eq(count_events(world, "paired"), 1);
}
END_TEST

TEST(orphans_go_together_to_kin_and_then_to_a_stranger_but_never_to_a_player)
{
    World *world =
        village("'places': [{'id': 'mill'}, {'id': 'loft'}],", STILL,
                "{'id': 'gran', 'home': 'loft'}, {'id': 'ma', 'parents': ['gran'], 'home': 'mill'},"
                "{'id': 'you', 'player': true, 'parents': ['gran']}, {'id': 'x'}, {'id': 'y'},"
                "{'id': 'pip', 'born': -9, 'parents': ['ma'], 'home': 'mill'},"
                "{'id': 'tot', 'born': -9, 'parents': ['ma'], 'home': 'mill'}");
    submit(world, "cradle.depart", "{'id': 'ma'}");
    assert_json(eval(world, "pip", NULL, "home"), "'loft'");
    submit(world, "cradle.depart", "{'id': 'gran'}");
    json_t *taken = events_of(world, "cradle:takenIn");
    ck_assert_uint_eq(json_array_size(taken), 4);
    ck_assert_str_eq(text_at(taken, "1/data/by"), "gran");
    assert_contains("x y", text_at(taken, "2/data/by"));
    ck_assert_str_eq(text_at(taken, "2/data/by"), text_at(taken, "3/data/by"));
}
END_TEST

#define STEPFAMILY                                                                                 \
    "{'id': 'ann', 'born': -144000, 'partner': 'bo', 'vars': {'money': 100}},"                     \
    "{'id': 'bo', 'born': -144000, 'vars': {'money': 10}},"                                        \
    "{'id': 'hers', 'parents': ['ann']}, {'id': 'his', 'parents': ['bo']}"

TEST(those_who_die_together_do_not_inherit_from_each_other)
{
    World *by_age = village("", DAY_YEARS ", 'lifespan': [90, 90]", STEPFAMILY);
    advance(by_age, 1440);
    ck_assert_uint_eq(count_events(by_age, "gone"), 2);
    World *by_input = village("", DAY_YEARS, STEPFAMILY);
    submit(by_input, "cradle.depart", "{'id': 'ann'}");
    by_input = restored(by_input);
    submit(by_input, "cradle.depart", "{'id': 'bo'}");
    World *worlds[] = {by_age, by_input};
    for (int i = 0; i < 2; i++) {
        assert_near(term(worlds[i], "hers", "money"), 100);
        assert_near(term(worlds[i], "his", "money"), 10);
    }
}
END_TEST

TEST(a_player_pairs_has_a_child_and_parts_only_by_asking)
{
    World *world = village("", DAY_YEARS ", 'fertility': 1",
                           "{'id': 'you', 'player': true, " FOND_OF(
                               "wei") "}, {'id': 'wei', " FOND_OF("you") "}, {'id': 'cold'}");
    advance(world, 1440);
    ck_assert_uint_eq(count_events(world, "paired"), 0);
    assert_json(submit(world, "cradle.propose", "{'id': 'you', 'to': 'cold'}"), "false");
    assert_json(submit(world, "cradle.propose", "{'id': 'you', 'to': 'wei'}"), "true");
    advance(world, 1440);
    ck_assert_uint_eq(count_events(world, "born"), 0);
    submit(world, "cradle.wantChild", "{'id': 'you'}");
    advance(world, 3 * 1440);
    ck_assert_uint_eq(count_events(world, "born"), 1);
    submit(world, "cradle.part", "{'id': 'you'}");
    assert_near(term(world, "wei", "married"), 0);
}
END_TEST

TEST(two_players_must_both_propose_and_only_one_who_offers_moves)
{
    for (int move = 0; move < 2; move++) {
        World *world = village("'places': [{'id': 'mill'}, {'id': 'loft'}],", STILL,
                               "{'id': 'ann', 'player': true, 'home': 'mill'}, {'id': 'bo', "
                               "'player': true, 'home': 'loft'}");
        assert_json(submit(world, "cradle.propose", "{'id': 'ann', 'to': 'bo', 'move': %s}",
                           move ? "true" : "false"),
                    "false");
        assert_json(submit(world, "cradle.propose", "{'id': 'bo', 'to': 'ann'}"), "true");
        assert_json(eval(world, "ann", NULL, "home"), "'%s'", move ? "loft" : "mill");
        assert_json(eval(world, "bo", NULL, "home"), "'loft'");
    }
}
END_TEST
