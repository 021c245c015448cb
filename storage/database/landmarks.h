/* What a stored world keeps beside its history, so that it can be read without a replay, and after
 * a change of rules: the landmark events, indexed by person, and a census of each midnight. Replay
 * needs neither, and writing one that is stored already changes nothing. */
#pragma once
#include "storage/database/store.h"

/* Within a sink. The record borrows from the event. */
Record record_landmark(const Event *event);
void record_census(Recorder recorder, const World *world);

typedef VEC(Record) Landmarks;

/* Keeps a copy, for when there is no journal to take it. */
void landmarks_add(Landmarks *landmarks, const Event *event);
void landmarks_free(Landmarks *landmarks);
/* For the owner, while no journal is open. */
bool store_add_landmarks(Store *store, const Landmarks *landmarks, Fault *fault);

typedef struct {
    Fixed since, until;  /* Inclusive. */
    const char *who;     /* An id, or NULL for anyone. */
    int64_t after, last; /* Of `seq`: above the one, and up to the other. */
} LandmarkSpan;

/* Newest first, each as the event's JSON, until `take` gives false. */
bool store_landmarks(Store *store, LandmarkSpan span,
                     bool (*take)(void *context, const char *type, const char *json), void *context,
                     Fault *fault);
/* Writes a list, oldest first, of the span's censuses, each with its `t`. Where there are more than
 * `most`, it takes every nth. */
bool store_censuses(Store *store, Fixed since, Fixed until, int64_t most, Writer *out,
                    Fault *fault);

/* For storage/ alone, within the caller's transaction. */
void landmarks_write(Store *store, const Record *record);
void landmarks_forget_after(Store *store, Moment moment);
