#include "tests/core/modules/exchange/lab.h"

TEST(each_outcome_leaves_its_regard_attraction_grudge_feeling_and_memory)
{
    static const struct {
        const char *outcome, *feeling;
        double base, regard, attraction, grudge, memories;
    } table[] = {
        {"warm", "good_talk", 2, 0.04, 0.05, 0, 0},
        {"good", NULL, 1, 0.02, 0.025, 0, 0},
        {"fine", NULL, 0, 0.005, 0, 0, 0},
        {"awkward", NULL, -1, -0.01, -0.01, 0, 0},
        {"sour", "had_words", -2, -0.03, -0.03, 0.1, 0},
        {"row", "had_words", -4, -0.08, -0.06, 0.25, 1},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        World *world = lab(KINDS("{'id': 'k', 'tags': ['romantic'], 'base': %g, 'seen': false}"),
                           table[i].base);
        assert_json(at(play(world, "k"), "outcome"), "'%s'", table[i].outcome);
        assert_near(regard(world, "ann", "bo"), table[i].regard);
        assert_near(regard(world, "bo", "ann"), table[i].regard);
        assert_near(term(world, "bo", "ann", "attraction"), table[i].attraction);
        assert_near(grudge(world, "bo", "ann"), table[i].grudge);
        assert_near(term(world, "bo", NULL, text_of("memories:k:%s", table[i].outcome)),
                    table[i].memories);
        ck_assert_uint_eq(count_events(world, "mind:felt"), table[i].feeling ? 2 : 0);
        if (table[i].feeling)
            assert_json(at(last(world, "mind:felt"), "feeling"), "'%s'", table[i].feeling);
    }
}
END_TEST

TEST(the_kind_and_the_holders_knobs_scale_it)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'tags': ['romantic'], 'lands': '= if(person == "
                                  "`bo`, 3, -2)', 'regard': 1.5, 'attraction': 2}"),
                            CONFIG("'warmth': 2"),
                            PEOPLE("{'id': 'ann', 'tune': {'bree': {'quarrels': 3, 'warmth': 9}}}, "
                                   "{'id': 'bo', 'tune': {'bree': {'warmth': 0.25}}}")));
    play(world, "k");
    assert_near(regard(world, "bo", "ann"), 0.04 * 1.5 * 2 * 0.25);
    assert_near(regard(world, "ann", "bo"), -0.03 * 1.5 * 3);
    assert_near(term(world, "bo", "ann", "attraction"), 0.05 * 2 * 2 * 0.25);
    assert_near(term(world, "ann", "bo", "attraction"), -0.03 * 2 * 3);
    assert_json(at(last(world, "relations:regard"), "cause"), "{'exchange': 'x:1'}");
}
END_TEST

TEST(a_kind_that_is_not_romantic_leaves_no_attraction)
{
    World *world = lab(KINDS("{'id': 'k', 'base': 3}"));
    play(world, "k");
    assert_near(term(world, "bo", "ann", "attraction"), 0);
}
END_TEST

TEST(six_turns_that_went_well_also_count_as_long)
{
    static const double table[][3] = {{5, 0, 0}, {6, 0, 1}, {6, -1, 0}};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        World *world = lab(
            KINDS("{'id': 'k', 'label': 'a talk', 'topics': '*', 'turns': %g, 'base': %g, 'on': "
                  "{'long': {'memory': 4}}}"),
            table[i][0], table[i][1]);
        play(world, "k");
        assert_near(term(world, "ann", NULL, "felt:long_chat"), table[i][2]);
        assert_near(term(world, "bo", NULL, "memories:k:long"), table[i][2]);
        if (table[i][2])
            assert_json(at(look(world, "mind.memories", "{'id': 'bo'}"), "0/text"), "'a talk'");
    }
}
END_TEST

