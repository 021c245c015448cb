/* Brokers fail, and come and go. */
#include "tests/cluster/rig.h"
#include <signal.h>

/* Its number of replicas, and the broker that leads it. 0 replicas while none does. */
static int replicas_of(Rig *rig, const char *stream, int *leader)
{
    Fault fault;
    jsStreamInfo *info = broker_stream_info(rig_broker(rig), stream, NULL, &fault);
    int replicas = info ? (int)info->Config->Replicas : 0;
    if (info && leader)
        *leader = info->Cluster->Leader[strlen("nats")] - '0';
    jsStreamInfo_Destroy(info);
    return replicas;
}

TEST(one_of_three_brokers_is_killed)
{
    Rig *rig = rig_with_nodes(3, "");
    const char *world = load_start(rig);
    int busiest = -1;
    AWAIT(replicas_of(rig, text_of("kith-%s", world), &busiest) == 3);
    finish(&rig->brokers[busiest], SIGKILL);
    load_finish(rig, world);
    int inputs = assert_one_world(rig, world);
    ck_assert_int_eq(note(rig, rig->nodes[0], world, 1), inputs + 1);
}

TEST(a_stream_has_as_many_replicas_as_there_are_brokers)
{
    Rig *rig = rig_new(3);
    broker_start(rig, 0);
    broker_start(rig, 1);
    node_start(rig, 0);
    await_nodes(rig, 0, 1);
    insist(201, rig, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    ck_assert_int_eq(replicas_of(rig, "kith-inn", NULL), 2);
    broker_start(rig, 2);
    AWAIT(replicas_of(rig, "kith-inn", NULL) == 3);
    AWAIT(replicas_of(rig, "KV_kith_nodes", NULL) == 3);
    AWAIT(replicas_of(rig, "KV_kith_worlds", NULL) == 3);
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 1), 1);
    node_start(rig, 1);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}
