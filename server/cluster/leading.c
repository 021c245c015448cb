/* Becoming a world's leader, staying it, and stepping down.
 *
 * The lease only keeps nodes out of each other's way. Safety comes from fencing: each message names
 * the sequence number that it must follow, so the broker refuses a leader that was replaced. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <string.h>

enum {
    GROUPS_PER_IMAGE = 10000, /* So that a new node has no more than this to fetch. */
    IMAGE_REST_FACTOR = 50,   /* Routine images take at most a fiftieth of the time. */
    HANDOVER_LAG = 100,       /* In groups. */
};
static const double INELIGIBLE_SECONDS = 3, SHORTEST_IMAGE_REST = 10;
/* How long the other nodes leave a free lease to the best placed one. */
static const double DEFERENCE_SECONDS = 1;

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

static bool holds_lease(const Replica *replica, const KeyValue *lease)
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

/* Call it once the runner follows again. If a commit failed although the stream is still open, this
 * node's own disk is at fault, so it does not lead for a while. */
static void end_term(Replica *replica)
{
    uint64_t head;
    if (stream_is_open(&replica->stream, &head) && runner_summary(replica->runner).failing)
        replica->ineligible_until = seconds_now() + INELIGIBLE_SECONDS;
    stream_close(&replica->stream);
    replica->leading = false;
    replica->published = 0;
    set_leader(replica, "");
    Fault fault;
    if (!replica_read_state(replica, &fault))
        replica_refuse(replica, &fault);
}

/* Returns false. If the runner refuses the order, it has stopped leading already. */
static bool step_down(Replica *replica, const char *why)
{
    Fault fault;
    replica_set_role(replica, &(RoleOrder){.kind = ROLE_YIELD}, &fault);
    end_term(replica);
    log_event(LOG_INFO, "following", replica->name, "is no longer led by this node: %s", why);
    return false;
}

/* Beginning a term */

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
    replica_alert(replica);
    return false;
}

/* Puts the whole replica into the stream: an image, and then an empty group at the image's
 * position. */
static bool seed(Replica *replica, SyncState sync_state, Fault *fault)
{
    uint64_t sequence;
    if (!image_upload(&replica->stream, replica->path, true, &replica->images.latest, fault) ||
        !stream_append_group(&replica->stream, &(Writer){0}, replica->state.at, &sequence, fault))
        return false;
    if (replica->joining)
        log_event(LOG_INFO, "created", replica->name, "is in the cluster");
    else if (!is_on_shelf(sync_state))
        log_event(
            LOG_WARNING, "restored", replica->name,
            "the stream had lost messages, and is restored from this node, to commit %" PRId64,
            replica->state.at.groups);
    replica->joining = replica->disposable = false;
    return true;
}

/* False if the world has moved on to another stream. */
static bool is_present_stream(Replica *replica, Fault *fault)
{
    if (shelf_confirm(&replica->stream, fault))
        return true;
    if (fault->kind == FAULT_MISSING) {
        stream_forget(&replica->stream);
        fault->kind = FAULT_BROKER;
    }
    return false;
}

/* For a stream that is empty. While this node was making it, the world may have been deleted, or
 * have woken, changed and fallen asleep again. */
static bool may_seed(Replica *replica, Fault *fault)
{
    ShelvedWorld shelved;
    bool deleted, passed = true;
    if (!deletion_look_up(replica->cluster, replica->stream.number, &deleted, fault) ||
        !shelf_find(replica->stream.broker, replica->name, &shelved, fault) ||
        (shelved.image.last && !replica_has_passed(replica, shelved.image.at, &passed, fault)))
        return false;
    return (passed && !deleted && shelved.image.shelf_id == replica->stream.waking.shelf_id) ||
           fault_set(fault, FAULT_BROKER, "it has just changed");
}

/* Opens the stream for appending, provided that it holds nothing that the replica lacks. Seeds it
 * if it lacks something that the replica has. */
static bool open_stream(Replica *replica, SyncState sync_state, Fault *fault)
{
    WorldStream *stream = &replica->stream;
    StreamState state;
    StreamEntry head;
    ReplicaImage *image = &replica->images.latest;
    if (!stream_state(stream, &state, fault))
        return false;
    bool has_head = stream_head(stream, &head, fault), passed = true;
    if (has_head ? !replica_has_passed(replica, entry_position(&head), &passed, fault)
                 : fault->kind != FAULT_MISSING || !may_seed(replica, fault))
        return false;
    bool at_head = has_head && position_equal(entry_position(&head), replica->state.at);
    if (state.number != stream->number || !passed || (has_head && head.seal.shelf_id) ||
        (!at_head && sync_state == SYNC_CURRENT))
        return fault_set(fault, FAULT_BROKER, "its stream has just changed");
    bool has_image = image_find(stream, image, fault);
    if (has_image ? !replica_has_passed(replica, image->at, &passed, fault)
                  : fault->kind != FAULT_MISSING)
        return false;
    /* A node sent a world to replace this one, but stopped before it had announced it. */
    if (!passed && is_replacement_term(image->at.term)) {
        stream_open(stream, &state, replica->state.at);
        return replacement_announce(replica, image, fault) &&
               fault_set(fault, FAULT_BROKER, "another world has been loaded over it");
    }
    /* Another node sent an image, but stopped before it had finished restoring the stream. */
    if (!passed)
        return replica_replace(replica, image, fault) &&
               fault_set(fault, FAULT_BROKER, "its stream is being restored");
    stream_open(stream, &state, replica->state.at);
    return ((at_head && has_image && image->first >= state.first) ||
            seed(replica, sync_state, fault)) &&
           is_present_stream(replica, fault);
}

