#include "tests/core/modules/life/years.h"

#define HOUSES                                                                                     \
    "'places': [{'id': 'mill'}, {'id': 'loft'}], 'links': [['mill', 'loft', 5]],"                  \
    "'relations': {'groups': [{'id': 'h_mill', 'kind': 'household'}, {'id': 'h_loft', 'kind': "    \
    "'household'}]},"

/* Whether Ann and Bo pair at the first midnight, where regard does not fade. */
static bool they_pair(const char *settings, const char *ann, double regard, double attraction)
{
    World *world =
        given("{'moduleConfig': {'cradle': {%s}, 'relations': {'fading': 0}}, 'people': ["
              " {'id': 'ann', %s 'regard': {'bo': %g}, 'attraction': {'bo': %g}},"
              " {'id': 'bo', 'regard': {'ann': 0.6}, 'attraction': {'ann': 0.5}}]}",
              settings, ann, regard, attraction);
    advance(world, 1439);
    ck_assert_uint_eq(count_events(world, "paired"), 0);
    advance(world, 1);
    return term(world, "bo", "married") == 1;
}

TEST(both_must_reach_both_thresholds)
{
    ck_assert(they_pair("", "", 0.6, 0.5));
    ck_assert(!they_pair("", "", 0.599, 0.5));
    ck_assert(!they_pair("", "", 0.6, 0.499));
    ck_assert(!they_pair("'autoPair': {'regard': 0.7}", "", 1, 1));
    ck_assert(!they_pair("'autoPair': null", "", 1, 1));
    ck_assert(!they_pair("'pairStages': ['elder']", "", 1, 1));
}
END_TEST

TEST(courtship_divides_each_sides_own_thresholds)
{
    ck_assert(they_pair("'courtship': 2", "", 0.3, 0.25));
    ck_assert(they_pair("'courtship': 2", "'tune': {'cradle': {'courtship': 2.5}},", 0.12, 0.1));
    ck_assert(!they_pair("'courtship': 0.5", "'tune': {'cradle': {'courtship': 4}},", 1, 1));
    ck_assert(!they_pair("'courtship': 0", "", 1, 1));
    ck_assert(!they_pair("", "'tune': {'cradle': {'courtship': 0}},", 1, 1));
}
END_TEST

TEST(nobody_pairs_twice_in_a_night_or_leaves_a_partner)
{
    const char *fond = "'regard': {'ann': 0.9}, 'attraction': {'ann': 0.9}";
    World *world = village("", "'births': 0",
                           text_of("{'id': 'ann', 'regard': {'bo': 0.9, 'cy': 0.9}, 'attraction': "
                                   "{'bo': 0.9, 'cy': 0.9}}, {'id': 'bo', %s}, {'id': 'cy', %s}",
                                   fond, fond));
    advance(world, 3 * 1440);
    ck_assert_uint_eq(count_events(world, "paired"), 1);
}
END_TEST

TEST(a_new_couple_shares_a_home_and_household_and_brings_its_children)
{
    World *world = village(
        HOUSES, STILL,
        "{'id': 'ann', 'home': 'mill', 'groups': ['h_mill']}, {'id': 'bo', 'home': 'loft', "
        "'groups': ['h_loft']},"
        "{'id': 'pip', 'home': 'loft', 'groups': ['h_loft'], 'born': -100, 'parents': ['bo']},"
        "{'id': 'cy', 'home': 'loft', 'groups': ['h_loft'], 'parents': ['bo']}");
    submit(world, "cradle.pair", "{'a': 'ann', 'b': 'bo'}");
    assert_json(at(events_of(world, "paired"), "0/data"),
                "{'a': 'ann', 'b': 'bo', 'because': null}");
    assert_near(eval_number(world, "ann", "bo", "regard"), 0.3);
    assert_near(eval_number(world, "bo", "ann", "regard"), 0.3);
    assert_near(eval_number(world, "bo", "ann", "partner"), 1);
    const char *at_mill = "= member:h_mill and not member:h_loft";
    assert_json(eval(world, "bo", NULL, "home"), "'mill'");
    assert_json(eval(world, "pip", NULL, "home"), "'mill'");
    assert_near(term(world, "bo", at_mill), 1);
    assert_near(term(world, "pip", at_mill), 1);
    assert_json(eval(world, "cy", NULL, "home"), "'loft'");
}
END_TEST

