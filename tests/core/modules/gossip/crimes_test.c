#include "tests/support/test.h"

/* Ann knows Ivo. With `report` at 9 she is sure to report him. */
static World *market(const char *of_theft, const char *of_ann)
{
    return given(
        "{'places': [{'id': 'stall'}, {'id': 'post'}],"
        " 'actions': [{'id': 'pilfer', 'minutes': 5, 'rank': -1, 'crime': 'theft'}],"
        " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5 %s}]},"
        " 'relations': {'groups': [{'id': 'guild', 'members': ['ann']},"
        "     {'id': 'watch', 'kind': 'authority', 'members': ['pc']}, {'id': 'court', 'kind': "
        "'authority'}],"
        "   'deeds': [{'id': 'robbed', 'crime': 'theft'}, {'id': 'helped'}]},"
        " 'people': [{'id': 'ann', 'home': 'stall', 'regard': {'ivo': 0} %s},"
        "   {'id': 'ivo', 'home': 'stall', 'vars': {'money': 80}}, {'id': 'pc', 'home': 'post'}]}",
        of_theft, of_ann);
}

#define SURE ", 'report': 9"

static void steal(World *world, const char *more)
{
    submit(world, "gossip.sense", "{'kind': 'theft', 'actor': 'ivo' %s}", more);
}

static double share_with(const World *world, const char *type, const char *flag)
{
    json_t *events = events_of(world, type), *event;
    size_t i, count = 0;
    json_array_foreach (events, i, event)
        count += json_is_true(json_object_get(at(event, "data"), flag));
    return (double)count / (double)json_array_size(events);
}

TEST(a_witness_believes_remembers_and_feels_it)
{
    World *world = market("", "");
    steal(world, ", 'what': 'flour'");
    ck_assert_uint_eq(count_events(world, "gossip:witnessed"), 1);
    assert_json(
        at(events_of(world, "gossip:witnessed"), "0/data"),
        "{'id': 'ann', 'actor': 'ivo', 'kind': 'theft', 'recognized': true, 'because': null}");
    assert_json(at(events_of(world, "sensed"), "0/data"),
                "{'id': 'ann', 'kind': 'theft', 'what': 'flour', 'place': 'stall', 'by': 'ivo'}");
    assert_json(look(world, "mind.beliefs", "{'id': 'ann'}"),
                "[{'key': 'did:ivo:theft', 'v': 'flour', 'src': 'saw', 't': 0, 'str': 1, 'hops': "
                "0, 'because': %lld}]",
                last_seq(world, "gossip:witnessed"));
    assert_json(
        look(world, "mind.memories", "{'id': 'ann'}"),
        "[{'k': 'saw:theft', 't': 0, 'imp': 7, 'recalls': 0, 'about': 'ivo', 'place': 'stall',"
        " 'strength': 7, 'because': %lld}]",
        last_seq(world, "gossip:witnessed"));
    assert_json(eval(world, "ann", NULL, "= felt:witnessed and saw:ivo.theft"), "true");
}

TEST(an_unrecognized_actor_is_someone_and_is_not_reported)
{
    World *world = market(SURE, "");
    steal(world, ", 'strength': 0.1, 'disguise': 1");
    advance(world, 100);
    assert_json(
        at(events_of(world, "gossip:witnessed"), "0/data"),
        "{'id': 'ann', 'actor': 'someone', 'kind': 'theft', 'recognized': false, 'because': null}");
    assert_near(
        number_at(look(world, "mind.belief", "{'id': 'ann', 'key': 'did:someone:theft'}"), "str"),
        0.3);
    assert_json(eval(world, "ann", NULL, "saw:someone.theft"), "true");
    ck_assert_uint_eq(count_events(world, "gossip:report"), 0);
}

TEST(a_stranger_is_recognized_half_as_often)
{
    const char *witnesses[] = {"ann", "pc"};
    for (int i = 0; i < 2; i++) {
        World *world = market(", 'report': 0", "");
        for (int n = 0; n < 1500; n++)
            steal(world,
                  text_of(", 'strength': 0.8, 'disguise': 0.25, 'seenBy': ['%s']", witnesses[i]));
        ck_assert_double_eq_tol(share_with(world, "gossip:witnessed", "recognized"), i ? 0.3 : 0.6,
                                0.04);
    }
}

TEST(what_is_no_crime_is_only_believed_and_remembered)
{
    World *world = market(SURE, "");
    submit(world, "gossip.sense", "{'kind': 'juggling', 'actor': 'ivo'}");
    advance(world, 100);
    assert_json(
        eval(world, "ann", NULL, "= saw:ivo.juggling and not felt:witnessed and heat:ivo == 0"),
        "true");
    assert_near(number_at(look(world, "mind.memories", "{'id': 'ann'}"), "0/imp"), 3);
}