static bool append_pending(Replica *replica, Fault *fault)
{
    uint64_t sequence;
    return stream_append_group(&replica->stream, &replica->pending, replica->pending_to, &sequence,
                               fault);
}

/* A pending group is appended first, and then an epoch if the world has older rules. Each is read
 * back like any other group, and the term begins at a later attempt. */
static void begin_term(Replica *replica, SyncState sync_state, Fault *fault)
{
    bool open = open_stream(replica, sync_state, fault), pending = replica->pending.size;
    if (!open || pending || runner_summary(replica->runner).rules < KITH_RULES) {
        if (open && (pending ? append_pending(replica, fault) : epoch_publish(replica, fault)))
            stream_tell(&replica->stream, "");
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
    replica->stream_replicas = 0;
    replica->leaderless_since = 0;
    replica->wanted_until = 0;
    replica->unsettled = true;
    runner_note_use(replica->runner, seconds_now());
    set_leader(replica, members_self(replica->cluster->members)->url);
    log_event(LOG_INFO, "leading", replica->name, "is led by this node");
    cluster_tell_keepers(replica->cluster, replica->name);
}

/* Checks that no live node has more commits than this one. The world's keepers and its last leader
 * are asked. If the stream has lost commits, so are the rest, and the last leader must be alive,
 * since only its disk is sure to hold all that was acknowledged. The fault is FAULT_BROKER only if
 * the answer is unknown. */
static bool is_most_up_to_date(Replica *replica, SyncState sync_state, Fault *fault)
{
    Cluster *cluster = replica->cluster;
    const ClusterMember *self = members_self(cluster->members);
    int32_t last_leader = term_node(replica->state.at.term);
    int64_t groups = replica->state.at.groups + (replica->pending.size > 0);
    bool most = true, last_leader_asked = is_in_step(sync_state) || last_leader == self->node;
    ClusterMemberList members = members_list(cluster->members);
    EACH (const ClusterMember, member, members) {
        ReplicaReport report;
        if (!most || strcmp(member->id, self->id) == 0 ||
            (is_in_step(sync_state) && member->node != last_leader &&
             !placement_among(members, member, replica->name).keeps))
            continue;
        most = cluster_ask_report(cluster, member, replica->name, NULL, &report, fault) &&
               (report.number != replica->stream.number || report.groups <= groups ||
                fault_set(fault, FAULT_OWNED, "the node at %s has more of it, and is to lead",
                          member->url));
        last_leader_asked |= member->node == last_leader;
    }
    vec_free(&members);
    if (!most && fault->kind == FAULT_OWNED)
        cluster_tell_keepers(cluster, replica->name);
    return most && (last_leader_asked ||
                    fault_set(fault, FAULT_GONE,
                              "its stream has lost commits, so it takes no changes until "
                              "the node that led it is back"));
}

static bool may_lead(Replica *replica, SyncState sync_state, Fault *fault)
{
    Members *members = replica->cluster->members;
    if (sync_state == SYNC_UNKNOWN || !replica->runner)
        return false;
    if (seconds_now() < replica->ineligible_until)
        return fault_set(fault, FAULT_IO, "this node cannot commit, so it does not lead");
    if (replica->joining ? !members_count(members) : !members_are_stable(members))
        return fault_set(fault, FAULT_BROKER, "this node has only just reached the broker");
    return replica->joining || is_most_up_to_date(replica, sync_state, fault);
}

/* Whether this node has something to put into the stream. */
static bool has_own_reason(const Replica *replica, SyncState sync_state)
{
    return !is_in_step(sync_state) || replica->pending.size || replica->replacement;
}

/* Whether this node should try for a lease that is free. A guest does so only for a change that
 * waits on it. */
static bool is_own_turn(Replica *replica, SyncState sync_state)
{
    Placement placement = placement_of_self(replica->cluster->members, replica->name);
    if (has_own_reason(replica, sync_state) || placement.rank == 0)
        return true;
    if (!placement.keeps && !replica_is_wanted(replica))
        return false;
    if (sync_state == SYNC_ASLEEP)
        cluster_ask_to_wake(replica->cluster, replica->name);
    if (replica->leaderless_since == 0)
        replica->leaderless_since = seconds_now();
    return seconds_now() >= replica->leaderless_since + DEFERENCE_SECONDS;
}

/* Two swaps that race may both pass, so the lease is read back. That keeps two nodes from asking
 * for the stream at once. */
static bool make_stream(Replica *replica, Fault *fault)
{
    WorldStream *stream = &replica->stream;
    KeyValue lease;
    Whereabouts found;
    if (!shelf_settle(stream->broker, replica->name, &found, fault) ||
        !read_lease(replica, &lease, fault))
        return false;
    if (!holds_lease(replica, &lease) || (found.number && found.number != stream->number))
        return fault_set(fault, FAULT_BROKER, "another node is making its stream");
    if (!found.number &&
        !shelf_add(stream->broker, replica->name, stream->number, &found.shelved, fault))
        return false;
    stream_aim(stream, (Waking){stream->number, found.shelved.image.shelf_id});
    return found.has_stream || stream_create(stream, fault);
}

static bool take_lease(Replica *replica, SyncState sync_state, const KeyValue *lease, Fault *fault)
{
    return (holds_lease(replica, lease) ||
            give_lease(replica, lease, members_self(replica->cluster->members)->id, fault)) &&
           ((sync_state != SYNC_NO_STREAM && sync_state != SYNC_ASLEEP) ||
            make_stream(replica, fault));
}

/* A lease stays behind when its world falls asleep or is deleted. And brokers that have lost
 * commits may have gone back to an old lease, whose holder has since removed its copy. */
static bool lease_counts(Replica *replica, SyncState sync_state, const ClusterMember *holder)
{
    ReplicaReport report;
    if (sync_state != SYNC_AHEAD && sync_state != SYNC_NO_STREAM)
        return sync_state != SYNC_ASLEEP;
    if (!cluster_ask_report(replica->cluster, holder, replica->name, NULL, &report, &(Fault){0}))
        return true;
    bool may_be_rival = report.number && replica->joining && sync_state == SYNC_NO_STREAM;
    return may_be_rival || report.number == replica->stream.number;
}

void leading_consider(Replica *replica, SyncState sync_state, Fault *fault)
{
    bool asleep = sync_state == SYNC_ASLEEP;
    if (asleep && !has_own_reason(replica, sync_state) && !replica_is_wanted(replica)) {
        replica->leaderless_since = 0;
        set_leader(replica, "");
        return;
    }
    KeyValue lease;
    ClusterMember holder;
    Fault own, *told = sync_state == SYNC_UNKNOWN ? &own : fault;
    if (!read_lease(replica, &lease, told) ||
        !members_find(replica->cluster->members, lease.text, &holder, told)) {
        replica->unsettled = true;
        return;
    }
    bool ours = holds_lease(replica, &lease);
    bool taken = !ours && *holder.id && lease_counts(replica, sync_state, &holder);
    set_leader(replica, taken ? holder.url : "");
    if (taken) {
        replica->leaderless_since = 0;
        if (sync_state == SYNC_CURRENT)
            replica->wanted_until = 0;
        return;
    }
    replica->unsettled = true;
    if ((!ours || asleep) && !is_own_turn(replica, sync_state))
        return;
    if (!may_lead(replica, sync_state, fault)) {
        if (ours && !replica->replacement && fault->kind != FAULT_BROKER &&
            give_lease(replica, &lease, "", &own))
            stream_tell(&replica->stream, "");
        return;
    }
    if (take_lease(replica, sync_state, &lease, fault))
        begin_term(replica, sync_state, fault);
    else
        fault->kind = FAULT_BROKER;
}

/* Appends an empty group, after which the broker refuses whichever node led until now. */
static bool fence(Replica *replica, SyncState sync_state, Fault *fault)
{
    uint64_t sequence;
    bool fenced =
        (sync_state != SYNC_ASLEEP || make_stream(replica, fault)) &&
        open_stream(replica, sync_state, fault) &&
        stream_append_group(&replica->stream, &(Writer){0}, replica->state.at, &sequence, fault);
    stream_close(&replica->stream);
    return fenced;
}

static bool seize_lease(Replica *replica, Fault *fault)
{
    Members *members = replica->cluster->members;
    KeyValue lease;
    if (!members_count(members) || !read_lease(replica, &lease, fault))
        return false;
    if (holds_lease(replica, &lease))
        return true;
    if (!give_lease(replica, &lease, members_self(members)->id, fault))
        return false;
    stream_tell(&replica->stream, "");
    return true;
}

void leading_claim(Replica *replica)
{
    if (replica->served && seconds_now() >= replica->ineligible_until &&
        members_are_stable(replica->cluster->members))
        seize_lease(replica, &(Fault){0});
}

void leading_seize(Replica *replica, SyncState sync_state, Fault *fault)
{
    if (!seize_lease(replica, fault) || !fence(replica, sync_state, fault))
        return;
    while (replica->diverged)
        if (!diverged_settle(replica, fault))
            return;
    begin_term(replica, SYNC_AHEAD, fault);
}

/* During a term */

bool leading_stop_at_head(Replica *replica, const char *why, Fault *fault)
{
    step_down(replica, why);
    if (!replica->runner || replica->pending.size)
        return fault_set(fault, FAULT_IO, "this node could not finish its last commit");
    return open_stream(replica, SYNC_CURRENT, fault);
}

/* Waits until this node serves all of the first `groups`, which a follower may do before its
 * leader. */
static bool has_served(Replica *replica, int64_t groups)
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
    StreamEntry head;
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
    return has_served(replica, entry_position(&head).groups) ||
           step_down(replica, "a commit failed");
}

