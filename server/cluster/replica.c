#include "server/cluster/replica.h"
#include "core/base/memory.h"
#include "server/process/log.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"
#include "storage/base/files.h"
#include "storage/replay/resume.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

Replica *replica_new(Cluster *cluster, const char *name)
{
    Replica *replica = mem_new(sizeof *replica);
    replica->cluster = cluster;
    snprintf(replica->name, sizeof replica->name, "%s", name);
    replica->path = store_path_in(cluster->folder, name);
    replica->mailbox = mailbox_new();
    stream_init(&replica->stream, cluster->broker, name);
    diverged_count_files(replica);
    return replica;
}

void replica_free(Replica *replica)
{
    replica_close(replica, LIFECYCLE_STOPPED);
    EACH (natsMsg *, message, replica->live)
        natsMsg_Destroy(*message);
    vec_free(&replica->live);
    writer_free(&replica->pending);
    writer_free(&replica->partial.text);
    mailbox_free(replica->mailbox);
    broker_stop_listening(replica->subscription);
    activity_free(replica->turns);
    free(replica->path);
    free(replica);
}

int64_t term_new(const Cluster *cluster)
{
    return (int64_t)members_self(cluster->members)->node << 32 | random_number(32);
}

int32_t term_node(int64_t term)
{
    return (int32_t)(imaxabs(term) >> 32);
}

/* Reading the file */

static bool read_state(Replica *replica, Store *store, Fault *fault)
{
    writer_clear(&replica->pending);
    bool read = store_replica_state(store, &replica->state, fault) &&
                store_pending(store, &replica->pending_to, &replica->pending, fault);
    replica_announce(replica);
    return read;
}

bool replica_read_state(Replica *replica, Fault *fault)
{
    Store *reader = store_open(replica->path, STORE_READER, fault);
    bool read = reader && read_state(replica, reader, fault);
    store_close(reader);
    return read;
}

ReplicaState replica_peek(const char *path, bool *has_pending)
{
    Fault fault;
    ReplicaState state;
    LogPosition to;
    Writer pending = {0};
    Store *reader = access(path, F_OK) == 0 ? store_open(path, STORE_READER, &fault) : NULL;
    bool read = reader && store_replica_state(reader, &state, &fault) &&
                store_pending(reader, &to, &pending, &fault);
    store_close(reader);
    *has_pending = read && pending.size;
    writer_free(&pending);
    return read ? state : (ReplicaState){0};
}

static bool file_has_passed(const char *path, LogPosition position, bool *passed, Fault *fault)
{
    Store *reader = store_open(path, STORE_READER, fault);
    bool read = reader && store_has_passed(reader, position, passed, fault);
    store_close(reader);
    return read;
}

bool replica_file_is_replaced(const char *earlier, const char *later, bool *replaced, Fault *fault)
{
    LogPosition loaded_at = {0};
    bool passed = true;
    Store *reader = store_open(later, STORE_READER, fault);
    bool read = reader && store_last_replacement(reader, &loaded_at, fault);
    store_close(reader);
    read = read && (!loaded_at.term || file_has_passed(earlier, loaded_at, &passed, fault));
    *replaced = !passed;
    return read;
}

bool replica_has_passed(Replica *replica, LogPosition position, bool *passed, Fault *fault)
{
    LogPosition at = replica->state.at;
    *passed = replica->has_file && position.term == at.term && position.groups <= at.groups;
    return *passed || !replica->has_file || position.groups >= at.groups ||
           file_has_passed(replica->path, position, passed, fault);
}

/* Opening and closing */

bool replica_refuse(Replica *replica, const Fault *why)
{
    if (why->kind == FAULT_DIVERGED || why->kind == FAULT_TOO_NEW || why->kind == FAULT_DAMAGED)
        replica->refusal = *why;
    replica_close(replica, LIFECYCLE_WITHDRAWN);
    host_set_aside(replica->cluster->host, replica->name, why->detail);
    return false;
}

bool replica_refuse_as_different(Replica *replica, Fault difference, Fault *fault)
{
    fault_set(fault, FAULT_DIVERGED, "this node's replica differs from the leader's: %s",
              difference.detail);
    return replica_refuse(replica, fault);
}