TEST(a_report_brings_heat_and_infamy_and_informs_the_authority)
{
    World *world = market(SURE, "");
    steal(world, "");
    advance(world, 90);
    json_t *report = at(events_of(world, "gossip:report"), "0/data");
    ck_assert_double_ge(number_at(report, "t"), 10);
    ck_assert_str_eq(text_at(report, "to"), "watch");
    ck_assert_ptr_null(at(report, "what"));
    assert_near(eval_number(world, "ivo", NULL, "heat"), 5);
    assert_near(eval_number(world, "ivo", NULL, "infamy:watch"), 0.1);
    assert_near(eval_number(world, "ivo", NULL, "infamy:guild"), 0.05);
    assert_near(
        number_at(look(world, "mind.belief", "{'id': 'pc', 'key': 'did:ivo:theft'}"), "str"), 0.8);
    assert_json(eval(world, "pc", NULL, "saw:ivo.theft"), "false");
}

TEST(a_crime_may_name_its_own_heat_authority_and_feeling)
{
    World *world = market(SURE ", 'heat': 2, 'reportTo': 'court', 'feeling': 'scared'", "");
    submit(world, "tune", "{'module': 'gossip', 'values': {'heat': 3}, 'person': 'ivo'}");
    steal(world, "");
    world = restored(world);
    advance(world, 90);
    assert_json(look(world, "gossip.heat", "{'actor': 'ivo'}"), "6");
    assert_near(eval_number(world, "ivo", NULL, "infamy:court"), 0.1);
    assert_json(eval(world, "ann", NULL, "= felt:scared and not felt:witnessed"), "true");
}

static double share_reported(const char *of_ann, double regard)
{
    World *world = market("", of_ann);
    submit(world, "tune", "{'module': 'gossip', 'values': {'reportDelay': 0}}");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'ivo', 'by': %g}", regard);
    forget_events(world, false);
    for (int n = 0; n < 2000; n++)
        steal(world, "");
    ck_assert_uint_eq(json_array_size(look(world, "gossip.reports", "{'actor': 'ivo'}")), 200);
    return (double)count_events(world, "gossip:report") / 2000;
}

TEST(the_lawful_and_brave_report_more_and_friends_less)
{
    ck_assert_double_eq_tol(share_reported("", -0.5), 0.6 * 0.85, 0.035);
    ck_assert_double_eq_tol(share_reported(", 'traits': {'courage': 1}, 'values': {'law': 0.9}", 0),
                            0.6 * 1.4, 0.035);
    ck_assert_double_eq_tol(
        share_reported(", 'traits': {'courage': 0, 'lawful': 0.3}, 'values': {'law': 1}", 0.5),
        0.6 * 0.8 * 0.7 * 0.6, 0.035);
    ck_assert_double_eq_tol(share_reported(", 'tune': {'gossip': {'reporting': 0.5}}", 0), 0.255,
                            0.035);
}

TEST(a_report_lapses_if_the_witness_forgets_is_hushed_or_either_leaves)
{
    static const char *const ways[][2] = {{"mind.forget", "{'id': 'ann', 'key': 'did:ivo:theft'}"},
                                          {"mind.hush", "{'id': 'ann', 'key': 'did:ivo:theft'}"},
                                          {"remove", "{'id': 'ann'}"},
                                          {"remove", "{'id': 'ivo'}"}};
    for (int i = 0; i < 4; i++) {
        World *world = market(SURE, "");
        steal(world, "");
        submit(world, ways[i][0], "%s", ways[i][1]);
        world = restored(world);
        advance(world, 100);
        ck_assert_uint_eq(count_events(world, "gossip:report"), 0);
    }
}

TEST(reports_are_kept_fourteen_days)
{
    World *world = market(SURE, "");
    steal(world, "");
    advance(world, 14 * 1440);
    ck_assert_uint_eq(json_array_size(look(world, "gossip.reports", "{}")), 1);
    advance(world, 1440);
    assert_json(look(world, "gossip.reports", "{}"), "[]");
}

TEST(heat_cools_each_midnight_and_is_dropped_when_slight)
{
    World *world = market("", ", 'tune': {'gossip': {'cooling': 2}}");
    submit(world, "gossip.addHeat", "{'actor': 'ivo', 'by': -3}");
    submit(world, "gossip.addHeat", "{'actor': 'ivo', 'by': 10}");
    submit(world, "gossip.addHeat", "{'actor': 'ann', 'by': 10}");
    submit(world, "gossip.addHeat", "{'actor': 'pc', 'by': 0.055}");
    advance(world, 1440);
    assert_near(eval_number(world, NULL, NULL, "heat:ivo"), 8.5);
    assert_near(eval_number(world, NULL, NULL, "heat:ann"), 7.225);
    assert_near(eval_number(world, NULL, NULL, "heat:pc"), 0);
}

