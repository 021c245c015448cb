/* The thread that looks after one copy. See copy.h. */
#include "server/cluster/copy.h"
#include "server/log.h"
#include "storage/clock.h"
#include <string.h>
#include <unistd.h>

static const double SURVEY_SECONDS = 1;
/* One that keeps failing is not repeated for each message that the copy cannot take. */
static const double RETRY_SECONDS = 0.05;

void steward_announce(Copy *copy)
{
    Cluster *cluster = copy->cluster;
    int64_t groups = copy->standing.at.groups;
    pthread_mutex_lock(&cluster->lock);
    copy->report = (Report){copy->standing.stream, groups + (copy->pending.size > 0),
                            copy->hosted && seconds_now() >= copy->unfit_until};
    for (Settling *waiter = LIST_FIRST(&copy->waiters), *next; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (waiter->position && (waiter->position <= groups || copy->leading))
            settling_end(waiter, NULL);
    }
    pthread_mutex_unlock(&cluster->lock);
}

Messages steward_take_live(Copy *copy)
{
    pthread_mutex_lock(&copy->cluster->lock);
    Messages live = copy->live;
    copy->live = (Messages){0};
    copy->live_bytes = 0;
    pthread_mutex_unlock(&copy->cluster->lock);
    return live;
}

/* A survey */

/* The broker's troubles are logged once for the node, and not for each world. */
static void log_trouble(Copy *copy, const Fault *fault)
{
    if (fault->kind == FAULT_BROKER)
        return;
    if (fault->kind && (!copy->trouble.kind || strcmp(fault->detail, copy->trouble.detail) != 0))
        log_event(copy->shown ? LOG_WARNING : LOG_ERROR, copy->shown ? "notice" : "unreadable",
                  copy->name, "%s%s", copy->shown ? "" : "is not served: ", fault->detail);
    copy->trouble = *fault;
}

static Footing survey_as_follower(Copy *copy, bool thorough, Fault *fault)
{
    Footing footing = following_catch_up(copy, fault);
    if (footing == FOOTING_GONE || (footing == FOOTING_UNKNOWN && fault->kind == FAULT_BROKER &&
                                    !broker_is_connected(copy->stream.broker)))
        return footing;
    if (footing != FOOTING_UNKNOWN)
        fault_set(fault, FAULT_BROKER, "its stream does not have all of it yet");
    if (thorough || !copy->shown)
        leading_consider(copy, footing, fault);
    if (copy->leading)
        footing = FOOTING_ABREAST;
    if (footing == FOOTING_ABREAST)
        copy_show(copy);
    return footing;
}

/* One that is not thorough only learns how far the world has got. */
static Footing survey(Copy *copy, bool thorough, Fault *fault)
{
    if (copy->leading && leading_confirm(copy, fault)) {
        fault->kind = FAULT_NONE;
        if (thorough)
            leading_tend(copy, fault);
        return FOOTING_ABREAST;
    }
    return copy->leading ? FOOTING_UNKNOWN : survey_as_follower(copy, thorough, fault);
}

/* True if the copy has ended, since there is no such world and nobody has asked since. */
static bool tell_waiters(Copy *copy, Footing footing, const Fault *fault)
{
    Cluster *cluster = copy->cluster;
    bool gone = footing == FOOTING_GONE;
    pthread_mutex_lock(&cluster->lock);
    for (Settling *waiter = LIST_FIRST(&copy->waiters), *next; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (waiter->position ? gone : waiter->ticket <= copy->surveys)
            settling_end(waiter, gone || footing == FOOTING_ABREAST ? NULL : fault);
    }
    bool ended = gone && LIST_EMPTY(&copy->waiters);
    if (ended)
        cluster_remove(cluster, copy);
    pthread_mutex_unlock(&cluster->lock);
    return ended;
}

/* The thread */

typedef enum { WORK_NONE, WORK_LIVE, WORK_GLANCE, WORK_SURVEY } Work;

static Work await_work(Copy *copy, double survey_due)
{
    Cluster *cluster = copy->cluster;
    pthread_mutex_lock(&cluster->lock);
    while (!cluster->stopping && !copy->poked && !copy->awaited && !copy->live.count &&
           seconds_now() < survey_due)
        cond_wait_until(&copy->wake, &cluster->lock, survey_due);
    Work work = cluster->stopping                            ? WORK_NONE
                : copy->poked || seconds_now() >= survey_due ? WORK_SURVEY
                : copy->awaited                              ? WORK_GLANCE
                                                             : WORK_LIVE;
    copy->surveys += work >= WORK_GLANCE;
    copy->poked = copy->awaited = false;
    pthread_mutex_unlock(&cluster->lock);
    return work;
}

/* Its last commits may still be on their way to the stream, and the lease must outlast them. */
static void await_last_commit(Copy *copy)
{
    if (!copy->hosted)
        return;
    hosted_retire(copy->hosted, FATE_STOPPED);
    while (!hosted_summary(copy->hosted).closed)
        usleep(1000);
}

static void *look_after(void *context)
{
    Copy *copy = context;
    double survey_due = 0, not_before = 0;
    for (Work work; (work = await_work(copy, survey_due)) != WORK_NONE;) {
        bool complete = following_take_live(copy);
        if (!complete)
            survey_due = lesser(survey_due, not_before);
        if (work == WORK_LIVE)
            continue;
        Fault fault = {0};
        Footing footing = survey(copy, work == WORK_SURVEY, &fault);
        if (footing != FOOTING_GONE && work == WORK_SURVEY)
            log_trouble(copy, &fault);
        steward_announce(copy);
        if (tell_waiters(copy, footing, &fault))
            return NULL;
        if (work == WORK_SURVEY)
            survey_due = seconds_now() + SURVEY_SECONDS;
        not_before = footing == FOOTING_ABREAST ? 0 : seconds_now() + RETRY_SECONDS;
    }
    await_last_commit(copy);
    return NULL;
}

bool steward_start(Copy *copy, Fault *fault)
{
    copy->has_thread = pthread_create(&copy->thread, NULL, look_after, copy) == 0;
    return copy->has_thread || fault_set(fault, FAULT_IO, "cannot start a thread");
}
