/* The inside of a node. It has a Replica for each world that is open on it, or that it is looking
 * into. Replicas share the node's threads, and "the replica's thread" is whichever has its turn.
 *
 * That thread applies the groups that the broker republishes live. Whenever it is woken, and now
 * and then besides, it also reconciles: it compares the replica with the stream and the lease, and
 * does whatever would bring them into line. No step relies on an earlier one having worked, so any
 * may fail.
 *
 * A world is awake while it has a stream, and its keepers (see placement.h) then have it open. One
 * that is asleep is open only where it is being read. A node that is not a keeper may be a
 * guest: it fetches the world for a request that it does not pass on (see api/routes/passing.h),
 * and removes its copy once that is idle. */
#pragma once
#include "server/cluster/placement.h"
#include "server/cluster/relay.h"
#include "server/cluster/requests.h"
#include "server/cluster/shelf.h"
#include "server/runner/roles.h"
#include "storage/formats/group.h"

typedef LIST_HEAD(, CatchUp) Waiters;
typedef VEC(natsMsg *) Messages;
typedef struct Replacement Replacement;

/* What a node tells another of its replica. */
typedef struct {
    int64_t number; /* The world's number, or 0 if the node has no replica. */
    int64_t groups; /* How many the node has on its disk. */
    bool eligible;  /* The node is able to lead. */
    bool has_token; /* Its copy has the token that was asked about. */
} ReplicaReport;

typedef enum {
    SYNC_UNKNOWN,   /* The fault says why. */
    SYNC_CURRENT,   /* The replica has all that the stream had. */
    SYNC_ASLEEP,    /* There is no stream, and the replica is as the shelf has it. */
    SYNC_WAKING,    /* The same, but there is a stream, which is still empty. */
    SYNC_AHEAD,     /* The stream lacks some of what the replica has. */
    SYNC_NO_STREAM, /* The same with no stream, though the world was not deleted. */
    SYNC_GONE,      /* There is no such world. */
} SyncState;

static inline bool is_on_shelf(SyncState sync_state)
{
    return sync_state == SYNC_ASLEEP || sync_state == SYNC_WAKING;
}

static inline bool is_in_step(SyncState sync_state)
{
    return sync_state == SYNC_CURRENT || is_on_shelf(sync_state);
}

typedef struct Replica {
    Cluster *cluster;
    char name[WORLD_NAME_LIMIT + 1];
    char *path;
    WorldStream stream;
    Activity *turns; /* NULL until it has started. Set under the cluster's lock. */

    /* Only the replica's thread touches these, once it has started */
    Mailbox *mailbox;
    natsSubscription *subscription; /* To its live messages, while it is open. */
    bool is_open;                   /* It follows the world, or tries to. */
    bool was_stored;                /* It has just been opened from a file. */
    bool was_woken;                 /* Since it last checked which stream its world has. */
    bool has_sighting;              /* See replica_locate. */
    Whereabouts sighting;
    SyncState sync_state; /* As the last reconciliation found it. */
    bool unsettled;       /* That one left something to be done soon. */
    double reconcile_due, rest_seconds, not_before;
    double used_at; /* Of the last runner, which the next goes on from. */
    bool has_file;
    bool joining;     /* The file is new to the cluster, and the stream does not have it yet. */
    bool disposable;  /* The file is also newly made, so discarding it loses nothing. */
    int diverged;     /* How many files are set aside: see diverged.c. */
    int history_lost; /* The count of the last runner, which the next goes on from. */
    ReplicaState state;
    LogPosition pending_to;
    Writer pending;
    Runner *runner;     /* NULL while the file is not open. */
    bool served;        /* The host lists the runner, so requests find it. */
    Fault refusal;      /* Set if this file can never be served, and says why. */
    Fault logged_fault; /* Kept so that it is not logged again. */
    struct {
        Writer text;
        LogPosition to;
        int parts;
    } partial; /* The parts so far of the next group. */
    bool leading;
    int64_t term;
    double ineligible_until;
    double leaderless_since; /* 0 unless it waits for a better placed node to take the lead. */
    double sleep_not_before;
    int64_t leaving_at;  /* A guest's count of groups when it became idle, or 0. */
    int stream_replicas; /* As last seen in this term. */
    struct {
        ReplicaImage latest;
        double snapshots;
        double ended, took; /* Of the last attempt to send one. */
    } images;

    atomic_bool image_wanted;
    _Atomic double wanted_until;   /* Until then, something needs the world to have a leader. */
    atomic_int_fast64_t published; /* While it leads: the count of groups in the stream. */
    /* A world that waits to be loaded over this one. Changed only under the cluster's lock. */
    _Atomic(Replacement *) replacement;

    /* Under the cluster's lock */
    bool woken;
    bool asleep; /* As last known. */
    Messages live;
    size_t live_bytes;
    Waiters waiters;
    int64_t reconciliations; /* How many have begun. */
    bool awaited;            /* A waiter needs another reconciliation. */
    ReplicaReport report;
} Replica;

