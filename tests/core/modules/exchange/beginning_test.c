#include "tests/core/modules/exchange/lab.h"
#include <string.h>

#define SIT                                                                                        \
    "'actions': [{'id': 'sit', 'minutes': 60, 'rank': -1}, {'id': 'nap', 'minutes': 60, 'rank': "  \
    "-1, 'tags': ['sleep']}],"

static bool meeting_strikes(World *world)
{
    direct(world, "bo", "sit");
    direct(world, "ann", "sit");
    return count_events(world, "bree:start") == 1;
}

TEST(a_meeting_becomes_an_exchange_by_strike_and_each_ones_talk)
{
    assert_near(
        frequency(JOIN(SIT KINDS("{'id': 'k'}"), CONFIG("'strike': 1")), 20, meeting_strikes), 1);
    assert_near(frequency(JOIN(SIT KINDS("{'id': 'k'}"), CONFIG("'strike': 1, 'talk': 0")), 20,
                          meeting_strikes),
                0);
    /* 0.3 * 2 * 0.5 * 2 */
    ck_assert_double_eq_tol(
        frequency(JOIN(SIT KINDS("{'id': 'k'}"), CONFIG("'strike': 0.3, 'talk': 2"),
                       PEOPLE("{'id': 'ann', 'tune': {'bree': {'talk': 0.5}}}, {'id': 'bo', "
                              "'tune': {'bree': {'talk': 2}}}")),
                  300, meeting_strikes),
        0.6, 0.08);
}
END_TEST

static bool ann_opens(World *world)
{
    ck_assert(meeting_strikes(world));
    return strcmp(text_at(last(world, "bree:start"), "who/0"), "ann") == 0;
}

/* (0.5 + 1) / (1 + 1 + 0) */
TEST(the_more_talkative_is_likelier_to_open)
{
    ck_assert_double_eq_tol(frequency(JOIN(SIT KINDS("{'id': 'k'}"), CONFIG("'strike': 1"),
                                           PEOPLE("{'id': 'ann', 'traits': {'talkative': 1}}, "
                                                  "{'id': 'bo', 'traits': {'talkative': 0}}")),
                                      300, ann_opens),
                            0.75, 0.07);
}
END_TEST

TEST(the_turns_fit_the_time_that_a_meeting_lasts)
{
    World *world =
        lab(JOIN(SIT KINDS("{'id': 'k', 'topics': '*', 'turns': 12}"), CONFIG("'strike': 1")));
    direct(world, "bo", "sit");
    advance(world, 51);
    direct(world, "ann", "sit");
    assert_json(at(last(world, "bree:start"), "turns"), "4");
    assert_json(at(last(world, "bree:start"), "why"), "'meeting'");
}
END_TEST

TEST(nobody_strikes_up_with_a_sleeper_or_someone_in_an_exchange)
{
    World *world = lab(JOIN(SIT KINDS("{'id': 'k', 'turns': 9}"), CONFIG("'strike': 1")));
    direct(world, "dee", "nap");
    ck_assert(meeting_strikes(world));
    direct(world, "cy", "sit");
    ck_assert_uint_eq(count_events(world, "bree:start"), 1);
}
END_TEST

TEST(a_player_is_approached_only_if_the_world_allows_it_and_never_opens)
{
    const char *format = JOIN(SIT KINDS("{'id': 'k'}"), PEOPLE("{'id': 'bo', 'player': true}"),
                              CONFIG("'strike': 1, 'approachPlayers': %s"));
    ck_assert(!meeting_strikes(lab(format, "false")));
    assert_near(frequency(text_of(format, "true"), 20, ann_opens), 1);
}
END_TEST

static json_t *strike(World *world)
{
    return submit(world, "bree.strike", "{'a': 'ann', 'b': 'bo'}");
}

