/* Taking a world's lead, keeping it and giving it up.
 *
 * The lease only keeps nodes out of each other's way. What keeps a world safe is that each message
 * must follow the last that its leader knows of, so the broker refuses a leader that was replaced.
 */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <string.h>

enum {
    GROUPS_PER_IMAGE = 10000, /* So that a new node has no more than this to fetch. */
    IMAGE_REST_FACTOR = 50,   /* Images take at most a fiftieth of the time. */
    HANDOVER_LAG = 100,       /* In groups. */
};
static const double UNFIT_SECONDS = 3, SHORTEST_IMAGE_REST = 10;

/* The lease */

typedef struct {
    char text[sizeof "lease." + WORLD_NAME_LIMIT];
} LeaseKey;

static LeaseKey lease_key(const Replica *replica)
{
    LeaseKey key;
    snprintf(key.text, sizeof key.text, "lease.%s", replica->name);
    return key;
}

static bool read_lease(Replica *replica, KeyValue *lease, Fault *fault)
{
    return bucket_get(replica->stream.broker, BUCKET_WORLDS, lease_key(replica).text, lease, fault);
}

static bool is_ours(const Replica *replica, const KeyValue *lease)
{
    return strcmp(lease->text, members_self(replica->cluster->members)->id) == 0;
}

static bool give_lease(Replica *replica, const KeyValue *lease, const char *id, Fault *fault)
{
    return bucket_swap(replica->stream.broker, BUCKET_WORLDS, lease_key(replica).text, id,
                       lease->revision, fault);
}

static void set_leader(Replica *replica, const char *url)
{
    Leader leader = {.elsewhere = !replica->leading};
    snprintf(leader.url, sizeof leader.url, "%s", url);
    if (replica->runner)
        runner_set_leader(replica->runner, leader);
}

/* Ending a term */

/* With the world following again. A commit that failed while the stream was open failed here. */
static void end_term(Replica *replica)
{
    uint64_t head;
    if (stream_is_open(&replica->stream, &head) && runner_summary(replica->runner).failing)
        replica->unfit_until = seconds_now() + UNFIT_SECONDS;
    stream_close(&replica->stream);
    members_count_lead(replica->cluster->members, replica->leading ? -1 : 0);
    replica->leading = false;
    replica->published = 0;
    set_leader(replica, "");
    Fault fault;
    if (!replica_read_state(replica, &fault))
        replica_refuse(replica, &fault);
}

/* A world that refuses the order has stopped leading by itself. */
static bool step_down(Replica *replica, const char *why)
{
    Fault fault;
    replica_set_role(replica, &(RoleOrder){.kind = ROLE_YIELD}, &fault);
    end_term(replica);
    log_event(LOG_INFO, "following", replica->name, "is no longer led by this node: %s", why);
    return false;
}

/* Beginning one */

/* On the journal's thread. */
static bool publish(void *context, const Writer *group, ReplicaState *state, Fault *fault)
{
    Replica *replica = context;
    uint64_t sequence = 0;
    bool published = stream_append_group(&replica->stream, group, state->at, &sequence, fault);
    if (published) {
        state->message = (int64_t)sequence;
        replica->published = state->at.groups;
        return true;
    }
    pthread_mutex_lock(&replica->cluster->lock);
    replica_poke(replica);
    pthread_mutex_unlock(&replica->cluster->lock);
    return false;
}

/* Gives the stream all that the replica has, as an image and an entry that says where that stands.
 */
static bool seed(Replica *replica, Fault *fault)
{
    uint64_t sequence;
    if (!image_upload(&replica->stream, replica->path, true, &replica->images.latest, fault) ||
        !stream_append_group(&replica->stream, &(Writer){0}, replica->state.at, &sequence, fault))
        return false;
    if (replica->founding)
        log_event(LOG_INFO, "created", replica->name, "is in the cluster");
    else
        log_event(
            LOG_WARNING, "restored", replica->name,
            "the stream had lost messages, and is restored from this node, to commit %" PRId64,
            replica->state.at.groups);
    replica->founding = replica->disposable = false;
    return true;
}

