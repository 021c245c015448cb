/* Errors, limits and who may call. */
#include "tests/server/fixtures.h"

static const char *nested(int depth)
{
    char *text = at_test_end(free, calloc(2 * (size_t)depth + 1, 1));
    memset(text, '[', (size_t)depth);
    memset(text + depth, ']', (size_t)depth);
    return text;
}

TEST(each_mistake_gets_its_problem_and_changes_nothing)
{
    const struct {
        int status;
        const char *request, *body, *detail, *pointer;
    } cases[] = {
        {400, "POST " W "/inputs/give", "{'id': ", "line 1"},
        {400, "POST " W "/inputs/give", "{'id': '\xff'}", "UTF-8"},
        {400, "PUT /v1/worlds/new", NULL, "not JSON"},
        {400, "GET " W "/people/ann%00", NULL, "NUL"},
        {400, "POST " W "/advance\nIdempotency-Key: \xc3\xa9", "{'minutes': 1}", "ASCII"},
        {403, "GET " W "\nOrigin: https://example.org", NULL, "--allow-origin"},
        {403, "GET " W "\nHost: example.org", NULL, "loopback"},
        {404, "GET /v1/worlds/ww", NULL, "did you mean \"w\""},
        {404, "GET /v1/worlds/%ff", NULL, "unknown world"},
        {404, "GET " W "/peple", NULL, "did you mean \"/people\""},
        {404, "GET " W "/people/an", NULL, "did you mean \"ann\""},
        {404, "POST " W "/inputs/giv", "{}", "did you mean \"give\""},
        {404, "GET " W "/looks/hsah", NULL, "did you mean \"hash\""},
        {405, "DELETE " W "/people", NULL, "GET"},
        {405, "GET " W "/advance", NULL, "POST"},
        {409, "PUT " W, "{}", "already"},
        {409, "GET " W "/events?after=9999", NULL, "not reached"},
        {409, "GET " W "/events?uid=0", NULL, "another world"},
        {422, "PUT /v1/worlds/Big", "{}", "a-z"},
        {422, "PUT /v1/worlds/new", "{'people': [{'id': 'a', 'home': 'x'}]}", "unknown place",
         "/people/0/home"},
        {422, "PUT /v1/worlds/new", "{'include': ['w.json']}", "command line", "/include"},
        {422, "POST " W "/inputs/give", "{'id': 'an', 'item': 'egg'}", "did you mean \"ann\"",
         "/id"},
        {422, "POST " W "/inputs/give", nested(65), "64 deep", ""},
        {422, "POST " W "/inputs", "{}", "list", ""},
        {422, "POST " W "/advance", "{'minutes': 5270401}", "5270400", "/minutes"},
        {422, "POST " W "/advance", NULL, "required", "/minutes"},
        {422, "PUT " W "/clock", "{'speed': -1}", "from 0", "/speed"},
        {422, "GET " W "?at=3", NULL, "no argument", "/at"},
        {422, "GET " W "/people?limit=few", NULL, "whole number", "/limit"},
        {422, "GET " W "/people?limt=1", NULL, "did you mean \"limit\"", "/limt"},
        {422, "GET " W "/people?limit=1&limit=2", NULL, "twice", "/limit"},
        {422, "GET " W "/people?limit=%ff", NULL, "UTF-8", "/limit"},
        {422, "GET " W "/events?wait=61", NULL, "60", "/wait"},
        {422, "GET " W "/events?type=gon", NULL, "did you mean \"gone\"", "/type"},
        {422, "GET " W "/events?who=an", NULL, "did you mean \"ann\"", "/who"},
    };
    Served *server = serve_inn();
    json_t *before = fetch(server, "/v1/worlds");
    const char *hash = text_at(fetch(server, W "/looks/hash"), "result");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        Response response = http(server, cases[i].request, cases[i].body);
        ck_assert_msg(response.status == cases[i].status, "%s gave %s", cases[i].request,
                      response.body);
        ck_assert_str_eq(header_of(&response, "Content-Type"), "application/problem+json");
        assert_near(number_at(response.json, "status"), cases[i].status);
        ck_assert_str_ne(text_at(response.json, "title"), "");
        assert_contains(text_at(response.json, "detail"), cases[i].detail);
        if (cases[i].pointer)
            ck_assert_str_eq(text_at(response.json, "pointer"), cases[i].pointer);
        if (cases[i].status == 405)
            assert_contains(header_of(&response, "Allow"), cases[i].detail);
    }
    ck_assert(json_equal(fetch(server, "/v1/worlds"), before));
    ck_assert_str_eq(text_at(fetch(server, W "/looks/hash?"), "result"), hash);
}
END_TEST

