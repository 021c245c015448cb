/* The one replayer: for restarts, old events, the past, forks, log files and followers. It reads
 * a WorldHistory, applies its inputs and verifies its checks, a slice at a time. Each epoch is run
 * by the engine of its own rules.
 */
#pragma once
#include "core/history/record.h"

typedef struct Replayer Replayer;

/* Takes the history, and opens each world with `options`. Without a seek, it starts from the first
 * record. {0} ends the engines. */
Replayer *replayer_new(const Engine *engines, WorldHistory *history, SimOptions options);
void replayer_close(Replayer *replayer);

/* Each may be NULL. */
typedef struct {
    /* Called with the history's first world, and after each midnight's check that holds. */
    void (*checked)(void *context, Sim *world);
    /* Called before the world is replaced by one of newer rules, which will be opened with
     * `options`. */
    void (*leaving)(void *context, Sim *world, SimOptions *options);
    void *context;
} ReplayObserver;

void replayer_observe(Replayer *replayer, ReplayObserver observer);

/* Goes to the latest good snapshot at or before the target, or stays if it is nearer already.
 * FAULT_GONE if the target lies before a saved game, or needs an engine that this program lacks. */
bool replayer_seek(Replayer *replayer, SeekTarget target, Fault *fault);

typedef enum {
    REPLAY_REACHED, /* The world is at `until`, after all inputs at that instant. */
    REPLAY_PAUSED,  /* The budget is spent. */
    REPLAY_ENDED,   /* The history has no more for now. */
    REPLAY_FAILED,  /* Only a seek can follow. */
} ReplayResult;

/* `until` may be NEVER; a world that is past it already stays where it is. `budget` is about how
 * many queue items to run, or 0 for no bound. A moment at which the rules changed belongs to
 * the older ones, unless an input came at it afterwards. */
ReplayResult replayer_run(Replayer *replayer, Fixed until, int64_t budget, Fault *fault);

/* NULL until it has one. Seeking and running may replace it. */
Sim *replayer_world(const Replayer *replayer);
/* How many checks it has verified. */
int64_t replayer_checks(const Replayer *replayer);
/* The latest rules whose records it passed over for lack of their engine, or -1. */
int replayer_rules_skipped(const Replayer *replayer);
/* Closes the replayer and hands over its world. */
Sim *replayer_finish(Replayer *replayer);
