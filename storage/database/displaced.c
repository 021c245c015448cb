#include "storage/database/displaced.h"
#include "core/base/memory.h"
#include "storage/database/integrity.h"
#include "storage/database/sql.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void note_open_files(Store *store, const char *path)
{
    store->files = (OpenFiles){mem_text(path), file_id(path), companion_id(path, "-wal"),
                               companion_id(path, "-shm")};
    store->written = store->files.database;
}

void note_own_write(Store *store)
{
    if (store->files.path)
        store->written = file_id(store->files.path);
}

bool store_is_displaced(const Store *store)
{
    const OpenFiles *files = &store->files;
    return files->path &&
           (store->overwritten || !same_file_id(file_id(files->path), files->database) ||
            !same_file_id(companion_id(files->path, "-wal"), files->wal) ||
            !same_file_id(companion_id(files->path, "-shm"), files->shm));
}

bool store_is_supplanted(const Store *store)
{
    FileId there = file_id(store->files.path);
    return store->overwritten || (there.inode && !same_file_id(there, store->files.database));
}

/* `cp` keeps the inode, so it shows only as a write that was not ours. Another program's checkpoint
 * looks the same and is harmless. To tell them apart, read the file afresh. */
static bool is_overwritten(Store *store)
{
    FileId now = file_id(store->files.path);
    if (now.modified == store->written.modified && now.size == store->written.size)
        return false;
    store->written = now;
    static const char *const identity = "SELECT uid || ' ' || commits FROM world, clock";
    Fault fault = {0};
    Store *fresh = store_open(store->files.path, STORE_READER, &fault);
    if (!fresh)
        return fault.kind == FAULT_DAMAGED;
    sqlite3_stmt *ours = sql_rows(store, identity, ""), *theirs = sql_rows(fresh, identity, "");
    bool same = ours && theirs && strcmp(column_text(ours, 0), column_text(theirs, 0)) == 0 &&
                sql_number(fresh, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)") &&
                store_check_history(fresh, &fault);
    sql_done(ours);
    sql_done(theirs);
    sql_ok(store, &fault);
    store_close(fresh);
    return !same;
}

void check_in_place(Store *store)
{
    if (!store->files.path || store->fault.kind)
        return;
    bool displaced = store_is_displaced(store);
    if (!displaced && is_overwritten(store))
        store->overwritten = displaced = true;
    if (displaced)
        fault_set(&store->fault, FAULT_IO,
                  "its file was removed, renamed or replaced while in use");
}

/* Left beside another database, our write-ahead log would be applied to it. `copy` is where the log
 * goes instead, or NULL to remove it. */
static void take_away_companions(const OpenFiles *files, const char *copy)
{
    char *wal = path_format("%s-wal", files->path), *shm = path_format("%s-shm", files->path);
    char *wal_copy = copy ? path_format("%s-wal", copy) : NULL;
    if (same_file_id(file_id(wal), files->wal) && !(wal_copy && rename(wal, wal_copy) == 0))
        unlink(wal);
    if (same_file_id(file_id(shm), files->shm))
        unlink(shm);
    free(wal);
    free(shm);
    free(wal_copy);
}

static bool write_out(Store *store, const char *to, Fault *fault)
{
    char *folder = path_folder(to), *draft = path_format("%s-draft", store->files.path);
    database_remove(draft);
    /* This makes a renamed file whole, wherever it is. */
    sqlite3_wal_checkpoint(store->db, NULL);
    bool written = make_folder(folder, fault);
    if (written)
        sql_run(store, "VACUUM INTO ?", "t", draft);
    written = written && sql_ok(store, fault) && sync_file(draft, fault) &&
              database_move(draft, to, fault);
    database_remove(draft);
    free(folder);
    free(draft);
    return written;
}

bool store_rescue(Store *store, Fault *fault)
{
    sql_ok(store, &(Fault){0});
    bool supplanted = store_is_supplanted(store);
    char *to = supplanted ? store_trash_path(store, fault) : mem_text(store->files.path);
    /* Of an overwritten file, only the write-ahead log is left. */
    bool saved = to && (store->overwritten || write_out(store, to, fault));
    if (saved && supplanted && !store->overwritten) {
        /* The next owner must notice if the other database is an older copy of this one. */
        if (store->ack_file >= 0)
            close(store->ack_file);
        store->ack_file = -1;
        ack_write(store);
    }
    if (saved) {
        take_away_companions(&store->files, store->overwritten ? to : NULL);
        store->lacks_commits = true;
        sql_keep_wal(store, true);
        sql_disconnect(store);
    }
    free(to);
    return saved;
}
