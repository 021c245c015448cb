/* People do only what they are able to, with those who are there, and nobody chooses for a player.
 */
#include "tests/core/modules/exchange/lab.h"

#define NAP "'actions': [{'id': 'nap', 'minutes': 60, 'rank': -1, 'tags': ['sleep']}]"
#define NEARBY "'together': ['= abs(var.x - target.var.x) < 5']"

static void put_to_sleep(World *world, const char *person)
{
    submit(world, "direct", "{'id': '%s', 'directive': {'do': 'nap'}}", person);
    advance(world, 0);
}

TEST(the_admin_is_told_what_starting_an_exchange_overruled)
{
    World *world =
        lab(JOIN(NAP, KINDS("{'id': 'k', 'turns': 4}"), PEOPLE("{'id': 'bo', 'home': 'yard'}")));
    ck_assert(!at(submit(world, "bree.start", "{'kind': 'k', 'a': 'cy', 'b': 'dee'}"), "forced"));
    put_to_sleep(world, "ann");
    assert_json(at(start(world, "k"), "forced"), "['ann is asleep', 'bo is not with ann']");
    assert_json(at(look(restored(world), "bree.exchange", "{'id': 'ann'}"), "forced/0"),
                "'ann is asleep'");
    advance(world, 2);
    assert_json(at(last(world, "bree:end"), "why"), "'parted'");
}
END_TEST

TEST(no_other_route_brings_together_those_who_are_apart)
{
    World *world =
        lab("'bree': {" NEARBY ", 'kinds': [{'id': 'k', 'turns': 9, 'group': true}]},"
            "'actions': [{'id': 'hail', 'minutes': 20, 'rank': -1, 'target': 'person', 'interact': "
            "'k'}]," PEOPLE("{'id': 'ann', 'vars': {'x': 100}}, {'id': 'bo', 'vars': {'x': 0}}, "
                            "{'id': 'cy', 'vars': {'x': 0}}"));
    ck_assert(json_is_null(submit(world, "bree.strike", "{'a': 'ann', 'b': 'bo'}")));
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'hail', 'target': 'bo'}}");
    advance(world, 1);
    ck_assert_uint_eq(count_events(world, "bree:start"), 0);
    assert_json(at(submit(world, "bree.strike", "{'a': 'cy', 'b': 'bo'}"), "kind"), "'k'");
    ck_assert(json_is_false(submit(world, "bree.join", "{'exchange': 'bo', 'id': 'ann'}")));
}
END_TEST

TEST(only_those_awake_and_together_are_witnesses)
{
    World *world = lab(NAP ", 'bree': {" NEARBY ", 'kinds': [{'id': 'k', 'base': -2}]}," PEOPLE(
        "{'id': 'ann', 'vars': {'x': 0}}, {'id': 'bo', 'vars': {'x': 0}}, {'id': 'cy', 'vars': "
        "{'x': 100}},"
        "{'id': 'dee', 'vars': {'x': 0}}, {'id': 'eve', 'vars': {'x': 1}}"));
    put_to_sleep(world, "dee");
    play(world, "k");
    ck_assert_uint_eq(count_events(world, "bree:witnessed"), 1);
    assert_json(at(last(world, "bree:witnessed"), "id"), "'eve'");
}
END_TEST

TEST(witnesses_of_a_group_name_the_two_who_had_words)
{
    World *world = lab(KINDS("{'id': 'k', 'turns': 3, 'knack': '= if(person == `cy`, -20, 0)'}"));
    submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': ['bo', 'cy']}");
    advance(world, 10);
    ck_assert_str_eq(turns_by(world, "who"), "ann bo cy");
    assert_json(at(last(world, "bree:witnessed"), "actor"), "'cy'");
    assert_json(at(last(world, "bree:witnessed"), "against"), "'ann'");
    ck_assert(term(world, "dee", "cy", "regard") < 0);
    assert_near(regard(world, "dee", "ann"), 0);
}
END_TEST

#define QUARREL                                                                                    \
    KINDS("{'id': 'k', 'base': -2, 'turns': 1, 'escalates': 'worse'}, {'id': 'worse', 'turns': "   \
          "1}")
