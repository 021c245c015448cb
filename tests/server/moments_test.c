/* `?at=` and forks. */
#include "core/base/luck.h"
#include "core/base/memory.h"
#include "tests/server/fixtures.h"

#define FORK "/v1/worlds/other"

typedef struct {
    double t, cursor;
    const char *hash;
} Seen;

static const char *hash_of(const Served *server, const char *world, const char *query)
{
    return text_at(fetch(server, "%s/looks/hash%s", world, query), "result");
}

static const char *first_person(const Served *server)
{
    return text_at(fetch(server, W "/people?limit=1"), "people/0/id");
}

/* Runs on by uneven spans, with up to two inputs at each stop, and notes what was live there. */
static void live(const Served *server, Seen *seen, int count)
{
    Stream luck = stream_open(7, 7);
    const char *gift = text_of("{'id': '%s', 'item': 'egg'}", first_person(server));
    for (Seen *stop = seen; stop < seen + count; stop++) {
        advance_by(server, 1 + 1500 * draw_unit(&luck));
        for (int gifts = (int)(3 * draw_unit(&luck)); gifts--;)
            expect(200, server, "POST " W "/inputs/give", gift);
        json_t *summary = fetch(server, W);
        *stop =
            (Seen){number_at(summary, "t"), number_at(summary, "cursor"), hash_of(server, W, "")};
    }
}

static void assert_was(const Served *server, const char *world, const Seen *seen)
{
    Response past = http(server, text_of("GET %s/looks/hash?at=%.6f", world, seen->t), NULL);
    ck_assert_msg(past.status == 200, "%s", past.body);
    ck_assert_str_eq(text_at(past.json, "result"), seen->hash);
    assert_near(number_at(past.json, "t"), seen->t);
    assert_near(strtod(header_of(&past, "Kith-Cursor"), NULL), seen->cursor);
}

TEST(any_past_moment_has_the_hash_that_the_live_world_had_then)
{
    Served *server = serve_town(30);
    Seen seen[24];
    live(server, seen, 24);
    for (int i = 0; i < 24; i++)
        assert_was(server, W, &seen[i * 7 % 24]);
    server_kill(server);
    server = serve(PAUSED_W);
    for (int i = 0; i < 24; i += 3)
        assert_was(server, W, &seen[i]);
}
END_TEST

TEST(a_moment_is_after_all_its_inputs_even_those_that_come_later)
{
    Served *server = serve_inn();
    const char *eggs_then = W "/looks/eval?person=ann&expr=has:egg&at=480";
    assert_near(number_at(fetch(server, "%s", eggs_then), "result"), 0);
    expect(200, server, "POST " W "/inputs/give", eggs(2));
    assert_near(number_at(fetch(server, "%s", eggs_then), "result"), 2);
    expect(200, server, "POST " W "/inputs/give", eggs(3));
    advance_by(server, 0.000001);
    expect(200, server, "POST " W "/inputs/give", eggs(10));
    assert_near(number_at(fetch(server, "%s", eggs_then), "result"), 5);
    assert_near(eggs_held(server), 15);
}
END_TEST

TEST(every_view_and_download_gives_the_bytes_that_it_gave_then)
{
    write_town(20);
    Served *server = serve(PAUSED_W " --event-memory 0");
    double t = number_at(advance_by(server, 2100), "t");
    const char *person = text_of("people/%s", first_person(server));
    const char *paths[] = {"people",    person,  "places", "exchanges",
                           "chronicle", "state", "save",   "log"};
    Response then[COUNT_OF(paths)];
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        then[i] = http(server, text_of("GET " W "/%s", paths[i]), NULL);
    advance_by(server, 3000);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *request = text_of("GET " W "/%s?at=%.6f", paths[i], t);
        Response past = http(server, request, NULL);
        ck_assert_msg(past.status == 200 && strcmp(past.body, then[i].body) == 0, "%s", paths[i]);
        expect(304, server, text_of("%s\nIf-None-Match: %s", request, header_of(&then[i], "ETag")),
               NULL);
    }
}
END_TEST

TEST(scrubbing_forward_resumes_one_replay)
{
    Served *server = serve_inn();
    advance_by(server, 5000);
    fetch(server, W "/people?at=1000");
    change_file("w", "DELETE FROM chunks");
    for (int t = 1000; t < 5000; t += 700)
        assert_near(number_at(fetch(server, W "/looks/hash?at=%d", t), "t"), t);
    expect(503, server, "GET " W "/looks/hash?at=900", NULL);
}
END_TEST

