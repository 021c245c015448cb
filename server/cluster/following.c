/* Bringing a replica up to date with its stream. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "server/runner/host.h"

/* A batch is kept small, since the world's thread serves no reads while it replays one. */
enum { BATCH_GROUPS = 64, BATCH_BYTES = 1 << 20 };

/* Whole groups that are yet to be applied, all of one term. */
typedef struct {
    Writer groups;
    int count;
    ReplicaState end;
} GroupBatch;

static bool apply_batch(Replica *replica, GroupBatch *batch, Fault *fault)
{
    RoleOrder role = {.kind = ROLE_FOLLOW, .groups = &batch->groups, .replica_state = batch->end};
    bool applied = !batch->groups.size || replica_set_role(replica, &role, fault);
    writer_free(&batch->groups);
    batch->count = 0;
    if (role.spoilt.kind)
        return replica_refuse_as_different(replica, role.spoilt, fault);
    if (applied)
        replica->state = batch->end;
    replica_announce(replica);
    return applied;
}

static bool comes_next(const Replica *replica, const GroupBatch *batch, const StreamEntry *entry)
{
    return position_equal(entry->from, batch->end.at) &&
           (entry->part == 1 || (position_equal(entry->to, replica->partial.to) &&
                                 entry->part == replica->partial.parts + 1));
}

/* Adds an entry for which comes_next is true. Applies the batch when it is full or the term
 * changes. An epoch has a term to itself, so it always finds the batch empty. */
static bool add_to_batch(Replica *replica, GroupBatch *batch, const StreamEntry *entry,
                         Fault *fault)
{
    if (!replica_check_rules(replica, entry->rules, fault))
        return false;
    Writer *text = &replica->partial.text;
    if (entry->part == 1)
        writer_clear(text);
    put_bytes(text, entry->text, entry->size);
    replica->partial.to = entry->to;
    replica->partial.parts = entry->part;
    if (entry->part < entry->parts)
        return true;
    if (entry->to.term != batch->end.at.term && !apply_batch(replica, batch, fault))
        return false;
    if (text->size && replica->pending.size && !position_equal(entry->to, replica->pending_to))
        replica_drop_pending(replica);
    EpochGroup epoch;
    bool starts_epoch = read_epoch_group(text, &epoch);
    if (text->size && !starts_epoch) {
        writer_clear(&replica->pending);
        put_bytes(&batch->groups, text->at, text->size);
    }
    writer_free(text);
    batch->end.at = entry->to;
    batch->end.message = (int64_t)entry->sequence;
    if (starts_epoch)
        return epoch_follow(replica, epoch, batch->end, fault);
    return (++batch->count < BATCH_GROUPS && batch->groups.size < BATCH_BYTES) ||
           apply_batch(replica, batch, fault);
}

bool following_take_live(Replica *replica)
{
    Messages live = replica_take_live(replica);
    GroupBatch batch = {.end = replica->state};
    Fault fault = {0};
    bool complete = true;
    EACH (natsMsg *, message, live) {
        StreamEntry entry;
        if (!entry_read(&replica->stream, *message, &entry)) {
            complete = false;
            continue;
        }
        if (replica->leading)
            complete &= entry.to.term == replica->term;
        else if (replica->runner && !fault.kind && comes_next(replica, &batch, &entry))
            complete &=
                add_to_batch(replica, &batch, &entry, &fault) && entry.to.term == entry.from.term;
        else
            complete &=
                replica->refusal.kind || entry.to.groups < batch.end.at.groups + replica->has_file;
        natsMsg_Destroy(entry.message);
    }
    vec_free(&live);
    if (!fault.kind && batch.count)
        complete &= apply_batch(replica, &batch, &fault);
    writer_free(&batch.groups);
    return complete;
}

/* Reading stored messages */

typedef enum {
    SCAN_FAILED,
    SCAN_ARRIVED,
    SCAN_GAP,      /* The groups that follow the replica's position are missing. */
    SCAN_DIVERGED, /* The stream branches off before the replica's position. */
} ScanResult;

static bool note_divergence(Replica *replica, const StreamEntry *entry, bool *diverged,
                            Fault *fault)
{
    bool passed_start = false, passed_end = true;
    if (entry->to.groups <= replica->state.at.groups &&
        !(replica_has_passed(replica, entry->from, &passed_start, fault) &&
          replica_has_passed(replica, entry->to, &passed_end, fault)))
        return false;
    *diverged |= passed_start && !passed_end && entry->part == entry->parts;
    return true;
}

