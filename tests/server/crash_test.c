/* SIGKILL under concurrent writers and pollers. */
#include "core/base/luck.h"
#include "tests/server/fixtures.h"

enum { LIVES = 6, WRITERS = 6, POLLERS = 3 };

typedef struct {
    Client *writers[WRITERS], *pollers[POLLERS];
    int sending[WRITERS], sent;
    double cursors[POLLERS];
    json_t *acknowledged; /* {"value", "answer"} */
    json_t *seen;         /* Events. */
} Crowd;

static void send_input(Crowd *crowd, int writer)
{
    int value = crowd->sending[writer];
    client_send(crowd->writers[writer],
                text_of("POST " W "/inputs/fact\nIdempotency-Key: %d", value),
                text_of("{'key': 'tally', 'value': %d}", value));
}

static void send_poll(Crowd *crowd, int poller)
{
    client_send(crowd->pollers[poller],
                text_of("GET " W "/events?wait=60&after=%.0f", crowd->cursors[poller]), NULL);
}

/* Whoever was cut off sends the same again. */
static void reconnect(Crowd *crowd, const Served *server)
{
    for (int i = 0; i < WRITERS; i++) {
        crowd->writers[i] = client_open(server);
        send_input(crowd, i);
    }
    for (int i = 0; i < POLLERS; i++) {
        crowd->pollers[i] = client_open(server);
        send_poll(crowd, i);
    }
}

static void take_answers(Crowd *crowd, double patience)
{
    for (int i = 0; i < WRITERS; i++) {
        Response response = client_ready(crowd->writers[i], patience)
                                ? client_receive(crowd->writers[i])
                                : (Response){0};
        if (!response.status)
            continue;
        ck_assert_msg(response.status == 200, "%s", response.body);
        json_array_append_new(
            crowd->acknowledged,
            json_pack("{s:i,s:O}", "value", crowd->sending[i], "answer", response.json));
        crowd->sending[i] = ++crowd->sent;
        send_input(crowd, i);
    }
    for (int i = 0; i < POLLERS; i++) {
        Response response =
            client_ready(crowd->pollers[i], 0) ? client_receive(crowd->pollers[i]) : (Response){0};
        if (!response.status)
            continue;
        ck_assert_msg(response.status == 200, "%s", response.body);
        json_array_extend(crowd->seen, at(response.json, "events"));
        crowd->cursors[i] = number_at(response.json, "next");
        send_poll(crowd, i);
    }
}

static void assert_all_logged_once(const json_t *acknowledged, const json_t *log)
{
    json_t *inputs = kept(json_array()), *values = kept(json_object()), *line;
    size_t i;
    json_array_foreach (log, i, line) {
        if (!at(line, "method"))
            continue;
        json_array_append(inputs, line);
        json_object_set(values, text_of("%.0f", number_at(line, "args/value")), line);
    }
    ck_assert_uint_eq(json_object_size(values), json_array_size(inputs));
    json_array_foreach (acknowledged, i, line) {
        json_t *input = json_array_get(inputs, (size_t)number_at(line, "answer/seq") - 1);
        assert_near(number_at(input, "args/value"), number_at(line, "value"));
        assert_near(number_at(input, "t"), number_at(line, "answer/t"));
    }
}

TEST(what_was_acknowledged_or_seen_outlasts_any_kill)
{
    write_town(20);
    Crowd crowd = {.acknowledged = kept(json_array()), .seen = kept(json_array())};
    for (int i = 0; i < WRITERS; i++)
        crowd.sending[i] = ++crowd.sent;
    Stream luck = stream_open(2024, 0);
    for (int life = 0; life < LIVES; life++) {
        Served *server = serve("w.json --speed 600");
        reconnect(&crowd, server);
        size_t enough = json_array_size(crowd.acknowledged) + 30 + draw_index(&luck, 200);
        size_t enough_seen = json_array_size(crowd.seen) + 100;
        while (json_array_size(crowd.acknowledged) < enough ||
               json_array_size(crowd.seen) < enough_seen)
            take_answers(&crowd, 0.002);
        nap(0.002 * draw_unit(&luck));
        server_kill(server);
        take_answers(&crowd, 1);
    }

    Served *server = serve("w.json");
    expect(200, server, "PUT " W "/clock", "{'speed': 0}");
    assert_all_logged_once(crowd.acknowledged, lines_of(http(server, "GET " W "/log", NULL).body));
    json_t *events = events_after(server, 0, ""), *event;
    size_t i;
    ck_assert_uint_gt(json_array_size(crowd.seen), 500);
    json_array_foreach (crowd.seen, i, event)
        ck_assert(json_equal(event, json_array_get(events, (size_t)number_at(event, "seq") - 1)));
    assert_contains(output_of("kith export w | kith replay - --json"),
                    text_at(fetch(server, W "/looks/hash"), "result"));
}
END_TEST
