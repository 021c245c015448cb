#include "tests/core/modules/exchange/lab.h"
#include <string.h>

#define TALK(kind, topics)                                                                         \
    "'bree': {'kinds': [{'id': 'k', 'topics': ['*']" kind "}], 'topics': [" topics "]}"

static double planned(World *world)
{
    return number_at(start(world, "k"), "turns");
}

TEST(a_quick_kind_is_a_word_and_an_answer)
{
    World *world = lab(KINDS("{'id': 'k', 'base': 1}"));
    assert_json(start(world, "k"), "{'id': 'x:1', 'kind': 'k', 'first': 'k', 'who': ['ann', 'bo'], "
                                   "'place': 'inn', 't': 480, 'why': 'game',"
                                   " 'turn': 1, 'turns': 2, 'outcome': 'good', 'score': 1, "
                                   "'topic': null, 'manners': {'ann': null, 'bo': null}}");
    assert_json(
        eval(world, "bo", NULL,
             "= exchange:k and turn:good and heard:good and outcome:good and not target.heard"),
        "true");
    advance(world, 10);
    assert_json(last(world, "bree:turn"),
                "{'id': 'x:1', 'kind': 'k', 'n': 2, 'who': 'bo', 'to': 'ann', 'step': 'reply', "
                "'topic': null,"
                " 'landed': 'good', 'outcome': 'good', 'parts': [['base', 1]], 'luck': 0, 'line': "
                "'k.reply', 'end': true}");
    assert_json(
        last(world, "bree:end"),
        "{'id': 'x:1', 'kind': 'k', 'first': 'k', 'who': ['ann', 'bo'], 'place': 'inn', 't': 480, "
        "'end': 482,"
        " 'outcome': 'good', 'outcomes': {'ann': 'good', 'bo': 'good'}, 'n': 2, 'why': 'done', "
        "'because': %lld}",
        last_seq(world, "bree:start"));
    assert_json(eval(world, "ann", "bo", "= exchange == null and outcome:good and exchanges == 1"),
                "true");
}
END_TEST

TEST(a_conversation_goes_topic_by_topic_until_nothing_is_left)
{
    World *world =
        lab(TALK(", 'turns': 20", "{'id': 'a', 'if': 'person=ann'}, {'id': 'b', 'steps': 2, 'if': "
                                  "'person=bo'}, {'id': 'c', 'steps': 3, 'if': 'exchanges>0'}"));
    assert_near(number_at(play(world, "k"), "n"), 7);
    ck_assert_str_eq(turns_by(world, "step"), "open reply more back open reply bye");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo ann bo bo ann ann");
    ck_assert_str_eq(turns_by(world, "topic"), "a a a a b b -");
    ck_assert_str_eq(turns_by(world, "end"), "false false false false false false true");
}
END_TEST

TEST(whoever_is_next_says_bye_when_the_turns_are_done_but_not_before_an_answer)
{
    World *world = lab(TALK(", 'turns': 1", "{'id': 'a'}"));
    play(world, "k");
    ck_assert_str_eq(turns_by(world, "step"), "open reply bye");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo ann");
}
END_TEST

TEST(without_declared_topics_a_conversation_goes_turn_about)
{
    World *world = lab(TALK(", 'turns': 6", ""));
    play(world, "k");
    ck_assert_str_eq(turns_by(world, "step"), "open reply more back more back bye");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo ann bo ann bo ann");
}
END_TEST

