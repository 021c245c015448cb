#include "core/modules/relations/relations.h"
#include "tests/support/test.h"
#include <math.h>

#define TRIO "'people': [{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy'}]"

static PersonId who(const World *world, const char *id)
{
    return person_find(world, sym(world, id));
}

static double regard(const World *world, const char *a, const char *b)
{
    return eval_number(world, a, b, "regard");
}

static bool knows(const World *world, const char *a, const char *b)
{
    return relation_find(world, who(world, a), who(world, b)) != NULL;
}

/* Two whose compatibility is just `compatValues`, in a mood of 0.6. */
static World *two_alike(const char *settings, const char *more_of_ann)
{
    return given("{'moduleConfig': {'relations': {'compatSpread': 0 %s}}, 'people': ["
                 "{'id': 'ann', 'values': {'law': 1} %s}, {'id': 'bo', 'values': {'law': 1}},"
                 "{'id': 'cy'}]}",
                 settings, more_of_ann);
}

static void meet(World *world, double minutes)
{
    relations_meet(world, who(world, "ann"), who(world, "bo"), minutes);
}

TEST(regard_is_one_way_and_held_to_its_range)
{
    World *world = given("{'people': [{'id': 'ann', 'regard': {'bo': 0.4}}, {'id': 'bo'}]}");
    assert_near(regard(world, "ann", "bo"), 0.4);
    assert_near(regard(world, "bo", "ann"), 0);
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'bo', 'by': 5}");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'bo', 'by': -0.25}");
    assert_json(look(world, "relations.regard", "{'a': 'ann', 'b': 'bo'}"), "0.75");
}

TEST(only_a_change_with_a_reason_is_an_event_and_it_names_its_input)
{
    World *world = given("{" TRIO "}");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'bo', 'by': 0.9}");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'bo', 'by': 0.3, 'why': 'the loan'}");
    ck_assert_uint_eq(count_events(world, "relations:regard"), 1);
    assert_json(at(events_of(world, "relations:regard"), "0/data"),
                "{'a': 'ann', 'b': 'bo', 'by': 0.1, 'regard': 1, 'why': 'the loan',"
                " 'cause': {'input': 2}}");
}

TEST(an_entered_cause_is_named_until_it_is_left)
{
    World *world = given("{" TRIO "}");
    PersonId ann = who(world, "ann"), bo = who(world, "bo");
    Cause before = cause_enter(world, (Cause){.exchange = 120});
    regard_change(world, ann, bo, 0.1, sym(world, "chat"), (Cause){0});
    cause_enter(world, before);
    regard_change(world, ann, bo, 0.1, sym(world, "chat"), (Cause){0});
    assert_json(at(events_of(world, "relations:regard"), "0/data/cause"), "{'exchange': 'x:120'}");
    assert_json(at(events_of(world, "relations:regard"), "1/data/cause"), "null");
}

TEST(nobody_holds_regard_for_themselves)
{
    World *world = given("{" TRIO "}");
    assert_contains(refusal(world, "relations.adjust", "{'a': 'ann', 'b': 'ann', 'by': 1}"), "/b");
    assert_contains(load_errors("{'people': [{'id': 'ann', 'regard': {'ann': 1}}]}"),
                    "/people/0/regard");
}

TEST(compatibility_is_the_same_both_ways_and_fills_its_spread)
{
    double least = 1, most = -1;
    for (int seed = 0; seed < 100; seed++) {
        World *world = given("{'seed': 's%d', " TRIO "}", seed);
        double compat = eval_number(world, "ann", "bo", "compat");
        assert_near(eval_number(world, "bo", NULL, "compat:ann"), compat);
        least = fmin(least, compat);
        most = fmax(most, compat);
        discard(world);
    }
    ck_assert(least >= -0.6 && least < -0.5 && most > 0.5 && most <= 0.6);
}

TEST(values_that_both_hold_add_to_compatibility)
{
    World *world = given("{'moduleConfig': {'relations': {'compatSpread': 0}}, 'people': ["
                         "{'id': 'ann', 'values': {'law': 0.8, 'art': 0.2, 'kin': 1}},"
                         "{'id': 'bo', 'values': {'law': 0.6, 'art': 0.9, 'gold': 1}}]}");
    assert_near(eval_number(world, "ann", "bo", "compat"), 0.3 * (0.6 + 0.2) / 2);
}