/* Opens the stream to this node, as of a moment at which it held nothing that the replica lacks. */
static bool open_stream(Replica *replica, SyncState sync_state, Fault *fault)
{
    Stream *stream = &replica->stream;
    StreamState state;
    Entry head;
    Image *image = &replica->images.latest;
    if (!stream_state(stream, &state, fault))
        return false;
    bool has_head = stream_head(stream, &head, fault), passed = true;
    if (has_head ? !replica_has_passed(replica, entry_position(&head), &passed, fault)
                 : fault->kind != FAULT_MISSING)
        return false;
    bool abreast = has_head && position_equal(entry_position(&head), replica->state.at);
    if (state.number != stream->number || !passed || (!abreast && sync_state == SYNC_CURRENT))
        return fault_set(fault, FAULT_BROKER, "its stream has just changed");
    bool has_image = image_find(stream, image, fault);
    if (has_image ? !replica_has_passed(replica, image->at, &passed, fault)
                  : fault->kind != FAULT_MISSING)
        return false;
    /* Another node got half way through restoring it. */
    if (!passed)
        return replica_replace(replica, image, fault) &&
               fault_set(fault, FAULT_BROKER, "its stream is being restored");
    stream_open(stream, state.last, replica->state.at);
    return (abreast && has_image && image->first >= state.first) || seed(replica, fault);
}

/* A pending group goes into the stream, and comes back from there like any other. */
static void begin_term(Replica *replica, SyncState sync_state, Fault *fault)
{
    uint64_t sequence;
    bool open = open_stream(replica, sync_state, fault);
    if (!open || replica->pending.size) {
        if (open && stream_append_group(&replica->stream, &replica->pending, replica->pending_to,
                                        &sequence, fault))
            stream_nudge(&replica->stream);
        stream_close(&replica->stream);
        return;
    }
    replica->term = term_new(replica->cluster);
    if (!replica_set_role(
            replica,
            &(RoleOrder){.kind = ROLE_LEAD, .publisher = {publish, replica, replica->term}},
            fault)) {
        end_term(replica);
        return;
    }
    replica->leading = true;
    fault->kind = FAULT_NONE;
    replica->images.snapshots = runner_vitals(replica->runner).snapshots;
    replica->replicas = 0;
    members_count_lead(replica->cluster->members, 1);
    set_leader(replica, members_self(replica->cluster->members)->url);
    log_event(LOG_INFO, "leading", replica->name, "is led by this node");
}

/* No other node may have more of the world. And where the stream has lost some, the node that led
 * last must be among those asked, since only its disk is sure to hold all that was acknowledged.
 * The fault is FAULT_BROKER only if the answer is unknown. */
static bool has_the_most(Replica *replica, SyncState sync_state, Fault *fault)
{
    Cluster *cluster = replica->cluster;
    const Member *self = members_self(cluster->members);
    int32_t last_leader = term_node(replica->state.at.term);
    int64_t groups = replica->state.at.groups + (replica->pending.size > 0);
    bool most = true, vouched = sync_state == SYNC_CURRENT || last_leader == self->node;
    MemberList members = members_list(cluster->members);
    EACH (const Member, member, members) {
        Report report;
        if (!most || strcmp(member->id, self->id) == 0)
            continue;
        most = cluster_ask_report(cluster, member, replica->name, &report, fault) &&
               (report.number != replica->stream.number || report.groups <= groups ||
                fault_set(fault, FAULT_OWNED, "the node at %s has more of it, and is to lead",
                          member->url));
        vouched |= member->node == last_leader;
    }
    vec_free(&members);
    return most &&
           (vouched || fault_set(fault, FAULT_GONE,
                                 "its stream has lost commits, so it takes no changes until "
                                 "the node that led it is back"));
}

static bool may_lead(Replica *replica, SyncState sync_state, Fault *fault)
{
    Members *members = replica->cluster->members;
    if (sync_state == SYNC_UNKNOWN || !replica->runner)
        return false;
    if (seconds_now() < replica->unfit_until)
        return fault_set(fault, FAULT_IO, "this node cannot commit, so it does not lead");
    if (replica->founding ? !members_count(members) : !members_are_steady(members))
        return fault_set(fault, FAULT_BROKER, "this node has only just reached the broker");
    return replica->founding || has_the_most(replica, sync_state, fault);
}

