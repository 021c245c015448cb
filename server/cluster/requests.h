/* What the API needs of a cluster. `server/cluster` provides it, under the terms of
 * server/runner/runner.h. */
#pragma once
#include "server/runner/runner.h"
#include <sys/queue.h>

typedef struct Cluster Cluster;

/* On a request that one node has passed to another, and on the answer to that. */
#define RELAYED_HEADER "Kith-Relayed"
#define POSITION_HEADER "Kith-Position"

/* These block, and stand for host_create, host_fork and host_delete. */
Runner *cluster_create(Cluster *cluster, const char *name, const char *text, size_t size,
                       Reply *refusal);
Runner *cluster_fork(Cluster *cluster, Runner *parent, const char *name, Fixed t, Reply *refusal);
bool cluster_delete(Cluster *cluster, const char *name, Reply *refusal);

typedef struct {
    bool connected;
    size_t nodes;
} ClusterVitals;

ClusterVitals cluster_vitals(Cluster *cluster);

/* A wait until this node has all that the cluster had of a world when the wait began, be that only
 * that there is no such world. */
typedef struct CatchUp {
    const char *name;
    int64_t position; /* If not 0, it waits for this position instead. */

    /* When it is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    Reply refusal;

    /* The cluster's own. */
    LIST_ENTRY(CatchUp) link;
    bool waiting;
    int64_t ticket;
} CatchUp;

void cluster_catch_up(Cluster *cluster, CatchUp *catch_up);
/* Ends it with a 503, unless it is over. */
void cluster_give_up(Cluster *cluster, CatchUp *catch_up);

/* A request on its way to a world's leader. */
typedef struct {
    Runner *runner;
    Leader leader;
    const char *method, *target;
    const char *authorization, *key; /* Either may be NULL. */
    const Writer *body;
    atomic_bool cancelled;

    /* When it is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    Reply reply;      /* STATUS_NOT_LEADER if it is sure to have had no effect. */
    int64_t position; /* The leader's, as it answered. */
} Relaying;

void cluster_relay(Cluster *cluster, Relaying *relaying);
