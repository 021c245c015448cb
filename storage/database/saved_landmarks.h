/* The landmarks and censuses that a saved game carries, in a member that the core ignores:
 *
 *     "landmarks": {"since": 480, "events": [{seq, t, type, who, data}…], "censuses": [{t, …}…]}
 *
 * `since` is there only if earlier landmarks are missing. The member stays in the snapshot of the
 * loaded world's first epoch, so it travels with that world's log. */
#pragma once
#include "storage/database/store.h"

/* The member's text. Its `at` is NULL if there is none. */
JsonText saved_landmarks_find(JsonText saved_game);
/* Opens a world file or a saved game from outside, as sim_open does under the present rules. It
 * also refuses landmarks that are malformed, or that do not fit the world. */
Sim *sim_open_checked(JsonText text, SimOptions options, Errors *errors);
/* record_beginning, with a saved game's landmarks in its epoch. */
void record_beginning_with_landmarks(Recorder recorder, Sim *world, JsonText landmarks);

/* How much of the member has been written. Set `end`, and leave the rest as zeros. */
typedef struct {
    Moment end; /* Of the saved game. */
    int64_t seq;
    bool begun, ended;
} LandmarksCursor;

/* Appends the next piece of `"landmarks": {…}`. */
bool saved_landmarks_next(Store *store, LandmarksCursor *cursor, Writer *out, Fault *fault);

/* For storage/ alone, within the caller's transaction. If the epoch is a saved game, this stores
 * its landmarks, or notes that it has none. */
void saved_landmarks_write(Store *store, const Record *epoch);
