/* A node's set of replicas, and the messages that wake them. */
#include "server/cluster/cluster.h"
#include "core/base/memory.h"
#include "server/cluster/replica.h"
#include "server/process/complain.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"
#include <string.h>
#include <unistd.h>

/* Each carries a world's name, to every node. */
#define NEWS_SUBJECT "kith.news"
#define WAKE_SUBJECT "kith.wake.best"
#define ANYONE_WAKE_SUBJECT "kith.wake.any"

/* Live messages past this limit are dropped. The replica fetches them from the stream later. */
enum { LIVE_BYTES_LIMIT = 16 << 20, MESSAGE_OVERHEAD = 256 };
enum { TURNS_A_PROCESSOR = 8 }; /* A turn mostly waits for the broker or the disk. */
/* In seconds. A leader stays wanted for longer than the best placed node is waited for. */
static const double FIRST_HEARTBEAT_TIMEOUT = 2, WANTED_SECONDS = 3, REMINDER_SECONDS = 0.25;

/* The set */

/* The index at which the replica of this name is, or would be inserted. */
static uint32_t index_of(const Cluster *cluster, const char *name)
{
    uint32_t low = 0, high = cluster->replicas.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(cluster->replicas.at[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Replica *cluster_find(Cluster *cluster, const char *name)
{
    uint32_t index = index_of(cluster, name);
    Replica *replica = index < cluster->replicas.count ? cluster->replicas.at[index] : NULL;
    return replica && strcmp(replica->name, name) == 0 ? replica : NULL;
}

Replica *cluster_add(Cluster *cluster, const char *name)
{
    uint32_t index = index_of(cluster, name);
    return *(Replica **)vec_insert(&cluster->replicas, index) = replica_new(cluster, name);
}

Replica *cluster_obtain(Cluster *cluster, const char *name)
{
    if (cluster->stopping)
        return NULL;
    Replica *replica = cluster_find(cluster, name);
    if (!replica)
        replica_start(replica = cluster_add(cluster, name));
    return replica;
}

static void join_and_free(void *context)
{
    Replica *replica = context;
    if (replica->turns)
        activity_join(replica->turns);
    replica_free(replica);
}

void cluster_remove(Cluster *cluster, Replica *replica)
{
    while (!LIST_EMPTY(&replica->waiters))
        catch_up_end(LIST_FIRST(&replica->waiters), NULL);
    vec_remove(&cluster->replicas, index_of(cluster, replica->name));
    scheduler_call(cluster->scheduler, join_and_free, replica);
}

void replica_wake(Replica *replica)
{
    replica->woken = true;
    if (replica->turns)
        activity_wake(replica->turns);
}

void replica_alert(void *context)
{
    Replica *replica = context;
    pthread_mutex_lock(&replica->cluster->lock);
    replica_wake(replica);
    pthread_mutex_unlock(&replica->cluster->lock);
}

void replica_want_leader(Replica *replica)
{
    double until = seconds_now() + WANTED_SECONDS;
    if (until < replica->wanted_until + REMINDER_SECONDS)
        return;
    replica->wanted_until = until;
    replica_wake(replica);
}

static void on_membership_change(void *context)
{
    Cluster *cluster = context;
    bool stable = members_are_stable(cluster->members);
    pthread_mutex_lock(&cluster->lock);
    EACH (Replica *, replica, cluster->replicas)
        replica_wake(*replica);
    cluster->missed_news |= !stable;
    sweep_now(cluster);
    pthread_mutex_unlock(&cluster->lock);
}

/* Messages from the broker and from other nodes */

/* True if the replica has taken the message. */
static bool deliver(Replica *replica, natsMsg *message)
{
    size_t size = (size_t)natsMsg_GetDataLength(message);
    bool wants_image =
        size == strlen(IMAGE_WANTED) && memcmp(natsMsg_GetData(message), IMAGE_WANTED, size) == 0;
    if (wants_image) {
        if (!atomic_exchange(&replica->image_wanted, true))
            replica_wake(replica);
        return false;
    }
    if (!size || replica->live_bytes > LIVE_BYTES_LIMIT || !replica->turns) {
        replica_wake(replica);
        return false;
    }
    vec_push(&replica->live, message);
    replica->live_bytes += size + MESSAGE_OVERHEAD;
    activity_wake(replica->turns);
    return true;
}

static void on_live_message(natsConnection *connection, natsSubscription *subscription,
                            natsMsg *message, void *context)
{
    (void)connection, (void)subscription;
    Cluster *cluster = context;
    const char *rest = natsMsg_GetSubject(message) + strlen(LIVE_PREFIX);
    char name[WORLD_NAME_LIMIT + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, "."), rest);
    pthread_mutex_lock(&cluster->lock);
    Replica *replica = cluster_find(cluster, name);
    bool taken = replica && deliver(replica, message);
    pthread_mutex_unlock(&cluster->lock);
    if (!taken)
        natsMsg_Destroy(message);
}

bool replica_listen(Replica *replica, Fault *fault)
{
    Cluster *cluster = replica->cluster;
    replica->subscription =
        broker_listen(cluster->broker, stream_subject(&replica->stream, "live", "*").text,
                      on_live_message, cluster, fault);
    return replica->subscription;
}

static bool concerns_this_node(Cluster *cluster, const char *subject, const char *name)
{
    Placement placement = placement_of_self(cluster->members, name);
    if (strcmp(subject, WAKE_SUBJECT) == 0)
        return placement.rank == 0;
    return host_copy_state(cluster->host, name) != COPY_NONE ||
           (strcmp(subject, NEWS_SUBJECT) == 0 && placement.keeps &&
            members_count(cluster->members));
}

static void on_news(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                    void *context)
{
    (void)connection, (void)subscription;
    Cluster *cluster = context;
    const char *name = natsMsg_GetDataLength(message) ? natsMsg_GetData(message) : "";
    bool to_wake = strcmp(natsMsg_GetSubject(message), NEWS_SUBJECT) != 0;
    bool concerns = concerns_this_node(cluster, natsMsg_GetSubject(message), name);
    pthread_mutex_lock(&cluster->lock);
    Replica *replica = concerns && is_world_name(name) ? cluster_obtain(cluster, name)
                       : to_wake                       ? NULL
                                                       : cluster_find(cluster, name);
    if (replica && to_wake)
        replica_want_leader(replica);
    else if (replica)
        replica_wake(replica);
    pthread_mutex_unlock(&cluster->lock);
    natsMsg_Destroy(message);
}

void cluster_tell_keepers(Cluster *cluster, const char *name)
{
    broker_publish(cluster->broker, NEWS_SUBJECT, name);
}

void cluster_ask_to_wake(Cluster *cluster, const char *name)
{
    broker_publish(cluster->broker, WAKE_SUBJECT, name);
}

void cluster_ask_anyone_to_wake(Cluster *cluster, const char *name)
{
    broker_publish(cluster->broker, ANYONE_WAKE_SUBJECT, name);
}

/* For requests */

bool cluster_want_leader(Cluster *cluster, const char *name)
{
    pthread_mutex_lock(&cluster->lock);
    Replica *replica = cluster_find(cluster, name);
    bool asleep = replica && replica->asleep;
    if (replica)
        replica_want_leader(replica);
    pthread_mutex_unlock(&cluster->lock);
    return asleep;
}

void cluster_close_idle(Cluster *cluster, Runner *runner)
{
    char name[sizeof runner->name];
    memcpy(name, runner->name, sizeof name);
    runner->used_at = 0;
    runner_release(runner);
    pthread_mutex_lock(&cluster->lock);
    Replica *replica = cluster_find(cluster, name);
    if (replica)
        replica_wake(replica);
    pthread_mutex_unlock(&cluster->lock);
}

NodeUrls cluster_other_keepers(Cluster *cluster, const char *name)
{
    NodeUrls urls = {0};
    if (!is_world_name(name) || placement_of_self(cluster->members, name).keeps)
        return urls;
    ClusterMemberList keepers = keepers_of(cluster->members, name);
    EACH (const ClusterMember, keeper, keepers) {
        NodeUrl url;
        memcpy(url.text, keeper->url, sizeof url.text);
        vec_push(&urls, url);
    }
    vec_free(&keepers);
    return urls;
}

void cluster_relay(Cluster *cluster, RelayedRequest *request)
{
    relay_send(cluster->relay, cluster->members, request);
}

bool cluster_has_room(Cluster *cluster, Reply *refusal)
{
    return !broker_is_full(cluster->broker) || problem(refusal, 507, BROKER_FULL);
}

ClusterVitals cluster_vitals(Cluster *cluster)
{
    return (ClusterVitals){broker_is_connected(cluster->broker), members_count(cluster->members)};
}

/* Starting and stopping */

Cluster *cluster_open(Host *host, const ClusterOptions *options)
{
    Cluster *cluster = mem_new(sizeof *cluster);
    *cluster = (Cluster){host,
                         mem_text(options->folder),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .scheduler = scheduler_new(processor_count() * TURNS_A_PROCESSOR),
                         .answers = scheduler_new(processor_count()),
                         .retries = json_object(),
                         .missed_news = true};
    cond_init(&cluster->sweep_wake);
    Fault fault = {0};
    /* The relay is opened last and closed first: closing libnats before libcurl crashes. */
    if (!(cluster->broker = broker_open(&options->broker, &fault)) ||
        !(cluster->relay = relay_open(&fault)))
        complain(STATUS_USAGE, "%s", fault.detail);
    else if (!(cluster->members =
                   members_new(cluster->broker, options->folder, options->url, options->copies,
                               on_membership_change, cluster, &fault)))
        complain_of_fault(options->folder, &fault);
    else if (host_add_stored(host))
        return cluster;
    cluster_close(cluster);
    return NULL;
}

static bool start_threads(Cluster *cluster, Fault *fault)
{
    if (!broker_subscribe(cluster->broker, NEWS_SUBJECT, on_news, cluster, fault) ||
        !broker_subscribe(cluster->broker, WAKE_SUBJECT, on_news, cluster, fault) ||
        !broker_subscribe(cluster->broker, ANYONE_WAKE_SUBJECT, on_news, cluster, fault) ||
        !reports_subscribe(cluster, fault) || !broker_watch_storage(cluster->broker, fault) ||
        !deletion_subscribe(cluster, fault) || !members_start(cluster->members, fault))
        return false;
    double until = seconds_now() + FIRST_HEARTBEAT_TIMEOUT;
    while (broker_is_connected(cluster->broker) && !members_count(cluster->members) &&
           seconds_now() < until)
        usleep(10000);
    pthread_mutex_lock(&cluster->lock);
    EACH (Replica *, replica, cluster->replicas)
        if (!(*replica)->turns)
            replica_start(*replica);
    pthread_mutex_unlock(&cluster->lock);
    cluster->has_sweeper = pthread_create(&cluster->sweeper, NULL, sweep_forever, cluster) == 0;
    return cluster->has_sweeper || fault_set(fault, FAULT_IO, "cannot start a thread");
}

bool cluster_start(Cluster *cluster)
{
    Fault fault = {0};
    return start_threads(cluster, &fault) || !complain(STATUS_USAGE, "%s", fault.detail);
}

/* Each replica that has started removes itself, once its last commit is over. */
static void stop_threads(Cluster *cluster)
{
    pthread_mutex_lock(&cluster->lock);
    cluster->stopping = true;
    sweep_now(cluster);
    for (uint32_t i = cluster->replicas.count; i--;) {
        Replica *replica = cluster->replicas.at[i];
        if (replica->turns)
            replica_wake(replica);
        else
            cluster_remove(cluster, replica);
    }
    while (cluster->replicas.count) {
        pthread_mutex_unlock(&cluster->lock);
        usleep(1000);
        pthread_mutex_lock(&cluster->lock);
    }
    pthread_mutex_unlock(&cluster->lock);
    if (cluster->has_sweeper)
        pthread_join(cluster->sweeper, NULL);
}

void cluster_close(Cluster *cluster)
{
    if (!cluster)
        return;
    stop_threads(cluster);
    if (cluster->members)
        members_leave(cluster->members);
    scheduler_free(cluster->scheduler);
    pthread_mutex_lock(&cluster->lock);
    cluster->left = true;
    pthread_mutex_unlock(&cluster->lock);
    scheduler_free(cluster->answers);
    relay_close(cluster->relay);
    if (cluster->broker)
        broker_close(cluster->broker);
    members_free(cluster->members);
    vec_free(&cluster->replicas);
    json_decref(cluster->retries);
    pthread_cond_destroy(&cluster->sweep_wake);
    free(cluster->folder);
    free(cluster);
}
