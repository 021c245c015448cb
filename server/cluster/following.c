/* Bringing a replica up to the stream. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "server/runner/host.h"
#include <inttypes.h>

/* The world's thread serves no reads while it replays a haul. */
enum { HAUL_GROUPS = 64, HAUL_BYTES = 1 << 20 };

/* Whole groups that are yet to be applied, all of one term. */
typedef struct {
    Writer groups;
    int count;
    ReplicaState end;
} Haul;

static bool apply_haul(Replica *replica, Haul *haul, Fault *fault)
{
    RoleOrder role = {.kind = ROLE_FOLLOW, .groups = &haul->groups, .replica_state = haul->end};
    bool applied = !haul->groups.size || replica_set_role(replica, &role, fault);
    writer_free(&haul->groups);
    haul->count = 0;
    if (role.spoilt.kind) {
        fault_set(fault, FAULT_DIVERGED, "this node's copy differs from the leader's: %s",
                  role.spoilt.detail);
        return replica_refuse(replica, fault);
    }
    if (applied)
        replica->state = haul->end;
    replica_announce(replica);
    return applied;
}

static bool comes_next(const Replica *replica, const Haul *haul, const Entry *entry)
{
    return position_equal(entry->from, haul->end.at) &&
           (entry->part == 1 || (position_equal(entry->to, replica->partial.to) &&
                                 entry->part == replica->partial.parts + 1));
}

/* For an entry that comes next. */
static bool haul_in(Replica *replica, Haul *haul, const Entry *entry, Fault *fault)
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
    if (entry->to.term != haul->end.at.term && !apply_haul(replica, haul, fault))
        return false;
    if (text->size && replica->pending.size && !position_equal(entry->to, replica->pending_to))
        replica_drop_pending(replica);
    if (text->size) {
        writer_clear(&replica->pending);
        put_bytes(&haul->groups, text->at, text->size);
    }
    writer_free(text);
    haul->end.at = entry->to;
    haul->end.message = (int64_t)entry->sequence;
    return (++haul->count < HAUL_GROUPS && haul->groups.size < HAUL_BYTES) ||
           apply_haul(replica, haul, fault);
}

bool following_take_live(Replica *replica)
{
    Messages live = replica_take_live(replica);
    Haul haul = {.end = replica->state};
    Fault fault = {0};
    bool complete = true;
    EACH (natsMsg *, message, live) {
        Entry entry;
        if (!entry_read(&replica->stream, *message, &entry)) {
            complete = false;
            continue;
        }
        if (replica->leading)
            complete &= entry.to.term == replica->term;
        else if (replica->runner && !fault.kind && comes_next(replica, &haul, &entry))
            complete &= haul_in(replica, &haul, &entry, &fault) && entry.to.term == entry.from.term;
        else
            complete &=
                replica->refusal.kind || entry.to.groups < haul.end.at.groups + replica->has_file;
        natsMsg_Destroy(entry.message);
    }
    vec_free(&live);
    if (!fault.kind && haul.count)
        complete &= apply_haul(replica, &haul, &fault);
    writer_free(&haul.groups);
    return complete;
}

/* Reading what is stored */

typedef enum {
    SCAN_FAILED,
    SCAN_ARRIVED,
    SCAN_BROKEN, /* The groups that lead on from the replica are not there. */
    SCAN_FORKED, /* The stream leads elsewhere, from a position that the replica has passed. */
} Scan;

static bool note_fork(Replica *replica, const Entry *entry, bool *forked, Fault *fault)
{
    bool passed_start = false, passed_end = true;
    if (entry->to.groups <= replica->state.at.groups &&
        !(replica_has_passed(replica, entry->from, &passed_start, fault) &&
          replica_has_passed(replica, entry->to, &passed_end, fault)))
        return false;
    *forked |= passed_start && !passed_end && entry->part == entry->parts;
    return true;
}

static Scan scan(Replica *replica, uint64_t after, const Entry *head, Fault *fault)
{
    Stream *stream = &replica->stream;
    Haul haul = {.end = replica->state};
    bool sound = true, forked = false, arrived = false;
    for (uint64_t sequence = after + 1; sound && sequence <= head->sequence; sequence++) {
        natsMsg *message = broker_get(stream->broker, stream->name, sequence, fault);
        if (!message) {
            sound = fault->kind == FAULT_MISSING;
            break;
        }
        Entry entry;
        if (!entry_read(stream, message, &entry))
            continue;
        sound = comes_next(replica, &haul, &entry) ? haul_in(replica, &haul, &entry, fault)
                                                   : note_fork(replica, &entry, &forked, fault);
        natsMsg_Destroy(message);
    }
    sound = sound && apply_haul(replica, &haul, fault) &&
            replica_has_passed(replica, entry_position(head), &arrived, fault);
    writer_free(&haul.groups);
    return !sound ? SCAN_FAILED : arrived ? SCAN_ARRIVED : forked ? SCAN_FORKED : SCAN_BROKEN;
}

static bool want_image(Replica *replica, Fault *fault)
{
    broker_tell(replica->stream.broker, stream_subject(&replica->stream, "live").text,
                IMAGE_WANTED);
    return fault_set(fault, FAULT_BROKER, "this node waits for its leader to send an image");
}

