/* Rules whose engine this program lacks are played by storing the rules as 0, and spoiling the
 * checks. tests/storage/upgrade has real earlier rules. */
#include "storage/formats/log.h"
#include "tests/storage/served.h"
#include <stdlib.h>

static void make_older(void)
{
    query("UPDATE world SET rules = 0, first_rules = 0; UPDATE snapshots SET rules = 0;"
          "UPDATE checks SET hashes = '{\"hash\": \"0123456789abcdef\"}'");
}

static Fault seek(SeekTarget goal)
{
    Store *reader = open_reader("world.db");
    Replayer *replayer = replayer_open(store_history(reader), (SimOptions){0});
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
    WorldHistory *history = log_history(file);
    Fault fault = {0};
    assert_ok(store_import(scratch("copy.db"), history, NEVER, NULL, NULL, &fault), fault);
    history->close(history);
    fclose(file);
    ck_assert_str_eq(exported("copy.db"), log);
}

TEST(under_newer_rules_a_stopped_world_goes_on_from_its_latest_state)
{
    StoredWorld served;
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
    ck_assert(moment_equal(now.origin, old.mark));
    live_days(&served, 1);
    const char *next_event = text_of("{\"seq\":%lld,", (long long)old.mark.events + 1);
    ck_assert_int_eq(strncmp(writer_text(&served.events), next_event, strlen(next_event)), 0);
    uint64_t hash = sim_hash(served.world);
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
    StoredWorld served;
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

    ck_assert_int_eq(seek(target_at_time(epoch.t)).kind, FAULT_NONE);
    ck_assert_int_eq(seek(target_after_event(epoch.events)).kind, FAULT_NONE);
    ck_assert_int_eq(seek(target_at_time(epoch.t - 1)).kind, FAULT_GONE);
    Fault fault = seek(target_after_event(epoch.events - 1));
    ck_assert_int_eq(fault.kind, FAULT_GONE);
    assert_contains(fault.detail, text_of("rules 0, and this kith has rules %d", WORLD_RULES));
    assert_contains(fault.detail, "build from a full clone");
    ck_assert_int_eq(query("SELECT count() FROM snapshots WHERE rules = 0"), 1);
}

static void assert_refused_untouched(FaultKind kind)
{
    output_of("cp world.db before");
    Fault fault = {0};
    ck_assert_ptr_null(store_open(scratch("world.db"), STORE_OWNER, &fault));
    ck_assert_int_eq(fault.kind, kind);
    ck_assert_int_eq(shell("cmp world.db before").status, 0);
}

TEST(a_crashed_file_whose_engine_is_lacking_is_left_untouched)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    take_snapshot(&served);
    live_days(&served, 2);
    crash(&served);
    make_older();
    assert_refused_untouched(FAULT_GONE);
}

TEST(a_world_of_newer_rules_is_refused)
{
    StoredWorld served;
    serve_new(&served);
    stop(&served);
    query("UPDATE world SET rules = rules + 1");
    assert_refused_untouched(FAULT_TOO_NEW);
}

TEST(a_saved_game_begins_with_an_epoch)
{
    Sim *game = unstored(hamlet);
    sim_input(game, NULL, "fact", "{\"key\": \"saved\", \"value\": true}");
    sim_advance(game, 2480 * MINUTE, 0);
    StoredWorld served;
    serve_saved(&served, game);
    live_days(&served, 2);
    uint64_t hash = sim_hash(served.world);
    crash(&served);

    serve_again(&served);
    ck_assert_uint_eq(sim_hash(served.world), hash);
    stop(&served);
    Fault fault = seek(target_after_event(0));
    ck_assert_int_eq(fault.kind, FAULT_GONE);
    assert_contains(fault.detail, "saved game");

    const char *log = exported("world.db");
    assert_contains(log, "\n{\"seq\":2,");
    ck_assert_uint_eq(replayed_hash(log), hash);
    assert_imports_whole(log);
}
