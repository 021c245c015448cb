#include "server/runner/past.h"
#include "core/base/memory.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <stdlib.h>

enum { RECALLERS = 3, RECALLED_BYTES = 8 << 20, STEP_ITEMS = 1000, STEPS_A_CALL = 8 };
static const double IDLE_SECONDS = 30;

typedef struct {
    Store *reader;
    Replayer *replayer;
    EventTap tap;
    int64_t dropped, reached; /* Its world has in memory the events between these. */
    double used;
    bool busy;
} Recaller;

struct Past {
    char *path;
    _Atomic Lifecycle lifecycle;

    pthread_mutex_t lock;
    pthread_cond_t left;
    int visitors;
    Recaller recallers[RECALLERS];
    VEC(LogReading *) logs;
    Moments *moments;
};

Past *past_new(const char *path)
{
    Past *past = mem_new(sizeof *past);
    past->path = mem_text(path);
    past->moments = moments_new();
    pthread_mutex_init(&past->lock, NULL);
    pthread_cond_init(&past->left, NULL);
    return past;
}

void past_free(Past *past)
{
    if (!past)
        return;
    vec_free(&past->logs);
    moments_free(past->moments);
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

Moments *past_moments(const Past *past)
{
    return past->moments;
}

bool past_enter(Past *past, Reply *refusal)
{
    pthread_mutex_lock(&past->lock);
    Lifecycle lifecycle = past->lifecycle;
    past->visitors += lifecycle == LIFECYCLE_RUNNING;
    pthread_mutex_unlock(&past->lock);
    return lifecycle == LIFECYCLE_RUNNING || (refusal && refuse_for_lifecycle(refusal, lifecycle));
}

void past_leave(Past *past)
{
    pthread_mutex_lock(&past->lock);
    past->visitors--;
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

/* Replayers */

static void empty_recaller(Recaller *recaller)
{
    replayer_close(recaller->replayer);
    store_close(recaller->reader);
    *recaller = (Recaller){0};
}

/* Best is one that has the event or has yet to come to it, and nearest; then an unused one; then
 * the one used longest ago. */
static double fitness(const Recaller *recaller, int64_t seq, double now)
{
    if (recaller->replayer && recaller->dropped < seq)
        return 1e15 - (double)(seq > recaller->reached ? seq - recaller->reached : 0);
    return now - recaller->used;
}

/* With the lock held. NULL if all are busy. */
static Recaller *choose_recaller(Past *past, int64_t seq)
{
    Recaller *best = NULL;
    double now = seconds_now();
    for (Recaller *one = past->recallers; one < past->recallers + RECALLERS; one++)
        if (!one->busy && (!best || fitness(one, seq, now) > fitness(best, seq, now)))
            best = one;
    return best;
}

static bool ready_replayer(Past *past, Recaller *recaller, Fault *fault)
{
    if (!recaller->reader && !(recaller->reader = store_open(past->path, STORE_READER, fault)))
        return false;
    SimOptions options = {{.event_bytes = RECALLED_BYTES, .players = true}, &recaller->tap};
    if (!recaller->replayer)
        recaller->replayer = replayer_open(store_history(recaller->reader), options);
    return replayer_seek(recaller->replayer, target_after_event(recaller->tap.query.after), fault);
}

static bool has_all(const EventTap *tap)
{
    return tap->stopped || tap->query.ended || tap->query.after >= tap->query.through;
}

/* What it has in memory is read first, which may be enough. */
static bool replay(Past *past, Recaller *recaller, Reply *refusal)
{
    EventTap *tap = &recaller->tap;
    int64_t from = tap->query.after;
    Sim *world = recaller->replayer ? replayer_world(recaller->replayer) : NULL;
    tap->stopped = world && sim_events(world, &tap->query) == KITH_MORE;
    if (has_all(tap))
        return true;
    Fault fault = {0};
    ReplayResult result = ready_replayer(past, recaller, &fault) ? REPLAY_PAUSED : REPLAY_FAILED;
    for (int steps = 0; result == REPLAY_PAUSED && !has_all(tap) && steps < STEPS_A_CALL; steps++)
        result = replayer_run(recaller->replayer, NEVER, STEP_ITEMS, &fault);
    if (has_all(tap) || result == REPLAY_PAUSED || tap->query.after > from)
        return true;
    if (result == REPLAY_FAILED)
        return refuse_for_fault(refusal, &fault);
    return problem(refusal, 503, "replaying the stored world does not lead to event %" PRId64,
                   from + 1);
}

static Recaller *take_recaller(Past *past, int64_t seq)
{
    Recaller *recaller;
    pthread_mutex_lock(&past->lock);
    while (!(recaller = choose_recaller(past, seq)))
        pthread_cond_wait(&past->left, &past->lock);
    recaller->busy = true;
    pthread_mutex_unlock(&past->lock);
    return recaller;
}

static void return_recaller(Past *past, Recaller *recaller)
{
    const Sim *world = recaller->replayer ? replayer_world(recaller->replayer) : NULL;
    pthread_mutex_lock(&past->lock);
    recaller->dropped = world ? world->status.events_dropped : 0;
    recaller->reached = world ? world->status.events : 0;
    recaller->used = seconds_now();
    recaller->busy = false;
    pthread_mutex_unlock(&past->lock);
}

KithCode runner_replay_events(Runner *runner, KithQuery *query, Reply *refusal)
{
    Past *past = runner->past;
    if (!past_enter(past, refusal))
        return (KithCode)refusal->status;
    Recaller *recaller = take_recaller(past, query->after + 1);
    recaller->tap = (EventTap){*query};
    bool replayed = replay(past, recaller, refusal), stopped = recaller->tap.stopped;
    *query = recaller->tap.query;
    return_recaller(past, recaller);
    past_leave(past);
    return !replayed ? (KithCode)refusal->status : stopped ? KITH_MORE : KITH_OK;
}

void past_tidy(Past *past)
{
    if (!past_enter(past, NULL))
        return;
    for (Recaller *recaller = past->recallers; recaller < past->recallers + RECALLERS; recaller++) {
        Recaller idle = {0};
        pthread_mutex_lock(&past->lock);
        if (!recaller->busy && seconds_now() - recaller->used > IDLE_SECONDS) {
            idle = *recaller;
            *recaller = (Recaller){0};
        }
        pthread_mutex_unlock(&past->lock);
        empty_recaller(&idle);
    }
    moments_tidy(past->moments, IDLE_SECONDS);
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
    while (past->visitors)
        pthread_cond_wait(&past->left, &past->lock);
    for (int i = 0; i < RECALLERS; i++)
        empty_recaller(&past->recallers[i]);
    moments_tidy(past->moments, 0);
    while (past->logs.count)
        close_log_at(past, 0);
    pthread_mutex_unlock(&past->lock);
}
