/* Starting, and the set of worlds. */
#include "server/process/listener.h"
#include "tests/server/fixtures.h"
#include <arpa/inet.h>

#define SERVE "kith serve --listen 127.0.0.1:0 "

TEST(an_empty_folder_gets_the_bundled_town_once)
{
    Served *server = serve("--data here");
    json_t *list = fetch(server, "/v1/worlds");
    ck_assert_int_eq(json_array_size(at(list, "worlds")), 1);
    ck_assert_str_eq(text_at(list, "worlds/0/name"), "town");
    assert_near(number_at(list, "worlds/0/speed"), 1);
    server_stop(server);
    ck_assert(file_exists("here/town.db"));

    json_t *again = fetch(serve("--data here --speed 7"), "/v1/worlds/town");
    ck_assert_str_eq(text_at(again, "uid"), text_at(list, "worlds/0/uid"));
    assert_near(number_at(again, "speed"), 1);
}
END_TEST

TEST(a_world_is_put_listed_and_trashed)
{
    Served *server = serve_inn();
    Response made = http(server, "PUT /v1/worlds/a-1", "{'start': 5, 'people': [{'id': 'cy'}]}");
    ck_assert_int_eq(made.status, 201);
    ck_assert_str_eq(header_of(&made, "Location"), "/v1/worlds/a-1");
    assert_near(number_at(made.json, "t"), 5);
    assert_near(number_at(made.json, "speed"), 0);
    assert_near(number_at(made.json, "people"), 1);
    assert_near(number_at(made.json, "rules"), WORLD_RULES);
    json_t *list = at(fetch(server, "/v1/worlds"), "worlds");
    ck_assert(json_equal(at(list, "0"), made.json));
    ck_assert_str_eq(text_at(list, "1/name"), "w");
    expect(409, server, "PUT /v1/worlds/a-1", "{}");
    json_t *first = fetch(server, "/v1/worlds?limit=1");
    json_t *second = fetch(server, "/v1/worlds?limit=1&after=%s", text_at(first, "next"));
    ck_assert(json_array_size(at(first, "worlds")) == 1 && !at(second, "next"));
    ck_assert_str_eq(text_at(second, "worlds/0/name"), "w");

    Client *parked = client_open(server);
    client_send(parked, "GET /v1/worlds/a-1/events?wait=60", NULL);
    await_metric(server, "kith_followers", 1);
    expect(204, server, "DELETE /v1/worlds/a-1", NULL);
    ck_assert_int_eq(client_receive(parked).status, 404);
    ck_assert(file_exists("kith-data/trash/a-1.db") && !file_exists("kith-data/a-1.db"));
    expect(404, server, "GET /v1/worlds/a-1", NULL);

    expect(201, server, "PUT /v1/worlds/a-1", "{}");
    ck_assert_int_eq(json_array_size(at(fetch(server, "/v1/worlds/a-1/people"), "people")), 0);
    expect(409, server, text_of("GET /v1/worlds/a-1/events?uid=%s", text_at(made.json, "uid")),
           NULL);
}
END_TEST

TEST(a_changed_file_is_an_error_until_reset)
{
    Served *server = serve_inn();
    expect(200, server, "POST " W "/inputs/give", eggs(2));
    server_stop(server);
    server = serve(PAUSED_W);
    assert_near(eggs_held(server), 2);
    server_stop(server);

    write_file("w.json", "{'peple': []}");
    assert_contains(failure_of(2, SERVE "w.json"), "--reset");
    assert_contains(failure_of(2, SERVE "w.json --reset"), "did you mean \"people\"");
    ck_assert(!file_exists("kith-data/trash/w.db"));

    write_file("w.json", "{'people': [{'id': 'ann'}]}");
    assert_near(eggs_held(serve(PAUSED_W " --reset")), 0);
    ck_assert(file_exists("kith-data/trash/w.db"));
}
END_TEST

TEST(two_servers_cannot_own_one_world)
{
    Served *server = serve_inn();
    assert_contains(failure_of(2, SERVE), "w.db");
    assert_contains(failure_of(1, "kith serve --data other --listen 127.0.0.1:%d", server->port),
                    "cannot listen");
    ck_assert(!file_exists("other"));
}
END_TEST

TEST(one_unreadable_world_does_not_stop_the_others)
{
    server_stop(serve_inn());
    write_file("kith-data/bad.db", "%s", "this is no database, however hard one looks at it");
    Served *server = serve("--speed 0");
    json_t *list = fetch(server, "/v1/worlds");
    ck_assert_str_eq(text_at(list, "worlds/0/name"), "w");
    ck_assert_str_eq(text_at(list, "unreadable/0/name"), "bad");
    expect(503, server, "GET /v1/worlds/bad/people", NULL);
    expect(409, server, "PUT /v1/worlds/bad", "{}");
    assert_contains(read_file("kith-data/bad.db"), "this is no database");
}
END_TEST