TEST(length_goes_by_bond_talkativeness_and_mood)
{
    static const struct {
        const char *ann, *bo;
        double turns;
    } table[] = {
        {"'partner': 'bo'", "", 8},
        {"'regard': {'bo': 0.7}", "", 8},
        {"'regard': {'bo': 0.3}", "", 5},
        {"'regard': {'bo': 0.1}", "", 3},
        {"'regard': {'bo': 0}", ", 'regard': {'ann': 1}", 2},
        {"'regard': {'bo': -0.5}", "", 2},
        {"'grudges': {'bo': 0.3}", ", 'grudges': {'ann': 0.3}", 4},
        {"'regard': {'bo': 0.3}, 'traits': {'talkative': 1}", ", 'traits': {'talkative': 1}", 7},
        {"'regard': {'bo': 0.3}, 'traits': {'talkative': 0}", "", 4},
        {"'traits': {'talkative': 0}", ", 'traits': {'talkative': 0}", 2},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        assert_near(planned(lab(JOIN(TALK("", ""), PEOPLE("{'id': 'ann', %s}, {'id': 'bo'%s}")),
                                table[i].ann, table[i].bo)),
                    table[i].turns);
    World *world = lab(JOIN(TALK("", ""), PEOPLE("{'id': 'ann', 'regard': {'bo': 0.7}}")));
    submit(world, "mind.feel", "{'id': 'bo', 'feeling': 'grief'}");
    assert_near(planned(world), 6);
}
END_TEST

TEST(length_is_held_to_the_most_then_grows_with_the_group_and_with_talk)
{
    World *world = lab(JOIN(TALK("", ""), CONFIG("'turns': {'stranger': 30}")));
    assert_near(planned(world), 12);
    assert_near(number_at(submit(world, "bree.start",
                                 "{'kind': 'k', 'a': 'ann', 'b': ['bo', 'cy', 'dee']}"),
                          "turns"),
                18);
    tune(world, NULL, "'talk': 0.5");
    tune(world, "bo", "'talk': 3");
    assert_near(planned(world), 18);
    assert_json(look(world, "bree.knob", "{'name': 'talk', 'id': 'bo'}"), "1.5");
    assert_json(look(world, "bree.knob", "{'name': 'talk'}"), "0.5");
    assert_near(
        number_at(submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo', 'minutes': 9}"),
                  "turns"),
        4);
    assert_near(
        number_at(submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo', 'turns': 7}"),
                  "turns"),
        7);
}
END_TEST

static bool plans_five(World *world)
{
    double turns = planned(world);
    ck_assert(turns >= 4 && turns <= 6);
    return turns == 5;
}

TEST(jitter_and_a_range_of_turns_vary_the_length)
{
    ck_assert_double_eq_tol(
        frequency(JOIN(TALK("", ""), CONFIG("'turnsJitter': 1, 'turns': {'stranger': 5}")), 200,
                  plans_five),
        0.5, 0.1);
    ck_assert_double_eq_tol(frequency(TALK(", 'turns': [4, 6]", ""), 200, plans_five), 1 / 3.0,
                            0.1);
}
END_TEST

TEST(a_kind_may_reckon_its_own_turns_and_pace)
{
    World *world =
        lab(JOIN(KINDS("{'id': 'k', 'turns': '= 2 + 4 * max(0, regard)', 'gap': [5, 7]}"),
                 PEOPLE("{'id': 'ann', 'regard': {'bo': 0.75}}")));
    assert_near(number_at(play(world, "k"), "n"), 5);
    json_t *turns = events_of(world, "bree:turn");
    for (size_t i = 1; i < 5; i++)
        ck_assert_double_eq_tol(number_at(json_array_get(turns, i), "t") -
                                    number_at(json_array_get(turns, i - 1), "t"),
                                6, 1.000001);
}
END_TEST

TEST(with_talk_at_0_it_is_a_word_and_a_goodbye)
{
    World *world =
        lab(JOIN(TALK("", "{'id': 'a'}"), PEOPLE("{'id': 'bo', 'tune': {'bree': {'talk': 0}}}")));
    play(world, "k");
    ck_assert_str_eq(turns_by(world, "step"), "open bye");
}
END_TEST

TEST(a_kind_takes_topics_by_id_by_tag_or_by_star_and_a_topic_may_name_its_kinds)
{
    static const char *const table[][2] = {{"star", "plain tagged"},
                                           {"by_tag", "tagged"},
                                           {"by_id", "plain"},
                                           {"named", "choosy"},
                                           {"kin", "choosy"}};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        World *world =
            lab("'bree': {'kinds': [{'id': 'star', 'topics': ['*']}, {'id': 'by_tag', 'topics': "
                "['tag:deep']}, {'id': 'by_id', 'topics': ['plain']},"
                " {'id': 'named', 'topics': ['tag:none']}, {'id': 'kin', 'tags': ['home'], "
                "'topics': ['tag:none']}],"
                " 'topics': [{'id': 'plain', 'weight': 1e6, 'steps': 2}, {'id': 'tagged', 'tags': "
                "['deep'], 'weight': 0.001, 'steps': 2},"
                " {'id': 'choosy', 'kinds': ['named', 'tag:home'], 'steps': 2}]}," CONFIG(
                    "'turns': {'stranger': 12}"));
        play(world, table[i][0]);
        const char *raised = dumped(at(state_of(world), "mod/bree/pairs/ann|bo/topics"));
        for (const char *const *topic = (const char *const[]){"plain", "tagged", "choosy", NULL};
             *topic; topic++)
            ck_assert_msg(!strstr(raised, *topic) == !strstr(table[i][1], *topic), "%s raised %s",
                          table[i][0], raised);
    }
}
END_TEST

