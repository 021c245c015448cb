#include "core/modules/town/town.h"
#include "tests/core/modules/town/town_test.h"

/* Ann, a player at the hut, and a well ten minutes off with one rope. */
static World *well(const char *sip)
{
    return given("{'needs': [{'id': 'thirst', 'rise': 0.06, 'start': 0.6}],"
                 " 'places': [{'id': 'hut'}, {'id': 'well', 'slots': {'rope': 1}, 'quality': "
                 "0.5}], 'links': [['hut', 'well', 10]],"
                 " 'actions': [{'id': 'sip', 'at': 'well', 'slot': 'rope', 'minutes': 20, "
                 "'relieves': {'thirst': 0.8} %s}],"
                 " 'people': [{'id': 'ann', 'home': 'hut', 'player': true}, {'id': 'bo', 'home': "
                 "'well', 'player': true}]}",
                 sip);
}

static void direct(World *world, const char *id, const char *more)
{
    submit(world, "direct", "{'id': '%s', 'directive': {'do': 'sip' %s}}", id, more);
}

TEST(an_action_is_walked_to_started_and_finished)
{
    World *world = well(", 'then': ['var.sips+=1']");
    direct(world, "ann", ", 'label': 'drink'");
    assert_json(last_event(world, "directed"), "{'id': 'ann', 'do': 'sip', 'label': 'drink'}");
    assert_json(last_event(world, "set-out"),
                "{'id': 'ann', 'from': 'hut', 'to': 'well', 'for': 'sip', 'end': 10}");
    ck_assert(json_is_null(at(sheet(world, "ann"), "place")));
    advance(world, 30);
    assert_json(last_event(world, "arrive"), "{'id': 'ann', 'place': 'well'}");
    assert_json(last_event(world, "started"),
                "{'id': 'ann', 'action': 'sip', 'place': 'well', 'layer': 'story', 'end': 30}");
    assert_json(last_event(world, "finished"),
                "{'id': 'ann', 'action': 'sip', 'place': 'well', 'frac': 1}");
    assert_near(term(world, "ann", "need.thirst"), 0.6 + 0.03 - 0.4);
    assert_near(term(world, "ann", "var.sips"), 1);
    assert_near(term(world, "ann", "free:well.rope"), 1);
}

TEST(an_action_cut_short_keeps_its_relief_and_practice_but_skips_its_effects)
{
    World *world = well(", 'then': ['var.sips+=1'], 'rates': {'thirst': 0}, 'trains': {'haul': 6}");
    direct(world, "bo", "");
    advance(world, 10);
    assert_near(term(world, "bo", "crowd"), 1);
    submit(world, "direct", "{'id': 'bo', 'directive': null}");
    assert_json(last_event(world, "released"), "{'id': 'bo', 'do': 'sip'}");
    assert_near(number_at(last_event(world, "stopped"), "frac"), 0.5);
    assert_near(term(world, "bo", "need.thirst"), 0.4);
    assert_near(term(world, "bo", "skill.haul"), 0.019801); /* 1 - exp(-0.02) */
    assert_near(term(world, "bo", "var.sips==null"), 1);
    assert_near(term(world, "bo", "crowd"), 0);
    /* q = 0.5: fast 0.875, drifting to 0.8775; slow 0.993875. */
    assert_near(term(world, "bo", "habit:sip"), 0.9356875);
}

TEST(a_ranged_relief_is_its_midpoint_until_the_end)
{
    World *world =
        given("{'needs': [{'id': 'n', 'rise': 0, 'start': 0.8}], 'people': [{'id': 'ann'}],"
              " 'actions': [{'id': 'eat', 'minutes': 10, 'relieves': {'n': [0.2, 0.6]}}]}");
    advance(world, 5);
    assert_near(term(world, "ann", "need.n"), 0.6);
    advance(world, 5);
    double given = 0.8 - term(world, "ann", "need.n");
    ck_assert(given >= 0.2 && given <= 0.6 && given != 0.4);
    double fast = 1 + 0.98 * 0.25 * (given / 0.4 - 1);
    assert_near(term(world, "ann", "habit:eat"), (fast + 1 + 0.05 * (fast - 1)) / 2);
}

TEST(a_slot_taken_meanwhile_fails_the_walker_and_bars_the_place)
{
    World *world = well("");
    direct(world, "ann", "");
    direct(world, "bo", "");
    advance(world, 10);
    assert_contains(text_at(last_event(world, "failed"), "why"), "full");
    submit(world, "remove", "{'id': 'bo'}");
    assert_near(term(world, "ann", "free:well.rope"), 1);
    advance(world, 14);
    assert_contains(text_at(look(world, "why", "{'id': 'ann'}"), "candidates/0/blocked"),
                    "failed there");
    advance(world, 6);
    assert_doing(world, "ann", "sip");
}

TEST(a_walk_cut_short_ends_at_the_nearer_end)
{
    for (int minutes = 5; minutes <= 6; minutes++) {
        World *world = well("");
        direct(world, "ann", "");
        advance(world, minutes);
        submit(world, "direct", "{'id': 'ann'}");
        assert_place(world, "ann", minutes == 5 ? "hut" : "well");
    }
}

TEST(a_directive_fills_until_it_lapses_and_relieves_once)
{
    World *world = well("");
    direct(world, "bo", ", 'until': 100");
    advance(world, 100);
    ck_assert_uint_eq(count_events(world, "finished"), 1);
    assert_near(term(world, "bo", "need.thirst"), 0.6 + 0.1 - 0.4);
    assert_doing(world, "bo", "wait");
    ck_assert(json_is_true(at(sheet(world, "bo"), "directive/done")));
}

