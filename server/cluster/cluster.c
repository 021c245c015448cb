/* A node's set of replicas, and the discovery thread, which adds a replica for each new stream. */
#include "server/cluster/cluster.h"
#include "core/base/memory.h"
#include "server/cluster/replica.h"
#include "server/process/complain.h"
#include "server/process/log.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define REPORT_SHAPE "{s:I,s:I,s:b}"

/* Live messages past this limit are dropped. The replica fetches them from the stream later. */
enum { LIVE_BYTES_LIMIT = 16 << 20, MESSAGE_OVERHEAD = 256 };
static const double DISCOVERY_SECONDS = 2, FIRST_HEARTBEAT_TIMEOUT = 2;

/* Waiting */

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

void cluster_remove(Cluster *cluster, Replica *replica)
{
    while (!LIST_EMPTY(&replica->waiters))
        catch_up_end(LIST_FIRST(&replica->waiters), NULL);
    vec_remove(&cluster->replicas, index_of(cluster, replica->name));
    vec_push(&cluster->ended, replica);
}

void replica_wake(Replica *replica)
{
    replica->woken = true;
    pthread_cond_signal(&replica->wake);
}

static void wake_all(void *context)
{
    Cluster *cluster = context;
    pthread_mutex_lock(&cluster->lock);
    EACH (Replica *, replica, cluster->replicas)
        replica_wake(*replica);
    pthread_mutex_unlock(&cluster->lock);
}

static void ask_for_discovery(Cluster *cluster)
{
    cluster->woken = true;
    pthread_cond_signal(&cluster->wake);
}

/* Waiting for a replica to catch up */

void catch_up_end(CatchUp *catch_up, const Fault *fault)
{
    if (catch_up->waiting)
        LIST_REMOVE(catch_up, link);
    catch_up->waiting = false;
    if (fault)
        problem(&catch_up->refusal, 503, "this node cannot vouch for the world \"%s\": %s",
                catch_up->name, fault->detail);
    mailbox_post(catch_up->mailbox, &catch_up->done);
}

static void wait_among(Waiters *waiters, CatchUp *catch_up, int64_t ticket)
{
    LIST_INSERT_HEAD(waiters, catch_up, link);
    catch_up->waiting = true;
    catch_up->ticket = ticket;
}

static void wait_for_replica(Replica *replica, CatchUp *catch_up)
{
    wait_among(&replica->waiters, catch_up, replica->reconciliations + 1);
    if (!catch_up->position) {
        replica->awaited = true;
        pthread_cond_signal(&replica->wake);
    }
}

static bool has_reached(const Replica *replica, int64_t position)
{
    return !replica || replica->report.groups >= position || replica->published >= position;
}

void cluster_catch_up(Cluster *cluster, CatchUp *catch_up)
{
    pthread_mutex_lock(&cluster->lock);
    Replica *replica = cluster_find(cluster, catch_up->name);
    if (!is_world_name(catch_up->name) ||
        (catch_up->position && has_reached(replica, catch_up->position))) {
        catch_up_end(catch_up, NULL);
    } else if (replica) {
        wait_for_replica(replica, catch_up);
    } else {
        wait_among(&cluster->unknown_world_waiters, catch_up, cluster->discoveries + 1);
        ask_for_discovery(cluster);
    }
    pthread_mutex_unlock(&cluster->lock);
}

void cluster_give_up(Cluster *cluster, CatchUp *catch_up)
{
    pthread_mutex_lock(&cluster->lock);
    if (catch_up->waiting)
        catch_up_end(catch_up, &(Fault){FAULT_BROKER, "it has not caught up yet"});
    pthread_mutex_unlock(&cluster->lock);
}

bool cluster_await(Cluster *cluster, const char *name, Reply *refusal)
{
    CatchUp catch_up = {name, .mailbox = mailbox_new(), .done.run = note_arrival};
    cluster_catch_up(cluster, &catch_up);
    await_task(catch_up.mailbox, &catch_up.done);
    mailbox_free(catch_up.mailbox);
    reply_free(refusal);
    *refusal = catch_up.refusal;
    return !is_problem(refusal);
}

/* Discovery */

/* With the lock held. */
static void adopt_streams(Cluster *cluster, const jsStreamNamesList *streams)
{
    for (int i = 0; i < streams->Count; i++) {
        if (strncmp(streams->List[i], STREAM_PREFIX, strlen(STREAM_PREFIX)) != 0)
            continue;
        const char *name = streams->List[i] + strlen(STREAM_PREFIX);
        if (!is_world_name(name) || cluster_find(cluster, name))
            continue;
        Fault fault;
        Replica *replica = cluster_add(cluster, name);
        if (!replica_start(replica, &fault)) {
            log_event(LOG_ERROR, "unreadable", name, "is not served: %s", fault.detail);
            cluster_remove(cluster, replica);
        }
    }
}