static bool opens_with_a(World *world)
{
    return strcmp(text_at(start(world, "k"), "topic/id"), "a") == 0;
}

static bool returns_to_a(World *world)
{
    submit(world, "bree.start", "{'kind': 'k', 'a': 'bo', 'b': 'ann', 'topic': 'a'}");
    submit(world, "bree.end", "{'id': 'ann'}");
    advance(world, 60);
    return opens_with_a(world);
}

TEST(a_topic_is_drawn_by_weight_fit_and_freshness)
{
    /* 1.5 * (1 + 2 * 0.5) = 3, against 1. */
    const char *fitting =
        TALK("", "{'id': 'a', 'weight': 1.5, 'fit': [{'if': 'person=ann', 'by': 2}]}, {'id': 'b'}");
    ck_assert_double_eq_tol(
        frequency(text_of("%s," CONFIG("'topicFitMax': 2"), fitting), 300, opens_with_a), 0.75,
        0.07);
    /* 1 - e^(-60 / 150) = 0.33, against 1. */
    const char *two = TALK("", "{'id': 'a'}, {'id': 'b'}");
    ck_assert_double_eq_tol(
        frequency(text_of("%s," CONFIG("'topicCooldown': 150"), two), 300, returns_to_a), 0.248,
        0.07);
    ck_assert_double_eq_tol(
        frequency(text_of("%s," CONFIG("'topicCooldown': 0"), two), 200, returns_to_a), 0.5, 0.1);
}
END_TEST

TEST(a_fit_over_the_most_that_counts_draws_a_topic_no_more_often)
{
    /* 1 + 1 * 0.5 against 1 - 1 * 0.5, whether a weight is a number or an expression. */
    const char *format = TALK("", "{'id': 'a', 'fit': 100}, {'id': 'b', 'fit': -1, 'weight': %s},"
                                  "{'id': 'no_subject', 'from': 'grudge', 'weight': 50}");
    ck_assert_double_eq_tol(frequency(text_of(format, "1"), 300, opens_with_a), 0.75, 0.07);
    ck_assert_double_eq_tol(frequency(text_of(format, "'= 1 + regard'"), 300, opens_with_a), 0.75,
                            0.07);
}
END_TEST

TEST(a_pair_remembers_only_its_last_topics)
{
    World *world =
        lab(JOIN(TALK("", "{'id': 'a'}, {'id': 'b'}, {'id': 'c'}"), CONFIG("'topicMemory': 2")));
    for (const char *topic = "abcb"; *topic; topic++)
        submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo', 'topic': '%c'}", *topic);
    assert_json(at(state_of(world), "mod/bree/pairs/ann|bo/topics"), "[['c', 480], ['b', 480]]");
}
END_TEST

