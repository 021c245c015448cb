#include "tests/core/modules/life/years.h"

#define TOWN                                                                                       \
    "'needs': [{'id': 'fun', 'rise': 0.1}],"                                                       \
    "'places': [{'id': 'hut'}, {'id': 'inn'}, {'id': 'mill'}], 'links': [['hut', 'inn', 5], "      \
    "['hut', 'mill', 5]],"                                                                         \
    "'actions': [{'id': 'drink', 'at': 'inn', 'minutes': 60, 'base': 1, 'relieves': {'fun': "      \
    "0.5}}, {'id': 'grind', 'minutes': 60, 'rank': -1}],"                                          \
    "'relations': {'groups': [{'id': 'guild'}]},"

TEST(age_follows_born_and_is_thirty_without_it)
{
    World *world =
        village("", "", "{'id': 'pip', 'born': -4730400, 'tags': ['child']}, {'id': 'ann'}");
    assert_json(look(world, "cradle.age", "{'id': 'pip'}"), "9");
    assert_json(look(world, "cradle.stage", "{'id': 'pip'}"), "'child'");
    assert_near(term(world, "ann", "age"), 30);
    assert_near(term(world, "ann", "stage:adult"), 1);
    assert_near(term(world, "pip", "stage:adult"), 0);
    assert_json(eval(world, "ann", NULL, "stage"), "'adult'");
    assert_near(number_at(sheet_of(world, "pip"), "age"), 9);
    submit(world, "tune", "{'module': 'cradle', 'values': {'year': 262800, 'ageUnknown': 70}}");
    assert_near(term(world, "pip", "age"), 18);
    assert_near(term(world, "ann", "stage:elder"), 1);
}
END_TEST

TEST(a_new_stage_is_noticed_at_midnight_and_only_once)
{
    World *world = village("", DAY_YEARS "," STILL, "{'id': 'pip', 'born': -18000}, {'id': 'ann'}");
    advance(world, 1439);
    assert_near(term(world, "pip", "stage:teen"), 1);
    ck_assert_uint_eq(count_events(world, "stage"), 0);
    advance(world, 1441);
    ck_assert_uint_eq(count_events(world, "stage"), 1);
    assert_json(at(events_of(world, "stage"), "0/data"),
                "{'id': 'pip', 'from': 'child', 'to': 'teen', 'because': null}");
    assert_json(at(state_of(world), "mod/cradle/stage"), "{'pip': 'teen', 'ann': 'adult'}");
}
END_TEST

TEST(a_child_takes_on_a_job_and_a_place_in_town_on_growing_up)
{
    World *world = village(TOWN "'cradle': {'onStage': {'adult': ["
                                " {'if': ['trait.wit>0.8'], 'tags': ['scholar']},"
                                " {'job': {'id': '= if(trait.wit < 0.3, `hand`, `miller`)', "
                                "'place': 'mill', 'action': 'grind', 'shifts': [['= 4 + 4', 16]]},"
                                "  'routine': [[0, 'home', 'grind']], 'groups': ['guild'], "
                                "'untag': ['child'], 'then': ['money+=(age)']}]}},",
                           DAY_YEARS "," STILL,
                           "{'id': 'pip', 'home': 'hut', 'born': -24480, 'tags': ['child']}, "
                           "{'id': 'ada', 'born': -24480, 'traits': {'wit': 0.9}}, {'id': 'ann'}");
    advance(world, 1440 + 60);
    assert_near(term(world, "pip", "at:hut"), 1);
    advance(world, 8 * 60);
    assert_json(eval(world, "pip", NULL, "job"), "'miller'");
    assert_near(term(world, "pip", "= at:mill and member:guild and not is:child"), 1);
    assert_near(term(world, "pip", "money"), 18);
    assert_near(term(world, "ada", "= is:scholar and not job"), 1);
    assert_json(eval(world, "ann", NULL, "job"), "null");
    ck_assert_uint_eq(world_hash(restored(world)).whole, world_hash(world).whole);
}
END_TEST

