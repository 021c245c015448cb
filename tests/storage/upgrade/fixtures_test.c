/* The upgrade promise, against files that earlier releases really wrote. Each folder of fixtures/
 * holds one world in every format, with the summary and hash that it had, and the archive that
 * past.sh made. `make fixtures` writes the folder of the present versions. One that was released
 * never changes. A build without history lacks the earlier engines, and is held to what it promises
 * then. */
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
    output_of("mkdir -p '%s'; cp '%s/../../../../fuzz/world.json' w.json", folder, folder);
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
    output_of(
        "tar --create --gzip --owner=0 --group=0 --file '%s/worlds.tar.gz' --exclude=templates"
        " --directory '%s/../../../../../server/worlds' .",
        folder, folder);
    output_of("'%s/../../past.sh' record '%s/past.tar.gz'", folder, folder);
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

static bool can_replay(const json_t *was)
{
    return engine_for((int)number_at(was, "rules"));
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
            "results have changed: raise KITH_RULES, and run `make fixtures`");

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
    expect(can_replay(was) ? 200 : 410, server, "GET /v1/worlds/stopped/events?after=0", NULL);
    expect(can_replay(was) ? 200 : 503, server, "GET /v1/worlds/crashed", NULL);
    const char *names[] = {"stopped", can_replay(was) ? "crashed" : NULL, NULL};
    for (const char **name = names; *name; name++) {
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
    (void)same_rules;
    if (can_replay(was))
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

static const char *const past_worlds[] = {"town", "killed", "backup", "forked", "loaded", NULL};

static void assert_past_is_as_it_was(const Served *server, const char *name)
{
    const char *script = at_test_end(free, realpath("tests/storage/upgrade/past.sh", NULL));
    Outcome outcome = shell("'%s' tell %s %s | diff %s.answers -", script, server->url, name, name);
    ck_assert_msg(outcome.status == 0, "%s: %.1500s%.500s", name, outcome.out, outcome.err);
}

/* The log crosses the change of rules. It replays, from its first event, and imports whole. */
static void assert_log_is_whole(const Served *server, const char *name)
{
    const char *hash = text_at(fetch(server, "/v1/worlds/%s/looks/hash", name), "result");
    output_of("curl -sf %s/v1/worlds/%s/log >now.jsonl; kith verify %s --data data", server->url,
              name, name);
    assert_contains(output_of("kith replay now.jsonl --json --events now.events"), hash);
    output_of(
        "set -e; kith replay %s.jsonl --events then.events; cmp -n $(wc -c <then.events) *.events",
        name);
    output_of(
        "set -e; kith import log now.jsonl %s --data imported; kith verify %s --data imported;"
        "kith export %s --data imported | cmp - now.jsonl",
        name, name, name);
    assert_json(
        parsed("%s",
               output_of("kith diff %s.jsonl now.jsonl --json | jq -c '[.input, .event]'", name)),
        "[null, null]");
}

static void assert_explains_across_the_change(const Served *server)
{
    json_t *then = fetch(server, "/v1/worlds/killed/explain?a=bo&b=cy&until=3000");
    json_t *now = fetch(server, "/v1/worlds/killed/explain?a=bo&b=cy");
    ck_assert(json_equal(at(then, "episodes/0"), at(now, "episodes/0")));
    double sum = 0;
    size_t i;
    json_t *total;
    json_array_foreach (at(now, "totals"), i, total)
        if (!strcmp(text_at(total, "what"), "regard") && !strcmp(text_at(total, "id"), "bo"))
            sum += number_at(total, "by");
    assert_near(
        sum,
        number_at(fetch(server, "/v1/worlds/killed/looks/eval?expr=regard&person=bo&target=cy"),
                  "result"));
}

static void assert_old_moment_forks(const Served *server)
{
    json_t *fork =
        expect(201, server, "POST /v1/worlds/killed/forks", "{'name': 'again', 'at': 2000}");
    assert_near(number_at(fork, "rules"), WORLD_RULES);
    expect(200, server, "POST /v1/worlds/again/advance", "{'minutes': 1440}");
    ck_assert_str_eq(dumped(fetch(server, "/v1/worlds/again/state?at=1900")),
                     dumped(fetch(server, "/v1/worlds/killed/state?at=1900")));
    output_of("curl -sf %s/v1/worlds/again/log | kith replay -", server->url);
}

static void open_past(const json_t *was, bool same_rules)
{
    if (!can_replay(was))
        return;
    setenv("SAME_RULES", same_rules ? "yes" : "", true);
    output_of("rm -rf data imported; tar -xzf old/past.tar.gz");
    Served *server = serve("--data data");
    assert_past_is_as_it_was(server, "killed");
    for (const char *const *name = past_worlds; *name; name++)
        expect(200, server, text_of("POST /v1/worlds/%s/advance", *name), "{'minutes': 1500}");
    server_stop(server);
    server = serve("--data data");
    for (const char *const *name = past_worlds; *name; name++) {
        assert_past_is_as_it_was(server, *name);
        assert_log_is_whole(server, *name);
    }
    assert_explains_across_the_change(server);
    assert_old_moment_forks(server);
    server_stop(server);
}

TEST(the_past_of_every_stored_world_is_byte_for_byte_what_it_was)
{
    with_each(open_past);
}

static void carry_over_at_many_moments(const Engine *engine, const char *path)
{
    const char *text = dumped(file_json(path));
    Errors errors = {0};
    Sim *old = sim_open(engine, (JsonText){text, strlen(text)}, (SimOptions){0}, &errors);
    ck_assert_msg(old, "%s", path);
    /* Every hour of the day at first, and then across the generations of the smaller worlds. */
    for (int step = 0; step < 24; step++) {
        bool leaps = step >= 20 && strstr(path, "generations");
        sim_advance(old, old->status.now + (leaps ? 100 * DAY : 187 * MINUTE), 0);
        Sim *world = sim_copy(old, PRESENT_ENGINE, (SimOptions){0}, &errors);
        ck_assert_msg(world, "%s at t = %s: %s: %s", path, time_text(old->status.now).text,
                      world ? "" : errors.list.at->pointer, world ? "" : errors.list.at->detail);
        sim_advance(world, world->status.now + 2 * HOUR, 0);
        Sim *again = sim_copy(world, PRESENT_ENGINE, (SimOptions){0}, &errors);
        ck_assert_msg(again, "%s: %s", path, again ? "" : errors.list.at->pointer);
        sim_close(again);
        sim_close(world);
    }
    sim_close(old);
}

static void carry_worlds_over(const json_t *was, bool same_rules)
{
    if (same_rules || !can_replay(was))
        return;
    output_of("rm -rf worlds; mkdir worlds; tar -xzf old/worlds.tar.gz -C worlds");
    glob_t worlds;
    ck_assert_int_eq(glob(scratch("worlds/*.json"), 0, NULL, &worlds), 0);
    for (size_t i = 0; i < worlds.gl_pathc; i++) {
        output_of("kith check '%s'", worlds.gl_pathv[i]);
        carry_over_at_many_moments(engine_for((int)number_at(was, "rules")), worlds.gl_pathv[i]);
    }
    globfree(&worlds);
}

TEST(every_released_world_still_loads_and_carries_over_from_any_moment)
{
    with_each(carry_worlds_over);
}
