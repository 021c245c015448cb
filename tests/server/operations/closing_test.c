/* Idle worlds close, and open again when they are asked for. */
#include "tests/server/operations/world_w.h"
#include <stdlib.h>

static void await_open(const Served *server, int count)
{
    await_metric(server, "kith_open_worlds", count);
    AWAIT(strtol(output_of("find kith-data -name '*.db-lock' | wc -l"), NULL, 10) == count);
}

/* "w" with three eggs given, closed. */
static Served *serve_closed(void)
{
    Served *server = serve_w();
    give_eggs(server, 3);
    server_stop(server);
    server = serve("--close-after 0");
    await_open(server, 0);
    return server;
}

static void create(const Served *server, const char *name)
{
    expect(201, server, text_of("PUT /v1/worlds/%s", name), "{'people': [{'id': 'cy'}]}");
}

TEST(a_closed_world_answers_as_it_did)
{
    Served *server = serve_closed();
    const char *give = "POST " W "/inputs/give\nIdempotency-Key: k";
    const char *egg = "{'id': 'bo', 'item': 'egg', 'count': 1}";
    json_t *given = expect(200, server, give, egg);
    const char *token =
        text_at(expect(201, server, "POST " W "/tokens", "{'role': 'viewer'}"), "token");
    Response people = http(server, "GET " W "/people", NULL);
    json_t *events = fetch(server, W "/events?after=0"), *list = fetch(server, "/v1/worlds");

    await_open(server, 0);
    ck_assert(json_equal(fetch(server, "/v1/worlds"), list));
    expect(409, server, "PUT " W, "{}");
    assert_contains(http(server, "GET /v1/worlds/ww", NULL).body, "did you mean");
    assert_near(metric(server, "kith_open_worlds"), 0);
    assert_near(metric(server, "kith_worlds"), 1);
    ck_assert(json_equal(expect(200, server, give, egg), given));
    await_open(server, 0);
    expect(304, server, text_of("GET " W "/people\nIf-None-Match: %s", header_of(&people, "ETag")),
           NULL);
    await_open(server, 0);
    ck_assert(json_equal(fetch(server, W "/events?after=0"), events));
    await_open(server, 0);
    expect(200, server, text_of("GET " W "\nAuthorization: Bearer %s", token), NULL);
    assert_near(inputs_in(server), 4);
}

TEST(a_closed_world_can_be_compared_replaced_and_deleted)
{
    Served *server = serve_closed();
    expect(201, server, "POST " W "/forks", "{'name': 'copy'}");
    await_open(server, 0);
    fetch(server, W "/diff?with=copy");
    expect(201, server, "PUT " W "?replace=true", "{}");
    assert_near(inputs_in(server), 0);
    create(server, "x");
    AWAIT(!file_exists("kith-data/x.db-lock"));
    expect(201, server, "PUT /v1/worlds/x?replace=true", "{}");
    AWAIT(!file_exists("kith-data/x.db-lock"));
    expect(204, server, "DELETE /v1/worlds/x", NULL);
    expect(404, server, "GET /v1/worlds/x", NULL);
    ck_assert(file_exists("kith-data/trash/x-2.db"));
}

TEST(closing_an_unchanged_world_writes_nothing)
{
    Served *server = serve_closed();
    const char *look = "stat -c '%y %s' kith-data/w.db kith-data/.manifest";
    const char *before = output_of("%s", look);
    fetch(server, W "/people");
    await_open(server, 0);
    server_stop(server);
    ck_assert_str_eq(output_of("%s", look), before);
}

TEST(a_running_or_followed_world_stays_open)
{
    Served *server = serve_closed();
    create(server, "runs");
    expect(200, server, "PUT /v1/worlds/runs/clock", "{'speed': 1}");
    Client *follower = client_open(server);
    client_send(
        follower,
        text_of("GET " W "/events?after=%.0f&wait=60", number_at(fetch(server, W), "cursor")),
        NULL);
    await_metric(server, "kith_followers", 1);
    create(server, "idle");
    await_open(server, 2);
    expect(200, server, "POST " W "/inputs/log", "{'kind': 'note'}");
    assert_contains(client_receive(follower).body, "note");
    client_close(follower);

    server_stop(server);
    server = serve("--close-after 0");
    await_metric(server, "kith_open_worlds", 1);
    assert_near(metric(server, "kith_world_speed{world=\"runs\"}"), 1);
}