TEST(a_meeting_draws_regard_toward_compatibility)
{
    World *world = two_alike("", "");
    meet(world, 30); /* g = 0.03 × (1 + 0.3 + 0.1) = 0.042, toward 0.55 */
    assert_near(regard(world, "ann", "bo"), 0.0231);
    advance(world, 30);
    meet(world, 30);
    assert_near(regard(world, "bo", "ann"), 0.0231 + 0.042 * (0.55 - 0.0231));
    assert_near(eval_number(world, "ann", "bo", "met"), 2);
    ck_assert_uint_eq(count_events(world, "relations:regard"), 0);
}

TEST(restarting_an_action_earns_no_stretch_of_time_twice)
{
    World *world =
        given("{'moduleConfig': {'relations': {'compatSpread': 0}}, 'places': [{'id': 'inn'}],"
              " 'actions': [{'id': 'sit', 'minutes': 60}, {'id': 'wait', 'minutes': 600, 'base': 1,"
              " 'if': ['trait.patience>0.9']}], 'people': [{'id': 'ann', 'home': 'inn'},"
              " {'id': 'bo', 'home': 'inn', 'traits': {'patience': 1}}]}");
    for (int i = 0; i <= 40; i++) {
        submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'sit'}}");
        advance(world, 0.03);
    }
    assert_near(eval_number(world, "bo", "ann", "met"), 41);
    /* 60 minutes give g = 0.066, toward 0.25, and the one more that is reached gives g = 0.0011. */
    ck_assert_double_eq_tol(regard(world, "bo", "ann"), 0.0165 + 0.0011 * 0.2335, 3e-5);
}

TEST(a_good_deed_repeated_by_an_action_lands_worse_and_a_bad_one_does_not)
{
    World *world = given(
        "{'places': [{'id': 'inn'}], 'relations': {'deeds': [{'id': 'helped', 'regard': 0.1},"
        " {'id': 'mocked', 'regard': -0.1}]}, 'actions': ["
        "{'id': 'help', 'target': 'person', 'minutes': 1, 'deed': 'helped'},"
        "{'id': 'mock', 'target': 'person', 'minutes': 1, 'deed': 'mocked'}], 'people': ["
        "{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'}, {'id': 'cy', 'home': 'inn'}]}");
    const char *order = "{'id': 'ann', 'directive': {'do': '%s', 'target': 'bo'}}";
    double repeats = 0, earned = 0;
    for (int i = 0; i < 20; i++) {
        submit(world, "direct", order, "help");
        advance(world, 1);
        world = restored(world);
        earned += 0.1 * pow(0.5, repeats);
        repeats = (repeats + 1) * exp(-1.0 / 360);
    }
    ck_assert_double_lt(earned, 0.21);
    ck_assert_double_eq_tol(regard(world, "bo", "ann"), earned, 2e-5);
    ck_assert_double_eq_tol(regard(world, "cy", "ann"), 0.4 * earned, 2e-5);
    submit(world, "direct", order, "mock");
    advance(world, 1);
    ck_assert_double_eq_tol(regard(world, "bo", "ann"), earned - 0.1, 2e-5);
}

TEST(the_friendship_knob_applies_after_the_cap_on_a_meeting)
{
    World *world = two_alike("", ", 'tune': {'relations': {'friendship': 2}}");
    meet(world, 120);
    assert_near(regard(world, "bo", "ann"), 0.08 * 0.55);
    assert_near(regard(world, "ann", "bo"), 0.16 * 0.55);
}

TEST(people_busy_at_one_place_meet)
{
    World *world =
        given("{'moduleConfig': {'relations': {'compatSpread': 0}},"
              " 'places': [{'id': 'inn'}], 'actions': [{'id': 'sit', 'minutes': 30, 'base': 1}],"
              " 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'}]}");
    advance(world, 1);
    assert_near(regard(world, "ann", "bo"), 0.033 * 0.25);
    assert_near(regard(world, "bo", "ann"), 0.033 * 0.25);
}

TEST(meetings_attract_the_single_and_well_suited)
{
    World *world = two_alike(", 'compatValues': 0.5", ", 'partner': 'cy'");
    meet(world, 30); /* g = 0.03 × 1.6 */
    assert_near(eval_number(world, "bo", "ann", "attraction"), 0.024);
    assert_near(eval_number(world, "ann", "bo", "attraction"), 0);

    world = two_alike("", "");
    meet(world, 30);
    assert_near(eval_number(world, "bo", "ann", "attraction"), 0);
}

TEST(meetings_store_no_attraction_to_or_in_a_child)
{
    World *world = two_alike(", 'compatValues': 0.9, 'attractAt': -1", ", 'tags': ['child']");
    meet(world, 30);
    assert_near(number_at(state_of(world), "mod/relations/pairs/bo|ann/a"), 0);
    assert_near(number_at(state_of(world), "mod/relations/pairs/ann|bo/a"), 0);
}

