/* What becomes of a world that nobody uses. Its leader puts it to sleep, and then each node closes
 * it. A guest closes it even while it is awake, and removes its copy. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"

static const double SLEEP_AGAIN_SECONDS = 10;

/* Falling asleep */

static bool is_drowsy(Replica *replica)
{
    Runner *runner = replica->runner;
    return runner && runner->used_at == 0 && runner_summary(runner).speed == 0 &&
           runner_vitals(runner).orders == 0 && !replica->replacement &&
           !replica_is_wanted(replica);
}

/* Ends the term, if the world has not changed since the image was made. */
static bool end_term_at(Replica *replica, const ReplicaImage *image)
{
    return is_drowsy(replica) && leading_stop_if_free(replica) && !replica->pending.size &&
           position_equal(replica->state.at, image->at);
}

/* Takes the steps of shelf.h. The world goes on taking changes while its image is sent. Returns
 * false, with a fault, if it may have left something at the brokers. */
static bool fall_asleep(Replica *replica, Fault *fault)
{
    WorldStream *stream = &replica->stream;
    ShelvedWorld old;
    ReplicaImage image;
    Whereabouts found;
    if (!shelf_find(stream->broker, replica->name, &old, fault))
        return false;
    bool sent = image_shelve(stream, replica->path, &image, fault);
    if (!sent || !end_term_at(replica, &image)) {
        image_unshelve(stream, &image);
        return sent;
    }
    /* After a failure the seal may still have been stored, so its chunks must stay. */
    if (!stream_seal(stream, (StreamSeal){image.shelf_id, (int64_t)image.last, image.size},
                     fault) ||
        !shelf_settle(stream->broker, replica->name, &found, fault))
        return false;
    if (!is_superseded(stream->waking, &found))
        return fault_set(fault, FAULT_BROKER, "the brokers do not show its seal");
    bool deleted = stream_delete(stream, fault);
    if (old.image.shelf_id == stream->waking.shelf_id)
        image_unshelve(stream, &old.image);
    return deleted;
}

void closing_consider_sleep(Replica *replica)
{
    Broker *broker = replica->stream.broker;
    if (!is_drowsy(replica))
        return;
    replica->unsettled = true;
    if (seconds_now() < replica->sleep_not_before || broker_is_full(broker) ||
        !members_are_stable(replica->cluster->members))
        return;
    Fault fault = {0};
    if (!fall_asleep(replica, &fault)) {
        replica->sleep_not_before = seconds_now() + SLEEP_AGAIN_SECONDS;
        sweep_tidy(replica->cluster, replica->name);
        if (fault.kind != FAULT_BROKER)
            log_event(LOG_WARNING, "notice", replica->name, "stays awake: %s", fault.detail);
    }
    if (replica->leading)
        return;
    /* Even after a failure, since the brokers may have sealed the stream without answering. */
    cluster_tell_keepers(replica->cluster, replica->name);
    replica_alert(replica);
}

/* Closing */

static bool keepers_have(Replica *replica, int64_t number, int64_t groups)
{
    Cluster *cluster = replica->cluster;
    ClusterMemberList keepers = keepers_of(cluster->members, replica->name);
    bool have = !placement_of_self(cluster->members, replica->name).keeps &&
                members_are_stable(cluster->members);
    EACH (const ClusterMember, keeper, keepers) {
        ReplicaReport report;
        have = have &&
               cluster_ask_report(cluster, keeper, replica->name, NULL, &report, &(Fault){0}) &&
               report.number == number && report.groups >= groups;
    }
    vec_free(&keepers);
    return have;
}

static void remove_copy(Replica *replica)
{
    replica_remove_file(replica);
    log_event(LOG_INFO, "released", replica->name, "is left to the nodes that keep it");
}

void closing_drop_copy(Replica *replica, int64_t number, int64_t groups)
{
    if (keepers_have(replica, number, groups))
        remove_copy(replica);
    else
        sweep_retry(replica->cluster, replica->name);
}

static bool close_runner(Replica *replica, Lifecycle lifecycle)
{
    if (!host_close_replica(replica->cluster->host, replica->runner, lifecycle))
        return false;
    replica->runner = NULL;
    replica->served = false;
    return true;
}

/* The keepers of a running world are always a moment behind or ahead, so they are held to what the
 * guest had when it became idle. */
static bool leave_awake_world(Replica *replica)
{
    if (!replica->leaving_at)
        replica->leaving_at = replica->state.at.groups;
    if (!keepers_have(replica, replica->stream.number, replica->leaving_at) ||
        !close_runner(replica, LIFECYCLE_WITHDRAWN))
        return false;
    remove_copy(replica);
    return true;
}

/* A node that is cut off has nothing to follow. Once it is back, a sweep opens what it must. */
static ClosingRule closing_rule(const Replica *replica, bool keeps)
{
    if (replica->leading || !broker_is_connected(replica->stream.broker))
        return CLOSE_IF_PAUSED;
    if (replica->pending.size || replica->diverged)
        return CLOSE_NEVER;
    if (replica->sync_state == SYNC_ASLEEP)
        return CLOSE_IF_PAUSED;
    return replica->sync_state == SYNC_CURRENT && !keeps ? CLOSE_AT_ANY_SPEED : CLOSE_NEVER;
}

bool closing_consider(Replica *replica, bool thorough)
{
    Runner *runner = replica->runner;
    if (!replica->served)
        return false;
    bool keeps = placement_of_self(replica->cluster->members, replica->name).keeps;
    ClosingRule rule = closing_rule(replica, keeps);
    runner->closing = rule;
    if (rule == CLOSE_NEVER || runner->used_at != 0 || replica->leading) {
        replica->leaving_at = 0;
        return false;
    }
    /* A guest stays until it has seen that another node holds the lease. */
    bool may_hold_lease = rule == CLOSE_AT_ANY_SPEED && (replica->unsettled || !thorough);
    replica->unsettled = true;
    if (may_hold_lease || replica->replacement || replica_is_wanted(replica) ||
        !host_may_close_replica(runner))
        return false;
    if (rule == CLOSE_AT_ANY_SPEED)
        return leave_awake_world(replica);
    if (!close_runner(replica, LIFECYCLE_STOPPED))
        return false;
    if (!keeps && replica->sync_state == SYNC_ASLEEP)
        closing_drop_copy(replica, replica->stream.number, replica->state.at.groups);
    return true;
}
