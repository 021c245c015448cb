/* What the API needs of a cluster. The conventions of server/runner/runner.h apply. */
#pragma once
#include "server/runner/runner.h"
#include <sys/queue.h>

typedef struct Cluster Cluster;

/* Marks a change that one node has passed to the world's leader. */
#define RELAYED_HEADER "Kith-Relayed"
/* Marks a request that has been passed to a keeper. It holds the least position that the answer may
 * show. */
#define PASSED_HEADER "Kith-Passed"
/* On the answer to either: the position of the node that answered. */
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

/* cluster_wake and cluster_close_idle stand for host_wake and host_close_idle. */
bool cluster_wake(Cluster *cluster, const char *name, Awaiter *awaiter);
/* Ends that wait now, with no runner, unless it is over already. */
void cluster_stop_waking(Cluster *cluster, const char *name, const Awaiter *awaiter);
void cluster_close_idle(Cluster *cluster, Runner *runner);

/* Blocks. host_summaries, over the copies of all the nodes. `partial` is set if some node's are
 * left out. */
bool cluster_summaries(Cluster *cluster, const char *after, size_t most, SummaryList *list,
                       bool *partial);

/* Says that a change waits for the world to have a leader. True if it was asleep, and is waking. */
bool cluster_want_leader(Cluster *cluster, const char *name);

/* Waits until this node has caught up with the cluster's copy of a world, or learns that the world
 * does not exist. It fetches and opens the world if need be. */
typedef struct CatchUp {
    const char *name;
    int64_t position;  /* If not 0, it waits for this position instead. */
    const char *token; /* If set, the world is opened only if it has a token of this id. */

    /* When it is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    Reply refusal;
    Runner *runner; /* NULL unless this node serves the world. The waiter must release it. */

    /* Private to server/cluster. */
    LIST_ENTRY(CatchUp) link;
    bool waiting;
    int64_t ticket;
    double patient_until; /* Until then, it waits on through the brokers' failures. */
    bool chore;           /* It is the sweep's, and does not need the world to be open. */
    Awaiter *awaiter;     /* Of cluster_wake. It gets the outcome, and the wait is freed. */
} CatchUp;

void cluster_catch_up(Cluster *cluster, CatchUp *catch_up);
/* Ends the wait with a 503, unless it is over already. */
void cluster_give_up(Cluster *cluster, CatchUp *catch_up);

typedef struct {
    char text[NODE_URL_LIMIT + 1];
} NodeUrl;

typedef VEC(NodeUrl) NodeUrls;

/* The world's keepers, the best placed first, for the caller to free. None if this node is one. */
NodeUrls cluster_other_keepers(Cluster *cluster, const char *name);

enum { RELAYED_HEADERS_LIMIT = 8 };

typedef enum {
    RELAY_ANSWERED,
    RELAY_DECLINED,   /* It is sure to have had no effect: it was not sent, or got 421. */
    RELAY_UNANSWERED, /* It may have had its effect. */
    RELAY_TOO_LARGE,  /* The answer passed its limit. */
} RelayOutcome;

/* A request on its way to another node. */
typedef struct {
    NodeUrl to;
    Runner *runner; /* If set, `to` is its leader. Otherwise `to` is any live node. */
    const char *method, *target;
    struct {
        const char *name, *value; /* One with no value is left out. */
    } headers[RELAYED_HEADERS_LIMIT];
    const char *const *wanted_headers; /* Of the answer. NULL is allowed, and ends the list. */
    size_t answer_limit;               /* In bytes, or 0. */
    const Writer *body;
    atomic_bool cancelled;

    /* When it is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    RelayOutcome outcome;
    Reply reply;            /* Only of an answer. */
    json_t *answer_headers; /* Those that were wanted. The caller releases it. */
    int64_t position;
} RelayedRequest;

void cluster_relay(Cluster *cluster, RelayedRequest *request);
