/* A node fails, with three brokers, nginx, and kith-load running and verifying. */
#include "tests/server/cluster/rig.h"
#include <signal.h>

TEST(the_leader_is_killed)
{
    Rig *rig = rig_with_nodes(3, "");
    const char *world = load_start(rig);
    int leader = await_leader(rig, world), heir = 1 - leader;
    server_kill(rig->nodes[leader]);
    ck_assert_int_eq(await_leader(rig, world), heir);
    await_progress(rig, rig->nodes[heir], world);
    node_start(rig, leader);
    load_finish(rig, world);
}

TEST(the_leader_is_paused_past_its_lease_and_resumed)
{
    Rig *rig = rig_with_nodes(3, "");
    const char *world = load_start(rig);
    int leader = await_leader(rig, world), heir = 1 - leader;
    freeze(rig->nodes[leader]->pid);
    AWAIT(leads(rig, heir, world));
    double taken_over = number_at(fresh(rig, rig->nodes[heir], "%s", world), "t");
    AWAIT(number_at(fresh(rig, rig->nodes[heir], "%s", world), "t") > taken_over);
    kill(rig->nodes[leader]->pid, SIGCONT);
    AWAIT(!leads(rig, leader, world));
    load_finish(rig, world);
    assert_contains(read_file("server.err"), "is no longer led by this node");
}
