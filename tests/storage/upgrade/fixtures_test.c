/* The upgrade promise, against files that earlier releases really wrote. Each folder of
 * tests/storage/upgrade/fixtures holds one world in every format, with the summary and hash that it
 * had. `make fixtures` writes the folder of the present versions. One that was released never
 * changes.
 */
#include "storage/database/store.h"
#include "storage/formats/log.h"
#include "tests/support/served.h"
#include <glob.h>
#include <stdlib.h>

#define FIXTURES "tests/storage/upgrade/fixtures"

static const char *present_folder(void)
{
    return text_of("%s/" FIXTURES "/rules-%d-formats-%d-%d-%d",
                   (char *)at_test_end(free, realpath(".", NULL)), WORLD_RULES, STORE_FORMAT,
                   SNAPSHOT_FORMAT, LOG_FORMAT);
}

/* Its inputs fall on both sides of a snapshot and a midnight, so the crashed file has a tail. */
static void write_fixtures(const char *folder)
{
    output_of("mkdir -p '%s'; cp '%s/../../../fuzz/world.json' w.json", folder, folder);
    Served *server = serve("w.json --speed 0");
    expect(200, server, "POST /v1/worlds/w/inputs/give", "{'id': 'ann', 'item': 'egg'}");
    expect(200, server, "POST /v1/worlds/w/advance", "{'minutes': 200}");
    server_stop(server);
    server = serve("w.json");
    expect(200, server, "POST /v1/worlds/w/inputs/tune",
           "{'module': 'bree', 'values': {'talk': 2}}");
    expect(200, server, "POST /v1/worlds/w/advance\nIdempotency-Key: night", "{'minutes': 250}");
    expect(200, server, "POST /v1/worlds/w/inputs/fact", "{'key': 'raining', 'value': true}");
    output_of(
        "set -e; W=%s/v1/worlds/w; to='%s'; rm -f \"$to\"/*; kith backup w \"$to/crashed.db\";"
        "curl -sf $W/save >\"$to/save.json\"; curl -sf $W/log >\"$to/log.jsonl\";"
        "curl -sf $W $W/looks/hash | jq -s '.[0] + {hash: .[1].result}' >\"$to/summary.json\"",
        server->url, folder);
    server_stop(server);
    output_of("cp kith-data/w.db '%s/stopped.db'", folder);
}

TEST(the_present_versions_have_their_fixtures)
{
    if (getenv("KITH_REWRITE"))
        write_fixtures(present_folder());
    ck_assert_msg(shell("test -d '%s'", present_folder()).status == 0, "run `make fixtures`");
}

/* Copies each folder in turn to "old", and gives its summary. */
static void with_each(void (*check)(const json_t *was, bool same_rules))
{
    glob_t folders;
    ck_assert_int_eq(glob(FIXTURES "/*", 0, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char *folder = at_test_end(free, realpath(folders.gl_pathv[i], NULL));
        output_of("rm -rf old kith-data; cp -r '%s' old", folder);
        json_t *was = file_json(text_of("%s/summary.json", folder));
        check(was, number_at(was, "rules") == WORLD_RULES);
    }
    globfree(&folders);
}

/* A world that stands where the old one did goes on, with `seq` unbroken and a log that replays. */
static void assert_goes_on(const Served *server, const char *name, const json_t *was,
                           bool same_rules)
{
    const char *world = text_of("/v1/worlds/%s", name);
    json_t *now = fetch(server, "%s", world);
    assert_near(number_at(now, "rules"), WORLD_RULES);
    assert_near(number_at(now, "t"), 1470);
    assert_near(number_at(now, "inputs"), 3);
    assert_near(number_at(now, "people"), number_at(was, "people"));
    assert_json(at(fetch(server, "%s/looks/eval?expr=fact:raining", world), "result"), "true");
    if (same_rules)
        ck_assert_msg(
            json_equal(at(fetch(server, "%s/looks/hash", world), "result"), at(was, "hash")),
            "results have changed: raise WORLD_RULES, and run `make fixtures`");

    expect(200, server, text_of("POST %s/advance", world), "{'minutes': 1440}");
    json_t *next = fetch(server, "%s/events?after=%.0f&limit=1", world, number_at(now, "cursor"));
    assert_near(number_at(next, "events/0/seq"), number_at(now, "cursor") + 1);
    output_of("curl -sf %s%s/log | kith replay -", server->url, world);
}

static void open_databases(const json_t *was, bool same_rules)
{
    Served *server = serve("--data old");
    json_t *stopped = fetch(server, "/v1/worlds/stopped");
    ck_assert_str_eq(text_at(stopped, "uid"), text_at(was, "uid"));
    assert_near(number_at(stopped, "cursor"), number_at(was, "cursor"));
    expect(same_rules ? 200 : 410, server, "GET /v1/worlds/stopped/events?after=0", NULL);
    ck_assert_str_eq(output_of("find old -name '*.rules-*' | wc -l"), same_rules ? "0\n" : "1\n");
    for (const char **name = (const char *[]){"stopped", "crashed", NULL}; *name; name++) {
        assert_goes_on(server, *name, was, same_rules);
        output_of("kith verify %s --data old", *name);
        ck_assert_str_eq(
            output_of("kith export %s --data old | jq -c 'select(.seq) | [.seq, .t, .method]'",
                      *name),
            "[1,1020,\"give\"]\n[2,1220,\"tune\"]\n[3,1470,\"fact\"]\n");
    }
    server_stop(server);
}

TEST(every_stored_database_opens_keeps_its_inputs_and_goes_on)
{
    with_each(open_databases);
}

static void open_saved_game(const json_t *was, bool same_rules)
{
    Served *server = serve("old/save.json --speed 0");
    assert_near(number_at(fetch(server, "/v1/worlds/save"), "cursor"), number_at(was, "cursor"));
    assert_goes_on(server, "save", was, same_rules);
    server_stop(server);
}

TEST(every_saved_game_opens_and_goes_on)
{
    with_each(open_saved_game);
}

static void open_log(const json_t *was, bool same_rules)
{
    if (same_rules)
        assert_contains(output_of("kith replay old/log.jsonl --json"), text_at(was, "hash"));
    else
        assert_contains(failure_of(2, "kith replay old/log.jsonl"),
                        text_of("rules %.0f, and this kith has rules %d", number_at(was, "rules"),
                                WORLD_RULES));
}

TEST(every_log_replays_or_names_the_rules_that_it_needs)
{
    with_each(open_log);
}
