/* Grudges, feuds, avoidance and making up. */
#include "tests/core/modules/exchange/lab.h"
#include <string.h>

#define HOUSES                                                                                     \
    "'relations': {'groups': [{'id': 'ash', 'members': ['ann', 'cy']}, {'id': 'elm', 'members': "  \
    "['bo', 'dee']}]}"

static double feud(const World *world, const char *a, const char *b)
{
    return json_number_value(look(world, "bree.feudBetween", "{'a': '%s', 'b': '%s'}", a, b));
}

/* 0.25 * 1.5 * 0.5 * (1 + 0.8 * 0.5) * (1 + 0.6 * 0.5) */
TEST(a_bad_exchange_leaves_a_grudge_by_nature_in_whoever_heard_it)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'base': -4, 'turns': 1, 'grudge': 1.5}"),
                            PEOPLE("{'id': 'bo', 'traits': {'temper': 0.9, 'forgiveness': 0.2}, "
                                   "'tune': {'bree': {'grudges': 0.5}}}")));
    start(world, "k");
    assert_json(last(world, "bree:grudge"),
                "{'id': 'bo', 'against': 'ann', 'strength': 0.34125, "
                "'why': 'k', 'cause': {'exchange': 'x:1'}, 'about': 'ann`s k', 'because': %lld}",
                last_seq(world, "bree:start"));
    assert_json(at(state_of(world), "mod/bree/g"),
                "{'bo': {'ann': [0.34125, 480, 'k', false, 'ann`s k', 'ann`s k', %lld, %lld]}}",
                last_seq(world, "bree:start"), last_seq(world, "bree:grudge"));
}
END_TEST

TEST(in_a_group_the_grudge_is_against_whoever_stung)
{
    World *world = lab(KINDS("{'id': 'k', 'turns': 3, 'knack': '= if(person == `cy`, -7, 0)'}"));
    submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': ['bo', 'cy']}");
    advance(world, 4);
    assert_json(
        at(state_of(world), "mod/bree/g"),
        "{'ann': {'cy': [0.1, 484, 'k', false, 'the way cy took ann`s k', 'ann`s k', %lld, %lld]}}",
        last_seq(world, "bree:start"), last_seq(world, "bree:grudge"));
}
END_TEST

TEST(a_grudge_fades_by_forgiveness_and_is_let_go_at_midnight_without_being_made_up)
{
    World *world =
        lab(PEOPLE("{'id': 'ann', 'grudges': {'bo': 0.095}}, {'id': 'cy', 'grudges': {'bo': 0.5}, "
                   "'traits': {'forgiveness': 1}, 'tune': {'bree': {'forgiveness': 2}}}"));
    advance(world, 2 * 1440);
    assert_near(grudge(world, "ann", "bo"), 0.015);
    assert_near(grudge(world, "cy", "bo"), 0.5 - 0.04 * 2 * 2 * 1.5);
    advance(world, 960);
    ck_assert_ptr_null(at(state_of(world), "mod/bree/g/ann"));
    ck_assert_uint_eq(count_events(world, "bree:mended"), 0);
}
END_TEST

TEST(the_game_changes_a_grudge_within_0_and_1)
{
    World *world = lab("%s", "");
    give_grudge(world, "ann", "bo", 0.7);
    give_grudge(world, "ann", "bo", 0.7);
    assert_json(last(world, "bree:grudge"),
                "{'id': 'ann', 'against': 'bo', 'strength': 1, 'was': "
                "0.7, 'why': 'debt', 'cause': {'input': 2}, 'about': 'the debt', 'because': null}");
    give_grudge(world, "ann", "bo", -0.75);
    give_grudge(world, "ann", "cy", 0.5);
    assert_json(look(world, "bree.grudges", "{'a': 'ann'}"),
                "[{'against': 'cy', 'name': 'cy', 'strength': 0.5, 'since': 480, 'why': 'debt', "
                "'about': 'the debt', 'because': null},"
                " {'against': 'bo', 'name': 'bo', 'strength': 0.25, 'since': 480, 'why': 'debt', "
                "'about': 'the debt', 'because': null}]");
    assert_near(term(world, "bo", "ann", "grudged"), 0.25);
    assert_near(term(world, "ann", NULL, "grudge:cy"), 0.5);
    give_grudge(world, "ann", "bo", -1);
    assert_json(at(last(world, "bree:eased"), "strength"), "0");
    ck_assert_uint_eq(count_events(world, "bree:grudge"), 3);
    assert_contains(refusal(world, "bree.grudgeAgainst", "{'a': 'ann', 'b': 'ann', 'by': 1}"),
                    "/b: must be someone other");
}
END_TEST

