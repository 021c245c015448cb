#include "core/base/luck.h"
#include "storage/formats/log.h"
#include "tests/storage/served.h"

static void reach(Replayer *replayer, Fixed t)
{
    Fault fault = {0};
    assert_ok(replayer_seek(replayer, target_at_time(t), &fault), fault);
    ReplayResult result;
    while ((result = replayer_run(replayer, t, 5, &fault)) == REPLAY_PAUSED) {
    }
    assert_ok(result == REPLAY_REACHED, fault);
}

TEST(any_past_moment_has_the_hash_that_the_live_world_had)
{
    enum { STEPS = 60 };
    StoredWorld served;
    serve_new(&served);
    Stream stream = {7};
    Fixed times[STEPS];
    uint64_t hashes[STEPS];
    for (int i = 0; i < STEPS; i++) {
        pass(&served, 120 * (1 + draw_index(&stream, 3))); /* Some fall on midnight. */
        for (uint32_t inputs = draw_index(&stream, 3); inputs > 0; inputs--) {
            if (draw_chance(&stream, 0.2))
                take_snapshot(&served);
            input(&served, "fact", "{'key': 'n', 'value': %d}", i);
        }
        times[i] = served.world->status.now;
        hashes[i] = sim_hash(served.world);
    }
    commit(&served);

    Store *reader = open_reader("world.db");
    Replayer *replayer = replayer_open(store_history(reader), (SimOptions){0});
    for (int visit = 0; visit < 2 * STEPS; visit++) {
        uint32_t i = visit < STEPS ? (uint32_t)visit : draw_index(&stream, STEPS);
        reach(replayer, times[i]);
        ck_assert_uint_eq(sim_hash(replayer_world(replayer)), hashes[i]);
    }
    replayer_close(replayer);
    store_close(reader);
    stop(&served);
}

TEST(old_events_are_regenerated_from_the_nearest_snapshot)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    take_snapshot(&served);
    int64_t at_snapshot = served.world->status.events;
    size_t first_day = served.events.size;
    live_days(&served, 1);

    Store *reader = open_reader("world.db");
    Writer events = {0};
    EventTap tap = tap_into(&events);
    Replayer *replayer = replayer_open(store_history(reader), (SimOptions){.tap = &tap});
    const int64_t cursors[] = {0, at_snapshot, at_snapshot - 1, at_snapshot + 1};
    for (int i = 0; i < 4; i++) {
        Fault fault = {0};
        writer_clear(&events);
        tap.query.after = 0;
        assert_ok(replayer_seek(replayer, target_after_event(cursors[i]), &fault), fault);
        assert_ok(replayer_run(replayer, NEVER, 0, &fault) == REPLAY_ENDED, fault);
        size_t skipped = cursors[i] >= at_snapshot ? first_day : 0;
        ck_assert_str_eq(writer_text(&events), writer_text(&served.events) + skipped);
    }
    writer_free(&events);
    replayer_close(replayer);
    store_close(reader);
    stop(&served);
}

TEST(scrubbing_forward_resumes_and_repeats_no_event)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 2);
    Store *reader = open_reader("world.db");
    Writer events = {0};
    EventTap tap = tap_into(&events);
    Replayer *replayer = replayer_open(store_history(reader), (SimOptions){.tap = &tap});
    for (int hour = 9; hour <= 56; hour++)
        reach(replayer, hour * HOUR);
    ck_assert_str_eq(writer_text(&events), writer_text(&served.events));
    ck_assert_int_eq(replayer_checks(replayer), 2);
    writer_free(&events);
    replayer_close(replayer);
    store_close(reader);
    stop(&served);
}

TEST(a_follower_goes_on_as_more_is_committed_and_no_further)
{
    StoredWorld served;
    serve_new(&served);
    Store *reader = open_reader("world.db");
    Replayer *replayer = replayer_open(store_history(reader), (SimOptions){0});
    for (int round = 0; round < 3; round++) {
        live_days(&served, 1);
        uint64_t committed = sim_hash(served.world);
        pass(&served, 1000);
        Fault fault = {0};
        assert_ok(replayer_run(replayer, NEVER, 0, &fault) == REPLAY_ENDED, fault);
        ck_assert_uint_eq(sim_hash(replayer_world(replayer)), committed);
    }
    replayer_close(replayer);
    store_close(reader);
    stop(&served);
}

static Fault resume_after(const char *damage)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 3);
    crash(&served);
    query(damage);
    Fault fault = {0};
    Store *store = store_open(scratch("world.db"), STORE_OWNER, &fault);
    ck_assert_ptr_null(store_resume(store, (SimOptions){0}, &fault));
    store_close(store);
    return fault;
}

TEST(a_restart_notices_a_changed_input)
{
    Fault fault = resume_after("UPDATE inputs SET args = replace(args, '1', '9') WHERE seq = 2");
    ck_assert_int_eq(fault.kind, FAULT_DIVERGED);
    assert_contains(fault.detail, "the first bad check is at t = 2880");
    assert_contains(fault.detail, "the last good check is at t = 1440");
}

TEST(a_restart_notices_a_lost_input)
{
    Fault fault = resume_after("DELETE FROM inputs WHERE seq = 3");
    ck_assert_int_eq(fault.kind, FAULT_DAMAGED);
    assert_contains(fault.detail, "lost input 3");
}

TEST(an_export_stops_at_the_check_that_it_is_given)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    Record end = record_check(served.world);
    end.text = text_of("%s", end.text);
    input(&served, "fact", "{'key': 'at', 'value': 'the same instant'}");
    live_days(&served, 1);

    Store *reader = open_reader("world.db");
    Fault fault = {0};
    Export *export = export_open(reader, &end, &fault);
    Writer log = {0};
    int lines = 0;
    while (export_next(export, &log, &fault) == READ_RECORD)
        lines++;
    ck_assert_int_eq(lines, 4); /* The world, an input, midnight and the end. */
    ck_assert_uint_eq(replayed_hash(writer_text(&log)), end.hash);
    writer_free(&log);
    export_close(export);
    store_close(reader);
    stop(&served);
}

TEST(a_copy_up_to_a_moment_is_a_world_of_its_own)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    uint64_t then = sim_hash(served.world);
    live_days(&served, 2);

    Store *reader = open_reader("world.db");
    WorldHistory *history = store_history(reader);
    Fault fault = {0};
    assert_ok(store_import(scratch("fork.db"), history, 1920 * MINUTE, NULL, NULL, &fault), fault);
    history->close(history);
    store_close(reader);
    stop(&served);

    StoreInfo fork = info_of("fork.db"), parent = info_of("world.db");
    ck_assert_str_ne(fork.uid, parent.uid);
    ck_assert_double_eq(fork.speed, 0);
    ck_assert_int_eq(fork.mark.inputs, 1);
    ck_assert_uint_eq(replayed_hash(exported("fork.db")), then);
}
