/* kith-load, straight to a server. */
#include "tests/support/served.h"

#define BRIEFLY "--pollers 2 --followers 2 --writers 2 --rate 100 --seconds 0.1 --patience 60"

static Served *serve_empty(const char *options)
{
    write_file("empty.json", "{}");
    return serve("empty.json --speed 0 %s", options);
}

TEST(it_sends_the_inputs_of_a_file_to_a_world_of_a_file)
{
    write_file("inn.json", "{'people': [{'id': 'ann'}]}");
    write_file("eggs.jsonl", "{'t': 0, 'method': 'give', 'args': {'id': 'ann', 'item': 'egg'}}\n");
    json_t *report = parsed("%s", output_of("kith-load %s --world inn.json --inputs eggs.jsonl "
                                            "--samples all.csv --json " BRIEFLY,
                                            serve_empty("")->url));
    assert_near(number_at(report, "people"), 1);
    assert_near(number_at(report, "inputs/count"), 10);
    assert_near(number_at(report, "polls/count"), 10);
    assert_near(number_at(report, "notes/count"), 1);
    ck_assert_str_eq(output_of("grep -c '^inputs,.*,200$' all.csv"), "10\n");
}
END_TEST

TEST(followers_begin_where_the_advance_ends)
{
    json_t *report =
        parsed("%s", output_of("kith-load %s --people 8 --advance 600 --speed 0 --json " BRIEFLY,
                               serve_empty("")->url));
    assert_near(number_at(report, "events/count"), 2 * 10);
    assert_near(number_at(report, "speed"), 0);
}
END_TEST

TEST(each_client_has_a_connection_and_an_interrupt_removes_the_world)
{
    Served *server = serve_empty("");
    const char *complaint = failure_of(
        1,
        "kith-load %s --people 4 --pollers 40 --followers 0 --writers 0 --rate 100 --seconds 20 &"
        "while kill -0 $! && ! curl -s %s/metrics | grep -x 'kith_connections 42' >/dev/null; do"
        " sleep 0.05; done; kill $!; wait $!",
        server->url, server->url);
    assert_contains(complaint, "interrupted");
    ck_assert_uint_eq(json_array_size(at(fetch(server, "/v1/worlds"), "worlds")), 1);
}
END_TEST

TEST(inputs_that_are_all_refused_fail_the_run)
{
    write_file("eggs.jsonl", "{'t': 0, 'method': 'give', 'args': {'id': 'zed', 'item': 'egg'}}\n");
    Outcome outcome =
        shell("kith-load %s --people 4 --inputs eggs.jsonl " BRIEFLY, serve_empty("")->url);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "none of the inputs succeeded");
    assert_contains(outcome.out, "unknown person \"zed\"");
}
END_TEST

TEST(the_token_comes_from_the_environment)
{
    write_file("token", "a-token-for-this-test");
    const char *url = serve_empty("--token-file token")->url;
    assert_contains(failure_of(2, "kith-load %s --people 4", url), "set KITH_TOKEN");
    assert_contains(output_of("KITH_TOKEN=$(cat token) kith-load %s --people 4 " BRIEFLY, url),
                    "ok       the log replays to the live hash");
}
END_TEST

TEST(bad_options_are_refused)
{
    const char *url = serve_empty("")->url;
    assert_contains(failure_of(2, "kith-load %s --people 4 --world inn", url), "not both");
    assert_contains(failure_of(2, "kith-load %s --writers 1.5", url), "whole number");
    assert_contains(failure_of(2, "kith-load %s --view ../empty", url), "inside the world");
}
END_TEST

/* Whether the p99 holds depends on the machine, so only the errors are checked. */
TEST(hostile_tokens_are_refused_and_the_ordinary_clients_are_not)
{
    Served *server = serve_empty("");
    const char *report =
        output_of("kith-load %s --hostile 10 --people 8 --advance 60 --seconds 0.2 --writers 16 "
                  "--patience 60 || true",
                  server->url);
    assert_contains(report, "10 hostile tokens sent");
    assert_contains(report, "ok       the ordinary clients got no errors");
    ck_assert_double_gt(metric(server, "kith_refusals_total{status=\"429\"}"), 0);
    assert_near(metric(server, "kith_worlds"), 1);
    assert_contains(failure_of(2, "kith-load %s %s --hostile 1", server->url, server->url),
                    "one URL");
}
END_TEST

TEST(many_worlds_are_visited_verified_and_removed)
{
    Served *server = serve_empty("--close-after 0");
    const char *report = output_of(
        "kith-load %s --worlds 7 --at-once 3 --people 2 --rate 40 --seconds 0.5 --patience 60 "
        "--json | jq -c '[.inputs.count, .verified.inputs, .verified.replay]'",
        server->url);
    ck_assert_str_eq(report, "[20,\"ok\",\"ok\"]\n");
    assert_near(metric(server, "kith_worlds"), 1);
    assert_contains(
        failure_of(1, "kith-load %s --worlds 1 --reuse load-lost --seconds 0.1", server->url),
        "404");
    assert_contains(failure_of(2, "kith-load %s --worlds 1 --reuse town", server->url), "--reuse");
}
