/* Taking a world's lead, keeping it and giving it up.
 *
 * The lease only keeps nodes out of each other's way. What keeps a world safe is that each message
 * must follow the last that its leader knows of, so the broker refuses a leader that was replaced.
 */
#include "server/cluster/copy.h"
#include "server/log.h"
#include "storage/clock.h"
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

static LeaseKey lease_key(const Copy *copy)
{
    LeaseKey key;
    snprintf(key.text, sizeof key.text, "lease.%s", copy->name);
    return key;
}

static bool read_lease(Copy *copy, KeyValue *lease, Fault *fault)
{
    return bucket_get(copy->stream.broker, BUCKET_WORLDS, lease_key(copy).text, lease, fault);
}

static bool is_ours(const Copy *copy, const KeyValue *lease)
{
    return strcmp(lease->text, members_self(copy->cluster->members)->id) == 0;
}

static bool give_lease(Copy *copy, const KeyValue *lease, const char *id, Fault *fault)
{
    return bucket_swap(copy->stream.broker, BUCKET_WORLDS, lease_key(copy).text, id,
                       lease->revision, fault);
}

static void set_leader(Copy *copy, const char *url)
{
    Leader leader = {.elsewhere = !copy->leading};
    snprintf(leader.url, sizeof leader.url, "%s", url);
    if (copy->hosted)
        hosted_set_leader(copy->hosted, leader);
}

/* Ending a term */

/* With the world following again. A commit that failed while the stream was open failed here. */
static void end_term(Copy *copy)
{
    uint64_t head;
    if (stream_is_open(&copy->stream, &head) && hosted_summary(copy->hosted).failing)
        copy->unfit_until = seconds_now() + UNFIT_SECONDS;
    stream_close(&copy->stream);
    members_count_lead(copy->cluster->members, copy->leading ? -1 : 0);
    copy->leading = false;
    copy->published = 0;
    set_leader(copy, "");
    Fault fault;
    if (!copy_read_standing(copy, &fault))
        copy_refuse(copy, &fault);
}

/* A world that refuses the order has stopped leading by itself. */
static bool step_down(Copy *copy, const char *why)
{
    Fault fault;
    copy_set_role(copy, &(RoleOrder){.kind = ROLE_YIELD}, &fault);
    end_term(copy);
    log_event(LOG_INFO, "following", copy->name, "is no longer led by this node: %s", why);
    return false;
}

/* Beginning one */

/* On the journal's thread. */
static bool publish(void *context, const Writer *group, Standing *standing, Fault *fault)
{
    Copy *copy = context;
    uint64_t sequence = 0;
    bool published = stream_append_group(&copy->stream, group, standing->at, &sequence, fault);
    if (published) {
        standing->message = (int64_t)sequence;
        copy->published = standing->at.groups;
        return true;
    }
    pthread_mutex_lock(&copy->cluster->lock);
    copy_poke(copy);
    pthread_mutex_unlock(&copy->cluster->lock);
    return false;
}

/* Gives the stream all that the copy has, as an image and an entry that says where that stands. */
static bool seed(Copy *copy, Fault *fault)
{
    uint64_t sequence;
    if (!image_upload(&copy->stream, copy->path, true, &copy->images.latest, fault) ||
        !stream_append_group(&copy->stream, &(Writer){0}, copy->standing.at, &sequence, fault))
        return false;
    if (copy->founding)
        log_event(LOG_INFO, "created", copy->name, "is in the cluster");
    else
        log_event(
            LOG_WARNING, "restored", copy->name,
            "the stream had lost messages, and is restored from this node, to commit %" PRId64,
            copy->standing.at.groups);
    copy->founding = copy->disposable = false;
    return true;
}

