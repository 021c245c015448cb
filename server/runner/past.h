/* Reading a served world's file from other threads than its own: old events, and the log.
 *
 * A few replayers are kept where they stopped, each with the events that it last made, so that a
 * client who pages through history pays for one replay. All of a world's readers are known here,
 * so that they can be closed before its file is moved. */
#pragma once
#include "server/runner/moments.h"
#include "storage/transfer/transfer.h"

typedef struct Past Past;

Past *past_new(const char *path);
/* Those who are reading give up soon, and no more may begin. */
void past_end(Past *past, Lifecycle lifecycle);
/* After past_end: waits for them, and closes every reader. */
void past_close(Past *past);
/* Closes the replayers that have lain unused. */
void past_tidy(Past *past);
void past_free(Past *past);

/* The file stays where it is between these two. `refusal` may be NULL. */
bool past_enter(Past *past, Reply *refusal);
void past_leave(Past *past);
/* The same, with a connection to it. */
Store *past_open_reader(Past *past, Reply *refusal);
void past_close_reader(Past *past, Store *reader);
const char *past_path(const Past *past);
/* A long reading gives up once this is no longer LIFECYCLE_RUNNING. */
Lifecycle past_lifecycle(const Past *past);
Moments *past_moments(const Past *past);

/* A log being written out. It starts as all zeros but for `end`, and must not move. */
typedef struct {
    Record end;
    Store *reader;
    Export *export;
} LogReading;

/* Appends the next line, or nothing at the end. */
bool past_read_log(Past *past, LogReading *log, Writer *out, Reply *refusal);
void past_close_log(Past *past, LogReading *log);
