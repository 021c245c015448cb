/* Tokens and keys on any node, nginx, and the cluster of `make cluster`. */
#include "tests/server/cluster/rig.h"
#include <signal.h>

#define WORLD "/v1/worlds/inn"

static const char *bearing(const char *request, const json_t *token)
{
    return text_of("%s\nAuthorization: Bearer %s", request, text_at(token, "token"));
}

TEST(tokens_and_keys_hold_on_every_node_and_across_failover)
{
    Rig *rig = rig_with_nodes(1, "--token-file token");
    Served *leader = rig->nodes[0], *heir = rig->nodes[1];
    insist(201, rig, leader, "PUT " WORLD, INN);
    json_t *player =
        insist(201, rig, leader, "POST " WORLD "/tokens", "{'role': 'player', 'person': 'ann'}");
    const char *going = bearing("POST " WORLD "/inputs/go\nIdempotency-Key: k", player);
    json_t *first = expect(200, heir, going, "{'id': 'ann', 'to': 'inn'}");
    expect(403, heir, bearing("POST " WORLD "/inputs/go", player), "{'id': 'bo', 'to': 'inn'}");
    expect(401, heir, "POST " WORLD "/inputs/go", "{'id': 'ann', 'to': 'inn'}");

    json_t *viewer = insist(201, rig, heir, "POST " WORLD "/tokens", "{'role': 'viewer'}");
    Client *poller = client_open(heir);
    client_send(poller, bearing("GET " WORLD "/events?wait=60", viewer), NULL);
    ck_assert(!client_ready(poller, 0.2));
    insist(204, rig, leader, text_of("DELETE " WORLD "/tokens/%s", text_at(viewer, "id")), NULL);
    ck_assert_int_eq(client_receive(poller).status, 401);

    json_t *ticket = expect(200, leader, bearing("GET " WORLD "/ticket", player), NULL);
    server_kill(leader);
    await_leader(rig, "inn");
    rig->headers = "";
    /* The last has yet to hear of the world when it is shown the token. */
    for (int n = 1; n <= 2; n++) {
        Served *node = n == 1 ? heir : node_start(rig, n);
        ck_assert(json_equal(insist(200, rig, node, going, "{'id': 'ann', 'to': 'inn'}"), first));
        expect(422, node, going, "{'id': 'ann', 'to': 'elsewhere'}");
        fetch(node, WORLD "/events?ticket=%s", text_at(ticket, "ticket"));
        expect(401, node, bearing("GET " WORLD, viewer), NULL);
        assert_near(number_at(expect(200, node, bearing("GET " WORLD, player), NULL), "inputs"), 1);
    }
}

TEST(a_follower_keeps_from_a_player_what_its_leader_does)
{
    Rig *rig = rig_with_nodes(1, "--token-file token");
    Served *leader = rig->nodes[0];
    insist(201, rig, leader, "PUT " WORLD, INN);
    json_t *player =
        insist(201, rig, leader, "POST " WORLD "/tokens", "{'role': 'player', 'person': 'ann'}");
    insist(200, rig, leader, "POST " WORLD "/inputs/log", "{'kind': 'for-ann', 'who': 'ann'}");
    insist(200, rig, leader, "POST " WORLD "/inputs/fact", "{'key': 'hidden', 'value': 1}");
    insist(200, rig, leader, "POST " WORLD "/advance", "{'minutes': 600}");
    const char *events = bearing("GET " WORLD "/events?after=0\nKith-Fresh: true", player);
    rig->headers = "";
    json_t *told = insist(200, rig, leader, events, NULL);
    assert_contains(dumped(told), "for-ann");
    ck_assert(!strstr(dumped(told), "hidden"));
    /* The last starts from an image, and so replays what the other heard live. */
    node_start(rig, 2);
    for (int n = 1; n <= 2; n++) {
        ck_assert(json_equal(insist(200, rig, rig->nodes[n], events, NULL), told));
        expect(403, rig->nodes[n], bearing("GET " WORLD "/state", player), NULL);
    }
}

static bool comes_from_cache(const Served *front, const char *request)
{
    Response response = http(front, request, NULL);
    ck_assert_int_eq(response.status, 200);
    const char *cache = header_of(&response, "Kith-Cache");
    return cache && strcmp(cache, "HIT") == 0 && header_of(&response, "Kith-Cursor");
}

TEST(nginx_routes_by_world_caches_views_for_each_caller_and_passes_events_at_once)
{
    Rig *rig = rig_with_nodes(1, "--token-file token");
    Served *front = front_start(rig);
    insist(201, rig, front, "PUT " WORLD, INN);
    const char *people = text_of("GET " WORLD "/people%s", rig->headers);
    AWAIT(comes_from_cache(front, people));
    expect(401, front, "GET " WORLD "/people", NULL);
    expect(403, front, text_of("%s\nOrigin: http://elsewhere.example", people), NULL);
    for (int i = 0; i < 4; i++) {
        ck_assert(!comes_from_cache(front, text_of("%s\nKith-Fresh: true", people)));
        ck_assert(!comes_from_cache(front, text_of("GET " WORLD "/looks/hash%s", rig->headers)));
    }

    json_t *viewer = insist(201, rig, front, "POST " WORLD "/tokens", "{'role': 'viewer'}");
    const char *viewing = bearing("GET " WORLD "/people", viewer);
    AWAIT(comes_from_cache(front, viewing));
    insist(204, rig, front, text_of("DELETE " WORLD "/tokens/%s", text_at(viewer, "id")), NULL);
    for (int n = 0; n < 2; n++)
        fresh(rig, rig->nodes[n], "inn");
    assert_near(number_at(expect(401, front, viewing, NULL), "status"), 401);
    expect(404, front, text_of("GET /v1/worlds/none/people%s", rig->headers), NULL);

    Client *streams[4];
    for (int i = 0; i < 4; i++) {
        streams[i] = client_open(front);
        client_send(streams[i],
                    text_of("GET " WORLD "/events\nAccept: text/event-stream%s", rig->headers),
                    NULL);
        ck_assert_int_eq(client_receive_head(streams[i]).status, 200);
    }
    /* One world's requests all go to one node. */
    int with_all = 0;
    for (int n = 0; n < 2; n++)
        with_all +=
            !!strstr(http(rig->nodes[n], text_of("GET /metrics%s", rig->headers), NULL).body,
                     "\nkith_followers 4\n");
    ck_assert_int_eq(with_all, 1);
    note(rig, front, "inn", 7);
    for (int i = 0; i < 4; i++)
        AWAIT(strstr(client_chunk(streams[i]), "{\"n\":7}"));

    /* A node that stops hands its worlds over, and nginx passes it by. */
    server_stop(rig->nodes[await_leader(rig, "inn")]);
    ck_assert_int_eq(note(rig, front, "inn", 8), 2);
}

TEST(the_local_cluster_starts_serves_and_stops)
{
    Served front = {.port = free_ports(9)};
    front.pid = launch("local.err", "%s \"$KITH\" local %d >url",
                       project_file("docker/cluster/local.sh"), front.port);
    AWAIT(file_exists("url") && *read_file("url"));
    ck_assert_str_eq(read_file("url"), text_of("http://127.0.0.1:%d\n", front.port));
    Rig *rig = rig_new(0);
    insist(201, rig, &front, "PUT " WORLD, INN);
    ck_assert_int_eq(note(rig, &front, "inn", 1), 1);
    ck_assert_int_eq(finish(&front.pid, SIGTERM), 0);
    assert_contains(read_file("local/kith2.log"), "\"stopped\"");
    assert_contains(read_file("local/nats3.log"), "Server Exiting");
}
