#include "server/cluster/copy.h"
#include "core/base/memory.h"
#include "server/host/host.h"
#include "server/log.h"
#include "storage/clock.h"
#include "storage/files.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

Copy *copy_new(Cluster *cluster, const char *name)
{
    Copy *copy = mem_new(sizeof *copy);
    copy->cluster = cluster;
    snprintf(copy->name, sizeof copy->name, "%s", name);
    copy->path = store_path_in(cluster->folder, name);
    copy->mailbox = mailbox_new();
    stream_init(&copy->stream, cluster->broker, name);
    cond_init(&copy->wake);
    return copy;
}

void copy_free(Copy *copy)
{
    copy_close(copy, FATE_STOPPED);
    EACH (natsMsg *, message, copy->live)
        natsMsg_Destroy(*message);
    vec_free(&copy->live);
    writer_free(&copy->pending);
    writer_free(&copy->partial.text);
    mailbox_free(copy->mailbox);
    pthread_cond_destroy(&copy->wake);
    free(copy->path);
    free(copy);
}

int64_t term_new(const Cluster *cluster)
{
    return (int64_t)members_self(cluster->members)->node << 32 | random_number(32);
}

int32_t term_node(int64_t term)
{
    return (int32_t)(term >> 32);
}

/* Reading the file */

static bool read_standing(Copy *copy, Store *store, Fault *fault)
{
    writer_clear(&copy->pending);
    bool read = store_standing(store, &copy->standing, fault) &&
                store_pending(store, &copy->pending_to, &copy->pending, fault);
    steward_announce(copy);
    return read;
}

bool copy_read_standing(Copy *copy, Fault *fault)
{
    Store *reader = store_open(copy->path, STORE_READER, fault);
    bool read = reader && read_standing(copy, reader, fault);
    store_close(reader);
    return read;
}

static bool file_has_passed(const char *path, Position position, bool *passed, Fault *fault)
{
    Store *reader = store_open(path, STORE_READER, fault);
    bool read = reader && store_has_passed(reader, position, passed, fault);
    store_close(reader);
    return read;
}

bool copy_has_passed(Copy *copy, Position position, bool *passed, Fault *fault)
{
    Position at = copy->standing.at;
    *passed = copy->has_file && position.term == at.term && position.groups <= at.groups;
    return *passed || !copy->has_file || position.groups >= at.groups ||
           file_has_passed(copy->path, position, passed, fault);
}

/* Opening and closing */

bool copy_refuse(Copy *copy, const Fault *why)
{
    if (why->kind == FAULT_DIVERGED || why->kind == FAULT_TOO_NEW || why->kind == FAULT_DAMAGED)
        copy->refusal = *why;
    copy_close(copy, FATE_WITHDRAWN);
    host_set_aside(copy->cluster->host, copy->name, why->detail);
    return false;
}

bool copy_check_rules(Copy *copy, int rules, Fault *fault)
{
    if (rules == WORLD_RULES)
        return true;
    fault_set(fault, FAULT_TOO_NEW,
              "the cluster runs it under rules %d, and this kith has rules %d", rules, WORLD_RULES);
    return copy_refuse(copy, fault);
}

/* Only a world that is yet to be shared may go on under newer rules: each copy would start an epoch
 * of its own. */
static bool join_or_check(Copy *copy, Store *store, Fault *fault)
{
    Standing standing;
    StoreInfo info;
    if (!store_standing(store, &standing, fault) || !store_info(store, &info, fault))
        return false;
    if (!standing.stream) {
        copy->founding = true;
        standing =
            (Standing){random_number(63), {term_new(copy->cluster)}, .native = copy->disposable};
        if (!store_join(store, standing, fault))
            return false;
    }
    copy->stream.number = standing.stream;
    return read_standing(copy, store, fault) &&
           (copy->founding || copy_check_rules(copy, info.rules, fault));
}

bool copy_load(Copy *copy, Fault *fault)
{
    copy->has_file = access(copy->path, F_OK) == 0;
    if (!copy->has_file)
        return true;
    Store *store = store_open(copy->path, STORE_OWNER, fault);
    if (!store || !join_or_check(copy, store, fault)) {
        store_close(store);
        return copy_refuse(copy, fault);
    }
    copy->hosted = host_open_copy(copy->cluster->host, copy->name, store, fault);
    steward_announce(copy);
    return copy->hosted || copy_refuse(copy, fault);
}

void copy_show(Copy *copy)
{
    if (copy->hosted && !copy->shown)
        host_enlist(copy->cluster->host, copy->hosted);
    copy->shown = copy->hosted;
}

