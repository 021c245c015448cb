/* Groups, joining and parting. */
#include "tests/core/modules/exchange/lab.h"
#include <string.h>

#define ACTIONS                                                                                    \
    "'actions': [{'id': 'sit', 'minutes': 60, 'rank': -1}, {'id': 'nap', 'minutes': 60, 'rank': "  \
    "-1, 'tags': ['sleep']}],"
#define TABLE(more)                                                                                \
    ACTIONS "'bree': {'kinds': [{'id': 'k', 'topics': '*', 'group': true" more                     \
            "}], 'topics': [{'id': 'a', 'steps': 2}, {'id': 'b', 'steps': 2}, {'id': 'c', "        \
            "'steps': 2}]}"

static void start_three(World *world)
{
    submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': ['bo', 'cy']}");
}

TEST(a_group_gathers_those_who_are_there_free_and_fond_up_to_its_most)
{
    World *world =
        lab(JOIN(TABLE(""), CONFIG("'joinChance': 1, 'joinRegard': 0.1"),
                 PEOPLE("{'id': 'cy', 'regard': {'bo': 0.1}}, {'id': 'eve', 'home': 'yard', "
                        "'regard': {'ann': 1}}, {'id': 'fay', 'regard': {'ann': 1}}")));
    submit(world, "direct", "{'id': 'fay', 'directive': {'do': 'nap'}}");
    assert_json(at(start(world, "k"), "who"), "['ann', 'bo', 'cy']");
    world = lab(JOIN(TABLE(""), CONFIG("'joinChance': 1, 'groupMax': 3")));
    ck_assert_uint_eq(json_array_size(at(start(world, "k"), "who")), 3);
}
END_TEST

static bool cy_is_gathered(World *world)
{
    return at(start(world, "k"), "manners/cy") != NULL;
}

TEST(each_joins_by_the_chance_times_their_talk)
{
    ck_assert_double_eq_tol(frequency(JOIN(TABLE(""), CONFIG("'joinChance': 0.5"),
                                           PEOPLE("{'id': 'cy', 'tune': {'bree': {'talk': 1.5}}}")),
                                      300, cy_is_gathered),
                            0.75, 0.07);
}
END_TEST

TEST(everyone_answers_the_opener_and_then_the_next_one_opens)
{
    World *world = lab(TABLE(", 'turns': 6"));
    start_three(world);
    advance(world, 20);
    ck_assert_str_eq(turns_by(world, "step"), "open reply reply open reply reply bye");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo cy bo cy ann cy");
    ck_assert_str_eq(turns_by(world, "to"), "bo ann ann cy bo bo ann");
    assert_json(at(events_of(world, "bree:turn"), "0/who"), "['ann', 'bo', 'cy']");
    assert_near(regard(world, "cy", "bo"), 0.005 * 0.5);
}
END_TEST

TEST(someone_seated_takes_part_from_the_next_topic)
{
    World *world = lab(TABLE(""));
    start(world, "k");
    assert_json(submit(world, "bree.join", "{'exchange': 'x:1', 'id': 'cy'}"), "true");
    assert_json(last(world, "bree:joined"), "{'id': 'x:1', 'who': 'cy'}");
    advance(world, 20);
    ck_assert_str_eq(turns_by(world, "who"), "ann bo bo cy ann cy");
}
END_TEST

TEST(someone_who_comes_along_and_meets_one_of_them_may_join)
{
    World *world = lab(TABLE(", 'turns': 9"));
    submit(world, "direct", "{'id': 'bo', 'directive': {'do': 'sit'}}");
    start(world, "k");
    tune(world, NULL, "'joinChance': 1");
    submit(world, "direct", "{'id': 'cy', 'directive': {'do': 'sit'}}");
    assert_json(last(world, "bree:joined"), "{'id': 'x:1', 'who': 'cy'}");
}
END_TEST

TEST(joining_fails_for_no_group_a_full_one_a_finished_one_or_someone_busy)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k', 'group': true}, {'id': 'pair'}"), CONFIG("'groupMax': 3")));
    start(world, "pair");
    assert_json(submit(world, "bree.join", "{'exchange': 'x:1', 'id': 'cy'}"), "false");
    start_three(world);
    assert_json(submit(world, "bree.join", "{'exchange': 'x:2', 'id': 'dee'}"), "false");
    start(world, "k");
    assert_json(submit(world, "bree.join", "{'exchange': 'x:2', 'id': 'dee'}"), "false");
    assert_json(submit(world, "bree.join", "{'exchange': 'x:3', 'id': 'bo'}"), "false");
    assert_contains(refusal(world, "bree.join", "{'exchange': 'x:4', 'id': 'dee'}"),
                    "/exchange: there has been no exchange");
}
END_TEST

static const char *const leavings[][3] = {
    {"go", "{'id': '%s', 'to': 'yard'}", "parted"},
    {"direct", "{'id': '%s', 'directive': {'do': 'nap'}}", "parted"},
    {"away", "{'id': '%s', 'until': 900}", "parted"},
    {"bree.end", "{'id': '%s'}", "ended"},
    {"remove", "{'id': '%s'}", "gone"},
};

