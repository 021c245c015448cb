/* What a node does with commits that the stream lost, once another leader has gone on without them.
 *
 * The node sets its file aside as "<name>.db-diverged-<n>", fetches the world afresh, and compares
 * the two. If the old file has nothing more, it is removed. Otherwise the node takes the lead, and
 * either restores the old file or, if the histories have parted, trashes it and renews the uid. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "storage/base/files.h"
#include "storage/database/divergence.h"
#include <unistd.h>

/* The caller frees it. */
static char *diverged_path(const Replica *replica, int number)
{
    return path_format("%s-diverged-%d", replica->path, number);
}

void diverged_count_files(Replica *replica)
{
    for (bool exists = true; exists; replica->diverged += exists) {
        char *path = diverged_path(replica, replica->diverged + 1);
        exists = access(path, F_OK) == 0;
        free(path);
    }
}

bool diverged_set_aside(Replica *replica, Fault *fault)
{
    replica_drop_pending(replica);
    replica_close(replica, LIFECYCLE_WITHDRAWN);
    char *path = diverged_path(replica, replica->diverged + 1);
    bool moved = database_move(replica->path, path, fault);
    replica->diverged += moved;
    free(path);
    return moved;
}

static bool trash_last(Replica *replica, Fault *fault)
{
    char *path = diverged_path(replica, replica->diverged);
    bool trashed = replica_trash_file(path, fault);
    replica->diverged -= trashed;
    free(path);
    return trashed;
}

bool diverged_trash_all(Replica *replica, Fault *fault)
{
    while (replica->diverged)
        if (!trash_last(replica, fault))
            return false;
    return true;
}

/* Removes files until it meets one that is not redundant, and says how that one differs. The file
 * of a world that has since been replaced goes to the trash. */
static bool drop_redundant(Replica *replica, Divergence *divergence, Fault *fault)
{
    *divergence = DIVERGED_IS_REDUNDANT;
    bool compared = true;
    while (compared && replica->diverged && *divergence == DIVERGED_IS_REDUNDANT) {
        char *path = diverged_path(replica, replica->diverged);
        bool replaced = false;
        compared = access(path, F_OK) != 0 ||
                   (replica_file_is_replaced(path, replica->path, &replaced, fault) &&
                    (replaced ? replica_trash_file(path, fault)
                              : store_compare_diverged(path, replica->path, divergence, fault)));
        if (compared && *divergence == DIVERGED_IS_REDUNDANT) {
            database_remove(path);
            replica->diverged--;
        }
        free(path);
    }
    return compared;
}

bool diverged_drop_redundant(Replica *replica, Fault *fault)
{
    Divergence divergence;
    return drop_redundant(replica, &divergence, fault);
}

static bool restore(Replica *replica, Fault *fault)
{
    char *path = diverged_path(replica, replica->diverged);
    bool restored = store_supersede(path, replica->path, term_new(replica->cluster), fault) &&
                    database_move(path, replica->path, fault);
    replica->diverged -= restored;
    free(path);
    return restored && replica_load(replica, fault);
}

static bool accept_loss(Replica *replica, Fault *fault)
{
    if (!store_mark_parted(replica->path, term_new(replica->cluster), fault) ||
        !trash_last(replica, fault) || !replica_load(replica, fault))
        return false;
    log_event(LOG_ERROR, "forked", replica->name,
              "the stream lost commits that this node has, and the world has gone on without them; "
              "this replica is moved to the trash, where it keeps them");
    runner_report_lost_history(replica->runner,
                               "this node keeps it in its trash, and the world has a new uid");
    return true;
}

bool diverged_settle(Replica *replica, Fault *fault)
{
    Divergence divergence;
    if (!drop_redundant(replica, &divergence, fault))
        return false;
    if (divergence == DIVERGED_IS_REDUNDANT)
        return true;
    replica_close(replica, LIFECYCLE_WITHDRAWN);
    return divergence == DIVERGED_CONTINUES ? restore(replica, fault) : accept_loss(replica, fault);
}
