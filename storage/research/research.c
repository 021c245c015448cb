#include "storage/research/research.h"

enum { SLICE = 5000 };

static WorldHistory *open_stored(void *store, Fault *fault)
{
    (void)fault;
    return store_history(store);
}

Archive store_archive(Store *store)
{
    return (Archive){open_stored, store};
}

bool archive_scan(Archive archive, Recorder take, Fixed *end, Fault *fault)
{
    WorldHistory *history = archive.open(archive.context, fault);
    if (!history)
        return false;
    Record record;
    ReadResult read;
    for (*end = 0; (read = history->next(history, &record, fault)) == READ_RECORD;) {
        *end = record.at.t > *end ? record.at.t : *end;
        if (take.take)
            take.take(take.context, &record);
        /* A world that is being served has more marks to come. */
        if (record.kind == RECORD_CLOCK)
            break;
    }
    history->close(history);
    return read != READ_FAILED || fault->kind == FAULT_CUT_SHORT;
}

ReplayResult replay_slice(Replayer *replayer, Fixed until, ProgressHook hook, Fault *fault)
{
    ReplayResult result = replayer_run(replayer, until, SLICE, fault);
    Sim *world = replayer_world(replayer);
    if (result == REPLAY_FAILED && fault->kind == FAULT_CUT_SHORT && world)
        return REPLAY_ENDED;
    if (result == REPLAY_PAUSED && world && !hook.go_on(hook.context, world->status.now)) {
        *fault = (Fault){0};
        return REPLAY_FAILED;
    }
    return result;
}

ReplayResult replay_to(Replayer *replayer, Fixed until, ProgressHook hook, Fault *fault)
{
    ReplayResult result;
    do
        result = replay_slice(replayer, until, hook, fault);
    while (result == REPLAY_PAUSED);
    return result;
}
