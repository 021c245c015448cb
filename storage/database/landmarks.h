/* What a stored world keeps beside its history, so that it can be read without a replay:
 * the landmark events, indexed by person, and a census of each midnight. Replay
 * needs neither, and writing one that is stored already changes nothing. */
#pragma once
#include "storage/database/store.h"

/* The record borrows from the event. */
Record record_landmark(const KithEvent *event);
/* A tap for the landmarks alone. */
EventTap landmark_tap(bool (*take)(void *context, const KithEvent *event), void *context);
void record_census(Recorder recorder, Sim *world);

typedef VEC(Record) Landmarks;

/* Keeps a copy of the event, until there is a store to write it to. */
void landmarks_add(Landmarks *landmarks, const KithEvent *event);
void landmarks_free(Landmarks *landmarks);
/* For the owner, while no journal is open. */
bool store_add_landmarks(Store *store, const Landmarks *landmarks, Fault *fault);

/* Acts as a KithArchive: passes on the newest landmarks that match the query's bounds and `who`. It
 * ignores the query's types. */
bool store_landmarks(Store *store, KithQuery *query, Fault *fault);
/* The time from which it has every landmark, or INT64_MIN if it lacks none. */
Fixed store_landmarks_since(Store *store);
/* Writes a list, oldest first, of the span's censuses, each with its `t`. Where there are more than
 * `most`, it takes every nth. */
bool store_censuses(Store *store, Fixed since, Fixed until, int64_t most, Writer *out,
                    Fault *fault);

/* For storage/ alone, within the caller's transaction. */
void landmarks_write(Store *store, const Record *record);
/* Notes that the landmarks before `t` are missing. */
void landmarks_begin_at(Store *store, Fixed t);
/* Writes up to `most` landmarks as items of a list, and moves `*after` on. False if none was left.
 */
bool put_landmarks(Store *store, int64_t *after, int64_t through, int64_t most, Writer *out);
