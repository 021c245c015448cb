/* The one replayer: for restarts, old events, the past, forks, log files and followers. It reads
 * a History, applies its inputs and verifies its checks, a slice at a time.
 *
 *     Store *reader = store_open(path, STORE_READER, &fault);
 *     Replayer *replayer = replayer_open(store_history(reader), sink);
 *     replayer_seek(replayer, goal_after_event(cursor), &fault);
 *     while (more are wanted && replayer_run(replayer, NEVER, 1000, &fault) == REPLAY_PAUSED) {}
 */
#pragma once
#include "storage/database/store.h"

/* A replay must start at or before both. */
typedef struct {
    Fixed t;
    int64_t events;
} Goal;

/* To see the world at `t`. For the events from `t` on, ask for t - 1. */
static inline Goal goal_at_time(Fixed t)
{
    return (Goal){t, INT64_MAX};
}

/* To see the events above `seq`. */
static inline Goal goal_after_event(int64_t seq)
{
    return (Goal){NEVER, seq};
}

typedef enum { READ_RECORD, READ_END, READ_FAILED } ReadResult;

/* A source of records. An implementation starts with this struct. */
typedef struct History {
    /* The record is valid until the next call. A live history may have more after READ_END. */
    ReadResult (*next)(struct History *history, Record *record, Fault *fault);
    /* Moves to the best start for `goal`, and gives the world there, or NULL if the next record
     * will begin one. That may be `current`, if set, with the history left where it was. NULL for
     * a history that is only read straight through. */
    bool (*seek)(struct History *history, Goal goal, World *current, World **start, Fault *fault);
    void (*close)(struct History *history);
} History;

/* A stored world's, as far as is committed at each moment. The store must outlive it. */
History *store_history(Store *store);

typedef struct Replayer Replayer;

/* Takes the history. Without a seek, it starts from the first record. */
Replayer *replayer_open(History *history, Sink sink);
void replayer_close(Replayer *replayer);

/* Has `observe` called with each world that a definition or an epoch begins, and at each check that
 * holds but the end. */
void replayer_observe(Replayer *replayer, void (*observe)(void *context, const World *world),
                      void *context);

/* Goes to the latest good snapshot at or before the goal, or stays if it is nearer already. The
 * sink then gets every event from there on, so it must drop those that come too early. FAULT_GONE
 * if the goal lies in an earlier epoch. */
bool replayer_seek(Replayer *replayer, Goal goal, Fault *fault);

typedef enum {
    REPLAY_REACHED, /* The world is at `until`, after all inputs at that instant. */
    REPLAY_PAUSED,  /* The budget is spent. */
    REPLAY_ENDED,   /* The history has no more for now. */
    REPLAY_FAILED,  /* Only a seek can follow. */
} ReplayResult;

/* `until` may be NEVER; a world that is past it already stays where it is. `budget` is about how
 * many queue items to run, or 0 for no bound. */
ReplayResult replayer_run(Replayer *replayer, Fixed until, int64_t budget, Fault *fault);

/* NULL until it has one. Seeking and running may replace it. */
const World *replayer_world(const Replayer *replayer);
/* How many checks it has verified. */
int64_t replayer_checks(const Replayer *replayer);
/* Closes the replayer and hands over its world. */
World *replayer_finish(Replayer *replayer);
