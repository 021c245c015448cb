/* Followers that are new, behind, cut off or wrong. */
#include "tests/server/cluster/rig.h"
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>

#define WORLD "/v1/worlds/inn"

static Rig *rig_with_inn(void)
{
    Rig *rig = rig_with_nodes(1, "");
    expect(201, rig->nodes[0], "PUT " WORLD, INN);
    note(rig, rig->nodes[1], "inn", 1);
    return rig;
}

TEST(a_node_is_restarted_with_an_empty_data_folder)
{
    Rig *rig = rig_with_nodes(1, "");
    const char *world = load_start(rig);
    int leader = await_leader(rig, world);
    server_kill(rig->nodes[leader]);
    output_of("rm -r node%d", leader);
    node_start(rig, leader);
    load_finish(rig, world);
    output_of("kith verify %s --data node%d", world, leader);
}

TEST(while_the_broker_is_away_reads_go_on_and_a_cursor_waits)
{
    Rig *rig = rig_with_inn();
    server_stop(rig->nodes[1]);
    note(rig, rig->nodes[0], "inn", 2);
    int cursor = (int)number_at(fetch(rig->nodes[0], WORLD), "cursor");
    finish(&rig->brokers[0], SIGTERM);
    Served *behind = node_start(rig, 1);
    for (int n = 0; n < 2; n++) {
        Served *node = rig->nodes[n];
        await_metric(node, "kith_broker_connected", 0);
        Response refused = http(node, "POST " WORLD "/inputs/log", "{'kind': 'note'}");
        ck_assert_int_eq(refused.status, 503);
        ck_assert_ptr_nonnull(header_of(&refused, "Retry-After"));
        expect(503, node, "PUT /v1/worlds/new", INN);
        expect(503, node, "DELETE " WORLD, NULL);
        expect(503, node, "GET /v1/worlds/unheard-of", NULL);
        expect(503, node, "GET " WORLD "\nKith-Fresh: true", NULL);
        expect(404, node, "GET " WORLD "/people/cy", NULL);
        ck_assert_str_eq(text_at(fetch(node, WORLD "/people/ann"), "id"), "ann");
        assert_near(number_at(fetch(node, WORLD), "inputs"), 2 - n);
    }

    Client *poller = client_open(behind);
    client_send(poller, text_of("GET " WORLD "/events?after=%d&wait=60", cursor), NULL);
    await_metric(behind, "kith_followers", 1);
    broker_start(rig, 0);
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 3), 3);
    assert_near(number_at(client_receive(poller).json, "events/0/seq"), cursor + 1);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 3);
}

static const char *await_refusal(const Served *node)
{
    Response response;
    AWAIT((response = http(node, "GET " WORLD, NULL)).status == 503 &&
          at(fetch(node, "/v1/worlds"), "unreadable"));
    return text_at(fetch(node, "/v1/worlds"), "unreadable/0/detail");
}

TEST(a_follower_whose_hash_differs_stops_serving_the_world)
{
    Rig *rig = rig_with_inn();
    server_kill(rig->nodes[1]);
    sqlite3 *file;
    ck_assert_int_eq(sqlite3_open(scratch("node1/inn.db"), &file), SQLITE_OK);
    sqlite3_exec(file, "UPDATE inputs SET args = replace(args, '1', '7')", NULL, NULL, NULL);
    ck_assert_int_eq(sqlite3_changes(file), 1);
    sqlite3_close(file);
    Served *wrong = node_start(rig, 1);
    expect(201, wrong, "PUT /v1/worlds/other", "{}");
    expect(200, rig->nodes[0], "POST " WORLD "/advance", "{'minutes': 1440}");
    assert_contains(await_refusal(wrong), "differs from the leader's");
    assert_contains(text_at(expect(503, wrong, "GET " WORLD "/people", NULL), "detail"),
                    "t = 1440");
    AWAIT(strstr(read_file("server.err"), "is not served: this node's replica differs"));
    fetch(wrong, "/v1/worlds/other");

    output_of("rm node1/inn.db");
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}

TEST(a_follower_whose_rules_differ_stops_serving_the_world)
{
    Rig *rig = rig_with_inn();
    server_kill(rig->nodes[0]);
    WorldStream *stream = stream_of(rig, "inn");
    StreamState state;
    StreamEntry head;
    Fault fault;
    ck_assert(stream_state(stream, &state, &fault));
    ck_assert(stream_head(stream, &head, &fault));
    const char *entry = text_of(
        "%s\n",
        dumped(parsed(
            "{'kith': 1, 'rules': %d, 'from': [%lld, %lld], 'to': [1, %lld], 'part': [1, 1]}",
            WORLD_RULES + 1, (long long)head.to.term, (long long)head.to.groups,
            (long long)head.to.groups + 1)));
    ck_assert(broker_append(stream->broker, stream_subject(stream, "log", state.tag.text).text,
                            entry, strlen(entry), &state.last, &fault));
    const char *why =
        text_of("under rules %d, and this kith has rules %d", WORLD_RULES + 1, WORLD_RULES);
    assert_contains(await_refusal(rig->nodes[1]), why);
    assert_contains(await_refusal(node_start(rig, 2)), why);
    expect(204, rig->nodes[2], "DELETE " WORLD, NULL);
    insist(404, rig, rig->nodes[1], "GET " WORLD, NULL);
}

TEST(a_leader_whose_disk_fails_gives_way)
{
    Rig *rig = rig_with_inn();
    pid_t leader = rig->nodes[0]->pid;
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    ck_assert_int_eq(prlimit(leader, RLIMIT_FSIZE, &(struct rlimit){1, limit.rlim_max}, NULL), 0);
    ck_assert_int_ge(http(rig->nodes[1], "POST " WORLD "/inputs/log", "{'kind': 'lost'}").status,
                     500);
    AWAIT(leads(rig, 1, "inn"));
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
    ck_assert_int_eq(prlimit(leader, RLIMIT_FSIZE, &limit, NULL), 0);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
}
