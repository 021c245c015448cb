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

#define LOST "kith_history_lost_total{world=\"inn\"}"

/* Node 1 takes over from a broker that has lost the second note. Gives the world's uid. */
static const char *go_on_without_node_0(Rig *rig)
{
    broker_start(rig, 0);
    node_start(rig, 1);
    ck_assert_int_eq(await_leader(rig, "inn"), 1);
    return text_at(fresh(rig, rig->nodes[1], "inn"), "uid");
}

/* Brings node 0 back. Gives the inputs that both nodes then have. */
static int bring_back(Rig *rig, const char *uid, bool history_is_lost)
{
    fresh(rig, node_start(rig, 0), "inn");
    int inputs = assert_one_world(rig, "inn");
    ck_assert_int_eq(strcmp(text_at(fresh(rig, rig->nodes[1], "inn"), "uid"), uid) != 0,
                     history_is_lost);
    for (int n = 0; n < 2; n++)
        assert_near(metric(rig->nodes[n], LOST), history_is_lost);
    ck_assert_int_eq(has_logged("\"history_lost\""), history_is_lost);
    ck_assert_int_eq(file_exists("node0/trash"), history_is_lost);
    ck_assert(!file_exists("node1/trash") && !file_exists("node0/inn.db-diverged-1"));
    return inputs;
}

TEST(lost_commits_are_restored_if_nobody_has_written_since)
{
    Rig *rig = lose_second_note();
    ck_assert_int_eq(bring_back(rig, go_on_without_node_0(rig), false), 2);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 3), 3);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
    output_of("kith verify inn --data node1");
}

TEST(nothing_is_lost_if_the_client_has_sent_the_same_input_again)
{
    Rig *rig = lose_second_note();
    const char *uid = go_on_without_node_0(rig);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 3), 3);
    ck_assert_int_eq(bring_back(rig, uid, false), 3);
}

TEST(histories_that_have_parted_get_a_new_uid_and_the_lost_one_is_kept_in_the_trash)
{
    Rig *rig = lose_second_note();
    const char *uid = go_on_without_node_0(rig);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 3), 2);
    ck_assert_int_eq(bring_back(rig, uid, true), 2);
    ck_assert(has_logged("\"forked\""));
    assert_contains(output_of("kith export inn --data node0/trash"), "{\"n\":2}");
    assert_contains(output_of("kith export inn --data node0"), "{\"n\":3}");
    expect(409, rig->nodes[1], text_of("GET /v1/worlds/inn?uid=%s", uid), NULL);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 4), 3);
}

TEST(histories_have_parted_once_the_clock_runs_past_a_lost_input)
{
    Rig *rig = lose_second_note();
    const char *uid = go_on_without_node_0(rig);
    double lost_at = number_at(fresh(rig, rig->nodes[1], "inn"), "t");
    insist(200, rig, rig->nodes[1], "PUT /v1/worlds/inn/clock", "{'speed': 100}");
    AWAIT(number_at(fresh(rig, rig->nodes[1], "inn"), "t") > lost_at);
    ck_assert_str_ne(text_at(fresh(rig, node_start(rig, 0), "inn"), "uid"), uid);
    insist(200, rig, rig->nodes[1], "PUT /v1/worlds/inn/clock", "{'speed': 0}");
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
    assert_near(metric(rig->nodes[1], LOST), 1);
}

TEST(a_deleted_world_stays_deleted_when_the_broker_forgets_that)
{
    Rig *rig = rig_with_nodes(1, "");
    const char *look = "GET /v1/worlds/inn\nKith-Fresh: true";
    expect(201, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    note(rig, rig->nodes[1], "inn", 1);
    copy_store(rig);
    insist(204, rig, rig->nodes[0], "DELETE /v1/worlds/inn", NULL);
    insist(404, rig, rig->nodes[1], look, NULL);
    stop_and_put_copy_back(rig);
    broker_start(rig, 0);
    for (int n = 0; n < 2; n++)
        insist(404, rig, rig->nodes[n], look, NULL);
    insist(404, rig, node_start(rig, 2), look, NULL);
}