TEST(someone_with_no_home_moves_in_whichever_is_named_first)
{
    World *world =
        village(HOUSES, STILL, "{'id': 'ann'}, {'id': 'bo', 'home': 'loft', 'groups': ['h_loft']}");
    submit(world, "cradle.pair", "{'a': 'ann', 'b': 'bo'}");
    assert_json(eval(world, "ann", NULL, "home"), "'loft'");
    assert_near(term(world, "ann", "member:h_loft"), 1);
}
END_TEST

TEST(at_midnight_they_settle_in_the_smaller_household)
{
    World *world = village(HOUSES, "'births': 0",
                           "{'id': 'ann', 'home': 'mill', 'groups': ['h_mill'], 'regard': {'bo': "
                           "0.9}, 'attraction': {'bo': 0.9}}, {'id': 'cy', 'groups': ['h_mill']},"
                           "{'id': 'bo', 'home': 'loft', 'groups': ['h_loft'], 'regard': {'ann': "
                           "0.9}, 'attraction': {'ann': 0.9}}");
    advance(world, 1440);
    assert_json(eval(world, "ann", NULL, "home"), "'loft'");
}
END_TEST

TEST(my_partner_goes_with_the_partnership)
{
    World *world = village("", STILL, "{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy'}");
    submit(world, "cradle.pair", "{'a': 'ann', 'b': 'bo'}");
    submit(world, "cradle.pair", "{'a': 'cy', 'b': 'ann'}");
    assert_near(term(world, "bo", "= married + regard:ann"), 0);
    assert_near(term(world, "ann", "regard:bo"), 0);
    assert_near(term(world, "ann", "regard:cy"), 0.3);
    submit(world, "define", "{'people': [{'id': 'cy', 'tags': ['child']}]}");
    assert_near(term(world, "ann", "regard:cy"), 0);
}
END_TEST

TEST(a_couple_with_no_household_founds_one)
{
    World *world = village("'relations': {'groups': [{'id': 'household1'}]},", STILL,
                           "{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy'},"
                           "{'id': 'pip', 'born': -100, 'parents': ['bo']}");
    submit(world, "cradle.pair", "{'a': 'ann', 'b': 'bo'}");
    world = restored(world);
    submit(world, "cradle.birth", "{'parents': ['ann', 'bo']}");
    const char *family[] = {"ann", "bo", "pip", "born1"};
    for (size_t i = 0; i < sizeof family / sizeof *family; i++)
        assert_json(look(world, "relations.household", "{'id': '%s'}", family[i]), "'household2'");
    assert_json(look(world, "relations.household", "{'id': 'cy'}"), "null");
}
END_TEST

TEST(each_couple_of_one_midnight_founds_its_own_with_that_night_s_child)
{
    World *world = village("", DAY_YEARS ", 'fertility': 1",
                           "{'id': 'ann', 'regard': {'bo': 1}, 'attraction': {'bo': 1}},"
                           "{'id': 'bo', 'regard': {'ann': 1}, 'attraction': {'ann': 1}},"
                           "{'id': 'cy', 'regard': {'dee': 1}, 'attraction': {'dee': 1}},"
                           "{'id': 'dee', 'regard': {'cy': 1}, 'attraction': {'cy': 1}}");
    advance(world, 1440);
    for (int i = 1; i <= 2; i++)
        ck_assert_uint_eq(
            json_array_size(look(world, "relations.members", "{'group': 'household%d'}", i)), 3);
    assert_near(eval_number(world, "ann", "bo", "kin"), 1);
    assert_near(eval_number(world, "ann", "cy", "kin"), 0);
}
END_TEST
