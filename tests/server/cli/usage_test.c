#include "tests/server/cli/sample.h"

TEST(every_command_has_help_with_an_example)
{
    const char *list = output_of("kith --help");
    for (const char **name =
             (const char *[]){"run", "replay", "check", "export", "import log", NULL};
         *name; name++) {
        assert_contains(list, text_of("\n  %s ", *name));
        const char *help = output_of("kith %s --help", *name);
        assert_contains(help, text_of("Usage: kith %s ", *name));
        assert_contains(help, text_of("Example:\n  kith %s ", *name));
        ck_assert_str_eq(output_of("kith help %s", *name), help);
    }
}

TEST(bad_usage_gives_status_2_and_says_what_is_wanted)
{
    write_sample();
    static const char *const cases[][2] = {
        {"", "Commands:"},
        {"replya x", "did you mean \"replay\""},
        {"import x y", "kith import log LOG NAME"},
        {"run", "needs WORLD"},
        {"run w.json", "--days or --minutes"},
        {"run w.json w.json --days 1", "one argument too many"},
        {"run w.json --dyas 1", "did you mean \"days\""},
        {"run w.json --days", "--days needs a value"},
        {"run w.json --days 1 --json=yes", "--json takes no value"},
        {"run w.json --days 1 --minutes 1", "not both"},
        {"run w.json --days -1", "must be a number from 0"},
        {"run w.json --days nan", "must be a number from 0"},
        {"run w.json --days 1,5", "not \"1,5\""},
        {"run w.json --minutes 1e9", "where time ends"},
        {"run - --days 1 --inputs -", "cannot both"},
        {"run nowhere --days 1", "neither a file nor a bundled world"},
        {"run gone.json --days 1", "gone.json: cannot read it: No such file"},
        {"replay gone.jsonl", "gone.jsonl: cannot read it: No such file"},
        {"replay .", "Is a directory"},
        {"export ../w", "not a world's name"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Outcome outcome = shell("kith %s", cases[i][0]);
        ck_assert_msg(outcome.status == 2, "%s gave %d", cases[i][0], outcome.status);
        assert_contains(outcome.err, cases[i][1]);
        ck_assert_str_eq(outcome.out, "");
    }
}

TEST(output_that_cannot_be_written_is_not_success)
{
    write_sample();
    assert_contains(failure_of(2, "kith run w.json --days 1 --json > /dev/full"), "No space");
    assert_contains(failure_of(2, "kith run w.json --days 1 --log /dev/full"), "No space");
    assert_contains(failure_of(2, "kith run w.json --days 1 --state no/s.json"), "cannot write");
}

TEST(an_output_may_not_overwrite_what_the_command_uses)
{
    write_sample_log();
    output_of("cat w.json in.jsonl log.jsonl > before");
    assert_contains(failure_of(2, "kith run w.json --days 1 --state ./w.json"), "would overwrite");
    failure_of(2, "kith run w.json --days 1 --inputs in.jsonl --log in.jsonl");
    failure_of(2, "kith run w.json --days 1 --events x --log x");
    failure_of(2, "kith replay log.jsonl --events log.jsonl");
    output_of("cat w.json in.jsonl log.jsonl | cmp - before");
    output_of("kith run w.json --days 1 --events /dev/null --log /dev/null");
}