static ScanResult scan(Replica *replica, uint64_t after, const StreamEntry *head, Fault *fault)
{
    WorldStream *stream = &replica->stream;
    GroupBatch batch = {.end = replica->state};
    bool ok = true, diverged = false, arrived = false;
    for (uint64_t sequence = after + 1; ok && sequence <= head->sequence; sequence++) {
        natsMsg *message = broker_get(stream->broker, stream->name, sequence, fault);
        if (!message) {
            ok = fault->kind == FAULT_MISSING;
            break;
        }
        StreamEntry entry;
        if (!entry_read(stream, message, &entry))
            continue;
        ok = comes_next(replica, &batch, &entry)
                 ? add_to_batch(replica, &batch, &entry, fault)
                 : note_divergence(replica, &entry, &diverged, fault);
        natsMsg_Destroy(message);
    }
    ok = ok && apply_batch(replica, &batch, fault) &&
         replica_has_passed(replica, entry_position(head), &arrived, fault);
    writer_free(&batch.groups);
    return !ok ? SCAN_FAILED : arrived ? SCAN_ARRIVED : diverged ? SCAN_DIVERGED : SCAN_GAP;
}

static bool want_image(Replica *replica, Fault *fault)
{
    stream_tell(&replica->stream, IMAGE_WANTED);
    return fault_set(fault, FAULT_BROKER, "this node waits for its leader to send an image");
}

static bool take_image(Replica *replica, const ReplicaImage *image, Fault *fault)
{
    if (replica_replace(replica, image, fault))
        return true;
    if (fault->kind == FAULT_GONE) { /* This program lacks its engine. A later image may do. */
        want_image(replica, &(Fault){0});
        return replica_refuse(replica, fault);
    }
    bool lacking = fault->kind == FAULT_MISSING || fault->kind == FAULT_DAMAGED;
    return lacking && !replica->refusal.kind && want_image(replica, fault);
}

/* Reads on from the replica's last message. If that fails, the messages may have been trimmed or
 * renumbered, so it reads on from the latest image. */
static bool fetch_up_to(Replica *replica, const StreamEntry *head, Fault *fault)
{
    ScanResult result =
        replica->has_file ? scan(replica, (uint64_t)replica->state.message, head, fault) : SCAN_GAP;
    if (result == SCAN_ARRIVED || result == SCAN_FAILED)
        return result == SCAN_ARRIVED;
    ReplicaImage image;
    bool passed;
    if (!image_find(&replica->stream, &image, fault))
        return fault->kind == FAULT_MISSING && want_image(replica, fault);
    if (!replica_has_passed(replica, image.at, &passed, fault))
        return false;
    if (passed)
        result = scan(replica, image.resume, head, fault);
    if (!passed || result == SCAN_DIVERGED)
        result = take_image(replica, &image, fault) ? scan(replica, image.resume, head, fault)
                                                    : SCAN_FAILED;
    return result == SCAN_ARRIVED || (result != SCAN_FAILED && want_image(replica, fault));
}

static SyncState catch_up_to_head(Replica *replica, const StreamEntry *head, Fault *fault)
{
    LogPosition goal = entry_position(head);
    bool passed;
    if (!replica_check_rules(replica, head->rules, fault) ||
        !replica_has_passed(replica, goal, &passed, fault))
        return SYNC_UNKNOWN;
    if (passed)
        return position_equal(goal, replica->state.at) ? SYNC_CURRENT : SYNC_AHEAD;
    following_take_live(replica);
    bool reached = replica_is_usable(replica, fault) &&
                   replica_has_passed(replica, goal, &passed, fault) &&
                   (passed || fetch_up_to(replica, head, fault));
    return reached ? SYNC_CURRENT : SYNC_UNKNOWN;
}

/* For a world whose stream is missing or empty. An image that the shelf has lost part of is made
 * good by waking the world, since its leader then sends one. */
static SyncState catch_up_to_shelf(Replica *replica, const Whereabouts *found, Fault *fault)
{
    const ReplicaImage *image = &found->shelved.image;
    bool passed;
    if (!replica_check_rules(replica, image->rules, fault) || !replica_is_usable(replica, fault) ||
        !replica_has_passed(replica, image->at, &passed, fault))
        return SYNC_UNKNOWN;
    if (!passed && !take_image(replica, image, fault)) {
        if (fault->kind == FAULT_BROKER)
            cluster_ask_anyone_to_wake(replica->cluster, replica->name);
        return SYNC_UNKNOWN;
    }
    if (position_equal(image->at, replica->state.at))
        return found->has_stream ? SYNC_WAKING : SYNC_ASLEEP;
    return found->has_stream ? SYNC_AHEAD : SYNC_NO_STREAM;
}

/* Finding out which world has the name */

/* For a replica whose world the brokers lack: discards it if its world was deleted, or lost the
 * name to another. `rival` is true if another world has the name. Returns false if the replica is
 * kept. */
