/* An `observe` that changes nothing is accepted, and leaves no line in any log. */
#include "tests/support/served.h"

#define W "/v1/worlds/fair"
#define NEAR(id) "{'people': [{'id': 'tam', 'near': ['" id "']}]}"
#define OBSERVE(id) "{'method': 'observe', 'args': " NEAR(id) "}"

TEST(an_idle_observe_takes_no_seq_in_a_batch_under_a_key_or_after_a_crash)
{
    Served *server = serve("fair --speed 0");
    json_t *answers = expect(200, server, "POST " W "/inputs",
                             "[" OBSERVE("jory") ", " OBSERVE("jory") ", " OBSERVE("you") "]");
    assert_near(number_at(answers, "0/seq"), 1);
    ck_assert(json_is_null(at(answers, "1/seq")));
    assert_near(number_at(answers, "2/seq"), 2);

    const char *keyed = "POST " W "/inputs/observe\nIdempotency-Key: frame-9";
    ck_assert(json_is_null(at(expect(200, server, keyed, NEAR("you")), "seq")));
    assert_near(number_at(expect(200, server, "POST " W "/inputs/observe", NEAR("jory")), "seq"),
                3);
    const char *hash = text_at(fetch(server, W "/looks/hash"), "result");

    server_kill(server);
    server = serve("fair --speed 0");
    /* A late retry must not undo the frame that came after it. */
    ck_assert(json_is_null(at(expect(200, server, keyed, NEAR("you")), "seq")));
    assert_near(number_at(fetch(server, W), "inputs"), 3);
    ck_assert_str_eq(text_at(fetch(server, W "/looks/hash"), "result"), hash);
    ck_assert_int_eq(shell("curl -sf %s" W "/log | kith replay -", server->url).status, 0);
}
END_TEST

TEST(a_run_logs_only_the_observations_that_change_something)
{
    const char *line = "{'t': 601, 'method': 'observe', 'args': " NEAR("jory") "}\n";
    write_file("inputs.jsonl", "%s%s%s", line, line, line);
    Outcome run = shell("kith run fair --days 1 --inputs inputs.jsonl --log log.jsonl >/dev/null &&"
                        " kith replay log.jsonl >/dev/null && grep -c '\"method\"' log.jsonl");
    ck_assert_str_eq(run.out, "1\n");
}
END_TEST
