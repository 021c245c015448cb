/* kith-load, through a proxy that spoils one thing. A run sends ten notes, numbered from 0. */
#include "tests/server/load/proxy.h"

#define NOTE "\"n\":3}"
#define EVENT "{\"seq\":"

static json_t *report;

/* Gives what it complained of. */
static const char *load_through(Spoiler spoiler, int status, const char *options)
{
    write_file("empty.json", "{}");
    Served *server = serve("empty.json --speed 0");
    Outcome outcome = shell("kith-load %s --json --people 8 --pollers 1 --followers 2 --writers 1 "
                            "--rate 100 --seconds 0.1 --patience 60 %s",
                            proxy(server, spoiler), options);
    ck_assert_msg(outcome.status == status, "status %d: %.2000s", outcome.status, outcome.err);
    ck_assert_uint_eq(json_array_size(at(fetch(server, "/v1/worlds"), "worlds")), 1);
    report = kept(json_loads(outcome.out, 0, NULL));
    return outcome.err;
}

static void assert_caught(Spoiler spoiler, const char *subject, const char *complaint)
{
    assert_contains(load_through(spoiler, 1, ""), complaint);
    ck_assert(json_is_false(at(report, "ok")));
    const char *key;
    json_t *verdict;
    json_object_foreach (at(report, "verified"), key, verdict) {
        ck_assert_str_eq(json_string_value(verdict), strcmp(key, subject) ? "ok" : "failed");
    }
}

static bool is_streamed_note(const char *line)
{
    return !strncmp(line, "data: ", 6) && strstr(line, NOTE);
}

static bool drop_from_stream(const char *request, char *line, FILE *client)
{
    (void)request;
    return is_streamed_note(line) || fputs(line, client) >= 0;
}

TEST(a_gap_in_a_stream_is_caught)
{
    assert_caught((Spoiler){.tell = drop_from_stream}, "followers", "stream follower saw a gap");
}
END_TEST

static bool repeat_in_stream(const char *request, char *line, FILE *client)
{
    (void)request;
    if (is_streamed_note(line))
        fprintf(client, "%s\n", line);
    return fputs(line, client) >= 0;
}

TEST(a_repeat_in_a_stream_is_caught)
{
    assert_caught((Spoiler){.tell = repeat_in_stream}, "followers", "stream follower saw a repeat");
}
END_TEST

/* The last event of the page that has the note. NULL for any other line. */
static char *last_of_page(char *line)
{
    char *last = NULL;
    if (!strncmp(line, "{\"events\"", 9) && strstr(line, NOTE))
        for (char *event = line; (event = strstr(event, EVENT)); event++)
            last = event;
    return last;
}

static bool drop_from_page(const char *request, char *line, FILE *client)
{
    (void)request;
    const char *last = last_of_page(line);
    if (!last)
        return fputs(line, client) >= 0;
    int before = (int)(last - line) - (last[-1] == ',');
    return fprintf(client, "%.*s%s", before, line, strrchr(line, ']')) > 0;
}

TEST(a_gap_between_pages_is_caught)
{
    assert_caught((Spoiler){.tell = drop_from_page}, "followers", "long-poll follower saw a gap");
}
END_TEST

TEST(a_gap_is_caught_in_any_of_many_worlds)
{
    const char *complaint =
        load_through((Spoiler){.tell = drop_from_page}, 1, "--worlds 4 --at-once 2 --speed 1");
    assert_contains(complaint, "visiting follower saw a gap");
    assert_json(at(report, "verified"), "{'followers': 'failed', 'inputs': 'ok', 'replay': 'ok'}");
}
END_TEST

static bool repeat_in_page(const char *request, char *line, FILE *client)
{
    (void)request;
    const char *last = last_of_page(line);
    if (last)
        fprintf(client, "%.*s,", (int)(strrchr(line, ']') - line), line);
    return fputs(last ? last : line, client) >= 0;
}

TEST(a_repeat_in_a_page_is_caught)
{
    assert_caught((Spoiler){.tell = repeat_in_page}, "followers",
                  "long-poll follower saw a repeat");
}
END_TEST

