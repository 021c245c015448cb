#include "storage/database/sql.h"
#include "tests/storage/served.h"

TEST(a_new_world_is_stored_with_its_source_speed_and_start)
{
    StoredWorld served;
    serve_new(&served);
    StoreInfo info = info_of("world.db");
    ck_assert_uint_eq(strlen(info.uid), 32);
    ck_assert_uint_eq(info.source, 77);
    ck_assert_double_eq(info.speed, 2);
    ck_assert_int_eq(info.mark.t, 480 * MINUTE);
    ck_assert_int_eq(info.rules, WORLD_RULES);
    stop(&served);
    ck_assert_str_eq(output_of("ls"), "world.db\n");
}

TEST(a_clean_stop_leaves_nothing_to_replay)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 2);
    uint64_t hash = sim_hash(served.world);
    stop(&served);

    serve_again(&served);
    ck_assert_uint_eq(sim_hash(served.world), hash);
    ck_assert_uint_eq(served.events.size, 0);
    stop(&served);
    ck_assert_int_eq(query("SELECT count(*) FROM snapshots"), 1);
}

TEST(after_a_crash_the_tail_gives_the_same_events_and_hash)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 2);
    take_snapshot(&served);
    writer_clear(&served.events);
    live_days(&served, 2);
    uint64_t hash = sim_hash(served.world);
    const char *tail = text_of("%s", writer_text(&served.events));
    StoreInfo before = info_of("world.db");
    input(&served, "fact", "{'key': 'never', 'value': 'submitted'}");
    crash(&served);

    serve_again(&served);
    ck_assert_uint_eq(sim_hash(served.world), hash);
    ck_assert_str_eq(writer_text(&served.events), tail);
    ck_assert_int_eq(served.world->status.inputs, 4);
    StoreInfo after = info_of("world.db");
    ck_assert_str_eq(after.uid, before.uid);
    stop(&served);
}

TEST(two_owners_cannot_share_a_file_under_any_name)
{
    StoredWorld served;
    serve_new(&served);
    output_of("ln -s world.db alias.db");
    Fault fault = {0};
    ck_assert_ptr_null(store_open(scratch("alias.db"), STORE_OWNER, &fault));
    ck_assert_int_eq(fault.kind, FAULT_OWNED);
    live_days(&served, 1);
    stop(&served);
}

TEST(a_name_that_is_taken_is_refused)
{
    StoredWorld served;
    serve_new(&served);
    Fault fault = {0};
    CreateOptions origin = {0};
    ck_assert_ptr_null(store_create(scratch("world.db"), origin, served.world, &fault));
    ck_assert_int_eq(fault.kind, FAULT_EXISTS);
    stop(&served);
    ck_assert_uint_eq(info_of("world.db").source, 77);
}

TEST(a_newer_format_is_refused_and_left_untouched)
{
    StoredWorld served;
    serve_new(&served);
    stop(&served);
    query(text_of("PRAGMA user_version = %d", STORE_FORMAT + 1));
    output_of("cp world.db before");
    for (StoreRole role = STORE_OWNER; role <= STORE_READER; role++) {
        Fault fault = {0};
        ck_assert_ptr_null(store_open(scratch("world.db"), role, &fault));
        ck_assert_int_eq(fault.kind, FAULT_TOO_NEW);
        assert_contains(fault.detail, text_of("format %d, and this kith reads up to %d",
                                              STORE_FORMAT + 1, STORE_FORMAT));
    }
    output_of("cmp world.db before");
}

TEST(a_file_that_is_not_a_world_is_refused_and_left_untouched)
{
    query("CREATE TABLE recipes (name)");
    output_of("echo 'not a database, but long enough to be looked at as one' > text.db;"
              "touch empty.db; cat *.db > before");
    for (const char **name = (const char *[]){"world.db", "text.db", "empty.db", NULL}; *name;
         name++) {
        Fault fault = {0};
        ck_assert_ptr_null(store_open(scratch(*name), STORE_OWNER, &fault));
        ck_assert_int_eq(fault.kind, FAULT_DAMAGED);
    }
    output_of("cat *.db | cmp - before");
}

TEST(trashed_worlds_of_one_name_are_all_kept_whole)
{
    for (int days = 1; days <= 2; days++) {
        StoredWorld served;
        serve_new(&served);
        Store *reader = open_reader("world.db");
        live_days(&served, days);
        Fault fault = {0};
        assert_ok(journal_close(served.journal, &fault) && store_trash(served.store, &fault),
                  fault);
        store_close(reader);
        sim_close(served.world);
        writer_free(&served.events);
        ck_assert(!file_exists("world.db"));
    }
    ck_assert_int_eq(info_of("trash/world.db").mark.inputs, 1);
    ck_assert_int_eq(info_of("trash/world-2.db").mark.inputs, 2);
}

TEST(a_world_name_is_short_and_plain)
{
    ck_assert(is_world_name("my-town_2"));
    ck_assert(is_world_name(text_of("%064d", 0)));
    ck_assert(!is_world_name(text_of("%065d", 0)));
    ck_assert(!is_world_name("") && !is_world_name("Town") && !is_world_name("../town"));
}

TEST(a_commit_fails_if_the_file_is_overwritten_during_it)
{
    StoredWorld served;
    serve_new(&served);
    stop(&served);
    Fault fault = {0};
    Store *store = store_open(scratch("world.db"), STORE_OWNER, &fault);
    assert_ok(store, fault);
    sql_begin(store);
    write_file("world.db", "something else");
    ck_assert(!sql_commit(store, &fault));
    assert_contains(fault.detail, "replaced while in use");
    store_close(store);
}
