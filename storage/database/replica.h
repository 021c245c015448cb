/* A stored world as one of a cluster's copies. Only such a file has the tables `terms` and
 * `pending`.
 *
 * A term is one unbroken spell of one leader, and has a number of its own. Groups are counted
 * through all terms, so a term and a count name one history, whatever became of the stream that
 * carried it.
 *
 * A leader's group goes into `pending` before it is published, and into the other tables after. So
 * those never hold what the stream refused, and yet all that was acknowledged is on this disk. */
#pragma once
#include "storage/database/store.h"

typedef struct {
    int64_t term, groups;
} LogPosition;

static inline bool position_equal(LogPosition a, LogPosition b)
{
    return a.term == b.term && a.groups == b.groups;
}

typedef struct {
    int64_t stream; /* Names the world's stream. 0 for a file that is in no cluster. */
    LogPosition at;
    int64_t message; /* The stream's sequence number there, unless it has lost messages since. */
    bool native;     /* The world was made on a node, and did not move in. */
} ReplicaState;

bool store_replica_state(Store *store, ReplicaState *state, Fault *fault);
/* Whether its history leads through this position, or ends there. */
bool store_has_passed(Store *store, LogPosition position, bool *passed, Fault *fault);
/* The group that its last leader left pending, which leads on to `to`. `text` stays empty if there
 * is none. */
bool store_pending(Store *store, LogPosition *to, Writer *text, Fault *fault);

/* For the owner, while no journal is open. */
bool store_join(Store *store, ReplicaState state, Fault *fault);
/* Makes it a world of its own again, with the pending group applied. */
bool store_leave(Store *store, Fault *fault);

/* Writes a file from which another copy can start: all that is stored, less the older snapshots. */
bool store_write_image(Store *store, const char *path, ReplicaState *state, Fault *fault);

/* Takes a leader's groups to the other copies, on the journal's thread. */
typedef struct {
    /* Sets `state->message`. At false the group may or may not have got there. */
    bool (*publish)(void *context, const Writer *group, ReplicaState *state, Fault *fault);
    void *context;
    int64_t term;
} Publisher;

/* For storage/ alone. */

/* Stores the group as pending, publishes it, and moves `state` on. */
bool store_publish(Store *store, Publisher publisher, const Writer *group, ReplicaState *state,
                   Fault *fault);
/* Within the caller's transaction. It clears the pending group. */
void store_write_replica_state(Store *store, ReplicaState state);
