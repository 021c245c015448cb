/* A fork is its parent's rows up to a moment, so making one replays nothing more than it takes to
 * reach that moment. */
#include "storage/base/files.h"
#include "storage/database/snapshots.h"
#include "storage/index/index.h"
#include "storage/transfer/transfer.h"
#include <stdlib.h>

static void copy_history(Store *store, Moment end)
{
    sql_run(store, "UPDATE main.world SET first_rules = (SELECT first_rules FROM source.world)",
            "");
    sql_run(store, "INSERT INTO main.inputs SELECT * FROM source.inputs WHERE seq <= ?", "i",
            end.inputs);
    sql_run(store, "INSERT INTO main.checks SELECT * FROM source.checks WHERE t <= ?", "i", end.t);
    sql_run(store,
            "INSERT INTO main.snapshots SELECT * FROM source.snapshots"
            " WHERE t <= ? AND inputs <= ?",
            "ii", end.t, end.inputs);
    sql_run(store,
            "INSERT INTO main.chunks SELECT * FROM source.chunks"
            " WHERE owner = ? OR owner IN (SELECT id FROM main.snapshots)",
            "i", (int64_t)DEFINITION_CHUNKS);
}

static void copy_landmarks(Store *store, Moment end)
{
    sql_run(store,
            "UPDATE main.world SET landmarks_since = (SELECT landmarks_since FROM source.world)",
            "");
    sql_run(store, "INSERT INTO main.landmarks SELECT * FROM source.landmarks WHERE seq <= ?", "i",
            end.events);
    sql_run(store, "INSERT INTO main.lives SELECT * FROM source.lives WHERE seq <= ?", "i",
            end.events);
    sql_run(store, "INSERT INTO main.censuses SELECT * FROM source.censuses WHERE t <= ?", "i",
            end.t);
}

/* In one transaction, so that the parent is seen as of one commit. */
static bool copy_parent(Store *store, const char *path, const char *name, Moment end, Fault *fault)
{
    char *absolute = path_absolute(path);
    sql_run(store, "ATTACH ? AS source", "t", absolute);
    free(absolute);
    copy_history(store, end);
    copy_landmarks(store, end);
    index_copy(store, end.events);
    sql_run(store, "INSERT INTO main.parent SELECT ?, uid, ? FROM source.world", "ti", name, end.t);
    bool copied = sql_commit(store, fault);
    sql_run(store, "DETACH source", "");
    sql_begin(store);
    return copied;
}

bool store_fork(const char *path, const char *parent_path, const char *parent_name, Sim *world,
                Fault *fault)
{
    Store *store = draft_open(path, 0, fault);
    if (!store)
        return false;
    bool made = copy_parent(store, parent_path, parent_name, moment_of(world), fault);
    if (made) {
        draft_end_at(store, world);
        made = draft_publish(store, fault);
    }
    if (made)
        store_close(store);
    else
        draft_discard(store);
    return made;
}
