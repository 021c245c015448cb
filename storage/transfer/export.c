#include "core/base/memory.h"
#include "storage/database/sql.h"
#include "storage/replay/stored_history.h"
#include "storage/transfer/log.h"
#include "storage/transfer/transfer.h"
#include <stdlib.h>

struct Export {
    History *history;
    Record end;
    /* Why there is no hash to end with. The inputs are still written, since they are what cannot
     * be had again, and the failure comes last. */
    Fault endless;
    bool ended;
};

static bool replay_to(Store *store, Moment mark, Record *end, Fault *fault)
{
    Replayer *replayer = replayer_open(store_history_as(store, (Reading){.end = &mark}), (Sink){0});
    bool replayed = replayer_seek(replayer, goal_at_time(NEVER), fault) &&
                    replayer_run(replayer, NEVER, 0, fault) == REPLAY_ENDED;
    if (replayed)
        *end = record_check(replayer_world(replayer));
    replayer_close(replayer);
    return replayed;
}

static bool find_end(Store *store, Export *export, Fault *fault)
{
    if (store_read_resting(store, &export->end))
        return true;
    StoreInfo info;
    if (!sql_ok(store, fault) || !store_info(store, &info, fault))
        return false;
    export->end.at = info.mark;
    replay_to(store, info.mark, &export->end, &export->endless);
    return true;
}

Export *export_open(Store *store, const Record *end, Fault *fault)
{
    Export *export = mem_new(sizeof *export);
    if (end) {
        export->end = *end;
    } else if (!find_end(store, export, fault)) {
        free(export);
        return NULL;
    }
    export->end.end = true;
    export->history = store_history_as(store, (Reading){.end = &export->end.at});
    return export;
}

ReadResult export_next(Export *export, Writer *out, Fault *fault)
{
    if (export->ended)
        return READ_END;
    Record record;
    ReadResult read = export->history->next(export->history, &record, fault);
    if (read != READ_RECORD)
        return read;
    export->ended = record.kind == RECORD_CLOCK;
    if (export->ended && export->endless.kind) {
        fault_set(fault, FAULT_CUT_SHORT, "its log has every input, but no hash to end with: %s",
                  export->endless.detail);
        return READ_FAILED;
    }
    put_record(out, export->ended ? &export->end : &record);
    return READ_RECORD;
}

void export_close(Export *export)
{
    if (!export)
        return;
    export->history->close(export->history);
    free(export);
}