static bool give_up_name(Replica *replica, bool rival, Fault *fault)
{
    bool deleted;
    if (!deletion_look_up(replica->cluster, replica->stream.number, &deleted, fault))
        return false;
    if (deleted) {
        replica->disposable = false;
        log_event(LOG_INFO, "deleted", replica->name, "is moved to the trash");
        return replica_discard(replica, LIFECYCLE_DELETED, fault);
    }
    fault->kind = FAULT_NONE;
    if (!rival)
        return false;
    /* It lost a race for the name. If that was before a restart, its file goes to the trash. */
    if (replica->state.native && !replica->state.at.groups)
        return replica_discard(replica, LIFECYCLE_WITHDRAWN, fault);
    replica_close(replica, LIFECYCLE_WITHDRAWN);
    fault_set(
        fault, FAULT_EXISTS,
        "the cluster has another world of this name: delete that, or rename this node's file");
    host_set_aside(replica->cluster->host, replica->name, fault->detail);
    return false;
}

/* The brokers may have lost a deletion, or a node that missed it may have put the world back. */
static bool locate_undeleted(Replica *replica, Whereabouts *found, Fault *fault)
{
    Cluster *cluster = replica->cluster;
    bool located = replica_locate(replica, found, fault);
    replica->has_sighting = false;
    if (!located) {
        /* Full brokers may have missed the deletion, and may not describe the stream until then. */
        if (fault->kind == FAULT_BROKER && replica->has_file &&
            deletion_is_known(cluster, replica->stream.number))
            deletion_remove_streams(&replica->stream, &(Fault){0});
        return false;
    }
    bool deleted = found->number && deletion_is_known(cluster, found->number);
    if (found->number && !found->has_stream &&
        !deletion_look_up(cluster, found->number, &deleted, fault))
        return false;
    if (!deleted)
        return true;
    WorldStream revived;
    stream_init(&revived, cluster->broker, replica->name);
    revived.number = found->number;
    *found = (Whereabouts){0};
    return deletion_carry_out(cluster, &revived, fault);
}

/* For a replica that found no entry of its own world in the stream. SYNC_CURRENT here means that
 * the stream has one by now, or the replica has taken on its world, so the caller should look
 * again. */
static SyncState identify(Replica *replica, Fault *fault)
{
    Whereabouts found;
    stream_forget(&replica->stream);
    if (!locate_undeleted(replica, &found, fault))
        return SYNC_UNKNOWN;
    if (!found.number || found.number != replica->stream.number) {
        replica_notice_removal(replica);
        if (replica->has_file && !give_up_name(replica, found.number, fault))
            return fault->kind ? SYNC_UNKNOWN : SYNC_NO_STREAM;
        replica->refusal.kind = FAULT_NONE;
        host_set_aside(replica->cluster->host, replica->name, NULL);
        replica->stream.number = found.number;
    }
    if (found.has_stream) {
        stream_aim(&replica->stream, present_waking(&found));
        replica->stream.has_head = found.has_head;
    }
    if (!found.number || found.has_head)
        return found.number ? SYNC_CURRENT : SYNC_GONE;
    if (found.shelved.image.last)
        return catch_up_to_shelf(replica, &found, fault);
    fault_set(fault, FAULT_BROKER, "its stream is still empty");
    return !replica->has_file ? SYNC_UNKNOWN : found.has_stream ? SYNC_AHEAD : SYNC_NO_STREAM;
}

/* The fault is FAULT_MISSING if the stream has no entry of the replica's world, or is sealed. */
static bool find_head(Replica *replica, StreamEntry *head, Fault *fault)
{
    if (!replica->stream.number || deletion_is_known(replica->cluster, replica->stream.number))
        return fault_set(fault, FAULT_MISSING, "it has no stream");
    return stream_head(&replica->stream, head, fault) &&
           (!head->seal.shelf_id || fault_set(fault, FAULT_MISSING, "its stream is sealed"));
}

SyncState following_catch_up(Replica *replica, Fault *fault)
{
    if (!replica->stream.number && !replica_is_usable(replica, fault))
        return SYNC_UNKNOWN;
    StreamEntry head;
    while (!find_head(replica, &head, fault)) {
        if (fault->kind != FAULT_MISSING)
            return SYNC_UNKNOWN;
        SyncState sync_state = identify(replica, fault);
        if (sync_state == SYNC_AHEAD || sync_state == SYNC_NO_STREAM)
            return replica_is_usable(replica, fault) && replica->runner ? sync_state : SYNC_UNKNOWN;
        if (sync_state != SYNC_CURRENT)
            return sync_state;
    }
    return replica_is_usable(replica, fault) ? catch_up_to_head(replica, &head, fault)
                                             : SYNC_UNKNOWN;
}
