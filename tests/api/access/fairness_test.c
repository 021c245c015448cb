/* A token that does its worst hurts only itself. */
#include "tests/api/access/callers.h"
#include <signal.h>
#include <string.h>

enum { MEGABYTE = 1000000 };

#define OTHER "/v1/worlds/other"

static Served *serve_with(const char *world)
{
    write_file("w.json", "%s", world);
    write_file("other.json", "{'people': [{'id': 'x'}, {'id': 'y'}]}");
    return serve_guarded("w.json other.json");
}

/* Ann's sheet is 8 MB, which is more than a socket's buffers take. */
static Served *serve_large(void)
{
    return serve_with(
        text_of("{'people': [{'id': 'ann', 'data': {'text': '%0*d'}}]}", 8 * MEGABYTE, 0));
}

static json_t *issue_at_default_rate(const Served *server, const char *wanted)
{
    return expect_as(ADMIN, 201, server, "POST " W "/tokens", wanted);
}

static const char *new_viewer(const Served *server)
{
    return text_at(issue_at_default_rate(server, "{'role': 'viewer'}"), "token");
}

static Client *send_as(const char *token, const Served *server, const char *request)
{
    Client *client = client_open(server);
    client_send(client, text_of("%s\nAuthorization: Bearer %s", request, token), NULL);
    return client;
}

static int status_of_unread(const char *token, const Served *server, const char *request)
{
    return client_receive_head(send_as(token, server, request)).status;
}

static void await_figure(const Served *server, const char *name, int value)
{
    const char *line = text_of("\n%s %d\n", name, value);
    while (!strstr(http_as(ADMIN, server, "GET /metrics", NULL).body, line))
        nap(0.02);
}

/* A lone token's share is 640 MiB / 34, which is 19.7 MB. */
TEST(unread_answers_fill_only_their_tokens_memory)
{
    Served *server = serve_large();
    json_t *issued = issue_at_default_rate(server, "{'role': 'viewer'}");
    fetch_as(ADMIN, server, W "/people/ann");
    for (int i = 0; i < 6; i++)
        ck_assert_int_eq(status_of_unread(text_at(issued, "token"), server, "GET " W "/people/ann"),
                         i < 2 ? 200 : 429);
    fetch_as(new_viewer(server), server, W "/people/ann");
    expect_as(ADMIN, 204, server, text_of("DELETE " W "/tokens/%s", text_at(issued, "id")), NULL);
    server_kill(server);
}
END_TEST

TEST(unread_downloads_take_only_their_tokens_slots)
{
    Served *server = serve_large();
    /* Its rate gives it the largest share, which is 64 / 3 rounded up, and time for the forks. */
    const char *greedy =
        text_at(issue_at_default_rate(server, "{'role': 'viewer', 'rate': 100000}"), "token");
    Client *clients[24];
    for (int i = 0; i < 24; i++) {
        clients[i] = send_as(greedy, server, "GET " W "/save");
        ck_assert_int_eq(client_receive_head(clients[i]).status, i < 22 ? 200 : 429);
    }
    fetch_as(new_viewer(server), server, W "/save");
    fetch_as(ADMIN, server, W "/save");
    for (int i = 0; i < 24; i++)
        client_close(clients[i]);
    await_figure(server, "kith_downloads", 0);
}
END_TEST

TEST(an_upload_is_counted_before_it_arrives)
{
    Served *server = serve_with("{'people': [{'id': 'ann'}]}");
    const char *player = "{'role': 'player', 'person': 'ann'}";
    const char *head = text_of("POST " W "/inputs HTTP/1.1\r\nHost: localhost\r\nAuthorization: "
                               "Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
                               text_at(issue_at_default_rate(server, player), "token"), MEGABYTE);
    Client *clients[20];
    for (int i = 0; i < 20; i++) {
        client_write(clients[i] = client_open(server), head, strlen(head));
        ck_assert_int_eq(client_receive_head(clients[i]).status, i < 19 ? 100 : 429);
    }
    post_as(text_at(issue_at_default_rate(server, player), "token"), server, "w",
            "inputs/speech.say", "{}");
    for (int i = 0; i < 20; i++)
        client_close(clients[i]);
    await_figure(server, "kith_token_held_bytes", 0);
}
END_TEST

