/* The inside of a node: its copy of each world, and the thread that looks after each.
 *
 * That thread applies the groups that the broker repeats. Every second, and whenever it is poked,
 * it also makes a survey: it holds its copy against the stream and the lease, and does whatever
 * would bring them into line. No step relies on an earlier one having worked, so any may fail. */
#pragma once
#include "api/cluster.h"
#include "server/cluster/image.h"
#include "server/cluster/members.h"
#include "server/cluster/relay.h"
#include "server/host/roles.h"

typedef LIST_HEAD(, Settling) Waiters;
typedef VEC(natsMsg *) Messages;

/* What a node tells another of its copy. */
typedef struct {
    int64_t number; /* The world's. 0 if it has no copy. */
    int64_t groups; /* On its disk. */
    bool fit;       /* To lead. */
} Report;

typedef struct Copy {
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
    Standing standing;
    Position pending_to;
    Writer pending;
    Hosted *hosted; /* NULL while the file is not open. */
    bool shown;     /* The host serves it. */
    Fault refusal;  /* Why it never will from this file. */
    Fault trouble;  /* The last that was logged. */
    struct {
        Writer text;
        Position to;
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
} Copy;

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
    VEC(Copy *) copies; /* By name. */
    VEC(Copy *) ended;
    Waiters strangers; /* They wait for worlds of which there is no copy. */
    int64_t sweeps;    /* Begun. */
};

/* In cluster.c. These need the lock. */

Copy *cluster_find(Cluster *cluster, const char *name);
Copy *cluster_add(Cluster *cluster, const char *name);
/* The copy is freed once its thread, if it has one, has returned. */
void cluster_remove(Cluster *cluster, Copy *copy);
/* `fault` is NULL if all is well. */
void settling_end(Settling *settling, const Fault *fault);
void copy_poke(Copy *copy);

/* These do not. */

/* Blocks until the task, which runs note_arrival, is posted to the mailbox. */
void note_arrival(Task *task);
void await_task(Mailbox *mailbox, Task *task);
/* cluster_settle, for a thread that may block. */
bool cluster_await(Cluster *cluster, const char *name, Reply *refusal);
/* Asks another node. */
bool cluster_ask_report(Cluster *cluster, const Member *member, const char *name, Report *report,
                        Fault *fault);

/* In steward.c: the thread */

bool steward_start(Copy *copy, Fault *fault);
/* Lets others know where the copy stands, and ends the waits for that. */
void steward_announce(Copy *copy);
Messages steward_take_live(Copy *copy);

/* In copy.c: the file and the hosted world */

Copy *copy_new(Cluster *cluster, const char *name);
void copy_free(Copy *copy);
/* Takes up the file, if there is one, and opens it. */
bool copy_load(Copy *copy, Fault *fault);
bool copy_read_standing(Copy *copy, Fault *fault);
bool copy_has_passed(Copy *copy, Position position, bool *passed, Fault *fault);
void copy_show(Copy *copy);
void copy_close(Copy *copy, Fate fate);
/* An operator may take away a file that is not open. */
void copy_notice_removal(Copy *copy);
/* Opens it again if it was closed for a reason that may have passed. */
bool copy_is_usable(Copy *copy, Fault *fault);
/* Stops serving it: for good, if the fault is in what the file holds. Returns false. */
bool copy_refuse(Copy *copy, const Fault *why);
bool copy_check_rules(Copy *copy, int rules, Fault *fault);
/* Closes it, and trashes its file or, if it is disposable, removes that. */
bool copy_discard(Copy *copy, Fate fate, Fault *fault);
/* Replaces it with the image. */
bool copy_replace(Copy *copy, const Image *image, Fault *fault);
/* For a pending group that the stream has gone on without. */
void copy_drop_pending(Copy *copy);
/* Blocks until the world's thread has obeyed, or refused. */
bool copy_set_role(Copy *copy, RoleOrder *role, Fault *fault);
/* A number for a term of this node's. */
int64_t term_new(const Cluster *cluster);
/* The node whose term it is. */
int32_t term_node(int64_t term);

/* In following.c */

typedef enum {
    FOOTING_UNKNOWN,  /* With a fault. */
    FOOTING_ABREAST,  /* The copy has all that the stream had. */
    FOOTING_AHEAD,    /* The stream lacks some of what the copy has. */
    FOOTING_HOMELESS, /* There is no stream, and the world was not deleted. */
    FOOTING_GONE,     /* There is no such world. */
} Footing;

Footing following_catch_up(Copy *copy, Fault *fault);
/* Applies what the broker has repeated. False if only a survey can bring the copy further. */
bool following_take_live(Copy *copy);
bool world_mark_deleted(Broker *broker, int64_t number, Fault *fault);

/* In leading.c */

/* Learns who leads, and takes over if nobody does. */
void leading_consider(Copy *copy, Footing footing, Fault *fault);
/* Whether the stream still ends with this node's groups. It steps down if not. */
bool leading_confirm(Copy *copy, Fault *fault);
/* Minds the lease, the balance and the images. */
void leading_tend(Copy *copy, Fault *fault);
