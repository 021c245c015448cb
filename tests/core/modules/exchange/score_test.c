#include "tests/core/modules/exchange/lab.h"
#include <math.h>

static json_t *weigh(const World *world, const char *more)
{
    return look(world, "bree.weigh", "{'kind': 'k', 'speaker': 'ann', 'listener': 'bo'%s}", more);
}

static double weighed(const World *world, const char *name)
{
    return part(at(weigh(world, ""), "parts"), name);
}

TEST(a_score_falls_on_the_scale_at_its_least_value)
{
    static const struct {
        const char *score, *outcome;
    } table[] = {
        {"9", "warm"},         {"2", "warm"},     {"1.999999", "good"},     {"0.75", "good"},
        {"0.749999", "fine"},  {"-0.75", "fine"}, {"-0.750001", "awkward"}, {"-1.75", "awkward"},
        {"-1.750001", "sour"}, {"-3", "sour"},    {"-3.000001", "row"}};
    World *world = given("{}");
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        assert_json(look(world, "bree.outcome", "{'score': %s}", table[i].score), "'%s'",
                    table[i].outcome);
}
END_TEST

/* base + 2 * regard + 1.5 * (humor - 0.5) * 2 - 3 * grudge */
TEST(scores_and_outcomes_match_a_table_worked_by_hand)
{
    static const struct {
        double base, regard, humor, grudge, score;
        const char *outcome;
    } table[] = {
        {0.25, 0.5, 0.9, 0, 2.45, "warm"},  {0.25, 0.3, 0.5, 0, 0.85, "good"},
        {0.25, 0, 0.3, 0, -0.35, "fine"},   {0, -0.2, 0.5, 0.2, -1, "awkward"},
        {-1, -0.1, 0.4, 0.3, -2.4, "sour"}, {-2.5, -0.3, 0.5, 0.1, -3.4, "row"},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        World *world = lab(JOIN(KINDS("{'id': 'k', 'base': %g, 'traits': {'humor': 1.5}}"),
                                PEOPLE("{'id': 'bo', 'regard': {'ann': %g}, 'traits': {'humor': "
                                       "%g}, 'grudges': {'ann': %g}}")),
                           table[i].base, table[i].regard, table[i].humor, table[i].grudge);
        assert_near(number_at(weigh(world, ""), "score"), table[i].score);
        ck_assert_str_eq(text_at(weigh(world, ""), "outcome"), table[i].outcome);
        assert_near(number_at(start(world, "k"), "score"), table[i].score);
        ck_assert_str_eq(turns_by(world, "landed"), table[i].outcome);
    }
}
END_TEST

TEST(weighing_lists_the_parts_in_order_and_drops_zeros_but_the_base)
{
    World *world =
        lab("'speech': {'approaches': [{'id': 'coax', 'base': 0.25, 'lands': [{'if': "
            "['person=bo'], 'by': 0.5}]}]},"
            "'bree': {'kinds': [{'id': 'k', 'approach': 'coax', 'lands': [{'if': ['person=bo'], "
            "'by': -0.1}, {'if': ['person=ann'], 'by': 9}],"
            " 'knack': [{'if': ['person=ann', 'target=bo'], 'by': 0.3}], 'traits': {'temper': -1}, "
            "'skill': {'warmth': 2}}],"
            " 'topics': [{'id': 't', 'fit': [{'if': ['person=bo'], 'by': 0.4}]}], 'manners': "
            "[{'id': 'm', 'lands': [{'if': ['person=bo'], 'by': -0.75}]}]}," PEOPLE(
                "{'id': 'ann', 'traits': {'warmth': 0.6, 'temper': 0}}, {'id': 'bo', 'traits': "
                "{'temper': 0.8, 'warmth': 0}, 'regard': {'ann': 0.3}}"));
    assert_json(
        weigh(world, ", 'topic': 't'"),
        "{'score': 1, 'outcome': 'good', 'parts': [['base', 0], ['lands', -0.1], ['approach', "
        "0.75], ['knack', 0.3],"
        " ['traits', -0.6], ['skill', 0.4], ['regard', 0.6], ['topic', 0.4], ['manner', -0.75]]}");
}
END_TEST