/* Opens the stream to this node, as of a moment at which it held nothing that the copy lacks. */
static bool open_stream(Copy *copy, Footing footing, Fault *fault)
{
    Stream *stream = &copy->stream;
    StreamState state;
    Entry head;
    Image *image = &copy->images.latest;
    if (!stream_state(stream, &state, fault))
        return false;
    bool has_head = stream_head(stream, &head, fault), passed = true;
    if (has_head ? !copy_has_passed(copy, entry_position(&head), &passed, fault)
                 : fault->kind != FAULT_MISSING)
        return false;
    bool abreast = has_head && position_equal(entry_position(&head), copy->standing.at);
    if (state.number != stream->number || !passed || (!abreast && footing == FOOTING_ABREAST))
        return fault_set(fault, FAULT_BROKER, "its stream has just changed");
    bool has_image = image_find(stream, image, fault);
    if (has_image ? !copy_has_passed(copy, image->at, &passed, fault)
                  : fault->kind != FAULT_MISSING)
        return false;
    /* Another node got half way through restoring it. */
    if (!passed)
        return copy_replace(copy, image, fault) &&
               fault_set(fault, FAULT_BROKER, "its stream is being restored");
    stream_open(stream, state.last, copy->standing.at);
    return (abreast && has_image && image->first >= state.first) || seed(copy, fault);
}

/* A pending group goes into the stream, and comes back from there like any other. */
static void begin_term(Copy *copy, Footing footing, Fault *fault)
{
    uint64_t sequence;
    bool open = open_stream(copy, footing, fault);
    if (!open || copy->pending.size) {
        if (open &&
            stream_append_group(&copy->stream, &copy->pending, copy->pending_to, &sequence, fault))
            stream_nudge(&copy->stream);
        stream_close(&copy->stream);
        return;
    }
    copy->term = term_new(copy->cluster);
    if (!copy_set_role(copy,
                       &(RoleOrder){.kind = ROLE_LEAD, .publisher = {publish, copy, copy->term}},
                       fault)) {
        end_term(copy);
        return;
    }
    copy->leading = true;
    fault->kind = FAULT_NONE;
    copy->images.snapshots = hosted_vitals(copy->hosted).snapshots;
    copy->replicas = 0;
    members_count_lead(copy->cluster->members, 1);
    set_leader(copy, members_self(copy->cluster->members)->url);
    log_event(LOG_INFO, "leading", copy->name, "is led by this node");
}

/* No other node may have more of the world. And where the stream has lost some, the node that led
 * last must be among those asked, since only its disk is sure to hold all that was acknowledged.
 * The fault is FAULT_BROKER only if the answer is unknown. */
