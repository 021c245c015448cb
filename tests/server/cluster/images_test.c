/* Images, and the trimming of what they replace. */
#include "server/cluster/image.h"
#include "tests/server/cluster/rig.h"
#include <signal.h>

#define WORLD "/v1/worlds/inn"

TEST(a_commit_or_an_image_may_be_larger_than_any_message)
{
    Rig *rig = rig_new(1);
    write_file("small.conf", "max_payload: 8192\n");
    rig->broker_options = "--config small.conf";
    broker_start(rig, 0);
    Served *leader = node_start(rig, 0);
    expect(201, leader, "PUT " WORLD, INN);
    fresh(rig, node_start(rig, 1), "inn");
    const char *noise = output_of("head -c 150000 /dev/urandom | base64 -w0");
    const char *input = text_of("{'kind': 'note', 'data': {'text': '%s'}}", noise);
    expect(200, rig->nodes[1], "POST " WORLD "/inputs/log", input);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);

    /* A new node starts from the latest snapshot, and then reads the rest. */
    expect(201, rig->nodes[1], "POST " WORLD "/snapshots", NULL);
    WorldStream *stream = stream_of(rig, "inn");
    ReplicaImage image;
    Fault fault;
    AWAIT(image_find(stream, &image, &fault) && image.at.groups > 0);
    expect(200, leader, "POST " WORLD "/inputs/log", input);
    Served *late = node_start(rig, 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
    assert_near(number_at(fetch(late, WORLD "/snapshots"), "snapshots/0/inputs"), 1);
    output_of("kith verify inn --data node2");
    StreamState state;
    ck_assert(stream_state(stream, &state, &fault));
    ck_assert_uint_eq(state.first, 1);
}

TEST(a_trimmed_stream_still_holds_the_whole_world)
{
    Rig *rig = rig_with_nodes(3, "");
    Served *leader = rig->nodes[0];
    insist(201, rig, leader, "PUT " WORLD, INN);
    note(rig, rig->nodes[1], "inn", 1);
    server_stop(rig->nodes[1]);
    WorldStream *stream = stream_of(rig, "inn");
    StreamState then, now;
    ReplicaImage image;
    Fault fault;
    ck_assert(stream_state(stream, &then, &fault));
    int notes = 1;
    for (now = then; now.first <= then.last + 1; nap(0.5)) {
        ck_assert_int_lt(note(rig, leader, "inn", ++notes), 200);
        insist(201, rig, leader, "POST " WORLD "/snapshots", NULL);
        ck_assert(stream_state(stream, &now, &fault));
    }
    AWAIT(image_find(stream, &image, &fault) && image.resume > now.first + 1);
    note(rig, leader, "inn", ++notes);
    ck_assert(!strstr(read_file("server.err"), "\"restored\""));

    /* Only the brokers have it now, and they replay the trimming as they start. */
    server_kill(leader);
    for (int n = 0; n < 3; n++)
        finish(&rig->brokers[n], SIGKILL);
    for (int n = 0; n < 3; n++)
        broker_start(rig, n);
    node_start(rig, 1);
    node_start(rig, 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), notes);
    ck_assert(!file_exists("node1/trash"));
    output_of("kith verify inn --data node1");
}
