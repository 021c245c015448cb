#include "core/base/luck.h"
#include "storage/database/snapshots.h"
#include "storage/journal/forked.h"
#include "tests/storage/served.h"
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

/* About 400 KB that does not compress. */
static void add_noise(StoredWorld *served)
{
    Stream stream = {1};
    for (int i = 0; i < 1000; i++) {
        Writer noise = {0};
        for (int word = 0; word < 50; word++)
            put_format(&noise, "%016llx", (unsigned long long)draw_bits(&stream));
        input(served, "keep", "{'key': 'k%d', 'value': '%s'}", i, writer_text(&noise));
        writer_free(&noise);
    }
}

TEST(a_forked_writer_sees_the_world_as_it_was)
{
    Sim *world = unstored(hamlet);
    Writer found = {0};
    sim_save(world, KITH_STATE, NULL, NULL);
    const char *expected = text_of("%s", sim_answer(world).at);
    ForkedSave forked;
    ck_assert(forked_start(&forked, KITH_STATE, world, &(Fault){0}));
    sim_advance(world, 1080 * MINUTE, 0);
    char piece[100];
    for (ssize_t size; (size = forked_read(&forked, piece, sizeof piece)) > 0;)
        put_bytes(&found, piece, (size_t)size);
    ck_assert(forked_finish(&forked));
    ck_assert_str_eq(writer_text(&found), expected);
    writer_free(&found);
}

static KithCode write_forever(Kith *kith, KithPart part, KithWrite *write, void *context)
{
    while (kith_save(kith, part, write, context) == KITH_OK) {
    }
    return KITH_REFUSED;
}

TEST(a_forked_writer_holds_no_descriptor_and_can_be_abandoned)
{
    int client[2];
    ck_assert_int_eq(pipe(client), 0);
    ForkedSave forked;
    ck_assert(forked_start(&forked, KITH_STATE,
                           &(Sim){&(Engine){.save = write_forever}, unstored("{}")->kith},
                           &(Fault){0}));
    char byte;
    ck_assert_int_eq(forked_read(&forked, &byte, 1), 1);
    close(client[1]);
    struct pollfd hang_up = {client[0], POLLIN};
    ck_assert_int_eq(poll(&hang_up, 1, 0), 1);
    ck_assert(!forked_finish(&forked));
}

static KithCode die_halfway(Kith *kith, KithPart part, KithWrite *write, void *context)
{
    kith_save(kith, part, write, context);
    _exit(3);
}

TEST(a_forked_writer_that_dies_is_not_taken_for_whole)
{
    ForkedSave forked;
    ck_assert(forked_start(&forked, KITH_STATE,
                           &(Sim){&(Engine){.save = die_halfway}, unstored("{}")->kith},
                           &(Fault){0}));
    for (char piece[100]; forked_read(&forked, piece, sizeof piece) > 0;) {
    }
    ck_assert(!forked_finish(&forked));
}

TEST(a_large_snapshot_is_stored_in_small_chunks)
{
    StoredWorld served;
    serve_new(&served);
    add_noise(&served);
    take_snapshot(&served);
    uint64_t hash = sim_hash(served.world);
    crash(&served);
    ck_assert_int_ge(query("SELECT count(*) FROM chunks WHERE owner = 1"), 3);
    ck_assert_int_eq(query("SELECT max(length(bytes)) FROM chunks"), 128 << 10);

    query("DELETE FROM inputs");
    serve_again(&served);
    ck_assert_uint_eq(sim_hash(served.world), hash);
    stop(&served);
}

TEST(a_snapshot_that_is_written_in_place_is_stored_whole)
{
    StoredWorld served;
    serve_new(&served);
    add_noise(&served);
    uint64_t hash = sim_hash(served.world);
    ck_assert(journal_snapshot(served.journal, served.world, true));
    while (journal_status(served.journal).snapshotting)
        usleep(200);
    crash(&served);
    ck_assert_int_eq(query("SELECT max(inputs) FROM snapshots"), 1000);
    serve_again(&served);
    ck_assert_uint_eq(sim_hash(served.world), hash);
    stop(&served);
}

TEST(the_chunks_of_an_unfinished_snapshot_are_swept_away)
{
    StoredWorld served;
    serve_new(&served);
    add_noise(&served);
    ck_assert(journal_snapshot(served.journal, served.world, false));
    crash(&served);
    query("DELETE FROM snapshots; INSERT INTO chunks VALUES (1, 99, x'00'), (7, 0, x'00')");

    serve_again(&served);
    take_snapshot(&served);
    crash(&served);
    ck_assert_int_eq(query("SELECT sum(length(bytes)) FROM chunks WHERE owner > 0"),
                     query("SELECT size FROM snapshots"));
}