TEST(a_kind_is_struck_up_only_when_its_conditions_hold_and_the_starter_has_the_means)
{
    static const char *const table[][3] = {
        {"'who': ['var.keen']", "setVar", "{'id': 'ann', 'name': 'keen', 'value': 1}"},
        {"'to': ['regard>0.3']", "relations.adjust", "{'a': 'ann', 'b': 'bo', 'by': 0.4}"},
        {"'if': ['fact:feast', 'at:inn']", "fact", "{'key': 'feast', 'value': true}"},
        {"'weight': '= var.keen'", "setVar", "{'id': 'ann', 'name': 'keen', 'value': 1}"},
        {"'gives': 'egg'", "give", "{'id': 'ann', 'item': 'egg'}"},
        {"'teaches': 1", "setSkill", "{'id': 'ann', 'skill': 'lute', 'level': 0.2}"},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        World *world = lab(KINDS("{'id': 'k', %s}"), table[i][0]);
        assert_json(strike(world), "null");
        submit(world, table[i][1], "%s", table[i][2]);
        assert_json(at(strike(world), "kind"), "'k'");
        assert_json(strike(world), "null");
    }
}
END_TEST

static bool strikes_k(World *world)
{
    return strcmp(text_at(strike(world), "kind"), "k") == 0;
}

TEST(a_pressing_need_and_the_knob_quarrels_weigh_on_the_kind_drawn)
{
    /* 1.5 * (1 + 0.5 * 1 * 2) = 3, against 1. */
    ck_assert_double_eq_tol(
        frequency(
            JOIN("'needs': [{'id': 'fun', 'rise': 0, 'start': 0}]," PEOPLE(
                     "{'id': 'ann', 'needs': {'fun': 1}}"),
                 KINDS("{'id': 'k', 'weight': 1.5, 'relieves': {'fun': 0.5}}, {'id': 'other'}")),
            300, strikes_k),
        0.75, 0.07);
    ck_assert_double_eq_tol(
        frequency(JOIN(PEOPLE("{'id': 'ann', 'tune': {'bree': {'quarrels': 0.25}}}"),
                       KINDS("{'id': 'k', 'tags': ['hostile']}, {'id': 'other'}")),
                  300, strikes_k),
        0.2, 0.07);
}
END_TEST

TEST(two_who_stay_together_try_again_at_each_interval_until_one_strikes)
{
    World *world = lab(JOIN(KINDS("{'id': 'k'}"), CONFIG("'again': 10")));
    play(world, "k");
    assert_near(number_at(state_of(world), "mod/bree/pairs/ann|bo/again"), 492);
    advance(world, 15);
    tune(world, NULL, "'strike': 1");
    advance(world, 6);
    assert_json(at(last(world, "bree:start"), "t"), "502");
    assert_json(at(last(world, "bree:start"), "why"), "'again'");
    advance(world, 2);
    submit(world, "go", "{'id': 'bo', 'to': 'yard'}");
    advance(world, 60);
    ck_assert_uint_eq(count_events(world, "bree:start"), 2);
}
END_TEST

TEST(a_newer_wait_replaces_the_older)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'turns': 1}"), CONFIG("'again': 10, 'strike': 1")));
    start(world, "k");
    advance(world, 4);
    start(world, "k");
    advance(world, 12);
    ck_assert_uint_eq(count_events(world, "bree:start"), 3);
    assert_json(at(last(world, "bree:start"), "t"), "494");
}
END_TEST

TEST(an_action_opens_its_kind_with_its_target_for_as_long_as_it_lasts)
{
    World *world =
        lab("'actions': [{'id': 'natter', 'target': 'person', 'interact': 'k', 'minutes': 7, "
            "'rank': -1}]," KINDS("{'id': 'k', 'topics': '*', 'turns': 12}"));
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'natter', 'target': 'cy'}}");
    json_t *started = last(world, "bree:start");
    assert_json(at(started, "who"), "['ann', 'cy']");
    assert_json(at(started, "turns"), "3");
    assert_json(at(started, "why"), "'action'");
}
END_TEST