TEST(a_moment_that_the_world_never_had_is_refused)
{
    Served *server = serve_inn();
    advance_by(server, 20);
    const char *wrong[][2] = {{"500.1", "the world is at minute 500"},
                              {"479", "before the world began, at minute 480"},
                              {"noon", "number"},
                              {"null", "number"},
                              {"490&at=491", "twice"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        for (int download = 0; download < 2; download++) {
            const char *path = download ? "state" : "people";
            json_t *problem =
                expect(422, server, text_of("GET " W "/%s?at=%s", path, wrong[i][0]), NULL);
            assert_contains(text_at(problem, "detail"), wrong[i][1]);
            ck_assert_str_eq(text_at(problem, "pointer"), "/at");
        }
    }
    expect(422, server, "GET " W "/events?at=490", NULL);
}
END_TEST

TEST(what_came_before_a_saved_game_is_gone)
{
    Served *server = serve_inn();
    advance_by(server, 20);
    output_of("curl -sf %s" W "/save | curl -sf -T - %s" FORK, server->url, server->url);
    expect(410, server, "GET " FORK "/people?at=490", NULL);
    expect(410, server, "POST " FORK "/forks", "{'name': 'third', 'at': 490}");
    expect(201, server, "POST " FORK "/forks", "{'name': 'third', 'at': 500}");
    ck_assert_str_eq(hash_of(server, "/v1/worlds/third", ""), hash_of(server, W, ""));
    output_of("kith export third | kith replay -");
}
END_TEST

TEST(a_fork_given_its_parents_later_inputs_reaches_its_parents_hash)
{
    Served *server = serve_town(30);
    Seen seen[16];
    live(server, seen, 16);
    double now = seen[9].t;
    Response made = http(server, "POST " W "/forks", text_of("{'name': 'other', 'at': %.6f}", now));
    ck_assert_int_eq(made.status, 201);
    ck_assert_str_eq(header_of(&made, "Location"), FORK);
    ck_assert_str_eq(hash_of(server, FORK, ""), seen[9].hash);

    json_t *log = lines_of(http(server, "GET " W "/log", NULL).body), *line;
    size_t i, sent = 0;
    json_array_foreach (log, i, line) {
        bool is_later_input = at(line, "method") && number_at(line, "t") > seen[9].t;
        if (!is_later_input && !at(line, "end"))
            continue;
        expect(200, server, "POST " FORK "/advance",
               text_of("{'minutes': %.6f}", number_at(line, "t") - now));
        now = number_at(line, "t");
        if (is_later_input)
            expect(200, server, "POST " FORK "/inputs/give", dumped(at(line, "args")));
        sent += is_later_input;
    }
    ck_assert_uint_gt(sent, 0);
    ck_assert_str_eq(hash_of(server, FORK, ""), seen[15].hash);
}
END_TEST

TEST(a_fork_is_paused_and_independent_and_outlives_its_parent)
{
    Served *server = serve_town(30);
    Seen seen[16];
    live(server, seen, 16);
    json_t *parent = expect(200, server, "PUT " W "/clock", "{'speed': 1}");
    json_t *fork = expect(201, server, "POST " W "/forks",
                          text_of("{'name': 'other', 'at': %.6f}", seen[12].t));
    assert_near(number_at(fork, "speed"), 0);
    assert_near(number_at(fork, "cursor"), seen[12].cursor);
    ck_assert_str_ne(text_at(fork, "uid"), text_at(parent, "uid"));
    expect(204, server, "DELETE " W, NULL);
    output_of("rm -r kith-data/trash");

    expect(200, server, "POST " FORK "/advance", "{'minutes': 2000}");
    server_kill(server);
    server = serve("%s", "");
    fork = fetch(server, FORK);
    ck_assert_str_eq(text_at(fork, "parent/name"), "w");
    ck_assert_str_eq(text_at(fork, "parent/uid"), text_at(parent, "uid"));
    assert_near(number_at(fork, "parent/at"), seen[12].t);
    assert_was(server, FORK, &seen[3]);
    assert_near(number_at(fetch(server, FORK "/events?after=0&limit=1"), "events/0/seq"), 1);
    assert_contains(output_of("kith export other | kith replay - --json"),
                    hash_of(server, FORK, ""));
}
END_TEST

TEST(a_fork_of_a_running_world_is_that_world_at_one_moment)
{
    Served *server = serve_town(30);
    Seen seen[16];
    live(server, seen, 16);
    expect(200, server, "PUT " W "/clock", "{'speed': 500}");
    double t = number_at(expect(201, server, "POST " W "/forks", "{'name': 'other'}"), "t");
    expect(200, server, "PUT " W "/clock", "{'speed': 0}");
    ck_assert(t >= seen[15].t);
    ck_assert_str_eq(hash_of(server, FORK, ""), hash_of(server, W, text_of("?at=%.6f", t)));

    expect(200, server, "POST " FORK "/advance", "{'minutes': 100}");
    const char *hash = hash_of(server, FORK, "");
    server_kill(server);
    output_of("kith verify other");
    ck_assert_str_eq(hash_of(serve("%s", ""), FORK, ""), hash);
}
END_TEST

TEST(a_fork_that_is_refused_leaves_nothing)
{
    Served *server = serve_inn();
    expect(409, server, "POST " W "/forks", "{'name': 'w'}");
    expect(422, server, "POST " W "/forks", "{'name': 'Not a name'}");
    expect(422, server, "POST " W "/forks", "{'at': 480}");
    expect(422, server, "POST " W "/forks", "{'name': 'other', 'at': 481}");
    expect(422, server, "POST " W "/forks", "{'name': 'other', 'at': 479}");
    ck_assert_str_eq(output_of("ls kith-data | grep -c other || true"), "0\n");
    assert_near(number_at(expect(201, server, "POST " W "/forks", "{'name': 'other'}"), "t"), 480);
}
END_TEST

TEST(openapi_lists_at_for_every_view_and_look)
{
    Served *server = serve_inn();
    const char *path;
    json_t *paths = at(fetch(server, "/v1/openapi.json"), "paths"), *item;
    size_t dated = 0;
    json_object_foreach (paths, path, item) {
        const char *id = json_string_value(at(item, "get/operationId"));
        if (!id || (strncmp(id, "view.", 5) != 0 && strncmp(id, "look.", 5) != 0))
            continue;
        json_t *parameter;
        size_t i, found = 0;
        json_array_foreach (at(item, "get/parameters"), i, parameter)
            found += json_equal(at(parameter, "name"), parsed("'at'"));
        ck_assert_msg(found == 1, "%s", path);
        dated++;
    }
    ck_assert_uint_gt(dated, 10);
}
END_TEST
