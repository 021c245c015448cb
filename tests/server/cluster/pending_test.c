/* A leader dies with a commit on its own disk that the broker never stored. */
#include "tests/server/cluster/rig.h"
#include <signal.h>

static bool has_pending_group(void)
{
    Fault fault;
    LogPosition to;
    Writer text = {0};
    Store *reader = store_open(scratch("node0/inn.db"), STORE_READER, &fault);
    bool found = reader && store_pending(reader, &to, &text, &fault) && text.size;
    store_close(reader);
    writer_free(&text);
    return found;
}

static Rig *rig_after_the_crash(void)
{
    Rig *rig = rig_with_nodes(1, "");
    expect(201, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    note(rig, rig->nodes[1], "inn", 1);
    server_stop(rig->nodes[1]);
    freeze(rig->brokers[0]);
    client_send(client_open(rig->nodes[0]),
                "POST /v1/worlds/inn/inputs/log\nIdempotency-Key: note-2",
                "{'kind': 'note', 'data': {'n': 2}}");
    AWAIT(has_pending_group());
    server_kill(rig->nodes[0]);
    finish(&rig->brokers[0], SIGKILL);
    broker_start(rig, 0);
    return rig;
}

TEST(the_commit_goes_into_the_stream_if_its_leader_is_back_in_time)
{
    Rig *rig = rig_after_the_crash();
    assert_near(number_at(fetch(node_start(rig, 0), "/v1/worlds/inn"), "inputs"), 1);
    ck_assert_int_eq(note(rig, node_start(rig, 1), "inn", 3), 3);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 3);
}

TEST(the_commit_is_kept_in_the_trash_if_the_world_has_gone_on)
{
    Rig *rig = rig_after_the_crash();
    ck_assert_int_eq(note(rig, node_start(rig, 1), "inn", 3), 2);
    node_start(rig, 0);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
    assert_contains(output_of("cat node0/trash/inn.*.jsonl"), "{\"n\":2}");
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 2), 3);
}

TEST(the_commit_is_applied_if_the_file_leaves_the_cluster)
{
    Rig *rig = rig_after_the_crash();
    output_of("kith backup inn copy/ --data node0");
    Served *alone = serve("--data copy");
    ck_assert_int_eq(note(rig, alone, "inn", 3), 3);
    ck_assert_int_eq(note(rig, alone, "inn", 2), 2);
    output_of("kith verify inn --data copy");
}
