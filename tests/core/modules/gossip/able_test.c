/* Who can tell, hear, witness and report, and who is left to choose. */
#include "tests/support/test.h"

/* Wei is as `victim` says, and any witness is sure to report, after 10 minutes. */
static World *inn(const char *victim)
{
    return given(
        "{'places': [{'id': 'inn'}], 'moduleConfig': {'gossip': {'reportDelay': [10, 10]}},"
        " 'actions': [{'id': 'sleep', 'minutes': 100, 'rank': -1, 'tags': ['sleep']}],"
        " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 1, 'report': 10}]},"
        " 'relations': {'deeds': [{'id': 'robbed', 'regard': -0.5, 'crime': 'theft'}]},"
        " 'people': [{'id': 'ivo', 'home': 'inn'}, {'id': 'wei', 'home': 'inn' %s}, {'id': 'jo'}]}",
        victim);
}

static World *robbed(World *world)
{
    submit(world, "relations.did", "{'actor': 'ivo', 'verb': 'robbed', 'for': 'wei'}");
    return world;
}

TEST(a_victim_witnesses_from_three_and_reports_from_thirteen_unless_a_player)
{
    const struct {
        const char *victim;
        size_t witnessed, reports;
    } cases[] = {{"", 1, 1},
                 {", 'born': 0", 0, 0},
                 {", 'born': -4204800", 1, 0},
                 {", 'player': true", 1, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        World *world = robbed(inn(cases[i].victim));
        advance(world, 20);
        ck_assert_uint_eq(count_events(world, "gossip:witnessed"), cases[i].witnessed);
        ck_assert_uint_eq(count_events(world, "gossip:report"), cases[i].reports);
    }
}
END_TEST

TEST(a_report_waits_until_the_witness_wakes)
{
    World *world = robbed(inn(""));
    submit(world, "direct", "{'id': 'wei', 'directive': {'do': 'sleep'}}");
    advance(world, 99);
    ck_assert_uint_eq(count_events(world, "gossip:report"), 0);
    assert_json(look(world, "gossip.pick", "{'from': 'wei', 'to': 'jo'}"), "null");
    advance(world, 32);
    assert_near(number_at(events_of(world, "gossip:report"), "0/t"), 130);
}
END_TEST

TEST(a_player_reports_tells_and_lies_by_input)
{
    World *world = robbed(inn(", 'player': true"));
    assert_json(look(world, "gossip.pick", "{'from': 'wei', 'to': 'jo'}"), "null");
    const char *report = "{'witness': 'wei', 'actor': 'ivo', 'kind': 'theft'}";
    submit(world, "gossip.report", "%s", report);
    ck_assert_uint_eq(count_events(world, "gossip:report"), 1);
    assert_contains(refusal(world, "gossip.report", "%s", report), "already");
    assert_contains(
        refusal(world, "gossip.report", "{'witness': 'wei', 'actor': 'jo', 'kind': 'theft'}"),
        "believes");
    submit(world, "gossip.tell",
           "{'from': 'wei', 'to': 'ivo', 'key': 'did:ivo:theft', 'blame': 'jo'}");
    ck_assert_str_eq(text_at(events_of(world, "gossip:told"), "0/data/key"), "did:jo:theft");
}
END_TEST

/* Either of two is picked with chance 1/2: 100 of 200, give or take 5 deviations of 7. */
TEST(equal_news_has_an_equal_chance)
{
    World *world =
        given("{'people': [{'id': 'ann', 'beliefs': {'a': true, 'b': true}}, {'id': 'bo'}]}");
    int first = 0;
    for (int i = 0; i < 200; i++) {
        first += !strcmp(
            json_string_value(look(world, "gossip.pick", "{'from': 'ann', 'to': 'bo'}")), "a");
        advance(world, 1);
    }
    ck_assert_double_eq_tol(first, 100, 35);
}
END_TEST
