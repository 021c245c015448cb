/* Brokers fail, and come and go. */
#include "tests/server/cluster/rig.h"
#include <signal.h>

static void info_free(void *info)
{
    jsStreamInfo_Destroy(info);
}

static jsStreamInfo *info_of(Rig *rig, const char *stream)
{
    Fault fault;
    return at_test_end(info_free, broker_stream_info(rig_broker(rig), stream, NULL, &fault));
}

/* Those that are up to date. 0 while none leads. */
static int replicas_of(Rig *rig, const char *stream)
{
    const jsStreamInfo *info = info_of(rig, stream);
    int replicas = info != NULL;
    for (int i = 0; info && i < info->Cluster->ReplicasLen; i++)
        replicas += info->Cluster->Replicas[i]->Current;
    return replicas;
}

static void await_three_replicas(Rig *rig, const char *stream)
{
    AWAIT(replicas_of(rig, "KV_kith_nodes") == 3);
    AWAIT(replicas_of(rig, "KV_kith_worlds") == 3);
    AWAIT(replicas_of(rig, "KV_kith_shelf") == 3);
    AWAIT(replicas_of(rig, stream) == 3);
}

static void kill_broker_that_leads(Rig *rig, const char *stream)
{
    const jsStreamInfo *info;
    AWAIT((info = info_of(rig, stream)));
    finish(&rig->brokers[info->Cluster->Leader[strlen("nats")] - '0'], SIGKILL);
}

TEST(one_of_three_brokers_is_killed)
{
    Rig *rig = rig_with_nodes(3, "");
    const char *world = load_start(rig), *stream = stream_of(rig, world)->name;
    await_three_replicas(rig, stream);
    kill_broker_that_leads(rig, stream);
    load_finish(rig, world);
    int inputs = assert_one_world(rig, world);
    ck_assert_int_eq(note(rig, rig->nodes[0], world, 1), inputs + 1);
}

TEST(a_broker_that_comes_late_gets_replicas_and_stands_in_for_another)
{
    Rig *rig = rig_new(3);
    broker_start(rig, 0);
    broker_start(rig, 1);
    node_start(rig, 0);
    await_nodes(rig, 0, 1);
    insist(201, rig, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    const char *stream = stream_of(rig, "inn")->name;
    AWAIT(replicas_of(rig, stream) == 2);
    broker_start(rig, 2);
    await_three_replicas(rig, stream);
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 1), 1);
    kill_broker_that_leads(rig, "KV_kith_nodes");
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 2), 2);
    node_start(rig, 1);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
}
