/* Escalating, calming, stepping in, walking off, witnesses and fights. */
#include "tests/core/modules/exchange/lab.h"
#include <string.h>

/* Ann's words land sour; anything else lands fine. */
#define JAB(more) "{'id': 'jab', 'turns': 4, 'knack': '= if(person == `ann`, -2, 0)'" more "}"
#define TO_ARGUE                                                                                   \
    JAB(", 'escalates': 'argue'") ", {'id': 'argue', 'tags': ['hostile'], 'base': -1, 'turns': 3}"
#define FLAT "'regardWeight': 0, 'grudgeWeight': 0, "

TEST(a_sour_turn_answered_harder_becomes_the_next_kind_led_by_the_one_hurt)
{
    World *world = lab(JOIN(KINDS(TO_ARGUE), CONFIG("'escalateBase': 1")));
    json_t *end = play(world, "jab");
    assert_json(last(world, "bree:escalated"),
                "{'id': 'x:1', 'from': 'jab', 'to': 'argue', 'by': 'bo', 'against': 'ann', "
                "'about': 'ann`s jab', 'because': %lld}",
                last_seq(world, "bree:start"));
    ck_assert_str_eq(turns_by(world, "kind"), "jab argue argue argue");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo ann bo");
    assert_json(at(end, "first"), "'jab'");
    assert_json(at(end, "by"), "'bo'");
    assert_json(at(start(world, "argue"), "by"), "'ann'");
}
END_TEST

TEST(an_awkward_turn_gets_no_reaction)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'base': -1.75, 'escalates': 'k'}"),
                            CONFIG("'escalateBase': 1, 'leaveBase': 1")));
    assert_json(at(play(world, "k"), "why"), "'done'");
    ck_assert_uint_eq(count_events(world, "bree:escalated"), 0);
}
END_TEST

TEST(kinds_that_escalate_in_a_ring_still_end)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k', 'base': -2, 'escalates': 'k'}"), CONFIG("'escalateBase': 1")));
    assert_json(at(play(world, "k"), "why"), "'done'");
    ck_assert_uint_eq(count_events(world, "bree:escalated"), 8);
    ck_assert_uint_eq(count_events(world, "bree:witnessed"), 2);
}
END_TEST

static bool escalates(World *world)
{
    submit(world, "mind.feel", "{'id': 'bo', 'feeling': 'grief'}");
    start(world, "jab");
    return count_events(world, "bree:escalated");
}

/* 0.25 + 0.5 * 0.4 + 0.5 * 0.1035 + 0.6 * 0.5 - 0.5 * 0.4 = 0.60175 */
TEST(the_chance_of_escalating_follows_temper_stress_grudge_regard_the_knob_and_the_kind)
{
    const char *format =
        JOIN(KINDS(JAB(", 'escalates': 'jab', 'escalation': '= if(person == `bo`, %g, 0)'")),
             CONFIG(FLAT "'escalateBase': 0.25"),
             PEOPLE("{'id': 'bo', 'traits': {'temper': 0.7}, 'grudges': {'ann': 0.5}, 'regard': "
                    "{'ann': 0.4}, 'tune': {'bree': {'escalation': %g}}}"));
    ck_assert_double_eq_tol(frequency(text_of(format, 1.0, 1.0), 400, escalates), 0.602, 0.07);
    assert_near(frequency(text_of(format, 1.0, 1.662), 100, escalates), 1);
    assert_near(frequency(text_of(format, 1.662, 1.0), 100, escalates), 1);
    assert_near(frequency(text_of(format, 9.0, 0.0), 20, escalates), 0);
}
END_TEST

TEST(a_calm_word_lets_it_go_on_as_it_was)
{
    World *world = lab(JOIN(KINDS(TO_ARGUE), CONFIG("'escalateBase': 1, 'calmBase': 1")));
    assert_json(at(play(world, "jab"), "kind"), "'jab'");
    ck_assert_str_eq(turns_by(world, "step"), "open calm reply more calm back");
    ck_assert_str_eq(turns_by(world, "who"), "ann ann bo ann ann bo");
}
END_TEST

static bool second_step_is(World *world, const char *step)
{
    start(world, "jab");
    advance(world, 2);
    return strcmp(text_at(last(world, "bree:turn"), "step"), step) == 0;
}

static bool calms(World *world)
{
    return second_step_is(world, "calm");
}

/* 0.1 + 0.6 * 0.8 + 0.3 * 0.5 */
TEST(the_chance_of_calming_follows_the_speakers_patience_and_regard)
{
    ck_assert_double_eq_tol(
        frequency(JOIN(KINDS(TO_ARGUE), CONFIG("'escalateBase': 1, 'calmBase': 0.1"),
                       PEOPLE("{'id': 'ann', 'traits': {'patience': 0.8}, 'regard': {'bo': 0.5}}")),
                  400, calms),
        0.73, 0.06);
}
END_TEST

