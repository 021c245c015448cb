/* A new stored world from a history: each record is copied as the replayer reads it, and the
 * replayed world gives the snapshots, landmarks and censuses. */
#include "storage/database/landmarks.h"
#include "storage/database/saved_landmarks.h"
#include "storage/database/snapshots.h"
#include "storage/transfer/transfer.h"

enum { SLICE = 20000 };

typedef struct {
    WorldHistory history;
    WorldHistory *source;
    Store *store;
    Replayer *replayer;
    Fixed until;
    int64_t inputs;
    SnapshotMark snapshot; /* The latest. */
} Import;

/* The snapshot is opened to learn how many inputs and events came before, which the line omits. */
static bool copy_epoch(Import *import, Record epoch, Fault *fault)
{
    Errors errors = {0};
    Sim *world = sim_open_checked((JsonText){epoch.text, epoch.size}, (SimOptions){0}, &errors);
    if (!world)
        return fault_from_errors(fault, FAULT_DAMAGED, "its epoch's snapshot", &errors);
    import->snapshot = snapshot_mark(world);
    epoch.at = import->snapshot.at;
    sim_close(world);
    if (import->inputs && import->inputs != epoch.at.inputs)
        return fault_set(fault, FAULT_DAMAGED, "its epoch does not follow from the inputs before");
    import->inputs = epoch.at.inputs;
    Sim *before = replayer_world(import->replayer);
    if (before && moment_equal(moment_of(before), epoch.at))
        snapshot_write_if_missing(import->store, before);
    store_write(import->store, &epoch);
    if (!before && replayer_rules_skipped(import->replayer) >= 0)
        landmarks_begin_at(import->store, epoch.at.t);
    return true;
}

static bool copy_record(Import *import, Record record, Fault *fault)
{
    if (record.kind == RECORD_BEGIN) {
        store_write(import->store, &record);
        return true;
    }
    if (record.at.t > import->until)
        return true;
    if (record.kind == RECORD_EPOCH)
        return copy_epoch(import, record, fault);
    if (record.kind == RECORD_INPUT && record.at.inputs != ++import->inputs)
        return fault_set(fault, FAULT_DIVERGED, "input %lld comes where input %lld should",
                         (long long)record.at.inputs, (long long)import->inputs);
    record.at.inputs = import->inputs;
    if (record.kind == RECORD_INPUT || (record.kind == RECORD_CHECK && !record.end))
        store_write(import->store, &record);
    return true;
}

static ReadResult copy_next(WorldHistory *history, Record *record, Fault *fault)
{
    Import *import = (Import *)history;
    ReadResult read = import->source->next(import->source, record, fault);
    if (read != READ_RECORD || copy_record(import, *record, fault))
        return read;
    fault->line = record->line;
    return READ_FAILED;
}

static void copy_close(WorldHistory *history)
{
    (void)history; /* The source stays the caller's. */
}

static bool keep_landmark(void *store, const KithEvent *event)
{
    Record landmark = record_landmark(event);
    store_write(store, &landmark);
    return true;
}

static void keep_census(void *store, Sim *world)
{
    record_census((Recorder){store_write, store}, world);
}

static bool save_progress(Import *import, Sim *world, Fault *fault)
{
    if (world && moment_before(import->snapshot.at, moment_of(world)) &&
        snapshot_due(import->snapshot, world, true)) {
        snapshot_write(import->store, world, false);
        import->snapshot = snapshot_mark(world);
    }
    bool saved = sql_commit(import->store, fault);
    sql_begin(import->store);
    return saved;
}

bool store_import(const char *path, WorldHistory *history, Fixed until,
                  void (*progress)(void *context, Sim *world), void *context, Fault *fault)
{
    Import import = {.history = {.next = copy_next, .close = copy_close},
                     .source = history,
                     .store = draft_open(path, 0, fault),
                     .until = until};
    if (!import.store)
        return false;
    EventTap tap = landmark_tap(keep_landmark, import.store);
    Replayer *replayer = import.replayer =
        replayer_open(&import.history, (SimOptions){.tap = &tap});
    replayer_observe(replayer, (ReplayObserver){.checked = keep_census, .context = import.store});
    ReplayResult result;
    while ((result = replayer_run(replayer, until, SLICE, fault)) == REPLAY_PAUSED &&
           save_progress(&import, replayer_world(replayer), fault))
        if (progress && replayer_world(replayer))
            progress(context, replayer_world(replayer));

    bool imported = result == REPLAY_REACHED || result == REPLAY_ENDED;
    if (imported) {
        draft_end_at(import.store, replayer_world(replayer));
        imported = draft_publish(import.store, fault);
    }
    replayer_close(replayer);
    if (imported)
        store_close(import.store);
    else
        draft_discard(import.store);
    return imported;
}
