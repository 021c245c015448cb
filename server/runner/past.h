/* A served world's past, as other threads read it from its file: old events, earlier moments and
 * the log. Every reader is registered here, so that all can be closed before the file is moved. */
#pragma once
#include "server/runner/internal.h"
#include "server/runner/replay_cache.h"
#include "storage/transfer/transfer.h"

typedef struct Past Past;

Past *past_new(const char *path);
/* Refuses new readers, and makes those at work give up soon. */
void past_end(Past *past, Lifecycle lifecycle);
/* After past_end: waits for the readers to leave, and closes their connections. */
void past_close(Past *past);
/* Closes the replayers that have not been used lately. */
void past_tidy(Past *past);
void past_free(Past *past);

/* The file stays where it is between these two. `refusal` may be NULL. */
bool past_enter(Past *past, Reply *refusal);
void past_leave(Past *past);
/* The same, and they open and close a read-only connection. */
Store *past_open_reader(Past *past, Reply *refusal);
void past_close_reader(Past *past, Store *reader);
const char *past_path(const Past *past);
/* A long reading gives up once this is no longer LIFECYCLE_RUNNING. */
Lifecycle past_lifecycle(const Past *past);
/* Use these between past_enter and past_leave. The first is by `seq`, and the second by time. */
ReplayCache *past_event_replays(const Past *past);
ReplayCache *past_moment_replays(const Past *past);

/* A log being written out. It starts as all zeros but for `end`, and must not move. */
typedef struct {
    Record end;
    Store *reader;
    Export *export;
} LogReading;

/* Appends the next line, or nothing at the end. */
bool past_read_log(Past *past, LogReading *log, Writer *out, Reply *refusal);
void past_close_log(Past *past, LogReading *log);
