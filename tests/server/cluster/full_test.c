/* JetStream reaches its storage limit. */
#include "tests/server/cluster/rig.h"

static const char *note_of_size(int size)
{
    return text_of("{'kind': 'note', 'data': {'text': '%0*d'}}", size, 0);
}

static void send_until_full(Rig *rig, const char *body)
{
    for (int sent = 0, status = 0; status != 507; sent++) {
        status = http(rig->nodes[0], "POST /v1/worlds/hog/inputs/log", body).status;
        ck_assert_msg(sent < 100 && (status == 200 || status >= 503), "it got %d", status);
    }
}

static void assert_deleting_makes_room(int brokers, const char *configuration)
{
    write_file("limit.conf", "%s", configuration);
    Rig *rig = rig_new(brokers);
    rig->broker_options = "--config limit.conf";
    rig_start(rig);
    insist(201, rig, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    insist(201, rig, rig->nodes[0], "PUT /v1/worlds/hog", INN);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 1), 1);
    send_until_full(rig, note_of_size(4000));
    send_until_full(rig, note_of_size(1));

    for (int n = 0; n < 2; n++) {
        json_t *refusal =
            insist(507, rig, rig->nodes[n], "POST /v1/worlds/inn/inputs/log", note_of_size(4000));
        assert_contains(text_at(refusal, "detail"), "storage is full");
    }
    insist(507, rig, rig->nodes[0], "PUT /v1/worlds/more", INN);
    ck_assert(has_logged("\"broker_full\""));
    assert_near(number_at(fetch(rig->nodes[1], "/v1/worlds/inn"), "inputs"), 1);

    insist(204, rig, rig->nodes[1], "DELETE /v1/worlds/hog", NULL);
    const char *keyed = "POST /v1/worlds/inn/inputs/log\nIdempotency-Key: k";
    for (int tries = 0; http(rig->nodes[0], keyed, note_of_size(4000)).status != 200; nap(1))
        ck_assert_msg(++tries < 30, "the world did not go on: %s", end_of("server.err"));
    ck_assert_int_eq(assert_one_world(rig, "inn"), 2);
    for (int n = 0; n < 2; n++)
        insist(404, rig, rig->nodes[n], "GET /v1/worlds/hog\nKith-Fresh: true", NULL);
}

#define BROKER_LIMIT "jetstream { max_file_store: 200000 }"
#define ACCOUNT_LIMIT                                                                              \
    "accounts { kith { jetstream { max_file: 200000 }, users [{user: ann, password: a}] } }\n"     \
    "no_auth_user: ann"

TEST(a_full_broker_says_so_and_deleting_a_world_makes_room)
{
    assert_deleting_makes_room(1, BROKER_LIMIT);
}

TEST(three_full_brokers_say_so_and_deleting_a_world_makes_room)
{
    assert_deleting_makes_room(3, BROKER_LIMIT);
}

TEST(a_full_account_says_so_and_deleting_a_world_makes_room)
{
    assert_deleting_makes_room(1, ACCOUNT_LIMIT);
}
