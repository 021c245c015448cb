/* A replica's turns. See replica.h. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"
#include <math.h>
#include <string.h>
#include <unistd.h>

/* The rest between reconciliations doubles while all is well, up to the longest. */
static const double SHORTEST_REST = 1, BUSY_REST = 4, LONGEST_REST = 64;
/* The pause after a failed reconciliation, so that it is not repeated for every live message. */
static const double RETRY_SECONDS = 0.05;

void replica_announce(Replica *replica)
{
    Cluster *cluster = replica->cluster;
    int64_t groups = replica->state.at.groups;
    bool eligible = replica->served && replica->sync_state == SYNC_CURRENT &&
                    seconds_now() >= replica->ineligible_until;
    pthread_mutex_lock(&cluster->lock);
    replica->report =
        (ReplicaReport){replica->state.stream, groups + (replica->pending.size > 0), eligible};
    if (replica->sync_state != SYNC_UNKNOWN)
        replica->asleep = is_on_shelf(replica->sync_state);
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

bool replica_is_wanted(const Replica *replica)
{
    return seconds_now() < replica->wanted_until;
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
static bool settle_divergence(Replica *replica, SyncState sync_state, Fault *fault)
{
    if (!diverged_drop_redundant(replica, fault))
        return false;
    if (!replica->diverged)
        return true;
    fault_set(fault, FAULT_BROKER, "this node is restoring commits that the stream lost");
    leading_seize(replica, sync_state, fault);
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
    if (is_in_step(sync_state))
        replica->joining = replica->disposable = false;
    if (is_in_step(sync_state) && replica->diverged &&
        !settle_divergence(replica, sync_state, fault))
        return SYNC_UNKNOWN;
    if (sync_state != SYNC_UNKNOWN && !replica->leading)
        fault_set(fault, FAULT_BROKER, "its stream does not have all of it yet");
    if (!replica->leading && (thorough || !replica->served))
        leading_consider(replica, sync_state, fault);
    return replica->leading ? SYNC_CURRENT : sync_state;
}

/* If the brokers lose a world's note, the world is restored to another stream, and the one that
 * this replica knows is never sealed. Such a loss, and the new leader, both wake every replica. */
static void check_stream(Replica *replica)
{
    Fault fault = {0};
    if (!replica->was_woken || !members_are_stable(replica->cluster->members))
        return;
    if (*replica->stream.name && !shelf_confirm(&replica->stream, &fault) &&
        fault.kind == FAULT_MISSING)
        stream_forget(&replica->stream);
    replica->was_woken = fault.kind == FAULT_BROKER;
    replica->unsettled |= replica->was_woken;
}

/* Unless it is `thorough`, it only catches up, and leaves the lease and the images alone. */
static SyncState reconcile(Replica *replica, bool thorough, Fault *fault)
{
    if (thorough)
        check_stream(replica);
    if (replica->leading && leading_confirm(replica, fault)) {
        fault->kind = FAULT_NONE;
        if (thorough && !replica->replacement)
            leading_maintain(replica, fault);
        return SYNC_CURRENT;
    }
    return replica->leading ? SYNC_UNKNOWN : reconcile_as_follower(replica, thorough, fault);
}

/* A replica that has had commits is served even if it could not catch up, so that reads work while
 * the broker is away. */
static void serve_if_fit(Replica *replica)
{
    if (is_in_step(replica->sync_state) ||
        (replica->was_stored && replica->state.at.groups && !replica->diverged))
        replica_serve(replica);
    replica->was_stored = false;
}

/* Turns */

typedef enum { WAKE_TO_STOP, WAKE_FOR_LIVE, WAKE_TO_CATCH_UP, WAKE_TO_RECONCILE } Wakeup;

static Wakeup take_work(Replica *replica)
{
    Cluster *cluster = replica->cluster;
    pthread_mutex_lock(&cluster->lock);
    Wakeup work = cluster->stopping                                           ? WAKE_TO_STOP
                  : replica->woken || seconds_now() >= replica->reconcile_due ? WAKE_TO_RECONCILE
                  : replica->awaited                                          ? WAKE_TO_CATCH_UP
                                                                              : WAKE_FOR_LIVE;
    replica->reconciliations += work >= WAKE_TO_CATCH_UP;
    if (replica->woken)
        replica->rest_seconds = 0;
    replica->was_woken |= replica->woken;
    if (replica->live.count) {
        replica->rest_seconds = lesser(replica->rest_seconds, BUSY_REST);
        replica->reconcile_due = lesser(replica->reconcile_due, seconds_now() + BUSY_REST);
    }
    replica->woken = replica->awaited = false;
    pthread_mutex_unlock(&cluster->lock);
    return work;
}

/* Removes a replica that has nothing open, unless it has been given more to do. */
static double end_unless_needed(Replica *replica)
{
    Cluster *cluster = replica->cluster;
    pthread_mutex_lock(&cluster->lock);
    bool has_work = !LIST_EMPTY(&replica->waiters) || replica->woken;
    bool ends = cluster->stopping || (!has_work && !replica->replacement);
    if (ends)
        cluster_remove(cluster, replica);
    else
        replica->awaited = true;
    pthread_mutex_unlock(&cluster->lock);
    return ends ? NO_MORE_TURNS : has_work ? replica->not_before : seconds_now() + RETRY_SECONDS;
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

/* It listens first, so that it misses nothing that follows what it is about to read. */
static bool open_replica(Replica *replica)
{
    if (!opening_is_needed(replica))
        return false;
    Fault fault;
    replica_listen(replica, &fault);
    replica->is_open = true;
    replica->sync_state = SYNC_UNKNOWN;
    replica->was_stored = !replica->runner && replica_load(replica, &fault) && replica->runner;
    return true;
}

static void stop_listening(Replica *replica)
{
    broker_stop_listening(replica->subscription);
    replica->subscription = NULL;
    replica->is_open = false;
    stream_forget(&replica->stream);
}

/* Only a keeper goes on trying to fetch a world that nobody waits for. */
static bool has_nothing_to_keep(Replica *replica)
{
    Cluster *cluster = replica->cluster;
    if (replica->sync_state == SYNC_GONE)
        return true;
    return !replica->has_file && !replica->refusal.kind && !replica->diverged &&
           (!replica->stream.number || !placement_of_self(cluster->members, replica->name).keeps);
}

static void plan_next_turn(Replica *replica, bool thorough, bool is_awaited)
{
    double now = seconds_now();
    bool in_step = is_in_step(replica->sync_state);
    replica->not_before = in_step ? 0 : now + RETRY_SECONDS;
    if (thorough) {
        replica->rest_seconds = fmin(fmax(2 * replica->rest_seconds, SHORTEST_REST), LONGEST_REST);
        replica->reconcile_due = now + replica->rest_seconds;
    }
    if (replica->unsettled || !in_step)
        replica->reconcile_due =
            lesser(replica->reconcile_due, now + (is_awaited ? RETRY_SECONDS : SHORTEST_REST));
}

static double reconcile_and_answer(Replica *replica, bool thorough)
{
    Cluster *cluster = replica->cluster;
    Fault fault = {0};
    replica->unsettled = false;
    replica->sync_state = reconcile(replica, thorough, &fault);
    serve_if_fit(replica);
    if (replica->sync_state != SYNC_GONE && thorough)
        log_fault(replica, &fault);
    replica_announce(replica);
    pthread_mutex_lock(&cluster->lock);
    waiters_answer(replica, replica->sync_state, &fault);
    bool is_awaited = !LIST_EMPTY(&replica->waiters);
    pthread_mutex_unlock(&cluster->lock);
    if (replica->leading)
        replacement_carry_out(replica);
    if (replica->leading && thorough)
        closing_consider_sleep(replica);
    bool closed =
        closing_consider(replica, thorough) || (!is_awaited && has_nothing_to_keep(replica));
    plan_next_turn(replica, thorough, is_awaited);
    if (!closed)
        return replica->reconcile_due;
    if (replica->sync_state == SYNC_UNKNOWN && !replica->has_file)
        sweep_retry(cluster, replica->name);
    stop_listening(replica);
    return end_unless_needed(replica);
}

static double take_turn(void *context)
{
    Replica *replica = context;
    Wakeup work = take_work(replica);
    if (work == WAKE_TO_STOP) {
        await_last_commit(replica);
        return end_unless_needed(replica);
    }
    replica->has_sighting = false;
    if (!replica->is_open) {
        if (!open_replica(replica))
            return end_unless_needed(replica);
        work = WAKE_TO_RECONCILE;
    }
    if (!following_take_live(replica))
        replica->reconcile_due = lesser(replica->reconcile_due, replica->not_before);
    return work == WAKE_FOR_LIVE ? replica->reconcile_due
                                 : reconcile_and_answer(replica, work == WAKE_TO_RECONCILE);
}

void replica_start(Replica *replica)
{
    replica->turns = activity_new(replica->cluster->scheduler, take_turn, replica);
    replica_wake(replica);
}
