/* Bringing a copy up to the stream. */
#include "server/cluster/copy.h"
#include "server/host/host.h"
#include "server/log.h"
#include <inttypes.h>

/* The world's thread serves no reads while it replays a haul. */
enum { HAUL_GROUPS = 64, HAUL_BYTES = 1 << 20 };

/* Whole groups that are yet to be applied, all of one term. */
typedef struct {
    Writer groups;
    int count;
    Standing end;
} Haul;

static bool apply_haul(Copy *copy, Haul *haul, Fault *fault)
{
    RoleOrder role = {.kind = ROLE_FOLLOW, .groups = &haul->groups, .standing = haul->end};
    bool applied = !haul->groups.size || copy_set_role(copy, &role, fault);
    writer_free(&haul->groups);
    haul->count = 0;
    if (role.spoilt.kind) {
        fault_set(fault, FAULT_DIVERGED, "this node's copy differs from the leader's: %s",
                  role.spoilt.detail);
        return copy_refuse(copy, fault);
    }
    if (applied)
        copy->standing = haul->end;
    steward_announce(copy);
    return applied;
}

static bool comes_next(const Copy *copy, const Haul *haul, const Entry *entry)
{
    return position_equal(entry->from, haul->end.at) &&
           (entry->part == 1 || (position_equal(entry->to, copy->partial.to) &&
                                 entry->part == copy->partial.parts + 1));
}

/* For an entry that comes next. */
static bool haul_in(Copy *copy, Haul *haul, const Entry *entry, Fault *fault)
{
    if (!copy_check_rules(copy, entry->rules, fault))
        return false;
    Writer *text = &copy->partial.text;
    if (entry->part == 1)
        writer_clear(text);
    put_bytes(text, entry->text, entry->size);
    copy->partial.to = entry->to;
    copy->partial.parts = entry->part;
    if (entry->part < entry->parts)
        return true;
    if (entry->to.term != haul->end.at.term && !apply_haul(copy, haul, fault))
        return false;
    if (text->size && copy->pending.size && !position_equal(entry->to, copy->pending_to))
        copy_drop_pending(copy);
    if (text->size) {
        writer_clear(&copy->pending);
        put_bytes(&haul->groups, text->at, text->size);
    }
    writer_free(text);
    haul->end.at = entry->to;
    haul->end.message = (int64_t)entry->sequence;
    return (++haul->count < HAUL_GROUPS && haul->groups.size < HAUL_BYTES) ||
           apply_haul(copy, haul, fault);
}

bool following_take_live(Copy *copy)
{
    Messages live = steward_take_live(copy);
    Haul haul = {.end = copy->standing};
    Fault fault = {0};
    bool complete = true;
    EACH (natsMsg *, message, live) {
        Entry entry;
        if (!entry_read(&copy->stream, *message, &entry)) {
            complete = false;
            continue;
        }
        if (copy->leading)
            complete &= entry.to.term == copy->term;
        else if (copy->hosted && !fault.kind && comes_next(copy, &haul, &entry))
            complete &= haul_in(copy, &haul, &entry, &fault) && entry.to.term == entry.from.term;
        else
            complete &= copy->refusal.kind || entry.to.groups < haul.end.at.groups + copy->has_file;
        natsMsg_Destroy(entry.message);
    }
    vec_free(&live);
    if (!fault.kind && haul.count)
        complete &= apply_haul(copy, &haul, &fault);
    writer_free(&haul.groups);
    return complete;
}

/* Reading what is stored */

typedef enum {
    SCAN_FAILED,
    SCAN_ARRIVED,
    SCAN_BROKEN, /* The groups that lead on from the copy are not there. */
    SCAN_FORKED, /* The stream leads elsewhere, from a position that the copy has passed. */
} Scan;

static bool note_fork(Copy *copy, const Entry *entry, bool *forked, Fault *fault)
{
    bool passed_start = false, passed_end = true;
    if (entry->to.groups <= copy->standing.at.groups &&
        !(copy_has_passed(copy, entry->from, &passed_start, fault) &&
          copy_has_passed(copy, entry->to, &passed_end, fault)))
        return false;
    *forked |= passed_start && !passed_end && entry->part == entry->parts;
    return true;
}

static Scan scan(Copy *copy, uint64_t after, const Entry *head, Fault *fault)
{
    Stream *stream = &copy->stream;
    Haul haul = {.end = copy->standing};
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
        sound = comes_next(copy, &haul, &entry) ? haul_in(copy, &haul, &entry, fault)
                                                : note_fork(copy, &entry, &forked, fault);
        natsMsg_Destroy(message);
    }
    sound = sound && apply_haul(copy, &haul, fault) &&
            copy_has_passed(copy, entry_position(head), &arrived, fault);
    writer_free(&haul.groups);
    return !sound ? SCAN_FAILED : arrived ? SCAN_ARRIVED : forked ? SCAN_FORKED : SCAN_BROKEN;
}

static bool want_image(Copy *copy, Fault *fault)
{
    broker_tell(copy->stream.broker, stream_subject(&copy->stream, "live").text, IMAGE_WANTED);
    return fault_set(fault, FAULT_BROKER, "this node waits for its leader to send an image");
}