bool replica_check_rules(Replica *replica, int rules, Fault *fault)
{
    if (rules <= KITH_RULES)
        return true;
    fault_set(fault, FAULT_TOO_NEW,
              "the cluster runs it under rules %d, and this kith has rules %d", rules, KITH_RULES);
    return replica_refuse(replica, fault);
}

/* Following takes the engine of the rules that the file has got to. */
static bool can_follow(Store *store, Fault *fault)
{
    StoreInfo info;
    return store_info(store, &info, fault) &&
           (engine_for(info.rules) || fault_for_rules(fault, info.rules));
}

/* A file that is in no cluster yet starts its epoch by itself, as on a single server. */
static bool take_present_rules(Store *store, Fault *fault)
{
    StoreInfo info;
    if (!store_info(store, &info, fault))
        return false;
    if (info.rules == KITH_RULES)
        return true;
    Sim *world = store_resume(store, (SimOptions){0}, fault);
    bool resumed = world;
    sim_close(world);
    return resumed;
}

/* Makes a file that is in no cluster a replica, and checks that this program can follow from it. */
static bool join_or_check(Replica *replica, Store *store, Fault *fault)
{
    ReplicaState state;
    if (!store_replica_state(store, &state, fault))
        return false;
    if (!state.stream) {
        replica->joining = true;
        state = (ReplicaState){
            random_number(63), {term_new(replica->cluster)}, .native = replica->disposable};
        if (!take_present_rules(store, fault) || !store_join(store, state, fault))
            return false;
    }
    replica->stream.number = state.stream;
    return read_state(replica, store, fault) && can_follow(store, fault);
}

static void forget_file(Replica *replica)
{
    replica->has_file = replica->joining = replica->disposable = false;
    replica->state = (ReplicaState){0};
    replica->refusal.kind = FAULT_NONE;
    writer_clear(&replica->pending);
    host_set_aside(replica->cluster->host, replica->name, NULL);
    replica_announce(replica);
}

bool replica_load(Replica *replica, Fault *fault)
{
    replica->has_file = access(replica->path, F_OK) == 0;
    if (!replica->has_file) {
        forget_file(replica);
        return true;
    }
    Store *store = store_open(replica->path, STORE_OWNER, fault);
    if (!store || !join_or_check(replica, store, fault)) {
        store_close(store);
        return replica_refuse(replica, fault);
    }
    replica->runner = host_open_replica(replica->cluster->host, replica->name, store,
                                        (RunnerAlert){replica_alert, replica}, fault);
    if (replica->runner) {
        replica->runner->history_lost += replica->history_lost;
        replica->runner->used_at = replica->used_at;
    }
    replica_announce(replica);
    return replica->runner || replica_refuse(replica, fault);
}

void replica_serve(Replica *replica)
{
    if (replica->runner && !replica->served)
        host_enlist(replica->cluster->host, replica->runner);
    replica->served = replica->runner;
}

void replica_close(Replica *replica, Lifecycle lifecycle)
{
    if (!replica->runner)
        return;
    Fault fault;
    /* The world still exists, so a request that finds no runner must get 503 and not 404. */
    if (replica->served && (lifecycle == LIFECYCLE_WITHDRAWN || lifecycle == LIFECYCLE_REPLACED))
        host_set_aside(replica->cluster->host, replica->name, "this node is reopening its replica");
    runner_retire(replica->runner, lifecycle);
    host_delist(replica->cluster->host, replica->runner);
    runner_close(replica->runner, &fault);
    replica->history_lost = replica->runner->history_lost;
    replica->used_at = replica->runner->used_at;
    runner_release(replica->runner);
    replica->runner = NULL;
    replica->served = false;
    replica_announce(replica);
}

void replica_remove_file(Replica *replica)
{
    database_remove(replica->path);
    forget_file(replica);
}

void replica_notice_removal(Replica *replica)
{
    if (replica->has_file && !replica->runner && access(replica->path, F_OK) < 0 && errno == ENOENT)
        forget_file(replica);
}

bool replica_is_usable(Replica *replica, Fault *fault)
{
    replica_notice_removal(replica);
    if (replica->refusal.kind)
        *fault = replica->refusal;
    return !replica->refusal.kind &&
           (replica->runner || !replica->has_file || replica_load(replica, fault));
}

bool replica_trash_file(const char *path, Fault *fault)
{
    if (access(path, F_OK) != 0)
        return true;
    Store *store = store_open(path, STORE_OWNER, fault);
    return store && store_trash(store, fault);
}

