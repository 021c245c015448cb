#include "core/base/memory.h"
#include "storage/database/integrity.h"
#include "storage/database/sql.h"
#include "storage/formats/log.h"
#include "storage/replay/stored_history.h"
#include "storage/transfer/transfer.h"
#include <stdlib.h>

struct Export {
    WorldHistory *history;
    Record end;
    Writer hashes; /* Its text. */
    /* The inputs cannot be had again, so they are written whatever else is wrong. These two are
     * reported after them, in place of the log's end. */
    Fault damage;  /* To the file. */
    Fault endless; /* Why there is no hash to end with. */
    bool ended;
};

static void keep_end(Export *export, Record check)
{
    put_format(&export->hashes, "%s", check.text);
    export->end = check;
    export->end.text = writer_text(&export->hashes);
}

static void replay_to_end(Store *store, Export *export)
{
    Replayer *replayer = replayer_open(
        store_history_until(store, export->end.at, export->end.rules), (SimOptions){0});
    if (replayer_seek(replayer, target_at_time(NEVER), &export->endless) &&
        replayer_run(replayer, NEVER, 0, &export->endless) == REPLAY_ENDED)
        keep_end(export, record_check(replayer_world(replayer)));
    replayer_close(replayer);
}

static bool find_end(Store *store, Export *export, Fault *fault)
{
    StoreInfo info;
    if (!store_info(store, &info, fault))
        return false;
    bool mark_hashes = store_read_mark_hashes(store, &export->end, &export->hashes);
    export->end.rules = info.rules;
    if (!sql_ok(store, fault))
        return false;
    if (!mark_hashes) {
        export->end.at = info.mark;
        replay_to_end(store, export);
    }
    return true;
}

Export *export_open(Store *store, const Record *end, Fault *fault)
{
    Export *export = mem_new(sizeof *export);
    if (end) {
        keep_end(export, *end);
    } else if (!find_end(store, export, fault)) {
        writer_free(&export->hashes);
        free(export);
        return NULL;
    }
    export->end.end = true;
    if (!end)
        store_check_history(store, &export->damage);
    export->history =
        store_history_skipping_damage(store, export->end.at, export->end.rules, &export->damage);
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
    if (export->ended && export->damage.kind) {
        fault_set(fault, FAULT_CUT_SHORT, "its log has every input that the file holds, but %s",
                  export->damage.detail);
        return READ_FAILED;
    }
    if (export->ended && export->endless.kind) {
        fault_set(fault, FAULT_CUT_SHORT, "its log has every input, but no hash to end with: %s",
                  export->endless.detail);
        return READ_FAILED;
    }
    if (!export->ended && !record.text)
        return export_next(export, out, fault);
    put_record(out, export->ended ? &export->end : &record);
    return READ_RECORD;
}

void export_close(Export *export)
{
    if (!export)
        return;
    export->history->close(export->history);
    writer_free(&export->hashes);
    free(export);
}
