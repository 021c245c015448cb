/* Views, looks and pages. */
#include "api/routes/routes.h"
#include "tests/server/fixtures.h"

TEST(a_view_is_rendered_once_per_change)
{
    Served *server = serve_inn();
    Client *clients[30];
    for (int change = 1; change <= 3; change++) {
        for (int i = 0; i < 30; i++)
            client_send(clients[i] = client_open(server),
                        i % 2 ? "GET " W "/people" : "GET " W "/people\nAccept-Encoding: gzip",
                        NULL);
        for (int i = 0; i < 30; i++)
            ck_assert_int_eq(client_receive(clients[i]).status, 200);
        assert_near(metric(server, "kith_view_renders_total"), change);
        advance_by(server, 1);
    }
}
END_TEST

TEST(arguments_left_blank_count_as_absent)
{
    Served *server = serve_inn();
    expect(200, server, "GET " W "/events?after=&limit=&wait=&type=&who=&since=&until=", NULL);
    expect(200, server, "GET " W "/exchanges?place=&who=&kind=&at=&uid=", NULL);
    expect(200, server, "GET " W "/scene?region=", NULL);
    expect(422, server, "GET " W "/looks/knowledge.statements?who=", NULL);
}
END_TEST

TEST(an_unchanged_view_is_a_304_with_its_cursor)
{
    Served *server = serve_inn();
    Response first = http(server, "GET " W "/people/ann", NULL);
    const char *again =
        text_of("GET " W "/people/ann\nIf-None-Match: W/%s", header_of(&first, "ETag"));
    Response second = http(server, again, NULL);
    ck_assert_int_eq(second.status, 304);
    ck_assert_str_eq(header_of(&second, "Kith-Cursor"), header_of(&first, "Kith-Cursor"));
    ck_assert_str_eq(header_of(&second, "ETag"), header_of(&first, "ETag"));
    expect(200, server, "POST " W "/inputs/give", eggs(1));
    expect(200, server, again, NULL);
    ck_assert_int_eq(http(server, "HEAD " W "/people/ann", NULL).status, 200);
}
END_TEST

TEST(a_view_is_compressed_only_when_asked)
{
    Served *server = serve_town(200);
    advance_by(server, 60);
    for (const char *const *path = (const char *[]){"people", "people?limit=5", "events?after=0",
                                                    "events?after=0&limit=50", NULL};
         *path; path++) {
        Response plain =
            http(server, text_of("GET " W "/%s\nAccept-Encoding: gzip;q=0", *path), NULL);
        ck_assert_ptr_nonnull(plain.json);
        ck_assert_str_eq(output_of("curl -sf -H Accept-Encoding:gzip \"%s" W "/%s\" | gunzip",
                                   server->url, *path),
                         plain.body);
    }
}
END_TEST

TEST(polling_from_a_views_cursor_misses_and_repeats_nothing)
{
    Served *server = serve_town(20);
    expect(200, server, "PUT " W "/clock", "{'speed': 600}");
    for (int i = 0; i < 4; i++) {
        Response view = http(server, "GET " W "/people", NULL);
        double cursor = strtod(header_of(&view, "Kith-Cursor"), NULL),
               t = number_at(view.json, "t");
        json_t *events = at(fetch(server, W "/events?after=%.0f&limit=1", cursor - 1), "events");
        ck_assert_double_le(number_at(events, "0/t"), t);
        events = at(fetch(server, W "/events?after=%.0f&wait=60", cursor), "events");
        ck_assert_double_gt(number_at(events, "0/t"), t);
    }
}
END_TEST

TEST(arguments_are_typed_by_their_fields)
{
    write_file("w.json", "{'people': [{'id': '7'}, {'id': 'é?'}, {'id': 'true'}]}");
    Served *server = serve(PAUSED_W);
    ck_assert_str_eq(text_at(fetch(server, W "/people/7"), "id"), "7");
    ck_assert_str_eq(text_at(fetch(server, W "/people/%%C3%%A9%%3F"), "id"), "é?");
    assert_near(number_at(fetch(server, W "/looks/eval?person=true&expr=%%3D+1+%%2B+2"), "result"),
                3);
    json_t *page = fetch(server, W "/people?limit=2");
    ck_assert_int_eq(json_array_size(at(page, "people")), 2);
    json_t *rest = fetch(server, W "/people?limit=2&after=%.0f", number_at(page, "next"));
    ck_assert_str_eq(text_at(rest, "people/0/id"), "true");
    ck_assert_ptr_null(at(rest, "next"));
}
END_TEST

/* The view's path with each parameter as `id`, and each required argument too. */
static const char *url_of(const View *view, const json_t *people)
{
    const char *id = strstr(view->path, "{seq}") ? "1" : text_at(people, "0/id");
    int named = 0;
    const char *open = strchr(view->path, '{');
    const char *url =
        open ? text_of("%.*s%s%s?", (int)(open - view->path), view->path, id, strchr(open, '}') + 1)
             : text_of("%s?", view->path);
    for (uint32_t i = 0; view->params && i < view->params->count; i++) {
        const Field *field = &view->params->fields[i];
        if (field->flags & REQUIRED && field->kind == KIND_PERSON &&
            !strstr(view->path, text_of("{%s}", field->name)))
            url = text_of("%s%s=%s&", url, field->name, text_at(people, text_of("%d/id", named++)));
    }
    return text_of("GET " W "/%s", url);
}

