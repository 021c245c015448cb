/* A new stored world from a history: each record is copied as the replayer reads it, and the
 * replayed world gives the snapshots, landmarks and censuses. */
#include "storage/database/landmarks.h"
#include "storage/snapshot/snapshot.h"
#include "storage/snapshot/trial.h"
#include "storage/transfer/transfer.h"

enum { SLICE = 20000 };

typedef struct {
    History history;
    History *source;
    Store *store;
    Fixed until;
    int64_t inputs;
    Moment snapshot; /* The latest. */
} Copy;

/* A log's line does not say how many inputs and events came before. */
static bool copy_epoch(Copy *copy, Record epoch, Fault *fault)
{
    Errors errors = {0};
    World *world = saved_game_restore(epoch.text, epoch.size, (Sink){0}, &errors);
    if (!world)
        return fault_from_errors(fault, FAULT_DAMAGED, "its epoch's snapshot", &errors);
    copy->snapshot = epoch.at = moment_of(world);
    world_free(world);
    if (copy->inputs && copy->inputs != epoch.at.inputs)
        return fault_set(fault, FAULT_DAMAGED, "its epoch does not follow from the inputs before");
    copy->inputs = epoch.at.inputs;
    store_write(copy->store, &epoch);
    return true;
}

static bool copy_record(Copy *copy, Record record, Fault *fault)
{
    if (record.kind == RECORD_BEGIN) {
        store_write(copy->store, &record);
        return true;
    }
    if (record.at.t > copy->until)
        return true;
    if (record.kind == RECORD_EPOCH)
        return copy_epoch(copy, record, fault);
    if (record.kind == RECORD_INPUT && record.at.inputs != ++copy->inputs)
        return fault_set(fault, FAULT_DIVERGED, "input %lld comes where input %lld should",
                         (long long)record.at.inputs, (long long)copy->inputs);
    record.at.inputs = copy->inputs;
    if (record.kind == RECORD_INPUT || (record.kind == RECORD_CHECK && !record.end))
        store_write(copy->store, &record);
    return true;
}

static ReadResult copy_next(History *history, Record *record, Fault *fault)
{
    Copy *copy = (Copy *)history;
    ReadResult read = copy->source->next(copy->source, record, fault);
    if (read != READ_RECORD || copy_record(copy, *record, fault))
        return read;
    fault->line = record->line;
    return READ_FAILED;
}

static void copy_close(History *history)
{
    (void)history; /* The source stays the caller's. */
}

static void keep_landmark(void *store, const World *world, const Event *event)
{
    Record landmark = record_landmark(event);
    if (event_is_landmark(world, event))
        store_write(store, &landmark);
}

static void keep_census(void *store, const World *world)
{
    record_census((Recorder){store_write, store}, world);
}

static bool save_progress(Copy *copy, const World *world, Fault *fault)
{
    if (world && snapshot_due(copy->snapshot, world, true)) {
        snapshot_write(copy->store, world, false);
        copy->snapshot = moment_of(world);
    }
    bool saved = sql_commit(copy->store, fault);
    sql_begin(copy->store);
    return saved;
}

static void finish(Copy *copy, const World *world)
{
    if (!moment_equal(copy->snapshot, moment_of(world)))
        snapshot_write(copy->store, world, false);
    store_write_mark(copy->store, world, 0);
    store_write_resting(copy->store, world);
}

bool store_import(const char *path, History *history, Fixed until,
                  void (*progress)(void *context, const World *world), void *context, Fault *fault)
{
    Copy copy = {.history = {.next = copy_next, .close = copy_close},
                 .source = history,
                 .store = draft_open(path, 0, fault),
                 .until = until};
    if (!copy.store)
        return false;
    Replayer *replayer = replayer_open(&copy.history, (Sink){keep_landmark, copy.store});
    replayer_observe(replayer, keep_census, copy.store);
    ReplayResult result;
    while ((result = replayer_run(replayer, until, SLICE, fault)) == REPLAY_PAUSED &&
           save_progress(&copy, replayer_world(replayer), fault))
        if (progress && replayer_world(replayer))
            progress(context, replayer_world(replayer));

    bool imported = result == REPLAY_REACHED || result == REPLAY_ENDED;
    if (imported) {
        finish(&copy, replayer_world(replayer));
        imported = draft_publish(copy.store, fault);
    }
    replayer_close(replayer);
    if (imported)
        store_close(copy.store);
    else
        draft_discard(copy.store);
    return imported;
}