bool replica_discard(Replica *replica, Lifecycle lifecycle, Fault *fault)
{
    replica_close(replica, lifecycle);
    if (replica->disposable)
        database_remove(replica->path);
    if (!replica_trash_file(replica->path, fault) || !diverged_trash_all(replica, fault))
        return false;
    replica->history_lost = 0;
    forget_file(replica);
    return true;
}

/* Replacing what the stream has gone on without */

/* A pending group was most likely never acknowledged. It may have been, if this machine lost power
 * just afterwards and the stream lost the group too. So its inputs are kept in the trash. */
void replica_drop_pending(Replica *replica)
{
    if (strstr(writer_text(&replica->pending), "\"method\":")) {
        char *trash = path_format("%s/trash", replica->cluster->folder);
        char *path =
            path_format("%s/%s.%" PRId64 ".jsonl", trash, replica->name, replica->pending_to.term);
        Fault fault;
        FILE *file = make_folder(trash, &fault) ? fopen(path, "we") : NULL;
        bool kept = file && fputs(replica->pending.at, file) >= 0;
        kept = file && fclose(file) == 0 && kept && sync_file(path, &fault);
        log_event(LOG_WARNING, "notice", replica->name,
                  "it went on without the commit that this node had under way, which %s %s",
                  kept ? "is kept as" : "could not be written to", path);
        free(path);
        free(trash);
    }
    writer_clear(&replica->pending);
}

static bool retire_file(Replica *replica, const char *image, bool *loaded_over, Fault *fault)
{
    bool leads_there, has_pending = true;
    if (!replica_file_is_replaced(replica->path, image, loaded_over, fault) ||
        !file_has_passed(image, replica->state.at, &leads_there, fault) ||
        (replica->pending.size &&
         !file_has_passed(image, replica->pending_to, &has_pending, fault)))
        return false;
    if (!leads_there && !*loaded_over)
        return diverged_set_aside(replica, fault);
    if (!has_pending)
        replica_drop_pending(replica);
    replica_close(replica, *loaded_over ? LIFECYCLE_REPLACED : LIFECYCLE_WITHDRAWN);
    return !*loaded_over || replica_trash_file(replica->path, fault);
}

/* Opening it as its owner migrates an image that an older release sent. */
static bool prepare_image(const char *path, Fault *fault)
{
    Store *store = store_open(path, STORE_OWNER, fault);
    bool usable = store && can_follow(store, fault);
    store_close(store);
    return usable;
}

bool replica_replace(Replica *replica, const ReplicaImage *image, Fault *fault)
{
    Summary before = replica->runner ? runner_summary(replica->runner) : (Summary){0};
    /* The old world must not be served on, however long the download takes or often it fails. */
    if (is_replacement_term(image->at.term))
        replica_close(replica, LIFECYCLE_REPLACED);
    char *draft = path_format("%s-image", replica->path);
    bool loaded_over = false;
    bool replaced = replica_check_rules(replica, image->rules, fault) &&
                    image_download(&replica->stream, image, draft, fault) &&
                    prepare_image(draft, fault) &&
                    (!replica->has_file || retire_file(replica, draft, &loaded_over, fault)) &&
                    database_move(draft, replica->path, fault) && replica_load(replica, fault);
    database_remove(draft);
    free(draft);
    if (!replaced)
        return false;
    replica->state.message = (int64_t)image->resume;
    log_event(LOG_INFO, "copied", replica->name,
              "is copied from the brokers, as of commit %" PRId64, image->at.groups);
    if (loaded_over)
        log_event(LOG_INFO, "replaced", replica->name,
                  "is replaced, and the old world is in the trash");
    else if (*before.uid && strcmp(before.uid, runner_summary(replica->runner).uid) != 0)
        runner_report_lost_history(
            replica->runner, "another node keeps it in its trash, and the world has a new uid");
    return true;
}

bool replica_set_role(Replica *replica, RoleOrder *role, Fault *fault)
{
    Order *order = &role->order;
    order->kind = ORDER_ROLE;
    order->mailbox = replica->mailbox;
    order->done.run = note_arrival;
    runner_order(replica->runner, order);
    await_task(replica->mailbox, &order->done);
    bool obeyed = !is_problem(&order->reply);
    reply_free(&order->reply);
    return obeyed || fault_set(fault, FAULT_BROKER, "this node's replica takes no commits for now");
}