TEST(an_action_joins_its_targets_group_of_that_kind_and_breaks_up_anything_else)
{
    for (int group = 0; group < 2; group++) {
        World *world = lab("'actions': [{'id': 'natter', 'target': 'person', 'interact': 'k', "
                           "'minutes': 7, 'rank': -1}]," KINDS("{'id': 'k', 'group': %s}"),
                           group ? "true" : "false");
        start(world, "k");
        submit(world, "direct", "{'id': 'cy', 'directive': {'do': 'natter', 'target': 'bo'}}");
        assert_json(at(look(world, "bree.exchange", "{'id': 'bo'}"), "who"), "%s",
                    group ? "['ann', 'bo', 'cy']" : "['cy', 'bo']");
    }
}
END_TEST

TEST(interact_with_prefers_someone_free_and_else_draws_one_away)
{
    const char *format =
        JOIN("'actions': [{'id': 'pay', 'interact': 'k', 'minutes': 30, 'rank': -1%s}]," KINDS(
                 "{'id': 'k', 'turns': 9}"),
             PEOPLE("{'id': 'bo', 'tags': ['clerk']}, {'id': 'cy', 'tags': ['%s']}"));
    World *world = lab(format, "", "clerk");
    direct(world, "ann", "pay");
    ck_assert_uint_eq(count_events(world, "bree:start"), 0);
    for (int clerks = 1; clerks <= 2; clerks++) {
        world =
            lab(format, ", 'interactWith': ['target.is:clerk']", clerks == 2 ? "clerk" : "guest");
        submit(world, "bree.start", "{'kind': 'k', 'a': 'dee', 'b': 'bo'}");
        direct(world, "ann", "pay");
        assert_json(at(last(world, "bree:start"), "who"), "['ann', '%s']",
                    clerks == 2 ? "cy" : "bo");
        ck_assert_uint_eq(count_events(world, "bree:end"), clerks == 1);
    }
}
END_TEST

TEST(another_persons_action_passes_over_a_player)
{
    World *world = lab(JOIN("'actions': [{'id': 'pay', 'interact': 'k', 'interactWith': '= target "
                            "!= `dee`', 'minutes': 30, 'rank': -1}]," KINDS("{'id': 'k'}"),
                            PEOPLE("{'id': 'bo', 'player': true}")));
    submit(world, "bree.start", "{'kind': 'k', 'a': 'cy', 'b': 'dee'}");
    direct(world, "ann", "pay");
    assert_json(at(last(world, "bree:start"), "who"), "['ann', 'cy']");
}
END_TEST

TEST(starting_ignores_conditions_and_takes_everyone_out_of_what_they_were_in)
{
    World *world = lab(KINDS("{'id': 'k', 'who': 'is:king', 'to': 'is:king', 'if': 'is:king'}"));
    start(world, "k");
    submit(world, "bree.start", "{'kind': 'k', 'a': 'cy', 'b': 'bo'}");
    assert_json(at(last(world, "bree:end"), "why"), "'interrupted'");
    assert_json(at(state_of(world), "mod/bree/of"), "{'bo': 'x:2', 'cy': 'x:2'}");
}
END_TEST

TEST(a_greeting_in_passing_works_but_nothing_starts_with_someone_away)
{
    World *world = lab(KINDS("{'id': 'hello', 'turns': 1}"));
    submit(world, "go", "{'id': 'ann', 'to': 'yard'}");
    assert_json(at(start(world, "hello"), "outcome"), "'fine'");
    assert_json(at(last(world, "bree:end"), "why"), "'done'");
    submit(world, "away", "{'id': 'bo', 'until': 900}");
    assert_json(start(world, "hello"), "null");
}
END_TEST

TEST(an_effect_starts_an_exchange_once_its_cause_is_over)
{
    World *world = lab(KINDS(
        "{'id': 'k', 'turns': 1, 'on': {'end': {'then': 'exchange:thanks'}}}, {'id': 'thanks'}"));
    start(world, "k");
    ck_assert_uint_eq(count_events(world, "bree:start"), 2);
    assert_json(at(look(world, "bree.exchange", "{'id': 'bo'}"), "why"), "'effect'");
}
END_TEST