TEST(a_sentiment_replaces_its_label_and_passes)
{
    World *world = given("{" TRIO "}");
    submit(world, "relations.sentiment", "{'a': 'ann', 'b': 'bo', 'label': 'kind', 'by': 0.2}");
    submit(world, "relations.sentiment", "{'a': 'ann', 'b': 'bo', 'label': 'kind', 'by': 0.3}");
    submit(world, "relations.sentiment",
           "{'a': 'ann', 'b': 'bo', 'label': 'rude', 'by': -0.1, 'minutes': 60}");
    assert_json(at(events_of(world, "relations:sentiment"), "2/data"),
                "{'a': 'ann', 'b': 'bo', 'label': 'rude', 'by': -0.1, 'until': 60, 'regard': 0.2,"
                " 'cause': {'input': 3}}");
    advance(world, 59);
    assert_near(regard(world, "ann", "bo"), 0.2);
    advance(world, 1);
    assert_near(regard(world, "ann", "bo"), 0.3);
}

TEST(a_fifth_sentiment_puts_out_the_smallest)
{
    World *world = given("{" TRIO "}");
    const double sizes[] = {0.1, -0.3, -0.02, 0.2, 0.05};
    for (int i = 0; i < 5; i++)
        submit(world, "relations.sentiment", "{'a': 'ann', 'b': 'bo', 'label': 'l%d', 'by': %g}", i,
               sizes[i]);
    assert_near(regard(world, "ann", "bo"), 0.05);
}

TEST(regard_fades_toward_nothing_each_midnight)
{
    World *world =
        given("{'people': [{'id': 'ann', 'regard': {'bo': 0.5, 'cy': -0.005}},"
              "{'id': 'bo', 'regard': {'ann': -0.5}, 'tune': {'relations': {'fading': 2}}},"
              "{'id': 'cy'}]}");
    advance(world, 2 * 1440);
    assert_near(regard(world, "ann", "bo"), 0.492);
    assert_near(regard(world, "ann", "cy"), 0);
    assert_near(regard(world, "bo", "ann"), -0.484);
}

TEST(a_faint_record_goes_after_fourteen_days)
{
    World *world =
        given("{'people': [{'id': 'ann', 'partner': 'di', 'regard': {'bo': 0.1, 'cy': 0.2}},"
              "{'id': 'bo', 'regard': {'ann': 0.01}, 'tune': {'relations': {'fading': 2}}},"
              "{'id': 'cy'}, {'id': 'di'}]}");
    submit(world, "relations.sentiment", "{'a': 'cy', 'b': 'bo', 'label': 'odd', 'by': 0.01}");
    advance(world, 7 * 1440);
    ck_assert(!knows(world, "bo", "ann"));
    advance(world, 6 * 1440);
    ck_assert(knows(world, "ann", "bo"));
    advance(world, 1440);
    ck_assert(!knows(world, "ann", "bo"));
    ck_assert(knows(world, "ann", "cy") && knows(world, "ann", "di") && knows(world, "cy", "bo"));
}

TEST(with_forget_at_zero_nobody_is_forgotten)
{
    World *world = two_alike(", 'forget': 0", ", 'regard': {'bo': 0.01}");
    advance(world, 30 * 1440);
    ck_assert(knows(world, "ann", "bo"));
}

TEST(a_full_circle_drops_who_matters_least_but_never_kin_or_a_partner)
{
    World *world = given(
        "{'moduleConfig': {'relations': {'circle': 5}},"
        " 'relations': {'groups': [{'id': 'h', 'kind': 'household', 'members': ['ann', 'kin']}]},"
        " 'people': [{'id': 'ann', 'partner': 'mate', 'attraction': {'crush': 0.5},"
        "             'regard': {'kin': 0.01, 'foe': -0.3, 'pal': 0.2}},"
        " {'id': 'kin'}, {'id': 'mate'}, {'id': 'foe'}, {'id': 'pal'}, {'id': 'crush'}, {'id': "
        "'new'}]}");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'new', 'by': 0.9}");
    ck_assert(!knows(world, "ann", "pal") && knows(world, "ann", "foe") &&
              knows(world, "ann", "crush"));
    submit(world, "tune", "{'module': 'relations', 'values': {'circle': 1}}");
    ck_assert(knows(world, "ann", "kin") && knows(world, "ann", "mate"));
    ck_assert_uint_eq(relations_of(world, who(world, "ann"))->count, 2);
    ck_assert_str_eq(health_over(world, 1, FINDING_BROKEN), "");
}

