/* kith verify and kith backup, and a server that meets damage. */
#include "tests/server/operations/world_w.h"

static void live_a_day(const Served *server)
{
    expect(200, server, "POST " W "/inputs/give", "{'id': 'ann', 'item': 'egg'}");
    expect(200, server, "POST " W "/advance", "{'minutes': 1440}");
}

static const char *hash_in(const Served *server)
{
    return text_at(fetch(server, W "/looks/hash"), "result");
}

/* Three days from t = 60, each with an input at its start and a snapshot at its end. */
static void store_three_days(void)
{
    write_file("w.json", "{'start': 60, 'people': [{'id': 'ann'}]}");
    for (int day = 0; day < 3; day++) {
        Served *server = serve_w();
        live_a_day(server);
        server_stop(server);
    }
}

static void spoil_snapshot(int id)
{
    run_sql(text_of("UPDATE chunks SET bytes = CAST(substr(bytes, 1, length(bytes) - 4) ||"
                    " x'01020304' AS BLOB) WHERE owner = %d",
                    id));
}

TEST(a_sound_world_verifies_untouched_and_also_while_it_is_served)
{
    store_three_days();
    output_of("cp kith-data/w.db before");
    ck_assert_str_eq(
        output_of("kith verify w"),
        "Replayed from its beginning to t = 4380: 3 inputs, 3 checks and 3 snapshots.\n"
        "It is sound.\n");
    output_of("cmp kith-data/w.db before");
    live_a_day(serve_w());
    assert_contains(output_of("kith verify w"), "t = 5820: 4 inputs, 4 checks and 3 snapshots");
    assert_contains(failure_of(2, "kith verify w --repair"), "in use");
    assert_contains(failure_of(2, "kith verify ww"), "did you mean \"w\"");
}

TEST(a_saved_game_is_verified_from_its_epoch)
{
    store_three_days();
    Served *server = serve_w();
    output_of("curl -sf %s" W "/save | curl -sf -T - %s/v1/worlds/copy", server->url, server->url);
    expect(200, server, "POST /v1/worlds/copy/advance", "{'minutes': 1440}");
    server_stop(server);
    assert_contains(output_of("kith verify copy"),
                    "from its epoch at t = 4380 to t = 5820: 0 inputs, 1 check and 1 snapshot.");
}

TEST(a_damaged_snapshot_is_found_and_rebuilt_from_the_log)
{
    store_three_days();
    spoil_snapshot(2);
    Outcome found = shell("kith verify w");
    ck_assert_int_eq(found.status, 1);
    assert_contains(found.out, "The snapshot at t = 2940 is bad");
    assert_contains(found.out, "checksum");
    assert_contains(output_of("kith verify w --repair"), "1 snapshot rebuilt");
    assert_contains(output_of("kith verify w"), "3 snapshots.\nIt is sound.");
}

TEST(a_server_goes_on_past_a_damaged_snapshot_and_says_so)
{
    store_three_days();
    Served *server = serve_w();
    const char *hash = hash_in(server), *events = dumped(fetch(server, W "/events?after=0"));
    server_stop(server);
    spoil_snapshot(3);
    spoil_snapshot(2);
    server = serve_w();
    ck_assert_str_eq(hash_in(server), hash);
    ck_assert_str_eq(dumped(fetch(server, W "/events?after=0")), events);
    assert_contains(read_file("server.err"), "skipped the snapshot at t = 4380");
}

TEST(verifying_finds_what_a_restart_would_not_reach)
{
    static const char *const cases[][2] = {
        {"UPDATE inputs SET args = replace(args, 'egg', 'fig') WHERE seq = 1", "t = 1440"},
        {"DELETE FROM inputs WHERE seq = 2", "lost input 2"},
        {"UPDATE chunks SET bytes = substr(bytes, 1, 40) WHERE owner = 0", "its definition"},
        {"UPDATE snapshots SET inputs = 9 WHERE id = 3", "a moment that never was"},
        {"UPDATE clock SET events = events + 1", "its last event"},
        {"UPDATE clock SET hashes = '{\"hash\": \"0123456789abcdef\"}'", "its last hash"},
    };
    store_three_days();
    output_of("cp kith-data/w.db sound");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        output_of("cp sound kith-data/w.db");
        run_sql(cases[i][0]);
        assert_contains(failure_of(1, "kith verify w"), cases[i][1]);
    }
    /* The sixth page holds idempotency keys, which no replay reads. */
    output_of("cp sound kith-data/w.db; dd if=/dev/zero of=kith-data/w.db bs=4096 seek=5 count=1 "
              "conv=notrunc");
    failure_of(1, "kith verify w");
    output_of("echo not a world > kith-data/w.db");
    failure_of(1, "kith verify w");
}

