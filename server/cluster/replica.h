/* The inside of a node: its replica of each world, each with a thread of its own.
 *
 * That thread applies the groups that the broker republishes live. Every second, and whenever it is
 * woken, it also reconciles: it compares the replica with the stream and the lease, and does
 * whatever would bring them into line. No step relies on an earlier one having worked, so any may
 * fail. */
#pragma once
#include "server/cluster/image.h"
#include "server/cluster/members.h"
#include "server/cluster/relay.h"
#include "server/cluster/requests.h"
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
} ReplicaReport;

typedef struct Replica {
    Cluster *cluster;
    char name[WORLD_NAME_LIMIT + 1];
    char *path;
    WorldStream stream;
    pthread_t thread;
    bool has_thread;

    /* Only the replica's thread touches these, once it has started */
    Mailbox *mailbox;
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
    int stream_replicas; /* As last seen in this term. */
    struct {
        ReplicaImage latest;
        double snapshots, not_before;
    } images;

    atomic_bool image_wanted;
    atomic_int_fast64_t published; /* While it leads: the count of groups in the stream. */
    /* A world that waits to be loaded over this one. Changed only under the cluster's lock. */
    _Atomic(Replacement *) replacement;

    /* Under the cluster's lock */
    pthread_cond_t wake;
    bool woken;
    Messages live;
    size_t live_bytes;
    Waiters waiters;
    int64_t reconciliations; /* How many have begun. */
    bool awaited;            /* A waiter needs another reconciliation. */
    ReplicaReport report;
} Replica;

struct Cluster {
    Host *host;
    char *folder;
    Broker *broker;
    Members *members;
    RelayClient *relay;
    pthread_t thread;
    bool has_thread;

    /* Under the lock */
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool woken, stopping;
    VEC(Replica *) replicas; /* Sorted by name. */
    VEC(Replica *) ended;
    Waiters unknown_world_waiters; /* For worlds that have no replica here. */
    int64_t discoveries;           /* How many have begun. */
};

/* In cluster.c. These need the lock. */

Replica *cluster_find(Cluster *cluster, const char *name);
Replica *cluster_add(Cluster *cluster, const char *name);
/* The replica is freed once its thread, if it has one, has returned. */
void cluster_remove(Cluster *cluster, Replica *replica);
/* Ends the wait. `fault` is NULL if it succeeded. */
void catch_up_end(CatchUp *catch_up, const Fault *fault);
void replica_wake(Replica *replica);

/* In cluster.c. Call these without the lock. */

/* await_task blocks until the task is posted to the mailbox. The task must run note_arrival. */
void note_arrival(Task *task);
void await_task(Mailbox *mailbox, Task *task);
/* cluster_catch_up, for a thread that may block. */
bool cluster_await(Cluster *cluster, const char *name, Reply *refusal);
/* Asks another node about its replica of a world. */
bool cluster_ask_report(Cluster *cluster, const ClusterMember *member, const char *name,
                        ReplicaReport *report, Fault *fault);

/* In replica_thread.c */

bool replica_start(Replica *replica, Fault *fault);
/* Updates the replica's report, and ends the waits for positions that it has reached. */
void replica_announce(Replica *replica);
Messages replica_take_live(Replica *replica);

/* In replica.c: the file and its runner */

Replica *replica_new(Cluster *cluster, const char *name);
void replica_free(Replica *replica);
/* Opens the file, if there is one, and starts its runner. */
bool replica_load(Replica *replica, Fault *fault);
bool replica_read_state(Replica *replica, Fault *fault);
bool replica_has_passed(Replica *replica, LogPosition position, bool *passed, Fault *fault);
void replica_serve(Replica *replica);
void replica_close(Replica *replica, Lifecycle lifecycle);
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

typedef enum {
    SYNC_UNKNOWN,   /* The fault says why. */
    SYNC_CURRENT,   /* The replica has all that the stream had. */
    SYNC_AHEAD,     /* The stream lacks some of what the replica has. */
    SYNC_NO_STREAM, /* There is no stream, and the world was not deleted. */
    SYNC_GONE,      /* There is no such world. */
} SyncState;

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
/* Records the deletion of the stream's world, and deletes the stream. */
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
void leading_seize(Replica *replica, Fault *fault);
/* Takes the lease from whoever has it, if this node is able to lead. That node then steps down. */
void leading_claim(Replica *replica);
/* Ends the term, and leaves the stream open at the replica's position. */
bool leading_stop_at_head(Replica *replica, const char *why, Fault *fault);
/* Checks that the stream still ends with this node's groups, and steps down if not. */
bool leading_confirm(Replica *replica, Fault *fault);
/* A leader's upkeep: checks the lease, hands the world over for balance, and sends images. */
void leading_maintain(Replica *replica, Fault *fault);
