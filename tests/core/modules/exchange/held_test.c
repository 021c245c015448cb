/* Conversations that wait. Ann is the player. */
#include "core/base/memory.h"
#include "tests/core/modules/exchange/lab.h"
#include <math.h>

#define ANN "{'id': 'ann', 'player': true, 'inv': {'egg': 2}, 'regard': {'cy': 0.1, 'dee': -0.1}}"
#define STARTER                                                                                    \
    "'bree': {'starter': true}, 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5, "         \
    "'report': 0}]}"

static World *inn(const char *bo, const char *config)
{
    return lab(JOIN(STARTER, PEOPLE(ANN ", {'id': 'bo', %s}, {'id': 'cy'}, {'id': 'dee'}"),
                    CONFIG("'moveChance': 0, 'mannerWeight': 0, %s")),
               bo ? bo : "'name': 'Bo'", config ? config : "'holdMinutes': 120");
}

static json_t *hold(World *world, const char *kind)
{
    return submit(world, "bree.start", "{'kind': '%s', 'a': 'ann', 'b': 'bo', 'hold': 'ann'}",
                  kind);
}

static json_t *options(const World *world, const char *who)
{
    return look(world, "bree.options", "{'who': '%s'}", who);
}

static json_t *option(const World *world, const char *who, const char *id)
{
    json_t *all = options(world, who);
    for (size_t i = 0; i < json_array_size(all); i++)
        if (strcmp(text_at(json_array_get(all, i), "option"), id) == 0)
            return json_array_get(all, i);
    return NULL;
}

/* Ann's move, and time for an answer and for her next turn to come round. */
static void move(World *world, const char *id)
{
    submit(world, "bree.move", "{'who': 'ann', 'option': '%s'}", id);
    advance(world, 4);
}

static void steal(World *world, const char *thief, const char *witnesses)
{
    submit(world, "gossip.sense", "{'kind': 'theft', 'actor': '%s', 'seenBy': [%s]}", thief,
           witnesses);
}

static double knows_of(const World *world, const char *person, const char *thief)
{
    return term(world, person, thief, "knowsOf:theft");
}

static void recognize_all(World *world)
{
    submit(world, "tune", "{'module': 'gossip', 'values': {'recognizeStranger': 1}}");
}

TEST(a_held_turn_waits_and_the_other_leaves_after_the_silence)
{
    World *world = inn(NULL, NULL);
    json_t *view = hold(world, "chat");
    ck_assert_str_eq(text_at(view, "waiting"), "ann");
    assert_near(number_at(view, "until"), 600);
    assert_json(last(world, "bree:waiting"), "{'id': 'x:1', 'who': 'ann'}");
    advance(world, 119);
    ck_assert_uint_eq(count_events(world, "bree:turn") + count_events(world, "bree:end"), 0);
    advance(world, 1);
    ck_assert_str_eq(text_at(last(world, "bree:end"), "left"), "bo");
    assert_json(options(world, "ann"), "[]");
    ck_assert_str_eq(health_over(world, 1, FINDING_BROKEN), "");
}
END_TEST

TEST(a_move_starts_the_silence_afresh)
{
    World *world = inn(NULL, NULL);
    hold(world, "chat");
    advance(world, 100);
    move(world, "topic:small_talk");
    advance(world, 119);
    ck_assert_uint_eq(count_events(world, "bree:end"), 0);
    advance(world, 1);
    ck_assert_uint_eq(count_events(world, "bree:end"), 1);
}
END_TEST

TEST(an_option_says_what_it_showed_however_long_it_waited)
{
    World *world = inn(NULL, NULL);
    hold(world, "chat");
    const char *shown = text_at(option(world, "ann", "topic:small_talk"), "text");
    advance(world, 37);
    submit(world, "bree.move", "{'who': 'ann', 'option': 'topic:small_talk'}");
    ck_assert_str_eq(text_at(last(world, "bree:turn"), "text"), shown);
    advance(world, 4);
    move(world, "agree");
    advance(world, 2);
    move(world, "leave");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo ann bo bo ann");
    ck_assert_str_eq(turns_by(world, "step"), "open reply more back open bye");
    ck_assert_str_eq(text_at(last(world, "bree:end"), "why"), "done");
}
END_TEST

