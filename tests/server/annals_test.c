/* What a world's file keeps beside its history: snapshots, landmarks and censuses. */
#include "tests/server/fixtures.h"

#define LIFE "/chronicle?who=bo&min=0.7&since=0"

static const char *each_of(const json_t *list, const char *path)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(list); i++)
        text = text_of("%s%s%s", text, i ? " " : "", dumped(at(json_array_get(list, i), path)));
    return text;
}

TEST(a_snapshot_is_taken_on_request_and_listed)
{
    Served *server = serve_inn();
    assert_json(fetch(server, W "/snapshots"), "{'snapshots': []}");
    advance_by(server, 20);
    expect(200, server, "POST " W "/inputs/give", eggs(1));
    json_t *taken = expect(201, server, "POST " W "/snapshots", NULL);
    assert_near(number_at(taken, "t"), 500);
    assert_near(number_at(taken, "inputs"), 1);
    assert_near(number_at(taken, "cursor"), number_at(fetch(server, W), "cursor"));
    ck_assert_double_gt(number_at(taken, "bytes"), 0);
    assert_json(expect(201, server, "POST " W "/snapshots", "{}"), "%s", dumped(taken));
    expect(422, server, "POST " W "/snapshots", "{'at': 490}");
    server_kill(server);
    assert_json(fetch(serve(PAUSED_W), W "/snapshots"), "{'snapshots': [%s]}", dumped(taken));
}
END_TEST

static json_t *snapshots_of(const Served *server)
{
    return at(fetch(server, W "/snapshots"), "snapshots");
}

/* Flat out, this town would wait over twelve days for its first snapshot. */
TEST(a_long_advance_takes_a_snapshot_as_its_last_week_begins)
{
    Served *server = serve_town(200);
    double start = number_at(fetch(server, W), "t");
    Client *client = client_open(server);
    client_send(client, "POST " W "/advance", "{'minutes': 21600}");
    for (int day = 1; day <= 8; day++)
        AWAIT(number_at(fetch(server, W), "t") >= start + day * 1440);
    AWAIT(json_array_size(snapshots_of(server)));
    double days = (number_at(snapshots_of(server), "0/t") - start) / 1440;
    ck_assert_double_ge(days, 8);
    ck_assert_double_lt(days, 12);
    client_close(client);
}

TEST(snapshots_thin_out_and_every_moment_stays_reachable)
{
    Served *server = serve_inn();
    for (int minute = 1; minute <= 32; minute++) {
        advance_by(server, 1);
        expect(200, server, "POST " W "/inputs/give", eggs(1));
        expect(201, server, "POST " W "/snapshots", NULL);
    }
    /* n stays while 32 - n < 4 * (the highest power of two that divides n). */
    ck_assert_str_eq(each_of(at(fetch(server, W "/snapshots"), "snapshots"), "id"),
                     "8 16 20 24 26 28 29 30 31 32");
    for (int minute = 32; minute >= 0; minute--) {
        json_t *held = fetch(server, W "/looks/eval?person=ann&expr=has:egg&at=%d", 480 + minute);
        assert_near(number_at(held, "result"), minute);
    }
}
END_TEST

/* Bo gets an egg on day 1 and leaves on day 2, at minute 3480. Ann leaves on day 3. */
static Served *serve_two_lives(void)
{
    write_inn();
    Served *server = serve(PAUSED_W " --event-memory 0");
    advance_by(server, 1500);
    expect(200, server, "POST " W "/inputs/give", "{'id': 'bo', 'item': 'egg'}");
    advance_by(server, 1500);
    expect(200, server, "POST " W "/inputs/remove", "{'id': 'bo', 'why': 'emigrated'}");
    advance_by(server, 1500);
    expect(200, server, "POST " W "/inputs/remove", "{'id': 'ann'}");
    advance_by(server, 1500);
    return server;
}

static void assert_life(const Served *server, const char *world)
{
    json_t *beats = at(fetch(server, "/v1/worlds/%s" LIFE, world), "beats");
    ck_assert_str_eq(each_of(beats, "t"), "3480");
    assert_contains(text_at(beats, "0/text"), "emigrated");
}

TEST(a_life_is_told_without_a_replay)
{
    Served *server = serve_two_lives();
    assert_life(server, "w");
    assert_json(at(fetch(server, W LIFE "&at=3479"), "beats"), "[]");
    assert_json(at(fetch(server, W LIFE "&until=3479"), "beats"), "[]");
    server_stop(server);
    change_file("w", "UPDATE inputs SET method = 'nonsense'");
    server = serve(PAUSED_W);
    expect(503, server, "GET " W "/chronicle?who=bo&since=0", NULL);
    assert_life(server, "w");
}
END_TEST

