#include "server/cluster/members.h"
#include "core/base/memory.h"
#include "server/process/log.h"
#include "storage/base/clock.h"
#include "storage/base/files.h"
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define CHANGE_SUBJECT "kith.nodes"

enum { HEARTBEAT_MILLISECONDS = 500 };
/* In seconds. STABLE_SECONDS is longer than another node takes to reconnect, or to time out on a
 * request. */
static const double STABLE_SECONDS = 2.5, LONGEST_SILENCE = 2;
static const double UPKEEP_SECONDS = 30;

struct Members {
    Broker *broker;
    ClusterMember self;
    void (*changed)(void *context);
    void *context;
    char *path; /* Of the file that holds the node's number. */
    int file_lock;
    pthread_t thread;
    bool has_thread;
    int wakeup;
    atomic_bool leaving;

    /* Under the lock */
    pthread_mutex_t lock;
    ClusterMemberList list;
    double in_contact_since, last_contact;
    uint64_t reconnections;
};

int64_t random_number(int bits)
{
    uint64_t random = 0;
    while (!(random >> (64 - bits)))
        arc4random_buf(&random, sizeof random);
    return (int64_t)(random >> (64 - bits));
}

/* The node's number is kept in its data folder, so that it is lost if the replicas are. */

static bool write_node_number(const char *path, int32_t node, Fault *fault)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return fault_from_errno(fault, "write the file \"node\"");
    fprintf(file, "%" PRId32 "\n", node);
    return (fclose(file) == 0 || fault_from_errno(fault, "write the file \"node\"")) &&
           sync_file(path, fault);
}

static bool read_node_number(const char *path, int32_t *node, Fault *fault)
{
    char line[16] = "";
    FILE *file = fopen(path, "re");
    bool read = file || errno == ENOENT || fault_from_errno(fault, "read the file \"node\"");
    *node = file && fgets(line, sizeof line, file) ? (int32_t)strtol(line, NULL, 10) : 0;
    if (file)
        fclose(file);
    if (read && *node <= 0) {
        *node = (int32_t)random_number(31);
        read = write_node_number(path, *node, fault);
    }
    return read;
}

/* Keys */

static bool fetch_member(Members *members, const char *id, ClusterMember *member, Fault *fault)
{
    KeyValue value;
    *member = (ClusterMember){0};
    if (!bucket_get(members->broker, BUCKET_NODES, id, &value, fault))
        return false;
    const char *url;
    json_t *json = json_loads(value.text, 0, NULL);
    if (!json_unpack(json, "{s:i,s?i,s:s}", "node", &member->node, "copies", &member->copies, "url",
                     &url)) {
        snprintf(member->id, sizeof member->id, "%s", id);
        snprintf(member->url, sizeof member->url, "%s", url);
    }
    json_decref(json);
    return true;
}

/* During an upgrade, a node of rules 1 would take a key without "leads" for a node that has died.
 */
static bool renew(Members *members, Fault *fault)
{
    json_t *json = json_pack("{s:i,s:i,s:i,s:s}", "node", members->self.node, "copies",
                             members->self.copies, "leads", 0, "url", members->self.url);
    Writer text = {0};
    put_json(&text, json);
    bool renewed =
        bucket_put(members->broker, BUCKET_NODES, members->self.id, writer_text(&text), fault);
    writer_free(&text);
    json_decref(json);
    return renewed;
}

static int by_id(const void *a, const void *b)
{
    return strcmp(((const ClusterMember *)a)->id, ((const ClusterMember *)b)->id);
}

/* A key's value changes only when its node leaves, which it announces. So the keys that are known
 * are read only `afresh`, and a heartbeat does not take longer as the cluster grows. */
static bool fetch_all(Members *members, bool afresh, ClusterMemberList *list, Fault *fault)
{
    Keys ids = {0};
    bool fetched = bucket_keys(members->broker, BUCKET_NODES, "", &ids, fault);
    EACH (char *, id, ids) {
        ClusterMember member;
        fetched = fetched && (afresh ? fetch_member : members_find)(members, *id, &member, fault);
        if (fetched && *member.id)
            vec_push(list, member);
    }
    keys_free(&ids);
    if (list->count)
        qsort(list->at, list->count, sizeof *list->at, by_id);
    return fetched;
}

/* The heartbeat */

static bool is_in_contact(const Members *members, double now)
{
    return now - members->last_contact < LONGEST_SILENCE &&
           members->reconnections == broker_reconnections(members->broker);
}

bool members_are_stable(Members *members)
{
    pthread_mutex_lock(&members->lock);
    bool stable = is_in_contact(members, seconds_now()) &&
                  members->last_contact - members->in_contact_since >= STABLE_SECONDS;
    pthread_mutex_unlock(&members->lock);
    return stable;
}

/* Takes ownership of the list. Returns true if its nodes differ from those of the last one. */
static bool keep_list(Members *members, ClusterMemberList list)
{
    double now = seconds_now();
    pthread_mutex_lock(&members->lock);
    bool differs = list.count != members->list.count;
    for (uint32_t i = 0; !differs && i < list.count; i++)
        differs = by_id(&list.at[i], &members->list.at[i]) != 0;
    vec_free(&members->list);
    members->list = list;
    if (!is_in_contact(members, now))
        members->in_contact_since = now;
    members->last_contact = now;
    members->reconnections = broker_reconnections(members->broker);
    pthread_mutex_unlock(&members->lock);
    return differs;
}

