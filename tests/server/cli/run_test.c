#include "tests/server/cli/sample.h"

TEST(a_run_counts_what_it_wrote)
{
    write_sample();
    Outcome outcome =
        shell("kith run w.json --days 2 --inputs in.jsonl --events e --state s --json");
    ck_assert_str_eq(outcome.err, "");
    json_t *summary = json_of(outcome.out);
    assert_near(number_at(summary, "t"), 480 + 2 * 1440);
    assert_near(number_at(summary, "inputs"), 3);
    assert_near(number_at(summary, "people"), 2);
    assert_near(number_at(summary, "counts/day"), 2);
    assert_near(number_at(summary, "counts/fact"), 2);
    const char *events = text_of("%.0f\n", number_at(summary, "events"));
    ck_assert_str_eq(output_of("wc -l < e"), events);
    ck_assert_str_eq(output_of("echo '%s' | jq '.counts | add'", outcome.out), events);
    output_of("jq -se '[.[].seq] == [range(1; length + 1)]' e");
    assert_near(number_at(json_of(read_file("s")), "now"), 3360);
}

TEST(the_hash_is_the_cores_whatever_else_is_asked_for)
{
    write_sample();
    World *world = given_json(json_of(read_file("w.json")));
    advance(world, 2160);
    const char *hash = text_of("%016llx", (unsigned long long)world_hash(world).whole);
    assert_contains(output_of("kith run w.json --days 1.5"), hash);
    assert_contains(output_of("kith run w.json --days 1.5 --story"), hash);
    assert_contains(output_of("kith run - --minutes 2160 --json --log l < w.json"), hash);
    ck_assert_ptr_null(strstr(output_of("kith run w.json --days 1.5 --seed 2"), hash));
}

TEST(a_seed_is_kept_in_the_log)
{
    write_sample();
    const char *ran = output_of("kith run w.json --days 1 --seed 'é 7' --log l --json");
    ck_assert_str_eq(output_of("head -1 l | jq -r .world.seed"), "é 7\n");
    ck_assert_str_eq(output_of("kith replay l --json"), ran);
}

TEST(a_log_has_the_contracts_lines_in_order)
{
    write_sample_log();
    ck_assert_str_eq(output_of("jq -c '[.kith, .seq, .t, (.hash | length), .end]' log.jsonl"),
                     "[1,null,null,0,null]\n[null,1,500,0,null]\n[null,null,1440,16,null]\n"
                     "[null,2,1440,0,null]\n[null,3,2000,0,null]\n[null,null,2880,16,null]\n"
                     "[null,null,4320,16,null]\n[null,null,4800,16,true]\n");
    output_of("tail -1 log.jsonl | jq -e .parts.core");
}

TEST(a_refused_input_names_its_line_and_leaves_files_as_they_were)
{
    write_sample();
    write_file("log", "precious");
    static const char *const cases[][2] = {
        {"{'t': 600, 'method': 'give', 'args': {'id': 'idaa', 'item': 'egg'}}", "mean \"ida\""},
        {"{'t': 600, 'method': 'giev'}", "did you mean \"give\""},
        {"{'t': 600, 'method': 'give', 'arsg': {}}", "did you mean \"args\""},
        {"{'t': 499, 'method': 'fact'}", "must not be before 500"},
        {"{'t': '600', 'method': 'fact'}", "/t: must be a number"},
        {"{'t': 1e300, 'method': 'fact'}", "/t: must be a number"},
        {"{'t': 600}", "/method"},
        {"{'t': 600, 'method': 'fact', 'args': []}", "must be an object"},
        {"{'t': 600,", "not JSON"},
        {"[]", "one JSON object"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("bad", "{'t': 500, 'method': 'log', 'args': {'kind': 'x'}}\n\n%s\n",
                   cases[i][0]);
        const char *said =
            failure_of(2, "kith run w.json --days 1 --inputs bad --log log --events e");
        assert_contains(said, "bad: line 3: ");
        assert_contains(said, cases[i][1]);
    }
    ck_assert_str_eq(read_file("log"), "precious");
    ck_assert_str_eq(output_of("ls"), "bad\nin.jsonl\nlog\nw.json\n");
}

TEST(inputs_at_the_end_apply_and_later_ones_are_reported)
{
    write_sample();
    Outcome outcome = shell("kith run w.json --minutes 960 --inputs in.jsonl --json");
    ck_assert_int_eq(outcome.status, 0);
    assert_near(number_at(json_of(outcome.out), "inputs"), 2);
    assert_contains(outcome.err, "left out 1 input after the run's end at t = 1440");
}

TEST(files_as_people_save_them_read_the_same)
{
    const char *expected = write_sample_log();
    output_of("for f in w.json in.jsonl log.jsonl; do"
              "  { printf '\\xef\\xbb\\xbf'; sed 's/$/ \\r\\n\\r/' $f | head -c -5; } > odd-$f;"
              "done");
    ck_assert_str_eq(output_of("kith run odd-w.json --days 3 --inputs odd-in.jsonl --json"),
                     expected);
    ck_assert_str_eq(output_of("kith replay odd-log.jsonl --json"), expected);
    ck_assert_str_eq(output_of("tr '\\n' '\\r' < log.jsonl | kith replay - --json"), expected);
    output_of("iconv -t UTF-16 in.jsonl > wide");
    assert_contains(failure_of(2, "kith run w.json --days 1 --inputs wide"), "save it as UTF-8");
}

TEST(a_saved_game_runs_on_and_its_log_replays_alone)
{
    write_sample();
    World *world = given_json(json_of(read_file("w.json")));
    advance(world, 1440);
    Writer saved = {0};
    world_write_snapshot(world, &saved);
    FILE *file = fopen(scratch("saved.json"), "w");
    fputs(writer_text(&saved), file);
    fclose(file);
    writer_free(&saved);

    const char *straight = output_of("kith run w.json --days 2 --json | jq .hash");
    ck_assert_str_eq(output_of("kith run saved.json --days 1 --log l --json | jq .hash"), straight);
    ck_assert_str_eq(output_of("kith replay l --json | jq .hash"), straight);
    assert_contains(failure_of(2, "kith replay l --until 500"), "saved game");
}
