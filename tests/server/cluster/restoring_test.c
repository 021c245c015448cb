/* A broker comes back with less than it acknowledged. */
#include "tests/server/cluster/rig.h"
#include <signal.h>

static void copy_store(Rig *rig)
{
    freeze(rig->brokers[0]);
    output_of("cp -a nats0 older");
    kill(rig->brokers[0], SIGCONT);
}

static void stop_and_put_copy_back(Rig *rig)
{
    finish(&rig->brokers[0], SIGKILL);
    output_of("rm -r nats0 && mv older nats0");
}

static bool has_logged(const char *text)
{
    return strstr(read_file("server.err"), text);
}

TEST(the_broker_is_restarted_from_an_older_copy_of_its_store)
{
    Rig *rig = rig_with_nodes(1, "");
    const char *world = load_start(rig);
    copy_store(rig);
    await_progress(rig, rig->nodes[1], world);
    stop_and_put_copy_back(rig);
    broker_start(rig, 0);
    load_finish(rig, world);
    ck_assert(has_logged("\"restored\""));
    node_start(rig, 2);
    assert_one_world(rig, world);
}

/* The broker and both nodes are down, and only node 0 has it. */
static Rig *lose_second_note(void)
{
    Rig *rig = rig_with_nodes(1, "");
    expect(201, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    note(rig, rig->nodes[1], "inn", 1);
    server_stop(rig->nodes[1]);
    copy_store(rig);
    note(rig, rig->nodes[0], "inn", 2);
    server_kill(rig->nodes[0]);
    stop_and_put_copy_back(rig);
    return rig;
}

TEST(a_follower_that_missed_what_the_stream_lost_does_not_take_over)
{
    Rig *rig = lose_second_note();
    /* The follower gets there first, but not by as long as a start may take on a busy machine. */
    freeze(node_start(rig, 0)->pid);
    broker_start(rig, 0);
    node_start(rig, 1);
    kill(rig->nodes[0]->pid, SIGCONT);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 3), 3);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 3);
    ck_assert(!file_exists("node1/trash"));
}

TEST(a_lost_stream_waits_for_its_last_leader)
{
    Rig *rig = rig_with_nodes(1, "");
    expect(201, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    note(rig, rig->nodes[1], "inn", 1);
    server_stop(rig->nodes[1]);
    note(rig, rig->nodes[0], "inn", 2);
    server_kill(rig->nodes[0]);
    output_of("mkdir older");
    stop_and_put_copy_back(rig);
    broker_start(rig, 0);
    Served *follower = node_start(rig, 1);
    AWAIT(has_logged("until the node that led it is back"));
    expect(503, follower, "POST /v1/worlds/inn/inputs/log", "{'kind': 'note'}");
    assert_near(number_at(fetch(follower, "/v1/worlds/inn"), "inputs"), 1);
    node_start(rig, 0);
    ck_assert_int_eq(note(rig, follower, "inn", 3), 3);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 3);
}

TEST(what_the_world_went_on_without_is_kept_in_the_trash)
{
    Rig *rig = lose_second_note();
    broker_start(rig, 0);
    ck_assert_int_eq(note(rig, node_start(rig, 1), "inn", 3), 2);
    node_start(rig, 0);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
    ck_assert(has_logged("\"forked\""));
    assert_contains(output_of("kith export inn --data node0/trash"), "{\"n\":2}");
    assert_contains(output_of("kith export inn --data node0"), "{\"n\":3}");
}
