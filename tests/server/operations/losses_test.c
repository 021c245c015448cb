/* Files that are damaged after a crash, or taken away while they are served. */
#include "tests/server/operations/world_w.h"

#define LOST "kith_history_lost_total{world=\"w\"}"

/* Gives its uid. */
static const char *crash_after_30_inputs(void)
{
    Served *server = serve_w();
    const char *uid = uid_in(server);
    give_eggs(server, 30);
    server_kill(server);
    output_of("cp -r kith-data crashed");
    return uid;
}

static void assert_loss_is_told_once(const char *uid, const char *what, int inputs_left)
{
    assert_contains(failure_of(1, "kith verify w"), what);
    assert_contains(failure_of(1, "kith backup w $(mktemp -dp .)"), what);
    assert_contains(failure_of(1, "kith export w"), what);
    output_of("rm server.err");
    Served *server = serve_w();
    const char *new_uid = uid_in(server);
    ck_assert_str_ne(new_uid, uid);
    assert_near(inputs_in(server), inputs_left);
    assert_near(metric(server, LOST), 1);
    assert_contains(read_file("server.err"), "\"error\",\"event\":\"history_lost\"");
    assert_contains(read_file("server.err"), what);
    ck_assert(file_exists(text_of("kith-data/trash/w-damaged-%s.db", uid)));
    server_kill(server);

    server = serve_w();
    ck_assert_str_eq(uid_in(server), new_uid);
    assert_near(metric(server, LOST), 0);
    server_stop(server);
}

TEST(a_crash_alone_is_no_loss)
{
    const char *uid = crash_after_30_inputs();
    output_of("kith verify w && cmp crashed/w.db kith-data/w.db");
    Served *server = serve_w();
    ck_assert_str_eq(uid_in(server), uid);
    assert_near(inputs_in(server), 30);
    assert_near(metric(server, LOST), 0);
}

TEST(an_input_edited_after_a_crash_is_found)
{
    const char *uid = crash_after_30_inputs();
    run_sql("UPDATE inputs SET args = replace(args, '1', '9') WHERE seq = 7");
    assert_loss_is_told_once(uid, "do not match their checksum", 30);
}

TEST(a_damaged_or_missing_wal_is_found_and_kept)
{
    static const char *const spoilers[] = {
        "printf '\\252' | dd of=w.db-wal bs=1 seek=2000 conv=notrunc",
        "printf '\\252' | dd of=w.db-wal bs=1 seek=1 conv=notrunc",
        "truncate -s 1000 w.db-wal",
        "rm w.db-wal w.db-shm w.db-lock",
    };
    const char *uid = crash_after_30_inputs();
    for (size_t i = 0; i < sizeof spoilers / sizeof *spoilers; i++) {
        output_of("rm -rf kith-data damaged; cp -r crashed kith-data; (cd kith-data; %s);"
                  "cp -r kith-data damaged",
                  spoilers[i]);
        assert_loss_is_told_once(uid, "its last 30 commits are missing", 0);
        output_of("test ! -e damaged/w.db-wal || cmp damaged/w.db-wal kith-data/trash/*-wal");
    }
}

TEST(a_lost_commit_is_found_even_if_it_held_no_input)
{
    Served *server = serve_w();
    const char *uid = uid_in(server);
    give_eggs(server, 2);
    expect(201, server, "POST " W "/tokens", "{'role': 'viewer'}");
    server_kill(server);
    output_of("truncate -s -10 kith-data/w.db-wal");
    assert_loss_is_told_once(uid, "its last 1 commits are missing", 2);
}

TEST(a_database_that_is_gone_after_a_crash_is_reported_and_its_wal_kept)
{
    crash_after_30_inputs();
    for (int with_file = 0; with_file < 2; with_file++) {
        output_of("rm -r kith-data server.err; cp -r crashed kith-data; rm kith-data/w.db");
        Served *server = with_file ? serve_w() : serve("--speed 0");
        assert_contains(read_file("server.err"), "\"history_lost\",\"world\":\"w\"");
        if (with_file)
            assert_near(metric(server, LOST), 1);
        server_stop(server);
        output_of("cmp crashed/w.db-wal kith-data/trash/w.db-wal");
    }
}

TEST(files_taken_away_while_served_are_written_back_and_nothing_acknowledged_is_lost)
{
    static const char *const thefts[] = {
        "rm kith-data/w.db",          "rm kith-data/w.db-wal", "rm kith-data/w.db-shm",
        "mv kith-data/w.db moved.db", "rm -r kith-data",
    };
    Served *server = serve_w();
    const char *uid = uid_in(server);
    int acknowledged = 0;
    for (size_t i = 0; i < sizeof thefts / sizeof *thefts; i++) {
        give_eggs(server, 1);
        output_of(": >server.err; %s", thefts[i]);
        int status = http(server, "POST " W "/inputs/give", "{'id': 'bo', 'item': 'fig'}").status;
        acknowledged += 1 + (status == 200);
        await_log("is served again");
        server_kill(server);
        server = serve("--speed 0");
        ck_assert_str_eq(uid_in(server), uid);
        assert_near(inputs_in(server), acknowledged);
    }
    output_of("kith verify w && kith verify moved --data .");
}

TEST(a_file_removed_just_before_a_stop_is_written_back)
{
    Served *server = serve_w();
    give_eggs(server, 2);
    output_of("rm kith-data/w.db");
    server_stop(server);
    assert_contains(output_of("kith verify w"), "2 inputs");
}

TEST(a_file_replaced_while_served_is_a_loss)
{
    static const char *const swaps[] = {
        "cp backup.db new; mv new kith-data/w.db",
        "cp older.db new; mv new kith-data/w.db",
        "cp backup.db kith-data/w.db",
        "cp older.db kith-data/w.db",
    };
    Served *server = serve_w();
    give_eggs(server, 1);
    server_stop(server);
    output_of("cp kith-data/w.db older.db; kith backup w backup.db");
    server = serve_w();
    const char *uid = uid_in(server);
    /* Enough for several pages, or the write-ahead log would cover all that `cp` undoes. */
    give_eggs(server, 200);
    server_stop(server);
    output_of("cp kith-data/w.db newer.db");
    for (size_t i = 0; i < sizeof swaps / sizeof *swaps; i++) {
        output_of("rm -r kith-data/* server.err; cp newer.db kith-data/w.db");
        server = serve_w();
        give_eggs(server, 1);
        output_of("%s", swaps[i]);
        http(server, "PUT " W "/clock", "{'speed': 0.001}");
        await_log("history_lost");
        server_stop(server);
        server = serve_w();
        ck_assert_str_ne(uid_in(server), uid);
        assert_near(inputs_in(server), 1);
        server_stop(server);
        output_of("kith verify w");
        if (i < 2)
            assert_contains(output_of("kith verify w --data kith-data/trash"), "202 inputs");
    }
}

TEST(a_touched_or_checkpointed_file_is_served_on)
{
    Served *server = serve_w();
    give_eggs(server, 1);
    output_of("touch kith-data/w.db");
    give_eggs(server, 1);
    run_sql("PRAGMA wal_checkpoint(TRUNCATE)");
    give_eggs(server, 1);
    assert_near(metric(server, LOST), 0);
}

TEST(a_second_server_is_refused_even_without_the_lock_file)
{
    Served *server = serve_w();
    output_of("rm kith-data/w.db-lock");
    assert_contains(failure_of(2, "timeout 20 kith serve --listen 127.0.0.1:0"), "in use");
    give_eggs(server, 1);
}