TEST(anyone_leaving_ends_it)
{
    for (size_t i = 0; i < sizeof leavings / sizeof *leavings; i++) {
        World *world = lab(TABLE(", 'turns': 9"));
        start_three(world);
        submit(world, leavings[i][0], leavings[i][1], "cy");
        assert_json(at(last(world, "bree:end"), "why"), "'%s'", leavings[i][2]);
        advance(world, 10);
        ck_assert_uint_eq(count_events(world, "bree:turn"), 1);
        assert_json(at(state_of(world), "mod/bree/of"), "{}");
    }
}
END_TEST

TEST(a_group_that_stays_goes_on_while_two_are_left_whoever_leaves_and_whenever)
{
    static const char *const people[] = {"ann", "bo", "cy"};
    for (size_t i = 0; i < sizeof leavings / sizeof *leavings; i++) {
        for (int turn = 0; turn < 15; turn++) {
            const char *leaver = people[turn % 3];
            World *world =
                lab(ACTIONS KINDS("{'id': 'k', 'group': true, 'stays': true, 'turns': 12}"));
            start_three(world);
            advance(world, 2 * (int)(turn / 3));
            forget_events(world, true);
            submit(world, leavings[i][0], leavings[i][1], leaver);
            assert_json(last(world, "bree:parted"), "{'id': 'x:1', 'who': '%s'}", leaver);
            advance(world, 6);
            ck_assert_uint_eq(count_events(world, "bree:turn"), 3);
            ck_assert_ptr_null(
                strstr(text_of("%s %s", turns_by(world, "who"), turns_by(world, "to")), leaver));
            submit(world, "bree.end", "{'id': '%s'}", people[(turn + 1) % 3]);
            assert_json(at(last(world, "bree:end"), "why"), "'ended'");
            discard(world);
        }
    }
}
END_TEST

TEST(whoever_leaves_a_group_takes_what_it_has_left_them_so_far)
{
    World *world = lab(JOIN("'needs': [{'id': 'fun', 'rise': 0, 'start': 1}]," TABLE(
                                ", 'stays': true, 'base': 1, 'turns': 8, 'relieves': {'fun': 0.4}"),
                            CONFIG("'needWeight': 0")));
    start_three(world);
    advance(world, 2);
    submit(world, "bree.end", "{'id': 'cy'}");
    assert_near(term(world, "cy", NULL, "need.fun"), 1 - 0.4 * 2 / 8);
    assert_near(regard(world, "cy", "bo"), 0.01 * 2 / 8);
    assert_near(regard(world, "ann", "cy"), 0.01 * 2 / 8);
    assert_near(regard(world, "ann", "bo"), 0);
}
END_TEST

TEST(two_who_were_never_together_part_after_the_first_turn)
{
    World *world = lab(JOIN(KINDS("{'id': 'k'}"), PEOPLE("{'id': 'bo', 'home': 'yard'}")));
    assert_json(at(play(world, "k"), "why"), "'parted'");
    ck_assert_uint_eq(count_events(world, "bree:turn"), 1);
}
END_TEST

TEST(the_quiet_tags_are_a_setting)
{
    World *world =
        lab(JOIN("'actions': [{'id': 'pray', 'minutes': 60, 'rank': -1, 'tags': ['hush']}]," KINDS(
                     "{'id': 'k'}"),
                 CONFIG("'quiet': ['hush']")));
    start(world, "k");
    submit(world, "direct", "{'id': 'bo', 'directive': {'do': 'pray'}}");
    assert_json(at(last(world, "bree:end"), "why"), "'parted'");
}
END_TEST

TEST(together_replaces_the_place_and_names_the_odd_one_out)
{
    World *world = lab("'bree': {'together': '= var.table == target.var.table', 'kinds': [{'id': "
                       "'k', 'stays': true, 'turns': 9}]}," PEOPLE("{'id': 'bo', 'home': 'yard'}"));
    start_three(world);
    submit(world, "go", "{'id': 'cy', 'to': 'yard'}");
    advance(world, 4);
    submit(world, "setVar", "{'id': 'ann', 'name': 'table', 'value': 2}");
    advance(world, 2);
    assert_json(at(look(world, "bree.exchange", "{'id': 'x:1'}"), "who"), "['bo', 'cy']");
    submit(world, "away", "{'id': 'bo', 'until': 900}");
    assert_json(at(last(world, "bree:end"), "why"), "'parted'");
}
END_TEST

TEST(a_departure_leaves_nothing_that_names_them_but_history)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'base': -2, 'turns': 4}"), CONFIG("'again': 5")));
    play(world, "k");
    submit(world, "bree.start", "{'kind': 'k', 'a': 'cy', 'b': 'bo'}");
    give_grudge(world, "dee", "bo", 0.6);
    give_grudge(world, "bo", "dee", 0.6);
    world = restored(world);
    submit(world, "remove", "{'id': 'bo'}");
    advance(world, 60);
    json_t *state = at(state_of(world), "mod/bree");
    for (const char *const *key = (const char *const[]){"ex", "of", "g", "feuds", "pairs", NULL};
         *key; key++)
        assert_json(at(state, *key), "{}");
    assert_json(at(look(world, "bree.history", "{'a': 'bo', 'b': 'cy'}"), "0/why"), "'gone'");
    assert_contains(refusal(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo'}"), "gone");
    ck_assert_uint_eq(world_hash(restored(world)).whole, world_hash(world).whole);
}
END_TEST
