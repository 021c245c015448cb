/* Issuing, storing and revoking tokens. */
#include "core/base/memory.h"
#include "tests/support/served.h"

#define W "/v1/worlds/w"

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

    json_object_del(second, "token");
    json_t *listed = at(fetch(serve("--speed 0"), W "/tokens"), "tokens");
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
        {"{'role': 'admin'}", "/role", "did you mean"},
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