/* Urgency is 0.64^1.5 = 0.512, so bo's mood is 0.6 - 0.3 - 2 * 0.25 * 0.512 = 0.044, and the
 * others' 0.6. Grief leaves stress of 0.15 * 0.6 + 0.15 * 0.15 * 0.6 = 0.1035. */
TEST(the_listeners_mood_stress_and_need_and_the_rooms_mood_count)
{
    World *world = lab(JOIN("'needs': [{'id': 'company', 'rise': 0, 'start': 0}]," KINDS(
                                "{'id': 'k', 'relieves': {'company': 0.25}}"),
                            PEOPLE("{'id': 'bo', 'needs': {'company': 0.64}}"),
                            CONFIG("'moodWeight': 1, 'stressWeight': 1, 'roomWeight': 0.5")));
    submit(world, "mind.feel", "{'id': 'bo', 'feeling': 'grief'}");
    assert_near(weighed(world, "mood"), -0.912);
    assert_near(weighed(world, "stress"), -0.1035);
    assert_near(weighed(world, "need"), 0.256);
    assert_near(weighed(world, "room"), 0.5 * ((3 * 0.6 + 0.044) / 4 - 0.5) * 2);
    assert_near(part(at(weigh(world, ", 'place': 'yard'"), "parts"), "room"), 0);
}
END_TEST

TEST(compatibility_counts_by_its_weight)
{
    World *world = lab(KINDS("{'id': 'k'}") ", 'moduleConfig': {'relations': {'compatSpread': 0}, "
                                            "'bree': {'compatWeight': 2}}," PEOPLE(
                                                "{'id': 'ann', 'values': {'art': 0.5}}, {'id': "
                                                "'bo', 'values': {'art': 1}}"));
    assert_near(weighed(world, "compat"), 2 * 0.3 * 0.5);
}
END_TEST

TEST(attraction_counts_only_in_a_romantic_kind)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k'}"), PEOPLE("{'id': 'bo', 'attraction': {'ann': 0.4}}")));
    assert_near(weighed(world, "attraction"), 0);
    submit(world, "define", "{" KINDS("{'id': 'k', 'tags': ['romantic']}") "}");
    assert_near(weighed(world, "attraction"), 1.2);
}
END_TEST

TEST(the_stronger_of_a_grudge_and_a_feud_counts)
{
    World *world = lab(KINDS("{'id': 'k'}"));
    give_grudge(world, "bo", "ann", 0.2);
    give_grudge(world, "ann", "bo", 0.4);
    assert_near(weighed(world, "grudge"), -0.6);
    submit(world, "bree.feud", "{'a': 'ann', 'b': 'bo', 'strength': 0.3}");
    assert_near(weighed(world, "grudge"), -0.9);
}
END_TEST

TEST(a_row_weighs_on_what_follows_and_wears_off)
{
    World *world = lab(KINDS("{'id': 'k'}, {'id': 'slap', 'base': -4, 'turns': 1}"));
    assert_json(eval(world, "ann", "bo", "rowed"), "null");
    play(world, "slap");
    assert_near(weighed(world, "row"), -2);
    advance(world, 1440);
    assert_near(weighed(world, "row"), -0.735759);
    assert_near(term(world, "bo", "ann", "rowed"), 1440);
}
END_TEST

TEST(rules_read_what_is_being_said)
{
    World *world =
        lab("'bree': {'topics': [{'id': 'here', 'from': 'place'}], 'kinds': [{'id': 'k', 'lands': ["
            "{'if': ['data.kind=k'], 'by': 1}, {'if': ['data.step=reply'], 'by': 2}, {'if': "
            "['data.topic=here'], 'by': 4},"
            "{'if': ['data.subject=inn'], 'by': 8}]}]}");
    assert_near(number_at(weigh(world, ""), "score"), 1);
    assert_near(number_at(weigh(world, ", 'step': 'reply', 'topic': 'here'"), "score"), 15);
    assert_near(number_at(weigh(world, ", 'topic': 'here', 'subject': 'yard'"), "score"), 5);
}
END_TEST