typedef enum {
    SWEEP_WHOLE,
    SWEEP_STREAMS,
    SWEEP_RETRIES,
    SWEEP_LEFTOVERS,
    SWEEP_KIND_COUNT
} SweepKind;

struct Cluster {
    Host *host;
    char *folder;
    Broker *broker;
    Members *members;
    RelayClient *relay;
    Scheduler *scheduler; /* For the replicas' turns. */
    Scheduler *answers;   /* For what other nodes ask. */
    pthread_t sweeper;
    bool has_sweeper;

    /* Under the lock */
    pthread_mutex_t lock;
    bool stopping;
    bool left;               /* It has stopped, and answers no more questions. */
    VEC(Replica *) replicas; /* Sorted by name. */
    pthread_cond_t sweep_wake;
    struct {
        double due, rest;
    } sweeps[SWEEP_KIND_COUNT];
    json_t *retries;       /* Its keys are the worlds for SWEEP_RETRIES. */
    uint32_t untidy_parts; /* Of the shelf, a bit for each, for SWEEP_LEFTOVERS. */
    bool missed_news;      /* Since the last whole sweep, so that any copy may be out of date. */
};

/* In cluster.c. These need the lock. */

Replica *cluster_find(Cluster *cluster, const char *name);
Replica *cluster_add(Cluster *cluster, const char *name);
/* Finds the replica, or adds and starts one. NULL if the node is stopping. */
Replica *cluster_obtain(Cluster *cluster, const char *name);
/* Ends its waits. It is freed once its last turn, if it has started, has ended. */
void cluster_remove(Cluster *cluster, Replica *replica);
/* Has it reconcile. */
void replica_wake(Replica *replica);
/* Has it reconcile, and find the world a leader even if that means waking the world. */
void replica_want_leader(Replica *replica);

/* In cluster.c. Call these without the lock. */

/* replica_wake, for a Replica. */
void replica_alert(void *replica);
bool replica_listen(Replica *replica, Fault *fault);
/* Has the world looked into by every node that keeps it, has a copy of it or has it open. */
void cluster_tell_keepers(Cluster *cluster, const char *name);
/* Asks the best placed node to wake the world. */
void cluster_ask_to_wake(Cluster *cluster, const char *name);
/* Asks every node that has a copy. */
void cluster_ask_anyone_to_wake(Cluster *cluster, const char *name);

/* In waiting.c */

/* With the lock. Ends the wait. `fault` is NULL if it succeeded. */
void catch_up_end(CatchUp *catch_up, const Fault *fault);
/* With the lock, on the replica's thread. Ends the waits that this reconciliation has settled. */
void waiters_answer(Replica *replica, SyncState sync_state, const Fault *fault);
/* await_task blocks until the task is posted to the mailbox. The task must run note_arrival. */
void note_arrival(Task *task);
void await_task(Mailbox *mailbox, Task *task);
/* cluster_catch_up, for a thread that may block. It sets `mailbox` and `done`. */
void cluster_await_end(Cluster *cluster, CatchUp *catch_up);
/* The same. The caller must release `*runner` unless it is NULL, as it is after a refusal. */
bool cluster_await(Cluster *cluster, const char *name, Runner **runner, Reply *refusal);

/* In reports.c and listing.c */