TEST(all_the_mistakes_of_a_world_file_are_listed)
{
    json_t *problem = expect(422, serve_inn(), "PUT /v1/worlds/new", "{'plaecs': [], 'start': -1}");
    assert_near(number_at(problem, "count"), 2);
    assert_contains(dumped(at(problem, "errors")), "/plaecs");
    assert_contains(dumped(at(problem, "errors")), "/start");
}
END_TEST

TEST(a_body_over_its_limit_is_refused_however_it_is_sent)
{
    Served *server = serve_inn();
    const char *fits = text_of("%-1048576s", eggs(1)), *over = text_of("%s ", fits);
    expect(200, server, "POST " W "/inputs/give", fits);
    expect(413, server, "POST " W "/inputs/give", over);
    expect(413, server, "PUT /v1/worlds/new\nContent-Length: 68719476737", NULL);
    expect(413, server, "POST " W "/inputs\nContent-Length: 1048577\nExpect: 100-continue", NULL);
    expect(201, server, "PUT /v1/worlds/new", text_of("%-2000000s", "{}"));

    Client *client = client_open(server);
    client_send(client, "POST " W "/inputs/give\nTransfer-Encoding: chunked", NULL);
    const char *chunks = text_of("100001\r\n%s\r\n0\r\n\r\n", over);
    client_write(client, chunks, strlen(chunks));
    ck_assert_int_eq(client_receive(client).status, 413);
    assert_near(eggs_held(server), 1);
}
END_TEST

TEST(a_token_guards_all_but_the_pages_and_health)
{
    write_inn();
    write_file("token", "sesame\n");
    Served *server = serve(PAUSED_W " --token-file token");
    Response refused = http(server, "GET " W, NULL);
    ck_assert_int_eq(refused.status, 401);
    ck_assert_str_eq(header_of(&refused, "WWW-Authenticate"), "Bearer");
    expect(401, server, "DELETE " W "\nAuthorization: Bearer sesam", NULL);
    expect(401, server, "GET /metrics", NULL);
    expect(401, server, "GET /v1/worlds/absent/nothing", NULL);
    expect(200, server, "GET " W "\nAuthorization: Bearer sesame\nHost: example.org", NULL);
    expect(403, server, "GET " W "\nAuthorization: Bearer sesame\nOrigin: https://example.org",
           NULL);
    expect(200, server, "GET /", NULL);
    expect(200, server, "GET /healthz", NULL);
    ck_assert_ptr_null(strstr(read_file("server.err"), "sesame"));
}
END_TEST

TEST(a_listed_origin_gets_cors_and_its_preflights_need_no_token)
{
    write_inn();
    setenv("KITH_TOKEN", "sesame", true);
    Served *server = serve(PAUSED_W " --allow-origin https://a.example,https://b.example");
    unsetenv("KITH_TOKEN");
    Response preflight = http(
        server,
        "OPTIONS " W "/advance\nOrigin: https://b.example\nAccess-Control-Request-Method: POST",
        NULL);
    ck_assert_int_eq(preflight.status, 204);
    ck_assert_str_eq(header_of(&preflight, "Access-Control-Allow-Origin"), "https://b.example");
    assert_contains(header_of(&preflight, "Access-Control-Allow-Headers"), "Idempotency-Key");
    expect(403, server, "OPTIONS " W "\nOrigin: https://c.example", NULL);

    /* A cached answer does not carry one caller's headers to the next. */
    const char *view = "GET " W "/people\nAuthorization: Bearer sesame";
    for (int i = 0; i < 2; i++) {
        Response listed = http(server, text_of("%s\nOrigin: https://a.example", view), NULL);
        ck_assert_str_eq(header_of(&listed, "Access-Control-Allow-Origin"), "https://a.example");
        assert_contains(header_of(&listed, "Access-Control-Expose-Headers"), "Kith-Cursor");
        Response own = http(server, text_of("%s\nOrigin: http://127.0.0.1", view), NULL);
        ck_assert_int_eq(own.status, 200);
        ck_assert_ptr_null(header_of(&own, "Access-Control-Allow-Origin"));
    }
}
END_TEST
