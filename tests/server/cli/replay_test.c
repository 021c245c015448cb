#include "tests/server/cli/sample.h"

static const char *replay_edited(int status, const char *edit)
{
    return failure_of(status, "sed '%s' log.jsonl | kith replay -", edit);
}

TEST(a_replay_gives_the_runs_summary_events_and_state)
{
    write_sample();
    const char *ran = output_of(
        "kith run w.json --days 3 --inputs in.jsonl --log l --events e1 --state s1 --json");
    ck_assert_str_eq(output_of("kith replay l --events e2 --state s2 --json"), ran);
    output_of("cmp e1 e2 && cmp s1 s2");
    assert_contains(output_of("kith replay l"), "Verified 4 checks");
}

TEST(until_stops_after_the_inputs_of_that_instant)
{
    write_sample_log();
    const int times[] = {480, 1440, 1500, 4800};
    for (int i = 0; i < 4; i++)
        ck_assert_str_eq(
            output_of("kith replay log.jsonl --until %d --json", times[i]),
            output_of("kith run w.json --minutes %d --inputs in.jsonl --json", times[i] - 480));
    assert_contains(failure_of(2, "kith replay log.jsonl --until 4801"), "ends at t = 4800");
    assert_contains(failure_of(2, "kith replay log.jsonl --until 479"), "begins at t = 480");
}

TEST(an_edited_input_fails_and_the_replay_says_where)
{
    write_sample_log();
    const char *said = replay_edited(1, "s/grey/pink/");
    assert_contains(said, "line 6: the first bad check is at t = 2880");
    assert_contains(said, "the last good check is at t = 1440");
    assert_contains(said, "core");
    ck_assert_ptr_null(strstr(said, "bree"));
    assert_contains(replay_edited(1, "s/clear/foggy/"), "no good check before it");
}

TEST(an_input_that_is_lost_moved_or_refused_fails_at_its_line)
{
    write_sample_log();
    assert_contains(replay_edited(1, "4d"), "line 4: input 3 comes where input 2 should");
    assert_contains(replay_edited(1, "5s/2000/1000/"), "line 5: time goes back");
    assert_contains(replay_edited(1, "4s/ida/zed/"), "line 4: input 2 at t = 1440 is refused");
}

TEST(a_log_cut_short_is_replayed_as_far_as_it_goes)
{
    write_sample_log();
    const char *const cuts[] = {"head -n -1", "head -c -20"};
    for (int i = 0; i < 2; i++) {
        Outcome outcome = shell("%s log.jsonl | kith replay - --json", cuts[i]);
        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.err, "cut short");
        assert_near(number_at(json_of(outcome.out), "t"), 4320);
    }
    assert_contains(failure_of(1, "head -1 log.jsonl | kith replay -"), "cut short");
    assert_contains(failure_of(1, "head -c 50 log.jsonl | kith replay -"), "cut short");
}

TEST(what_is_not_a_log_of_ours_is_a_bad_file)
{
    write_sample_log();
    assert_contains(failure_of(2, "kith replay /dev/null"), "empty");
    assert_contains(failure_of(2, "kith replay /dev/zero"), "NUL");
    assert_contains(failure_of(2, "kith replay in.jsonl"), "not a log");
    assert_contains(failure_of(2, "cat log.jsonl in.jsonl | kith replay -"), "after its end");
    assert_contains(replay_edited(2, "3s/}$//"), "line 3: not JSON: column");
    assert_contains(replay_edited(2, "1s/rise/ries/"), "line 1: its world: /needs/0");
    assert_contains(replay_edited(2, "1s/\"kith\":1/\"kith\":2/"), "use a newer kith");
    assert_contains(replay_edited(2, "1s/\"rules\":[0-9]*/\"rules\":0/"),
                    text_of("rules 0, and this kith has rules %d", WORLD_RULES));
}

TEST(an_imported_log_exports_as_it_was)
{
    write_sample_log();
    output_of("kith import log log.jsonl copy --data a/b");
    ck_assert_str_eq(output_of("kith export copy --data a/b"), read_file("log.jsonl"));
    ck_assert_str_eq(output_of("ls a/b"), "copy.db\n");
    assert_contains(failure_of(2, "kith import log log.jsonl copy --data a/b"), "already");
    assert_contains(failure_of(2, "KITH_DATA=a/b kith export cpoy"), "did you mean \"copy\"");
}

TEST(a_log_that_fails_is_not_imported)
{
    write_sample_log();
    assert_contains(failure_of(1, "sed s/grey/pink/ log.jsonl | kith import log - x"), "line 6");
    failure_of(1, "head -n -1 log.jsonl | kith import log - x");
    failure_of(2, "kith import log w.json x");
    ck_assert_str_eq(output_of("ls kith-data"), "");
}

TEST(a_log_can_be_imported_up_to_a_moment)
{
    write_sample_log();
    output_of("kith import log log.jsonl early --until 1500");
    ck_assert_str_eq(output_of("kith export early | kith replay - --json"),
                     output_of("kith replay log.jsonl --until 1500 --json"));
}

TEST(an_imported_world_is_served_by_one_server_and_exported_meanwhile)
{
    write_sample_log();
    write_file("script", "kith import log log.jsonl w\n"
                         "mkfifo ready\n"
                         "kith serve --listen 127.0.0.1:0 > ready & server=$!\n"
                         "trap `kill $server; wait` EXIT\n"
                         "exec 3< ready; read -r line <&3\n"
                         "url=$(grep -o `http://[0-9.:]*` <<< $line)/v1/worlds/w\n"
                         "curl -fsS $url/advance -d `{'minutes': 2000}`\n"
                         "curl -fsS $url/looks/hash > live\n"
                         "kith export w | kith replay - --json > replayed\n"
                         "! kith serve --listen 127.0.0.1:0 2> second\n");
    output_of("bash -eo pipefail script");
    json_t *replayed = json_of(read_file("replayed"));
    assert_near(number_at(replayed, "t"), 6800);
    assert_contains(read_file("live"), text_at(replayed, "hash"));
    assert_contains(read_file("second"), "in use by another kith");
}