bool reports_subscribe(Cluster *cluster, Fault *fault);
/* Asks another node about its copy of a world. `token` is an id, or NULL. */
bool cluster_ask_report(Cluster *cluster, const ClusterMember *member, const char *name,
                        const char *token, ReplicaReport *report, Fault *fault);
/* The same of this node. */
ReplicaReport cluster_own_report(Cluster *cluster, const char *name, const char *token);
/* Asks a node a question of this kind, and gives its answer, which the caller releases. */
json_t *cluster_ask(Cluster *cluster, const ClusterMember *member, const char *kind,
                    const char *question, Fault *fault);
/* The answer to "list". The question is a count, a space, and the name that the list follows. */
void listing_answer(Cluster *cluster, const char *question, Writer *out);

/* In sweep.c */

void *sweep_forever(void *cluster);
/* With the lock. */
void sweep_now(Cluster *cluster);
/* False once the node is stopping or has lost touch. */
bool sweep_may_go_on(Cluster *cluster);
/* Call these without the lock. The first has one world looked into again, and the second has what
 * it may have left at the brokers collected. Each waits longer while it keeps being needed. */
void sweep_retry(Cluster *cluster, const char *name);
void sweep_tidy(Cluster *cluster, const char *name);

/* In leftovers.c */

/* Removes the streams and chunks that nothing needs, for this node's worlds in these parts of the
 * shelf. Returns the parts that must be looked at again. */
uint32_t leftovers_collect(Cluster *cluster, uint32_t parts);

/* In replica_thread.c */

/* With the lock. */
void replica_start(Replica *replica);
/* Updates the replica's report, and ends the waits for positions that it has reached. */
void replica_announce(Replica *replica);
Messages replica_take_live(Replica *replica);
bool replica_is_wanted(const Replica *replica);

/* In opening.c */

/* For a replica that is not open. If this gives false, it has ended the waits that it could. */
bool opening_is_needed(Replica *replica);
/* shelf_locate. Deciding to open a replica and catching it up share one answer, the sighting, which
 * is dropped at the next turn or once the replica has acted on it. */
bool replica_locate(Replica *replica, Whereabouts *found, Fault *fault);

/* In closing.c */

/* For a leader: puts the world to sleep if it is idle. That ends the term. */
void closing_consider_sleep(Replica *replica);
/* After a reconciliation, which looked at the lease if it was `thorough`. True if the replica has
 * closed. */
bool closing_consider(Replica *replica, bool thorough);
/* Removes a guest's closed copy if the keepers all have its first `groups`, and otherwise has a
 * later sweep try again. */
void closing_drop_copy(Replica *replica, int64_t number, int64_t groups);

/* In replica.c: the file and its runner */

Replica *replica_new(Cluster *cluster, const char *name);
void replica_free(Replica *replica);
/* Opens the file, if there is one, and starts its runner. */
bool replica_load(Replica *replica, Fault *fault);
bool replica_read_state(Replica *replica, Fault *fault);
/* Reads a file that need not be open. All zeros if there is none, or it cannot be read. */
ReplicaState replica_peek(const char *path, bool *has_pending);
bool replica_has_passed(Replica *replica, LogPosition position, bool *passed, Fault *fault);
void replica_serve(Replica *replica);
void replica_close(Replica *replica, Lifecycle lifecycle);
/* Removes a closed file, and keeps nothing of it. */
void replica_remove_file(Replica *replica);
/* Forgets a file that an operator has removed while it was not open. */
void replica_notice_removal(Replica *replica);
/* False if the replica cannot be used. Reopens a file that was closed for a passing fault. */
bool replica_is_usable(Replica *replica, Fault *fault);
/* Stops serving the replica, for good if the fault lies in the file's contents. Returns false. */
bool replica_refuse(Replica *replica, const Fault *why);
/* The same, for a replica that did not arrive at what the leader had. */
bool replica_refuse_as_different(Replica *replica, Fault difference, Fault *fault);
/* Refuses the replica if a program with newer rules has written to its stream. */
bool replica_check_rules(Replica *replica, int rules, Fault *fault);
/* Moves a closed file to the trash, if it exists. */
bool replica_trash_file(const char *path, Fault *fault);
/* Finds whether the file `later` holds a world that was loaded over the one in `earlier`. */
bool replica_file_is_replaced(const char *earlier, const char *later, bool *replaced, Fault *fault);
/* Closes the replica, and moves its file to the trash. A disposable file is removed instead. */
bool replica_discard(Replica *replica, Lifecycle lifecycle, Fault *fault);
/* Replaces the replica's file with the image. */
bool replica_replace(Replica *replica, const ReplicaImage *image, Fault *fault);
/* Gives up a pending group that the stream has gone on without. */
void replica_drop_pending(Replica *replica);
/* Blocks until the world's thread has obeyed, or refused. */
bool replica_set_role(Replica *replica, RoleOrder *role, Fault *fault);
/* A new term's number, which holds this node's number. */
int64_t term_new(const Cluster *cluster);
/* The number of the node that led the term. */
int32_t term_node(int64_t term);

