#include "server/runner/past.h"
#include "core/base/memory.h"
#include <stdlib.h>

enum { EVENT_REPLAYERS = 3, MOMENT_REPLAYERS = 2 };
/* Readers of old events who are this near each other share a replayer, whose memory holds more. */
enum { EVENTS_NEARBY = 40000 };
static const double IDLE_SECONDS = 30;

struct Past {
    char *path;
    _Atomic Lifecycle lifecycle;

    pthread_mutex_t lock;
    pthread_cond_t left;
    int readers;
    VEC(LogReading *) logs;

    ReplayCache *event_replays, *moment_replays;
};

Past *past_new(const char *path)
{
    Past *past = mem_new(sizeof *past);
    past->path = mem_text(path);
    past->event_replays = replay_cache_new(EVENT_REPLAYERS, EVENTS_NEARBY, EVENTS_NEARBY);
    past->moment_replays = replay_cache_new(MOMENT_REPLAYERS, DAY, 0);
    pthread_mutex_init(&past->lock, NULL);
    pthread_cond_init(&past->left, NULL);
    return past;
}

void past_free(Past *past)
{
    if (!past)
        return;
    vec_free(&past->logs);
    replay_cache_free(past->event_replays);
    replay_cache_free(past->moment_replays);
    pthread_cond_destroy(&past->left);
    pthread_mutex_destroy(&past->lock);
    free(past->path);
    free(past);
}

const char *past_path(const Past *past)
{
    return past->path;
}

Lifecycle past_lifecycle(const Past *past)
{
    return past->lifecycle;
}

ReplayCache *past_event_replays(const Past *past)
{
    return past->event_replays;
}

ReplayCache *past_moment_replays(const Past *past)
{
    return past->moment_replays;
}

bool past_enter(Past *past, Reply *refusal)
{
    pthread_mutex_lock(&past->lock);
    Lifecycle lifecycle = past->lifecycle;
    past->readers += lifecycle == LIFECYCLE_RUNNING;
    pthread_mutex_unlock(&past->lock);
    return lifecycle == LIFECYCLE_RUNNING || (refusal && refuse_for_lifecycle(refusal, lifecycle));
}

void past_leave(Past *past)
{
    pthread_mutex_lock(&past->lock);
    past->readers--;
    pthread_cond_broadcast(&past->left);
    pthread_mutex_unlock(&past->lock);
}

Store *past_open_reader(Past *past, Reply *refusal)
{
    if (!past_enter(past, refusal))
        return NULL;
    Fault fault = {0};
    Store *reader = store_open(past->path, STORE_READER, &fault);
    if (!reader) {
        past_leave(past);
        refuse_for_fault(refusal, &fault);
    }
    return reader;
}

void past_close_reader(Past *past, Store *reader)
{
    store_close(reader);
    past_leave(past);
}

static void close_replayers(Past *past, double idle_seconds)
{
    replay_cache_tidy(past->event_replays, idle_seconds);
    replay_cache_tidy(past->moment_replays, idle_seconds);
}

void past_tidy(Past *past)
{
    if (!past_enter(past, NULL))
        return;
    close_replayers(past, IDLE_SECONDS);
    past_leave(past);
}

/* Logs */

static bool open_log(Past *past, LogReading *log, Fault *fault)
{
    log->reader = store_open(past->path, STORE_READER, fault);
    if (!log->reader)
        return false;
    pthread_mutex_lock(&past->lock);
    vec_push(&past->logs, log);
    pthread_mutex_unlock(&past->lock);
    log->export = export_open(log->reader, &log->end, fault);
    return log->export;
}

bool past_read_log(Past *past, LogReading *log, Writer *out, Reply *refusal)
{
    if (!past_enter(past, refusal))
        return false;
    Fault fault = {0};
    bool read = (log->reader || open_log(past, log, &fault)) &&
                export_next(log->export, out, &fault) != READ_FAILED;
    past_leave(past);
    return read || refuse_for_fault(refusal, &fault);
}

/* With the lock held. */
static void close_log_at(Past *past, uint32_t index)
{
    LogReading *log = past->logs.at[index];
    if (log->export)
        export_close(log->export);
    store_close(log->reader);
    vec_remove(&past->logs, index);
}

void past_close_log(Past *past, LogReading *log)
{
    pthread_mutex_lock(&past->lock);
    for (uint32_t i = past->logs.count; i--;)
        if (past->logs.at[i] == log)
            close_log_at(past, i);
    pthread_mutex_unlock(&past->lock);
}

/* The end */

void past_end(Past *past, Lifecycle lifecycle)
{
    pthread_mutex_lock(&past->lock);
    past->lifecycle = lifecycle;
    pthread_mutex_unlock(&past->lock);
}

void past_close(Past *past)
{
    pthread_mutex_lock(&past->lock);
    while (past->readers)
        pthread_cond_wait(&past->left, &past->lock);
    close_replayers(past, 0);
    while (past->logs.count)
        close_log_at(past, 0);
    pthread_mutex_unlock(&past->lock);
}
