/* Making and deleting a cluster's worlds. A new world is stored as any is, and then moves in. */
#include "server/cluster/cluster.h"
#include "server/cluster/copy.h"
#include "server/command.h"
#include "server/host/host.h"
#include "server/host/past.h"
#include "storage/clock.h"
#include "storage/files.h"
#include <string.h>
#include <unistd.h>

static const double FOUNDING_PATIENCE = 10;

/* The copy has no thread yet, and keeps the name for the caller. */
static Copy *reserve(Cluster *cluster, const char *name, Reply *refusal)
{
    if (!host_may_create(cluster->host, name, refusal) || !cluster_await(cluster, name, refusal))
        return NULL;
    pthread_mutex_lock(&cluster->lock);
    Copy *copy = cluster_find(cluster, name) ? NULL : cluster_add(cluster, name);
    pthread_mutex_unlock(&cluster->lock);
    if (!copy)
        refuse_taken(refusal, name);
    return copy;
}

static Hosted *release_name(Copy *copy)
{
    Cluster *cluster = copy->cluster;
    pthread_mutex_lock(&cluster->lock);
    cluster_remove(cluster, copy);
    pthread_mutex_unlock(&cluster->lock);
    return NULL;
}

static bool await_founding(Cluster *cluster, const char *name, Reply *refusal)
{
    for (double until = seconds_now() + FOUNDING_PATIENCE; seconds_now() < until; usleep(50000))
        if (cluster_await(cluster, name, refusal))
            return true;
    return problem(refusal, 503,
                   "the broker has not taken the world yet; it will appear once that works");
}

/* For a reserved copy, once its file has been stored or there is a fault. */
static Hosted *found(Copy *copy, Fault *fault, Reply *refusal)
{
    Cluster *cluster = copy->cluster;
    copy->disposable = !fault->kind;
    bool started = !fault->kind && copy_load(copy, fault);
    Summary own = started ? hosted_summary(copy->hosted) : (Summary){0};
    pthread_mutex_lock(&cluster->lock);
    started = started && steward_start(copy, fault);
    pthread_mutex_unlock(&cluster->lock);
    if (!started) {
        refuse_for_fault(refusal, fault);
        if (copy->disposable)
            copy_discard(copy, FATE_WITHDRAWN, fault);
        return release_name(copy);
    }
    Hosted *hosted = await_founding(cluster, own.name, refusal)
                         ? host_find(cluster->host, own.name, refusal)
                         : NULL;
    if (!hosted || strcmp(hosted_summary(hosted).uid, own.uid) == 0)
        return hosted;
    hosted_release(hosted);
    refuse_taken(refusal, own.name);
    return NULL;
}

/* Takes the world. */
static bool store_world(const Copy *copy, World *world, Origin origin, Fault *fault)
{
    Store *store = store_create(copy->path, origin, world, fault);
    bool stored = store;
    store_close(store);
    world_free(world);
    return stored;
}

Hosted *cluster_create(Cluster *cluster, const char *name, const char *text, size_t size,
                       Reply *refusal)
{
    Copy *copy = reserve(cluster, name, refusal);
    if (!copy)
        return NULL;
    json_t *definition = NULL;
    Fault fault = {0};
    World *world = world_from_text(text, size, (Sink){0}, &definition, refusal);
    if (world)
        store_world(copy, world, (Origin){definition}, &fault);
    json_decref(definition);
    return is_problem(refusal) ? release_name(copy) : found(copy, &fault, refusal);
}

typedef struct {
    const Copy *copy;
    const Hosted *parent;
    Fault fault;
} Forking;

static void store_the_fork(void *context, const World *world)
{
    Forking *forking = context;
    const Hosted *parent = forking->parent;
    store_fork(forking->copy->path, past_path(parent->past), parent->name, world, &forking->fault);
}

Hosted *cluster_fork(Cluster *cluster, Hosted *parent, const char *name, Fixed t, Reply *refusal)
{
    Copy *copy = reserve(cluster, name, refusal);
    if (!copy)
        return NULL;
    Forking forking = {copy, parent};
    return hosted_revisit(parent, t, store_the_fork, &forking, refusal)
               ? found(copy, &forking.fault, refusal)
               : release_name(copy);
}

/* Every node may be given the same file. The first to get its world in wins. */
bool cluster_add_file(Cluster *cluster, WorldFile *file, double speed)
{
    if (!file_can_name_world(file))
        return false;
    if (cluster_find(cluster, file->stem))
        return true;
    World *world = world_file_create(file, (Sink){0});
    if (!world)
        return false;
    Copy *copy = cluster_add(cluster, file->stem);
    Fault fault = {0};
    copy->disposable = true;
    return (store_world(copy, world, (Origin){file->definition, file->digest, speed}, &fault) &&
            copy_load(copy, &fault)) ||
           !complain_of_fault(copy->path, &fault);
}

/* Deleting needs no leader, so it also works on a world that can have none. */

static bool find_number(Cluster *cluster, const char *name, Stream *stream, Fault *fault)
{
    StreamState state;
    if (stream_state(stream, &state, fault)) {
        stream->number = state.number;
        return true;
    }
    pthread_mutex_lock(&cluster->lock);
    const Copy *copy = cluster_find(cluster, name);
    stream->number = copy && fault->kind == FAULT_MISSING ? copy->report.number : 0;
    pthread_mutex_unlock(&cluster->lock);
    return stream->number;
}

bool cluster_delete(Cluster *cluster, const char *name, Reply *refusal)
{
    Stream stream;
    Fault fault = {FAULT_MISSING};
    stream_init(&stream, cluster->broker, name);
    if (!is_world_name(name) || !find_number(cluster, name, &stream, &fault))
        return fault.kind == FAULT_MISSING
                   ? problem(refusal, 404, "the cluster has no world called \"%.100s\"", name)
                   : refuse_for_fault(refusal, &fault);
    if (!world_mark_deleted(cluster->broker, stream.number, &fault) ||
        !(broker_delete_stream(cluster->broker, stream.name, &fault) ||
          fault.kind == FAULT_MISSING))
        return refuse_for_fault(refusal, &fault);
    stream_nudge(&stream);
    cluster_await(cluster, name, refusal);
    reply_free(refusal);
    return true;
}