TEST(a_repeating_directive_that_does_not_fill_is_cut_when_it_lapses)
{
    World *world = well(", 'fill': false");
    direct(world, "bo", ", 'until': 50, 'repeat': true");
    advance(world, 60);
    ck_assert_uint_eq(count_events(world, "finished"), 2);
    assert_near(number_at(last_event(world, "stopped"), "frac"), 0.5);
}

TEST(with_under_five_minutes_left_an_action_takes_five)
{
    World *world = well("");
    direct(world, "bo", ", 'until': 3");
    assert_near(number_at(last_event(world, "started"), "end"), 5);
}

TEST(a_report_completes_or_fails_the_doing)
{
    World *world = well(", 'then': 'money+=3'");
    direct(world, "ann", "");
    submit(world, "report", "{'id': 'ann', 'outcome': 'done'}");
    assert_place(world, "ann", "well");
    submit(world, "report", "{'id': 'ann', 'outcome': 'done'}");
    assert_near(term(world, "ann", "need.thirst"), 0.2);
    assert_near(term(world, "ann", "money"), 3);

    direct(world, "bo", ", 'repeat': true");
    submit(world, "report", "{'id': 'bo', 'outcome': 'failed', 'reason': 'frayed'}");
    ck_assert_str_eq(text_at(last_event(world, "failed"), "why"), "frayed");
    assert_doing(world, "bo", "wait");
}

TEST(past_ten_failures_at_one_instant_they_wait)
{
    World *world = given("{'config': {'backoff': 0}, 'actions': [{'id': 'hum', 'minutes': 9, "
                         "'base': 1}], 'people': [{'id': 'ann'}]}");
    for (int i = 0; i < 11; i++) {
        assert_doing(world, "ann", "hum");
        submit(world, "report", "{'id': 'ann', 'outcome': 'failed'}");
    }
    assert_doing(world, "ann", "wait");
    advance(world, 20);
    assert_doing(world, "ann", "hum");
}

TEST(an_action_that_takes_no_time_cannot_hang_the_world)
{
    World *world = given("{'actions': [{'id': 'blink', 'minutes': 0, 'base': 1}]}");
    forget_events(world, false);
    submit(world, "person", "{'id': 'ann'}");
    ck_assert_uint_eq(count_events(world, "runaway"), 1);
    assert_doing(world, "ann", "wait");
}

TEST(someone_away_is_out_of_play_and_returns_rested)
{
    World *world = well("");
    direct(world, "bo", "");
    submit(world, "away", "{'id': 'bo', 'until': 600, 'summary': 'at sea', 'place': 'hut'}");
    assert_near(term(world, "ann", "free:well.rope"), 1);
    ck_assert_uint_eq(world_population(world), 1);
    ck_assert_uint_eq(json_array_size(look(world, "people", "{}")), 1);
    assert_contains(refusal(world, "go", "{'id': 'bo', 'to': 'hut'}"), "away");
    advance(world, 600);
    ck_assert_str_eq(text_at(last_event(world, "back"), "summary"), "at sea");
    assert_place(world, "bo", "hut");
    assert_near(term(world, "bo", "need.thirst"), 0.4);
    ck_assert_uint_eq(world_population(world), 2);
}

TEST(someone_held_waits_until_every_hold_is_released)
{
    World *world =
        given("{'actions': [{'id': 'hum', 'minutes': 9, 'base': 1}], 'people': [{'id': 'ann'}]}");
    PersonId ann = person_find(world, sym(world, "ann"));
    person_hold(world, ann, sym(world, "fight"), false);
    person_hold(world, ann, sym(world, "down"), false);
    assert_doing(world, "ann", "hum");
    advance(world, 100);
    person_release(world, ann, sym(world, "fight"));
    advance(world, 0);
    assert_doing(world, "ann", "wait");
    person_release(world, ann, sym(world, "down"));
    advance(world, 0);
    assert_doing(world, "ann", "hum");
}

TEST(retuning_needs_leaves_the_past_at_the_old_pace)
{
    World *world = well("");
    advance(world, 60);
    submit(world, "tune", "{'module': 'core', 'values': {'needs': 2}}");
    submit(world, "tune", "{'module': 'core', 'values': {'needs': 0.25}, 'person': 'bo'}");
    advance(world, 60);
    assert_near(json_number_value(look(world, "needOf", "{'id': 'ann', 'need': 'thirst'}")), 0.78);
    assert_near(term(world, "bo", "need.thirst"), 0.69);
}

TEST(habits_stay_within_their_bounds_and_their_number)
{
    json_t *definition = parsed("{'actions': [], 'people': [{'id': 'ann'}]}");
    for (int i = 0; i < 100; i++)
        json_array_append(at(definition, "actions"), parsed("{'id': 'a%d', 'minutes': 9}", i));
    World *world = given_json(definition);
    for (int i = 0; i < 100; i++)
        submit(world, "reward", "{'id': 'ann', 'action': 'a%d', 'amount': %g}", i, 20 - i * 0.2);
    ck_assert_uint_eq(json_object_size(at(sheet(world, "ann"), "habits")), 64);
    assert_near(term(world, "ann", "habit:a0"), 4);
    assert_near(term(world, "ann", "habit:a99"), 1);
}