TEST(effects_change_grudges_and_reconcile)
{
    World *world = lab("'actions': [{'id': 'brood', 'minutes': 1, 'rank': -1, 'target': 'person', "
                       "'then': ['grudge+=0.3', 'grudge+=0.1', 'grudge:cy=0.9', 'grudge:cy-=0.2', "
                       "'reconcile:dee']}]," PEOPLE("{'id': 'dee', 'grudges': {'ann': 0.5}}"));
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'brood', 'target': 'bo'}}");
    advance(world, 1);
    assert_near(grudge(world, "ann", "bo"), 0.4);
    assert_near(grudge(world, "ann", "cy"), 0.7);
    assert_near(grudge(world, "dee", "ann"), 0);
}
END_TEST

TEST(the_weakest_grudge_makes_room_for_a_new_one)
{
    World *world = lab("%s", "");
    for (int i = 0; i < 65; i++) {
        submit(world, "person", "{'id': 'p%d'}", i);
        give_grudge(world, "ann", text_of("p%d", i), i == 7 ? 0.1 : 0.3);
    }
    ck_assert_uint_eq(json_array_size(look(world, "bree.grudges", "{'a': 'ann'}")), 64);
    assert_near(grudge(world, "ann", "p7"), 0);
}
END_TEST

TEST(two_strong_grudges_make_a_feud_at_the_lesser_that_outlasts_them)
{
    World *world = lab("%s", "");
    give_grudge(world, "bo", "ann", 0.8);
    give_grudge(world, "ann", "bo", 0.49);
    assert_near(feud(world, "ann", "bo"), 0);
    give_grudge(world, "ann", "bo", 0.01);
    assert_json(last(world, "bree:feud"),
                "{'a': 'ann', 'b': 'bo', 'strength': 0.5, 'why': 'debt', 'cause': {'input': 3}, "
                "'about': 'the debt', 'because': %lld}",
                last_seq(world, "bree:grudge"));
    assert_json(
        at(state_of(world), "mod/bree/feuds"),
        "{'ann|bo': {'a': 'ann', 'b': 'bo', 's': 0.5, 't': 480, 'why': 'debt', 'because': %lld}}",
        last_seq(world, "bree:grudge"));
    advance(world, 5 * 1440);
    assert_json(look(world, "bree.animosity", "{'a': 'ann', 'b': 'bo'}"), "0.45");
    assert_json(look(world, "bree.animosity", "{'a': 'bo', 'b': 'ann'}"), "0.6");
    give_grudge(world, "ann", "bo", 0.7);
    assert_near(feud(world, "ann", "bo"), 0.6);
    ck_assert_uint_eq(count_events(world, "bree:feud"), 1);
}
END_TEST

TEST(a_feud_between_groups_is_every_members_and_fades_by_the_worlds_forgiveness)
{
    World *world = lab(JOIN(HOUSES, CONFIG("'forgiveness': 2"),
                            PEOPLE("{'id': 'cy', 'tune': {'bree': {'forgiveness': 9}}}")));
    submit(world, "bree.feud", "{'a': 'elm', 'b': 'ash', 'strength': 0.1, 'why': 'the well'}");
    advance(world, 1440);
    assert_near(feud(world, "cy", "dee"), 0.08);
    assert_near(term(restored(world), "bo", NULL, "feud:ann"), 0.08);
    assert_near(feud(world, "ann", "cy"), 0);
    assert_json(look(world, "bree.feuds", "{}"),
                "[{'a': 'ash', 'b': 'elm', 'strength': 0.08, 'since': 480, 'why': 'the well', "
                "'because': null}]");
    advance(world, 4 * 1440);
    assert_json(
        last(world, "bree:feud"),
        "{'a': 'ash', 'b': 'elm', 'strength': 0, 'why': 'faded', 'cause': null, 'because': null}");
}
END_TEST