TEST(a_role_is_read_from_the_term_it_is_mapped_to)
{
    World *world = lab(PEOPLE(
        "{'id': 'ann', 'traits': {'wit': 0.9, 'humor': 0.1, 'temper': 0.7, "
        "'warmth': 0.8}}") ", 'config': {'traitDefault': 0.4}," CONFIG("'traits': {'humor': "
                                                                       "'trait.wit', 'warmth': "
                                                                       "null, 'courage': '= "
                                                                       "nature.courage + 0.1'}"));
    assert_json(look(world, "bree.nature", "{'person': 'ann', 'role': 'humor'}"), "0.9");
    assert_near(term(world, "ann", NULL, "nature.temper"), 0.7);
    assert_near(term(world, "ann", NULL, "nature.warmth"), 0.4);
    assert_near(term(world, "ann", NULL, "nature.courage"), 0.6);
}
END_TEST

/* Bo hears 3 and 3; Ann hears -2 and -2. The exchange runs 3, 1, 1.8, 0.28. */
TEST(running_scores_sway_toward_each_turn_and_each_keeps_their_own)
{
    World *world = lab(KINDS("{'id': 'k', 'turns': 4, 'lands': '= if(person == `bo`, 3, -2)'}"));
    assert_near(number_at(start(world, "k"), "score"), 3);
    advance(world, 2);
    assert_near(number_at(look(world, "bree.exchange", "{'id': 'ann'}"), "score"), 1);
    advance(world, 2);
    assert_near(number_at(look(world, "bree.exchange", "{'id': 'x:1'}"), "score"), 1.8);
    advance(world, 2);
    ck_assert_str_eq(turns_by(world, "landed"), "warm sour warm sour");
    ck_assert_str_eq(turns_by(world, "outcome"), "warm good good fine");
    assert_json(at(last(world, "bree:end"), "outcomes"), "{'ann': 'sour', 'bo': 'warm'}");
}
END_TEST

/* The sum of two draws is triangular: 3/4 of it lies within half the spread. */
TEST(luck_is_two_draws_within_the_spread_and_each_turn_gives_its_reasons)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'base': 0.5, 'turns': 1000, 'gap': 0.1}"),
                            CONFIG("'spread': 1.5")));
    play(world, "k");
    size_t i, near = 0;
    double sum = 0;
    json_t *turn, *turns = events_of(world, "bree:turn");
    json_array_foreach (turns, i, turn) {
        double luck = number_at(turn, "data/luck");
        assert_json(at(turn, "data/parts"), "[['base', 0.5]]");
        ck_assert_double_le(fabs(luck), 1.5);
        ck_assert_str_eq(text_at(turn, "data/landed"), luck >= 0.25    ? "good"
                                                       : luck >= -1.25 ? "fine"
                                                                       : "awkward");
        near += fabs(luck) < 0.75;
        sum += luck;
    }
    ck_assert_double_eq_tol(near / 1000.0, 0.75, 0.05);
    ck_assert_double_eq_tol(sum / 1000, 0, 0.07);
}
END_TEST

TEST(a_bond_is_partner_kin_or_rival_before_regard_decides)
{
    static const struct {
        double regard;
        const char *bond;
    } table[] = {{0.6, "close"},     {0.59, "friend"},    {0.3, "friend"}, {0.05, "acquaintance"},
                 {0.04, "stranger"}, {-0.15, "stranger"}, {-0.16, "sour"}};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        World *world = lab(PEOPLE("{'id': 'ann', 'regard': {'bo': %g}}"), table[i].regard);
        assert_json(look(world, "bree.bond", "{'a': 'ann', 'b': 'bo'}"), "'%s'", table[i].bond);
    }
    World *world =
        lab("'relations': {'groups': [{'id': 'home', 'kind': 'household', 'members': ['ann', 'bo', "
            "'cy']}]}," PEOPLE("{'id': 'ann', 'partner': 'bo', 'grudges': {'cy': 0.4, 'dee': "
                               "0.3}}, {'id': 'cy', 'grudges': {'ann': 0.4}}"));
    assert_json(eval(world, "ann", "bo", "bond"), "'partner'");
    assert_json(eval(world, "ann", "cy", "bond"), "'kin'");
    assert_json(eval(world, "ann", "dee", "bond:rival"), "false");
    give_grudge(world, "dee", "ann", 0.3);
    assert_json(eval(world, "ann", "dee", "bond:rival"), "true");
}
END_TEST

