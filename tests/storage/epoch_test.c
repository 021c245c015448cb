/* An older release is played by lowering the stored rules, and spoiling the checks that it made. */
#include "storage/transfer/log.h"
#include "tests/storage/served.h"
#include <stdlib.h>

static void make_older(void)
{
    query("UPDATE world SET rules = rules - 1, first_rules = first_rules - 1;"
          "UPDATE snapshots SET rules = rules - 1;"
          "UPDATE checks SET hashes = '{\"hash\": \"0123456789abcdef\"}'");
}

static Fault seek(Goal goal)
{
    Store *reader = open_reader("world.db");
    Replayer *replayer = replayer_open(store_history(reader), (Sink){0});
    Fault fault = {0};
    if (replayer_seek(replayer, goal, &fault))
        replayer_run(replayer, NEVER, 0, &fault);
    replayer_close(replayer);
    store_close(reader);
    return fault;
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_imports_whole(const char *log)
{
    FILE *file = fmemopen((char *)log, strlen(log), "r");
    History *history = log_history(file);
    Fault fault = {0};
    assert_ok(store_import(scratch("copy.db"), history, NEVER, NULL, NULL, &fault), fault);
    history->close(history);
    fclose(file);
    ck_assert_str_eq(exported("copy.db"), log);
}

TEST(under_newer_rules_a_stopped_world_goes_on_from_its_latest_state)
{
    Served served;
    serve_new(&served);
    live_days(&served, 2);
    stop(&served);
    make_older();
    StoreInfo old = info_of("world.db");

    serve_again(&served);
    ck_assert(moment_equal(moment_of(served.world), old.mark));
    StoreInfo now = info_of("world.db");
    ck_assert_str_eq(now.uid, old.uid);
    ck_assert_int_eq(now.rules, WORLD_RULES);
    ck_assert(moment_equal(now.epoch, old.mark));
    live_days(&served, 1);
    const char *next_event = text_of("{\"seq\":%lld,", (long long)old.mark.events + 1);
    ck_assert_int_eq(strncmp(writer_text(&served.events), next_event, strlen(next_event)), 0);
    uint64_t hash = hash_of(served.world);
    stop(&served);
    ck_assert_str_eq(output_of("ls"), "world.db\n");

    const char *log = exported("world.db");
    ck_assert_int_eq(count_of(log, "\"method\":\"fact\""), 3);
    assert_contains(log, text_of("\n{\"t\":3360,\"rules\":%d,\"snapshot\":", WORLD_RULES));
    ck_assert_uint_eq(replayed_hash(log), hash);
    assert_imports_whole(log);
}

TEST(an_earlier_epoch_cannot_be_regenerated_and_names_both_rules)
{
    Served served;
    serve_new(&served);
    live_days(&served, 1);
    stop(&served);
    make_older();
    serve_again(&served);
    Moment epoch = moment_of(served.world);
    for (int i = 0; i < 8; i++) {
        live_days(&served, 1);
        take_snapshot(&served);
    }
    stop(&served);

    ck_assert_int_eq(seek(goal_at_time(epoch.t)).kind, FAULT_NONE);
    ck_assert_int_eq(seek(goal_after_event(epoch.events)).kind, FAULT_NONE);
    ck_assert_int_eq(seek(goal_at_time(epoch.t - 1)).kind, FAULT_GONE);
    Fault fault = seek(goal_after_event(epoch.events - 1));
    ck_assert_int_eq(fault.kind, FAULT_GONE);
    assert_contains(fault.detail,
                    text_of("rules %d, and this kith has rules %d", WORLD_RULES - 1, WORLD_RULES));
}

static void upgrades_after_a_crash(bool with_snapshot)
{
    Served served;
    serve_new(&served);
    live_days(&served, 1);
    if (with_snapshot)
        take_snapshot(&served);
    live_days(&served, 2);
    uint64_t hash = hash_of(served.world);
    crash(&served);
    make_older();
    StoreInfo old = info_of("world.db");

    serve_again(&served);
    ck_assert_uint_eq(hash_of(served.world), hash);
    crash(&served);
    StoreInfo now = info_of("world.db");
    ck_assert_str_ne(now.uid, old.uid);
    ck_assert_int_eq(now.epoch.t, (with_snapshot ? 1920 : 480) * MINUTE);
    ck_assert_int_eq(query("SELECT count(*) FROM inputs"), 3);
    ck_assert_uint_eq(replayed_hash(exported("world.db")), hash);

    StoreInfo copy = info_of(text_of("world.db.rules-%d.%s", WORLD_RULES - 1, old.uid));
    ck_assert_str_eq(copy.uid, old.uid);
    ck_assert_int_eq(copy.rules, WORLD_RULES - 1);
    ck_assert(moment_equal(copy.mark, old.mark));
}

TEST(a_crashed_older_release_is_copied_rerun_and_given_a_new_uid)
{
    upgrades_after_a_crash(true);
}

TEST(so_is_one_that_never_took_a_snapshot)
{
    upgrades_after_a_crash(false);
}

TEST(an_input_that_newer_rules_refuse_is_kept_and_the_rest_keep_their_numbers)
{
    Served served;
    serve_new(&served);
    live_days(&served, 3);
    crash(&served);
    make_older();
    query("UPDATE inputs SET method = 'withdrawn' WHERE seq = 2");

    serve_again(&served);
    ck_assert_int_eq(world_input_count(served.world), 3);
    assert_near(eval_number(served.world, NULL, NULL, "fact:day"), 2);
    char *notices = store_take_notices(served.store);
    assert_contains(notices, "input 2 is refused");
    free(notices);
    live_days(&served, 1);
    uint64_t hash = hash_of(served.world);
    crash(&served);

    const char *log = exported("world.db");
    assert_contains(log, "{\"seq\":2,\"t\":2520,\"method\":\"withdrawn\"");
    assert_contains(log, "{\"seq\":3,\"t\":3960,\"method\":\"fact\"");
    assert_contains(log, "{\"seq\":4,\"t\":5400,\"method\":\"fact\"");
    ck_assert_int_eq(info_of("world.db").epoch.t, 4800 * MINUTE);
    ck_assert_uint_eq(replayed_hash(log), hash);
    assert_imports_whole(log);
    serve_again(&served);
    ck_assert_uint_eq(hash_of(served.world), hash);
    stop(&served);
}

TEST(a_world_of_newer_rules_is_refused)
{
    Served served;
    serve_new(&served);
    stop(&served);
    query("UPDATE world SET rules = rules + 1");
    output_of("cp world.db before");
    Fault fault = {0};
    Store *store = store_open(scratch("world.db"), STORE_OWNER, &fault);
    ck_assert_ptr_null(store_resume(store, (Sink){0}, &fault));
    ck_assert_int_eq(fault.kind, FAULT_TOO_NEW);
    store_close(store);
    output_of("cmp world.db before");
}

TEST(a_saved_game_begins_with_an_epoch)
{
    World *game = given("%s", hamlet);
    submit(game, "fact", "{'key': 'saved', 'value': true}");
    advance(game, 2000);
    Served served;
    serve_saved(&served, game);
    live_days(&served, 2);
    uint64_t hash = hash_of(served.world);
    crash(&served);

    serve_again(&served);
    ck_assert_uint_eq(hash_of(served.world), hash);
    stop(&served);
    Fault fault = seek(goal_after_event(0));
    ck_assert_int_eq(fault.kind, FAULT_GONE);
    assert_contains(fault.detail, "saved game");

    const char *log = exported("world.db");
    assert_contains(log, "\n{\"seq\":2,");
    ck_assert_uint_eq(replayed_hash(log), hash);
    assert_imports_whole(log);
}