void leading_consider(Replica *replica, SyncState sync_state, Fault *fault)
{
    Members *members = replica->cluster->members;
    KeyValue lease;
    Member holder;
    Fault own, *told = sync_state == SYNC_UNKNOWN ? &own : fault;
    if (!read_lease(replica, &lease, told) || !members_find(members, lease.text, &holder, told))
        return;
    bool ours = is_ours(replica, &lease), taken = !ours && *holder.id;
    set_leader(replica, taken ? holder.url : "");
    /* The lease of a world that is being founded is one that an earlier of its name has left. */
    if (taken && (!replica->founding || sync_state == SYNC_UNKNOWN))
        return;
    if (!may_lead(replica, sync_state, fault)) {
        if (ours && fault->kind != FAULT_BROKER && give_lease(replica, &lease, "", &own))
            stream_nudge(&replica->stream);
        return;
    }
    if ((sync_state != SYNC_NO_STREAM || stream_create(&replica->stream, fault)) &&
        (ours || give_lease(replica, &lease, members_self(members)->id, fault)))
        begin_term(replica, sync_state, fault);
    else
        fault->kind = FAULT_BROKER;
}

/* During one */

/* A follower may show a group before its leader does. */
static bool has_shown(Replica *replica, int64_t groups)
{
    if (runner_summary(replica->runner).position >= groups)
        return true;
    Fault fault;
    replica_set_role(replica, &(RoleOrder){.kind = ROLE_KEEP}, &fault);
    return runner_summary(replica->runner).position >= groups;
}

bool leading_confirm(Replica *replica, Fault *fault)
{
    uint64_t appended;
    Entry head;
    if (!stream_is_open(&replica->stream, &appended) || runner_summary(replica->runner).failing)
        return step_down(replica, "a commit failed");
    if (!broker_is_connected(replica->stream.broker))
        return step_down(replica, "the broker is away");
    if (!stream_head(&replica->stream, &head, fault))
        return fault->kind == FAULT_MISSING && step_down(replica, "its stream is gone");
    if (head.sequence < appended)
        return step_down(replica, "its stream has lost messages");
    if (head.to.term != replica->term)
        return step_down(replica, "another node has taken over");
    return has_shown(replica, entry_position(&head).groups) ||
           step_down(replica, "a commit failed");
}

static void offer_lead(Replica *replica, const KeyValue *lease)
{
    Member taker;
    Report report;
    Fault fault;
    int64_t groups = replica->published;
    if (!members_pick_taker(replica->cluster->members, &taker) ||
        !cluster_ask_report(replica->cluster, &taker, replica->name, &report, &fault) ||
        !report.fit || report.number != replica->stream.number ||
        report.groups + HANDOVER_LAG < groups ||
        !replica_set_role(replica, &(RoleOrder){.kind = ROLE_OFFER}, &fault))
        return;
    end_term(replica);
    if (give_lease(replica, lease, taker.id, &fault))
        log_event(LOG_INFO, "following", replica->name, "is handed to the node at %s", taker.url);
    stream_nudge(&replica->stream);
}

/* It keeps the latest image and the groups since. But a nats-server 2.9 that restarts soon after
 * drops all that was in the stream at this moment, so an image of all that must follow. */
static bool trim(Replica *replica, Fault *fault)
{
    const Image *image = &replica->images.latest;
    uint64_t needed = image->first <= image->resume ? image->first : image->resume + 1;
    return broker_purge_before(replica->stream.broker, replica->stream.name, needed, fault) &&
           replica_set_role(replica, &(RoleOrder){.kind = ROLE_KEEP}, fault);
}

static void refresh_image(Replica *replica, Fault *fault)
{
    Image image;
    double began = seconds_now(), snapshots = runner_vitals(replica->runner).snapshots;
    bool due = snapshots > replica->images.snapshots || replica->image_wanted ||
               replica->published >= replica->images.latest.at.groups + GROUPS_PER_IMAGE;
    if (!due || began < replica->images.not_before)
        return;
    bool sent =
        trim(replica, fault) && image_upload(&replica->stream, replica->path, false, &image, fault);
    replica->image_wanted = !sent;
    if (sent) {
        replica->images.latest = image;
        replica->images.snapshots = snapshots;
    }
    double now = seconds_now();
    replica->images.not_before =
        now + greater(SHORTEST_IMAGE_REST, IMAGE_REST_FACTOR * (now - began));
}

void leading_tend(Replica *replica, Fault *fault)
{
    KeyValue lease;
    if (!read_lease(replica, &lease, fault))
        return;
    if (!is_ours(replica, &lease)) {
        step_down(replica, "it has lost the lease");
        return;
    }
    offer_lead(replica, &lease);
    if (!replica->leading)
        return;
    refresh_image(replica, fault);
    if (replica->replicas < buckets_replicas(replica->stream.broker))
        replica->replicas = broker_widen(replica->stream.broker, replica->stream.name);
}
