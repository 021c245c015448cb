/* Loading saved games: large, compressed, with their landmarks, and over another world. */
#include "tests/server/operations/world_w.h"

#define LIFE "/chronicle?who=bo&min=0.7&since=0&read=beats"

/* Gives the answer, and its status on the last line. */
static const char *put(const Served *server, const char *name, const char *curl_arguments)
{
    return output_of("curl -s -w %%{http_code} %s '%s/v1/worlds/%s'", curl_arguments, server->url,
                     name);
}

/* Bo leaves at t = 60, which is a landmark, and the game is saved at the second midnight. */
static Served *serve_and_save(void)
{
    Served *server = serve_w();
    expect(200, server, "POST " W "/inputs/remove", "{'id': 'bo'}");
    expect(200, server, "POST " W "/advance", "{'minutes': 2820}");
    output_of("curl -sf %s" W "/save >save.json", server->url);
    return server;
}

static void assert_same_past(const Served *server, const char *name)
{
    ck_assert_str_eq(dumped(fetch(server, "/v1/worlds/%s" LIFE, name)),
                     dumped(fetch(server, W LIFE)));
    ck_assert_str_eq(dumped(fetch(server, "/v1/worlds/%s/censuses", name)),
                     dumped(fetch(server, W "/censuses")));
}

TEST(a_loaded_game_keeps_its_landmarks_through_saves_forks_and_logs)
{
    Served *server = serve_and_save();
    assert_contains(dumped(fetch(server, W LIFE)), "\"bo\"");
    output_of("jq . save.json >pretty.json");
    assert_contains(put(server, "loaded", "-T pretty.json"), "\n201");
    expect(201, server, "POST /v1/worlds/loaded/forks", "{'name': 'forked'}");
    output_of("curl -sf %s/v1/worlds/forked/save | cmp - save.json", server->url);
    output_of("kith export forked | kith import log - imported && kith verify imported &&"
              "kith run save.json --days 0 --log run.jsonl && kith import log run.jsonl ran");
    server_stop(server);
    server = serve("save.json --speed 0");
    static const char *const names[] = {"loaded", "forked", "imported", "ran", "save"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_same_past(server, names[i]);
}

TEST(a_span_before_the_save_gives_what_can_be_told_and_says_so)
{
    Served *server = serve_and_save();
    put(server, "loaded", "-T save.json");
    json_t *told = fetch(server, "/v1/worlds/loaded/chronicle?since=0&until=100&read=beats");
    assert_contains(dumped(told), "\"bo\"");
    assert_near(number_at(told, "missingBefore"), 2880);
    expect(410, server, "GET /v1/worlds/loaded/chronicle?since=100&until=200", NULL);

    output_of("jq 'del(.landmarks)' save.json >bare.json");
    put(server, "bare", "-T bare.json");
    output_of("curl -sf %s/v1/worlds/bare/save >again.json", server->url);
    put(server, "again", "-T again.json");
    for (const char **name = (const char *[]){"bare", "again", NULL}; *name; name++) {
        assert_near(number_at(fetch(server, "/v1/worlds/%s" LIFE, *name), "missingBefore"), 2880);
        expect(410, server, text_of("GET /v1/worlds/%s" LIFE "&until=100", *name), NULL);
    }
}

TEST(landmarks_that_do_not_fit_are_refused_by_their_pointer)
{
    static const char *const cases[][2] = {
        {". = 3", "/landmarks/events"},
        {".since = -1", "/landmarks/since"},
        {".events[0].seq = 1e6", "/landmarks/events/0/seq"},
        {".events = [.events[0], .events[0]]", "/landmarks/events/1/seq"},
        {".events[0].t = 2941", "/landmarks/events/0/t"},
        {".events[0].who = [\"cy\"]", "/landmarks/events/0/who/0"},
        {".events[0].type = 1", "/landmarks/events/0/type"},
        {".events[0].data = []", "/landmarks/events/0/data"},
        {".censuses[1].people = \"x\"", "/landmarks/censuses/1/people"},
    };
    Served *server = serve_and_save();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        output_of("jq '.landmarks |= (%s)' save.json >edited.json", cases[i][0]);
        assert_contains(put(server, "x", "-T edited.json"),
                        text_of("\"pointer\":\"%s\"", cases[i][1]));
    }
    assert_contains(failure_of(2, "kith run edited.json --days 1"), "/landmarks/censuses/1/people");
}

