/* Each limit, passed, is refused within a second of processor time and under a cap on memory. The
 * kernel enforces both on a command, and the cap on a server. A sanitizer's build fits neither. */
#include "tests/support/served.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

/* Room for the text of the largest world file, in a buffer that grows by doubling. */
enum { CAP_MIB = 640, FILE_LIMIT = 256 << 20 };

#define W "/v1/worlds/w"

/* `item` may use its number. */
static void write_repeating(const char *name, const char *head, const char *item, int count,
                            const char *tail)
{
    FILE *file = fopen(scratch(name), "w");
    fputs(head, file);
    for (int i = 0; i < count; i++) {
        fputs(i ? "," : "", file);
        fprintf(file, item, i);
    }
    fputs(tail, file);
    ck_assert_int_eq(fclose(file), 0);
}

static double processor_seconds(const Served *server)
{
    clockid_t clock;
    struct timespec used;
    ck_assert_int_eq(clock_getcpuclockid(server->pid, &clock), 0);
    clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static Served *serve_capped(void)
{
    write_file("w.json", "{'people': [{'id': 'ann'}]}");
    Served *server = serve("w.json --speed 0");
    rlim_t cap = (rlim_t)CAP_MIB << 20;
    ck_assert_int_eq(prlimit(server->pid, RLIMIT_DATA, &(struct rlimit){cap, cap}, NULL), 0);
    return server;
}

static void assert_answer(const Served *server, const char *path, const char *options, int status,
                          const char *detail)
{
    double before = processor_seconds(server);
    const char *answer =
        output_of("curl -sS -w ' %%{http_code}' %s %s%s", options, server->url, path);
    double spent = processor_seconds(server) - before;
    assert_contains(answer, text_of("\n %d", status));
    assert_contains(answer, detail);
    ck_assert_msg(spent < 1, "%s took %.2f s", options, spent);
    printf("%.2f s: %s\n", spent, detail);
    fetch(server, W "/people");
}

static const char *capped(const char *arguments)
{
    return text_of("(ulimit -d %d -t 1; exec kith %s)", CAP_MIB << 10, arguments);
}

static void assert_file_refused(int status, const char *detail)
{
    assert_contains(failure_of(2, "%s", capped("check big.json")), detail);
    assert_answer(serve_capped(), "/v1/worlds/big", "-T big.json", status, detail);
}

TEST(a_world_file_over_256_mib)
{
    output_of("head -c %d /dev/zero | tr '\\0' ' ' >big.json; printf {} >>big.json",
              FILE_LIMIT - 1);
    assert_contains(failure_of(2, "%s < <(cat big.json)", capped("check -")), "256 MiB");
    assert_file_refused(413, "256 MiB");
}

TEST(a_world_file_over_256_mib_whose_size_is_not_told)
{
    output_of("head -c %d /dev/zero | tr '\\0' ' ' >big.json", FILE_LIMIT + 1);
    assert_answer(serve_capped(), "/v1/worlds/big", "-T - <big.json", 413, "256 MiB");
}

TEST(a_million_and_one_people)
{
    write_repeating("big.json", "{\"people\": [", "{\"id\": \"p%d\"}", 1000001, "]}");
    assert_file_refused(422, "at most 1000000 people");
}

TEST(a_million_and_one_people_in_a_file_near_its_limit)
{
    write_repeating(
        "big.json", "{\"places\": [{\"id\": \"inn\"}], \"people\": [",
        "{\"id\": \"p%d\", \"name\": \"Somebody Else\", \"home\": \"inn\", \"born\": -12000000,"
        " \"traits\": {\"temper\": 0.5, \"warmth\": 0.5, \"humor\": 0.5, \"courage\": 0.5},"
        " \"routine\": [[7, \"here\", \"*\"], [22, \"home\", \"*\"]], \"vars\": {\"money\": 10}}\n",
        1000001, "]}");
    assert_file_refused(422, "at most 1000000 people");
}

TEST(a_million_and_one_people_in_a_saved_game_or_a_log)
{
    write_repeating(
        "big.json",
        "{\"snapshot\": 1, \"rules\": 1, \"hash\": \"0000000000000000\", \"state\": {\"people\": {",
        "\"p%d\": {}", 1000001, "}}}");
    assert_file_refused(422, "at most 1000000 people");
    write_repeating("big.jsonl",
                    text_of("{\"kith\": 1, \"rules\": %d, \"world\": {\"people\": [", WORLD_RULES),
                    "{\"id\": \"p%d\"}", 1000001, "]}}\n");
    assert_contains(failure_of(2, "%s", capped("replay big.jsonl")), "at most 1000000 people");
}

TEST(nesting_past_64_even_at_the_end_of_a_large_file)
{
    const char *brackets = output_of("printf '[%%.0s' {1..63}; printf ']%%.0s' {1..63}");
    write_file("fits.json", "{'data': %s}", brackets);
    output_of("kith check fits.json");
    write_repeating("big.json", "{\"data\": [", "[%d]", 10000000, text_of(", %s]}", brackets));
    assert_file_refused(422, "more than 64 deep");
}

TEST(a_body_over_1_mib_or_nested_past_64)
{
    Served *server = serve_capped();
    output_of("head -c 1048577 /dev/zero | tr '\\0' '[' >over; head -c 1048576 over >deep");
    assert_answer(server, W "/inputs/define", "--data-binary @over", 413, "1 MiB");
    assert_answer(server, W "/inputs/define", "--data-binary @deep", 422, "more than 64 deep");
}

TEST(an_advance_over_3660_days)
{
    assert_answer(serve_capped(), W "/advance", "-d '{\"minutes\": 5270400.1}'", 422, "5270400");
}

TEST(a_chain_of_10000_steps_in_a_minute)
{
    Served *server = serve_capped();
    write_file("blink",
               "{'actions': [{'id': 'blink', 'minutes': 0, 'base': 1}], 'people': [{'id': 'bo'}]}");
    assert_answer(server, W "/inputs/define", "-d @blink", 200, "seq");
    assert_json(at(fetch(server, W "/events?after=0&type=runaway"), "events/0/data/definitions"),
                "['blink']");
}

TEST(a_saved_game_over_256_mib_loads_but_a_gzip_bomb_does_not)
{
    write_file("w.json", "{}");
    Served *server = serve("w.json --speed 0");
    output_of("{ curl -sf %s" W
              "/save | jq -jc . | head -c -1; head -c %d /dev/zero | tr '\\0' ' ';"
              " echo }; } >big.json; gzip -1 <big.json >bomb.gz",
              server->url, FILE_LIMIT);
    output_of("kith run big.json --days 1 && curl -sf -T big.json %s/v1/worlds/big", server->url);
    assert_contains(failure_of(2, "kith run bomb.gz --days 1"), "at most 100 times its size");
    assert_contains(output_of("curl -s -T bomb.gz %s/v1/worlds/bomb", server->url),
                    "at most 100 times its size");
}