TEST(the_game_ends_a_feud_with_0_or_null_and_must_name_two_sides)
{
    World *world = lab(HOUSES);
    for (int i = 0; i < 2; i++) {
        submit(world, "bree.feud", "{'a': 'ann', 'b': 'elm', 'strength': 0.4}");
        assert_near(feud(world, "dee", "ann"), 0.4);
        submit(world, "bree.feud", "{'a': 'elm', 'b': 'ann', 'strength': %s}", i ? "null" : "0");
        assert_near(feud(world, "dee", "ann"), 0);
    }
    assert_contains(refusal(world, "bree.feud", "{'a': 'ann', 'b': 'elms', 'strength': 1}"),
                    "did you mean \"elm\"");
    assert_contains(refusal(world, "bree.feud", "{'a': 'ash', 'b': 'ash', 'strength': 1}"),
                    "/b: must differ");
}
END_TEST

/* m = 0.2 * mends[outcome] * F, where F is 2 * (0.5 + 0.25) for Bo and 1 for Ann. */
TEST(a_kind_mends_by_the_others_outcome_and_the_holders_forgiveness)
{
    static const double table[][2] = {{2, 1.5}, {1, 1}, {0, 0.5}, {-1, 0}};
    for (size_t i = 0; i < 2 * sizeof table / sizeof *table; i++) {
        int mutual = i % 2;
        double m = 0.2 * table[i / 2][1];
        World *world = lab(
            JOIN(HOUSES, KINDS("{'id': 'k', 'turns': 1, 'base': %g, 'mends': 0.2, 'mutual': %s}"),
                 CONFIG("'grudgeWeight': 0"),
                 PEOPLE(
                     "{'id': 'ann', 'grudges': {'bo': 0.8}}, {'id': 'bo', 'grudges': {'ann': 0.9}, "
                     "'traits': {'forgiveness': 0.25}, 'tune': {'bree': {'forgiveness': 2}}}")),
            table[i / 2][0], mutual ? "true" : "false");
        submit(world, "bree.feud", "{'a': 'ash', 'b': 'elm', 'strength': 0.3}");
        start(world, "k");
        assert_near(grudge(world, "bo", "ann"), 0.9 - 1.5 * m);
        assert_near(grudge(world, "ann", "bo"), 0.8 - m * mutual);
        assert_near(feud(world, "ann", "bo"), 0.8 - 1.5 * m);
        assert_near(feud(world, "cy", "dee"), 0.3 - 1.5 * m * 0.5);
    }
}
END_TEST

TEST(a_grudge_mended_to_nothing_is_made_up_for_good)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'turns': 1, 'base': 2, 'mends': 0.5, 'regard': 0}"),
                            PEOPLE("{'id': 'bo', 'grudges': {'ann': 0.3}}")));
    start(world, "k");
    assert_json(last(world, "bree:mended"),
                "{'id': 'bo', 'with': 'ann', 'was': 0.3, 'why': 'k', 'cause': {'exchange': 'x:1'}, "
                "'because': %lld}",
                last_seq(world, "bree:start"));
    assert_json(at(last(world, "relations:sentiment"), "label"), "'made it up'");
    assert_json(
        eval(
            world, "bo", "ann",
            "= grudge == 0 and felt:made_up and memories:made_up == 1 and not target.felt:made_up"),
        "true");
    assert_json(at(state_of(world), "mod/bree/pairs/ann|bo/madeUp"), "480");
    advance(world, 40 * 1440);
    assert_near(regard(world, "bo", "ann"), 0.05);
}
END_TEST