static bool take_image(Replica *replica, const Image *image, Fault *fault)
{
    if (replica_replace(replica, image, fault))
        return true;
    bool lacking = fault->kind == FAULT_MISSING || fault->kind == FAULT_DAMAGED;
    return lacking && !replica->refusal.kind && want_image(replica, fault);
}

/* The latest image says where the groups go on from, even if the messages have been renumbered. */
static bool reach(Replica *replica, const Entry *head, Fault *fault)
{
    Scan result = replica->has_file ? scan(replica, (uint64_t)replica->state.message, head, fault)
                                    : SCAN_BROKEN;
    if (result == SCAN_ARRIVED || result == SCAN_FAILED)
        return result == SCAN_ARRIVED;
    Image image;
    bool passed;
    if (!image_find(&replica->stream, &image, fault))
        return fault->kind == FAULT_MISSING && want_image(replica, fault);
    if (!replica_has_passed(replica, image.at, &passed, fault))
        return false;
    if (passed)
        result = scan(replica, image.resume, head, fault);
    if (!passed || result == SCAN_FORKED)
        result = take_image(replica, &image, fault) ? scan(replica, image.resume, head, fault)
                                                    : SCAN_FAILED;
    return result == SCAN_ARRIVED || (result != SCAN_FAILED && want_image(replica, fault));
}

static SyncState approach(Replica *replica, const Entry *head, Fault *fault)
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
                   (passed || reach(replica, head, fault));
    return reached ? SYNC_CURRENT : SYNC_UNKNOWN;
}

/* Which world has the name. One that was deleted is marked so for good, since a stream that is
 * merely missing is to be restored. */

typedef struct {
    char text[32];
} DeletionKey;

static DeletionKey deletion_key(int64_t number)
{
    DeletionKey key;
    snprintf(key.text, sizeof key.text, "deleted.%" PRId64, number);
    return key;
}

bool world_mark_deleted(Broker *broker, int64_t number, Fault *fault)
{
    return bucket_put(broker, BUCKET_WORLDS, deletion_key(number).text, "true", fault);
}

/* For a replica whose stream is not there. `rival` if another world's is. False if the replica
 * stays. */
static bool give_up_name(Replica *replica, bool rival, Fault *fault)
{
    KeyValue deleted;
    if (!bucket_get(replica->stream.broker, BUCKET_WORLDS,
                    deletion_key(replica->stream.number).text, &deleted, fault))
        return false;
    if (*deleted.text) {
        replica->disposable = false;
        log_event(LOG_INFO, "deleted", replica->name, "is moved to the trash");
        return replica_discard(replica, FATE_DELETED, fault);
    }
    fault->kind = FAULT_NONE;
    if (!rival)
        return false;
    /* It lost a race for the name. If that was before a restart, its file goes to the trash. */
    if (replica->state.native && !replica->state.at.groups)
        return replica_discard(replica, FATE_WITHDRAWN, fault);
    replica_close(replica, FATE_WITHDRAWN);
    fault_set(
        fault, FAULT_EXISTS,
        "the cluster has another world of this name: delete that, or rename this node's file");
    host_set_aside(replica->cluster->host, replica->name, fault->detail);
    return false;
}

/* For a replica that has found no entry of its own. SYNC_CURRENT here is to look again. */
static SyncState identify(Replica *replica, Fault *fault)
{
    StreamState state = {0};
    bool exists = stream_state(&replica->stream, &state, fault);
    if (!exists && fault->kind != FAULT_MISSING)
        return SYNC_UNKNOWN;
    if (exists && state.number == replica->stream.number) {
        fault_set(fault, FAULT_BROKER, "its stream is still empty");
        return replica->has_file ? SYNC_AHEAD : SYNC_UNKNOWN;
    }
    replica_notice_removal(replica);
    if (replica->has_file && !give_up_name(replica, exists, fault))
        return fault->kind ? SYNC_UNKNOWN : SYNC_NO_STREAM;
    replica->refusal.kind = FAULT_NONE;
    host_set_aside(replica->cluster->host, replica->name, NULL);
    replica->stream.number = state.number;
    return exists ? SYNC_CURRENT : SYNC_GONE;
}

SyncState following_catch_up(Replica *replica, Fault *fault)
{
    if (!replica->stream.number && !replica_is_usable(replica, fault))
        return SYNC_UNKNOWN;
    Entry head;
    while (!replica->stream.number || !stream_head(&replica->stream, &head, fault)) {
        if (replica->stream.number && fault->kind != FAULT_MISSING)
            return SYNC_UNKNOWN;
        SyncState sync_state = identify(replica, fault);
        if (sync_state == SYNC_AHEAD || sync_state == SYNC_NO_STREAM)
            return replica_is_usable(replica, fault) && replica->runner ? sync_state : SYNC_UNKNOWN;
        if (sync_state != SYNC_CURRENT)
            return sync_state;
    }
    return replica_is_usable(replica, fault) ? approach(replica, &head, fault) : SYNC_UNKNOWN;
}