TEST(a_kinds_own_feeling_and_memory_replace_the_settings)
{
    World *world = lab(KINDS("{'id': 'k', 'base': -4, 'seen': false, 'on': {'row': {'feel': "
                             "['snubbed', null], 'memory': 0}, 'end': {'feel': 'fought'}}}"));
    play(world, "k");
    assert_json(eval(world, "ann", NULL,
                     "= felt:snubbed and felt:fought and not felt:had_words and not memories"),
                "true");
    assert_json(
        eval(world, "bo", NULL, "= not felt:snubbed and felt:fought and not felt:had_words"),
        "true");
}
END_TEST

TEST(a_sentiment_is_the_others_about_the_starter_unless_it_is_both_ways)
{
    for (int both = 0; both < 2; both++) {
        World *world = lab(KINDS("{'id': 'k', 'base': 2, 'regard': 0, 'on': {'warm': {'sentiment': "
                                 "{'label': 'toasted', 'by': 0.1, 'minutes': 60, 'both': %s}}}}"),
                           both ? "true" : "false");
        play(world, "k");
        assert_near(regard(world, "bo", "ann"), 0.1);
        assert_near(regard(world, "ann", "bo"), 0.1 * both);
        advance(world, 61);
        assert_near(regard(world, "bo", "ann"), 0);
    }
}
END_TEST

TEST(effects_run_once_for_each_with_the_other_as_target_and_know_how_it_went)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k', 'lands': '= if(person == `bo`, 3, -2)', 'on': {'sour': "
                       "{'then': 'var.stung+=1'}, 'end': {'then': ["
                       "'var.a=(data.exchange)', 'var.b=(data.kind)', 'var.c=(data.first)', "
                       "'var.d=(data.who)', 'var.e=(data.turns)', 'var.f=(data.outcome)', "
                       "'var.g=(data.left)', 'var.h=(target)']}}}"),
                 CONFIG("'escalateAt': 'row'")));
    play(world, "k");
    assert_json(at(state_of(world), "people/ann/vars"),
                "{'a': 'x:1', 'b': 'k', 'c': 'k', 'd': 'ann bo', 'e': 2, 'f': 'sour', 'h': 'bo', "
                "'money': 0, 'stung': 1}");
    assert_json(eval(world, "bo", NULL, "= var.f == 'warm' and not var.stung"), "true");
}
END_TEST

TEST(needs_are_relieved_by_the_share_of_the_turns_had)
{
    const char *text = "'needs': [{'id': 'fun', 'rise': 0, 'start': 0.9}]," KINDS(
        "{'id': 'k', 'turns': 4, 'relieves': {'fun': 0.4}}");
    World *world = lab("%s", text);
    play(world, "k");
    assert_near(term(world, "bo", NULL, "need.fun"), 0.5);
    start(world, "k");
    submit(world, "bree.end", "{'id': 'x:2'}");
    assert_near(term(world, "ann", NULL, "need.fun"), 0.4);
}
END_TEST

/* Lute leads by 0.5, and song by 0.3. Ten hours at 0.02 make 1 - e^-0.2. */
TEST(deeds_gifts_favors_and_lessons_need_it_to_go_well_for_the_other)
{
    for (int well = 0; well < 2; well++) {
        World *world =
            lab(JOIN("'relations': {'deeds': [{'id': 'helped', 'regard': 0.2}]}," KINDS(
                         "{'id': 'k', 'regard': 0, 'lands': '= if(person == `bo`, %g, %d)', "
                         "'deed': 'helped', 'gives': 'egg', 'owes': 2, 'teaches': 10}"),
                     PEOPLE("{'id': 'ann', 'inv': {'egg': 3}, 'skills': {'lute': 0.5, 'song': "
                            "0.9}}, {'id': 'bo', 'skills': {'song': 0.6}}")),
                well ? -0.75 : -0.76, well ? -1 : 3);
        play(world, "k");
        assert_near(regard(world, "bo", "ann"), 0.2 * well);
        assert_near(term(world, "bo", NULL, "has:egg"), well);
        assert_near(term(world, "ann", NULL, "has:egg"), 3 - well);
        assert_near(term(world, "ann", NULL, "owes:bo"), 2 * well);
        assert_near(term(world, "bo", NULL, "skill.lute"), 0.181269 * well);
        assert_near(term(world, "bo", NULL, "skill.song"), 0.6);
    }
}
END_TEST