bool leading_stop_if_free(Replica *replica)
{
    if (!replica_set_role(replica, &(RoleOrder){.kind = ROLE_OFFER}, &(Fault){0}))
        return false;
    end_term(replica);
    return true;
}

static bool is_ready_to_lead(Replica *replica, const ClusterMember *member)
{
    ReplicaReport report;
    int64_t groups = replica->published;
    return cluster_ask_report(replica->cluster, member, replica->name, NULL, &report,
                              &(Fault){0}) &&
           report.eligible && report.number == replica->stream.number &&
           report.groups + HANDOVER_LAG >= groups;
}

/* Hands the world to the best placed keeper that is ready, of those that are placed above this
 * node. */
static void offer_lead(Replica *replica, const KeyValue *lease)
{
    Members *members = replica->cluster->members;
    int rank = placement_of_self(members, replica->name).rank;
    ClusterMemberList keepers = keepers_of(members, replica->name);
    uint32_t better = (uint32_t)lesser(rank, keepers.count), best = 0;
    replica->unsettled |= better;
    if (!members_are_stable(members))
        better = 0;
    while (best < better && !is_ready_to_lead(replica, &keepers.at[best]))
        best++;
    if (best < better && leading_stop_if_free(replica)) {
        const ClusterMember *successor = &keepers.at[best];
        if (give_lease(replica, lease, successor->id, &(Fault){0}))
            log_event(LOG_INFO, "following", replica->name, "is handed to the node at %s",
                      successor->url);
        stream_tell(&replica->stream, "");
    }
    vec_free(&keepers);
}

