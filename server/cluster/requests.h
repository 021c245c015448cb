/* What the API needs of a cluster. The conventions of server/runner/runner.h apply. */
#pragma once
#include "server/runner/runner.h"
#include <sys/queue.h>

typedef struct Cluster Cluster;

/* The first marks a request that one node has passed to another. The second is on its answer. */
#define RELAYED_HEADER "Kith-Relayed"
#define POSITION_HEADER "Kith-Position"

/* These block. In a cluster they stand for host_create, host_replace, host_fork and host_delete. */
Runner *cluster_create(Cluster *cluster, const char *name, const char *text, size_t size,
                       Reply *refusal);
Runner *cluster_replace(Cluster *cluster, const char *name, JsonText text, Reply *refusal);
Runner *cluster_fork(Cluster *cluster, Runner *parent, const char *name, Fixed t, Reply *refusal);
bool cluster_delete(Cluster *cluster, const char *name, Reply *refusal);

/* False, with a 507, while the brokers refuse writes for lack of storage. */
bool cluster_has_room(Cluster *cluster, Reply *refusal);

typedef struct {
    bool connected;
    size_t nodes;
} ClusterVitals;

ClusterVitals cluster_vitals(Cluster *cluster);

/* Waits until this node has caught up with the cluster's copy of a world, or learns that the world
 * does not exist. */
typedef struct CatchUp {
    const char *name;
    int64_t position; /* If not 0, it waits for this position instead. */

    /* When it is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    Reply refusal;

    /* Private to server/cluster. */
    LIST_ENTRY(CatchUp) link;
    bool waiting;
    int64_t ticket;
} CatchUp;

void cluster_catch_up(Cluster *cluster, CatchUp *catch_up);
/* Ends the wait with a 503, unless it is over already. */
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
    int64_t position; /* The leader's position when it answered. */
} RelayedRequest;

void cluster_relay(Cluster *cluster, RelayedRequest *request);
