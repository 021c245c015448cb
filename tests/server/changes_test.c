/* Inputs, advances, the clock and retries. */
#include "tests/server/fixtures.h"

#define GIVE "POST " W "/inputs/give"
#define FAR "{'minutes': 5270400}"

TEST(an_input_is_numbered_and_seen_at_once)
{
    Served *server = serve_inn();
    for (int i = 1; i <= 20; i++) {
        json_t *answer = expect(200, server, GIVE, eggs(1));
        assert_near(number_at(answer, "seq"), i);
        assert_near(number_at(answer, "t"), 480);
        assert_near(eggs_held(server), i);
        assert_near(number_at(fetch(server, W), "inputs"), i);
    }
}
END_TEST

TEST(a_batch_shares_an_instant_and_answers_each_in_order)
{
    Served *server = serve_inn();
    expect(200, server, "PUT " W "/clock", "{'speed': 1000}");
    json_t *answers = expect(200, server, "POST " W "/inputs",
                             text_of("[{'method': 'give', 'args': %s}, {'method': 'giv'}, 7,"
                                     " {'method': 'give', 'args': {'id': 'an', 'item': 'egg'}},"
                                     " {'method': 'give', 'args': %s}]",
                                     eggs(1), eggs(2)));
    assert_near(number_at(answers, "0/seq"), 1);
    assert_near(number_at(answers, "1/status"), 404);
    assert_near(number_at(answers, "2/status"), 422);
    ck_assert_str_eq(text_at(answers, "3/pointer"), "/id");
    assert_near(number_at(answers, "4/seq"), 2);
    assert_near(number_at(answers, "4/t"), number_at(answers, "0/t"));
    assert_near(eggs_held(server), 3);
    assert_json(expect(200, server, "POST " W "/inputs", "[]"), "[]");
}
END_TEST

TEST(a_retry_gets_its_first_answer_across_a_crash)
{
    Served *server = serve_inn();
    const char *input = GIVE "\nIdempotency-Key: a",
               *run = "POST " W "/advance\nIdempotency-Key: b";
    expect(422, server, input, "{'id': 'nobody', 'item': 'egg'}");
    json_t *given_first = expect(200, server, input, eggs(2));
    json_t *run_first = expect(200, server, run, "{'minutes': 30}");
    for (int life = 0; life < 2; life++) {
        ck_assert(json_equal(expect(200, server, input, "{'count':2,'item':'egg','id':'ann'}"),
                             given_first));
        ck_assert(json_equal(expect(200, server, run, "{'minutes': 30}"), run_first));
        assert_contains(text_at(expect(422, server, input, eggs(3)), "detail"),
                        "different request");
        assert_near(eggs_held(server), 2);
        assert_near(number_at(fetch(server, W), "t"), 510);
        server_kill(server);
        server = serve(PAUSED_W);
    }
}
END_TEST

TEST(retries_that_race_are_applied_once)
{
    Served *server = serve_inn();
    Client *clients[16];
    for (int i = 0; i < 16; i++)
        client_send(clients[i] = client_open(server), GIVE "\nIdempotency-Key: same", eggs(1));
    for (int i = 0; i < 16; i++)
        assert_near(number_at(client_receive(clients[i]).json, "seq"), 1);
    assert_near(eggs_held(server), 1);
}
END_TEST

static void await_time_past(const Served *server, double t)
{
    AWAIT(number_at(fetch(server, W), "t") > t);
}

TEST(an_advance_cut_by_a_crash_is_finished_by_its_retry)
{
    Served *server = serve_town(20);
    double start = number_at(fetch(server, W), "t");
    const char *request = "POST " W "/advance\nIdempotency-Key: far", *body = "{'minutes': 28800}";
    client_send(client_open(server), request, body);
    await_time_past(server, start);
    server_kill(server);
    assert_near(number_at(expect(200, serve(PAUSED_W), request, body), "t"), start + 28800);
}
END_TEST

TEST(others_are_served_during_an_advance_and_pausing_cancels_it)
{
    Served *server = serve_town(50);
    double start = number_at(advance_by(server, 0), "t");
    Client *runner = client_open(server);
    client_send(runner, "POST " W "/advance", FAR);
    await_time_past(server, start);
    fetch(server, W "/people");
    expect(200, server, "POST " W "/inputs/fact", "{'key': 'raining', 'value': true}");
    ck_assert(!client_ready(runner, 0));

    double stopped = number_at(expect(200, server, "PUT " W "/clock", "{'speed': 0}"), "t");
    ck_assert_int_eq(client_receive(runner).status, 409);
    assert_near(number_at(advance_by(server, 0.25), "t"), stopped + 0.25);
}
END_TEST

TEST(advances_that_overlap_add_up)
{
    Served *server = serve_town(20);
    double start = number_at(fetch(server, W), "t");
    Client *clients[4];
    for (int i = 0; i < 4; i++)
        client_send(clients[i] = client_open(server), "POST " W "/advance", "{'minutes': 2000}");
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += number_at(client_receive(clients[i]).json, "t") - start;
    assert_near(sum, 2000 + 4000 + 6000 + 8000);
}
END_TEST

TEST(time_ends_at_a_thousand_million_minutes)
{
    write_file("w.json", "{'start': 999999990}");
    Served *server = serve(PAUSED_W);
    ck_assert_str_eq(
        text_at(expect(422, server, "POST " W "/advance", "{'minutes': 11}"), "pointer"),
        "/minutes");
    expect(200, server, "PUT " W "/clock", "{'speed': 1e9}");
    await_time_past(server, 999999999);
    assert_near(number_at(advance_by(server, 0), "t"), 1e9);
}
END_TEST

TEST(the_speed_and_any_time_that_was_shown_outlast_a_crash)
{
    Served *server = serve_inn();
    expect(200, server, "PUT " W "/clock", "{'speed': 100}");
    await_time_past(server, 480);
    double seen = number_at(fetch(server, W), "t");
    server_kill(server);
    double stored = number_at(lines_of(output_of("kith export w")), "-1/t");
    ck_assert_double_ge(stored, seen);

    json_t *summary = fetch(serve(PAUSED_W), W);
    assert_near(number_at(summary, "speed"), 100);
    ck_assert_double_ge(number_at(summary, "t"), stored);
}
END_TEST

TEST(a_world_that_cannot_keep_up_says_so_and_still_answers)
{
    Served *server = serve_town(100);
    expect(200, server, "PUT " W "/clock", "{'speed': 1e8}");
    AWAIT(at(fetch(server, W), "behind"));
    ck_assert_double_gt(metric(server, "kith_world_lag_seconds{world=\"w\"}"), 0);
    fetch(server, W "/people");
    json_t *paused = expect(200, server, "PUT " W "/clock", "{'speed': 0}");
    ck_assert_ptr_null(at(paused, "behind"));
    assert_near(number_at(advance_by(server, 0), "t"), number_at(paused, "t"));
}
END_TEST
