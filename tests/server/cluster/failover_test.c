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

static double inputs_so_far(Rig *rig)
{
    double inputs = 0;
    json_t *worlds = at(fetch(rig->nodes[0], "/v1/worlds"), "worlds");
    for (size_t i = 0; i < json_array_size(worlds); i++)
        inputs += number_at(json_array_get(worlds, i), "inputs");
    return inputs;
}

static void await_more_inputs(Rig *rig)
{
    double goal = inputs_so_far(rig) + 24;
    AWAIT(inputs_so_far(rig) >= goal);
}

TEST(nodes_are_added_killed_and_stopped_while_many_worlds_are_in_use)
{
    Rig *rig = rig_of(1, 4, "--copies 2 --close-after 1");
    rig->load =
        launch("load.err",
               "\"$KITH-load\" %s --keep --json --worlds 8 --at-once 4 --people 5 --speed 20"
               " --seconds 200 --rate 16 --patience 40 >load.json",
               front_start(rig)->url);
    await_more_inputs(rig);
    node_start(rig, 4);
    AWAIT(metric(rig->nodes[0], "kith_cluster_nodes") == 5);
    nap(3);
    await_more_inputs(rig);
    server_kill(rig->nodes[1]);
    AWAIT(metric(rig->nodes[0], "kith_cluster_nodes") == 4);
    await_more_inputs(rig);
    server_stop(rig->nodes[2]);
    await_more_inputs(rig);
    double acknowledged = number_at(load_report(rig), "inputs/count");
    AWAIT(inputs_so_far(rig) == acknowledged);
    ck_assert(!has_logged("history_lost"));
}
