/* A change of rules, at one point of the shared history.
 *
 * A replica follows under whichever rules its history has, but a node leads only under its own. So
 * before it leads a world of older rules, it appends a group that starts an epoch. Every replica
 * converts its world on reading that group, the leader's included. Nodes of an older release refuse
 * the group, so they never reach a position from which they could lead again. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "storage/replay/resume.h"

bool epoch_publish(Replica *replica, Fault *fault)
{
    EpochGroup epoch;
    Store *reader = store_open(replica->path, STORE_READER, fault);
    bool planned = reader && store_plan_epoch(reader, &epoch, fault);
    store_close(reader);
    if (!planned)
        return replica_refuse(replica, fault);

    Writer group = {0};
    put_epoch_group(&group, epoch);
    LogPosition to = {term_new(replica->cluster), replica->state.at.groups + 1};
    uint64_t sequence;
    bool appended = stream_append_group(&replica->stream, &group, to, &sequence, fault);
    writer_free(&group);
    replica->image_wanted = true; /* So that new nodes do not need the older engine. */
    return appended;
}

/* The runner is closed meanwhile, because its replays of the past would run on through an epoch
 * that was added after they began. */
bool epoch_follow(Replica *replica, EpochGroup epoch, ReplicaState end, Fault *fault)
{
    int old_rules = runner_summary(replica->runner).rules;
    bool served = replica->served;
    replica_close(replica, LIFECYCLE_WITHDRAWN);
    Store *store = store_open(replica->path, STORE_OWNER, fault);
    bool started = store && store_follow_epoch(store, epoch, end, fault);
    store_close(store);
    if (!started)
        return fault->kind == FAULT_DIVERGED ? replica_refuse_as_different(replica, *fault, fault)
                                             : replica_refuse(replica, fault);
    log_event(LOG_WARNING, "notice", replica->name,
              "it goes on from rules %d to rules %d at t = %s", old_rules, epoch.rules,
              time_text(epoch.at.t).text);
    if (!replica_load(replica, fault))
        return false;
    if (served)
        replica_serve(replica);
    return true;
}
