#include "tests/server/cli/sample.h"

static void write_departures(void)
{
    write_sample();
    write_file("in.jsonl", "{'t': 600, 'method': 'remove', 'args': {'id': 'ida'}}\n"
                           "{'t': 3000, 'method': 'remove', 'args': {'id': 'jon'}}\n");
}

TEST(a_story_tells_each_day_once_and_in_order)
{
    write_departures();
    output_of("kith run w.json --days 3 --inputs in.jsonl --story | grep '^day ' > story");
    output_of("cut -c1-12 story | LC_ALL=C sort -c");
    ck_assert_str_eq(output_of("grep -ci '^day 0, 10:00  ida' story"), "1\n");
    ck_assert_str_eq(output_of("grep -ci '^day 2, 02:00  jon' story"), "1\n");
}

TEST(a_plain_run_tells_three_threads_under_their_titles)
{
    output_of("kith run town --days 20 > told");
    ck_assert_str_eq(output_of("grep -B1 '^  day ' told | grep -c '^[A-Z]'"), "3\n");
}

TEST(a_plain_run_ends_with_a_recap_of_five_beats)
{
    ck_assert_str_eq(output_of("kith run town --days 2 | grep -c '^day '"), "5\n");
    write_departures();
    assert_contains(output_of("kith run w.json --days 3 --inputs in.jsonl"), "day 0, 10:00  ");
    ck_assert_str_eq(output_of("kith run town --days 2 --json | wc -l"), "1\n");
}

TEST(what_happens_as_the_world_opens_is_told_too)
{
    const char *story = output_of("kith run masquerade --minutes 1 --story");
    assert_contains(story, "day 0, 23:00  Dance 1 began.");
    assert_contains(story, "day 0, 23:00  Corvin entered");
}

TEST(an_input_at_midnight_is_told_once)
{
    write_file("w.json", "{'people': [{'id': 'ann', 'name': 'Ann'}, {'id': 'bo'}]}");
    write_file("in.jsonl", "{'t': 1440, 'method': 'remove', 'args': {'id': 'ann'}}");
    ck_assert_str_eq(
        output_of("kith run w.json --days 2 --story --inputs in.jsonl | grep -c 'Ann went'"),
        "1\n");
}
