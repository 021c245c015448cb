#include "tests/core/modules/life/years.h"

#define HOUSES                                                                                     \
    "'places': [{'id': 'flat', 'region': 'east'}, {'id': 'farm', 'region': 'west'}],"              \
    "'relations': {'groups': [{'id': 'h_okafor', 'kind': 'household'}, {'id': 'h_vale', 'kind': "  \
    "'household'}, {'id': 'choir'}, {'id': 'school'}]},"
#define COUPLE                                                                                     \
    "{'id': 'mara', 'name': 'Mara Okafor', 'home': 'flat', 'groups': ['h_okafor'], 'traits': "     \
    "{'wit': 0.9, 'temper': 0.1}, 'partner': 'tomas'},"                                            \
    "{'id': 'tomas', 'home': 'farm', 'groups': ['h_vale'], 'traits': {'wit': 0.3}}"
/* One child a day, on average. */
#define DAILY DAY_YEARS ", 'fertility': 1"

static const char *birth(World *world, const char *more)
{
    return json_string_value(
        submit(world, "cradle.birth", "{%s 'parents': ['mara', 'tomas']}", more));
}

TEST(a_child_is_born_into_its_parents_home_and_households)
{
    World *world = village(HOUSES "'cradle': {'namer': {'given': ['Juno'], 'family': true}},",
                           "'traitSpread': 0," STILL, COUPLE);
    advance(world, 90.5);
    ck_assert_str_eq(birth(world, ""), "born1");
    ck_assert_str_eq(text_at(sheet_of(world, "born1"), "name"), "Juno Okafor");
    assert_json(look(world, "cradle.parents", "{'id': 'born1'}"), "['mara', 'tomas']");
    assert_json(at(events_of(world, "born"), "0/data"),
                "{'id': 'born1', 'parents': ['mara', 'tomas'], 'because': null}");
    assert_near(term(world, "born1",
                     "= at:flat and is:born and stage:baby and age == 0 and member:h_okafor and "
                     "member:h_vale"),
                1);
    assert_near(term(world, "born1", "trait.wit"), 0.6);
    assert_near(term(world, "born1", "trait.temper"), 0.3);
    assert_near(eval_number(world, "tomas", "born1", "regard"), 0.5);
    assert_near(term(world, "tomas", "children"), 1);
}
END_TEST

TEST(traits_stray_by_at_most_the_spread)
{
    World *world = village(HOUSES, STILL, COUPLE);
    double least = 1, most = 0;
    for (int i = 0; i < 100; i++) {
        double wit = term(world, birth(world, ""), "trait.wit");
        least = lesser(least, wit);
        most = greater(most, wit);
    }
    ck_assert(least >= 0.48 && least < 0.5 && most > 0.7 && most <= 0.72);
}
END_TEST

TEST(def_overrides_the_namer_and_the_template)
{
    World *world = village(HOUSES "'cradle': {'namer': {'given': ['Juno']}, 'template': {'home': "
                                  "'= target.home', 'groups': ['choir'], 'tags': ['wee'],"
                                  " 'vars': {'money': '= 10 * trait.wit', 'luck': 3}, 'data': "
                                  "{'hair': '= pick(`red`, `red`)'}}},",
                           STILL, COUPLE);
    const char *plain = birth(world, "");
    assert_near(
        term(world, plain, "= at:farm and member:choir and is:wee and is:born and money == 9"), 1);
    assert_contains(dumped(look(world, "get", "{'id': '%s'}", plain)), "red");

    birth(world, "'id': 'zed', 'def': {'name': 'Zed', 'home': 'flat', 'groups': ['school'], "
                 "'vars': {'money': 1}, 'traits': {'wit': 0}},");
    ck_assert_str_eq(text_at(sheet_of(world, "zed"), "name"), "Zed");
    assert_near(term(world, "zed",
                     "= at:flat and member:choir and member:school and money == 1 and var.luck == "
                     "3 and trait.wit == 0"),
                1);
    ck_assert(term(world, "zed", "trait.temper") <= 0.42);
}
END_TEST

TEST(a_wrong_template_is_refused_or_left_out)
{
    assert_contains(load_errors("{'cradle': {'template': {'hme': '= home'}}}"),
                    "/cradle/template/hme: unknown key \"hme\"; did you mean \"home\"?");
    assert_contains(load_errors("{'cradle': {'template': {'traits': {'wit': 7}}}}"),
                    "/cradle/template/traits/wit");
    assert_contains(load_errors("{'cradle': {'template': {'born': -99999999}}}"),
                    "/cradle/template/born");
    World *world = village(HOUSES "'cradle': {'template': {'home': '= `moon`', 'tags': ['wee']}},",
                           STILL, COUPLE);
    assert_near(term(world, birth(world, ""), "= at:flat and is:wee"), 1);
    ck_assert_str_eq(text_at(events_of(world, "cradle:misfit"), "0/data/pointer"), "/home");
}
END_TEST

TEST(made_up_ids_skip_those_taken)
{
    World *world = village(HOUSES, STILL, COUPLE ", {'id': 'born2'}");
    ck_assert_str_eq(birth(world, ""), "born1");
    ck_assert_str_eq(birth(restored(world), ""), "born3");
}
END_TEST