TEST(every_view_is_the_same_from_memory_as_from_a_replay)
{
    Served *server = serve_town(20);
    advance_by(server, 2 * 1440 + 720);
    json_t *people = at(fetch(server, W "/people"), "people");
    json_t *before = kept(json_array());
    Routes *routes = routes_new();
    EACH (const Route, route, routes->all)
        if (route->view)
            json_array_append_new(
                before, json_string(http(server, url_of(route->view, people), NULL).body));
    server_stop(server);

    server = serve("--event-memory 0");
    size_t compared = 0;
    EACH (const Route, route, routes->all) {
        if (!route->view)
            continue;
        Response response = http(server, url_of(route->view, people), NULL);
        ck_assert_msg(response.json && response.status == 200, "%s gave %s", route->path,
                      response.body);
        ck_assert_msg(!strcmp(response.body, json_string_value(json_array_get(before, compared++))),
                      "%s differs", route->path);
    }
    ck_assert_uint_ge(compared, 3);

    expect(200, server, "PUT " W "/clock", "{'speed': 600}");
    for (int pass = 0; pass < 3; pass++, nap(0.06))
        EACH (const Route, route, routes->all)
            if (route->view)
                expect(200, server, url_of(route->view, people), NULL);
    routes_free(routes);
}
END_TEST

/* Its turns, as of the cursor that the view gives. */
static void assert_transcript_is_its_turns(const Served *server, const char *id)
{
    Response view = http(server, text_of("GET " W "/exchanges/%s", id), NULL);
    ck_assert_msg(view.status == 200, "%s", view.body);
    double cursor = strtod(header_of(&view, "Kith-Cursor"), NULL);
    json_t *all = events_after(server, 0, "&type=bree:turn"), *turns = kept(json_array()), *event;
    size_t i;
    json_array_foreach (all, i, event)
        if (!strcmp(text_at(event, "data/id"), id) && number_at(event, "seq") <= cursor)
            json_array_append(turns, event);
    ck_assert_uint_gt(json_array_size(turns), 1);
    ck_assert_str_eq(dumped(at(view.json, "transcript")), dumped(turns));
}

TEST(a_view_made_from_events_joins_replayed_ones_to_new_ones)
{
    write_file("w.json", "{'start': 480, 'places': [{'id': 'inn'}], 'bree': {'starter': true},"
                         " 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'}]}");
    Served *server = serve(PAUSED_W);
    expect(200, server, "POST " W "/inputs/bree.start",
           "{'kind': 'chat', 'a': 'ann', 'b': 'bo', 'turns': 20}");
    const char *id = text_at(fetch(server, W "/exchanges"), "exchanges/0/id");
    while (json_array_size(events_after(server, 0, "&type=bree:turn")) < 2)
        advance_by(server, 0.5);
    assert_transcript_is_its_turns(server, id);
    for (int life = 0; life < 2; life++) {
        server_stop(server);
        server = serve("--speed 0");
        assert_transcript_is_its_turns(server, id);
        advance_by(server, 2);
        assert_transcript_is_its_turns(server, id);
    }
    expect(200, server, "PUT " W "/clock", "{'speed': 40}");
    for (int i = 0; i < 8; i++, nap(0.03))
        assert_transcript_is_its_turns(server, id);
}
END_TEST

TEST(pages_have_types_etags_and_a_policy)
{
    Served *server = serve_inn();
    Response page = http(server, "GET /", NULL);
    ck_assert_str_eq(header_of(&page, "Content-Type"), "text/html; charset=utf-8");
    assert_contains(header_of(&page, "Content-Security-Policy"), "default-src 'none'");
    expect(304, server, text_of("GET /index.html\nIf-None-Match: %s", header_of(&page, "ETag")),
           NULL);
    expect(404, server, "GET /../worlds/town.json", NULL);
    ck_assert_str_eq(text_at(fetch(server, "/v1/openapi.json"), "openapi"), "3.1.0");
    ck_assert_ptr_nonnull(at(fetch(server, "/v1/world.schema.json"), "properties/people"));
    fetch(server, "/healthz");
}
END_TEST

TEST(metrics_count_what_happened)
{
    Served *server = serve_inn();
    expect(200, server, "POST " W "/inputs/give", eggs(1));
    expect(404, server, "GET /nothing", NULL);
    assert_near(metric(server, "kith_world_inputs_total{world=\"w\"}"), 1);
    assert_near(metric(server, "kith_world_commit_seconds_count{world=\"w\"}"), 1);
    assert_near(metric(server, "kith_world_game_time{world=\"w\"}"), 480);
    assert_near(metric(server, "kith_refusals_total{status=\"404\"}"), 1);
    ck_assert_str_eq(output_of("curl -sf %s/metrics | grep -Ev \"^(# (HELP|TYPE) kith_[a-z_]+ .+|"
                               "kith_[a-z_]+([{][a-z]+=.[a-z0-9]+.[}])? [0-9.e+-]+)$\" || true",
                               server->url),
                     "");
}
END_TEST
