/* New files. Each is built under another name and then renamed, so it appears whole or not at all.
 */
#include "storage/database/integrity.h"
#include "storage/database/landmarks.h"
#include "storage/database/replica.h"
#include "storage/database/saved_landmarks.h"
#include "storage/database/snapshots.h"
#include "storage/database/tokens.h"
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *draft_path(const Store *store)
{
    return path_format("%s-draft", store->path);
}

static bool name_is_free(const char *path, Fault *fault)
{
    return access(path, F_OK) < 0 ||
           fault_set(fault, FAULT_EXISTS, "there is such a world already");
}

/* The caller holds the lock on the store's name. */
static Store *draft_begin(Store *store, uint64_t source, Fault *fault)
{
    char *draft = draft_path(store);
    database_remove(draft);
    bool opened = sql_connect(store, draft, CONNECT_CREATE, fault);
    free(draft);
    if (!opened) {
        draft_discard(store);
        return NULL;
    }
    sql_begin(store);
    sql_run(store,
            "INSERT INTO world (uid, source, first_rules, rules)"
            " VALUES (lower(hex(randomblob(16))), ?1, ?2, ?2)",
            "ii", (int64_t)source, (int64_t)KITH_RULES);
    sql_run(store, "INSERT INTO clock (t, inputs, events, speed) VALUES (0, 0, 0, 0)", "");
    return store;
}

Store *draft_open(const char *path, uint64_t source, Fault *fault)
{
    Store *store = store_new(path);
    char *folder = path_folder(path);
    bool locked = name_is_free(path, fault) && make_folder(folder, fault) &&
                  store_lock(store, fault) && name_is_free(path, fault);
    free(folder);
    if (locked)
        return draft_begin(store, source, fault);
    store_close(store);
    return NULL;
}

void draft_end_at(Store *store, Sim *world)
{
    sql_run(store, "DELETE FROM snapshots WHERE rules > ?", "i", (int64_t)world->engine->rules);
    sql_run(store, "UPDATE world SET rules = ?", "i", (int64_t)world->engine->rules);
    snapshot_write_if_missing(store, world);
    store_write_mark(store, world, 0);
    store_write_mark_hashes(store, world);
    sql_run(store, "UPDATE clock SET checksum = (" INPUTS_CHECKSUM ")", "");
}

/* Leaves all of the draft in its one file. */
static bool draft_finish(Store *store, Fault *fault)
{
    if (!sql_commit(store, fault))
        return false;
    sql_checkpoint(store, true);
    sql_disconnect(store);
    return sql_ok(store, fault);
}

bool draft_publish(Store *store, Fault *fault)
{
    if (!draft_finish(store, fault))
        return false;
    char *draft = draft_path(store);
    bool moved = database_move(draft, store->path, fault);
    free(draft);
    if (moved && sql_connect(store, store->path, CONNECT_OWN, fault))
        return true;
    sql_disconnect(store);
    database_remove(store->path);
    return false;
}

void draft_discard(Store *store)
{
    sql_disconnect(store);
    char *draft = draft_path(store);
    database_remove(draft);
    free(draft);
    store_close(store);
}

static void write_new_world(Store *store, CreateOptions options, Sim *world)
{
    Recorder recorder = {store_write, store};
    record_beginning_with_landmarks(recorder, world, options.landmarks);
    record_census(recorder, world);
    store_write_mark(store, world, options.speed);
}

Store *store_create(const char *path, CreateOptions options, Sim *world, Fault *fault)
{
    Store *store = draft_open(path, options.source, fault);
    if (!store)
        return NULL;
    write_new_world(store, options, world);
    if (draft_publish(store, fault))
        return store;
    draft_discard(store);
    return NULL;
}

/* Replacing */

Store *store_draft_replacement(const char *path, CreateOptions options, Sim *world, Fault *fault)
{
    Store *draft = draft_begin(store_new(path), options.source, fault);
    if (!draft)
        return NULL;
    write_new_world(draft, options, world);
    if (sql_commit(draft, fault))
        return draft;
    draft_discard(draft);
    return NULL;
}

/* A write-ahead log belongs to whichever file has the name, so the old one must be gone first. */
static bool close_into_one_file(Store *store, Fault *fault)
{
    if (!sql_checkpoint(store, true))
        return sql_ok(store, fault) &&
               fault_set(fault, FAULT_IO, "another program is reading the world's file; try again");
    sql_disconnect(store);
    return true;
}

/* The old file is linked into the trash, and not moved, so that the name never lacks a world. */
static bool swap_files(const Store *old, const char *draft, Fault *fault)
{
    char *trashed = store_trash_path(old, fault);
    bool linked = trashed && (link(old->path, trashed) == 0 ||
                              fault_from_errno(fault, "put the old world in the trash"));
    bool swapped = linked && sync_file(trashed, fault) && database_move(draft, old->path, fault);
    if (linked && same_file_id(file_id(trashed), file_id(old->path)))
        unlink(trashed);
    free(trashed);
    return swapped;
}

bool store_replace(Store *old, Store *draft, Sim *world, Fault *fault)
{
    char *path = draft_path(draft);
    sql_begin(draft);
    bool replaced = tokens_copy(old, draft, world, fault) && draft_finish(draft, fault) &&
                    close_into_one_file(old, fault) && swap_files(old, path, fault) &&
                    sql_connect(old, old->path, CONNECT_OWN, fault);
    free(path);
    draft_discard(draft);
    return replaced;
}

char *store_finish_successor(Store *old, Store *draft, Sim *world, int64_t term, Fault *fault)
{
    if (!store_join_after(draft, old, term, fault))
        return NULL;
    sql_begin(draft);
    return tokens_copy(old, draft, world, fault) && draft_finish(draft, fault) ? draft_path(draft)
                                                                               : NULL;
}

/* Sweeping */

void store_sweep_drafts(const char *folder)
{
    DIR *entries = opendir(folder);
    for (struct dirent *entry; entries && (entry = readdir(entries));) {
        const char *ending = strstr(entry->d_name, ".db-draft");
        if (!ending)
            continue;
        char *path =
            path_format("%s/%.*s.db", folder, (int)(ending - entry->d_name), entry->d_name);
        Store *store = store_new(path);
        if (store_lock(store, &(Fault){0}))
            draft_discard(store);
        else
            store_close(store);
        free(path);
    }
    if (entries)
        closedir(entries);
}