/* Ann's grudge eases by 0.1 * (0.5 + 1); Bo's by 0.1 * (0.5 + 0.5), to nothing. */
TEST(whoever_likes_one_of_them_most_steps_in_and_it_is_over)
{
    World *world =
        lab(JOIN(KINDS(JAB(", 'escalates': 'jab', 'grudge': 0")),
                 CONFIG(FLAT "'escalateBase': 1, 'stepInFrom': 0.2, 'stepInBase': 1, 'fade': 0"),
                 PEOPLE("{'id': 'ann', 'grudges': {'bo': 0.4}, 'traits': {'forgiveness': 1}}, "
                        "{'id': 'bo', 'grudges': {'ann': 0.1}},"
                        "{'id': 'cy', 'regard': {'bo': 0.3}}, {'id': 'dee', 'regard': {'ann': "
                        "0.4}}, {'id': 'eve', 'home': 'yard', 'regard': {'ann': 1}}")));
    json_t *end = play(world, "jab");
    assert_json(at(end, "why"), "'stepped in'");
    assert_json(at(end, "mediator"), "'dee'");
    ck_assert_str_eq(turns_by(world, "step"), "open step_in");
    ck_assert_str_eq(turns_by(world, "who"), "ann dee");
    assert_near(regard(world, "ann", "dee"), 0.03);
    assert_near(regard(world, "bo", "dee"), 0.03);
    assert_near(grudge(world, "ann", "bo"), 0.25);
    assert_json(last(world, "bree:mended"),
                "{'id': 'bo', 'with': 'ann', 'was': 0.1, 'why': "
                "'stepped in', 'cause': {'exchange': 'x:1'}, 'because': %lld}",
                last_seq(world, "bree:start"));
}
END_TEST

static bool someone_steps_in(World *world)
{
    return second_step_is(world, "step_in");
}

/* 0.05 + 0.5 * 0.4 + 0.3 * 0.8 */
TEST(the_chance_of_stepping_in_follows_regard_and_courage)
{
    const char *format =
        JOIN(KINDS(TO_ARGUE), CONFIG("'escalateBase': 1, 'stepInFrom': 0.2"),
             PEOPLE("{'id': 'cy', 'traits': {'courage': 0.9}, 'regard': {'bo': %g}}"));
    ck_assert_double_eq_tol(frequency(text_of(format, 0.4), 400, someone_steps_in), 0.49, 0.07);
    assert_near(frequency(text_of(format, 0.19), 30, someone_steps_in), 0);
}
END_TEST

TEST(in_a_crowd_only_so_many_are_considered_for_stepping_in)
{
    const char *crowd = "{'id': 'cy', 'regard': {'bo': 1}}";
    for (int i = 4; i < 128; i++)
        crowd = text_of("%s, {'id': 'p%d'}", crowd, i);
    const char *format = JOIN(KINDS(TO_ARGUE), PEOPLE("%s"),
                              CONFIG("'escalateBase': 1, 'stepInFrom': 0.2, 'stepInBase': 1"));
    /* 64 of 128. */
    ck_assert_double_eq_tol(frequency(text_of(format, crowd), 60, someone_steps_in), 0.5, 0.2);
}
END_TEST

TEST(whoever_walks_off_is_snubbed_and_thinks_less_of_the_other)
{
    World *world = lab(JOIN(KINDS(JAB(", 'on': {'left': {'then': 'var.off=(data.left)'}}")),
                            CONFIG("'leaveBase': 1")));
    json_t *end = play(world, "jab");
    assert_json(at(end, "why"), "'left'");
    assert_json(at(end, "left"), "'bo'");
    ck_assert_str_eq(turns_by(world, "step"), "open leave");
    assert_near(regard(world, "bo", "ann"), -0.03 - 0.03);
    assert_json(
        eval(world, "bo", "ann", "= felt:snubbed and var.off == 'bo' and not target.felt:snubbed"),
        "true");
}
END_TEST

static bool walks_off(World *world)
{
    return second_step_is(world, "leave");
}

/* 0.3 + 0.35 * 0.8 - 0.3 * 0.5 */
TEST(the_chance_of_walking_off_follows_temper_regard_and_earlier_sour_turns)
{
    ck_assert_double_eq_tol(
        frequency(JOIN(KINDS(JAB("")), CONFIG(FLAT "'leaveBase': 0.3"),
                       PEOPLE("{'id': 'bo', 'traits': {'temper': 0.8}, 'regard': {'ann': 0.5}}")),
                  400, walks_off),
        0.43, 0.07);
    World *world =
        lab(JOIN(KINDS(JAB("")), CONFIG("'leaveBase': 0, 'leaveTemper': 0, 'leaveSour': 1")));
    play(world, "jab");
    ck_assert_str_eq(turns_by(world, "step"), "open reply more leave");
}
END_TEST