static bool has_the_most(Copy *copy, Footing footing, Fault *fault)
{
    Cluster *cluster = copy->cluster;
    const Member *self = members_self(cluster->members);
    int32_t last_leader = term_node(copy->standing.at.term);
    int64_t groups = copy->standing.at.groups + (copy->pending.size > 0);
    bool most = true, vouched = footing == FOOTING_ABREAST || last_leader == self->node;
    MemberList members = members_list(cluster->members);
    EACH (const Member, member, members) {
        Report report;
        if (!most || strcmp(member->id, self->id) == 0)
            continue;
        most = cluster_ask_report(cluster, member, copy->name, &report, fault) &&
               (report.number != copy->stream.number || report.groups <= groups ||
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

static bool may_lead(Copy *copy, Footing footing, Fault *fault)
{
    Members *members = copy->cluster->members;
    if (footing == FOOTING_UNKNOWN || !copy->hosted)
        return false;
    if (seconds_now() < copy->unfit_until)
        return fault_set(fault, FAULT_IO, "this node cannot commit, so it does not lead");
    if (copy->founding ? !members_count(members) : !members_are_steady(members))
        return fault_set(fault, FAULT_BROKER, "this node has only just reached the broker");
    return copy->founding || has_the_most(copy, footing, fault);
}

void leading_consider(Copy *copy, Footing footing, Fault *fault)
{
    Members *members = copy->cluster->members;
    KeyValue lease;
    Member holder;
    Fault own, *told = footing == FOOTING_UNKNOWN ? &own : fault;
    if (!read_lease(copy, &lease, told) || !members_find(members, lease.text, &holder, told))
        return;
    bool ours = is_ours(copy, &lease), taken = !ours && *holder.id;
    set_leader(copy, taken ? holder.url : "");
    /* The lease of a world that is being founded is one that an earlier of its name has left. */
    if (taken && (!copy->founding || footing == FOOTING_UNKNOWN))
        return;
    if (!may_lead(copy, footing, fault)) {
        if (ours && fault->kind != FAULT_BROKER && give_lease(copy, &lease, "", &own))
            stream_nudge(&copy->stream);
        return;
    }
    if ((footing != FOOTING_HOMELESS || stream_create(&copy->stream, fault)) &&
        (ours || give_lease(copy, &lease, members_self(members)->id, fault)))
        begin_term(copy, footing, fault);
    else
        fault->kind = FAULT_BROKER;
}

/* During one */

/* A follower may show a group before its leader does. */
static bool has_shown(Copy *copy, int64_t groups)
{
    if (hosted_summary(copy->hosted).position >= groups)
        return true;
    Fault fault;
    copy_set_role(copy, &(RoleOrder){.kind = ROLE_KEEP}, &fault);
    return hosted_summary(copy->hosted).position >= groups;
}

bool leading_confirm(Copy *copy, Fault *fault)
{
    uint64_t appended;
    Entry head;
    if (!stream_is_open(&copy->stream, &appended) || hosted_summary(copy->hosted).failing)
        return step_down(copy, "a commit failed");
    if (!broker_is_connected(copy->stream.broker))
        return step_down(copy, "the broker is away");
    if (!stream_head(&copy->stream, &head, fault))
        return fault->kind == FAULT_MISSING && step_down(copy, "its stream is gone");
    if (head.sequence < appended)
        return step_down(copy, "its stream has lost messages");
    if (head.to.term != copy->term)
        return step_down(copy, "another node has taken over");
    return has_shown(copy, entry_position(&head).groups) || step_down(copy, "a commit failed");
}

static void offer_lead(Copy *copy, const KeyValue *lease)
{
    Member taker;
    Report report;
    Fault fault;
    int64_t groups = copy->published;
    if (!members_pick_taker(copy->cluster->members, &taker) ||
        !cluster_ask_report(copy->cluster, &taker, copy->name, &report, &fault) || !report.fit ||
        report.number != copy->stream.number || report.groups + HANDOVER_LAG < groups ||
        !copy_set_role(copy, &(RoleOrder){.kind = ROLE_OFFER}, &fault))
        return;
    end_term(copy);
    if (give_lease(copy, lease, taker.id, &fault))
        log_event(LOG_INFO, "following", copy->name, "is handed to the node at %s", taker.url);
    stream_nudge(&copy->stream);
}

/* It keeps the latest image and the groups since. But a nats-server 2.9 that restarts soon after
 * drops all that was in the stream at this moment, so an image of all that must follow. */
static bool trim(Copy *copy, Fault *fault)
{
    const Image *image = &copy->images.latest;
    uint64_t needed = image->first <= image->resume ? image->first : image->resume + 1;
    return broker_purge_before(copy->stream.broker, copy->stream.name, needed, fault) &&
           copy_set_role(copy, &(RoleOrder){.kind = ROLE_KEEP}, fault);
}

static void refresh_image(Copy *copy, Fault *fault)
{
    Image image;
    double began = seconds_now(), snapshots = hosted_vitals(copy->hosted).snapshots;
    bool due = snapshots > copy->images.snapshots || copy->image_wanted ||
               copy->published >= copy->images.latest.at.groups + GROUPS_PER_IMAGE;
    if (!due || began < copy->images.not_before)
        return;
    bool sent = trim(copy, fault) && image_upload(&copy->stream, copy->path, false, &image, fault);
    copy->image_wanted = !sent;
    if (sent) {
        copy->images.latest = image;
        copy->images.snapshots = snapshots;
    }
    double now = seconds_now();
    copy->images.not_before = now + greater(SHORTEST_IMAGE_REST, IMAGE_REST_FACTOR * (now - began));
}

void leading_tend(Copy *copy, Fault *fault)
{
    KeyValue lease;
    if (!read_lease(copy, &lease, fault))
        return;
    if (!is_ours(copy, &lease)) {
        step_down(copy, "it has lost the lease");
        return;
    }
    offer_lead(copy, &lease);
    if (!copy->leading)
        return;
    refresh_image(copy, fault);
    if (copy->replicas < buckets_replicas(copy->stream.broker))
        copy->replicas = broker_widen(copy->stream.broker, copy->stream.name);
}
