#include "tests/support/served.h"
#include <sys/resource.h>

static json_t *entries(void)
{
    return kept(json_loads(output_of("jq -cs . server.err"), 0, NULL));
}

TEST(each_line_of_the_log_is_json_with_a_level_and_an_event)
{
    output_of("mkdir kith-data; echo rubbish > kith-data/bad.db");
    Served *server = serve("--speed 0");
    await_metric(server, "kith_unreadable_worlds", 1);
    expect(201, server, "PUT /v1/worlds/w", "{}");
    expect(204, server, "DELETE /v1/worlds/w", NULL);
    server_stop(server);
    ck_assert_str_eq(
        output_of("jq -r '[.level, .event, .world // empty] | join(\" \")' server.err"),
        "info listening\nerror unreadable bad\ninfo created w\ninfo deleted w\n"
        "info stopped\n");
    assert_contains(text_at(entries(), "0/message"), server->url);
    output_of("jq -r .time server.err | date -f -");
}

TEST(the_log_can_be_plain_text)
{
    server_stop(serve("--log-format text"));
    assert_contains(read_file("server.err"), "\nkith: stopped\n");
    assert_contains(failure_of(2, "kith serve --log-format xml"), "json, text or auto");
}

static void limit_file_size(const Served *server, rlim_t bytes)
{
    ck_assert_int_eq(
        prlimit(server->pid, RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}, NULL), 0);
}

/* The kernel itself refuses the writes here, of the program as it is built. */
TEST(a_fault_of_the_disk_and_its_end_are_both_logged)
{
    write_file("w.json", "{'people': [{'id': 'ann'}]}");
    Served *server = serve("w.json --speed 0");
    const char *give = "POST /v1/worlds/w/inputs/give", *egg = "{'id': 'ann', 'item': 'egg'}";
    expect(200, server, give, egg);
    limit_file_size(server, 8192);
    expect(503, server, give, egg);
    assert_near(
        number_at(fetch(server, "/v1/worlds/w/looks/eval?person=ann&expr=has:egg"), "result"), 1);
    limit_file_size(server, RLIM_INFINITY);
    AWAIT(http(server, give, egg).status != 503);
    assert_near(number_at(fetch(server, "/v1/worlds/w"), "inputs"), 2);
    server_stop(server);
    ck_assert_str_eq(output_of("jq -r 'select(.world) | .event' server.err"),
                     "serving\ncommit_failed\nrecovered\n");
    output_of("kith verify w");
}
