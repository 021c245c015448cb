#include "tests/support/process.h"

#define PEOPLE "'people': [{'id': 'ines'}, {'id': 'kofi'}]"

/* Two grudges of 0.6, which pass feudAt. */
static void report_a_feud(void)
{
    write_file("world.json", "{" PEOPLE "}");
    write_file(
        "inputs.jsonl",
        "{'t': 5, 'method': 'bree.grudgeAgainst', 'args': {'a': 'ines', 'b': 'kofi', 'by': 0.6}}\n"
        "{'t': 6, 'method': 'bree.grudgeAgainst', 'args': {'a': 'kofi', 'b': 'ines', 'by': 0.6}}\n"
        "{'t': 7, 'method': 'fact', 'args': {'key': 'rain', 'value': true}}\n");
    output_of(
        "kith run world.json --days 2 --inputs inputs.jsonl --log bug.log --json >first.json");
}

TEST(a_log_reruns_to_its_own_end_and_hash)
{
    report_a_feud();
    ck_assert_str_eq(output_of("kith run bug.log --json"), read_file("first.json"));
}

TEST(a_bug_report_fails_until_the_world_is_mended)
{
    report_a_feud();
    assert_contains(failure_of(1, "kith run bug.log --expect 'ines,kofi: feud==0'"),
                    "expected 'ines,kofi: feud==0', but at the end it is false");
    write_file("mended.json", "{" PEOPLE ", 'moduleConfig': {'bree': {'feudAt': 0.9}}}");
    output_of("kith run bug.log --world mended.json --expect 'ines,kofi: feud==0' --expect "
              "'ines,kofi:grudge>0.5'");
}

TEST(a_condition_may_have_no_person_and_a_colon_of_its_own)
{
    report_a_feud();
    output_of(
        "kith run bug.log --expect fact:rain --expect '= day == 2' --expect 'kofi: grudge:ines'");
    failure_of(1, "kith run bug.log --minutes 6 --expect fact:rain");
    assert_contains(failure_of(2, "kith run bug.log --expect 'inez: mood>0'"),
                    "did you mean \"ines\"");
    assert_contains(failure_of(2, "kith run bug.log --expect 'ines: fued==0'"),
                    "did you mean \"feud\"");
}

TEST(an_input_that_the_mended_world_refuses_is_named_by_its_line)
{
    report_a_feud();
    write_file("mended.json", "{'people': [{'id': 'ines'}]}");
    assert_contains(failure_of(2, "kith run bug.log --world mended.json"), "bug.log: line 2");
    assert_contains(failure_of(2, "kith run world.json --days 1 --world mended.json"),
                    "goes with a log");
}
