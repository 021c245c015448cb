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
    image_unshelve(rig_broker(rig), &shelved.image);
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

TEST(a_leader_of_an_earlier_stream_cannot_append_to_a_later_one)
{
    Rig *rig = rig_with_nodes(1, "");
    WorldStream stream;
    StreamState earlier, later;
    Fault fault;
    stream_init(&stream, rig_broker(rig), "inn");
    stream.number = 77;
    ck_assert(stream_create(&stream, 1, &fault) && stream_state(&stream, &earlier, &fault));
    ck_assert(broker_delete_stream(stream.broker, stream.name, &fault));
    ck_assert(stream_create(&stream, 2, &fault) && stream_state(&stream, &later, &fault));
    ck_assert_uint_eq(later.last, earlier.last);
    uint64_t sequence;
    stream_open(&stream, &earlier, (LogPosition){1, 1});
    ck_assert(!stream_append_group(&stream, &(Writer){0}, stream.head, &sequence, &fault));
    stream_open(&stream, &later, (LogPosition){1, 1});
    ck_assert(stream_append_group(&stream, &(Writer){0}, stream.head, &sequence, &fault));
}

TEST(the_best_placed_node_gets_an_image_that_the_shelf_has_lost_from_a_worse_placed_one)
{
    Rig *rig = rig_new(1);
    rig->node_options = "--close-after 0";
    broker_start(rig, 0);
    insist(201, rig, node_start(rig, 1), "PUT " WORLD, INN);
    note(rig, rig->nodes[1], "inn", 1);
    AWAIT(!has_stream(rig, "inn") && !open_worlds(rig, 1));
    lose_shelved_image(rig);
    node_start(rig, 0);
    AWAIT(has_copy(0, "inn"));
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}

TEST(a_lease_that_a_restored_broker_gives_back_to_a_node_with_no_copy_is_ignored)
{
    Rig *rig = rig_new(1);
    rig->node_options = "--copies 1 --close-after 0";
    broker_start(rig, 0);
    insist(201, rig, node_start(rig, 1), "PUT " WORLD, INN);
    AWAIT(!has_stream(rig, "inn"));
    freeze(rig->brokers[0]);
    output_of("cp -a nats0 older");
    kill(rig->brokers[0], SIGCONT);
    node_start(rig, 0);
    AWAIT(!has_copy(1, "inn"));
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 1), 1);
    finish(&rig->brokers[0], SIGKILL);
    output_of("rm -r nats0 && mv older nats0");
    broker_start(rig, 0);
    ck_assert_int_eq(note(rig, rig->nodes[0], "inn", 2), 2);
}
