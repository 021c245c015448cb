/* The sweep, which brings a node's copies into line with the placement. It runs when the members
 * change, and again until it has finished. It only points replicas at worlds: opening.c and
 * closing.c decide what becomes of each. */
#include "server/cluster/replica.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"
#include <math.h>
#include <string.h>

enum { NAMES_AT_ONCE = 256 };
/* In seconds. News that a world has woken can be lost, so the streams are also listed regularly. */
static const double SHORTEST_REST = 1, LONGEST_REST = 300, STREAMS_SECONDS = 60;

/* With the lock. */
static void sweep_within(Cluster *cluster, SweepKind kind, double seconds)
{
    cluster->sweeps[kind].due = lesser(cluster->sweeps[kind].due, seconds_now() + seconds);
    pthread_cond_signal(&cluster->sweep_wake);
}

/* With the lock. */
static void sweep_again(Cluster *cluster, SweepKind kind)
{
    sweep_within(cluster, kind, greater(cluster->sweeps[kind].rest, SHORTEST_REST));
}

void sweep_now(Cluster *cluster)
{
    for (SweepKind kind = 0; kind < SWEEP_KIND_COUNT; kind++)
        cluster->sweeps[kind].rest = 0;
    sweep_within(cluster, SWEEP_WHOLE, 0);
}

/* A node that has lost touch checks all its copies once it is back, so it need not list them. */
void sweep_retry(Cluster *cluster, const char *name)
{
    if (!members_are_stable(cluster->members))
        return;
    pthread_mutex_lock(&cluster->lock);
    json_object_set_new(cluster->retries, name, json_true());
    sweep_again(cluster, SWEEP_RETRIES);
    pthread_mutex_unlock(&cluster->lock);
}

static void tidy_later(Cluster *cluster, uint32_t parts)
{
    pthread_mutex_lock(&cluster->lock);
    cluster->untidy_parts |= parts;
    sweep_again(cluster, SWEEP_LEFTOVERS);
    pthread_mutex_unlock(&cluster->lock);
}

void sweep_tidy(Cluster *cluster, const char *name)
{
    tidy_later(cluster, 1U << shelf_part(name));
}

/* Visiting worlds */

static bool keeps(Cluster *cluster, const char *name)
{
    return is_world_name(name) && placement_of_self(cluster->members, name).keeps;
}

static bool open_awake_worlds(Cluster *cluster)
{
    Keys streams = {0};
    bool listed = broker_stream_names(cluster->broker, NULL, &streams, &(Fault){0});
    EACH (char *, name, streams) {
        WorldStream stream;
        if (!stream_init_named(&stream, cluster->broker, *name) || !keeps(cluster, stream.world))
            continue;
        pthread_mutex_lock(&cluster->lock);
        cluster_obtain(cluster, stream.world);
        pthread_mutex_unlock(&cluster->lock);
    }
    keys_free(&streams);
    return listed;
}

bool sweep_may_go_on(Cluster *cluster)
{
    pthread_mutex_lock(&cluster->lock);
    bool stopping = cluster->stopping;
    pthread_mutex_unlock(&cluster->lock);
    return !stopping && members_are_stable(cluster->members);
}

/* One world at a time, so that a sweep does not crowd out requests. A replica that fails asks for a
 * retry itself. */
static void await_chore(Cluster *cluster, const char *name)
{
    CatchUp chore = {name, .chore = true};
    cluster_await_end(cluster, &chore);
    reply_free(&chore.refusal);
}

/* A replica that is there already looks after itself. False if the sweep should stop. */
static bool visit(Cluster *cluster, const char *name)
{
    if (!sweep_may_go_on(cluster))
        return false;
    pthread_mutex_lock(&cluster->lock);
    bool has_replica = cluster_find(cluster, name);
    pthread_mutex_unlock(&cluster->lock);
    if (!has_replica)
        await_chore(cluster, name);
    return true;
}

static bool visit_own_copies(Cluster *cluster, bool all)
{
    SummaryList page = {0};
    char after[WORLD_NAME_LIMIT + 1] = "";
    bool goes_on = true;
    for (bool more = true; more && goes_on;) {
        more = host_summaries(cluster->host, after, NAMES_AT_ONCE, &page);
        EACH (const Summary, copy, page) {
            goes_on =
                goes_on && ((!all && keeps(cluster, copy->name)) || visit(cluster, copy->name));
            memcpy(after, copy->name, sizeof after);
        }
    }
    vec_free(&page);
    return goes_on;
}

