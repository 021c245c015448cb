/* The thread that looks after one replica. See replica.h. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "storage/base/clock.h"
#include <string.h>
#include <unistd.h>

static const double SURVEY_SECONDS = 1;
/* One that keeps failing is not repeated for each message that the replica cannot take. */
static const double RETRY_SECONDS = 0.05;

void replica_announce(Replica *replica)
{
    Cluster *cluster = replica->cluster;
    int64_t groups = replica->state.at.groups;
    pthread_mutex_lock(&cluster->lock);
    replica->report = (Report){replica->state.stream, groups + (replica->pending.size > 0),
                               replica->runner && seconds_now() >= replica->unfit_until};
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

/* A survey */

/* The broker's troubles are logged once for the node, and not for each world. */
static void log_trouble(Replica *replica, const Fault *fault)
{
    if (fault->kind == FAULT_BROKER)
        return;
    if (fault->kind &&
        (!replica->trouble.kind || strcmp(fault->detail, replica->trouble.detail) != 0))
        log_event(replica->shown ? LOG_WARNING : LOG_ERROR,
                  replica->shown ? "notice" : "unreadable", replica->name, "%s%s",
                  replica->shown ? "" : "is not served: ", fault->detail);
    replica->trouble = *fault;
}

static SyncState survey_as_follower(Replica *replica, bool thorough, Fault *fault)
{
    SyncState sync_state = following_catch_up(replica, fault);
    if (sync_state == SYNC_GONE || (sync_state == SYNC_UNKNOWN && fault->kind == FAULT_BROKER &&
                                    !broker_is_connected(replica->stream.broker)))
        return sync_state;
    if (sync_state != SYNC_UNKNOWN)
        fault_set(fault, FAULT_BROKER, "its stream does not have all of it yet");
    if (thorough || !replica->shown)
        leading_consider(replica, sync_state, fault);
    if (replica->leading)
        sync_state = SYNC_CURRENT;
    if (sync_state == SYNC_CURRENT)
        replica_show(replica);
    return sync_state;
}

/* One that is not thorough only learns how far the world has got. */
static SyncState survey(Replica *replica, bool thorough, Fault *fault)
{
    if (replica->leading && leading_confirm(replica, fault)) {
        fault->kind = FAULT_NONE;
        if (thorough)
            leading_tend(replica, fault);
        return SYNC_CURRENT;
    }
    return replica->leading ? SYNC_UNKNOWN : survey_as_follower(replica, thorough, fault);
}

/* True if the replica has ended, since there is no such world and nobody has asked since. */
static bool tell_waiters(Replica *replica, SyncState sync_state, const Fault *fault)
{
    Cluster *cluster = replica->cluster;
    bool gone = sync_state == SYNC_GONE;
    pthread_mutex_lock(&cluster->lock);
    for (CatchUp *waiter = LIST_FIRST(&replica->waiters), *next; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (waiter->position ? gone : waiter->ticket <= replica->surveys)
            catch_up_end(waiter, gone || sync_state == SYNC_CURRENT ? NULL : fault);
    }
    bool ended = gone && LIST_EMPTY(&replica->waiters);
    if (ended)
        cluster_remove(cluster, replica);
    pthread_mutex_unlock(&cluster->lock);
    return ended;
}

/* The thread */

typedef enum { WORK_NONE, WORK_LIVE, WORK_GLANCE, WORK_SURVEY } Work;

static Work await_work(Replica *replica, double survey_due)
{
    Cluster *cluster = replica->cluster;
    pthread_mutex_lock(&cluster->lock);
    while (!cluster->stopping && !replica->poked && !replica->awaited && !replica->live.count &&
           seconds_now() < survey_due)
        cond_wait_until(&replica->wake, &cluster->lock, survey_due);
    Work work = cluster->stopping                               ? WORK_NONE
                : replica->poked || seconds_now() >= survey_due ? WORK_SURVEY
                : replica->awaited                              ? WORK_GLANCE
                                                                : WORK_LIVE;
    replica->surveys += work >= WORK_GLANCE;
    replica->poked = replica->awaited = false;
    pthread_mutex_unlock(&cluster->lock);
    return work;
}

/* Its last commits may still be on their way to the stream, and the lease must outlast them. */
static void await_last_commit(Replica *replica)
{
    if (!replica->runner)
        return;
    runner_retire(replica->runner, FATE_STOPPED);
    while (!runner_summary(replica->runner).closed)
        usleep(1000);
}

static void *look_after(void *context)
{
    Replica *replica = context;
    double survey_due = 0, not_before = 0;
    for (Work work; (work = await_work(replica, survey_due)) != WORK_NONE;) {
        bool complete = following_take_live(replica);
        if (!complete)
            survey_due = lesser(survey_due, not_before);
        if (work == WORK_LIVE)
            continue;
        Fault fault = {0};
        SyncState sync_state = survey(replica, work == WORK_SURVEY, &fault);
        if (sync_state != SYNC_GONE && work == WORK_SURVEY)
            log_trouble(replica, &fault);
        replica_announce(replica);
        if (tell_waiters(replica, sync_state, &fault))
            return NULL;
        if (work == WORK_SURVEY)
            survey_due = seconds_now() + SURVEY_SECONDS;
        not_before = sync_state == SYNC_CURRENT ? 0 : seconds_now() + RETRY_SECONDS;
    }
    await_last_commit(replica);
    return NULL;
}

bool replica_start(Replica *replica, Fault *fault)
{
    replica->has_thread = pthread_create(&replica->thread, NULL, look_after, replica) == 0;
    return replica->has_thread || fault_set(fault, FAULT_IO, "cannot start a thread");
}