static bool take_image(Copy *copy, const Image *image, Fault *fault)
{
    if (copy_replace(copy, image, fault))
        return true;
    bool lacking = fault->kind == FAULT_MISSING || fault->kind == FAULT_DAMAGED;
    return lacking && !copy->refusal.kind && want_image(copy, fault);
}

/* The latest image says where the groups go on from, even if the messages have been renumbered. */
static bool reach(Copy *copy, const Entry *head, Fault *fault)
{
    Scan result =
        copy->has_file ? scan(copy, (uint64_t)copy->standing.message, head, fault) : SCAN_BROKEN;
    if (result == SCAN_ARRIVED || result == SCAN_FAILED)
        return result == SCAN_ARRIVED;
    Image image;
    bool passed;
    if (!image_find(&copy->stream, &image, fault))
        return fault->kind == FAULT_MISSING && want_image(copy, fault);
    if (!copy_has_passed(copy, image.at, &passed, fault))
        return false;
    if (passed)
        result = scan(copy, image.resume, head, fault);
    if (!passed || result == SCAN_FORKED)
        result =
            take_image(copy, &image, fault) ? scan(copy, image.resume, head, fault) : SCAN_FAILED;
    return result == SCAN_ARRIVED || (result != SCAN_FAILED && want_image(copy, fault));
}

static Footing approach(Copy *copy, const Entry *head, Fault *fault)
{
    Position goal = entry_position(head);
    bool passed;
    if (!copy_check_rules(copy, head->rules, fault) || !copy_has_passed(copy, goal, &passed, fault))
        return FOOTING_UNKNOWN;
    if (passed)
        return position_equal(goal, copy->standing.at) ? FOOTING_ABREAST : FOOTING_AHEAD;
    following_take_live(copy);
    bool reached = copy_is_usable(copy, fault) && copy_has_passed(copy, goal, &passed, fault) &&
                   (passed || reach(copy, head, fault));
    return reached ? FOOTING_ABREAST : FOOTING_UNKNOWN;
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

/* For a copy whose stream is not there. `rival` if another world's is. False if the copy stays. */
static bool give_up_name(Copy *copy, bool rival, Fault *fault)
{
    KeyValue deleted;
    if (!bucket_get(copy->stream.broker, BUCKET_WORLDS, deletion_key(copy->stream.number).text,
                    &deleted, fault))
        return false;
    if (*deleted.text) {
        copy->disposable = false;
        log_event(LOG_INFO, "deleted", copy->name, "is moved to the trash");
        return copy_discard(copy, FATE_DELETED, fault);
    }
    fault->kind = FAULT_NONE;
    if (!rival)
        return false;
    /* It lost a race for the name. If that was before a restart, its file goes to the trash. */
    if (copy->standing.native && !copy->standing.at.groups)
        return copy_discard(copy, FATE_WITHDRAWN, fault);
    copy_close(copy, FATE_WITHDRAWN);
    fault_set(
        fault, FAULT_EXISTS,
        "the cluster has another world of this name: delete that, or rename this node's file");
    host_set_aside(copy->cluster->host, copy->name, fault->detail);
    return false;
}

/* For a copy that has found no entry of its own. FOOTING_ABREAST here is to look again. */
static Footing identify(Copy *copy, Fault *fault)
{
    StreamState state = {0};
    bool exists = stream_state(&copy->stream, &state, fault);
    if (!exists && fault->kind != FAULT_MISSING)
        return FOOTING_UNKNOWN;
    if (exists && state.number == copy->stream.number) {
        fault_set(fault, FAULT_BROKER, "its stream is still empty");
        return copy->has_file ? FOOTING_AHEAD : FOOTING_UNKNOWN;
    }
    copy_notice_removal(copy);
    if (copy->has_file && !give_up_name(copy, exists, fault))
        return fault->kind ? FOOTING_UNKNOWN : FOOTING_HOMELESS;
    copy->refusal.kind = FAULT_NONE;
    host_set_aside(copy->cluster->host, copy->name, NULL);
    copy->stream.number = state.number;
    return exists ? FOOTING_ABREAST : FOOTING_GONE;
}

Footing following_catch_up(Copy *copy, Fault *fault)
{
    if (!copy->stream.number && !copy_is_usable(copy, fault))
        return FOOTING_UNKNOWN;
    Entry head;
    while (!copy->stream.number || !stream_head(&copy->stream, &head, fault)) {
        if (copy->stream.number && fault->kind != FAULT_MISSING)
            return FOOTING_UNKNOWN;
        Footing footing = identify(copy, fault);
        if (footing == FOOTING_AHEAD || footing == FOOTING_HOMELESS)
            return copy_is_usable(copy, fault) && copy->hosted ? footing : FOOTING_UNKNOWN;
        if (footing != FOOTING_ABREAST)
            return footing;
    }
    return copy_is_usable(copy, fault) ? approach(copy, &head, fault) : FOOTING_UNKNOWN;
}
