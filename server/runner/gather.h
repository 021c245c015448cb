/* Gathers the events of a view's span. It works back from the newest, and so stops as soon as it
 * has enough. */
#pragma once
#include "server/runner/censor.h"
#include "server/runner/runner.h"

/* All zeros is "nothing yet". */
typedef struct {
    EventSpan span;
    char who_id[129]; /* Of span.who, */
    uint64_t who;     /* and its hash. */
    Player player;
    Fixed now;
    int64_t cursor; /* The last event to consider. */

    json_t *events; /* Oldest first. */
    int64_t done;   /* The last event that they account for. */
} Gathered;

/* On the world's thread. Sets what is wanted as of now, and keeps what still counts towards it. */
void gathered_aim(Gathered *gathered, const World *world, const EventSpan *span);
void gathered_free(Gathered *gathered);

/* Whether the stored landmarks serve in place of a replay. They do not say who saw them, so never
 * for a player. */
bool gathered_reads_landmarks(const Gathered *gathered);
/* From memory alone. False, with nothing added, if that is not enough. */
bool gather_recent(Gathered *gathered, Runner *runner);
/* Blocks. It leaves out what belongs to an earlier epoch, unless landmarks will do. */
bool gather_all(Gathered *gathered, Runner *runner, Reply *refusal);