/* Purges all but the latest image and the groups since. A new image must follow, because a
 * nats-server 2.9 that restarts soon after a purge drops all that the stream held at the time. */
static bool trim(Replica *replica, Fault *fault)
{
    const ReplicaImage *image = &replica->images.latest;
    uint64_t needed = image->first <= image->resume ? image->first : image->resume + 1;
    return broker_purge_before(replica->stream.broker, replica->stream.name, needed, fault) &&
           replica_set_role(replica, &(RoleOrder){.kind = ROLE_KEEP}, fault);
}

static void refresh_image(Replica *replica, Fault *fault)
{
    ReplicaImage image;
    double began = seconds_now(), snapshots = runner_vitals(replica->runner).snapshots;
    bool due = snapshots > replica->images.snapshots || replica->image_wanted ||
               replica->published >= replica->images.latest.at.groups + GROUPS_PER_IMAGE;
    replica->unsettled |= due;
    /* Requests wait on a node that wants an image, so that one is not put off to save work. */
    double rest = replica->image_wanted ? 0 : IMAGE_REST_FACTOR * replica->images.took;
    if (!due || began < replica->images.ended + greater(rest, SHORTEST_IMAGE_REST))
        return;
    bool sent =
        trim(replica, fault) && image_upload(&replica->stream, replica->path, false, &image, fault);
    replica->image_wanted = !sent;
    if (sent) {
        replica->images.latest = image;
        replica->images.snapshots = snapshots;
    }
    replica->images.ended = seconds_now();
    replica->images.took = replica->images.ended - began;
}

void leading_maintain(Replica *replica, Fault *fault)
{
    KeyValue lease;
    if (!read_lease(replica, &lease, fault) || !holds_lease(replica, &lease)) {
        replica->unsettled = true;
        if (!fault->kind)
            step_down(replica, "it has lost the lease");
        return;
    }
    offer_lead(replica, &lease);
    if (!replica->leading)
        return;
    refresh_image(replica, fault);
    if (replica->stream_replicas < buckets_stream_replicas(replica->stream.broker))
        replica->stream_replicas =
            broker_add_stream_replica(replica->stream.broker, replica->stream.name);
}