TEST(a_bribe_that_works_is_paid_and_silences_all_of_the_actors_deeds)
{
    World *world = market(SURE, ", 'traits': {'greed': 1, 'honesty': 0},"
                                " 'beliefs': {'did:ivo:arson': true, 'did:pc:napped': true}");
    steal(world, "");
    submit(world, "gossip.silence",
           "{'witness': 'ann', 'actor': 'ivo', 'how': 'pay', 'amount': 60}");
    assert_json(at(events_of(world, "gossip:silenced"), "0/data"),
                "{'witness': 'ann', 'actor': 'ivo', 'how': 'pay', 'ok': true, 'because': null}");
    assert_near(eval_number(world, "ivo", NULL, "money"), 20);
    assert_near(eval_number(world, "ann", NULL, "money"), 60);
    advance(world, 100);
    ck_assert_uint_eq(count_events(world, "gossip:report"), 0);
    assert_json(look(world, "gossip.pick", "{'from': 'ann', 'to': 'pc'}"), "null");
    ck_assert_ptr_null(
        at(look(world, "mind.belief", "{'id': 'ann', 'key': 'did:pc:napped'}"), "silenced"));
}

TEST(a_refused_bribe_costs_nothing_and_a_failed_threat_still_scares)
{
    World *world = market(SURE, ", 'traits': {'greed': 0, 'honesty': 1, 'courage': 1}");
    steal(world, "");
    submit(world, "gossip.silence",
           "{'witness': 'ann', 'actor': 'ivo', 'how': 'pay', 'amount': 10}");
    submit(world, "gossip.silence", "{'witness': 'ann', 'actor': 'ivo', 'how': 'scare'}");
    assert_near(eval_number(world, "ivo", NULL, "money"), 80);
    assert_near(eval_number(world, "ann", "ivo", "regard"), -0.3);
    assert_near(eval_number(world, "ann", NULL, "felt:scared"), 1);
    advance(world, 100);
    ck_assert_uint_eq(count_events(world, "gossip:report"), 1);
}

TEST(silencing_works_as_often_as_its_formula_says)
{
    const char *ways[] = {"'pay', 'amount': 40", "'pay', 'amount': 900", "'scare'"};
    const double chances[] = {0.1 + 0.3 + 0.2 - 0.2, 0.1 + 0.3 + 0.5 - 0.2, 0.1 + 0.6 - 0.1};
    for (int i = 0; i < 3; i++) {
        World *world = market("", ", 'traits': {'courage': 0.25}");
        for (int n = 0; n < 1500; n++)
            submit(world, "gossip.silence", "{'witness': 'ann', 'actor': 'ivo', 'how': %s}",
                   ways[i]);
        ck_assert_double_eq_tol(share_with(world, "gossip:silenced", "ok"), chances[i], 0.04);
    }
}

TEST(an_actions_crime_is_seen_when_it_is_finished)
{
    World *world = market("", "");
    submit(world, "direct", "{'id': 'ivo', 'directive': {'do': 'pilfer'}}");
    ck_assert_uint_eq(count_events(world, "gossip:witnessed"), 0);
    advance(world, 5);
    assert_near(number_at(look(world, "mind.beliefs", "{'id': 'ann'}"), "0/str"), 0.8);
}

TEST(a_deed_is_news_to_those_there_and_may_be_a_crime)
{
    World *world = market("", "");
    submit(world, "relations.did", "{'actor': 'ivo', 'verb': 'helped', 'for': 'pc'}");
    assert_json(eval(world, "ann", NULL, "believes:did:ivo:helped"), "'pc'");
    ck_assert_uint_eq(count_events(world, "gossip:witnessed"), 0);
    submit(world, "relations.did",
           "{'actor': 'ivo', 'verb': 'robbed', 'for': 'pc', 'what': 'a hat'}");
    assert_json(eval(world, "ann", NULL, "believes:did:ivo:theft"), "'a hat'");
    assert_json(eval(world, "pc", NULL, "believes:did:ivo:robbed"), "'a hat'");
}

TEST(favors_are_counted_paid_back_and_capped)
{
    World *world = market("", "");
    submit(world, "gossip.owe", "{'debtor': 'ann', 'creditor': 'ivo', 'n': 2}");
    submit(world, "gossip.owe", "{'debtor': 'ann', 'creditor': 'ivo'}");
    assert_json(eval(world, "ivo", "ann", "= owed == 3 and owes == 0 and target.owes:ivo == 3"),
                "true");
    submit(world, "gossip.owe", "{'debtor': 'ann', 'creditor': 'ivo', 'n': -5}");
    assert_json(look(world, "gossip.favors", "{'debtor': 'ann'}"), "{}");
    assert_contains(refusal(world, "gossip.owe", "{'debtor': 'ann', 'creditor': 'ann'}"),
                    "/creditor");

    submit(world, "tune", "{'module': 'gossip', 'values': {'favorCap': 1}}");
    submit(world, "gossip.owe", "{'debtor': 'ann', 'creditor': 'ivo'}");
    submit(world, "gossip.owe", "{'debtor': 'ann', 'creditor': 'pc'}");
    assert_json(at(view(world, "people/{id}", "{'id': 'ann'}"), "owes"), "{'pc': 1}");
    submit(world, "remove", "{'id': 'pc'}");
    assert_near(eval_number(restored(world), "ann", NULL, "owes:pc"), 0);
}

TEST(a_crime_with_no_authority_is_noted)
{
    World *world = given("{'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]}}");
    assert_contains(health_over(world, 1, FINDING_NOTE), "nobody hears reports of theft");
}
