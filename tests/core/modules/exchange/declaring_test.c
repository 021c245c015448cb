/* The starter set, and definitions that must be refused. */
#include "tests/core/modules/exchange/lab.h"
#include <string.h>

static json_t *row(const World *world, const char *table, const char *id)
{
    size_t i;
    json_t *one, *rows = look(world, table, "{}");
    json_array_foreach (rows, i, one)
        if (strcmp(text_at(one, "id"), id) == 0)
            return one;
    return NULL;
}

static size_t rows(const World *world, const char *table)
{
    return json_array_size(look(world, table, "{}"));
}

TEST(the_starter_set_is_21_kinds_11_topics_and_6_manners_and_is_stored_as_rows)
{
    json_t *definition = parsed("{'bree': {'starter': true}}");
    World *world = given_json(definition);
    ck_assert_uint_eq(rows(world, "bree.kinds"), 21);
    ck_assert_uint_eq(rows(world, "bree.topics"), 11);
    ck_assert_uint_eq(rows(world, "bree.manners"), 6);
    ck_assert_ptr_null(at(definition, "bree/starter"));
    ck_assert_uint_eq(world_hash(given_json(definition)).whole, world_hash(world).whole);
    ck_assert_uint_eq(rows(given("{'bree': {'starter': false}}"), "bree.kinds"), 0);
}
END_TEST

TEST(the_starter_set_keeps_only_the_needs_deeds_and_crimes_that_the_world_has)
{
    World *world = given("{'bree': {'starter': true}}");
    assert_json(at(row(world, "bree.kinds", "chat"), "relieves"), "{}");
    assert_json(at(row(world, "bree.kinds", "help"), "deed"), "null");
    assert_json(at(row(world, "bree.kinds", "fight"), "crime"), "null");
    world = given("{'needs': [{'id': 'social', 'rise': 0}, {'id': 'fun', 'rise': 0}], 'relations': "
                  "{'deeds': [{'id': 'helped'}]},"
                  " 'gossip': {'crimes': [{'kind': 'fight', 'severity': 0.3}]}}");
    submit(world, "define", "{'bree': {'starter': {'company': 'social'}}}");
    assert_json(at(row(world, "bree.kinds", "chat"), "relieves"), "{'social': 0.15, 'fun': 0.05}");
    assert_json(at(row(world, "bree.kinds", "help"), "deed"), "'helped'");
    assert_json(at(row(world, "bree.kinds", "fight"), "crime"), "'fight'");
}
END_TEST

TEST(any_one_row_of_the_starter_set_can_be_taken_alone)
{
    json_t *set = at(file_json("core/modules/exchange/definitions/starter.json"), "bree"), *one;
    for (const char *const *table = (const char *const[]){"kinds", "topics", "manners", NULL};
         *table; table++) {
        size_t i;
        json_array_foreach (at(set, *table), i, one) {
            World *world =
                given("{'bree': {'starter': {'%s': ['%s']}}}", *table, text_at(one, "id"));
            ck_assert_uint_eq(rows(world, text_of("bree.%s", *table)), 1);
            discard(world);
        }
    }
}
END_TEST

TEST(a_worlds_own_row_replaces_the_starters_and_fills_a_gap_in_it)
{
    World *world = given("{'bree': {'starter': {'kinds': ['chat', 'joke', 'insult']}, 'kinds': "
                         "[{'id': 'joke', 'base': 7}, {'id': 'argue'}]}}");
    assert_json(at(row(world, "bree.kinds", "joke"), "base"), "7");
    assert_json(at(row(world, "bree.kinds", "chat"), "escalates"), "'argue'");
    assert_json(at(row(world, "bree.kinds", "insult"), "escalates"), "null");
}
END_TEST

TEST(a_worlds_own_line_is_said_before_any_of_the_starters)
{
    World *world = lab("'bree': {'starter': true}, 'speech': {'lines': [{'key': 'mine', 'topic': "
                       "'joke.open', 'when': 'person=ann'}]}");
    for (int i = 0; i < 20; i++) {
        start(world, "joke");
        assert_json(at(last(world, "bree:turn"), "key"), "'mine'");
    }
    submit(world, "bree.start", "{'kind': 'joke', 'a': 'bo', 'b': 'ann'}");
    ck_assert(json_is_string(at(last(world, "bree:turn"), "text")));
}
END_TEST