TEST(the_game_may_name_the_gift_but_nobody_gives_what_they_lack)
{
    World *world = lab(JOIN(KINDS("{'id': 'k', 'turns': 1, 'gives': 'egg'}"),
                            PEOPLE("{'id': 'ann', 'inv': {'rose': 1}}")));
    assert_contains(refusal(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo'}"),
                    "no egg to give");
    submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo', 'item': 'rose'}");
    assert_json(at(state_of(world), "people/bo/inv"), "{'rose': 1}");
}
END_TEST

TEST(history_keeps_the_last_few_and_a_pairs_is_let_go_in_time)
{
    World *world = lab(
        JOIN(KINDS("{'id': 'k', 'turns': 1, 'base': 3}"), CONFIG("'recent': 2, 'pairDays': 2")));
    start(world, "k");
    start(world, "k");
    submit(world, "bree.start", "{'kind': 'k', 'a': 'cy', 'b': 'bo'}");
    ck_assert_uint_eq(json_array_size(look(world, "bree.history", "{}")), 2);
    ck_assert_uint_eq(json_array_size(look(world, "bree.history", "{'a': 'bo'}")), 2);
    assert_json(at(look(world, "bree.history", "{'a': 'bo', 'b': 'ann'}"), "-1/id"), "'x:2'");
    advance(world, 2 * 1440);
    assert_near(term(world, "bo", "ann", "exchanges"), 2);
    advance(world, 1440);
    assert_near(term(world, "bo", "ann", "exchanges"), 0);
}
END_TEST

TEST(a_pairs_history_goes_once_neither_knows_the_other)
{
    World *world = lab(KINDS("{'id': 'k'}"));
    play(world, "k");
    advance(world, 13 * 1440);
    assert_near(term(world, "bo", "ann", "exchanges"), 1);
    advance(world, 3 * 1440);
    assert_json(at(state_of(world), "mod/bree/pairs"), "{}");
}
END_TEST

/* Ann's circle holds one, so Cy crowds Bo out of it. Bo still knows her. */
static double exchanges_left_of(int had)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k', 'base': 3}"), "'moduleConfig': {'relations': {'circle': 1}}"));
    for (int i = 0; i < had; i++)
        play(world, "k");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'cy', 'by': 0.5}");
    return term(world, "bo", "ann", "exchanges");
}

TEST(a_single_exchange_is_forgotten_once_either_forgets_the_other)
{
    assert_near(exchanges_left_of(1), 0);
    assert_near(exchanges_left_of(2), 2);
}
END_TEST

TEST(a_group_shares_out_regard_but_not_attraction)
{
    World *world = lab(KINDS("{'id': 'dance', 'tags': ['romantic'], 'base': 3}"));
    submit(world, "bree.start", "{'kind': 'dance', 'a': 'ann', 'b': ['bo', 'cy']}");
    advance(world, 30);
    assert_near(regard(world, "bo", "ann"), 0.04 * 0.5);
    assert_near(term(world, "bo", "ann", "attraction"), 0.05);
}
END_TEST

TEST(a_skill_that_stands_at_its_start_can_be_taught)
{
    World *world = lab(JOIN("'skills': [{'id': 'knots', 'start': 0.6, 'diminish': 0}]",
                            KINDS("{'id': 'show', 'base': 1, 'teaches': 1}"),
                            PEOPLE("{'id': 'bo', 'skills': {'knots': 0.1}}")));
    play(world, "show");
    assert_near(term(world, "bo", NULL, "skill.knots"), 0.1 + 0.02);
}
END_TEST