void copy_close(Copy *copy, Fate fate)
{
    if (!copy->hosted)
        return;
    Fault fault;
    hosted_retire(copy->hosted, fate);
    host_delist(copy->cluster->host, copy->hosted);
    hosted_close(copy->hosted, &fault);
    hosted_release(copy->hosted);
    copy->hosted = NULL;
    copy->shown = false;
    steward_announce(copy);
}

static void forget_file(Copy *copy)
{
    copy->has_file = copy->founding = copy->disposable = false;
    copy->standing = (Standing){0};
    copy->refusal.kind = FAULT_NONE;
    writer_clear(&copy->pending);
    host_set_aside(copy->cluster->host, copy->name, NULL);
    steward_announce(copy);
}

void copy_notice_removal(Copy *copy)
{
    if (copy->has_file && !copy->hosted && access(copy->path, F_OK) < 0 && errno == ENOENT)
        forget_file(copy);
}

bool copy_is_usable(Copy *copy, Fault *fault)
{
    copy_notice_removal(copy);
    if (copy->refusal.kind)
        *fault = copy->refusal;
    return !copy->refusal.kind && (copy->hosted || !copy->has_file || copy_load(copy, fault));
}

bool copy_discard(Copy *copy, Fate fate, Fault *fault)
{
    copy_close(copy, fate);
    if (copy->disposable) {
        database_remove(copy->path);
    } else if (access(copy->path, F_OK) == 0) {
        Store *store = store_open(copy->path, STORE_OWNER, fault);
        if (!store || !store_trash(store, fault))
            return false;
    }
    forget_file(copy);
    return true;
}

/* Giving way to the stream */

/* It was most likely never acknowledged. But it was if this machine lost power just afterwards, and
 * the stream lost the group too, so its inputs are kept. */
void copy_drop_pending(Copy *copy)
{
    if (strstr(writer_text(&copy->pending), "\"method\":")) {
        char *trash = path_format("%s/trash", copy->cluster->folder);
        char *path =
            path_format("%s/%s.%" PRId64 ".jsonl", trash, copy->name, copy->pending_to.term);
        Fault fault;
        FILE *file = make_folder(trash, &fault) ? fopen(path, "we") : NULL;
        bool kept = file && fputs(copy->pending.at, file) >= 0;
        kept = file && fclose(file) == 0 && kept && sync_file(path, &fault);
        log_event(LOG_WARNING, "notice", copy->name,
                  "it went on without the commit that this node had under way, which %s %s",
                  kept ? "is kept as" : "could not be written to", path);
        free(path);
        free(trash);
    }
    writer_clear(&copy->pending);
}

static bool make_way(Copy *copy, const char *image, Fault *fault)
{
    bool leads_there, has_pending = true;
    if (!file_has_passed(image, copy->standing.at, &leads_there, fault) ||
        (copy->pending.size && !file_has_passed(image, copy->pending_to, &has_pending, fault)))
        return false;
    if (leads_there) {
        if (!has_pending)
            copy_drop_pending(copy);
        copy_close(copy, FATE_WITHDRAWN);
        return true;
    }
    log_event(LOG_ERROR, "forked", copy->name,
              "the stream lost commits that this node has, and the world has gone on without them; "
              "this copy is moved to the trash, where it keeps them");
    return copy_discard(copy, FATE_WITHDRAWN, fault);
}

bool copy_replace(Copy *copy, const Image *image, Fault *fault)
{
    char *draft = path_format("%s-image", copy->path);
    bool replaced = copy_check_rules(copy, image->rules, fault) &&
                    image_download(&copy->stream, image, draft, fault) &&
                    (!copy->has_file || make_way(copy, draft, fault)) &&
                    database_move(draft, copy->path, fault) && copy_load(copy, fault);
    database_remove(draft);
    free(draft);
    if (!replaced)
        return false;
    copy->standing.message = (int64_t)image->resume;
    log_event(LOG_INFO, "copied", copy->name, "is copied from the stream, as of commit %" PRId64,
              image->at.groups);
    return true;
}

bool copy_set_role(Copy *copy, RoleOrder *role, Fault *fault)
{
    Order *order = &role->order;
    order->kind = ORDER_ROLE;
    order->mailbox = copy->mailbox;
    order->done.run = note_arrival;
    hosted_order(copy->hosted, order);
    await_task(copy->mailbox, &order->done);
    bool obeyed = !is_problem(&order->reply);
    reply_free(&order->reply);
    return obeyed || fault_set(fault, FAULT_BROKER, "this node's copy takes no commits for now");
}