/* With this rule, the tells take some 100 units of work each, and the allowance is 100,000. */
TEST(a_batch_stops_with_429_once_its_tokens_time_is_spent)
{
    Served *server = serve_guarded("masquerade");
    const char *tell = "{'method': 'ball.tell', 'args': {'to': 'Mask::Pig', 'statement': '%s'}}";
    const char *batch =
        text_of(tell, "came-as(A, B) :- n(A), n(B), n(C), n(D), n(E), n(F), n(G), G != G");
    for (int i = 0; i < 8; i++)
        batch = text_of("%s, %s", text_of(tell, text_of("n(T::a%d)", i)), batch);
    const char *tells = text_of("%s, %s", text_of(tell, "came-as(Character::Oriel, Mask::Fox)"),
                                text_of(tell, "came-as(Character::Oriel, Mask::Owl)"));
    for (int doubling = 0; doubling < 11; doubling++)
        tells = text_of("%s, %s", tells, tells);
    batch = text_of("%s, %s", batch, tells);
    json_t *issued = expect_as(ADMIN, 201, server, "POST /v1/worlds/masquerade/tokens",
                               "{'role': 'player', 'person': 'Wren'}");
    json_t *answers =
        post_as(text_at(issued, "token"), server, "masquerade", "inputs", "[%s]", batch);
    size_t applied = 0;
    while (json_object_get(json_array_get(answers, applied), "seq"))
        applied++;
    ck_assert_uint_gt(applied, 9);
    ck_assert_uint_lt(applied, 9 + 4096);
    for (size_t i = applied; i < 9 + 4096; i++)
        assert_near(number_at(json_array_get(answers, i), "status"), 429);
    assert_near(number_at(fetch_as(ADMIN, server, "/v1/worlds/masquerade"), "inputs"),
                (double)applied);
}
END_TEST

/* Jobs of one world's tokens run one at a time, so those that are abandoned while they wait must
 * end unrun, and free their slots at once. */
TEST(abandoned_replays_stop_and_free_their_slots)
{
    write_file("other.json", "{'people': [{'id': 'x'}, {'id': 'y'}]}");
    Served *server = serve_guarded("town other.json");
    post_as(ADMIN, server, "town", "advance", "{'minutes': %d}", 20 * 1440);
    json_t *people = fetch_as(ADMIN, server, "/v1/worlds/town/people");
    const char *explain = text_of("GET /v1/worlds/town/explain?whole=true&a=%s&b=%s",
                                  text_at(people, "people/0/id"), text_at(people, "people/1/id"));
    const char *token =
        text_at(expect_as(ADMIN, 201, server, "POST /v1/worlds/town/tokens", "{'role': 'viewer'}"),
                "token");
    kill(server->pid, SIGSTOP);
    for (int i = 1; i <= 20; i++) {
        client_close(send_as(token, server, text_of("%s&limit=%d", explain, i)));
        client_close(
            send_as(token, server, text_of("GET /v1/worlds/town/people?at=%d", 28000 - 1000 * i)));
    }
    kill(server->pid, SIGCONT);
    fetch_as(ADMIN, server, OTHER "/explain?a=x&b=y");
    await_figure(server, "kith_jobs", 0);
    /* Reports that had been finished would be kept for a minute, and fill the token's two slots. */
    expect_as(token, 200, server, text_of("%s&until=1000", explain), NULL);
}
END_TEST

TEST(a_server_that_aborts_logs_a_line)
{
    const char *log =
        output_of("ulimit -c 0; kith serve --listen 127.0.0.1:0 >url 2>log & "
                  "until [ -s url ]; do sleep 0.02; done; kill -ABRT $!; wait; cat log");
    assert_contains(log, "\"event\":\"aborted\"");
}
END_TEST
