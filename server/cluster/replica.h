/* The inside of a node: its replica of each world, and the thread that looks after each.
 *
 * That thread applies the groups that the broker repeats. Every second, and whenever it is poked,
 * it also makes a survey: it holds its replica against the stream and the lease, and does whatever
 * would bring them into line. No step relies on an earlier one having worked, so any may fail. */
#pragma once
#include "server/cluster/image.h"
#include "server/cluster/members.h"
#include "server/cluster/relay.h"
#include "server/cluster/requests.h"
#include "server/runner/roles.h"

typedef LIST_HEAD(, CatchUp) Waiters;
typedef VEC(natsMsg *) Messages;

/* What a node tells another of its replica. */
typedef struct {
    int64_t number; /* The world's. 0 if it has no replica. */
    int64_t groups; /* On its disk. */
    bool fit;       /* To lead. */
} Report;

typedef struct Replica {
    Cluster *cluster;
    char name[WORLD_NAME_LIMIT + 1];
    char *path;
    Stream stream;
    pthread_t thread;
    bool has_thread;

    /* Its thread's, once there is one */
    Mailbox *mailbox;
    bool has_file;
    bool founding;   /* The file has just joined, and the stream has yet to be given it. */
    bool disposable; /* It was just made, too, so it need not be kept if it is discarded. */
    ReplicaState state;
    LogPosition pending_to;
    Writer pending;
    Runner *runner; /* NULL while the file is not open. */
    bool shown;     /* The host serves it. */
    Fault refusal;  /* Why it never will from this file. */
    Fault trouble;  /* The last that was logged. */
    struct {
        Writer text;
        LogPosition to;
        int parts;
    } partial; /* The parts so far of the next group. */
    bool leading;
    int64_t term;
    double unfit_until;
    int replicas; /* Of its stream, as last seen in this term. */
    struct {
        Image latest;
        double snapshots, not_before;
    } images;

    atomic_bool image_wanted;
    atomic_int_fast64_t published; /* How many groups there were after its last, as a leader. */

    /* Under the cluster's lock */
    pthread_cond_t wake;
    bool poked;
    Messages live;
    size_t live_bytes;
    Waiters waiters;
    int64_t surveys; /* Begun. */
    bool awaited;    /* A waiter needs the next. */
    Report report;
} Replica;

struct Cluster {
    Host *host;
    char *folder;
    Broker *broker;
    Members *members;
    Relay *relay;
    pthread_t thread;
    bool has_thread;

    /* Under the lock */
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool poked, stopping;
    VEC(Replica *) replicas; /* By name. */
    VEC(Replica *) ended;
    Waiters strangers; /* They wait for worlds of which there is no replica. */
    int64_t sweeps;    /* Begun. */
};

/* In cluster.c. These need the lock. */

Replica *cluster_find(Cluster *cluster, const char *name);
Replica *cluster_add(Cluster *cluster, const char *name);
/* The replica is freed once its thread, if it has one, has returned. */
void cluster_remove(Cluster *cluster, Replica *replica);
/* `fault` is NULL if all is well. */
void catch_up_end(CatchUp *catch_up, const Fault *fault);
void replica_poke(Replica *replica);

/* These do not. */

/* Blocks until the task, which runs note_arrival, is posted to the mailbox. */
void note_arrival(Task *task);
void await_task(Mailbox *mailbox, Task *task);
/* cluster_catch_up, for a thread that may block. */
bool cluster_await(Cluster *cluster, const char *name, Reply *refusal);
/* Asks another node. */
bool cluster_ask_report(Cluster *cluster, const Member *member, const char *name, Report *report,
                        Fault *fault);

/* In steward.c: the thread */

bool replica_start(Replica *replica, Fault *fault);
/* Lets others know where the replica stands, and ends the waits for that. */
void replica_announce(Replica *replica);
Messages replica_take_live(Replica *replica);

/* In replica.c: the file and the runner world */

Replica *replica_new(Cluster *cluster, const char *name);
void replica_free(Replica *replica);
/* Takes up the file, if there is one, and opens it. */
bool replica_load(Replica *replica, Fault *fault);
bool replica_read_state(Replica *replica, Fault *fault);
bool replica_has_passed(Replica *replica, LogPosition position, bool *passed, Fault *fault);
void replica_show(Replica *replica);
void replica_close(Replica *replica, Fate fate);
/* An operator may take away a file that is not open. */
void replica_notice_removal(Replica *replica);
/* Opens it again if it was closed for a reason that may have passed. */
bool replica_is_usable(Replica *replica, Fault *fault);
/* Stops serving it: for good, if the fault is in what the file holds. Returns false. */
bool replica_refuse(Replica *replica, const Fault *why);
bool replica_check_rules(Replica *replica, int rules, Fault *fault);
/* Closes it, and trashes its file or, if it is disposable, removes that. */
bool replica_discard(Replica *replica, Fate fate, Fault *fault);
/* Replaces it with the image. */
bool replica_replace(Replica *replica, const Image *image, Fault *fault);
/* For a pending group that the stream has gone on without. */
void replica_drop_pending(Replica *replica);
/* Blocks until the world's thread has obeyed, or refused. */
bool replica_set_role(Replica *replica, RoleOrder *role, Fault *fault);
/* A number for a term of this node's. */
int64_t term_new(const Cluster *cluster);
/* The node whose term it is. */
int32_t term_node(int64_t term);

/* In following.c */

typedef enum {
    SYNC_UNKNOWN,   /* With a fault. */
    SYNC_CURRENT,   /* The replica has all that the stream had. */
    SYNC_AHEAD,     /* The stream lacks some of what the replica has. */
    SYNC_NO_STREAM, /* There is no stream, and the world was not deleted. */
    SYNC_GONE,      /* There is no such world. */
} SyncState;

SyncState following_catch_up(Replica *replica, Fault *fault);
/* Applies what the broker has repeated. False if only a survey can bring the replica further. */
bool following_take_live(Replica *replica);
bool world_mark_deleted(Broker *broker, int64_t number, Fault *fault);

/* In leading.c */

/* Learns who leads, and takes over if nobody does. */
void leading_consider(Replica *replica, SyncState sync_state, Fault *fault);
/* Whether the stream still ends with this node's groups. It steps down if not. */
bool leading_confirm(Replica *replica, Fault *fault);
/* Minds the lease, the balance and the images. */
void leading_tend(Replica *replica, Fault *fault);