TEST(every_flag_has_a_variable_that_the_flag_beats)
{
    write_inn();
    setenv("KITH_DATA", "there", true);
    setenv("KITH_SPEED", "3", true);
    Served *server = serve("w.json --speed 0");
    unsetenv("KITH_DATA");
    unsetenv("KITH_SPEED");
    ck_assert(file_exists("there/w.db"));
    assert_near(number_at(fetch(server, W), "speed"), 0);
}
END_TEST

TEST(bad_usage_starts_nothing)
{
    write_file("My Inn.json", "{}");
    assert_contains(failure_of(2, SERVE "My*.json"), "a-z 0-9");
    assert_contains(failure_of(2, SERVE "--speed -1"), "--speed");
    assert_contains(failure_of(2, SERVE "--reset"), "--reset needs");
    assert_contains(failure_of(2, SERVE "--allow-origin example.org"), "not an origin");
    assert_contains(failure_of(2, SERVE "--token-file absent"), "absent");
    /* An address that no interface has, as before the network is up. */
    assert_contains(failure_of(1, "KITH_TOKEN=t timeout 60 kith serve --listen 192.0.2.1:0"),
                    "cannot listen");
    assert_contains(failure_of(2, "kith serve --listen 8080"), "HOST:PORT");
    ck_assert(!file_exists("kith-data"));
}
END_TEST

TEST(the_wildcard_addresses_are_beyond_loopback)
{
    struct sockaddr_in near = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}}, any = {AF_INET};
    struct sockaddr_in6 near6 = {AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT}, any6 = {AF_INET6};
    ck_assert(is_loopback((struct sockaddr *)&near) && is_loopback((struct sockaddr *)&near6));
    ck_assert(!is_loopback((struct sockaddr *)&any) && !is_loopback((struct sockaddr *)&any6));
}
END_TEST

TEST(a_saved_game_goes_on_as_the_world_that_it_came_from)
{
    Served *server = serve_town(20);
    double cursor = number_at(advance_by(server, 700), "cursor");
    output_of("curl -sf %s" W "/save | curl -sf -X PUT --data-binary @- %s/v1/worlds/copy",
              server->url, server->url);
    advance_by(server, 900);
    expect(200, server, "POST /v1/worlds/copy/advance", "{'minutes': 900}");
    ck_assert(
        json_equal(fetch(server, W "/looks/hash"), fetch(server, "/v1/worlds/copy/looks/hash")));
    server_stop(server);

    server = serve("--speed 0");
    ck_assert(json_equal(fetch(server, W "/events?after=%.0f", cursor),
                         fetch(server, "/v1/worlds/copy/events?after=%.0f", cursor)));
    expect(410, server, "GET /v1/worlds/copy/events?after=0", NULL);
    expect(410, server, "GET /v1/worlds/copy/events?after=0\nAccept: text/event-stream", NULL);
}
END_TEST

TEST(the_state_and_the_log_are_those_of_a_plain_run)
{
    Served *server = serve_town(60);
    advance_by(server, 1500.5);
    output_of("kith run w.json --minutes 1500.5 --state state.json");
    Response state = http(server, "GET " W "/state", NULL);
    ck_assert(json_equal(state.json, kept(json_loads(read_file("state.json"), 0, NULL))));
    ck_assert_str_eq(
        output_of("curl -sf -H Accept-Encoding:gzip %s" W "/state | gunzip", server->url),
        state.body);
    const char *again = text_of("GET " W "/state\nIf-None-Match: %s", header_of(&state, "ETag"));
    expect(304, server, again, NULL);

    expect(200, server, "POST " W "/inputs/fact", "{'key': 'raining', 'value': true}");
    expect(200, server, again, NULL);
    const char *hash = text_at(fetch(server, W "/looks/hash"), "result");
    json_t *log = lines_of(http(server, "GET " W "/log", NULL).body);
    ck_assert(json_is_true(at(log, "-1/end")));
    ck_assert_str_eq(text_at(log, "-1/hash"), hash);
    assert_contains(
        output_of("curl -sf --compressed %s" W "/log | kith replay - --json", server->url), hash);
}
END_TEST

/* Later worlds share the content of one of the first eight, which is gone by the time they run. */
TEST(worlds_that_share_content_outlive_the_one_that_gave_it)
{
    Served *server = serve_inn();
    write_town(10);
    for (int i = 0; i < 11; i++)
        output_of("curl -sf -X PUT --data-binary @w.json %s/v1/worlds/t%d", server->url, i);
    for (int i = 1; i < 9; i++)
        expect(204, server, text_of("DELETE /v1/worlds/t%d", i), NULL);
    output_of("curl -sfZ -d '{\"minutes\": 600}' '%s/v1/worlds/t{0,9,10}/advance'", server->url);
    assert_near(number_at(fetch(server, "/v1/worlds/t9"), "t"), 420 + 600);
    ck_assert_str_eq(dumped(fetch(server, "/v1/worlds/t9/looks/hash")),
                     dumped(fetch(server, "/v1/worlds/t0/looks/hash")));
}
