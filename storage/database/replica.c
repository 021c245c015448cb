#include "storage/database/replica.h"
#include "storage/base/files.h"
#include "storage/database/snapshots.h"
#include "storage/formats/group.h"
#include <stdlib.h>
#include <string.h>

static bool is_shared(Store *store)
{
    return sql_number(store, "SELECT count() FROM sqlite_schema WHERE name = 'terms'");
}

bool store_replica_state(Store *store, ReplicaState *state, Fault *fault)
{
    *state = (ReplicaState){0};
    sqlite3_stmt *row =
        is_shared(store)
            ? sql_rows(store, "SELECT stream, term, max(groups), message, native FROM terms", "")
            : NULL;
    if (row)
        *state = (ReplicaState){sqlite3_column_int64(row, 0),
                                {sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)},
                                sqlite3_column_int64(row, 3),
                                sqlite3_column_int(row, 4)};
    sql_done(row);
    return sql_ok(store, fault);
}

bool store_has_passed(Store *store, LogPosition position, bool *passed, Fault *fault)
{
    sqlite3_stmt *row = sql_rows(store, "SELECT 1 FROM terms WHERE term = ? AND groups >= ?", "ii",
                                 position.term, position.groups);
    *passed = row;
    sql_done(row);
    return sql_ok(store, fault);
}

bool store_last_replacement(Store *store, LogPosition *position, Fault *fault)
{
    sqlite3_stmt *row = sql_rows(
        store, "SELECT term, groups FROM terms WHERE term < 0 ORDER BY groups DESC LIMIT 1", "");
    *position = row ? (LogPosition){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)}
                    : (LogPosition){0};
    sql_done(row);
    return sql_ok(store, fault);
}

bool store_pending(Store *store, LogPosition *to, Writer *text, Fault *fault)
{
    sqlite3_stmt *row = sql_rows(store, "SELECT term, groups, records FROM pending", "");
    if (row) {
        *to = (LogPosition){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
        put_format(text, "%s", column_text(row, 2));
    }
    sql_done(row);
    return sql_ok(store, fault);
}

void store_write_replica_state(Store *store, ReplicaState state)
{
    sql_run(store, "INSERT OR REPLACE INTO terms VALUES (?, ?, ?, ?, ?)", "iiiii", state.at.term,
            state.at.groups, state.stream, state.message, (int64_t)state.native);
    sql_run(store, "DELETE FROM pending WHERE true", "");
}

bool store_publish(Store *store, Publisher publisher, const Writer *group, ReplicaState *state,
                   Fault *fault)
{
    state->at = (LogPosition){publisher.term, state->at.groups + 1};
    sql_begin(store);
    sql_run(store,
            "INSERT OR REPLACE INTO pending (rowid, term, groups, records) VALUES (1, ?, ?, ?)",
            "iib", state->at.term, state->at.groups, group->at, group->size);
    if (!sql_commit(store, fault))
        return false;
    if (publisher.publish(publisher.context, group, state, fault))
        return true;
    /* The group was never acknowledged. If it reached the stream after all, it is read from
     * there. */
    Fault ignored;
    sql_run(store, "DELETE FROM pending WHERE true", "");
    sql_ok(store, &ignored);
    return false;
}

/* Joining and leaving */

bool store_join(Store *store, ReplicaState state, Fault *fault)
{
    sql_begin(store);
    sql_run(store,
            "CREATE TABLE terms (term INTEGER PRIMARY KEY, groups INTEGER NOT NULL,"
            " stream INTEGER NOT NULL, message INTEGER NOT NULL, native INTEGER NOT NULL)",
            "");
    sql_run(store,
            "CREATE TABLE pending (term INTEGER NOT NULL, groups INTEGER NOT NULL,"
            " records BLOB NOT NULL)",
            "");
    store_write_replica_state(store, state);
    return sql_commit(store, fault);
}

bool store_join_after(Store *store, Store *old, int64_t term, Fault *fault)
{
    ReplicaState state;
    if (!store_replica_state(old, &state, fault))
        return false;
    state.at = (LogPosition){term, state.at.groups + 1};
    if (!store_join(store, state, fault))
        return false;
    sql_begin(store);
    sqlite3_stmt *row = sql_rows(old, "SELECT term, groups FROM terms", "");
    for (bool more = row; more; more = sql_next(old, row)) {
        state.at = (LogPosition){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
        store_write_replica_state(store, state);
    }
    return sql_commit(store, fault) && sql_ok(old, fault);
}

bool store_leave(Store *store, Fault *fault)
{
    if (!is_shared(store))
        return sql_ok(store, fault);
    LogPosition to;
    Writer pending = {0};
    if (!store_pending(store, &to, &pending, fault))
        return false;
    GroupReader reader = {pending.at, pending.size};
    sql_begin(store);
    for (Record record; group_next(&reader, &record, &store->fault) == READ_RECORD;)
        store_write(store, &record);
    writer_free(&pending);
    sql_run(store, "DROP TABLE terms", "");
    sql_run(store, "DROP TABLE pending", "");
    return sql_commit(store, fault);
}

/* Images */

static bool thin_image(Store *image, ReplicaState *state, Fault *fault)
{
    sql_syncing(image, false);
    sql_run(image, "DELETE FROM pending WHERE true", "");
    /* The snapshot before an epoch stays, since the moment that they share is read from it. */
    sql_run(image,
            "DELETE FROM snapshots WHERE NOT epoch AND id < (SELECT max(id) FROM snapshots)"
            " AND id + 1 NOT IN (SELECT id FROM snapshots WHERE epoch)",
            "");
    sql_run(image, "DELETE FROM chunks WHERE owner > 0 AND owner NOT IN (SELECT id FROM snapshots)",
            "");
    if (sqlite3_changes(image->db))
        sql_run(image, "VACUUM", "");
    sql_run(image, "PRAGMA wal_checkpoint(TRUNCATE)", "");
    return store_replica_state(image, state, fault);
}

bool store_write_image(Store *store, const char *path, ReplicaState *state, Fault *fault)
{
    char *absolute = path_absolute(path);
    database_remove(absolute);
    Store *image = store_copy(store, absolute, fault);
    bool written = image && thin_image(image, state, fault);
    store_close(image);
    free(absolute);
    return written;
}
