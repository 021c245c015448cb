/* Loading a world over another. */
#include "server/cluster/image.h"
#include "tests/server/cluster/rig.h"
#include <signal.h>

#define WORLD "/v1/worlds/inn"
#define REPLACE "PUT " WORLD "?replace=true"
#define WITHOUT_BO "{'people': [{'id': 'cy'}, {'id': 'ann'}]}"

static const char *replace_through(Rig *rig, int n)
{
    return text_at(insist(201, rig, rig->nodes[n], REPLACE, WITHOUT_BO), "uid");
}

static const char *uid_on(Rig *rig, int n)
{
    return text_at(fresh(rig, rig->nodes[n], "inn"), "uid");
}

/* Node 0 leads it, and both nodes have its one note. */
static Rig *rig_with_inn(void)
{
    Rig *rig = rig_with_nodes(1, "");
    insist(201, rig, rig->nodes[0], REPLACE, INN);
    note(rig, rig->nodes[0], "inn", 1);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
    return rig;
}

static void assert_old_inn_is_trashed(int n)
{
    assert_contains(output_of("kith export inn --data node%d/trash", n), "{\"n\":1}");
    ck_assert(!has_logged("\"history_lost\""));
}

/* Gives a request that bears the new token. */
static const char *ask_as(Rig *rig, const char *person)
{
    json_t *token = insist(201, rig, rig->nodes[0], "POST " WORLD "/tokens",
                           text_of("{'role': 'player', 'person': '%s'}", person));
    return text_of("GET " WORLD "/people/ann\nAuthorization: Bearer %s", text_at(token, "token"));
}

TEST(a_follower_loads_a_world_over_and_every_node_keeps_the_tokens_of_those_it_has)
{
    Rig *rig = rig_with_inn();
    const char *old = uid_on(rig, 0), *ann = ask_as(rig, "ann"), *bo = ask_as(rig, "bo");
    Client *poller = client_open(rig->nodes[0]);
    client_send(poller, "GET " WORLD "/events?wait=60&type=gone", NULL);
    await_metric(rig->nodes[0], "kith_followers", 1);

    insist(422, rig, rig->nodes[1], REPLACE, "{'people': 3}");
    ck_assert_str_eq(uid_on(rig, 1), old);
    ck_assert(!client_ready(poller, 0) && !file_exists("node1/trash"));

    const char *uid = replace_through(rig, 1);
    ck_assert_str_ne(uid, old);
    ck_assert_int_eq(client_receive(poller).status, 409);
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 1), 1);
    node_start(rig, 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
    for (int n = 0; n < 3; n++) {
        ck_assert_str_eq(uid_on(rig, n), uid);
        fresh(rig, rig->nodes[n], "inn/people/cy");
        insist(200, rig, rig->nodes[n], ann, NULL);
        insist(401, rig, rig->nodes[n], bo, NULL);
    }
    assert_old_inn_is_trashed(0);
    assert_old_inn_is_trashed(1);
    output_of("kith verify inn --data node0");
}

TEST(a_node_that_was_away_trashes_the_old_world_though_the_node_that_replaced_it_is_dead)
{
    Rig *rig = rig_with_inn();
    server_stop(rig->nodes[1]);
    replace_through(rig, 0);
    const char *save = output_of("curl -sf %s" WORLD "/save -o save && curl -sf -T save '%s" WORLD
                                 "?replace=true'",
                                 rig->nodes[0]->url, rig->nodes[0]->url);
    const char *uid = uid_on(rig, 0);
    assert_contains(save, uid);
    server_kill(rig->nodes[0]);
    node_start(rig, 1);
    ck_assert_str_eq(uid_on(rig, 1), uid);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 1);
    assert_old_inn_is_trashed(1);
}

TEST(a_running_world_is_replaced_through_two_nodes_at_once)
{
    Rig *rig = rig_with_inn();
    const char *old = uid_on(rig, 0);
    insist(200, rig, rig->nodes[0], "PUT " WORLD "/clock", "{'speed': 100}");
    Client *clients[] = {client_open(rig->nodes[0]), client_open(rig->nodes[1])};
    for (int n = 0; n < 2; n++)
        client_send(clients[n], REPLACE, WITHOUT_BO);
    for (int n = 0; n < 2; n++) {
        int status = client_receive(clients[n]).status;
        ck_assert_msg(status == 201 || status == 409 || status == 503, "it gave %d", status);
        if (status == 503)
            replace_through(rig, n);
    }
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 2), 1);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
    ck_assert_str_ne(uid_on(rig, 0), old);
    assert_old_inn_is_trashed(0);
    assert_old_inn_is_trashed(1);
}

/* Leaves the stream as if node 0 had died while it sent a replacement: after the image's chunks,
 * and after its note too if `whole`. Then node 1 comes back. Gives the replacement's uid. */
static const char *die_while_replacing(Rig *rig, bool whole)
{
    server_stop(rig->nodes[1]);
    freeze(rig->brokers[0]);
    output_of("cp -a nats0 older");
    kill(rig->brokers[0], SIGCONT);
    const char *uid = replace_through(rig, 0);
    server_kill(rig->nodes[0]);

    WorldStream *stream = stream_of(rig, "inn");
    ReplicaImage image;
    StreamState state;
    Fault fault = {0};
    ck_assert(image_find(stream, &image, &fault));
    natsMsg *messages[64];
    uint64_t count = image.last + whole;
    ck_assert_uint_le(count, 64);
    for (uint64_t i = 0; i < count; i++)
        ck_assert((messages[i] = broker_get(stream->broker, stream->name, i + 1, &fault)));

    broker_close(rig->broker);
    rig->broker = NULL;
    finish(&rig->brokers[0], SIGKILL);
    output_of("rm -r nats0 node0 && mv older nats0");
    broker_start(rig, 0);
    stream = stream_of(rig, "inn");
    ck_assert(stream_state(stream, &state, &fault));
    for (uint64_t i = 0; i < count; i++) {
        ck_assert_msg(i < state.last ||
                          broker_append(stream->broker, natsMsg_GetSubject(messages[i]),
                                        natsMsg_GetData(messages[i]),
                                        (size_t)natsMsg_GetDataLength(messages[i]), &state.last,
                                        &fault),
                      "%s", fault.detail);
        natsMsg_Destroy(messages[i]);
    }
    node_start(rig, 1);
    return uid;
}

TEST(a_node_that_dies_before_its_image_is_whole_leaves_the_old_world)
{
    Rig *rig = rig_with_inn();
    const char *old = uid_on(rig, 0);
    die_while_replacing(rig, false);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
    node_start(rig, 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
    ck_assert_str_eq(uid_on(rig, 1), old);
    ck_assert(!file_exists("node1/trash"));
}

TEST(a_node_that_dies_once_its_image_is_whole_leaves_the_new_world)
{
    Rig *rig = rig_with_inn();
    const char *uid = die_while_replacing(rig, true);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 1);
    ck_assert_str_eq(uid_on(rig, 1), uid);
    assert_old_inn_is_trashed(1);
}
