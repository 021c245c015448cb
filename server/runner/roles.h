/* How a cluster tells a world's thread to follow, to lead, and to stop leading. Give one order at a
 * time: it comes back once all before it is confirmed. After a failed commit the world follows. */
#pragma once
#include "server/runner/internal.h"

typedef enum {
    ROLE_FOLLOW, /* Replays `groups`, which lead to `replica_state`. */
    ROLE_LEAD,   /* Begins a term, with a group of its own. */
    ROLE_KEEP,   /* Changes nothing. */
    ROLE_YIELD,  /* Stops leading, and cancels any advance. */
    ROLE_OFFER,  /* The same, but it is refused during an advance. */
} RoleKind;

typedef struct {
    Order order;
    RoleKind kind;
    const Writer *groups;
    ReplicaState replica_state;
    Publisher publisher;
    Fault spoilt; /* Set if the groups did not replay to what the leader had. */
} RoleOrder;

/* For the world's thread. False, with `state.fault` set, if the world is spoilt. */
bool roles_apply(Runner *runner, Order *order);