static void answer_unknown_world_waiters(Cluster *cluster, const Fault *fault)
{
    for (CatchUp *waiter = LIST_FIRST(&cluster->unknown_world_waiters), *next; waiter;
         waiter = next) {
        next = LIST_NEXT(waiter, link);
        Replica *replica = cluster_find(cluster, waiter->name);
        if (replica) {
            LIST_REMOVE(waiter, link);
            wait_for_replica(replica, waiter);
        } else if (waiter->ticket <= cluster->discoveries) {
            catch_up_end(waiter, fault);
        }
    }
}

static void join_and_free(Replica *replica)
{
    if (replica->has_thread)
        pthread_join(replica->thread, NULL);
    replica_free(replica);
}

/* Called with the lock held. Releases it while it waits for threads and for the broker. */
static void discover_streams(Cluster *cluster)
{
    cluster->woken = false;
    cluster->discoveries++;
    __typeof__(cluster->ended) ended = cluster->ended;
    memset(&cluster->ended, 0, sizeof cluster->ended);
    pthread_mutex_unlock(&cluster->lock);
    EACH (Replica *, replica, ended)
        join_and_free(*replica);
    vec_free(&ended);
    Fault fault = {0};
    jsStreamNamesList *streams = broker_stream_names(cluster->broker, &fault);
    pthread_mutex_lock(&cluster->lock);
    if (streams)
        adopt_streams(cluster, streams);
    answer_unknown_world_waiters(cluster, streams ? NULL : &fault);
    jsStreamNamesList_Destroy(streams);
}

static void *discover_forever(void *context)
{
    Cluster *cluster = context;
    pthread_mutex_lock(&cluster->lock);
    while (!cluster->stopping) {
        discover_streams(cluster);
        double due = seconds_now() + DISCOVERY_SECONDS;
        while (!cluster->stopping && !cluster->woken && seconds_now() < due)
            cond_wait_until(&cluster->wake, &cluster->lock, due);
    }
    pthread_mutex_unlock(&cluster->lock);
    return NULL;
}

/* Messages from the broker and from other nodes */

/* True if the replica has taken the message. */
static bool deliver(Replica *replica, natsMsg *message)
{
    size_t size = (size_t)natsMsg_GetDataLength(message);
    if (size == strlen(IMAGE_WANTED) && memcmp(natsMsg_GetData(message), IMAGE_WANTED, size) == 0) {
        replica->image_wanted = true;
        return false;
    }
    if (!size || replica->live_bytes > LIVE_BYTES_LIMIT) {
        replica_wake(replica);
        return false;
    }
    vec_push(&replica->live, message);
    replica->live_bytes += size + MESSAGE_OVERHEAD;
    pthread_cond_signal(&replica->wake);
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
    if (!replica)
        ask_for_discovery(cluster);
    pthread_mutex_unlock(&cluster->lock);
    if (!taken)
        natsMsg_Destroy(message);
}

static NatsSubject report_subject(const ClusterMember *member)
{
    NatsSubject subject;
    snprintf(subject.text, sizeof subject.text, "kith.report.%s", member->id);
    return subject;
}

static void on_report_request(natsConnection *connection, natsSubscription *subscription,
                              natsMsg *message, void *context)
{
    (void)connection, (void)subscription;
    Cluster *cluster = context;
    pthread_mutex_lock(&cluster->lock);
    const Replica *replica =
        natsMsg_GetDataLength(message) ? cluster_find(cluster, natsMsg_GetData(message)) : NULL;
    ReplicaReport report = replica ? replica->report : (ReplicaReport){0};
    int64_t published = replica ? replica->published : 0;
    pthread_mutex_unlock(&cluster->lock);
    json_t *json = json_pack(REPORT_SHAPE, "number", (json_int_t)report.number, "groups",
                             (json_int_t)(published > report.groups ? published : report.groups),
                             "fit", report.eligible && members_are_stable(cluster->members));
    Writer text = {0};
    put_json(&text, json);
    if (natsMsg_GetReply(message))
        broker_publish(cluster->broker, natsMsg_GetReply(message), writer_text(&text));
    writer_free(&text);
    json_decref(json);
    natsMsg_Destroy(message);
}

bool cluster_ask_report(Cluster *cluster, const ClusterMember *member, const char *name,
                        ReplicaReport *report, Fault *fault)
{
    natsMsg *answer = broker_request(cluster->broker, report_subject(member).text, name, fault);
    if (!answer)
        return false;
    json_t *json =
        json_loadb(natsMsg_GetData(answer), (size_t)natsMsg_GetDataLength(answer), 0, NULL);
    json_int_t number = 0, groups = 0;
    int eligible = false;
    bool read =
        !json_unpack(json, REPORT_SHAPE, "number", &number, "groups", &groups, "fit", &eligible);
    *report = (ReplicaReport){number, groups, eligible};
    json_decref(json);
    natsMsg_Destroy(answer);
    return read || fault_set(fault, FAULT_BROKER, "the node at %s makes no sense", member->url);
}