TEST(a_topics_effects_run_for_each_once_it_is_talked_through)
{
    World *world = lab(TALK(
        ", 'turns': 3", "{'id': 't', 'steps': 3, 'then': ['var.done+=1', 'var.with=(target)']}"));
    start(world, "k");
    advance(world, 2);
    assert_near(term(world, "ann", NULL, "= var.done + 0"), 0);
    advance(world, 10);
    assert_json(
        eval(world, "ann", "bo", "= var.done == 1 and target.var.done == 1 and var.with == 'bo'"),
        "true");
}
END_TEST

static json_t *subject(const World *world)
{
    return look(world, "bree.subject", "{'topic': 't', 'speaker': 'ann', 'listener': 'bo'}");
}

TEST(a_topic_without_a_source_needs_only_its_conditions)
{
    World *world = lab(TALK("", "{'id': 't', 'if': ['fact:raining']}"));
    assert_json(subject(world), "null");
    submit(world, "fact", "{'key': 'raining', 'value': true}");
    assert_json(subject(world), "true");
}
END_TEST

TEST(news_is_what_the_listener_lacks_and_everyone_hears_it_if_it_lands)
{
    for (int lands = 0; lands < 2; lands++) {
        World *world =
            lab(JOIN(TALK(", 'base': %g", "{'id': 't', 'from': 'beliefs'}"),
                     PEOPLE("{'id': 'ann', 'beliefs': {'@diary': 1, 'did:bo:theft': true, "
                            "'hushed': 1, 'old': 1}}, {'id': 'bo', 'beliefs': {'old': 1}}")),
                lands ? -0.75 : -0.76);
        submit(world, "mind.hush", "{'id': 'ann', 'key': 'hushed'}");
        assert_json(subject(world), "null");
        submit(world, "mind.believe", "{'id': 'ann', 'key': 'flood'}");
        assert_json(at(submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': ['bo', 'cy']}"),
                       "topic"),
                    "{'id': 't', 'subject': 'flood'}");
        assert_json(eval(world, "cy", NULL, "subject"), "'flood'");
        assert_near(term(world, "bo", "cy", "= knows:flood + target.knows:flood"), 2 * lands);
        assert_near(term(world, "dee", NULL, "knows:flood"), 0);
    }
}
END_TEST

TEST(news_that_the_game_asks_for_tells_nothing_if_there_is_none)
{
    World *world = lab(TALK("", "{'id': 't', 'from': 'beliefs'}"));
    assert_json(
        at(submit(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo', 'topic': 't'}"),
           "topic"),
        "{'id': 't'}");
    ck_assert_uint_eq(count_events(world, "gossip:told"), 0);
}
END_TEST

TEST(a_memory_is_shared_within_an_hour_or_is_about_the_listener_and_is_recalled)
{
    World *world = lab(TALK("", "{'id': 't', 'from': 'memories'}"));
    submit(world, "mind.remember", "{'id': 'ann', 'k': 'storm', 'imp': 9}");
    advance(world, 61);
    submit(world, "mind.remember", "{'id': 'bo', 'k': 'storm'}");
    assert_json(subject(world), "null");
    submit(world, "mind.remember", "{'id': 'ann', 'k': 'dance', 'imp': 2, 'about': 'bo'}");
    assert_json(subject(world), "'dance'");
    submit(world, "mind.remember", "{'id': 'ann', 'k': 'fair', 'imp': 4}");
    advance(world, 60);
    submit(world, "mind.remember", "{'id': 'bo', 'k': 'fair'}");
    assert_json(at(start(world, "k"), "topic/subject"), "'fair'");
    assert_near(number_at(state_of(world), "mod/mind/memories/ann/-1/recalls"), 1);
    assert_near(number_at(state_of(world), "mod/mind/memories/bo/-1/recalls"), 1);
}
END_TEST

TEST(what_happened_lately_is_the_strongest_memory_of_the_last_day)
{
    World *world = lab(TALK("", "{'id': 't', 'from': 'events'}"));
    submit(world, "mind.remember", "{'id': 'ann', 'k': 'storm', 'imp': 9}");
    advance(world, 100);
    submit(world, "mind.remember", "{'id': 'ann', 'k': 'fair', 'imp': 3}");
    assert_json(subject(world), "'storm'");
    advance(world, 1341);
    assert_json(subject(world), "'fair'");
    advance(world, 100);
    assert_json(subject(world), "null");
}
END_TEST

static double fit_for_bo(const World *world)
{
    return part(at(look(world, "bree.weigh",
                        "{'kind': 'k', 'speaker': 'ann', 'listener': 'bo', 'topic': 't'}"),
                   "parts"),
                "topic");
}

#define FISHING "'actions': [{'id': 'fish', 'minutes': 60, 'rank': -1}],"

TEST(a_pastime_is_what_the_speaker_loves_and_fits_by_the_listeners_taste)
{
    const char *format = JOIN(
        FISHING TALK("", "{'id': 't', 'from': 'likes'}"),
        PEOPLE(
            "{'id': 'ann', 'instincts': {'fish': %g}}, {'id': 'bo', 'instincts': {'fish': 0.7}}"));
    assert_json(subject(lab(format, 1.1)), "null");
    World *world = lab(format, 1.2);
    assert_json(subject(world), "'fish'");
    assert_near(fit_for_bo(world), -0.3);
}
END_TEST

TEST(what_the_speaker_is_doing_fits_better_when_it_is_shared)
{
    World *world = lab(FISHING TALK("", "{'id': 't', 'from': 'doing'}"));
    assert_json(subject(world), "null");
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'fish'}}");
    assert_json(subject(world), "'fish'");
    assert_near(fit_for_bo(world), 0);
    submit(world, "direct", "{'id': 'bo', 'directive': {'do': 'fish'}}");
    assert_near(fit_for_bo(world), 0.5);
}
END_TEST

