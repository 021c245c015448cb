#include "storage/database/integrity.h"
#include "storage/database/replica.h"
#include "storage/database/snapshots.h"
#include "storage/transfer/transfer.h"
#include <stdlib.h>
#include <unistd.h>

static bool write_copy(Store *store, const char *draft, Fault *damage, Fault *fault)
{
    Store *copy = store_copy(store, draft, fault);
    if (!copy || !store_leave(copy, fault)) {
        store_close(copy);
        return false;
    }
    /* A server may thin the original's snapshots at any time, so the copy's are checked. */
    if (store_check_history(store, damage))
        chunks_check(copy, damage);
    sql_run(copy, "UPDATE world SET uid = lower(hex(randomblob(16)))", "");
    sql_checkpoint(copy, true);
    bool copied = sql_ok(copy, fault);
    store_close(copy);
    return copied && sync_file(draft, fault);
}

bool store_backup(Store *store, const char *path, Fault *damage, Fault *fault)
{
    char *folder = path_folder(path);
    int lock = make_folder(folder, fault) ? lock_take(path, fault) : -1;
    free(folder);
    if (lock < 0)
        return false;
    char *absolute = path_absolute(path), *draft = path_format("%s-draft", absolute);
    database_remove(draft);
    bool copied = (access(path, F_OK) < 0 ||
                   fault_set(fault, FAULT_EXISTS, "there is such a file already")) &&
                  write_copy(store, draft, damage, fault) && database_move(draft, path, fault);
    database_remove(draft);
    lock_release(path, lock);
    free(absolute);
    free(draft);
    return copied;
}