TEST(nobody_walks_off_from_a_group_and_a_quarrel_narrows_it_to_the_two)
{
    World *world = lab(JOIN(KINDS(TO_ARGUE), CONFIG("'leaveBase': 1")));
    submit(world, "bree.start", "{'kind': 'jab', 'a': 'ann', 'b': ['bo', 'cy']}");
    advance(world, 10);
    assert_json(at(last(world, "bree:end"), "why"), "'done'");
    forget_events(world, true);
    tune(world, NULL, "'escalateBase': 10");
    assert_json(
        at(submit(world, "bree.start", "{'kind': 'jab', 'a': 'ann', 'b': ['bo', 'cy']}"), "who"),
        "['bo', 'ann']");
    assert_json(last(world, "bree:parted"), "{'id': 'x:2', 'who': 'cy'}");
    assert_json(eval(world, "cy", NULL, "= exchange == null and knows:did:bo:argue"), "true");
}
END_TEST

#define SCENE                                                                                      \
    "'places': [{'id': 'inn', 'region': 'town'}, {'id': 'yard', 'region': 'town'}, {'id': 'bar', " \
    "'in': 'inn'}, {'id': 'farm'}],"                                                               \
    "'actions': [{'id': 'nap', 'minutes': 60, 'rank': -1, 'tags': ['sleep']}]," PEOPLE(            \
        "{'id': 'ann', 'home': 'bar'}, {'id': 'bo', 'home': 'bar'}, {'id': 'cy', 'home': 'bar'}, " \
        "{'id': 'dee', 'regard': {'ann': 0.5}},"                                                   \
        "{'id': 'eve', 'home': 'yard'}, {'id': 'fay', 'home': 'farm'}, {'id': 'gus', 'home': "     \
        "'bar'}")

static const char *witnesses_of(const char *kind, const char *rule)
{
    World *world =
        lab(SCENE ", 'bree': {'kinds': [{'id': 'k', %s}], 'witnesses': {%s}}", kind, rule);
    submit(world, "direct", "{'id': 'gus', 'directive': {'do': 'nap'}}");
    play(world, "k");
    const char *seen = "";
    for (const char *const *id =
             (const char *const[]){"ann", "bo", "cy", "dee", "eve", "fay", "gus", NULL};
         *id; id++)
        if (term(world, *id, NULL, "knows:did:ann:k"))
            seen = text_of("%s%s ", seen, *id);
    return seen;
}

TEST(those_about_and_awake_see_an_exchange_that_ends_sour)
{
    ck_assert_str_eq(witnesses_of("'base': -2", ""), "cy dee ");
    ck_assert_str_eq(witnesses_of("'base': -1.75", ""), "");
    ck_assert_str_eq(witnesses_of("'base': -2, 'seen': false", ""), "");
    ck_assert_str_eq(witnesses_of("'base': -2", "'within': 'place'"), "cy ");
    ck_assert_str_eq(witnesses_of("'base': -2", "'within': 'region'"), "cy dee eve ");
    ck_assert_str_eq(witnesses_of("'base': -2", "'if': ['regard>0.3']"), "dee ");
}
END_TEST

TEST(a_witness_believes_remembers_feels_and_thinks_less_of_the_troublemaker_once_a_kind)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k', 'base': -4}"), PEOPLE("{'id': 'dee', 'home': 'yard'}")));
    play(world, "k");
    submit(world, "bree.witnessed", "{'exchange': 'x:1', 'ids': ['cy', 'bo']}");
    ck_assert_uint_eq(count_events(world, "bree:witnessed"), 1);
    assert_json(last(world, "bree:witnessed"),
                "{'id': 'cy', 'exchange': 'x:1', 'actor': 'ann', 'kind': 'k', 'against': 'bo', "
                "'because': %lld}",
                last_seq(world, "bree:start"));
    json_t *belief = look(world, "mind.belief", "{'id': 'cy', 'key': 'did:ann:k'}");
    assert_json(at(belief, "v"), "'bo'");
    assert_json(at(belief, "src"), "'saw'");
    assert_near(number_at(belief, "str"), 0.8);
    assert_json(at(look(world, "mind.memories", "{'id': 'cy'}"), "0/k"), "'saw:k'");
    assert_json(at(look(world, "mind.memories", "{'id': 'cy'}"), "0/imp"), "3");
    assert_near(term(world, "cy", NULL, "felt:saw_row"), 1);
    assert_near(regard(world, "cy", "ann"), 0.5 * -0.08);

    world = restored(world);
    submit(world, "bree.witnessed", "{'exchange': 'x:1', 'ids': ['cy', 'dee']}");
    assert_near(regard(world, "cy", "ann"), -0.04);
    assert_near(regard(world, "dee", "ann"), -0.04);
    tune(world, NULL, "'recent': 0");
    assert_contains(refusal(world, "bree.witnessed", "{'exchange': 'x:1', 'ids': ['dee']}"),
                    "among the recent");
}
END_TEST

