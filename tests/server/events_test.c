/* The event feed. */
#include "tests/server/fixtures.h"

#define STREAM "\nAccept: text/event-stream"
#define PARKED "kith_world_parked_followers{world=\"w\"}"

static void remove_person(const Served *server, const char *id)
{
    expect(200, server, "POST " W "/inputs/remove", text_of("{'id': '%s'}", id));
}

TEST(a_poller_from_zero_after_a_restart_gets_the_events_of_a_plain_run)
{
    Served *server = serve_town(20);
    advance_by(server, 4 * 1440);
    server_stop(server);
    server = serve("--event-memory 0.1");
    advance_by(server, 1440);
    server_kill(server);
    output_of("kith run w.json --days 5 --events events.jsonl");
    json_t *expected = lines_of(read_file("events.jsonl"));
    ck_assert_uint_gt(json_array_size(expected), 2000);
    ck_assert(json_equal(events_after(serve("--event-memory 0.3"), 0, ""), expected));
}
END_TEST

static bool involves(const json_t *event, const char *who)
{
    size_t i;
    json_t *id;
    json_array_foreach (at(event, "who"), i, id)
        if (strcmp(json_string_value(id), who) == 0)
            return true;
    return false;
}

static json_t *those_that(json_t *events, const char *type, const char *who, double since,
                          double until)
{
    json_t *chosen = kept(json_array()), *event;
    size_t i;
    json_array_foreach (events, i, event) {
        double t = number_at(event, "t");
        if (t >= since && t <= until && (!type || strstr(type, text_at(event, "type"))) &&
            (!who || involves(event, who)))
            json_array_append(chosen, event);
    }
    ck_assert_uint_gt(json_array_size(chosen), 0);
    return chosen;
}

TEST(filters_choose_the_same_from_memory_as_from_a_replay)
{
    Served *server = serve_town(20);
    advance_by(server, 1800);
    json_t *all = events_after(server, 0, "");
    const char *who = text_at(all, "0/who/0");
    double t = number_at(all, "300/t");
    for (int life = 0; life < 2; life++) {
        ck_assert(json_equal(events_after(server, 0, "&type=arrive,joined&limit=70"),
                             those_that(all, "arrive joined", NULL, 0, 1e9)));
        ck_assert(json_equal(events_after(server, 0, "&type=arr*"),
                             those_that(all, "arrive", NULL, 0, 1e9)));
        ck_assert(json_equal(events_after(server, 0, text_of("&who=%s", who)),
                             those_that(all, NULL, who, 0, 1e9)));
        ck_assert(json_equal(events_after(server, 0, text_of("&since=%.6f&until=2000", t)),
                             those_that(all, NULL, NULL, t, 2000)));
        ck_assert(json_equal(events_after(server, 0, text_of("&until=%.6f", t)),
                             those_that(all, NULL, NULL, 0, t)));
        server_stop(server);
        server = serve("--event-memory 0");
    }
}
END_TEST

TEST(a_page_stops_at_its_limit_and_next_passes_what_was_dropped)
{
    Served *server = serve_inn();
    double cursor = number_at(fetch(server, W), "cursor");
    assert_json(fetch(server, W "/events"), "{'events': [], 'next': %.0f, 't': 480}", cursor);
    json_t *page = fetch(server, W "/events?after=0&limit=1");
    assert_near(number_at(page, "events/0/seq"), 1);
    assert_near(number_at(page, "next"), 1);
    assert_json(fetch(server, W "/events?after=0&type=gone&wait=0.05"),
                "{'events': [], 'next': %.0f, 't': 480}", cursor);
    expect(409, server, text_of("GET " W "/events?after=%.0f", cursor + 1), NULL);
    /* Nothing more can come before minute 479, so this does not wait. */
    fetch(server, W "/events?until=479&wait=60");
}
END_TEST

TEST(a_long_poll_waits_for_an_event_that_matches)
{
    Served *server = serve_inn();
    Client *client = client_open(server);
    client_send(client, "GET " W "/events?wait=60&type=gone&who=ann", NULL);
    await_metric(server, PARKED, 1);
    remove_person(server, "bo");
    ck_assert(!client_ready(client, 0.05));
    remove_person(server, "ann");
    json_t *events = at(client_receive(client).json, "events");
    ck_assert_int_eq(json_array_size(events), 1);
    assert_json(at(events, "0/who"), "['ann']");
}
END_TEST