TEST(reconciling_ends_both_grudges_and_their_own_feud_but_not_their_houses)
{
    World *world = lab(JOIN(
        HOUSES,
        PEOPLE("{'id': 'ann', 'grudges': {'bo': 0.8}}, {'id': 'bo', 'grudges': {'ann': 0.9}}")));
    submit(world, "bree.feud", "{'a': 'ash', 'b': 'elm', 'strength': 0.3}");
    submit(world, "bree.reconcile", "{'a': 'ann', 'b': 'bo', 'why': 'a wedding'}");
    ck_assert_uint_eq(count_events(world, "bree:mended"), 2);
    assert_json(at(state_of(world), "mod/bree/g"), "{}");
    assert_near(feud(world, "ann", "bo"), 0.3);
}
END_TEST

/* The named part of one of Ann's options, or 0. `where` is its place or its target. */
static double factor(World *world, const char *action, const char *where, const char *name)
{
    size_t i;
    json_t *option, *options = at(look(world, "why", "{'id': 'ann'}"), "candidates");
    json_array_foreach (options, i, option)
        if (strcmp(text_at(option, "id"), action) == 0 &&
            strcmp(text_at(option, json_is_string(at(option, "target")) ? "target" : "place"),
                   where) == 0)
            return part(at(option, "parts"), name);
    ck_abort_msg("no option %s with %s", action, where);
    return 0;
}

#define CHOICES                                                                                    \
    KINDS("{'id': 'jeer', 'tags': ['hostile']}, {'id': 'talk'}")                                   \
    "," HOUSES ","                                                                                 \
    "'actions': [{'id': 'sit', 'at': ['inn', 'yard'], 'base': 1, 'minutes': 9, 'if': 'fact:on'},"  \
    " {'id': 'wave', 'target': 'person', 'tags': ['social'], 'base': 1, 'minutes': 9, 'if': "      \
    "'fact:on'},"                                                                                  \
    " {'id': 'natter', 'target': 'person', 'interact': 'talk', 'base': 1, 'minutes': 9, 'if': "    \
    "'fact:on'},"                                                                                  \
    " {'id': 'heckle', 'target': 'person', 'interact': 'jeer', 'base': 1, 'minutes': 9, 'if': "    \
    "'fact:on'}]"

TEST(people_keep_away_from_those_they_resent_and_pick_quarrels_with_them)
{
    World *world = lab(JOIN(CHOICES, PEOPLE("{'id': 'ann', 'grudges': {'bo': 0.5}}")));
    submit(world, "fact", "{'key': 'on', 'value': true}");
    assert_near(factor(world, "sit", "inn", "avoiding bo"), 0.7);
    assert_near(factor(world, "sit", "yard", "avoiding bo"), 0);
    assert_near(factor(world, "wave", "bo", "avoiding bo"), 0.6);
    assert_near(factor(world, "natter", "bo", "avoiding bo"), 0.6);
    assert_near(factor(world, "natter", "cy", "avoiding bo"), 0.7);
    assert_near(factor(world, "heckle", "bo", "a grudge against bo"), 1.5);
    assert_near(factor(world, "heckle", "bo", "avoiding bo"), 0);
    tune(world, NULL, "'avoidFloor': 0.65");
    assert_near(factor(world, "wave", "bo", "avoiding bo"), 0.65);
    give_grudge(world, "ann", "bo", -0.46);
    assert_near(factor(world, "sit", "inn", "avoiding bo"), 0);
}
END_TEST

TEST(a_feud_between_groups_keeps_their_members_apart)
{
    World *world = lab(JOIN(CHOICES, PEOPLE("{'id': 'bo', 'home': 'yard'}")));
    submit(world, "fact", "{'key': 'on', 'value': true}");
    submit(world, "bree.feud", "{'a': 'ash', 'b': 'elm', 'strength': 1}");
    assert_near(factor(world, "sit", "yard", "avoiding bo"), 0.4);
    assert_near(factor(world, "sit", "inn", "avoiding dee"), 0.4);
}
END_TEST