TEST(snapshots_thin_with_age)
{
    StoredWorld served;
    serve_new(&served);
    for (int i = 0; i < 64; i++) {
        pass(&served, 10);
        take_snapshot(&served);
    }
    crash(&served);

    /* The last four, then the multiples of 2 within 8, of 4 within 16, of 8 within 32, of 16. */
    const int64_t ids[] = {16, 32, 40, 48, 52, 56, 58, 60, 61, 62, 63, 64};
    Store *reader = open_reader("world.db");
    Snapshots kept_ones = {0};
    ck_assert(store_snapshots(reader, &kept_ones, &(Fault){0}));
    ck_assert_uint_eq(kept_ones.count, 12);
    for (int i = 0; i < 12; i++)
        ck_assert_int_eq(kept_ones.at[i].at.t, (480 + 10 * ids[i]) * MINUTE);
    ck_assert_int_eq(query("SELECT count(DISTINCT owner) FROM chunks WHERE owner > 0"), 12);
    vec_free(&kept_ones);
    store_close(reader);
}

/* Ten people make the thresholds 63,500 and 120,000, and add 180 for each day. */
TEST(a_world_that_runs_flat_out_waits_longer_for_its_snapshot)
{
    Sim *world = unstored("{}");
    for (int i = 0; i < 10; i++)
        sim_input(world, NULL, "define",
                  dumped(parsed("{'people': [{'id': 'p%d', 'player': true}]}", i)));
    SnapshotMark last = snapshot_mark(world);
    last.at.t -= 352 * DAY;
    last.work -= 139;
    ck_assert(!snapshot_due(last, world, false));
    last.work--;
    ck_assert(snapshot_due(last, world, false));
    last.work -= 56499;
    ck_assert(!snapshot_due(last, world, true));
    last.work--;
    ck_assert(snapshot_due(last, world, true));
}
END_TEST

/* 60,000 + 2,000 * 5,000 + 4,000,000 */
TEST(a_large_world_that_runs_flat_out_does_not_wait_in_proportion)
{
    Sim world = {.status.people = 5000, .replay_work = 14059999};
    ck_assert(!snapshot_due((SnapshotMark){0}, &world, true));
    world.replay_work++;
    ck_assert(snapshot_due((SnapshotMark){0}, &world, true));
}

TEST(a_large_snapshot_puts_off_the_next)
{
    Sim *world = unstored("{}");
    SnapshotMark last = snapshot_mark(world);
    last.size = 1000;
    last.work -= 60999;
    ck_assert(!snapshot_due(last, world, false));
    last.work--;
    ck_assert(snapshot_due(last, world, false));
}

/* Reading 32 bytes of arguments is one unit of work, so 40 calls of 100 KB pass 60,000. */
TEST(a_few_costly_inputs_make_a_snapshot_due_and_as_many_reads_do_not)
{
    Sim *world = unstored("{}");
    SnapshotMark last = snapshot_mark(world);
    const char *nothing = text_of("%-100000s", "{}");
    const char *note = text_of("%-100000s", "{\"kind\": \"k\"}");
    for (int i = 0; i < 40; i++)
        ck_assert_int_eq(sim_look(world, NULL, "census", nothing), KITH_OK);
    ck_assert(!snapshot_due(last, world, false));
    for (int i = 0; i < 40; i++)
        ck_assert_int_eq(sim_input(world, NULL, "log", note), KITH_OK);
    ck_assert(snapshot_due(last, world, false));
}
END_TEST

TEST(a_snapshot_falls_due_as_work_builds_up)
{
    StoredWorld served;
    serve_new(&served);
    pass(&served, 1440);
    ck_assert(!journal_snapshot_due(served.journal, served.world, false));
    pass(&served, 400 * 1440);
    ck_assert(journal_snapshot_due(served.journal, served.world, false));
    take_snapshot(&served);
    ck_assert(!journal_snapshot_due(served.journal, served.world, false));
    stop(&served);
}

static void survives(const char *damage)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    take_snapshot(&served);
    writer_clear(&served.events);
    live_days(&served, 1);
    uint64_t hash = sim_hash(served.world);
    const char *second_day = text_of("%s", writer_text(&served.events));
    stop(&served);
    query(damage);

    serve_again(&served);
    ck_assert_uint_eq(sim_hash(served.world), hash);
    ck_assert_str_eq(writer_text(&served.events), second_day);
    char *notices = store_take_notices(served.store);
    assert_contains(notices, "skipped the snapshot at t = 3360");
    free(notices);
    stop(&served);

    serve_again(&served);
    ck_assert_ptr_null(store_take_notices(served.store));
    ck_assert_uint_eq(served.events.size, 0);
    stop(&served);
}

TEST(a_snapshot_with_a_wrong_checksum_is_skipped_and_replaced)
{
    survives("UPDATE chunks SET bytes = CAST(substr(bytes, 1, length(bytes) - 4) || x'01020304'"
             " AS BLOB) WHERE owner = 2");
}

TEST(a_snapshot_that_has_lost_a_chunk_is_skipped_and_replaced)
{
    survives("DELETE FROM chunks WHERE owner = 2");
}

TEST(a_snapshot_of_another_moment_is_skipped_and_replaced)
{
    survives(
        "UPDATE chunks SET bytes = (SELECT bytes FROM chunks WHERE owner = 1) WHERE owner = 2");
}