TEST(a_place_and_a_grievance_are_subjects_that_conditions_can_read)
{
    assert_json(subject(lab(TALK("", "{'id': 't', 'from': 'place', 'if': 'data.subject=inn'}"))),
                "'inn'");
    assert_json(subject(lab(TALK("", "{'id': 't', 'from': 'place', 'if': 'data.subject=yard'}"))),
                "null");
    World *world = lab(TALK("", "{'id': 't', 'from': 'grudge'}"));
    give_grudge(world, "bo", "ann", 0.2);
    assert_json(subject(world), "null");
    give_grudge(world, "ann", "bo", 0.2);
    assert_json(subject(world), "'debt'");
}
END_TEST

TEST(words_come_from_the_topic_then_the_kind_then_the_module_and_do_not_repeat)
{
    World *world =
        lab(TALK(", 'turns': 6, 'line': 'talk', 'lands': '= if(data.step == `more`, -2, 0)'",
                 "{'id': 't', 'from': 'place', 'if': 'person=ann'}, {'id': 'u', 'if': "
                 "'person=bo'}") ","
                                 "'places': [{'id': 'inn', 'name': 'The Pony'}], 'speech': "
                                 "{'lines': ["
                                 "{'key': 'a', 'topic': 't.open', 'text': '{subject} is full, "
                                 "{target}.'}, {'key': 'b', 'topic': 'talk.open'},"
                                 "{'key': 'c', 'topic': 'talk.reply'}, {'key': 'd', 'topic': "
                                 "'bree.reply'}, {'key': 'e', 'topic': 'bree.more'},"
                                 "{'key': 'f', 'topic': 'bree.more', 'when': ['turn:sour', "
                                 "'subject=inn', 'exchange:k', 'bond:stranger']}, {'key': "
                                 "'any', 'text': 'Hm.'}]}");
    play(world, "k");
    ck_assert_str_eq(turns_by(world, "key"), "a c f - b d -");
    ck_assert_str_eq(turns_by(world, "line"),
                     "t.open talk.reply bree.more t.back talk.open bree.reply talk.bye");
    assert_json(at(events_of(world, "bree:turn"), "0/data/text"), "'The Pony is full, bo.'");
    assert_json(at(events_of(world, "bree:turn"), "0/data/about"), "'The Pony'");
}
END_TEST
