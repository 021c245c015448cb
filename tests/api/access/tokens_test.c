/* Issuing, storing and revoking tokens. */
#include "api/access/rate_limit.h"
#include "core/base/memory.h"
#include "tests/api/access/callers.h"

static Served *serve_pair(void)
{
    Served *server = serve("inn --speed 0");
    expect(201, server, "PUT " W, "{'people': [{'id': 'ann'}, {'id': 'bo'}]}");
    return server;
}

TEST(tokens_and_their_revocation_outlast_a_crash)
{
    Served *server = serve_pair();
    json_t *first = expect(201, server, "POST " W "/tokens", "{'role': 'viewer'}");
    json_t *second = expect(201, server, "POST " W "/tokens",
                            "{'role': 'player', 'person': 'ann', 'label': 'Table 2'}");
    expect(204, server, text_of("DELETE " W "/tokens/%s", text_at(first, "id")), NULL);
    server_kill(server);

    server = serve("--speed 0");
    expect_as(text_at(first, "token"), 401, server, "GET " W, NULL);
    expect_as(text_at(second, "token"), 200, server, "GET " W, NULL);
    expect_as(text_at(second, "token"), 403, server, "GET " W "/state", NULL);
    json_object_del(second, "token");
    json_t *listed = at(fetch(server, W "/tokens"), "tokens");
    ck_assert_int_eq(json_array_size(listed), 1);
    ck_assert(json_equal(at(listed, "0"), second));
}
END_TEST

TEST(a_token_is_written_nowhere)
{
    Served *server = serve_pair();
    json_t *issued = expect(201, server, "POST " W "/tokens", "{'role': 'viewer'}");
    const char *secret = strrchr(text_at(issued, "token"), '.') + 1;
    ck_assert_int_eq(strlen(secret), 64);
    expect_as(text_at(issued, "token"), 200, server, "GET " W, NULL);
    expect_as(text_at(issued, "token"), 403, server, "DELETE " W, NULL);
    ck_assert_int_eq(shell("grep -rqa %s .", text_at(issued, "id")).status, 0);
    ck_assert_int_eq(shell("grep -rqa %s .", secret).status, 1);
    ck_assert(!strstr(http(server, "GET " W "/log", NULL).body, text_at(issued, "id")));

    expect(201, server, "POST " W "/forks", "{'name': 'copy'}");
    assert_json(fetch(server, "/v1/worlds/copy/tokens"), "{'tokens': []}");
}
END_TEST

TEST(a_token_that_makes_no_sense_is_refused)
{
    Served *server = serve_pair();
    const char *cases[][3] = {
        {"{'role': 'admin'}", "/role", "one of: viewer, player"},
        {"{'role': 'player'}", "/person", "required"},
        {"{'role': 'viewer', 'person': 'ann'}", "/person", "only for a player"},
        {"{'role': 'player', 'person': 'an'}", "/person", "did you mean \"ann\""},
        {"{'role': 'viewer', 'rate': 0}", "/rate", "from 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *problem = expect(422, server, "POST " W "/tokens", cases[i][0]);
        ck_assert_str_eq(text_at(problem, "pointer"), cases[i][1]);
        assert_contains(text_at(problem, "detail"), cases[i][2]);
    }
    expect(404, server, "DELETE " W "/tokens/0123", NULL);
    assert_json(fetch(server, W "/tokens"), "{'tokens': []}");
}
END_TEST

static Client *open_stream(const Served *server, const char *token)
{
    Client *client = client_open(server);
    client_send(
        client,
        text_of("GET " W "/events\nAccept: text/event-stream\nAuthorization: Bearer %s", token),
        NULL);
    return client;
}

TEST(revoking_a_token_ends_its_polls_and_streams)
{
    Served *server = serve_pair();
    json_t *issued = expect(201, server, "POST " W "/tokens", "{'role': 'player', 'person': 'bo'}");
    const char *token = text_at(issued, "token");
    Client *poll = client_open(server), *stream = open_stream(server, token);
    client_send(poll, text_of("GET " W "/events?wait=60\nAuthorization: Bearer %s", token), NULL);
    ck_assert_int_eq(client_receive_head(stream).status, 200);
    await_metric(server, "kith_followers", 2);

    expect(204, server, text_of("DELETE " W "/tokens/%s", text_at(issued, "id")), NULL);
    ck_assert_int_eq(client_receive(poll).status, 401);
    for (const char *chunk; (chunk = client_chunk(stream));)
        ck_assert_ptr_null(strstr(chunk, "data:"));
}
END_TEST

TEST(a_rate_gives_a_burst_and_then_a_steady_flow)
{
    RateLimit rate_limit = {0};
    int taken = 0;
    while (rate_limit_spend(&rate_limit, 10, 5000))
        taken++;
    ck_assert_int_eq(taken, 10);
    while (rate_limit_spend(&rate_limit, 10, 5000.35))
        taken++;
    ck_assert_int_eq(taken, 13);
    while (rate_limit_spend(&rate_limit, 10, 9000))
        taken++;
    ck_assert_int_eq(taken, 23);
}
END_TEST

TEST(a_batch_or_a_long_body_counts_in_full_against_its_own_tokens_rate)
{
    Served *server = serve_pair();
    const char *wanted = "{'role': 'player', 'person': 'ann', 'rate': 1}", *batch = "{}";
    const char *greedy = text_at(expect(201, server, "POST " W "/tokens", wanted), "token");
    const char *wordy = text_at(expect(201, server, "POST " W "/tokens", wanted), "token");
    const char *modest = text_at(expect(201, server, "POST " W "/tokens", wanted), "token");
    for (int i = 0; i < 200; i++)
        batch = text_of("%s, {}", batch);
    post_as(greedy, server, "w", "inputs", "[%s]", batch);
    post_as(wordy, server, "w", "inputs/speech.say", "{'subject': '%0500000d'}", 0);
    post_as(modest, server, "w", "inputs/speech.say", "{}");
    nap(1.1);
    Response refused = http_as(greedy, server, "GET " W, NULL);
    ck_assert_int_eq(refused.status, 429);
    ck_assert(header_of(&refused, "Retry-After"));
    expect_as(wordy, 429, server, "GET " W, NULL);
    expect_as(modest, 200, server, "GET " W, NULL);
}
END_TEST

TEST(a_token_holds_no_more_streams_than_its_rate)
{
    Served *server = serve_pair();
    const char *token =
        text_at(expect(201, server, "POST " W "/tokens", "{'role': 'viewer', 'rate': 1}"), "token");
    ck_assert_int_eq(client_receive_head(open_stream(server, token)).status, 200);
    Response refused;
    do {
        nap(0.3);
        refused = http_as(token, server, "GET " W "/events?wait=1", NULL);
        ck_assert_int_eq(refused.status, 429);
    } while (strstr(refused.body, "requests a second"));
    assert_contains(refused.body, "streams");
}
END_TEST