TEST(a_wrong_move_is_refused)
{
    World *world = inn(NULL, NULL);
    assert_contains(refusal(world, "bree.move", "{'who': 'ann', 'option': 'leave'}"),
                    "in no exchange");
    assert_contains(
        refusal(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo', 'hold': 'cy'}"),
        "/hold: \"cy\" is not in it");
    hold(world, "chat");
    assert_contains(refusal(world, "bree.move", "{'who': 'bo', 'option': 'leave'}"), "not held");
    assert_contains(refusal(world, "bree.move", "{'who': 'ann', 'option': 'kind:accuse'}"),
                    "is blocked: You know of nothing");
    ck_assert(option(world, "ann", "give:egg"));
    submit(world, "transfer", "{'from': 'ann', 'to': 'cy', 'item': 'egg', 'count': 2}");
    assert_contains(refusal(world, "bree.move", "{'who': 'ann', 'option': 'give:egg'}"),
                    "not among their options");
    assert_contains(
        refusal(world, "bree.move", "{'who': 'ann', 'option': 'leave', 'text': '%01001d'}", 0),
        "/text: must have from 1 to 1000");
    submit(world, "bree.move", "{'who': 'ann', 'option': 'topic:small_talk'}");
    assert_contains(refusal(world, "bree.move", "{'who': 'ann', 'option': 'leave'}"),
                    "not the turn");
}
END_TEST

TEST(given_words_stay_text_and_change_nothing_else)
{
    World *plain = inn(NULL, "'spread': 1.5"), *voiced = inn(NULL, "'spread': 1.5");
    hold(plain, "chat");
    hold(voiced, "chat");
    move(plain, "topic:small_talk");
    submit(voiced, "bree.voice", "{'who': 'bo', 'text': 'Aye.'}");
    submit(voiced, "bree.move",
           "{'who': 'ann', 'option': 'topic:small_talk', 'text': '<b>{target}</b>'}");
    advance(voiced, 4);
    ck_assert_str_eq(turns_by(voiced, "text"), "<b>{target}</b> Aye.");
    ck_assert_str_eq(dumped(at(state_of(voiced), "mod/bree")),
                     dumped(at(state_of(plain), "mod/bree")));
}
END_TEST

TEST(two_players_hold_one_exchange_across_a_save)
{
    World *world =
        lab(JOIN(STARTER, PEOPLE(ANN ", {'id': 'bo', 'player': true}, {'id': 'cy'}, {'id': 'dee'}"),
                 CONFIG("'holdPlayers': true")));
    start(world, "chat");
    move(world, "ask:theft");
    World *copy = restored(world);
    ck_assert_str_eq(dumped(options(copy, "bo")), dumped(options(world, "bo")));
    assert_json(options(copy, "ann"), "[]");
    World *both[] = {world, copy};
    for (size_t i = 0; i < 2; i++) {
        submit(both[i], "bree.move", "{'who': 'bo', 'option': 'deny:theft'}");
        advance(both[i], 2);
        move(both[i], "leave");
    }
    ck_assert_str_eq(turns_by(world, "who"), "ann bo ann");
    ck_assert_str_eq(dumped(state_of(copy)), dumped(state_of(world)));
}
END_TEST

/* 4 × (0.5 + 0.5) turns, and the last question is answered. */
TEST(the_others_patience_runs_down)
{
    World *world = inn(NULL, "'holdTurns': 4");
    hold(world, "chat");
    for (int i = 0; i < 4; i++)
        move(world, "ask:theft");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo ann bo ann bo ann bo bo");
    ck_assert_str_eq(text_at(last(world, "bree:turn"), "step"), "bye");
}
END_TEST

/* Each compliment lands good or fine, and is worth half of the one before. */
TEST(kindness_cannot_be_farmed_within_one_conversation)
{
    World *world = inn(NULL, "'repeatMinutes': 1e9, 'repeatWeight': 0, 'regardWeight': 0");
    hold(world, "chat");
    for (int i = 0; i < 3; i++)
        move(world, "kind:compliment");
    assert_near(regard(world, "bo", "ann"), 0.02 * (1 + 0.5 + 0.25));
    ck_assert_uint_eq(count_events(world, "bree:start"), 1);
    move(world, "give:egg");
    assert_near(term(world, "bo", NULL, "has:egg"), 1);
    ck_assert_str_eq(text_at(look(world, "bree.exchange", "{'id': 'ann'}"), "kind"), "chat");
}
END_TEST

TEST(a_held_player_forgives_only_by_agreeing)
{
    for (int agrees = 0; agrees < 2; agrees++) {
        World *world = inn(NULL, "'holdPlayers': true");
        give_grudge(world, "ann", "bo", 0.5);
        submit(world, "bree.start", "{'kind': 'apologize', 'a': 'bo', 'b': 'ann'}");
        advance(world, 2);
        move(world, agrees ? "agree" : "disagree");
        ck_assert_uint_eq(count_events(world, "bree:eased") + count_events(world, "bree:mended"),
                          agrees);
        ck_assert_uint_eq(count_events(world, "bree:end"), 1);
    }
}
END_TEST

TEST(a_held_fighter_neither_hits_back_nor_yields_unasked)
{
    World *world = lab(JOIN(
        STARTER, PEOPLE(ANN ", {'id': 'bo'}, {'id': 'cy'}, {'id': 'dee'}"),
        "'harm': {'wounds': [{'id': 'bruise', 'course': 'c'}], 'courses': [{'id': 'c', 'phases': "
        "[{'id': 'sore', 'minutes': 600}]}]}, 'moduleConfig': {'bree': {'holdPlayers': true},"
        " 'harm': {'yieldAt': 0.001, 'might': '= if(has:egg, 0, 1)'}}"));
    submit(world, "bree.start", "{'kind': 'fight', 'a': 'bo', 'b': 'ann'}");
    advance(world, 30);
    ck_assert_uint_eq(count_events(world, "bree:turn"), 0);
    ck_assert_uint_eq(json_array_size(options(world, "ann")), 2);
    move(world, "kind:fight");
    ck_assert_str_eq(text_at(last(world, "bree:turn"), "harm/to"), "ann");
    ck_assert_uint_eq(count_events(world, "bree:end"), 0);
    move(world, "leave");
    ck_assert_str_eq(text_at(last(world, "bree:end"), "why"), "yielded");
}
END_TEST

TEST(outcomes_come_up_as_often_as_the_odds_said)
{
    enum { RUNS = 600 };
    static const char *const outcomes[] = {"warm", "good", "fine", "awkward", "sour", "row"};
    double seen[6] = {0}, said[6] = {0};
    for (int seed = 0; seed < RUNS; seed++) {
        World *world =
            lab(JOIN("'seed': 's%d'",
                     KINDS("{'id': 'chat', 'topics': '*'}, {'id': 'jest', 'base': -0.5}"),
                     CONFIG("'spread': 3")),
                seed);
        hold(world, "chat");
        json_t *odds = at(option(world, "ann", "kind:jest"), "odds");
        submit(world, "bree.move", "{'who': 'ann', 'option': 'kind:jest'}");
        for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
            said[i] = number_at(odds, outcomes[i]);
            seen[i] += strcmp(text_at(last(world, "bree:turn"), "landed"), outcomes[i]) == 0;
        }
        discard(world);
    }
    /* Warm needs luck of 2.5 out of 3: (1 - 2.5 / 3)² / 2. */
    assert_near(said[0], 1.0 / 72);
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        ck_assert_double_eq_tol(seen[i] / RUNS, said[i],
                                3.5 * sqrt(said[i] * (1 - said[i]) / RUNS));
}
END_TEST