static bool heartbeat(Members *members, bool with_buckets, bool has_news, bool *differs,
                      Fault *fault)
{
    ClusterMemberList list = {0};
    if ((!with_buckets || buckets_make(members->broker, fault)) && renew(members, fault) &&
        fetch_all(members, with_buckets || has_news, &list, fault)) {
        *differs = keep_list(members, list);
        return true;
    }
    vec_free(&list);
    pthread_mutex_lock(&members->lock);
    members->last_contact = -LONGEST_SILENCE;
    pthread_mutex_unlock(&members->lock);
    return false;
}

static void *heartbeat_forever(void *context)
{
    Members *members = context;
    double next_upkeep = seconds_now() + UPKEEP_SECONDS;
    bool worked = false, complained = false, was_stable = false, has_news = false;
    int most_replicas = 0;
    while (!members->leaving) {
        Fault fault = {0};
        bool differs = false, upkeep = seconds_now() >= next_upkeep;
        worked = heartbeat(members, !worked || upkeep, has_news, &differs, &fault);
        if (!worked && !complained && fault.kind != FAULT_DISK_FULL &&
            broker_is_connected(members->broker))
            log_event(LOG_WARNING, "jetstream_failed", NULL, "JetStream does not answer: %s",
                      fault.detail);
        complained = !worked && (complained || broker_is_connected(members->broker));
        bool stable = members_are_stable(members);
        if (worked)
            buckets_add_stream_replicas(members->broker);
        int replicas = buckets_stream_replicas(members->broker);
        if (differs || stable != was_stable || replicas > most_replicas)
            members->changed(members->context);
        was_stable = stable;
        most_replicas = replicas > most_replicas ? replicas : most_replicas;
        if (upkeep)
            next_upkeep = seconds_now() + UPKEEP_SECONDS;
        eventfd_t wakeups;
        poll(&(struct pollfd){members->wakeup, POLLIN}, 1, HEARTBEAT_MILLISECONDS);
        has_news = eventfd_read(members->wakeup, &wakeups) == 0;
    }
    return NULL;
}

static void on_membership_change(natsConnection *connection, natsSubscription *subscription,
                                 natsMsg *message, void *context)
{
    (void)connection, (void)subscription;
    eventfd_write(((Members *)context)->wakeup, 1);
    natsMsg_Destroy(message);
}

/* Beginning and ending */

Members *members_new(Broker *broker, const char *folder, const char *url, int copies,
                     void (*changed)(void *context), void *context, Fault *fault)
{
    ClusterMember self = {.copies = copies};
    char *path = path_format("%s/node", folder);
    int file_lock = make_folder(folder, fault) ? lock_take(path, fault) : -1;
    if (file_lock < 0 || !read_node_number(path, &self.node, fault)) {
        if (file_lock >= 0)
            lock_release(path, file_lock);
        free(path);
        return NULL;
    }
    snprintf(self.id, sizeof self.id, "%016" PRIx64, (uint64_t)random_number(63));
    snprintf(self.url, sizeof self.url, "%s", url);
    Members *members = mem_new(sizeof *members);
    *members = (Members){broker,
                         self,
                         changed,
                         context,
                         .path = path,
                         .file_lock = file_lock,
                         .wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .last_contact = -LONGEST_SILENCE};
    return members;
}

bool members_start(Members *members, Fault *fault)
{
    if (!broker_subscribe(members->broker, CHANGE_SUBJECT, on_membership_change, members, fault))
        return false;
    members->has_thread = pthread_create(&members->thread, NULL, heartbeat_forever, members) == 0;
    return members->has_thread || fault_set(fault, FAULT_IO, "cannot start a thread");
}

void members_leave(Members *members)
{
    if (!members->has_thread)
        return;
    members->leaving = true;
    eventfd_write(members->wakeup, 1);
    pthread_join(members->thread, NULL);
    Fault fault;
    if (bucket_put(members->broker, BUCKET_NODES, members->self.id, "", &fault))
        broker_publish(members->broker, CHANGE_SUBJECT, "");
}

void members_free(Members *members)
{
    if (!members)
        return;
    lock_release(members->path, members->file_lock);
    free(members->path);
    close(members->wakeup);
    vec_free(&members->list);
    free(members);
}

/* Asking */

const ClusterMember *members_self(const Members *members)
{
    return &members->self;
}

ClusterMemberList members_list(Members *members)
{
    ClusterMemberList list = {0};
    pthread_mutex_lock(&members->lock);
    EACH (const ClusterMember, member, members->list)
        vec_push(&list, *member);
    pthread_mutex_unlock(&members->lock);
    return list;
}

size_t members_count(Members *members)
{
    pthread_mutex_lock(&members->lock);
    size_t count = members->list.count;
    pthread_mutex_unlock(&members->lock);
    return count;
}

bool members_have_url(Members *members, const char *url)
{
    bool have = false;
    pthread_mutex_lock(&members->lock);
    EACH (const ClusterMember, member, members->list)
        have |= strcmp(member->url, url) == 0;
    pthread_mutex_unlock(&members->lock);
    return have;
}

bool members_find(Members *members, const char *id, ClusterMember *member, Fault *fault)
{
    *member = (ClusterMember){0};
    pthread_mutex_lock(&members->lock);
    EACH (const ClusterMember, known, members->list)
        if (strcmp(known->id, id) == 0)
            *member = *known;
    pthread_mutex_unlock(&members->lock);
    return *member->id || !*id || fetch_member(members, id, member, fault);
}