static bool fetch_missing_copies(Cluster *cluster)
{
    bool goes_on = true;
    for (int part = 0; goes_on && part < SHELF_PARTS; part++) {
        Keys names = {0};
        goes_on = shelf_names(cluster->broker, part, &names, &(Fault){0});
        EACH (char *, name, names)
            if (goes_on && keeps(cluster, *name) &&
                host_copy_state(cluster->host, *name) == COPY_NONE)
                goes_on = visit(cluster, *name);
        keys_free(&names);
    }
    return goes_on;
}

/* The kinds of sweep */

static void sweep_whole(Cluster *cluster)
{
    pthread_mutex_lock(&cluster->lock);
    bool all = cluster->missed_news;
    cluster->missed_news = false;
    pthread_mutex_unlock(&cluster->lock);
    if (members_are_stable(cluster->members) && open_awake_worlds(cluster) &&
        visit_own_copies(cluster, all) && fetch_missing_copies(cluster)) {
        tidy_later(cluster, UINT32_MAX);
        return;
    }
    pthread_mutex_lock(&cluster->lock);
    cluster->missed_news |= all;
    sweep_again(cluster, SWEEP_WHOLE);
    pthread_mutex_unlock(&cluster->lock);
}

static void sweep_streams(Cluster *cluster)
{
    if (members_are_stable(cluster->members))
        open_awake_worlds(cluster);
    pthread_mutex_lock(&cluster->lock);
    sweep_within(cluster, SWEEP_STREAMS, STREAMS_SECONDS);
    pthread_mutex_unlock(&cluster->lock);
}

static void sweep_retries(Cluster *cluster)
{
    pthread_mutex_lock(&cluster->lock);
    json_t *names = cluster->retries;
    cluster->retries = json_object();
    pthread_mutex_unlock(&cluster->lock);
    for (void *name = json_object_iter(names); name && sweep_may_go_on(cluster);
         name = json_object_iter_next(names, name))
        await_chore(cluster, json_object_iter_key(name));
    json_decref(names);
}

static void sweep_leftovers(Cluster *cluster)
{
    pthread_mutex_lock(&cluster->lock);
    uint32_t parts = cluster->untidy_parts;
    cluster->untidy_parts = 0;
    pthread_mutex_unlock(&cluster->lock);
    if ((parts = leftovers_collect(cluster, parts)))
        tidy_later(cluster, parts);
}

/* Called and returns with the lock held. The rest doubles until a sweep leaves nothing over. */
static void sweep(Cluster *cluster, SweepKind kind)
{
    static void (*const runs[SWEEP_KIND_COUNT])(Cluster *) = {
        [SWEEP_WHOLE] = sweep_whole,
        [SWEEP_STREAMS] = sweep_streams,
        [SWEEP_RETRIES] = sweep_retries,
        [SWEEP_LEFTOVERS] = sweep_leftovers,
    };
    cluster->sweeps[kind].due = INFINITY;
    cluster->sweeps[kind].rest = clamp(2 * cluster->sweeps[kind].rest, SHORTEST_REST, LONGEST_REST);
    pthread_mutex_unlock(&cluster->lock);
    runs[kind](cluster);
    pthread_mutex_lock(&cluster->lock);
    if (isinf(cluster->sweeps[kind].due))
        cluster->sweeps[kind].rest = 0;
}

void *sweep_forever(void *context)
{
    Cluster *cluster = context;
    host_check_files(cluster->host);
    pthread_mutex_lock(&cluster->lock);
    while (!cluster->stopping) {
        SweepKind next = 0;
        for (SweepKind kind = 0; kind < SWEEP_KIND_COUNT; kind++)
            if (cluster->sweeps[kind].due < cluster->sweeps[next].due)
                next = kind;
        if (seconds_now() >= cluster->sweeps[next].due)
            sweep(cluster, next);
        else
            cond_wait_until(&cluster->sweep_wake, &cluster->lock, cluster->sweeps[next].due);
    }
    pthread_mutex_unlock(&cluster->lock);
    return NULL;
}