TEST(a_turn_has_the_parts_that_its_option_showed)
{
    World *world = inn(NULL, "'spread': 1, 'roomWeight': 0.5, 'moodWeight': 1");
    hold(world, "chat");
    static const char *const moves[] = {"ask:theft", "kind:compliment", "topic:small_talk",
                                        "disagree"};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        json_t *parts = at(option(world, "ann", moves[i]), "parts");
        submit(world, "bree.move", "{'who': 'ann', 'option': '%s'}", moves[i]);
        ck_assert_str_eq(dumped(at(last(world, "bree:turn"), "parts")), dumped(parts));
        advance(world, 4);
    }
}
END_TEST

static World *after_asking(const char *bo, const char *thief, const char *witnesses)
{
    World *world = inn(bo, NULL);
    recognize_all(world);
    steal(world, thief, witnesses);
    hold(world, "chat");
    move(world, "ask:theft");
    return world;
}

TEST(an_answer_is_what_the_other_believes_or_a_lie_that_sounds_the_same)
{
    World *honest = after_asking("'traits': {'honesty': 0.9}", "dee", "'bo'");
    World *liar =
        after_asking("'traits': {'honesty': 0}, 'regard': {'cy': 0.8, 'dee': -0.8}", "cy", "'bo'");
    ck_assert(knows_of(honest, "ann", "dee") > 0);
    assert_near(knows_of(liar, "ann", "dee"), knows_of(honest, "ann", "dee"));
    assert_near(knows_of(liar, "ann", "cy"), 0);
    ck_assert(json_is_true(at(last(liar, "bree:turn"), "lie")));
    static const char *const heard[] = {"move", "text", "subject", "about", "line", "key"};
    for (size_t i = 0; i < COUNT_OF(heard); i++)
        ck_assert_str_eq(turns_by(liar, heard[i]), turns_by(honest, heard[i]));

    move(liar, "ask_after:cy");
    ck_assert_str_eq(text_at(last(liar, "bree:turn"), "line"), "move.praise");
    World *guilty = after_asking(NULL, "bo", ""), *ignorant = after_asking(NULL, "cy", "");
    ck_assert_str_eq(turns_by(guilty, "text"), turns_by(ignorant, "text"));
    ck_assert_uint_eq(count_events(guilty, "gossip:told"), 0);
}
END_TEST

