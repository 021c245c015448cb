/* Idle worlds give up their streams, and close on every node. */
#include "server/cluster/shelf.h"
#include "tests/server/cluster/rig.h"
#include <signal.h>

#define WORLD "/v1/worlds/inn"

static void await_sleep(Rig *rig, int nodes)
{
    AWAIT(!has_stream(rig, "inn"));
    for (int n = 0; n < nodes; n++)
        AWAIT(!open_worlds(rig, n));
}

/* The world has had one note. */
static Rig *rig_asleep(int brokers)
{
    Rig *rig = rig_with_nodes(brokers, "--close-after 0.5");
    insist(201, rig, rig->nodes[0], "PUT " WORLD, INN);
    note(rig, rig->nodes[1], "inn", 1);
    await_sleep(rig, 2);
    return rig;
}

static uint64_t shelved_messages(Rig *rig)
{
    Fault fault;
    jsStreamInfo *info;
    AWAIT((info = broker_stream_info(rig_broker(rig), "KV_kith_shelf", NULL, &fault)));
    uint64_t messages = info->State.Msgs;
    jsStreamInfo_Destroy(info);
    return messages;
}

TEST(a_sleeping_world_is_read_without_waking_and_wakes_for_a_change_through_any_node)
{
    Rig *rig = rig_asleep(3);
    json_t *before = fresh(rig, rig->nodes[0], "inn");
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
    ck_assert(!has_stream(rig, "inn") && !at(before, "leader"));
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(note(rig, rig->nodes[round], "inn", 2 + round), 2 + round);
        await_sleep(rig, 2);
    }
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 1), 1);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 3);
    ck_assert_str_eq(text_at(fresh(rig, rig->nodes[1], "inn"), "uid"), text_at(before, "uid"));
    await_sleep(rig, 2);
    /* The note, and the one chunk of the latest image. */
    AWAIT(shelved_messages(rig) == 2);
    ck_assert(!has_logged("\"restored\""));
}

TEST(changes_that_meet_a_world_as_it_falls_asleep_are_neither_lost_nor_doubled)
{
    Rig *rig = rig_with_nodes(1, "--close-after 0");
    insist(201, rig, rig->nodes[0], "PUT " WORLD, INN);
    await_sleep(rig, 2);
    note(rig, rig->nodes[1], "inn", 1);
    for (int n = 2; n <= 40; n++, nap(0.05 * (n % 7)))
        ck_assert_int_eq(note(rig, rig->nodes[n % 2], "inn", n), n);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 40);
    ck_assert(!has_logged("\"restored\"") && !file_exists("node1/trash"));
}

TEST(a_follower_of_a_sleeping_world_hears_the_change_that_wakes_it)
{
    Rig *rig = rig_asleep(1);
    Client *poller = client_open(rig->nodes[1]);
    client_send(poller, "GET " WORLD "/events?wait=60", NULL);
    await_metric(rig->nodes[1], "kith_followers", 1);
    note(rig, rig->nodes[0], "inn", 2);
    assert_contains(client_receive(poller).body, "{\"n\":2}");
}

TEST(a_sleeping_world_survives_the_loss_of_every_node_and_a_crash_of_the_brokers)
{
    Rig *rig = rig_asleep(3);
    note(rig, rig->nodes[0], "inn", 2);
    await_sleep(rig, 2);
    for (int n = 0; n < 2; n++)
        server_kill(rig->nodes[n]);
    for (int n = 0; n < 3; n++)
        finish(&rig->brokers[n], SIGKILL);
    for (int n = 0; n < 3; n++)
        broker_start(rig, n);
    node_start(rig, 2);
    AWAIT(has_copy(2, "inn"));
    ck_assert_int_eq(note(rig, rig->nodes[2], "inn", 3), 3);
    output_of("kith verify inn --data node2");
}