/* In following.c */

SyncState following_catch_up(Replica *replica, Fault *fault);
/* Applies the live messages that have arrived. False if the replica must reconcile to get
 * further. */
bool following_take_live(Replica *replica);

/* In epoch.c */

/* For a replica that is current, with its stream open: appends the group that starts an epoch of
 * the present rules. */
bool epoch_publish(Replica *replica, Fault *fault);
/* Applies such a group, which leads to `end`. The replica gets a new runner. */
bool epoch_follow(Replica *replica, EpochGroup epoch, ReplicaState end, Fault *fault);

/* In creation.c */

/* Blocks until this node has caught up with a world that it has just made. */
Runner *creation_await_world(Cluster *cluster, const char *name, Reply *refusal);

/* In replacement.c */

/* For a leader: sends the world that waits to be loaded over this one, if any. That ends the term.
 */
void replacement_carry_out(Replica *replica);
/* With the stream open: appends an empty group at the position of a replacement's image, which
 * makes every replica take that image. */
bool replacement_announce(Replica *replica, const ReplicaImage *image, Fault *fault);

/* In deletion.c */

bool deletion_subscribe(Cluster *cluster, Fault *fault);
/* Whether this node has a record that the world of this number was deleted. */
bool deletion_is_known(const Cluster *cluster, int64_t number);
/* The same, but it also asks the broker. */
bool deletion_look_up(Cluster *cluster, int64_t number, bool *deleted, Fault *fault);
/* Deletes every stream of the stream's world. */
bool deletion_remove_streams(const WorldStream *stream, Fault *fault);
/* Records the deletion of the stream's world, and removes it from the brokers. */
bool deletion_carry_out(Cluster *cluster, WorldStream *stream, Fault *fault);

/* In diverged.c */

/* Finds the files that were set aside before a restart. */
void diverged_count_files(Replica *replica);
/* Closes the replica, and sets its file aside. */
bool diverged_set_aside(Replica *replica, Fault *fault);
/* For a replica that is current: removes the files that hold nothing that it lacks. */
bool diverged_drop_redundant(Replica *replica, Fault *fault);
/* For a replica that is current, with every other writer fenced off: restores or trashes one file.
 * That leaves the replica ahead of the stream. */
bool diverged_settle(Replica *replica, Fault *fault);
bool diverged_trash_all(Replica *replica, Fault *fault);

/* In leading.c */

/* Learns who leads, and takes over if nobody does. */
void leading_consider(Replica *replica, SyncState sync_state, Fault *fault);
/* For a replica that is current and has diverged files: takes the lead from whoever has it, in
 * order to settle them. */
void leading_seize(Replica *replica, SyncState sync_state, Fault *fault);
/* Takes the lease from whoever has it, if this node is able to lead. That node then steps down. */
void leading_claim(Replica *replica);
/* Ends the term, unless an advance is under way. */
bool leading_stop_if_free(Replica *replica);
/* Ends the term, and leaves the stream open at the replica's position. */
bool leading_stop_at_head(Replica *replica, const char *why, Fault *fault);
/* Checks that the stream still ends with this node's groups, and steps down if not. */
bool leading_confirm(Replica *replica, Fault *fault);
/* A leader's upkeep: checks the lease, hands the world to a better placed node, and sends images.
 */
void leading_maintain(Replica *replica, Fault *fault);