#define MANNERS                                                                                    \
    "'manners': [{'id': 'plain', 'base': 0.5}, {'id': 'ornery', 'traits': {'temper': 2}, 'fits': " \
    "[{'if': ['mood<0.4'], 'by': 0.5}]}, {'id': 'royal', 'base': 9, 'if': ['is:king']}]"

/* Ornery fits 2 * (temper - 0.5) * 2: 1.2 for ann, and 0.2 for bo, or 0.7 in a low mood. */
TEST(each_takes_the_manner_that_fits_best_and_keeps_it_through_the_exchange)
{
    World *world = lab("'bree': {'kinds': [{'id': 'k', 'turns': 4}], " MANNERS
                       "}," PEOPLE("{'id': 'ann', 'traits': {'temper': 0.8}}, {'id': 'bo', "
                                   "'traits': {'temper': 0.55}}, {'id': 'cy', 'tags': ['king']}"));
    assert_json(look(world, "bree.mannerOf", "{'id': 'cy'}"), "'royal'");
    assert_json(at(start(world, "k"), "manners"), "{'ann': 'ornery', 'bo': 'plain'}");
    submit(world, "mind.feel", "{'id': 'bo', 'feeling': 'grief'}");
    assert_json(eval(world, "bo", NULL, "manner:plain"), "true");
    advance(world, 6);
    ck_assert_str_eq(turns_by(world, "manner"), "ornery plain ornery plain");
    assert_json(eval(world, "bo", NULL, "manner"), "'ornery'");
}
END_TEST

TEST(a_manner_follows_a_change_of_trait_setting_or_definition)
{
    World *world = lab("'bree': {'manners': [{'id': 'plain', 'base': 0.5}, {'id': 'hot', 'traits': "
                       "{'temper': 2}}]}, 'mind': {'memories': [{'id': 'wronged', 'shifts': "
                       "{'temper': 0.4}}]}, 'moduleConfig': {'mind': {'coreChance': 1}}");
    assert_json(eval(world, "ann", NULL, "manner"), "'plain'");
    submit(world, "mind.remember", "{'id': 'ann', 'k': 'wronged', 'imp': 10}");
    for (int i = 0; i < 3; i++)
        submit(world, "mind.recall", "{'id': 'ann'}");
    assert_json(eval(world, "ann", NULL, "manner"), "'hot'");
    tune(world, NULL, "'traits': {'temper': 'trait.bile'}");
    assert_json(eval(world, "ann", NULL, "manner"), "'plain'");
    submit(world, "define", "{'bree': {'manners': [{'id': 'grand', 'base': 9}]}}");
    assert_json(eval(world, "ann", NULL, "manner"), "'grand'");
}
END_TEST

static bool is_first_manner_and_stays_so(World *world)
{
    const char *manner = dumped(look(world, "bree.mannerOf", "{'id': 'ann'}"));
    advance(world, 100);
    ck_assert_str_eq(dumped(look(world, "bree.mannerOf", "{'id': 'ann'}")), manner);
    return manner[1] == 'a';
}

/* It wins when its own draw in 0..0.1 beats the other's by 0.05: one time in eight. */
TEST(a_lasting_bent_decides_between_close_manners)
{
    const char *world = "'bree': {'manners': [{'id': 'a', 'fits': [{'if': 'manner:a', 'by': 9}]}, "
                        "{'id': 'b', 'base': 0.05}]}";
    ck_assert_double_eq_tol(frequency(world, 300, is_first_manner_and_stays_so), 0.125, 0.06);
}
END_TEST