/* Each is reckoned at a little over 2 MiB. */
TEST(past_the_budget_the_longest_idle_close_first)
{
    write_file("a.json", "{}");
    Served *server = serve("a.json --speed 0 --idle-memory 5");
    create(server, "b");
    fetch(server, "/v1/worlds/a");
    create(server, "c");
    await_open(server, 2);
    ck_assert(!file_exists("kith-data/b.db-lock"));
}

TEST(a_world_that_is_asked_for_soon_after_closing_stays_open_for_longer)
{
    write_file("a.json", "{}");
    Served *server = serve("a.json --speed 0 --idle-memory 0");
    create(server, "b");
    AWAIT(!file_exists("kith-data/a.db-lock"));
    fetch(server, "/v1/worlds/a");
    create(server, "c");
    create(server, "d");
    AWAIT(!file_exists("kith-data/c.db-lock"));
    ck_assert(file_exists("kith-data/a.db-lock"));
    AWAIT(!file_exists("kith-data/a.db-lock"));
}

static json_t *whole_list(const Served *server)
{
    json_t *list;
    AWAIT(!json_object_get(list = fetch(server, "/v1/worlds"), "opening"));
    return at(list, "worlds");
}

TEST(the_list_follows_the_folder)
{
    Served *server = serve_closed();
    create(server, "gone");
    server_stop(server);
    server = serve("--speed 0");
    give_eggs(server, 2);
    output_of("kith backup w kith-data/added.db");
    server_kill(server);
    output_of("rm kith-data/gone.db");
    for (int i = 0; i < 2; i++) {
        server = serve("--speed 0");
        json_t *list = whole_list(server);
        ck_assert_int_eq(json_array_size(list), 2);
        ck_assert_str_eq(text_at(list, "0/name"), "added");
        assert_near(number_at(list, "0/people"), 2);
        assert_near(number_at(list, "1/inputs"), 5);
        server_stop(server);
        output_of("seq 2000 >kith-data/.manifest");
    }
}

TEST(an_older_copy_put_over_a_closed_world_gets_a_new_uid)
{
    Served *server = serve_closed();
    output_of("cp kith-data/w.db old.db");
    give_eggs(server, 1);
    const char *uid = uid_in(server);
    await_open(server, 0);
    output_of("mv old.db kith-data/w.db");
    ck_assert_str_ne(uid_in(server), uid);
    assert_near(metric(server, "kith_history_lost_total{world=\"w\"}"), 1);
}

TEST(a_wrong_token_opens_no_world)
{
    Served *server = serve_closed();
    json_t *issued = expect(201, server, "POST " W "/tokens", "{'role': 'viewer'}");
    expect(204, server, text_of("DELETE " W "/tokens/%s", text_at(issued, "id")), NULL);
    server_stop(server);
    server = serve("--speed 0");
    whole_list(server);
    expect(401, server, text_of("GET " W "\nAuthorization: Bearer %s", text_at(issued, "token")),
           NULL);
    assert_near(metric(server, "kith_open_worlds"), 0);
}

TEST(a_wrong_token_keeps_no_world_open)
{
    write_file("w.json", "{}");
    Served *server = serve("w.json --speed 0 --close-after 1");
    json_t *issued = expect(201, server, "POST " W "/tokens", "{'role': 'viewer'}");
    expect(204, server, text_of("DELETE " W "/tokens/%s", text_at(issued, "id")), NULL);
    const char *request = text_of("GET " W "\nAuthorization: Bearer %s", text_at(issued, "token"));
    AWAIT(http(server, request, NULL).status == 401 && !file_exists("kith-data/w.db-lock"));
}

TEST(a_second_server_cannot_take_closed_worlds)
{
    serve_closed();
    assert_contains(failure_of(2, "timeout 20 kith serve --listen 127.0.0.1:0"),
                    "in use by another kith");
}
