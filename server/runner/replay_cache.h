/* A few replayers of one stored world, kept where they stopped. A request takes the nearest one
 * that has not passed its target, so moving forward through history pays for one replay.
 *
 * A position is a game time or an event's `seq`. Each cache keeps to one of the two. */
#pragma once
#include "storage/replay/replayer.h"

typedef struct {
    Store *reader;
    Replayer *replayer; /* NULL until replay_slot_seek. */
    EventTap tap;       /* For a replayer whose options point to it. */
} ReplaySlot;

/* The positions that a slot serves with no more replaying. It can also run on beyond `last`. */
typedef struct {
    int64_t first, last;
} ReplaySpan;

#define NO_REPLAY_SPAN ((ReplaySpan){INT64_MAX, INT64_MAX})

typedef struct ReplayCache ReplayCache;

/* A request waits for a busy slot that is heading for less than `worth_waiting` before its target,
 * or at most `kept_behind` after it: a slot still serves so many positions that it has passed. */
ReplayCache *replay_cache_new(int slots, int64_t worth_waiting, int64_t kept_behind);
/* Closes the replayers that have been unused for at least so long. */
void replay_cache_tidy(ReplayCache *cache, double seconds);
/* Its replayers must have been closed. */
void replay_cache_free(ReplayCache *cache);

/* Blocks until a slot is free. */
ReplaySlot *replay_cache_take(ReplayCache *cache, int64_t position);
void replay_cache_return(ReplayCache *cache, ReplaySlot *slot, ReplaySpan span);

/* replayer_seek, after opening the slot's replayer on the file at `path` if it has none. */
bool replay_slot_seek(ReplaySlot *slot, const char *path, SimOptions options, SeekTarget target,
                      Fault *fault);