static bool alter_in_stream(const char *request, char *line, FILE *client)
{
    (void)request;
    if (is_streamed_note(line))
        strstr(line, NOTE)[4] = '7';
    return fputs(line, client) >= 0;
}

TEST(an_altered_event_is_caught)
{
    assert_caught((Spoiler){.tell = alter_in_stream}, "followers", "other events than the log");
}
END_TEST

static bool acknowledge_and_lose(char *request, FILE *client)
{
    if (!strstr(request, NOTE))
        return true;
    fputs("HTTP/1.0 200 OK\r\n\r\n{\"seq\":4,\"t\":420,\"result\":null}", client);
    return false;
}

TEST(an_acknowledged_input_that_was_lost_is_caught)
{
    /* With the clock paused, the next note has the very number and time that this one was given. */
    assert_contains(load_through((Spoiler){acknowledge_and_lose}, 1, "--speed 0"),
                    "input 4 was acknowledged at t = 420, but is not in the log (1 in all)");
    assert_json(at(report, "verified"), "{'followers': 'ok', 'inputs': 'failed', 'replay': 'ok'}");
}
END_TEST

static bool falsify_hash(const char *request, char *line, FILE *client)
{
    char *hash = strstr(request, "/looks/hash") ? strstr(line, "\"result\":\"") : NULL;
    if (hash)
        hash[10] = hash[10] == '0' ? '1' : '0';
    return fputs(line, client) >= 0;
}

TEST(a_wrong_live_hash_is_caught)
{
    assert_caught((Spoiler){.tell = falsify_hash}, "replay", "and the live hash is");
}
END_TEST

static bool falsify_log(const char *request, char *line, FILE *client)
{
    char *seed = !strncmp(request, "GET", 3) ? strstr(line, "\"seed\":\"town\"") : NULL;
    if (seed)
        seed[8] = 'd';
    return fputs(line, client) >= 0;
}

TEST(a_log_that_replays_to_another_world_is_caught)
{
    assert_caught((Spoiler){.tell = falsify_log}, "replay", "replay: ");
}
END_TEST

/* Failovers */

static bool refuse_once(char *request, FILE *client)
{
    if (!strstr(request, "\"n\":1}") || !first_time(0))
        return true;
    fputs("HTTP/1.0 502 Bad Gateway\r\n\r\n", client);
    return false;
}

/* The answer to the note, once it has been applied; and a stream, in the middle of it. */
static bool cut_once(const char *request, char *line, FILE *client)
{
    if (strstr(request, NOTE) && first_time(1))
        return false;
    if (!is_streamed_note(line) || !first_time(2))
        return fputs(line, client) >= 0;
    fprintf(client, "%.30s", line);
    return false;
}

TEST(it_retries_and_resumes_across_broken_connections)
{
    load_through((Spoiler){refuse_once, cut_once}, 0, "");
    assert_json(at(report, "verified"), "{'followers': 'ok', 'inputs': 'ok', 'replay': 'ok'}");
    assert_near(number_at(report, "inputs/count"), 10);
    assert_near(number_at(report, "delay/count"), 2 * 10);
    assert_near(number_at(report, "errors/502"), 1);
    ck_assert_double_ge(number_at(report, "errors/connection"), 2);
}
END_TEST

static bool lose_keys(char *request, FILE *client)
{
    (void)client;
    char *key = strstr(request, "Idempotency-Key");
    if (key)
        *key = 'X';
    return true;
}

TEST(a_retry_that_was_applied_twice_is_caught)
{
    assert_caught((Spoiler){lose_keys, cut_once}, "inputs", "10 were sent, and the log has 11");
}
END_TEST

static bool stall_once(char *request, FILE *client)
{
    (void)client;
    if (strstr(request, "\"n\":0}"))
        nap(0.3);
    return true;
}

TEST(a_stall_is_charged_to_every_request_that_it_held_up)
{
    /* All ten were due within 100 ms, and the one writer was kept for 300. */
    assert_contains(load_through((Spoiler){stall_once}, 1, "--max-p99 150"), "the p99 of inputs");
    ck_assert_double_ge(number_at(report, "inputs/p50"), 200);
}
END_TEST
