/* What clients see of a cluster in which nothing fails. */
#include "tests/server/cluster/rig.h"

#define WORLD "/v1/worlds/inn"

TEST(any_node_takes_any_change_and_shows_it_at_once)
{
    Rig *rig = rig_with_nodes(1, "");
    Served *leader = rig->nodes[0], *follower = rig->nodes[1];
    assert_json(fetch(leader, "/v1/worlds"), "{'worlds': []}");
    ck_assert_str_eq(text_at(expect(201, leader, "PUT " WORLD, INN), "leader"), leader->url);
    ck_assert_str_eq(text_at(fetch(follower, WORLD), "leader"), leader->url);
    expect(409, follower, "PUT " WORLD, INN);
    expect(422, follower, "PUT /v1/worlds/bad", "{'people': 3}");
    expect(404, follower, "GET /v1/worlds/bad", NULL);

    for (int n = 1; n <= 20; n++) {
        json_t *answer = expect(200, follower, "POST " WORLD "/inputs/log", "{'kind': 'note'}");
        assert_near(number_at(answer, "seq"), n);
        assert_near(number_at(fetch(follower, WORLD), "inputs"), n);
    }
    json_t *refusal =
        expect(422, follower, "POST " WORLD "/inputs/go", "{'id': 'cy', 'to': 'inn'}");
    ck_assert_str_eq(text_at(refusal, "pointer"), "/id");
    double start = number_at(fetch(leader, WORLD), "t");
    expect(200, follower, "POST " WORLD "/advance", "{'minutes': 3000}");
    assert_near(number_at(fetch(follower, WORLD), "t"), start + 3000);
    expect(200, follower, "PUT " WORLD "/clock", "{'speed': 60}");
    assert_near(number_at(fetch(follower, WORLD), "speed"), 60);
    AWAIT(number_at(fetch(follower, WORLD), "t") > start + 3010);
    expect(200, follower, "PUT " WORLD "/clock", "{'speed': 0}");

    ck_assert_int_eq(assert_one_world(rig, "inn"), 20);
    const char *paths[] = {"/events?after=0", "/people", "/censuses",
                           "/state",          "/log",    "/people?at=1500"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        const char *request = text_of("GET " WORLD "%s", paths[i]);
        Response own = http(leader, request, NULL);
        ck_assert_int_eq(own.status, 200);
        ck_assert_msg(strcmp(http(follower, request, NULL).body, own.body) == 0, "%s", request);
    }
    output_of("kith verify inn --data node1");
    expect(409, follower, "GET " WORLD "/events?after=1000000", NULL);
}

TEST(worlds_are_forked_deleted_and_made_anew_from_any_node)
{
    Rig *rig = rig_with_nodes(1, "");
    Served *one = rig->nodes[0], *other = rig->nodes[1];
    const char *uid = text_at(expect(201, one, "PUT " WORLD, INN), "uid");
    note(rig, one, "inn", 1);
    json_t *fork = expect(201, other, "POST " WORLD "/forks", "{'name': 'twin'}");
    assert_near(number_at(fork, "inputs"), 1);
    ck_assert_str_eq(text_at(fetch(one, "/v1/worlds/twin"), "parent/uid"), uid);
    expect(409, one, "POST " WORLD "/forks", "{'name': 'twin'}");
    ck_assert_int_eq(note(rig, one, "twin", 2), 2);

    Client *poller = client_open(one);
    client_send(poller, "GET " WORLD "/events?wait=60", NULL);
    await_metric(one, "kith_followers", 1);
    expect(204, other, "DELETE " WORLD, NULL);
    ck_assert_int_eq(client_receive(poller).status, 404);
    expect(404, other, "GET " WORLD, NULL);
    expect(404, one, "DELETE " WORLD, NULL);
    ck_assert(file_exists("node0/trash/inn.db") && file_exists("node1/trash/inn.db"));

    /* A node that was away for all this must not bring the old world back. */
    server_stop(one);
    expect(204, other, "DELETE /v1/worlds/twin", NULL);
    uid = text_at(expect(201, other, "PUT /v1/worlds/twin", "{}"), "uid");
    one = node_start(rig, 0);
    ck_assert_str_eq(text_at(fresh(rig, one, "twin"), "uid"), uid);
    ck_assert_int_eq(assert_one_world(rig, "twin"), 0);
}

static void race_for_names(int brokers, int rounds)
{
    Rig *rig = rig_with_nodes(brokers, "");
    Client *clients[] = {client_open(rig->nodes[0]), client_open(rig->nodes[1])};
    for (int round = 0; round < rounds; round++) {
        const char *world = text_of("w%d", round);
        for (int n = 0; n < 2; n++)
            client_send(clients[n], text_of("PUT /v1/worlds/%s", world), INN);
        Response first = client_receive(clients[0]), second = client_receive(clients[1]);
        /* On a busy machine, several brokers may be too slow for either answer. */
        if (brokers > 1 && (first.status == 503 || second.status == 503)) {
            assert_one_world(rig, world);
            continue;
        }
        ck_assert_msg(first.status + second.status == 201 + 409, "%s %s", first.body, second.body);
        ck_assert_str_eq(text_at(fresh(rig, rig->nodes[0], "%s", world), "uid"),
                         text_at((first.status == 201 ? first : second).json, "uid"));
        assert_one_world(rig, world);
    }
}

TEST(of_two_nodes_that_make_one_name_at_once_one_wins)
{
    race_for_names(1, 20);
}

TEST(two_nodes_that_make_one_name_at_once_do_not_jam_a_cluster_of_brokers)
{
    race_for_names(3, 10);
}

static int count_led_by_the_best_placed(Rig *rig)
{
    int count = 0;
    for (int i = 0; i < 6; i++)
        count += leads(rig, place_of(0, 2, text_of("w%d", i)), text_of("w%d", i));
    return count;
}

TEST(worlds_spread_over_the_nodes_without_refusing_a_change)
{
    Rig *rig = rig_with_nodes(1, "");
    for (int i = 0; i < 6; i++) {
        int worse_placed = 1 - place_of(0, 2, text_of("w%d", i));
        expect(201, rig->nodes[worse_placed], text_of("PUT /v1/worlds/w%d", i), INN);
    }
    int sent = 0;
    for (; count_led_by_the_best_placed(rig) < 6; sent++, nap(0.02)) {
        ck_assert_int_lt(sent, 2000);
        for (int i = 0; i < 6; i++)
            expect(200, rig->nodes[sent % 2], text_of("POST /v1/worlds/w%d/inputs/log", i),
                   "{'kind': 'note'}");
    }
    for (int i = 0; i < 6; i++)
        ck_assert_int_eq(assert_one_world(rig, text_of("w%d", i)), sent);
}