TEST(bad_definitions_are_refused_where_they_are_wrong)
{
    static const char *const table[][2] = {
        {KINDS("{'id': 'argue'}, {'id': 'k', 'escalates': 'argu'}"),
         "/bree/kinds/1/escalates: unknown kind \"argu\"; did you mean \"argue\"?"},
        {"'bree': {'starter': true, 'kinds': [{'id': 'k', 'topics': ['*', 'nwes']}]}",
         "/bree/kinds/0/topics/1: unknown topic \"nwes\"; did you mean \"news\"?"},
        {"'bree': {'topics': [{'id': 't', 'from': 'belief'}]}", "/bree/topics/0/from: "},
        {"'bree': {'topics': [{'id': 't', 'kinds': ['k']}]}",
         "/bree/topics/0/kinds/0: unknown kind"},
        {"'bree': {'topics': [{'id': 't', 'steps': 5}]}", "/bree/topics/0/steps: "},
        {KINDS("{'id': 'k', 'traits': {'humour': 1}}"), "did you mean \"humor\"?"},
        {KINDS("{'id': 'k', 'turns': [5, 2]}"), "/bree/kinds/0/turns"},
        {KINDS("{'id': 'k', 'turns': 'many'}"), "/bree/kinds/0/turns: must be a number"},
        {KINDS("{'id': 'k', 'relieves': {'fun': 0.1}}"),
         "/bree/kinds/0/relieves/fun: unknown need"},
        {KINDS("{'id': 'k', 'on': {'sour': {'feel': ['snubed', null]}}}"),
         "/bree/kinds/0/on/sour/feel/0: unknown feeling"},
        {KINDS("{'id': 'k', 'on': {'great': {}}}"), "/bree/kinds/0/on/great: unknown key"},
        {KINDS("{'id': 'k', 'to': ['bond:freind']}"), "did you mean \"friend\"?"},
        {"'actions': [{'id': 'a', 'minutes': 1, 'interact': 'k'}]",
         "/actions/0/interact: unknown kind"},
        {CONFIG("'scale': [2, 0.75, 1, -1.75, -3]"), "/moduleConfig/bree/scale: is out of order"},
        {CONFIG("'bonds': [0, 1, 0, 0]"), "/moduleConfig/bree/bonds: is out of order"},
        {PEOPLE("{'id': 'ann', 'grudges': {'ann': 0.5}}"), "/people/0/grudges/ann: "},
        {"'bree': {'starter': {'kinds': ['jokes']}}",
         "/bree/starter/kinds/0: unknown kind \"jokes\"; did you mean \"joke\"?"},
        {"'bree': {'starter': {'compny': 'x'}}", "/bree/starter/compny: unknown key"},
        {"'bree': {'starter': 'yes'}", "/bree/starter: must be"},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        assert_contains(load_errors("{%s}", table[i][0]), table[i][1]);
}
END_TEST

TEST(bad_inputs_are_refused_and_change_nothing)
{
    World *world = lab(KINDS("{'id': 'k'}"));
    assert_contains(refusal(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': ['bo', 'ann']}"),
                    "/b: names \"ann\"");
    assert_contains(refusal(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': []}"),
                    "/b: must name");
    assert_contains(
        refusal(world, "bree.start", "{'kind': 'k', 'a': 'ann', 'b': 'bo', 'turns': 0}"), "/turns");
    assert_contains(refusal(world, "bree.strike", "{'a': 'ann', 'b': 'ann'}"), "/b: ");
    assert_contains(refusal(world, "bree.end", "{'id': 'anne'}"), "did you mean \"ann\"");
    assert_contains(
        refusal(world, "tune", "{'module': 'bree', 'values': {'scale': [1, 2, 3, 4, 5]}}"),
        "out of order");
}
END_TEST

TEST(a_world_that_does_not_use_the_module_has_no_state_for_it)
{
    World *world = lab("'bree': {'starter': true}");
    advance(world, 2000);
    ck_assert_ptr_null(at(state_of(world), "mod/bree"));
    give_grudge(world, "ann", "bo", 0.1);
    assert_json(at(state_of(world), "mod/bree"),
                "{'n': 0, 'ids': 0, 'v': 1, 'ex': {}, 'of': {}, 'g': {'ann': {'bo': [0.1, 2480, "
                "'debt', false, 'the debt', 'the debt', 0, %lld]}}, 'feuds': {}, 'pairs': {}, "
                "'recent': [], 'voice': {}, 'lies': {}, 'doubt': {}, 'leftAlone': {}}",
                last_seq(world, "bree:grudge"));
}
END_TEST
