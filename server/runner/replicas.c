/* Opening and closing worlds on behalf of a cluster. */
#include "server/runner/host_internal.h"

/* The host and the replica. */
enum { REPLICA_HOLDERS = 2 };

Runner *host_open_replica(Host *host, const char *name, Store *store, RunnerAlert alert,
                          Fault *fault)
{
    Runner *runner = runner_new(host, name);
    runner->state.shared = runner->summary.leader.elsewhere = true;
    runner->alert = alert;
    runner->closing = CLOSE_NEVER;
    if (runner_open(runner, store, NULL, fault)) {
        runner_start(runner);
        return runner;
    }
    runner_release(runner);
    return NULL;
}

bool host_may_close_replica(Runner *runner)
{
    return runner->used_at == 0 && runner->holders <= REPLICA_HOLDERS &&
           runner_is_idle(runner, REPLICA_HOLDERS);
}

bool host_close_replica(Host *host, Runner *runner, Lifecycle lifecycle)
{
    pthread_mutex_lock(&host->lock);
    ManifestEntry *entry = manifest_find(&host->manifest, runner->name);
    bool closes = entry && entry->runner == runner && host_may_close_replica(runner);
    if (closes)
        host_unlist_idle(host, entry);
    pthread_mutex_unlock(&host->lock);
    if (!closes)
        return false;
    runner_retire(runner, lifecycle);
    host_put_away(host, entry, runner);
    return true;
}

CopyState host_copy_state(Host *host, const char *name)
{
    pthread_mutex_lock(&host->lock);
    const ManifestEntry *entry = manifest_find(&host->manifest, name);
    CopyState state = !entry                          ? COPY_NONE
                      : entry->runner || entry->known ? COPY_DESCRIBED
                                                      : COPY_UNDESCRIBED;
    pthread_mutex_unlock(&host->lock);
    return state;
}
