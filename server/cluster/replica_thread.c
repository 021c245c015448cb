/* A replica's thread. See replica.h. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "storage/base/clock.h"
#include <string.h>
#include <unistd.h>

static const double RECONCILE_SECONDS = 1;
/* The pause after a failed reconciliation, so that it is not repeated for every live message. */
static const double RETRY_SECONDS = 0.05;

void replica_announce(Replica *replica)
{
    Cluster *cluster = replica->cluster;
    int64_t groups = replica->state.at.groups;
    pthread_mutex_lock(&cluster->lock);
    replica->report =
        (ReplicaReport){replica->state.stream, groups + (replica->pending.size > 0),
                        replica->runner && seconds_now() >= replica->ineligible_until};
    for (CatchUp *waiter = LIST_FIRST(&replica->waiters), *next; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (waiter->position && (waiter->position <= groups || replica->leading))
            catch_up_end(waiter, NULL);
    }
    pthread_mutex_unlock(&cluster->lock);
}

Messages replica_take_live(Replica *replica)
{
    pthread_mutex_lock(&replica->cluster->lock);
    Messages live = replica->live;
    replica->live = (Messages){0};
    replica->live_bytes = 0;
    pthread_mutex_unlock(&replica->cluster->lock);
    return live;
}

/* Reconciling */

/* Logs each fault once. The broker's faults are logged elsewhere, once for the whole node. */
static void log_fault(Replica *replica, const Fault *fault)
{
    if (fault->kind == FAULT_BROKER)
        return;
    if (fault->kind &&
        (!replica->logged_fault.kind || strcmp(fault->detail, replica->logged_fault.detail) != 0))
        log_event(replica->served ? LOG_WARNING : LOG_ERROR,
                  replica->served ? "notice" : "unreadable", replica->name, "%s%s",
                  replica->served ? "" : "is not served: ", fault->detail);
    replica->logged_fault = *fault;
}

/* Until this succeeds the replica is not served, since this node knows of commits that it lacks. */
static bool settle_divergence(Replica *replica, Fault *fault)
{
    if (!diverged_drop_redundant(replica, fault))
        return false;
    if (!replica->diverged)
        return true;
    fault_set(fault, FAULT_BROKER, "this node is restoring commits that the stream lost");
    leading_seize(replica, fault);
    return replica->leading;
}

static SyncState reconcile_as_follower(Replica *replica, bool thorough, Fault *fault)
{
    if (replica->replacement)
        leading_claim(replica);
    SyncState sync_state = following_catch_up(replica, fault);
    if (sync_state == SYNC_GONE || (sync_state == SYNC_UNKNOWN && fault->kind == FAULT_BROKER &&
                                    !broker_is_connected(replica->stream.broker)))
        return sync_state;
    if (sync_state == SYNC_CURRENT && replica->diverged && !settle_divergence(replica, fault))
        return SYNC_UNKNOWN;
    if (sync_state != SYNC_UNKNOWN && !replica->leading)
        fault_set(fault, FAULT_BROKER, "its stream does not have all of it yet");
    if (!replica->leading && (thorough || !replica->served))
        leading_consider(replica, sync_state, fault);
    if (replica->leading)
        sync_state = SYNC_CURRENT;
    if (sync_state == SYNC_CURRENT)
        replica_serve(replica);
    return sync_state;
}

/* Unless it is `thorough`, it only catches up, and leaves the lease and the images alone. */
static SyncState reconcile(Replica *replica, bool thorough, Fault *fault)
{
    if (replica->leading && leading_confirm(replica, fault)) {
        fault->kind = FAULT_NONE;
        if (thorough && !replica->replacement)
            leading_maintain(replica, fault);
        return SYNC_CURRENT;
    }
    return replica->leading ? SYNC_UNKNOWN : reconcile_as_follower(replica, thorough, fault);
}

/* Returns true if the replica was removed, because its world does not exist and nobody waits for
 * it. */
static bool answer_waiters(Replica *replica, SyncState sync_state, const Fault *fault)
{
    Cluster *cluster = replica->cluster;
    bool gone = sync_state == SYNC_GONE;
    pthread_mutex_lock(&cluster->lock);
    for (CatchUp *waiter = LIST_FIRST(&replica->waiters), *next; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (waiter->position ? gone : waiter->ticket <= replica->reconciliations)
            catch_up_end(waiter, gone || sync_state == SYNC_CURRENT ? NULL : fault);
    }
    bool ended = gone && LIST_EMPTY(&replica->waiters);
    if (ended)
        cluster_remove(cluster, replica);
    pthread_mutex_unlock(&cluster->lock);
    return ended;
}

/* The thread */

typedef enum { WAKE_TO_STOP, WAKE_FOR_LIVE, WAKE_TO_CATCH_UP, WAKE_TO_RECONCILE } Wakeup;

static Wakeup await_work(Replica *replica, double reconcile_due)
{
    Cluster *cluster = replica->cluster;
    pthread_mutex_lock(&cluster->lock);
    while (!cluster->stopping && !replica->woken && !replica->awaited && !replica->live.count &&
           seconds_now() < reconcile_due)
        cond_wait_until(&replica->wake, &cluster->lock, reconcile_due);
    Wakeup work = cluster->stopping                                  ? WAKE_TO_STOP
                  : replica->woken || seconds_now() >= reconcile_due ? WAKE_TO_RECONCILE
                  : replica->awaited                                 ? WAKE_TO_CATCH_UP
                                                                     : WAKE_FOR_LIVE;
    replica->reconciliations += work >= WAKE_TO_CATCH_UP;
    replica->woken = replica->awaited = false;
    pthread_mutex_unlock(&cluster->lock);
    return work;
}

/* The last commits may still be on their way to the stream, and the lease must outlast them. */
static void await_last_commit(Replica *replica)
{
    if (!replica->runner)
        return;
    runner_retire(replica->runner, LIFECYCLE_STOPPED);
    while (!runner_summary(replica->runner).closed)
        usleep(1000);
}

static void *run_replica(void *context)
{
    Replica *replica = context;
    double reconcile_due = 0, not_before = 0;
    for (Wakeup work; (work = await_work(replica, reconcile_due)) != WAKE_TO_STOP;) {
        bool complete = following_take_live(replica);
        if (!complete)
            reconcile_due = lesser(reconcile_due, not_before);
        if (work == WAKE_FOR_LIVE)
            continue;
        Fault fault = {0};
        SyncState sync_state = reconcile(replica, work == WAKE_TO_RECONCILE, &fault);
        if (sync_state != SYNC_GONE && work == WAKE_TO_RECONCILE)
            log_fault(replica, &fault);
        replica_announce(replica);
        if (answer_waiters(replica, sync_state, &fault))
            return NULL;
        if (replica->leading)
            replacement_carry_out(replica);
        if (work == WAKE_TO_RECONCILE)
            reconcile_due = seconds_now() + RECONCILE_SECONDS;
        not_before = sync_state == SYNC_CURRENT ? 0 : seconds_now() + RETRY_SECONDS;
    }
    await_last_commit(replica);
    return NULL;
}

bool replica_start(Replica *replica, Fault *fault)
{
    replica->has_thread = pthread_create(&replica->thread, NULL, run_replica, replica) == 0;
    return replica->has_thread || fault_set(fault, FAULT_IO, "cannot start a thread");
}