TEST(gzip_is_read_everywhere_and_refused_if_damaged)
{
    Served *server = serve_and_save();
    output_of("gzip -k save.json; head -c -6 save.json.gz >cut.gz");
    assert_contains(put(server, "zipped", "-H 'Content-Encoding: gzip' -T save.json.gz"), "\n201");
    assert_same_past(server, "zipped");
    assert_contains(put(server, "x", "-H 'Content-Encoding: br' -T save.json"), "\n415");
    assert_contains(put(server, "x", "-T cut.gz"), "gzip stream is cut short");
    assert_contains(failure_of(2, "kith check cut.gz"), "gzip stream is cut short");
    ck_assert_str_eq(output_of("kith run save.json.gz --days 1 --json"),
                     output_of("kith run - --days 1 --json <save.json"));
    server_stop(server);
    assert_same_past(serve("save.json.gz --speed 0"), "save");
}

TEST(a_world_is_loaded_over_with_a_new_uid_and_the_tokens_of_those_it_has)
{
    write_file("w.json", "{'people': [{'id': 'ann'}, {'id': 'bo'}]}");
    write_file("new.json", "{'people': [{'id': 'cy'}, {'id': 'ann'}]}");
    Served *server = serve("w.json --speed 0");
    const char *uid = uid_in(server), *asks[2];
    for (int i = 0; i < 2; i++) {
        json_t *token = expect(201, server, "POST " W "/tokens",
                               text_of("{'role': 'player', 'person': '%s'}", i ? "bo" : "ann"));
        asks[i] =
            text_of("GET " W "/people/ann\nAuthorization: Bearer %s", text_at(token, "token"));
    }
    give_eggs(server, 2);
    Client *follower = client_open(server);
    client_send(follower, "GET " W "/events?wait=60&type=gone", NULL);

    assert_contains(put(server, "w", "-T new.json"), "\n409");
    expect(422, server, "PUT " W "?replace=true", "{'people': 3}");
    ck_assert_str_eq(uid_in(server), uid);
    ck_assert(!client_ready(follower, 0));

    assert_contains(put(server, "w?replace=true", "-T new.json"), "\n201");
    ck_assert_int_eq(client_receive(follower).status, 409);
    expect(200, server, "POST " W "/inputs/person", "{'id': 'bo'}");
    for (int restarts = 0; restarts < 2; restarts++) {
        ck_assert_str_ne(uid_in(server), uid);
        expect(200, server, asks[0], NULL);
        expect(401, server, asks[1], NULL);
        server_kill(server);
        server = serve("--speed 0");
    }
    assert_contains(output_of("kith verify w --data kith-data/trash"), "2 inputs");
    assert_contains(put(server, "fresh?replace=true", "-T new.json"), "\n201");
}

TEST(a_replacement_that_cannot_be_stored_leaves_the_old_world_served)
{
    Served *server = serve_w();
    const char *uid = uid_in(server);
    give_eggs(server, 2);
    output_of("touch kith-data/trash");
    expect(503, server, "PUT " W "?replace=true", "{}");
    ck_assert_str_eq(uid_in(server), uid);
    give_eggs(server, 1);
    assert_near(inputs_in(server), 3);
}

TEST(a_kill_while_worlds_are_loaded_over_leaves_a_whole_one_with_its_token)
{
    Served *server = serve_w();
    expect(201, server, "POST " W "/tokens", "{'role': 'viewer'}");
    for (int kills = 1; kills <= 6; kills++) {
        Client *client = client_open(server);
        client_send(client, "PUT " W "?replace=true", "{'people': [{'id': 'ann'}]}");
        nap(0.002 * kills);
        server_kill(server);
        client_close(client);
        output_of("kith verify w");
        server = serve("--speed 0");
        ck_assert_uint_eq(json_array_size(json_object_get(fetch(server, W "/tokens"), "tokens")),
                          1);
    }
}
