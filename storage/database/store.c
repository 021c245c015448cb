#include "core/base/memory.h"
#include "storage/base/files.h"
#include "storage/database/landmarks.h"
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

static Store *store_new(const char *path)
{
    Store *store = mem_new(sizeof *store);
    store->path = mem_text(path);
    store->lock = -1;
    return store;
}

static bool take_ownership(Store *store, Fault *fault)
{
    store->lock = lock_take(store->path, fault);
    return store->lock >= 0;
}

/* By an absolute path, which SQLite cannot take for a URI. */
static bool connect_to(Store *store, const char *path, StoreRole role, bool create, Fault *fault)
{
    char *absolute = path_absolute(path);
    bool connected = sql_connect(store, absolute, role, create, fault);
    free(absolute);
    return connected;
}

Store *store_open(const char *path, StoreRole role, Fault *fault)
{
    if (access(path, R_OK) < 0) {
        fault_from_errno(fault, "open it");
        return NULL;
    }
    Store *store = store_new(path);
    if ((role == STORE_READER || take_ownership(store, fault)) &&
        connect_to(store, path, role, false, fault))
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store)
{
    if (!store)
        return;
    sql_disconnect(store);
    if (store->lock >= 0)
        lock_release(store->path, store->lock);
    vec_free(&store->statements);
    writer_free(&store->notices);
    free(store->path);
    free(store);
}

/* Creating */

static char *draft_path(const Store *store)
{
    return path_format("%s-draft", store->path);
}

static bool name_is_free(const char *path, Fault *fault)
{
    return access(path, F_OK) < 0 ||
           fault_set(fault, FAULT_EXISTS, "there is such a world already");
}

Store *draft_open(const char *path, uint64_t source, Fault *fault)
{
    Store *store = store_new(path);
    char *folder = path_folder(path), *draft = draft_path(store);
    bool opened = name_is_free(path, fault) && make_folder(folder, fault) &&
                  take_ownership(store, fault) && name_is_free(path, fault);
    if (opened) {
        database_remove(draft);
        opened = connect_to(store, draft, STORE_OWNER, true, fault);
    }
    free(folder);
    free(draft);
    if (!opened) {
        draft_discard(store);
        return NULL;
    }
    sql_begin(store);
    sql_run(store, "INSERT INTO world VALUES (lower(hex(randomblob(16))), ?1, ?2, ?2)", "ii",
            (int64_t)source, (int64_t)KITH_RULES);
    sql_run(store, "INSERT INTO clock VALUES (0, 0, 0, 0, NULL)", "");
    return store;
}

void draft_end_at(Store *store, Sim *world)
{
    sql_run(store, "DELETE FROM snapshots WHERE rules > ?", "i", (int64_t)world->engine->rules);
    sql_run(store, "UPDATE world SET rules = ?", "i", (int64_t)world->engine->rules);
    snapshot_write_if_missing(store, world);
    store_write_mark(store, world, 0);
    store_write_mark_hashes(store, world);
}

/* Moves everything from the write-ahead log into the file itself. */
static void checkpoint(Store *store)
{
    sql_run(store, "PRAGMA wal_checkpoint(TRUNCATE)", "");
}

bool draft_publish(Store *store, Fault *fault)
{
    if (!sql_commit(store, fault))
        return false;
    checkpoint(store);
    if (!sql_ok(store, fault))
        return false;
    sql_disconnect(store);
    char *draft = draft_path(store);
    bool moved = database_move(draft, store->path, fault);
    free(draft);
    if (moved && connect_to(store, store->path, STORE_OWNER, false, fault))
        return true;
    sql_disconnect(store);
    database_remove(store->path);
    return false;
}

void draft_discard(Store *store)
{
    sql_disconnect(store);
    if (store->lock >= 0) {
        char *draft = draft_path(store);
        database_remove(draft);
        free(draft);
    }
    store_close(store);
}

Store *store_create(const char *path, CreateOptions origin, Sim *world, Fault *fault)
{
    Store *store = draft_open(path, origin.source, fault);
    if (!store)
        return NULL;
    record_beginning((Recorder){store_write, store}, world);
    record_census((Recorder){store_write, store}, world);
    store_write_mark(store, world, origin.speed);
    if (draft_publish(store, fault))
        return store;
    draft_discard(store);
    return NULL;
}

Store *store_copy(Store *store, const char *path, Fault *fault)
{
    /* A reader may write nothing, and SQLite counts the copy against that. */
    sql_run(store, "PRAGMA query_only = OFF", "");
    sql_run(store, "VACUUM INTO ?", "t", path);
    bool copied = sql_ok(store, fault);
    if (store->lock < 0)
        sql_run(store, "PRAGMA query_only = ON", "");
    return copied ? store_open(path, STORE_OWNER, fault) : NULL;
}

/* Keeping */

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

bool store_trash(Store *store, Fault *fault)
{
    /* If a reader or a fault stops the checkpoint, the write-ahead log moves with the file. */
    sqlite3_busy_timeout(store->db, 0);
    checkpoint(store);
    sql_disconnect(store);

    char *folder = path_folder(store->path), *trash = path_format("%s/trash", folder);
    const char *slash = strrchr(store->path, '/'), *name = slash ? slash + 1 : store->path;
    int stem = (int)strcspn(name, ".");
    char *to = path_format("%s/%.*s.db", trash, stem, name);
    for (int copy = 2; access(to, F_OK) == 0; copy++) {
        free(to);
        to = path_format("%s/%.*s-%d.db", trash, stem, name, copy);
    }
    bool moved = make_folder(trash, fault) && database_move(store->path, to, fault);
    free(folder);
    free(trash);
    free(to);
    store_close(store);
    return moved;
}
