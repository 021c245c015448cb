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

static void sweep_within(Cluster *cluster, double seconds)
{
    cluster->sweep_due = lesser(cluster->sweep_due, seconds_now() + seconds);
    pthread_cond_signal(&cluster->sweep_wake);
}

void sweep_now(Cluster *cluster)
{
    cluster->sweep_rest = 0;
    sweep_within(cluster, 0);
}

void sweep_again(Cluster *cluster)
{
    sweep_within(cluster, greater(cluster->sweep_rest, SHORTEST_REST));
}

static bool keeps(Cluster *cluster, const char *name)
{
    return is_world_name(name) && placement_of_self(cluster->members, name).keeps;
}

static bool open_awake_worlds(Cluster *cluster)
{
    jsStreamNamesList *streams = broker_stream_names(cluster->broker, &(Fault){0});
    for (int i = 0; streams && i < streams->Count; i++) {
        if (strncmp(streams->List[i], STREAM_PREFIX, strlen(STREAM_PREFIX)) != 0)
            continue;
        const char *name = streams->List[i] + strlen(STREAM_PREFIX);
        if (!keeps(cluster, name))
            continue;
        pthread_mutex_lock(&cluster->lock);
        cluster_obtain(cluster, name);
        pthread_mutex_unlock(&cluster->lock);
    }
    bool listed = streams;
    jsStreamNamesList_Destroy(streams);
    return listed;
}

/* One world at a time, so that a sweep does not crowd out requests. A replica that is there already
 * looks after itself. False if the sweep should stop. */
static bool visit(Cluster *cluster, const char *name)
{
    pthread_mutex_lock(&cluster->lock);
    bool has_replica = cluster_find(cluster, name), stopping = cluster->stopping;
    pthread_mutex_unlock(&cluster->lock);
    if (stopping || !members_are_stable(cluster->members))
        return false;
    CatchUp chore = {name, .chore = true};
    if (!has_replica)
        cluster_await_end(cluster, &chore);
    if (is_problem(&chore.refusal)) {
        pthread_mutex_lock(&cluster->lock);
        sweep_again(cluster);
        pthread_mutex_unlock(&cluster->lock);
    }
    reply_free(&chore.refusal);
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

/* Called and returns with the lock held. */
static void sweep(Cluster *cluster)
{
    bool all = cluster->missed_news;
    cluster->missed_news = false;
    cluster->sweep_due = INFINITY;
    cluster->sweep_rest = clamp(2 * cluster->sweep_rest, SHORTEST_REST, LONGEST_REST);
    pthread_mutex_unlock(&cluster->lock);
    bool finished = members_are_stable(cluster->members) && open_awake_worlds(cluster) &&
                    visit_own_copies(cluster, all) && fetch_missing_copies(cluster);
    pthread_mutex_lock(&cluster->lock);
    if (finished)
        return;
    cluster->missed_news |= all;
    sweep_again(cluster);
}

void *sweep_forever(void *context)
{
    Cluster *cluster = context;
    host_check_files(cluster->host);
    double streams_due = seconds_now() + STREAMS_SECONDS;
    pthread_mutex_lock(&cluster->lock);
    while (!cluster->stopping) {
        if (seconds_now() >= cluster->sweep_due) {
            sweep(cluster);
        } else if (seconds_now() >= streams_due) {
            pthread_mutex_unlock(&cluster->lock);
            if (members_are_stable(cluster->members))
                open_awake_worlds(cluster);
            streams_due = seconds_now() + STREAMS_SECONDS;
            pthread_mutex_lock(&cluster->lock);
        } else {
            cond_wait_until(&cluster->sweep_wake, &cluster->lock,
                            lesser(cluster->sweep_due, streams_due));
        }
    }
    pthread_mutex_unlock(&cluster->lock);
    return NULL;
}
