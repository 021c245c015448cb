/* Making a cluster's worlds. A new world is first stored as on a single server, and
 * then joins the cluster. */
#include "server/cluster/cluster.h"
#include "server/cluster/replica.h"
#include "server/process/complain.h"
#include "server/runner/host.h"
#include "server/runner/past.h"
#include "storage/base/clock.h"
#include "storage/base/files.h"
#include "storage/database/saved_landmarks.h"
#include <string.h>
#include <unistd.h>

static const double JOINING_TIMEOUT = 10;
enum { RESERVING_TRIES = 100, RESERVING_PAUSE_MICROSECONDS = 10000 };

/* Reserves the name, by adding a replica that has not started. There may be one already that only
 * looks into the name, and is about to end. */
static Replica *reserve(Cluster *cluster, const char *name, Reply *refusal)
{
    for (int tries = 0; tries < RESERVING_TRIES; tries++) {
        Runner *existing = NULL;
        bool is_free = cluster_has_room(cluster, refusal) &&
                       cluster_await(cluster, name, &existing, refusal) &&
                       host_may_create(cluster->host, name, refusal);
        if (existing)
            runner_release(existing);
        if (!is_free)
            return NULL;
        pthread_mutex_lock(&cluster->lock);
        Replica *replica = cluster_find(cluster, name) ? NULL : cluster_add(cluster, name);
        pthread_mutex_unlock(&cluster->lock);
        if (replica)
            return replica;
        usleep(RESERVING_PAUSE_MICROSECONDS);
    }
    refuse_taken(refusal, name);
    return NULL;
}

static Runner *release_name(Replica *replica)
{
    Cluster *cluster = replica->cluster;
    pthread_mutex_lock(&cluster->lock);
    cluster_remove(cluster, replica);
    pthread_mutex_unlock(&cluster->lock);
    return NULL;
}

Runner *creation_await_world(Cluster *cluster, const char *name, Reply *refusal)
{
    Runner *runner;
    for (double until = seconds_now() + JOINING_TIMEOUT; seconds_now() < until; usleep(50000))
        if (cluster_await(cluster, name, &runner, refusal))
            return runner ? runner : host_find(cluster->host, name, refusal);
    if (broker_is_full(cluster->broker))
        problem(refusal, 507, BROKER_FULL "; this world will appear once there is room");
    else
        problem(refusal, 503,
                "the broker has not taken the world yet; it will appear once that works");
    return NULL;
}

/* Starts a reserved replica whose file has been stored, and waits until it has joined the cluster.
 * If `fault` is set already, only releases the name. */
static Runner *start_new_world(Replica *replica, Fault *fault, Reply *refusal)
{
    Cluster *cluster = replica->cluster;
    replica->disposable = !fault->kind;
    bool started = !fault->kind && replica_load(replica, fault);
    Summary own = started ? runner_summary(replica->runner) : (Summary){0};
    pthread_mutex_lock(&cluster->lock);
    if (started)
        replica_start(replica);
    pthread_mutex_unlock(&cluster->lock);
    if (!started) {
        refuse_for_fault(refusal, fault);
        if (replica->disposable)
            replica_discard(replica, LIFECYCLE_WITHDRAWN, fault);
        return release_name(replica);
    }
    Runner *runner = creation_await_world(cluster, own.name, refusal);
    if (!runner || strcmp(runner_summary(runner).uid, own.uid) == 0)
        return runner;
    runner_release(runner);
    refuse_taken(refusal, own.name);
    return NULL;
}

/* Takes the world. */
static bool store_world(const Replica *replica, Sim *world, CreateOptions origin, Fault *fault)
{
    Store *store = store_create(replica->path, origin, world, fault);
    bool stored = store;
    store_close(store);
    sim_close(world);
    return stored;
}

Runner *cluster_create(Cluster *cluster, const char *name, const char *text, size_t size,
                       Reply *refusal)
{
    Replica *replica = reserve(cluster, name, refusal);
    if (!replica)
        return NULL;
    Fault fault = {0};
    Sim *world = world_from_text(text, size, (SimOptions){{.logged = true}}, refusal);
    if (world)
        store_world(replica, world,
                    (CreateOptions){.landmarks = saved_landmarks_find((JsonText){text, size})},
                    &fault);
    return is_problem(refusal) ? release_name(replica) : start_new_world(replica, &fault, refusal);
}

Runner *cluster_fork(Cluster *cluster, Runner *parent, const char *name, Fixed t, Reply *refusal)
{
    Replica *replica = reserve(cluster, name, refusal);
    if (!replica)
        return NULL;
    Fault fault = {0};
    sim_close(runner_write_fork(parent, t, replica->path, (SimOptions){0}, &fault, refusal));
    return is_problem(refusal) ? release_name(replica) : start_new_world(replica, &fault, refusal);
}

/* Every node may be given the same file. The first to get its world into the stream wins. */
bool cluster_add_file(Cluster *cluster, WorldFile *file, double speed)
{
    if (!file_can_name_world(file))
        return false;
    if (cluster_find(cluster, file->stem) ||
        host_copy_state(cluster->host, file->stem) != COPY_NONE)
        return true;
    Sim *world = world_file_open(file, (SimOptions){{.logged = true}});
    if (!world)
        return false;
    Replica *replica = cluster_add(cluster, file->stem);
    Fault fault = {0};
    replica->disposable = true;
    return (store_world(replica, world,
                        (CreateOptions){file->digest, speed, world_file_landmarks(file)}, &fault) &&
            replica_load(replica, &fault)) ||
           !complain_of_fault(replica->path, &fault);
}