#define FOND(id) "{'id': '" id "', 'regard': {'ann': 0.5}}"
#define STEPPING_IN CONFIG("'escalateBase': 10, 'stepInFrom': 0.2, 'stepInBase': 10")

TEST(someone_who_has_dozed_off_does_not_step_in)
{
    World *world = lab(JOIN(NAP, QUARREL, STEPPING_IN, PEOPLE(FOND("cy"))));
    start(world, "k");
    put_to_sleep(world, "cy");
    advance(world, 10);
    ck_assert_str_eq(turns_by(world, "step"), "open");
}
END_TEST

static bool cy_steps_in(World *world)
{
    return strcmp(text_at(play(world, "k"), "mediator"), "cy") == 0;
}

TEST(equally_fond_onlookers_step_in_equally_often)
{
    ck_assert_double_eq_tol(
        frequency(JOIN(QUARREL, STEPPING_IN, PEOPLE(FOND("cy") "," FOND("dee"))), 200, cy_steps_in),
        0.5, 0.12);
}
END_TEST

static bool bo_is_hailed(World *world)
{
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'hail'}}");
    advance(world, 0);
    return strcmp(text_at(last(world, "bree:start"), "who/1"), "bo") == 0;
}

TEST(an_action_finds_each_of_three_to_talk_to_equally_often)
{
    const char *world = "'actions': [{'id': 'hail', 'minutes': 20, 'rank': -1, 'interact': 'k', "
                        "'interactWith': ['age>=0']}]," KINDS("{'id': 'k'}");
    ck_assert_double_eq_tol(frequency(world, 200, bo_is_hailed), 1.0 / 3, 0.12);
}
END_TEST

TEST(a_player_neither_escalates_nor_walks_off)
{
    World *world = lab(JOIN(QUARREL, CONFIG("'escalateBase': 10, 'leaveBase': 10"),
                            PEOPLE("{'id': 'bo', 'player': true}")));
    assert_json(at(play(world, "k"), "why"), "'done'");
    ck_assert_str_eq(turns_by(world, "step"), "open");
}
END_TEST

TEST(a_player_does_not_back_down)
{
    World *world = lab(JOIN(QUARREL, CONFIG("'escalateBase': 10, 'calmBase': 10"),
                            PEOPLE("{'id': 'ann', 'player': true}")));
    assert_json(at(play(world, "k"), "kind"), "'worse'");
}
END_TEST

TEST(a_player_neither_joins_nor_forgives_nor_starts_the_next_exchange)
{
    World *world = lab(JOIN(
        KINDS("{'id': 'k', 'base': 1, 'group': true, 'mends': 1, 'on': {'end': {'then': "
              "'exchange:next'}}}, {'id': 'next'}"),
        CONFIG("'joinChance': 1, 'approachPlayers': true, 'fade': 0"),
        PEOPLE(
            "{'id': 'ann', 'player': true}, {'id': 'bo', 'player': true, 'grudges': {'ann': 0.5}},"
            "{'id': 'cy', 'player': true}, {'id': 'dee', 'player': true}")));
    assert_json(at(play(world, "k"), "who"), "['ann', 'bo']");
    advance(world, 10);
    ck_assert_uint_eq(count_events(world, "bree:start"), 1);
    assert_near(grudge(world, "bo", "ann"), 0.5);
}
END_TEST

TEST(a_child_speaks_as_a_child)
{
    World *world =
        lab("'bree': {'starter': true}," PEOPLE("{'id': 'ann', 'born': %d}"), -6 * 525600);
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo', 'turns': 12}");
    advance(world, 60);
    size_t i;
    json_t *turn, *turns = events_of(world, "bree:turn");
    json_array_foreach (turns, i, turn)
        ck_assert_int_eq(strstr(text_at(turn, "data/key"), ".child") != NULL,
                         strcmp(text_at(turn, "data/who"), "ann") == 0);
    ck_assert_uint_gt(i, 4);
}
END_TEST

TEST(a_sleeper_does_not_answer_harder)
{
    World *world = lab(JOIN(NAP, QUARREL, CONFIG("'escalateBase': 10")));
    put_to_sleep(world, "bo");
    assert_json(at(play(world, "k"), "kind"), "'k'");
}
END_TEST
