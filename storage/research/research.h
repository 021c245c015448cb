/* Questions that take whole histories to answer. docs/guide/research.md has the answers' shapes. */
#pragma once
#include "storage/replay/replayer.h"

/* A history that can be read more than once. */
typedef struct {
    WorldHistory *(*open)(void *context, Fault *fault);
    void *context;
} Archive;

/* A stored world's. */
Archive store_archive(Store *store);

/* Told of the work now and then. It returns false to have it given up, with no fault. */
typedef struct {
    bool (*go_on)(void *context, Fixed t);
    void *context;
} ProgressHook;

/* Where two histories part, and what differs at their ends, or at `until` if that is sooner. NULL
 * on failure, with `failed` set to which of them is at fault. */
json_t *histories_differ(const Archive two[2], Fixed until, ProgressHook hook, int *failed,
                         Fault *fault);

typedef struct {
    const char *a, *b;
    Fixed until;
    size_t most; /* Episodes. */
} Question;

/* Why two people stand as they do. NULL with `errors` if they are unknown, or else with `fault`. */
json_t *history_explain(Archive archive, Question question, ProgressHook hook, Errors *errors,
                        Fault *fault);

/* Gives each episode that an input caused its `input`, from the stored world. */
bool explanation_add_inputs(Store *store, json_t *explanation, Fault *fault);

/* For the above */

/* Reads through a history for where it ends, calling `take`, if set, with each record. */
bool archive_scan(Archive archive, Recorder take, Fixed *end, Fault *fault);
/* Runs a replayer on for a slice. A log that is cut short ends where it does. */
ReplayResult replay_slice(Replayer *replayer, Fixed until, ProgressHook hook, Fault *fault);
/* The same, all the way. */
ReplayResult replay_to(Replayer *replayer, Fixed until, ProgressHook hook, Fault *fault);