TEST(a_life_and_the_censuses_outlast_a_change_of_rules)
{
    Served *server = serve_two_lives();
    json_t *censuses = fetch(server, W "/censuses");
    server_stop(server);
    change_file("w", "UPDATE world SET rules = 0, first_rules = 0; UPDATE snapshots SET rules = 0");
    server = serve(PAUSED_W);
    expect(410, server, "GET " W "/people?at=3480", NULL);
    assert_near(number_at(fetch(server, W), "earliest"), 6480);
    assert_life(server, "w");
    assert_json(fetch(server, W "/censuses"), "%s", dumped(censuses));
    expect(201, server, "POST " W "/forks", "{'name': 'fork'}");
    assert_life(server, "fork");
}
END_TEST

TEST(a_crash_an_import_and_a_fork_keep_the_annals)
{
    Served *server = serve_two_lives();
    json_t *censuses = fetch(server, W "/censuses");
    expect(201, server, "POST " W "/forks", "{'name': 'early', 'at': 3479}");
    expect(201, server, "POST " W "/forks", "{'name': 'late'}");
    output_of("kith export w | kith import log - copy");
    server_kill(server);
    server = serve(PAUSED_W);
    for (const char *const *name = (const char *[]){"w", "copy", "late", NULL}; *name; name++) {
        assert_life(server, *name);
        assert_json(fetch(server, "/v1/worlds/%s/censuses", *name), "%s", dumped(censuses));
    }
    expect(200, server, "POST /v1/worlds/early/advance", "{'minutes': 1000}");
    assert_json(at(fetch(server, "/v1/worlds/early" LIFE), "beats"), "[]");
    ck_assert_str_eq(each_of(at(fetch(server, "/v1/worlds/early/censuses"), "censuses"), "people"),
                     "2 2 2 2");
}
END_TEST

TEST(the_worlds_own_weights_say_what_is_a_landmark)
{
    write_file("w.json",
               "{'people': [{'id': 'bo'}], 'moduleConfig': {'story': {"
               "'weights': {'joined': 0.8, 'gone': 0.2}, 'words': {'joined': 'Hello'}}}}");
    Served *server = serve(PAUSED_W);
    advance_by(server, 10);
    expect(200, server, "POST " W "/inputs/remove", "{'id': 'bo'}");
    server_stop(server);
    json_t *beats = at(fetch(serve(PAUSED_W), W LIFE), "beats");
    ck_assert_str_eq(each_of(beats, "kinds"), "[\"joined\"]");
}
END_TEST

TEST(a_census_is_stored_at_the_start_and_each_midnight)
{
    Served *server = serve_two_lives();
    assert_near(number_at(fetch(server, W), "earliest"), 480);
    json_t *censuses = at(fetch(server, W "/censuses"), "censuses");
    ck_assert_str_eq(each_of(censuses, "t"), "480 1440 2880 4320 5760");
    ck_assert_str_eq(each_of(censuses, "people"), "2 2 2 1 0");
    json_t *then = at(fetch(server, W "/looks/census?at=2880"), "result");
    json_object_set_new(then, "t", json_integer(2880));
    ck_assert(json_equal(then, at(censuses, "2")));
    ck_assert_str_eq(each_of(at(fetch(server, W "/censuses?points=3"), "censuses"), "t"),
                     "480 2880 5760");
    ck_assert_str_eq(
        each_of(at(fetch(server, W "/censuses?since=1440&until=2880"), "censuses"), "t"),
        "1440 2880");
    expect(422, server, "GET " W "/censuses?points=0", NULL);
}
END_TEST

TEST(a_census_counts_mutual_friendships_and_each_grudge)
{
    World *world =
        given("{'people': [{'id': 'ann', 'regard': {'bo': 0.5, 'cy': 0.9}},"
              "{'id': 'bo', 'regard': {'ann': 0.6}}, {'id': 'cy', 'regard': {'ann': 0.4}}]}");
    submit(world, "bree.grudgeAgainst", "{'a': 'cy', 'b': 'bo', 'by': 0.3}");
    submit(world, "bree.grudgeAgainst", "{'a': 'cy', 'b': 'ann', 'by': 0.3}");
    json_t *census = look(world, "census", "{}");
    assert_near(number_at(census, "people"), 3);
    assert_near(number_at(census, "friendships"), 1);
    assert_near(number_at(census, "grudges"), 2);
    assert_near(number_at(census, "feuds"), 0);
    assert_near(number_at(census, "mood"),
                (eval_number(world, "ann", NULL, "mood") + eval_number(world, "bo", NULL, "mood") +
                 eval_number(world, "cy", NULL, "mood")) /
                    3);
}
END_TEST