TEST(exchanges_that_start_each_other_without_end_are_cut)
{
    World *world = lab(KINDS("{'id': 'k', 'turns': 1, 'on': {'end': {'then': 'exchange:k'}}}"));
    forget_events(world, false);
    start(world, "k");
    advance(world, 5);
    ck_assert_uint_eq(count_events(world, "runaway"), 1);
    ck_assert_uint_lt(count_events(world, "bree:start"), 10000);
    assert_json(look(world, "bree.exchanges", "{}"), "[]");
}
END_TEST

#define ROMANCE                                                                                    \
    "'actions': [{'id': 'woo', 'target': 'person', 'interact': 'flirt', 'minutes': 9, 'rank': "    \
    "-1},"                                                                                         \
    " {'id': 'mingle', 'interact': 'flirt', 'interactWith': 'target=bo', 'minutes': 9, 'rank': "   \
    "-1}],"                                                                                        \
    "'bree': {'topics': [{'id': 'sweet', 'tags': ['romantic']}], 'kinds': [{'id': 'flirt', "       \
    "'tags': ['romantic'], 'group': true, 'turns': 9},"                                            \
    " {'id': 'wink', 'weight': 0, 'turns': 1, 'on': {'end': {'then': 'exchange:flirt'}}},"         \
    " {'id': 'spar', 'weight': 0, 'base': -2, 'escalates': 'flirt'}, {'id': 'talk', 'weight': 0, " \
    "'topics': '*'}]}," CONFIG("'escalateBase': 10, 'joinChance': 1") ","

TEST(nothing_romantic_reaches_a_child_or_close_kin_by_any_route)
{
    static const char *const barred[] = {
        "{'id': 'bo', 'tags': ['child']}", "{'id': 'bo', 'born': -8000000}",
        "{'id': 'ann', 'born': -30000000}, {'id': 'bo', 'born': -12000000, 'parents': ['ann']}"};
    for (size_t i = 0; i < sizeof barred / sizeof *barred; i++) {
        World *world = lab(ROMANCE PEOPLE("%s"), barred[i]);
        assert_contains(
            refusal(world, "bree.start", "{'kind': 'flirt', 'a': 'ann', 'b': ['cy', 'bo']}"),
            "/b: nothing romantic");
        assert_contains(refusal(world, "bree.start",
                                "{'kind': 'talk', 'a': 'ann', 'b': 'bo', 'topic': 'sweet'}"),
                        "nothing romantic");
        assert_json(strike(world), "null");
        submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'woo', 'target': 'bo'}}");
        direct(world, "ann", "mingle");
        play(world, "wink");
        play(world, "spar");
        play(world, "talk");
        ck_assert_ptr_null(strstr(turns_by(world, "kind"), "flirt"));
        ck_assert_ptr_null(strstr(turns_by(world, "topic"), "sweet"));
        assert_json(
            at(submit(world, "bree.start", "{'kind': 'flirt', 'a': 'ann', 'b': 'cy'}"), "who"),
            "['ann', 'cy', 'dee']");
        assert_json(submit(world, "bree.join", "{'exchange': 'ann', 'id': 'bo'}"), "false");
    }
}
END_TEST

TEST(the_same_routes_are_open_to_two_adults)
{
    World *world = lab(ROMANCE PEOPLE(""));
    tune(world, NULL, "'joinChance': 0");
    assert_json(at(play(world, "wink"), "kind"), "'flirt'");
    assert_json(at(play(world, "spar"), "kind"), "'flirt'");
    assert_json(at(start(world, "talk"), "topic/id"), "'sweet'");
    direct(world, "ann", "mingle");
    assert_json(eval(world, "bo", NULL, "exchange"), "'flirt'");
}
END_TEST

TEST(a_kind_redefined_as_romantic_stops_where_it_is_barred)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k', 'turns': 9}"), PEOPLE("{'id': 'bo', 'tags': ['child']}")));
    start(world, "k");
    submit(world, "define", "{" KINDS("{'id': 'k', 'tags': ['romantic']}") "}");
    advance(world, 2);
    assert_json(at(last(world, "bree:end"), "why"), "'interrupted'");
    ck_assert_uint_eq(count_events(world, "bree:turn"), 1);
}
END_TEST