TEST(a_backup_of_a_served_world_holds_all_that_was_acknowledged)
{
    store_three_days();
    Served *server = serve_w();
    live_a_day(server);
    const char *hash = hash_in(server), *uid = text_at(fetch(server, W), "uid");
    output_of("kith backup w safe/monday/");
    live_a_day(server);
    ck_assert_str_eq(output_of("ls safe/monday"), "w.db\n");
    assert_contains(output_of("kith verify w --data safe/monday"), "4 inputs");

    Served *restored_one = serve("--data safe/monday");
    ck_assert_str_eq(hash_in(restored_one), hash);
    ck_assert_str_ne(text_at(fetch(restored_one, W), "uid"), uid);
    live_a_day(restored_one);
    ck_assert_str_eq(hash_in(restored_one), hash_in(server));
}

TEST(backups_taken_while_inputs_pour_in_are_each_sound)
{
    write_file("w.json", "{'people': [{'id': 'ann'}]}");
    Served *server = serve("w.json --speed 20000");
    output_of("curl -sf '%s" W
              "/inputs/give?#[1-400]' -d '{\"id\": \"ann\", \"item\": \"egg\"}' >answers &"
              "set -e; for n in 1 2 3 4; do kith backup w copies/w$n.db; done; wait $!;"
              "for n in 1 2 3 4; do kith verify w$n --data copies; done",
              server->url);
    assert_near(number_at(fetch(server, W), "inputs"), 400);
}

TEST(a_backup_overwrites_nothing_and_leaves_nothing_if_it_fails)
{
    store_three_days();
    output_of("cp kith-data/w.db before; mkdir safe");
    assert_contains(failure_of(2, "kith backup w kith-data"), "already");
    assert_contains(failure_of(2, "kith backup w before"), "already");
    failure_of(2, "kith backup w -");
    failure_of(2, "trap '' XFSZ; ulimit -f 33; kith backup w safe");
    ck_assert_str_eq(output_of("ls safe; cmp kith-data/w.db before"), "");
}

TEST(a_damaged_epoch_or_definition_costs_no_input_and_export_and_backup_name_it)
{
    write_file("w.json", "{'start': 60, 'people': [{'id': 'ann'}]}");
    Served *server = serve_w();
    output_of("curl -sf %s" W "/save | curl -sf -T - '%s" W "?replace=true'", server->url,
              server->url);
    give_eggs(server, 3);
    server_stop(server);
    output_of("cp kith-data/w.db sound");
    static const char *const damage[] = {"its definition is damaged",
                                         "the snapshot of its epoch at t = 60 is damaged"};
    for (int owner = 0; owner < 2; owner++) {
        output_of("cp sound kith-data/w.db");
        spoil_snapshot(owner);
        assert_contains(failure_of(1, "kith export w >log"), damage[owner]);
        ck_assert_str_eq(output_of("grep -c '^{\"seq\"' log"), "3\n");
        assert_contains(failure_of(1, "kith backup w copy%d.db", owner), damage[owner]);
        ck_assert(file_exists(text_of("copy%d.db", owner)));
    }
    output_of("cp sound kith-data/w.db");
    spoil_snapshot(2);
    assert_contains(failure_of(1, "kith backup w copy2.db"), "--repair");
    output_of("kith export w");
}

static void make_format_1(void)
{
    run_sql("ALTER TABLE clock DROP commits; ALTER TABLE clock DROP checksum;"
            "DROP TABLE index_blocks; DROP TABLE index_people; ALTER TABLE world DROP "
            "landmarks_since; PRAGMA user_version = 1");
}

TEST(a_file_of_format_1_is_read_as_it_is_and_migrated_when_served)
{
    store_three_days();
    const char *log = output_of("kith export w");
    make_format_1();
    output_of("cp kith-data/w.db before");
    ck_assert_str_eq(output_of("kith export w"), log);
    output_of("kith verify w && kith backup w safe/ && cmp kith-data/w.db before");
    /* The format is the last byte of the header's user_version. */
    ck_assert_str_eq(output_of("od -An -tu1 -j63 -N1 safe/w.db | tr -d ' '"), "1\n");

    Served *server = serve_w();
    const char *uid = uid_in(server);
    give_eggs(server, 1);
    server_kill(server);
    assert_contains(output_of("kith verify w"), "4 inputs");
    ck_assert_str_eq(uid_in(serve_w()), uid);
}