TEST(a_sleeping_world_survives_the_loss_of_the_brokers_store)
{
    Rig *rig = rig_asleep(1);
    finish(&rig->brokers[0], SIGKILL);
    assert_near(number_at(fetch(rig->nodes[1], WORLD), "inputs"), 1);
    output_of("rm -r nats0");
    broker_start(rig, 0);
    AWAIT(has_logged("\"restored\""));
    node_start(rig, 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}

static void lose_shelved_image(Rig *rig)
{
    ShelvedWorld shelved;
    ck_assert(shelf_find(rig_broker(rig), "inn", &shelved, &(Fault){0}));
    image_unshelve(stream_of(rig, "inn"), &shelved.image);
    AWAIT(shelved_messages(rig) == 1);
}

TEST(an_image_that_the_shelf_has_lost_is_sent_again)
{
    Rig *rig = rig_asleep(1);
    lose_shelved_image(rig);
    node_start(rig, 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}

TEST(a_node_that_was_away_catches_up_on_what_happened_to_sleeping_worlds)
{
    Rig *rig = rig_asleep(1);
    insist(201, rig, rig->nodes[0], "PUT /v1/worlds/doomed", INN);
    AWAIT(has_copy(1, "doomed") && !has_stream(rig, "doomed") && !open_worlds(rig, 1));
    server_stop(rig->nodes[1]);
    note(rig, rig->nodes[0], "inn", 2);
    insist(204, rig, rig->nodes[0], "DELETE /v1/worlds/doomed", NULL);
    await_sleep(rig, 1);
    node_start(rig, 1);
    AWAIT(file_exists("node1/trash/doomed.db"));
    AWAIT(strstr(output_of("kith export inn --data node1 || true"), "{\"n\":2}"));
    ck_assert(!has_stream(rig, "inn"));
}

TEST(a_sleeping_world_is_deleted_everywhere_and_its_name_is_free_again)
{
    Rig *rig = rig_asleep(1);
    expect(409, rig->nodes[1], "PUT " WORLD, "{}");
    expect(204, rig->nodes[1], "DELETE " WORLD, NULL);
    AWAIT(file_exists("node0/trash/inn.db") && file_exists("node1/trash/inn.db"));
    ck_assert_uint_eq(shelved_messages(rig), 0);
    expect(404, rig->nodes[0], "GET " WORLD, NULL);
    expect(201, rig->nodes[0], "PUT " WORLD, "{}");
    ck_assert_int_eq(assert_one_world(rig, "inn"), 0);
}

/* The test plays a leader that hangs or dies as it puts a world to sleep. */

typedef struct {
    Rig *rig;
    WorldStream *stream;
    ReplicaImage image;
} Shelver;

/* Node 0 has led the world through one note, and stopped. The test has sent an image of its file.
 */
static Shelver shelver_with_chunks_sent(void)
{
    Rig *rig = rig_new(1);
    broker_start(rig, 0);
    insist(201, rig, node_start(rig, 0), "PUT " WORLD, INN);
    note(rig, rig->nodes[0], "inn", 1);
    server_stop(rig->nodes[0]);
    Shelver shelver = {rig, stream_of(rig, "inn")};
    StreamState state;
    Fault fault = {0};
    ck_assert_msg(buckets_make(rig_broker(rig), &fault) &&
                      stream_state(shelver.stream, &state, &fault) &&
                      image_shelve(shelver.stream, scratch("node0/inn.db"), &shelver.image, &fault),
                  "%s", fault.detail);
    stream_open(shelver.stream, &state, shelver.image.at);
    stream_close(shelver.stream);
    return shelver;
}

static bool seal(const Shelver *shelver)
{
    const ReplicaImage *image = &shelver->image;
    return stream_seal(shelver->stream,
                       (StreamSeal){image->shelf_id, (int64_t)image->last, image->size},
                       &(Fault){0});
}

/* With the other nodes gone, node 2 can only get the world from the brokers. */
static void assert_brokers_have(Rig *rig, int inputs)
{
    server_kill(rig->nodes[1]);
    node_start(rig, 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), inputs);
    ck_assert(!has_logged("\"restored\""));
}

TEST(a_leader_that_hangs_before_its_seal_cannot_shelve_what_a_successor_has_changed)
{
    Shelver hung = shelver_with_chunks_sent();
    ck_assert_int_eq(note(hung.rig, node_start(hung.rig, 1), "inn", 2), 2);
    ck_assert(!seal(&hung));
    assert_brokers_have(hung.rig, 2);
}

TEST(a_leader_that_hangs_after_its_seal_can_neither_delete_nor_append_to_its_successors_stream)
{
    Shelver hung = shelver_with_chunks_sent();
    ck_assert(seal(&hung));
    ck_assert_int_eq(note(hung.rig, node_start(hung.rig, 1), "inn", 2), 2);
    ck_assert(stream_delete(hung.stream, &(Fault){0}));
    ck_assert(!seal(&hung));
    assert_brokers_have(hung.rig, 2);
}

TEST(a_leader_that_hangs_after_its_seal_cannot_delete_a_later_world_of_the_name)
{
    Shelver hung = shelver_with_chunks_sent();
    ck_assert(seal(&hung));
    insist(204, hung.rig, node_start(hung.rig, 1), "DELETE " WORLD, NULL);
    insist(201, hung.rig, hung.rig->nodes[1], "PUT " WORLD, INN);
    ck_assert(stream_delete(hung.stream, &(Fault){0}));
    assert_brokers_have(hung.rig, 0);
}

TEST(the_chunks_of_a_leader_that_died_before_its_seal_are_collected)
{
    Rig *rig = shelver_with_chunks_sent().rig;
    rig->node_options = "--close-after 0";
    node_start(rig, 1);
    AWAIT(!has_stream(rig, "inn"));
    /* The note, and the one chunk of its successor's image. */
    AWAIT(shelved_messages(rig) == 2);
    assert_brokers_have(rig, 1);
}

TEST(the_stream_of_a_leader_that_died_after_its_seal_is_collected)
{
    Shelver dead = shelver_with_chunks_sent();
    ck_assert(seal(&dead));
    node_start(dead.rig, 1);
    AWAIT(!has_stream(dead.rig, "inn"));
    ck_assert_int_eq(stream_of(dead.rig, "inn")->waking.shelf_id, dead.image.shelf_id);
    assert_brokers_have(dead.rig, 1);
}

TEST(a_world_whose_note_is_lost_while_it_is_awake_is_restored_for_every_node)
{
    Rig *rig = rig_with_nodes(1, "");
    insist(201, rig, rig->nodes[0], "PUT " WORLD, INN);
    note(rig, rig->nodes[1], "inn", 1);
    ck_assert(shelf_remove(stream_of(rig, "inn"), &(Fault){0}));
    node_start(rig, 2);
    AWAIT(has_logged("\"restored\""));
    ck_assert_int_eq(note(rig, rig->nodes[2], "inn", 2), 2);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
}

TEST(the_best_placed_node_gets_an_image_that_the_shelf_has_lost_from_a_worse_placed_one)
{
    Rig *rig = rig_asleep_on_node_1("");
    lose_shelved_image(rig);
    node_start(rig, 0);
    AWAIT(has_copy(0, "inn"));
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}

TEST(a_lease_that_a_restored_broker_gives_back_to_a_node_with_no_copy_is_ignored)
{
    Rig *rig = rig_asleep_on_node_1("--copies 1");
    freeze(rig->brokers[0]);
    output_of("cp -a nats0 older");
    kill(rig->brokers[0], SIGCONT);
    node_start(rig, 0);
    AWAIT(!has_copy(1, "inn"));
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 2), 2);
    finish(&rig->brokers[0], SIGKILL);
    output_of("rm -r nats0 && mv older nats0");
    broker_start(rig, 0);
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 3), 3);
}
