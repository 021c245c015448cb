/* Waiting for a replica to open, or to catch up. */
#include "core/base/memory.h"
#include "server/cluster/replica.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"
#include <poll.h>

/* Longer than the brokers take to elect the leader of a new stream. */
static const double PATIENCE_SECONDS = 1.5;

void note_arrival(Task *task)
{
    task->run = NULL;
}

void await_task(Mailbox *mailbox, Task *task)
{
    while (task->run) {
        poll(&(struct pollfd){mailbox_descriptor(mailbox), POLLIN}, 1, -1);
        mailbox_run(mailbox);
    }
}

/* Ending */

void catch_up_end(CatchUp *catch_up, const Fault *fault)
{
    if (catch_up->waiting)
        LIST_REMOVE(catch_up, link);
    catch_up->waiting = false;
    Awaiter *awaiter = catch_up->awaiter;
    if (awaiter) {
        awaiter->runner = catch_up->runner;
        free((char *)catch_up->name);
        free(catch_up);
        mailbox_post(awaiter->mailbox, &awaiter->done);
        return;
    }
    if (fault)
        problem(&catch_up->refusal, 503, "this node cannot vouch for the world \"%s\": %s",
                catch_up->name, fault->detail);
    mailbox_post(catch_up->mailbox, &catch_up->done);
}

static bool may_wait_on(const Replica *replica, const CatchUp *waiter, const Fault *fault)
{
    return fault->kind == FAULT_BROKER && seconds_now() < waiter->patient_until &&
           broker_is_connected(replica->stream.broker) && !(waiter->awaiter && replica->served);
}

void waiters_answer(Replica *replica, SyncState sync_state, const Fault *fault)
{
    bool gone = sync_state == SYNC_GONE, succeeded = gone || is_in_step(sync_state);
    for (CatchUp *waiter = LIST_FIRST(&replica->waiters), *next; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (waiter->position ? !gone : waiter->ticket > replica->reconciliations)
            continue;
        if (!succeeded && may_wait_on(replica, waiter, fault))
            continue;
        if (replica->served && !waiter->chore)
            waiter->runner = runner_hold(replica->runner);
        if (waiter->runner && !waiter->token)
            runner_note_use(waiter->runner, seconds_now());
        catch_up_end(waiter, succeeded ? NULL : fault);
    }
}

/* Beginning */

static bool has_reached(const Replica *replica, int64_t position)
{
    return !replica || replica->report.groups >= position || replica->published >= position;
}

static void wait_for_replica(Replica *replica, CatchUp *catch_up)
{
    LIST_INSERT_HEAD(&replica->waiters, catch_up, link);
    catch_up->waiting = true;
    catch_up->ticket = replica->reconciliations + 1;
    catch_up->patient_until = seconds_now() + PATIENCE_SECONDS;
    replica->awaited |= !catch_up->position;
    if (replica->turns && !catch_up->position)
        activity_wake(replica->turns);
}

void cluster_catch_up(Cluster *cluster, CatchUp *catch_up)
{
    const char *name = catch_up->name;
    pthread_mutex_lock(&cluster->lock);
    Replica *replica;
    if (!is_world_name(name) ||
        (catch_up->position && has_reached(cluster_find(cluster, name), catch_up->position)))
        catch_up_end(catch_up, NULL);
    else if ((replica = cluster_obtain(cluster, name)))
        wait_for_replica(replica, catch_up);
    else
        catch_up_end(catch_up, &(Fault){FAULT_BROKER, "it is stopping"});
    pthread_mutex_unlock(&cluster->lock);
}

void cluster_give_up(Cluster *cluster, CatchUp *catch_up)
{
    pthread_mutex_lock(&cluster->lock);
    if (catch_up->waiting)
        catch_up_end(catch_up, &(Fault){FAULT_BROKER, "it has not caught up yet"});
    pthread_mutex_unlock(&cluster->lock);
}

bool cluster_wake(Cluster *cluster, const char *name, Awaiter *awaiter)
{
    host_wake(cluster->host, name, awaiter);
    if (awaiter->runner)
        return false;
    CatchUp *catch_up = mem_new(sizeof *catch_up);
    *catch_up = (CatchUp){mem_text(name), .token = awaiter->token, .awaiter = awaiter};
    cluster_catch_up(cluster, catch_up);
    return true;
}

void cluster_stop_waking(Cluster *cluster, const char *name, const Awaiter *awaiter)
{
    pthread_mutex_lock(&cluster->lock);
    const Replica *replica = cluster_find(cluster, name);
    CatchUp *waiter = replica ? LIST_FIRST(&replica->waiters) : NULL;
    while (waiter && waiter->awaiter != awaiter)
        waiter = LIST_NEXT(waiter, link);
    if (waiter)
        catch_up_end(waiter, NULL);
    pthread_mutex_unlock(&cluster->lock);
}

void cluster_await_end(Cluster *cluster, CatchUp *catch_up)
{
    catch_up->mailbox = mailbox_new();
    catch_up->done.run = note_arrival;
    cluster_catch_up(cluster, catch_up);
    await_task(catch_up->mailbox, &catch_up->done);
    mailbox_free(catch_up->mailbox);
}

bool cluster_await(Cluster *cluster, const char *name, Runner **runner, Reply *refusal)
{
    CatchUp catch_up = {name};
    cluster_await_end(cluster, &catch_up);
    reply_free(refusal);
    *refusal = catch_up.refusal;
    *runner = is_problem(refusal) ? NULL : catch_up.runner;
    if (catch_up.runner && !*runner)
        runner_release(catch_up.runner);
    return !is_problem(refusal);
}
