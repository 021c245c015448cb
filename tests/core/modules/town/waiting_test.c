/* The settings `waitForChange` and `alongTies`. */
#include "tests/core/modules/town/town_test.h"

static World *dancer(const char *more)
{
    return given("{'config': {'waitForChange': true}, "
                 " 'actions': [{'id': 'dance', 'minutes': 10, 'base': 1, %s}],"
                 " 'people': [{'id': 'ann'}]}",
                 more);
}

static double decided_at(const World *world)
{
    return number_at(look(world, "why", "{'id': 'ann'}"), "t");
}

TEST(an_idler_decides_again_only_when_an_input_names_them)
{
    World *world = dancer("'if': ['var.glad']");
    double start = decided_at(world);
    advance(world, 600);
    assert_near(decided_at(world), start);
    world = restored(world);
    submit(world, "setVar", "{'id': 'ann', 'name': 'glad', 'value': true}");
    assert_doing(world, "ann", "dance");
}
END_TEST

TEST(the_end_of_a_cooldown_is_a_change)
{
    World *world = dancer("'cooldown': 45");
    advance(world, 54);
    assert_doing(world, "ann", "wait");
    advance(world, 1);
    assert_doing(world, "ann", "dance");
}
END_TEST

TEST(turning_the_setting_off_ends_the_wait)
{
    World *world = dancer("'if': ['var.glad']");
    double start = decided_at(world);
    submit(world, "tune", "{'module': 'core', 'values': {'waitForChange': false}}");
    advance(world, 50);
    assert_near(decided_at(world), start + 40);
}
END_TEST

TEST(news_passes_along_ties_and_wakes_each_hearer_at_once)
{
    World *world =
        given("{'config': {'alongTies': true, 'waitForChange': true}, 'places': [{'id': 'net'}, "
              "{'id': 'far'}],"
              " 'actions': [{'id': 'ring', 'target': 'person', 'minutes': 5, 'base': 1, 'if': "
              "['var.news'],"
              " 'targetIf': ['!target.var.news'], 'then': ['target.var.news=1']}], 'people': ["
              " {'id': 'ada', 'home': 'net', 'regard': {'bo': 0, 'ed': 0}, 'vars': {'news': 1}},"
              " {'id': 'bo', 'home': 'net', 'regard': {'cy': 0}}, {'id': 'cy', 'home': 'net'},"
              " {'id': 'di', 'home': 'net', 'regard': {'ada': 0}}, {'id': 'ed', 'home': 'far'}]}");
    advance(world, 9.9);
    ck_assert(json_is_null(eval(world, "cy", NULL, "var.news")));
    advance(world, 0.1);
    assert_near(term(world, "cy", "var.news"), 1);
    advance(world, 600);
    ck_assert_uint_eq(count_events(world, "started"), 2);
}
END_TEST

TEST(people_meet_only_along_ties_which_stay_as_given)
{
    World *world =
        given("{'config': {'alongTies': true}, 'places': [{'id': 'inn'}],"
              " 'actions': [{'id': 'sit', 'minutes': [20, 40], 'base': 1}], 'people': ["
              " {'id': 'ada', 'home': 'inn', 'regard': {'bo': 0.3}, 'beliefs': {'comet': true}},"
              " {'id': 'bo', 'home': 'inn'}, {'id': 'cy', 'home': 'inn'}]}");
    advance(world, 5 * 1440);
    ck_assert_uint_gt(count_events(world, "gossip:told"), 0);
    assert_near(term(world, "cy", "knows:comet"), 0);
    assert_near(eval_number(world, "ada", "bo", "regard"), 0.3);
    assert_near(eval_number(world, "bo", "ada", "regard"), 0);
    assert_near(eval_number(world, "cy", "ada", "met"), 0);
}
END_TEST
