/* Bringing a stored world back to life. */
#pragma once
#include "storage/database/replica.h"
#include "storage/formats/group.h"

/* For the owner: the world at its mark, under the present rules and `logged`. One that was stored
 * under older rules is first brought to its mark by their engine, and starts an epoch there. A
 * cluster's replica keeps its rules instead, since all replicas must change them at one point. */
Sim *store_resume(Store *store, SimOptions options, Fault *fault);

/* For a cluster's leader: works out the epoch of the present rules that would start at the mark. It
 * writes nothing. */
bool store_plan_epoch(Store *store, EpochGroup *epoch, Fault *fault);
/* For a replica's owner, while no journal is open: starts the epoch, and moves the replica to
 * `state`, in one transaction. FAULT_DIVERGED if its world converts to another than the leader's.
 */
bool store_follow_epoch(Store *store, EpochGroup epoch, ReplicaState state, Fault *fault);
