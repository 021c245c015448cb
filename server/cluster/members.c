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

#define MEMBER_SHAPE "{s:i,s:i,s:s}"
#define CHANGE_SUBJECT "kith.nodes"

enum { PULSE_MILLISECONDS = 500 };
/* In seconds. Steadiness outlasts a reconnection, or a request that another node waits out. */
static const double STEADY_SECONDS = 2.5, LONGEST_SILENCE = 2;
static const double BALANCE_SECONDS = 3, UPKEEP_SECONDS = 30;

struct Members {
    Broker *broker;
    Member self;
    void (*changed)(void *context);
    void *context;
    char *path; /* Of the file that holds its number. */
    int file_lock;
    pthread_t thread;
    bool has_thread;
    int bell;
    atomic_bool leaving;
    atomic_int leads;

    /* Under the lock */
    pthread_mutex_t lock;
    MemberList list;
    double in_touch_since, last_touch;
    uint64_t reconnections;
    Member taker;
    int32_t to_give;
};

int64_t random_number(int bits)
{
    uint64_t luck = 0;
    while (!(luck >> (64 - bits)))
        arc4random_buf(&luck, sizeof luck);
    return (int64_t)(luck >> (64 - bits));
}

/* This node's number is kept in the data folder, and is lost with the replicas that it vouches for.
 */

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

static bool fetch_member(Members *members, const char *id, Member *member, Fault *fault)
{
    KeyValue value;
    *member = (Member){0};
    if (!bucket_get(members->broker, BUCKET_NODES, id, &value, fault))
        return false;
    const char *url;
    json_t *json = json_loads(value.text, 0, NULL);
    if (!json_unpack(json, MEMBER_SHAPE, "node", &member->node, "leads", &member->leads, "url",
                     &url)) {
        snprintf(member->id, sizeof member->id, "%s", id);
        snprintf(member->url, sizeof member->url, "%s", url);
    }
    json_decref(json);
    return true;
}

static bool renew(Members *members, Fault *fault)
{
    json_t *json = json_pack(MEMBER_SHAPE, "node", members->self.node, "leads", (int)members->leads,
                             "url", members->self.url);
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
    return strcmp(((const Member *)a)->id, ((const Member *)b)->id);
}

static bool fetch_all(Members *members, MemberList *list, Fault *fault)
{
    Keys ids = {0};
    bool fetched = bucket_keys(members->broker, BUCKET_NODES, &ids, fault);
    EACH (char *, id, ids) {
        Member member;
        fetched = fetched && fetch_member(members, *id, &member, fault);
        if (fetched && *member.id)
            vec_push(list, member);
        free(*id);
    }
    vec_free(&ids);
    if (list->count)
        qsort(list->at, list->count, sizeof *list->at, by_id);
    return fetched;
}

/* The pulse */

static bool is_in_touch(const Members *members, double now)
{
    return now - members->last_touch < LONGEST_SILENCE &&
           members->reconnections == broker_reconnections(members->broker);
}

bool members_are_steady(Members *members)
{
    pthread_mutex_lock(&members->lock);
    bool steady = is_in_touch(members, seconds_now()) &&
                  members->last_touch - members->in_touch_since >= STEADY_SECONDS;
    pthread_mutex_unlock(&members->lock);
    return steady;
}

/* Takes the list. True if it has other nodes than the last. */
static bool keep_list(Members *members, MemberList list)
{
    double now = seconds_now();
    pthread_mutex_lock(&members->lock);
    bool differs = list.count != members->list.count;
    for (uint32_t i = 0; !differs && i < list.count; i++)
        differs = by_id(&list.at[i], &members->list.at[i]) != 0;
    vec_free(&members->list);
    members->list = list;
    if (!is_in_touch(members, now))
        members->in_touch_since = now;
    members->last_touch = now;
    members->reconnections = broker_reconnections(members->broker);
    pthread_mutex_unlock(&members->lock);
    return differs;
}

/* Only the node that leads the most gives any away, and to the one that leads the fewest. */
static void plan_balance(Members *members)
{
    pthread_mutex_lock(&members->lock);
    const Member *most = members->list.at, *fewest = most;
    EACH (const Member, member, members->list) {
        most = member->leads > most->leads ? member : most;
        fewest = member->leads < fewest->leads ? member : fewest;
    }
    members->to_give = 0;
    if (most && by_id(most, &members->self) == 0) {
        members->taker = *fewest;
        members->to_give = (most->leads - fewest->leads) / 2;
    }
    pthread_mutex_unlock(&members->lock);
}