TEST(a_crime_is_witnessed_as_it_breaks_out_by_the_other_too)
{
    World *world = lab(
        "'gossip': {'crimes': [{'kind': 'brawl', 'severity': 0.3}]}, 'moduleConfig': {'gossip': "
        "{'recognizeStranger': 1}}," KINDS("{'id': 'k', 'base': -4, 'crime': 'brawl'}"));
    start(world, "k");
    ck_assert_uint_eq(count_events(world, "gossip:witnessed"), 3);
    assert_json(eval(world, "bo", NULL, "believes:did:ann:brawl"), "'bo'");
    advance(world, 5);
    ck_assert_uint_eq(count_events(world, "gossip:witnessed"), 3);
    ck_assert_uint_eq(count_events(world, "bree:witnessed"), 0);
}
END_TEST

TEST(a_fight_sets_two_households_feuding_if_the_world_says_so)
{
    World *world =
        lab("'relations': {'groups': [{'id': 'ash', 'kind': 'household', 'members': ['ann', "
            "'cy']}, {'id': 'elm', 'kind': 'household', 'members': ['bo', 'dee']}]}," KINDS(
                "{'id': 'fight', 'turns': 1}, {'id': 'k', 'base': -4, 'turns': 1}"));
    start(world, "fight");
    tune(world, NULL, "'feudSpread': 0.2");
    start(world, "k");
    assert_json(look(world, "bree.feuds", "{}"), "[]");
    start(world, "fight");
    start(world, "fight");
    assert_near(term(world, "cy", "dee", "feud"), 0.4);
}
END_TEST

#define STAND "'walkOff': 0"

/* Ann has all the might, so she lands every blow, and each hurts 0.1. */
#define RING(harm, bree, bo)                                                                       \
    KINDS("{'id': 'fight', 'base': -4}")                                                           \
    ", 'harm': {'wounds': [{'id': 'bruise', 'course': 'ache'}],"                                   \
    " 'courses': [{'id': 'ache', 'again': 'worsen', 'phases': [{'id': 'sore', 'minutes': "         \
    "600}]}]},"                                                                                    \
    "'moduleConfig': {'harm': {'might': '= person == `ann`', 'blowSpread': 0, " harm               \
    "}, 'bree': {" bree "}}," PEOPLE(bo)

TEST(a_fight_by_numbers_goes_blow_by_blow_until_one_yields)
{
    World *world = lab(RING(STAND, "", ""));
    start(world, "fight");
    assert_json(
        at(last(world, "bree:turn"), "harm"),
        "{'id': 'h:1', 'by': 'ann', 'to': 'bo', 'kind': 'blunt', 'severity': 0.1, 'hurt': 0.1}");
    assert_near(grudge(world, "bo", "ann"), 0.15);
    assert_json(at(last(world, "bree:grudge"), "cause"), "{'exchange': 'x:1'}");
    assert_json(at(state_of(world), "people/bo/holds"), "['fight']");
    advance(world, 20);
    ck_assert_str_eq(turns_by(world, "harm/hurt"), "0.1 0.2 0.3 0.4 0.5");
    assert_json(at(last(world, "bree:end"), "why"), "'yielded'");
    ck_assert_uint_eq(json_array_size(at(state_of(world), "people/bo/holds")), 0);
}
END_TEST

TEST(a_fight_also_ends_when_one_is_down_or_off_or_someone_steps_in_or_the_blows_run_out)
{
    World *world = lab(RING(STAND ", 'fist': 0.8", "", ""));
    assert_json(at(play(world, "fight"), "why"), "'down'");
    assert_json(start(world, "fight"), "null");
    assert_json(at(play(lab(RING("'fist': 0.4999, 'walkOff': 1", "", "")), "fight"), "left"),
                "'bo'");
    assert_json(at(play(lab(RING(STAND, "'stepInFrom': 0.2, 'stepInBase': 1",
                                 "{'id': 'cy', 'regard': {'bo': 0.5}}")),
                        "fight"),
                   "mediator"),
                "'cy'");
    assert_json(at(play(lab(RING(STAND ", 'blows': 3", "", "")), "fight"), "n"), "3");
}
END_TEST

TEST(someone_struck_down_drops_out_of_their_exchange)
{
    World *world = lab(RING(STAND, "", ""));
    submit(world, "define", "{" KINDS("{'id': 'k'}") "}");
    start(world, "k");
    submit(world, "harm.deal", "{'to': 'bo', 'severity': 0.9}");
    assert_json(at(last(world, "bree:end"), "why"), "'parted'");
}
END_TEST