TEST(in_a_group_a_question_is_answered_by_the_one_who_is_asked_and_heard_by_all)
{
    World *world = inn(NULL, NULL);
    recognize_all(world);
    steal(world, "dee", "'bo'");
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'ann', 'b': ['bo', 'cy'], 'hold': 'ann'}");
    move(world, "ask:theft");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo");
    ck_assert(option(world, "ann", "ask_after:dee") && knows_of(world, "cy", "dee") > 0);
}
END_TEST

TEST(the_guilty_own_up_if_they_are_honest_enough)
{
    for (int honest = 0; honest < 2; honest++) {
        World *world =
            inn(honest ? "'traits': {'honesty': 0.6}" : "'traits': {'honesty': 0.4}", NULL);
        steal(world, "bo", "");
        submit(world, "mind.believe",
               "{'id': 'ann', 'key': 'did:bo:theft', 'value': true, 'str': 0.5}");
        hold(world, "chat");
        move(world, "kind:accuse:theft");
        ck_assert_uint_eq(count_events(world, "bree:admitted"), honest);
        ck_assert_uint_eq(count_events(world, "bree:denied"), !honest);
        ck_assert(honest == (knows_of(world, "ann", "bo") == 1));
    }
}
END_TEST

TEST(a_lie_to_a_witness_is_found_out_at_once)
{
    World *world = inn(NULL, "'holdPlayers': true, 'confront': 0");
    recognize_all(world);
    steal(world, "ann", "'bo'");
    submit(world, "bree.start", "{'kind': 'accuse', 'a': 'bo', 'b': 'ann'}");
    advance(world, 2);
    ck_assert_str_eq(text_at(option(world, "ann", "deny:theft"), "move"), "lie");
    double before = regard(world, "bo", "ann");
    submit(world, "bree.move", "{'who': 'ann', 'option': 'blame:theft:dee'}");
    ck_assert_str_eq(text_at(last(world, "bree:caught"), "key"), "did:dee:theft");
    assert_near(regard(world, "bo", "ann"), before - 0.3);
    assert_near(grudge(world, "bo", "ann"), 0.3);
    assert_near(knows_of(world, "bo", "dee"), 0);
}
END_TEST

