#include "core/base/memory.h"
#include "storage/base/files.h"

#include "storage/database/displaced.h"
#include "storage/database/snapshots.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_world_name(const char *name)
{
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    return size >= 1 && size <= WORLD_NAME_LIMIT && !name[size];
}

char *store_path_in(const char *folder, const char *name)
{
    return path_format("%s/%s.db", folder, name);
}

const char *store_path(const Store *store)
{
    return store->path;
}

/* Opening */

Store *store_new(const char *path)
{
    Store *store = mem_new(sizeof *store);
    store->path = mem_text(path);
    store->lock = store->name_lock = store->ack_file = -1;
    return store;
}

bool store_lock(Store *store, Fault *fault)
{
    store->name_lock = name_lock_take(store->path, fault);
    store->lock = store->name_lock < 0 ? -1 : lock_take(store->path, fault);
    return store->lock >= 0;
}

static Store *open_as(const char *path, ConnectMode mode, Fault *fault)
{
    if (access(path, R_OK) < 0) {
        fault_from_errno(fault, "open it");
        return NULL;
    }
    Store *store = store_new(path);
    if ((mode != CONNECT_OWN || store_lock(store, fault)) && sql_connect(store, path, mode, fault))
        return store;
    store_close(store);
    return NULL;
}

Store *store_open(const char *path, StoreRole role, Fault *fault)
{
    return open_as(path, role == STORE_OWNER ? CONNECT_OWN : CONNECT_READ, fault);
}

void store_close(Store *store)
{
    if (!store)
        return;
    check_in_place(store);
    if (store_is_displaced(store) && !store_rescue(store, &(Fault){0}))
        sql_keep_wal(store, true);
    sql_disconnect(store);
    if (store->lock >= 0)
        lock_release(store->path, store->lock);
    if (store->name_lock >= 0)
        close(store->name_lock);
    vec_free(&store->statements);
    writer_free(&store->notices);
    free(store->path);
    free(store);
}

Store *store_copy(Store *store, const char *path, Fault *fault)
{
    /* SQLite counts making the copy as a write, which a reader may not do. */
    sql_run(store, "PRAGMA query_only = OFF", "");
    sql_run(store, "VACUUM INTO ?", "t", path);
    bool copied = sql_ok(store, fault);
    if (store->lock < 0)
        sql_run(store, "PRAGMA query_only = ON", "");
    return copied ? open_as(path, CONNECT_COPY, fault) : NULL;
}

/* What it holds */

static void find_origin(Store *store, int rules, StoreInfo *info)
{
    info->rules_since = INT64_MIN;
    sqlite3_stmt *row = sql_rows(
        store, "SELECT t, inputs, events, rules FROM snapshots WHERE epoch ORDER BY id", "");
    for (bool more = row; more; more = sql_next(store, row)) {
        Moment at = column_moment(row, 0);
        bool saved_game = sqlite3_column_int(row, 3) == rules;
        bool reaches_back = !saved_game && engine_for(rules);
        info->rules_since = reaches_back ? at.t : INT64_MIN;
        if (!reaches_back) {
            info->origin = at;
            info->earliest = at.t;
        }
        rules = sqlite3_column_int(row, 3);
    }
}

bool store_info(Store *store, StoreInfo *info, Fault *fault)
{
    sqlite3_stmt *row = sql_rows(
        store,
        "SELECT world.uid, source, rules, speed, clock.t, inputs, events, first_rules, parent.name,"
        " parent.uid, parent.t, (SELECT min(t) FROM censuses) FROM world, clock LEFT JOIN parent",
        "");
    if (!row)
        return sql_ok(store, fault) && fault_set(fault, FAULT_DAMAGED, "it has lost its clock");
    *info = (StoreInfo){.source = (uint64_t)sqlite3_column_int64(row, 1),
                        .rules = sqlite3_column_int(row, 2),
                        .speed = sqlite3_column_double(row, 3),
                        .mark = column_moment(row, 4),
                        .parent.t = sqlite3_column_int64(row, 10),
                        .earliest = sqlite3_column_int64(row, 11)};
    snprintf(info->uid, sizeof info->uid, "%s", column_text(row, 0));
    snprintf(info->parent.name, sizeof info->parent.name, "%s", column_text(row, 8));
    snprintf(info->parent.uid, sizeof info->parent.uid, "%s", column_text(row, 9));
    find_origin(store, sqlite3_column_int(row, 7), info);
    sql_done(row);
    return sql_ok(store, fault);
}

void store_notice(Store *store, const char *format, ...)
{
    if (store->lock < 0)
        return;
    char line[2 * sizeof store->fault.detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    put_format(&store->notices, "%s\n", line);
}

char *store_take_notices(Store *store)
{
    char *notices = store->notices.size ? mem_text(writer_text(&store->notices)) : NULL;
    writer_clear(&store->notices);
    return notices;
}

bool store_final_snapshot(Store *store, Sim *world, Fault *fault)
{
    StoreInfo info;
    if (!store_info(store, &info, fault))
        return false;
    if (!moment_equal(info.mark, moment_of(world)))
        return fault_set(fault, FAULT_DIVERGED, "the world is not where its stored clock is");

    sql_begin(store);
    snapshot_write_if_missing(store, world);
    store_write_mark_hashes(store, world);
    store_expire_answers(store, INT64_MAX);
    return sql_commit(store, fault);
}

/* The trash */

char *store_trash_path(const Store *store, Fault *fault)
{
    char *folder = path_folder(store->path), *trash = path_format("%s/trash", folder);
    const char *slash = strrchr(store->path, '/'), *name = slash ? slash + 1 : store->path;
    int stem = (int)strcspn(name, ".");
    char *to = make_folder(trash, fault) ? path_format("%s/%.*s.db", trash, stem, name) : NULL;
    for (int copy = 2; to && (file_id(to).inode || companion_id(to, "-wal").inode); copy++) {
        free(to);
        to = path_format("%s/%.*s-%d.db", trash, stem, name, copy);
    }
    free(folder);
    free(trash);
    return to;
}

bool store_trash(Store *store, Fault *fault)
{
    check_in_place(store);
    bool in_place = !store_is_displaced(store) || store_rescue(store, fault);
    /* If a reader or a fault stops the checkpoint, the write-ahead log moves with the file. */
    if (store->db && !store->lacks_commits) {
        sqlite3_busy_timeout(store->db, 0);
        sql_checkpoint(store, true);
    }
    if (in_place)
        sql_disconnect(store);
    char *to = in_place ? store_trash_path(store, fault) : NULL;
    bool moved = to && database_move(store->path, to, fault);
    free(to);
    store_close(store);
    return moved;
}

bool store_trash_remains(const char *path)
{
    Store *store = store_new(path);
    Fault ignored;
    bool vanished =
        companion_id(path, "-ack").inode && !file_id(path).inode && store_lock(store, &ignored);
    char *to = vanished ? store_trash_path(store, &ignored) : NULL;
    if (to)
        move_companions(path, to, &ignored);
    free(to);
    store_close(store);
    return vanished;
}
