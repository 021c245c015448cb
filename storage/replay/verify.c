/* Verifying replays the history, with an extra clock mark at each snapshot's moment. When the
 * replayer asks for the record after that mark, we compare its world with the snapshot. */
#include "storage/replay/verify.h"
#include "storage/base/files.h"

#include "storage/database/snapshots.h"
#include "storage/replay/stored_history.h"
#include <stdlib.h>
#include <string.h>

#include "storage/database/integrity.h"

enum { SLICE = 20000 };

typedef struct {
    WorldHistory history;
    WorldHistory *source;
    Store *store;
    Replayer *replayer;
    VerifyOptions options;
    VerifyReport *report;

    Snapshots snapshots; /* Those yet to be compared, oldest first. */
    bool at_snapshot;
    Record held; /* The source's next. */
    bool holding;
    int64_t inputs; /* Given so far. */
    int rules;      /* Of the records being given. */
    Writer mark_hashes;
} Verifier;

static bool check_structure(Store *store, Fault *fault)
{
    sqlite3_stmt *row = sql_rows(store, "PRAGMA integrity_check(1)", "");
    if (row && strcmp(column_text(row, 0), "ok") != 0)
        fault_set(&store->fault, FAULT_DAMAGED, "the file is damaged: %s", column_text(row, 0));
    sql_done(row);
    return sql_ok(store, fault);
}

/* A server may thin a snapshot away at any time. */
static bool is_still_listed(Store *store, const SnapshotInfo *snapshot)
{
    sqlite3_stmt *row = sql_rows(store, "SELECT 1 FROM snapshots WHERE id = ?", "i", snapshot->id);
    sql_done(row);
    return row;
}

static bool holds_world(Store *store, const SnapshotInfo *snapshot, Sim *world, Fault *why)
{
    Sim *restored = snapshot_restore(store, snapshot, world->engine, (SimOptions){0}, why);
    bool same =
        restored && (sim_hash(restored) == sim_hash(world) ||
                     fault_set(why, FAULT_DAMAGED, "it is not the state that the log gives"));
    sim_close(restored);
    return same;
}

static bool compare_snapshot(Verifier *verifier, const SnapshotInfo *snapshot, Fault *fault)
{
    Store *store = verifier->store;
    Sim *world = replayer_world(verifier->replayer);
    Fault why = {0};
    verifier->report->snapshots++;
    if (holds_world(store, snapshot, world, &why) || !is_still_listed(store, snapshot))
        return sql_ok(store, fault);
    if (why.kind != FAULT_DAMAGED) {
        *fault = why;
        return false;
    }
    verifier->report->bad_snapshots++;
    if (verifier->options.bad_snapshot)
        verifier->options.bad_snapshot(verifier->options.context, snapshot, why.detail);
    if (!verifier->options.repair)
        return true;
    sql_begin(store);
    snapshot_rewrite(store, snapshot->id, world);
    return sql_commit(store, fault);
}

static bool snapshot_comes_first(const Verifier *verifier)
{
    const Record *next = &verifier->held;
    bool from_saved_game = next->kind == RECORD_EPOCH && next->rules == verifier->rules;
    if (!verifier->snapshots.count || next->kind == RECORD_BEGIN || from_saved_game)
        return false;
    const SnapshotInfo *snapshot = verifier->snapshots.at;
    return snapshot->rules == verifier->rules && snapshot->at.inputs == verifier->inputs &&
           snapshot->at.t <= next->at.t;
}

static ReadResult verifier_next(WorldHistory *history, Record *record, Fault *fault)
{
    Verifier *verifier = (Verifier *)history;
    if (verifier->at_snapshot) {
        if (!compare_snapshot(verifier, &verifier->snapshots.at[0], fault))
            return READ_FAILED;
        vec_remove(&verifier->snapshots, 0);
    }
    if (!verifier->holding) {
        ReadResult read = verifier->source->next(verifier->source, &verifier->held, fault);
        if (read != READ_RECORD)
            return read;
    }
    verifier->holding = verifier->at_snapshot = snapshot_comes_first(verifier);
    *record =
        verifier->holding ? (Record){RECORD_CLOCK, verifier->snapshots.at[0].at} : verifier->held;
    if (record->kind == RECORD_INPUT || record->kind == RECORD_EPOCH)
        verifier->inputs = record->at.inputs;
    if (record->kind == RECORD_BEGIN || record->kind == RECORD_EPOCH)
        verifier->rules = record->rules;
    return READ_RECORD;
}

static void verifier_close(WorldHistory *history)
{
    Verifier *verifier = (Verifier *)history;
    verifier->source->close(verifier->source);
}

static bool check_end(const Verifier *verifier, const Record *end, Fault *fault)
{
    Sim *world = replayer_world(verifier->replayer);
    if (!moment_equal(moment_of(world), end->at))
        return fault_set(fault, FAULT_DIVERGED, "replaying it does not lead to its last event");
    if (end->hash && sim_hash(world) != end->hash)
        return fault_set(fault, FAULT_DIVERGED, "replaying it does not lead to its last hash");
    if (verifier->snapshots.count)
        return fault_set(fault, FAULT_DAMAGED, "it lists a snapshot for a moment that never was");
    return true;
}

static bool replay(Verifier *verifier, const Record *end, Fault *fault)
{
    verifier->source = store_history_until(verifier->store, end->at, INT32_MAX);
    Replayer *replayer = verifier->replayer = replayer_open(&verifier->history, (SimOptions){0});
    ReplayResult result;
    while ((result = replayer_run(replayer, NEVER, SLICE, fault)) == REPLAY_PAUSED)
        if (verifier->options.progress && replayer_world(replayer))
            verifier->options.progress(verifier->options.context, replayer_world(replayer));
    bool sound = result == REPLAY_ENDED && check_end(verifier, end, fault);
    verifier->report->checks = replayer_checks(replayer);
    replayer_close(replayer);
    return sound;
}

/* In one transaction, so that the mark and the snapshots agree. */
static bool read_extent(Verifier *verifier, Record *end, Fault *fault)
{
    Store *store = verifier->store;
    StoreInfo info = {0};
    sql_begin(store);
    bool read =
        store_info(store, &info, fault) && store_snapshots(store, &verifier->snapshots, fault);
    if (read && !store_read_mark_hashes(store, end, &verifier->mark_hashes))
        *end = (Record){.at = info.mark};
    if (!sql_commit(store, fault) || !read)
        return false;
    for (uint32_t i = verifier->snapshots.count; i-- > 0;)
        if (verifier->snapshots.at[i].epoch || !engine_for(verifier->snapshots.at[i].rules))
            vec_remove(&verifier->snapshots, i);
    *verifier->report = (VerifyReport){info.origin, info.mark};
    return engine_for(info.rules) || fault_for_rules(fault, info.rules);
}

bool store_verify(Store *store, VerifyOptions options, VerifyReport *report, Fault *fault)
{
    Verifier verifier = {.history = {.next = verifier_next, .close = verifier_close},
                         .store = store,
                         .options = options,
                         .report = report};
    Record end;
    bool sound = check_structure(store, fault) && read_extent(&verifier, &end, fault) &&
                 replay(&verifier, &end, fault) && store_check_history(store, fault);
    vec_free(&verifier.snapshots);
    writer_free(&verifier.mark_hashes);
    return sound;
}
