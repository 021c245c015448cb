/* A stored world as a node's replica in a cluster. Only such a file has the tables `terms` and
 * `pending`.
 *
 * A term is one unbroken period under one leader, and has a unique number. Groups are counted
 * across all terms. So a term and a count identify one history, whatever became of the stream that
 * carried it.
 *
 * A leader writes a group to `pending` before it publishes it, and to the other tables afterwards.
 * So those tables never hold a group that the stream refused, and yet all that was acknowledged is
 * on the leader's disk. */
#pragma once
#include "storage/database/store.h"

typedef struct {
    int64_t term, groups;
} LogPosition;

static inline bool position_equal(LogPosition a, LogPosition b)
{
    return a.term == b.term && a.groups == b.groups;
}

/* A world that is loaded over another keeps that one's terms, and begins in a term that has no
 * groups. Such a term is known by its negative number. */
static inline int64_t replacement_term(int64_t term)
{
    return -term;
}

static inline bool is_replacement_term(int64_t term)
{
    return term < 0;
}

typedef struct {
    int64_t stream; /* Names the world's stream. 0 for a file that is in no cluster. */
    LogPosition at;
    int64_t message; /* The stream's sequence number there, unless it has lost messages since. */
    bool native;     /* The world was made on a node, and did not move in. */
} ReplicaState;

bool store_replica_state(Store *store, ReplicaState *state, Fault *fault);
/* Finds whether the file's history includes this position. */
bool store_has_passed(Store *store, LogPosition position, bool *passed, Fault *fault);
/* Finds where the file's world was loaded over another. All zeros if it was not. */
bool store_last_replacement(Store *store, LogPosition *position, Fault *fault);
/* Reads the group that was left pending, and the position that it leads to. `text` stays empty if
 * there is none. */
bool store_pending(Store *store, LogPosition *to, Writer *text, Fault *fault);

/* For the owner, while no journal is open. */
bool store_join(Store *store, ReplicaState state, Fault *fault);
/* Makes the file a standalone world again, with the pending group applied. */
bool store_leave(Store *store, Fault *fault);

/* Finishes a draft from store_draft_replacement as the replica that follows `old`, in `term`. It
 * gets the tokens that store_replace would give it. Returns the path of its file, which the caller
 * frees, or NULL. The file lasts until draft_discard. */
char *store_finish_successor(Store *old, Store *draft, Sim *world, int64_t term, Fault *fault);

/* Writes a file from which another replica can start: everything but the older snapshots. */
bool store_write_image(Store *store, const char *path, ReplicaState *state, Fault *fault);

/* Sends a leader's groups to the other replicas, on the journal's thread. */
typedef struct {
    /* Sets `state->message`. After a failure the group may or may not be in the stream. */
    bool (*publish)(void *context, const Writer *group, ReplicaState *state, Fault *fault);
    void *context;
    int64_t term;
} Publisher;

/* For storage/ alone. */

/* Stores the group as pending, publishes it, and advances `state`. */
bool store_publish(Store *store, Publisher publisher, const Writer *group, ReplicaState *state,
                   Fault *fault);
/* Makes `store` a replica that has passed all that `old` has, and stands just after it, in `term`.
 */
bool store_join_after(Store *store, Store *old, int64_t term, Fault *fault);
/* Call it within a transaction. It also clears the pending group. */
void store_write_replica_state(Store *store, ReplicaState state);
