/* A node passes requests for a world that it does not keep to one that does. */
#include "core/base/memory.h"
#include "tests/server/cluster/rig.h"
#include <signal.h>

#define WORLD "/v1/worlds/inn"
#define STREAM "GET " WORLD "/events\nAccept: text/event-stream"

/* The last node is no keeper of the world. */
static Rig *rig_with_inn(int nodes, const char *options)
{
    Rig *rig = rig_of(1, nodes, text_of("--copies %d %s", nodes - 1, options));
    insist(201, rig, rig->nodes[0], "PUT " WORLD, INN);
    return rig;
}

static void assert_same_answer(Rig *rig, int status, const char *request)
{
    Response direct = http(rig->nodes[0], request, NULL),
             passed = http(rig->nodes[1], request, NULL);
    ck_assert_int_eq(direct.status, status);
    ck_assert_int_eq(passed.status, status);
    ck_assert_str_eq(passed.body, direct.body);
    const char *names[] = {"Content-Type", "Content-Length",   "Content-Encoding",           "ETag",
                           "Kith-Cursor",  "WWW-Authenticate", "Access-Control-Allow-Origin"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_pstr_eq(header_of(&passed, names[i]), header_of(&direct, names[i]));
}

TEST(a_node_with_no_copy_answers_as_the_keeper_does_and_fetches_nothing)
{
    Rig *rig = rig_with_inn(2, "--token-file token --allow-origin http://game.example");
    Served *other = rig->nodes[1];
    json_t *player =
        insist(201, rig, other, "POST " WORLD "/tokens", "{'role': 'player', 'person': 'ann'}");
    const char *as_player = text_of("\nAuthorization: Bearer %s", text_at(player, "token"));
    ck_assert_int_eq(note(rig, other, "inn", 1), 1);
    ck_assert_int_eq(note(rig, other, "inn", 1), 1);
    expect(403, other, text_of("POST " WORLD "/inputs/go%s", as_player),
           "{'id': 'bo', 'to': 'inn'}");

    const char *sheet = text_of("GET " WORLD "/people/ann%s", rig->headers);
    Response first = http(other, sheet, NULL);
    assert_same_answer(rig, 200, sheet);
    assert_same_answer(rig, 200, text_of("%s\nAccept-Encoding: gzip", sheet));
    assert_same_answer(rig, 200, text_of("%s\nOrigin: http://game.example", sheet));
    assert_same_answer(rig, 403, text_of("%s\nOrigin: http://elsewhere.example", sheet));
    assert_same_answer(rig, 304,
                       text_of("%s\nIf-None-Match: %s", sheet, header_of(&first, "ETag")));
    assert_same_answer(rig, 200, text_of("GET " WORLD "/events?after=0%s", as_player));
    assert_same_answer(rig, 404, text_of("GET " WORLD "/people/nobody%s", rig->headers));
    insist(204, rig, other, text_of("DELETE " WORLD "/tokens/%s", text_at(player, "id")), NULL);
    assert_same_answer(rig, 401, text_of("GET " WORLD "%s", as_player));
    ck_assert(!has_logged("\"copied\""));
}

TEST(a_world_that_is_popular_on_a_node_is_fetched_until_it_is_used_only_lightly)
{
    Rig *rig = rig_with_inn(2, "--close-after 1");
    Served *other = rig->nodes[1];
    insist(200, rig, other, "PUT " WORLD "/clock", "{'speed': 1}");
    for (int n = 1; !has_copy(1, "inn"); n++) {
        ck_assert_int_eq(note(rig, other, "inn", n), n);
        for (int read = 0; read < 20; read++)
            assert_near(number_at(insist(200, rig, other, "GET " WORLD, NULL), "inputs"), n);
        ck_assert_int_lt(n, 500);
    }
    for (int tries = 0; has_copy(1, "inn"); nap(0.25)) {
        insist(200, rig, other, "GET " WORLD, NULL);
        ck_assert_int_lt(++tries, 240);
    }
}

TEST(a_deletion_or_replacement_through_a_node_shows_in_its_next_answer)
{
    Rig *rig = rig_with_inn(2, "");
    Served *other = rig->nodes[1];
    for (int round = 0; round < 3; round++) {
        json_t *loaded = insist(201, rig, other, "PUT " WORLD "?replace=true", INN);
        ck_assert_str_eq(text_at(insist(200, rig, other, "GET " WORLD, NULL), "uid"),
                         text_at(loaded, "uid"));
    }
    insist(204, rig, other, "DELETE " WORLD, NULL);
    insist(404, rig, other, "GET " WORLD, NULL);
}

TEST(a_keeper_that_hangs_is_passed_over)
{
    Rig *rig = rig_with_inn(3, "");
    ck_assert_int_eq(note(rig, rig->nodes[2], "inn", 1), 1);
    freeze(rig->nodes[0]->pid);
    assert_near(number_at(fetch(rig->nodes[2], WORLD), "inputs"), 1);
    kill(rig->nodes[0]->pid, SIGCONT);
}

TEST(a_node_that_reaches_no_keeper_serves_the_world_itself)
{
    Rig *rig = rig_with_unreachable_keeper(1, 2);
    json_t *viewer = insist(201, rig, rig->nodes[0], "POST " WORLD "/tokens", "{'role': 'viewer'}");
    insist(200, rig, rig->nodes[1],
           text_of("GET " WORLD "\nAuthorization: Bearer %s", text_at(viewer, "token")), NULL);
    ck_assert(has_copy(1, "inn"));
}

TEST(an_answer_that_is_too_large_to_pass_on_comes_from_a_copy)
{
    Rig *rig = rig_with_inn(2, "");
    for (int n = 0; n < 300; n++)
        insist(200, rig, rig->nodes[0], "POST " WORLD "/inputs/log",
               text_of("{'kind': 'note', 'data': {'text': '%04000d'}}", n));
    assert_same_answer(rig, 200, "GET " WORLD "/events?after=0&limit=1000");
    ck_assert(has_copy(1, "inn"));
}

static Client *follow(const Served *server)
{
    Client *stream = client_open(server);
    client_send(stream, STREAM, NULL);
    ck_assert_int_eq(client_receive_head(stream).status, 200);
    return stream;
}

TEST(nginx_takes_followers_to_a_keeper_until_that_has_a_hundred)
{
    Rig *rig = rig_with_inn(2, "");
    Served *front = front_start_with(rig, "docker/cluster/nodes-by-address.conf",
                                     text_of("/:8082 /d; s/:8081 /:%d /", rig->node_ports[1]));
    Client *first = follow(front), *poller = client_open(front);
    client_send(poller, "GET " WORLD "/events?wait=60", NULL);
    await_metric(rig->nodes[0], "kith_followers", 2);
    note(rig, front, "inn", 7);
    assert_contains(client_receive(poller).body, "{\"n\":7}");
    AWAIT(strstr(client_chunk(first), "{\"n\":7}"));
    expect(422, front, "GET " WORLD "/events?wait=1&who=nobody", NULL);
    for (int n = 1; n < 100; n++)
        follow(front);
    ck_assert(!has_copy(1, "inn"));

    /* A stream that is sending its heartbeat is not counted, so one more may get in. */
    Client *last = NULL;
    for (int more = 0; metric(rig->nodes[1], "kith_followers") == 0; last = follow(front))
        ck_assert_int_lt(more++, 20);
    note(rig, front, "inn", 8);
    AWAIT(strstr(client_chunk(last), "{\"n\":8}"));
}

TEST(nginx_brings_a_follower_back_from_a_keeper_that_is_down)
{
    Rig *rig = rig_with_inn(2, "");
    Served *front = front_start(rig);
    note(rig, front, "inn", 7);
    server_kill(rig->nodes[0]);
    assert_contains(dumped(insist(200, rig, front, "GET " WORLD "/events?after=0&wait=1", NULL)),
                    "{\"n\":7}");
}