TEST(of_two_who_matter_as_little_the_longer_unmet_goes)
{
    for (int turn = 0; turn < 2; turn++) {
        const char *first = turn ? "bo" : "cy", *second = turn ? "cy" : "bo";
        World *world =
            given("{'moduleConfig': {'relations': {'circle': 2}},"
                  " 'people': [{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy'}, {'id': 'di'}]}");
        submit(world, "relations.adjust", "{'a': 'ann', 'b': '%s', 'by': 0.1}", first);
        advance(world, 5);
        submit(world, "relations.adjust", "{'a': 'ann', 'b': '%s', 'by': 0.1}", second);
        submit(world, "relations.adjust", "{'a': 'ann', 'b': 'di', 'by': 0.1}");
        ck_assert(!knows(world, "ann", first) && knows(world, "ann", second));
    }
}

TEST(a_departure_leaves_no_record_even_in_a_restored_world)
{
    World *world = restored(
        given("{'relations': {'groups': [{'id': 'g', 'members': ['ann', 'bo']}]},"
              " 'people': [{'id': 'ann', 'partner': 'bo', 'regard': {'bo': 0.5}},"
              " {'id': 'bo', 'regard': {'cy': 0.5}}, {'id': 'cy', 'regard': {'bo': -1}}]}"));
    submit(world, "remove", "{'id': 'bo'}");
    ck_assert_ptr_null(strstr(dumped(at(state_of(world), "mod/relations")), "bo"));
    assert_json(look(world, "relations.members", "{'group': 'g'}"), "['ann']");
    ck_assert_str_eq(health_over(restored(world), 1, FINDING_BROKEN), "");
    ck_assert_str_eq(health_over(world, 1, FINDING_BROKEN), "");
}

TEST(friend_and_foe_include_their_thresholds)
{
    World *world = given("{'people': [{'id': 'ann', 'regard': {'bo': 0.5, 'cy': -0.4}},"
                         "{'id': 'bo', 'regard': {'ann': 0.49, 'cy': -0.39}}, {'id': 'cy'}]}");
    assert_json(eval(world, "ann", "bo", "= friend and foe:cy and not foe"), "true");
    assert_json(eval(world, "bo", "ann", "= friend or foe:cy"), "false");
}

TEST(effects_move_and_set_regard)
{
    World *world =
        given("{'actions': [{'id': 'brood', 'minutes': 10, 'base': 1, 'who': ['is:moody'],"
              " 'then': ['regard:bo-=0.2', 'regard:cy=0.5']}],"
              " 'people': [{'id': 'ann', 'tags': ['moody']}, {'id': 'bo'}, {'id': 'cy'}]}");
    submit(world, "relations.sentiment", "{'a': 'ann', 'b': 'cy', 'label': 'kind', 'by': 0.1}");
    advance(world, 10);
    assert_near(regard(world, "ann", "bo"), -0.2);
    assert_near(regard(world, "ann", "cy"), 0.5);
    ck_assert_str_eq(text_at(events_of(world, "relations:regard"), "0/data/why"), "brood");
}

TEST(regard_scales_a_social_option)
{
    World *world =
        given("{'places': [{'id': 'inn'}], 'actions': [{'id': 'visit', 'minutes': 10,"
              " 'base': 1, 'target': 'person', 'tags': ['social'], 'who': ['is:keen']}],"
              " 'people': [{'id': 'ann', 'home': 'inn', 'tags': ['keen'], 'regard': {'bo': 0.8}},"
              " {'id': 'bo', 'home': 'inn'}]}");
    assert_json(at(look(world, "why", "{'id': 'ann'}"), "picked/parts"), "[['regard', 1.4]]");
}

TEST(a_dropped_sentiment_stops_counting_and_leaves_a_trace)
{
    World *world = given("{" TRIO "}");
    submit(world, "relations.sentiment", "{'a': 'ann', 'b': 'bo', 'label': 'kind', 'by': 0.2}");
    submit(world, "relations.sentiment", "{'a': 'ann', 'b': 'bo', 'label': 'brave', 'by': 0.3}");
    for (int i = 0; i < 2; i++)
        sentiment_drop(world, who(world, "ann"), who(world, "bo"), sym(world, "kind"));
    ck_assert_uint_eq(count_events(world, "relations:sentiment"), 3);
    assert_json(at(events_of(world, "relations:sentiment"), "2/data"),
                "{'a': 'ann', 'b': 'bo', 'label': 'kind', 'by': 0, 'regard': 0.3, 'cause': null}");
}