TEST(every_stage_passed_in_one_night_is_taken_on_in_order)
{
    World *world =
        village(TOWN "'cradle': {'onStage': {'child': {'then': 'var.n+=1'}, 'teen': {'then': "
                     "'var.n*=10'}, 'adult': {'then': 'var.n+=2', 'job': null}}},",
                "'year': 72," STILL,
                "{'id': 'pip', 'born': 0, 'job': {'id': 'hand', 'place': 'mill', 'action': "
                "'grind', 'shifts': [[8, 9]]}}");
    advance(world, 1440);
    assert_near(term(world, "pip", "var.n"), 12);
    assert_json(eval(world, "pip", NULL, "job"), "null");
    ck_assert_uint_eq(count_events(world, "stage"), 1);
}
END_TEST

TEST(a_value_that_comes_out_wrong_is_left_out_and_reported)
{
    World *world =
        village(TOWN "'cradle': {'onStage': {'adult': {'home': '= `mil`', 'tags': ['grown']}}},",
                DAY_YEARS "," STILL, "{'id': 'pip', 'home': 'hut', 'born': -24480}");
    assert_contains(health_over(world, 1.5, FINDING_FAULT), "cradle:misfit");
    assert_contains(text_at(events_of(world, "cradle:misfit"), "0/data/detail"),
                    "did you mean \"mill\"");
    assert_json(eval(world, "pip", NULL, "home"), "'hut'");
    assert_near(term(world, "pip", "is:grown"), 1);
}
END_TEST

TEST(mistakes_in_stages_are_refused_at_load)
{
    assert_contains(
        load_errors("{'actions': [{'id': 'nap', 'minutes': 5, 'who': ['stage:babby']}]}"),
        "did you mean \"baby\"");
    assert_contains(load_errors("{'cradle': {'onStage': {'adlut': {'tags': ['x']}}}}"),
                    "/cradle/onStage/adlut: unknown stage \"adlut\"; did you mean \"adult\"?");
    assert_contains(load_errors("{" TOWN
                                "'cradle': {'onStage': {'adult': {'job': {'id': '= `a`', 'place': "
                                "'mil', 'action': 'grind', 'shifts': [[8, 9]]}}}}}"),
                    "/cradle/onStage/adult/job/place: unknown place \"mil\"");
    assert_contains(load_errors("{'cradle': {'onStage': {'adult': {'home': '= agee'}}}}"),
                    "/cradle/onStage/adult/home");
    assert_contains(
        load_errors("{'moduleConfig': {'cradle': {'stages': [['old', 9], ['young', 0]]}}}"),
        "/stages/1: must start later");
    assert_contains(load_errors("{'moduleConfig': {'cradle': {'pairStages': ['eldre']}}}"),
                    "did you mean \"elder\"");
}
END_TEST

TEST(a_baby_stays_home_and_is_cared_for_until_it_is_a_child)
{
    World *world = village(TOWN, DAY_YEARS "," STILL, "{'id': 'ann', 'home': 'hut'}");
    submit(world, "cradle.birth", "{'parents': ['ann'], 'id': 'pip'}");
    for (int hour = 0; hour < 3 * 24 - 1; hour++) {
        advance(world, 60);
        assert_near(term(world, "pip", "at:hut"), 1);
        ck_assert(term(world, "pip", "need.fun") <= 0.5);
    }
    assert_contains(dumped(look(world, "whyNot", "{'id': 'pip', 'action': 'drink'}")),
                    "too young to leave home");
    advance(world, 180);
    assert_near(term(world, "pip", "at:inn"), 1);
}
END_TEST

TEST(a_baby_may_still_be_directed_elsewhere)
{
    World *world = village(TOWN, STILL, "{'id': 'pip', 'home': 'hut', 'born': 0}");
    submit(world, "direct", "{'id': 'pip', 'directive': {'do': 'drink'}}");
    advance(world, 10);
    assert_near(term(world, "pip", "at:inn"), 1);
}
END_TEST