/* For requests */

void cluster_relay(Cluster *cluster, RelayedRequest *request)
{
    relay_send(cluster->relay, request);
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

/* A replica that has had commits is served at once, so that reads work while the broker is away. */
static bool load_stored(void *context, const char *name)
{
    Cluster *cluster = context;
    Replica *replica = cluster_add(cluster, name);
    Fault fault = {0};
    if (replica_load(replica, &fault) && replica->state.at.groups && !replica->diverged)
        replica_serve(replica);
    return fault.kind != FAULT_OWNED || !complain_of_fault(replica->path, &fault);
}

Cluster *cluster_open(Host *host, const char *folder, const char *url, const BrokerOptions *broker)
{
    Cluster *cluster = mem_new(sizeof *cluster);
    *cluster = (Cluster){host, mem_text(folder), .lock = PTHREAD_MUTEX_INITIALIZER};
    cond_init(&cluster->wake);
    Fault fault = {0};
    /* The relay is opened last and closed first: closing libnats before libcurl crashes. */
    if (!(cluster->broker = broker_open(broker, &fault)) || !(cluster->relay = relay_open(&fault)))
        complain(STATUS_USAGE, "%s", fault.detail);
    else if (!(cluster->members =
                   members_new(cluster->broker, folder, url, wake_all, cluster, &fault)))
        complain_of_fault(folder, &fault);
    else if (each_stored_world(folder, load_stored, cluster))
        return cluster;
    cluster_close(cluster);
    return NULL;
}

static bool start_threads(Cluster *cluster, Fault *fault)
{
    NatsSubject reports = report_subject(members_self(cluster->members));
    if (!broker_subscribe(cluster->broker, LIVE_PREFIX ">", on_live_message, cluster, fault) ||
        !broker_subscribe(cluster->broker, reports.text, on_report_request, cluster, fault) ||
        !broker_watch_storage(cluster->broker, fault) || !deletion_subscribe(cluster, fault) ||
        !members_start(cluster->members, fault))
        return false;
    double until = seconds_now() + FIRST_HEARTBEAT_TIMEOUT;
    while (broker_is_connected(cluster->broker) && !members_count(cluster->members) &&
           seconds_now() < until)
        usleep(10000);
    bool started = true;
    pthread_mutex_lock(&cluster->lock);
    EACH (Replica *, replica, cluster->replicas)
        started = started && replica_start(*replica, fault);
    pthread_mutex_unlock(&cluster->lock);
    cluster->has_thread =
        started && pthread_create(&cluster->thread, NULL, discover_forever, cluster) == 0;
    return cluster->has_thread || fault_set(fault, FAULT_IO, "cannot start a thread");
}

bool cluster_start(Cluster *cluster)
{
    Fault fault = {0};
    return start_threads(cluster, &fault) || !complain(STATUS_USAGE, "%s", fault.detail);
}

static void stop_threads(Cluster *cluster)
{
    pthread_mutex_lock(&cluster->lock);
    cluster->stopping = true;
    ask_for_discovery(cluster);
    pthread_mutex_unlock(&cluster->lock);
    if (cluster->has_thread)
        pthread_join(cluster->thread, NULL);
    /* From here on a replica may still remove itself, but none is added or freed. */
    VEC(Replica *) all = {0};
    pthread_mutex_lock(&cluster->lock);
    EACH (Replica *, replica, cluster->replicas) {
        replica_wake(*replica);
        vec_push(&all, *replica);
    }
    pthread_mutex_unlock(&cluster->lock);
    EACH (Replica *, replica, all) {
        if ((*replica)->has_thread)
            pthread_join((*replica)->thread, NULL);
        (*replica)->has_thread = false;
    }
    vec_free(&all);
}

void cluster_close(Cluster *cluster)
{
    if (!cluster)
        return;
    stop_threads(cluster);
    if (cluster->members)
        members_leave(cluster->members);
    pthread_mutex_lock(&cluster->lock);
    while (cluster->replicas.count)
        cluster_remove(cluster, cluster->replicas.at[cluster->replicas.count - 1]);
    pthread_mutex_unlock(&cluster->lock);
    EACH (Replica *, replica, cluster->ended)
        join_and_free(*replica);
    relay_close(cluster->relay);
    if (cluster->broker)
        broker_close(cluster->broker);
    members_free(cluster->members);
    vec_free(&cluster->replicas);
    vec_free(&cluster->ended);
    pthread_cond_destroy(&cluster->wake);
    free(cluster->folder);
    free(cluster);
}