TEST(a_bad_birth_is_refused_with_the_reason)
{
    World *world = village(HOUSES, STILL, COUPLE ", {'id': 'old'}");
    submit(world, "remove", "{'id': 'old'}");
    const char *cases[][2] = {
        {"'parents': ['mara', 'thomas']",
         "/parents/1: unknown person \"thomas\"; did you mean \"tomas\"?"},
        {"'parents': ['old']", "gone for good"},
        {"'parents': []", "one or two"},
        {"'parents': ['mara', 'mara']", "same person"},
        {"'parents': ['mara'], 'id': 'tomas'", "/id: the id \"tomas\" is taken"},
        {"'parents': ['mara'], 'id': 'old'", "is taken"},
        {"'parents': ['mara'], 'def': {'home': 'fram'}", "/def/home: unknown place"},
        {"'parents': ['mara'], 'def': {'born': -99999999}", "/def/born"},
        {"'parents': ['mara'], 'def': {'tags': 3}", "/def/tags"},
        {"'parents': ['mara'], 'def': 3", "/def"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(refusal(world, "cradle.birth", "{%s}", cases[i][0]), cases[i][1]);
}
END_TEST

static size_t births_in_five_days(const char *rest, const char *settings, const char *people)
{
    World *world = village(rest, settings, people);
    advance(world, 5 * 1440);
    return count_events(world, "born");
}

TEST(only_a_fertile_couple_has_children_by_chance)
{
    ck_assert_uint_eq(births_in_five_days(HOUSES, DAILY, COUPLE), 5);
    ck_assert_uint_eq(births_in_five_days("", DAILY, "{'id': 'a'}, {'id': 'b'}"), 0);
    /* 41, 42 and then too old; 19, then 20 to 23. */
    ck_assert_uint_eq(
        births_in_five_days("", DAILY, "{'id': 'a', 'partner': 'b'}, {'id': 'b', 'born': -57600}"),
        2);
    ck_assert_uint_eq(
        births_in_five_days("", DAILY, "{'id': 'a', 'partner': 'b'}, {'id': 'b', 'born': -25920}"),
        4);
}
END_TEST

TEST(the_births_knob_is_the_worlds_times_both_partners)
{
    const char *keen = "{'id': 'a', 'partner': 'b', 'tune': {'cradle': {'births': 2}}}, {'id': "
                       "'b', 'tune': {'cradle': {'births': 4}}}";
    ck_assert_uint_eq(births_in_five_days("", DAY_YEARS ", 'births': 0.5", keen), 5);
    ck_assert_uint_eq(births_in_five_days("", DAY_YEARS ", 'births': 0", keen), 0);
    ck_assert_uint_eq(
        births_in_five_days(
            "", DAILY,
            "{'id': 'a', 'partner': 'b'}, {'id': 'b', 'tune': {'cradle': {'births': 0}}}"),
        0);
}
END_TEST

TEST(birth_if_must_hold_for_both_parents)
{
    ck_assert_uint_eq(
        births_in_five_days(HOUSES "'cradle': {'birthIf': ['children<2']},", DAILY, COUPLE), 2);
    ck_assert_uint_eq(
        births_in_five_days(HOUSES "'cradle': {'birthIf': ['trait.wit>0.5']},", DAILY, COUPLE), 0);
    ck_assert_uint_eq(
        births_in_five_days(HOUSES "'cradle': {'birthIf': ['trait.wit<0.5']},", DAILY, COUPLE), 0);
    ck_assert_uint_eq(
        births_in_five_days(
            HOUSES "'cradle': {'birthIf': ['population<4']},", DAILY,
            "{'id': 'a', 'home': 'flat', 'partner': 'b'}, {'id': 'b', 'home': 'flat'}"),
        2);
}
END_TEST

TEST(population_counts_the_homes_of_a_region)
{
    World *world = village(HOUSES, STILL, COUPLE ", {'id': 'cy', 'home': 'flat'}");
    assert_near(term(world, "mara", "population"), 2);
    assert_near(term(world, "mara", "population:west"), 1);
    assert_near(term(world, NULL, "population"), 3);
    submit(world, "cradle.pair", "{'a': 'mara', 'b': 'tomas'}");
    assert_near(term(world, "tomas", "population"), 3);
    submit(world, "remove", "{'id': 'cy'}");
    assert_near(term(world, "tomas", "population"), 2);
}
END_TEST

TEST(a_birth_elsewhere_does_not_change_a_childs_luck)
{
    const char *rest = HOUSES "'genes': {'looks': [{'id': 'height'}]},";
    World *quiet = village(rest, STILL, COUPLE),
          *busy = village(rest, STILL, "{'id': 'cy'}," COUPLE);
    submit(busy, "cradle.birth", "{'parents': ['cy']}");
    const char *first = birth(quiet, ""), *second = birth(busy, "");
    ck_assert_str_ne(first, second);
    assert_near(term(quiet, first, "trait.wit"), term(busy, second, "trait.wit"));
    assert_near(term(quiet, first, "gene:height"), term(busy, second, "gene:height"));
}
END_TEST