/* Reads a stream through the event `last`, checking each id against its event. */
static json_t *streamed(Client *client, double last)
{
    json_t *events = kept(json_array());
    Writer text = {0};
    size_t done = 0;
    for (double seq = 0; seq < last;) {
        const char *start = writer_text(&text) + done, *end = strstr(start, "\n\n"), *chunk;
        if (!end) {
            ck_assert_ptr_nonnull(chunk = client_chunk(client));
            put_bytes(&text, chunk, strlen(chunk));
            continue;
        }
        done += (size_t)(end + 2 - start);
        if (strchr(start, '\n') == end) /* An id alone. */
            continue;
        const char *data = strstr(start, "\ndata: ") + 7;
        json_array_append_new(events, json_loadb(data, (size_t)(end - data), 0, NULL));
        seq = number_at(events, "-1/seq");
        assert_near(strtod(start + strlen("id: "), NULL), seq);
    }
    writer_free(&text);
    return events;
}

TEST(a_stream_runs_from_old_events_into_new_ones)
{
    write_town(20);
    Served *server = serve(PAUSED_W " --event-memory 0.1");
    advance_by(server, 2000);
    Client *client = client_open(server);
    client_send(client, "GET " W "/events?after=0" STREAM "\nLast-Event-ID: 10", NULL);
    Response head = client_receive_head(client);
    ck_assert_str_eq(header_of(&head, "Content-Type"), "text/event-stream");
    await_metric(server, PARKED, 1);
    double cursor = number_at(advance_by(server, 2000), "cursor");
    ck_assert(json_equal(streamed(client, cursor), events_after(server, 10, "")));
}
END_TEST

TEST(a_stream_ends_once_the_world_has_passed_until)
{
    Served *server = serve_inn();
    Client *client = client_open(server);
    client_send(client, "GET " W "/events?until=500&type=gone" STREAM, NULL);
    await_metric(server, PARKED, 1);
    remove_person(server, "bo");
    advance_by(server, 30);
    assert_contains(client_receive(client).body, "\"type\":\"gone\"");
}
END_TEST

TEST(a_stream_opens_with_its_cursor_and_a_finished_one_answers_204)
{
    Served *server = serve_town(20);
    double cursor = number_at(advance_by(server, 2000), "cursor");
    Client *client = client_open(server);
    client_send(client, "GET " W "/events" STREAM, NULL);
    client_receive_head(client);
    ck_assert_str_eq(client_chunk(client), text_of("id: %.0f\n\n", cursor));
    server_stop(server);

    server = serve("--event-memory 0");
    const char *request = "GET " W "/events?after=0&until=1000" STREAM;
    Response whole = http(server, request, NULL);
    ck_assert_int_eq(whole.status, 200);
    long last = strtol(strrchr(whole.body, ':') + 1, NULL, 10);
    expect(204, server, text_of("%s\nLast-Event-ID: %ld", request, last), NULL);
}
END_TEST

TEST(every_parked_follower_gets_the_event_and_hang_ups_are_noticed)
{
    enum { COUNT = 300, LEAVING = 100 };
    Served *server = serve_inn();
    Client *clients[COUNT];
    for (int i = 0; i < COUNT; i++)
        client_send(clients[i] = client_open(server),
                    i % 2 ? "GET " W "/events?type=gone" STREAM
                          : "GET " W "/events?type=gone&wait=60",
                    NULL);
    await_metric(server, PARKED, COUNT);
    for (int i = 0; i < LEAVING; i++)
        client_close(clients[i]);
    await_metric(server, "kith_followers", COUNT - LEAVING);
    remove_person(server, "bo");
    for (int i = LEAVING; i < COUNT; i++) {
        if (i % 2)
            client_receive_head(clients[i]);
        json_t *events =
            i % 2 ? streamed(clients[i], 1) : at(client_receive(clients[i]).json, "events");
        ck_assert_str_eq(text_at(events, "0/data/id"), "bo");
    }
}
END_TEST