static bool pulse(Members *members, bool with_buckets, bool *differs, Fault *fault)
{
    MemberList list = {0};
    if ((!with_buckets || buckets_make(members->broker, fault)) && renew(members, fault) &&
        fetch_all(members, &list, fault)) {
        *differs = keep_list(members, list);
        return true;
    }
    vec_free(&list);
    pthread_mutex_lock(&members->lock);
    members->last_touch = -LONGEST_SILENCE;
    pthread_mutex_unlock(&members->lock);
    return false;
}

static void *pulse_forever(void *context)
{
    Members *members = context;
    double next_balance = 0, next_upkeep = seconds_now() + UPKEEP_SECONDS;
    bool worked = false, complained = false, was_steady = false;
    while (!members->leaving) {
        Fault fault = {0};
        bool differs = false, upkeep = seconds_now() >= next_upkeep;
        worked = pulse(members, !worked || upkeep, &differs, &fault);
        if (!worked && !complained && broker_is_connected(members->broker))
            log_event(LOG_WARNING, "jetstream_failed", NULL, "JetStream does not answer: %s",
                      fault.detail);
        complained = !worked && (complained || broker_is_connected(members->broker));
        bool steady = members_are_steady(members);
        if (differs || (steady && !was_steady))
            members->changed(members->context);
        was_steady = steady;
        if (steady && seconds_now() >= next_balance) {
            plan_balance(members);
            next_balance = seconds_now() + BALANCE_SECONDS;
        }
        if (worked)
            buckets_widen(members->broker);
        if (upkeep)
            next_upkeep = seconds_now() + UPKEEP_SECONDS;
        eventfd_t rings;
        poll(&(struct pollfd){members->bell, POLLIN}, 1, PULSE_MILLISECONDS);
        eventfd_read(members->bell, &rings);
    }
    return NULL;
}

static void hear_of_change(natsConnection *connection, natsSubscription *subscription,
                           natsMsg *message, void *context)
{
    (void)connection, (void)subscription;
    eventfd_write(((Members *)context)->bell, 1);
    natsMsg_Destroy(message);
}

/* Beginning and ending */

Members *members_new(Broker *broker, const char *folder, const char *url,
                     void (*changed)(void *context), void *context, Fault *fault)
{
    Member self = {0};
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
                         .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .last_touch = -LONGEST_SILENCE};
    return members;
}

bool members_start(Members *members, Fault *fault)
{
    if (!broker_listen(members->broker, CHANGE_SUBJECT, hear_of_change, members, fault))
        return false;
    members->has_thread = pthread_create(&members->thread, NULL, pulse_forever, members) == 0;
    return members->has_thread || fault_set(fault, FAULT_IO, "cannot start a thread");
}

void members_leave(Members *members)
{
    if (!members->has_thread)
        return;
    members->leaving = true;
    eventfd_write(members->bell, 1);
    pthread_join(members->thread, NULL);
    Fault fault;
    if (bucket_put(members->broker, BUCKET_NODES, members->self.id, "", &fault))
        broker_tell(members->broker, CHANGE_SUBJECT, "");
}

void members_free(Members *members)
{
    if (!members)
        return;
    lock_release(members->path, members->file_lock);
    free(members->path);
    close(members->bell);
    vec_free(&members->list);
    free(members);
}

/* Asking */

const Member *members_self(const Members *members)
{
    return &members->self;
}

MemberList members_list(Members *members)
{
    MemberList list = {0};
    pthread_mutex_lock(&members->lock);
    EACH (const Member, member, members->list)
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

bool members_find(Members *members, const char *id, Member *member, Fault *fault)
{
    *member = (Member){0};
    pthread_mutex_lock(&members->lock);
    EACH (const Member, known, members->list)
        if (strcmp(known->id, id) == 0)
            *member = *known;
    pthread_mutex_unlock(&members->lock);
    return *member->id || !*id || fetch_member(members, id, member, fault);
}

void members_count_lead(Members *members, int change)
{
    members->leads += change;
}

bool members_pick_taker(Members *members, Member *taker)
{
    pthread_mutex_lock(&members->lock);
    bool gives = members->to_give > 0;
    members->to_give -= gives;
    *taker = members->taker;
    pthread_mutex_unlock(&members->lock);
    return gives;
}