TEST(a_child_cannot_lie_and_is_offered_no_romance_or_fight)
{
    World *world = lab(JOIN(STARTER, PEOPLE("{'id': 'ann', 'player': true, 'born': -4500000, "
                                            "'regard': {'cy': 0.1}}, {'id': 'bo'}, {'id': 'cy'}")));
    ck_assert(term(world, "ann", NULL, "age") < 13);
    steal(world, "ann", "");
    hold(world, "chat");
    assert_contains(text_at(option(world, "ann", "blame:theft:cy"), "blocked"), "too young");
    ck_assert(!option(world, "ann", "kind:flirt") && !option(world, "ann", "kind:fight"));
    ck_assert(option(world, "ann", "kind:confess:theft"));
}
END_TEST

TEST(a_friend_brings_news)
{
    World *world = inn("'regard': {'ann': 0.6}",
                       "'approachPlayers': true, 'holdPlayers': true, 'bringNews': 1");
    recognize_all(world);
    steal(world, "cy", "'bo'");
    advance(world, 5);
    ck_assert_str_eq(text_at(last(world, "bree:start"), "kind"), "bring_news");
    ck_assert(knows_of(world, "ann", "cy") > 0 && option(world, "ann", "agree"));
}
END_TEST

#define BOAST                                                                                      \
    "{'id': 'boast', 'label': 'Hah!', 'needs': 'has:medal', 'lacking': 'No medal.', 'weight': "    \
    "1e9, 'then': 'var.boasts+=1'}"

TEST(a_world_adds_moves_for_players_and_townspeople_alike)
{
    World *world =
        lab("'bree': {'starter': true, 'moves': [" BOAST "]}, " CONFIG("'moveChance': 1"));
    hold(world, "chat");
    ck_assert_str_eq(text_at(option(world, "ann", "move:boast"), "blocked"), "No medal.");
    submit(world, "give", "{'id': 'ann', 'item': 'medal'}");
    move(world, "move:boast");
    assert_near(term(world, "ann", NULL, "var.boasts"), 1);
    assert_contains(text_at(option(world, "ann", "move:boast"), "blocked"), "already");
    submit(world, "give", "{'id': 'dee', 'item': 'medal'}");
    submit(world, "bree.start", "{'kind': 'chat', 'a': 'cy', 'b': 'dee', 'turns': 8}");
    advance(world, 20);
    assert_near(term(world, "dee", NULL, "var.boasts"), 1);
}
END_TEST

TEST(a_promise_is_kept_or_broken_by_its_deadline)
{
    for (int keeps = 0; keeps < 2; keeps++) {
        World *world = lab(JOIN(STARTER, PEOPLE(ANN ", {'id': 'bo'}, {'id': 'cy'}, {'id': 'dee'}"),
                                "'plots': {'starter': ['promised_help']}"));
        hold(world, "chat");
        ck_assert_str_eq(text_at(option(world, "ann", "move:promise_help"), "move"), "promise");
        move(world, "move:promise_help");
        move(world, "leave");
        advance(world, 120);
        if (keeps) {
            hold(world, "chat");
            move(world, "give:egg");
        }
        advance(world, 3 * 1440);
        ck_assert_str_eq(text_at(last(world, "plots:stage"), "stage"), keeps ? "kept" : "broken");
    }
    assert_contains(
        load_errors("{'bree': {'moves': [{'id': 'vow', 'plot': 'p'}]}, 'plots': {'plots': [{'id': "
                    "'p', 'cast': {'a': {}}, 'stages': [{'id': 's'}]}]}}"),
        "must have the roles");
}
END_TEST
