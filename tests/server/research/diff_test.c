#include "tests/support/process.h"

/* Nobody acts or meets, so only inputs move anything. */
static void log_of(const char *name, const char *seed, double days, const char *inputs)
{
    write_file("world.json",
               "{'seed': '%s', 'moduleConfig': {'relations': {'fading': 0}},"
               "'people': [{'id': 'ann', 'name': 'Ann'}, {'id': 'bo', 'name': 'Bo'}, {'id': 'cy', "
               "'name': 'Cy'}]}",
               seed);
    write_file("inputs.jsonl", "%s", inputs);
    output_of("kith run world.json --days %g --inputs inputs.jsonl --log %s --json", days, name);
}

static json_t *diff(const char *arguments)
{
    return kept(json_loads(output_of("kith diff %s --json", arguments), 0, NULL));
}

#define SHARED "{'t': 10, 'method': 'fact', 'args': {'key': 'rain', 'value': true}}\n"

static void two_lives(void)
{
    log_of(
        "a.log", "s", 3,
        SHARED
        "{'t': 3000, 'method': 'cradle.pair', 'args': {'a': 'ann', 'b': 'bo'}}\n"
        "{'t': 3001, 'method': 'relations.adjust', 'args': {'a': 'ann', 'b': 'bo', 'by': 0.3}}\n"
        "{'t': 3001, 'method': 'relations.adjust', 'args': {'a': 'bo', 'b': 'ann', 'by': 0.3}}\n");
    log_of("b.log", "s", 3,
           SHARED
           "{'t': 3100, 'method': 'bree.feud', 'args': {'a': 'bo', 'b': 'ann', 'strength': 0.8}}\n"
           "{'t': 3200, 'method': 'remove', 'args': {'id': 'cy'}}\n");
}

static void assert_two_lives(const json_t *answer)
{
    assert_near(number_at(answer, "input/a/seq"), 2);
    ck_assert_str_eq(text_at(answer, "input/a/method"), "cradle.pair");
    ck_assert_str_eq(text_at(answer, "input/b/method"), "bree.feud");
    /* Three joined, one fact and two midnights come before. */
    assert_near(number_at(answer, "event/a/seq"), 7);
    assert_near(number_at(answer, "event/a/t"), 3000);
    ck_assert_str_eq(text_at(answer, "event/b/type"), "bree:feud");
    /* Partners' sentiment of 0.3, and 0.3 more, pass friendAt. */
    const char *both = "[{'who': ['ann', 'bo'], 'names': ['Ann', 'Bo']}]";
    assert_json(at(answer, "only"),
                "{'alive': {'a': [{'who': ['cy'], 'names': ['Cy']}], 'b': []}, 'married': {'a': "
                "%s, 'b': []},"
                " 'friends': {'a': %s, 'b': []}, 'feuding': {'a': [], 'b': %s}}",
                both, both, both);
}

TEST(two_logs_part_at_an_input_and_end_with_other_ties)
{
    two_lives();
    assert_two_lives(diff("a.log b.log"));
    const char *told = output_of("kith diff a.log b.log");
    assert_contains(told, "b.log: input 2, day 2, 03:40: bree.feud");
    assert_contains(told, "Married only in a.log:\n  Ann and Bo\n");
    assert_contains(told, "Alive only in a.log:\n  Cy\n");
}

TEST(stored_worlds_give_the_same_answer_as_their_logs)
{
    two_lives();
    output_of("kith import log a.log one && kith import log b.log two");
    assert_two_lives(diff("one two"));
    assert_two_lives(diff("one b.log"));
}

TEST(before_they_part_nothing_differs)
{
    two_lives();
    const json_t *answer = diff("a.log b.log --until 2999");
    ck_assert(json_is_null(at(answer, "input")) && json_is_null(at(answer, "event")));
    ck_assert_str_eq(text_at(answer, "a/hash"), text_at(answer, "b/hash"));
}

TEST(a_history_that_is_only_shorter_does_not_part)
{
    two_lives();
    log_of("short.log", "s", 1, SHARED);
    const json_t *answer = diff("short.log a.log");
    ck_assert(json_is_null(at(answer, "input")) && json_is_null(at(answer, "event")));
    assert_near(number_at(answer, "a/t"), 1440);
    assert_near(number_at(answer, "b/t"), 4320);
}

TEST(an_input_that_only_one_has_is_where_they_part)
{
    log_of("a.log", "s", 0.5, "");
    log_of("b.log", "other", 0.5, SHARED);
    const json_t *answer = diff("a.log b.log");
    ck_assert(json_is_false(at(answer, "sameDefinition")) && json_is_null(at(answer, "input/a")) &&
              json_is_null(at(answer, "event/a")));
    ck_assert_str_eq(text_at(answer, "event/b/type"), "fact");
}

TEST(a_history_that_is_missing_or_spoilt_is_named)
{
    two_lives();
    assert_contains(failure_of(2, "kith diff a.log nowhere.log"), "nowhere.log: cannot read it");
    assert_contains(failure_of(1, "sed s/:0.8/:0.7/ b.log >c.log; kith diff a.log c.log"), "c.log");
}
