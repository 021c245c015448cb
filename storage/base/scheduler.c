/* Workers take turns from `ready`. One more thread, the timekeeper, moves sleepers there when they
 * are due, and starts the workers. */
#include "storage/base/scheduler.h"
#include "core/base/memory.h"
#include "core/base/number.h"
#include "core/base/vec.h"
#include "storage/base/clock.h"
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { SPARE_THREADS_LIMIT = 256 };
/* In seconds. The first is longer than any slice of a world: see note_stalls. */
static const double STALL_SECONDS = 0.1, LONGEST_TURN_SECONDS = 1, RETIRE_SECONDS = 10;

typedef enum { ACTIVITY_ASLEEP, ACTIVITY_READY, ACTIVITY_RUNNING, ACTIVITY_ENDED } ActivityState;

struct Activity {
    Scheduler *scheduler;
    ActivityTurn *turn;
    void (*once)(void *context); /* In place of `turn`, for scheduler_call. */
    void *context;
    ActivityState state;
    bool woken;  /* During its turn. */
    double used; /* Seconds of turns. */
    double rank; /* In its queue: when it is due, `used`, or when its turn began. */
    struct TurnProgress {
        clockid_t clock;    /* Its thread's processor time. */
        double began, seen; /* By that clock. */
        double moved_at;    /* When that clock was last seen to have moved. */
        bool stalled;
    } progress;
};

/* By rank, and then in order of arrival. */
typedef VEC(Activity *) ActivityQueue;

struct Scheduler {
    int threads;
    pthread_t timekeeper;
    atomic_bool crowded;

    pthread_mutex_t lock;
    pthread_cond_t work, alarm, ended;
    ActivityQueue sleeping, ready, running;
    int workers;
    pthread_t last_to_end; /* Each worker that ends joins the one before. */
    bool any_has_ended;
    int stalled;       /* Of the running. */
    double least_used; /* An activity that has slept cannot save up time from before this. */
    double alarm_at;   /* When the timekeeper next looks. */
    bool closing;
};

int processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

/* Queues. From here on, the lock is held. */

static uint32_t first_ranked_above(const ActivityQueue *queue, double rank)
{
    uint32_t low = 0, high = queue->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (queue->at[middle]->rank <= rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void queue_put(ActivityQueue *queue, Activity *activity, double rank)
{
    activity->rank = rank;
    uint32_t place = first_ranked_above(queue, rank);
    *(Activity **)vec_insert(queue, place) = activity;
}

static void queue_remove(ActivityQueue *queue, const Activity *activity)
{
    uint32_t place = first_ranked_above(queue, activity->rank) - 1;
    while (queue->at[place] != activity)
        place--;
    vec_remove(queue, place);
}

static void set_alarm(Scheduler *scheduler, double when)
{
    if (when >= scheduler->alarm_at)
        return;
    scheduler->alarm_at = when;
    pthread_cond_signal(&scheduler->alarm);
}

static void make_ready(Activity *activity)
{
    Scheduler *scheduler = activity->scheduler;
    activity->state = ACTIVITY_READY;
    activity->used = greater(activity->used, scheduler->least_used);
    queue_put(&scheduler->ready, activity, activity->used);
}

/* Workers */

/* A turn has stalled if it has computed for STALL_SECONDS, or been blocked for as long. One that is
 * slow only because the processors are busy is given much longer: more threads would
 * slow every turn further, until each activity had a thread and a turn's memory. */
static void note_stalls(Scheduler *scheduler, double now)
{
    scheduler->stalled = 0;
    EACH (Activity *, activity, scheduler->running) {
        struct TurnProgress *progress = &(*activity)->progress;
        double seen = seconds_by(progress->clock);
        if (seen > progress->seen)
            progress->moved_at = now;
        progress->seen = seen;
        progress->stalled = seen - progress->began >= STALL_SECONDS ||
                            now - progress->moved_at >= STALL_SECONDS ||
                            now - (*activity)->rank >= LONGEST_TURN_SECONDS;
        scheduler->stalled += progress->stalled;
    }
}

/* How many more turns may begin. */
static int free_places(const Scheduler *scheduler)
{
    return scheduler->threads - ((int)scheduler->running.count - scheduler->stalled);
}

/* Finds a worker for the first that is ready, which then does the same for the next. Returns
 * whether `work` is to be signalled. */
static bool dispatch(Scheduler *scheduler, double now)
{
    int places = free_places(scheduler);
    scheduler->crowded = (int)scheduler->ready.count > places;
    if (!scheduler->ready.count)
        return false;
    if (places > 0 && scheduler->workers > (int)scheduler->running.count)
        return true;
    set_alarm(scheduler, places > 0 ? now : now + STALL_SECONDS / 4);
    return false;
}

static void end_turn(Activity *activity, double next, double now)
{
    Scheduler *scheduler = activity->scheduler;
    activity->used += now - activity->rank;
    queue_remove(&scheduler->running, activity);
    scheduler->stalled -= activity->progress.stalled;
    if (activity->once) {
        free(activity);
    } else if (next == NO_MORE_TURNS) {
        activity->state = ACTIVITY_ENDED;
        pthread_cond_broadcast(&scheduler->ended);
    } else if (activity->woken || next <= now) {
        make_ready(activity);
    } else {
        activity->state = ACTIVITY_ASLEEP;
        activity->rank = next;
        if (!isinf(next))
            queue_put(&scheduler->sleeping, activity, next);
        set_alarm(scheduler, next);
    }
}

/* Returns the time at which the turn ended. */
static double run_turn(Scheduler *scheduler, double now)
{
    Activity *activity = scheduler->ready.at[0];
    vec_remove(&scheduler->ready, 0);
    scheduler->least_used = activity->used;
    activity->state = ACTIVITY_RUNNING;
    activity->woken = false;
    activity->progress = (struct TurnProgress){.began = seconds_by(CLOCK_THREAD_CPUTIME_ID)};
    pthread_getcpuclockid(pthread_self(), &activity->progress.clock);
    queue_put(&scheduler->running, activity, now);
    bool has_more = dispatch(scheduler, now);
    pthread_mutex_unlock(&scheduler->lock);
    if (has_more)
        pthread_cond_signal(&scheduler->work);
    double next = NO_MORE_TURNS;
    if (activity->once)
        activity->once(activity->context);
    else
        next = activity->turn(activity->context);
    pthread_mutex_lock(&scheduler->lock);
    now = seconds_now();
    end_turn(activity, next, now);
    return now;
}

static void *work(void *context)
{
    Scheduler *scheduler = context;
    pthread_mutex_lock(&scheduler->lock);
    for (double now = seconds_now(), worked = now;;) {
        if (scheduler->ready.count && free_places(scheduler) > 0) {
            worked = now = run_turn(scheduler, now);
            continue;
        }
        dispatch(scheduler, now);
        /* Only spares retire. The allocator gives a new thread another arena, and the memory that
         * was freed in the old thread's would lie unused. */
        double retires =
            scheduler->workers > scheduler->threads ? worked + RETIRE_SECONDS : INFINITY;
        if (scheduler->closing || now >= retires)
            break;
        cond_wait_until(&scheduler->work, &scheduler->lock, retires);
        now = seconds_now();
    }
    scheduler->workers--;
    pthread_t before = scheduler->last_to_end;
    bool joins = scheduler->any_has_ended;
    scheduler->last_to_end = pthread_self();
    scheduler->any_has_ended = true;
    pthread_cond_broadcast(&scheduler->ended);
    pthread_mutex_unlock(&scheduler->lock);
    if (joins)
        pthread_join(before, NULL);
    return NULL;
}

/* Only the timekeeper starts workers, because a thread inherits the priority of its maker. */
static void start_workers(Scheduler *scheduler)
{
    int wanted =
        (int)(scheduler->running.count + lesser(scheduler->ready.count, free_places(scheduler)));
    wanted = (int)lesser(wanted, scheduler->threads + SPARE_THREADS_LIMIT);
    pthread_t thread;
    while (scheduler->workers < wanted && pthread_create(&thread, NULL, work, scheduler) == 0)
        scheduler->workers++;
}

static void *keep_time(void *context)
{
    Scheduler *scheduler = context;
    ActivityQueue *sleeping = &scheduler->sleeping;
    pthread_mutex_lock(&scheduler->lock);
    while (!scheduler->closing || scheduler->ready.count) {
        double now = seconds_now();
        while (sleeping->count && sleeping->at[0]->rank <= now) {
            make_ready(sleeping->at[0]);
            vec_remove(sleeping, 0);
        }
        scheduler->alarm_at = sleeping->count ? sleeping->at[0]->rank : INFINITY;
        if (scheduler->ready.count)
            note_stalls(scheduler, now);
        start_workers(scheduler);
        if (dispatch(scheduler, now))
            pthread_cond_signal(&scheduler->work);
        /* If no worker could be started, it tries again after a pause. */
        if (scheduler->closing || scheduler->alarm_at <= now)
            scheduler->alarm_at = now + STALL_SECONDS / 4;
        cond_wait_until(&scheduler->alarm, &scheduler->lock, scheduler->alarm_at);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

/* These take the lock. */

Scheduler *scheduler_new(int threads)
{
    Scheduler *scheduler = mem_new(sizeof *scheduler);
    scheduler->threads = threads;
    pthread_mutex_init(&scheduler->lock, NULL);
    cond_init(&scheduler->work);
    cond_init(&scheduler->alarm);
    cond_init(&scheduler->ended);
    if (pthread_create(&scheduler->timekeeper, NULL, keep_time, scheduler) == 0)
        return scheduler;
    fputs("kith: the system would not give a thread\n", stderr);
    abort();
}

void scheduler_free(Scheduler *scheduler)
{
    if (!scheduler)
        return;
    pthread_mutex_lock(&scheduler->lock);
    scheduler->closing = true;
    pthread_cond_broadcast(&scheduler->work);
    pthread_cond_signal(&scheduler->alarm);
    pthread_mutex_unlock(&scheduler->lock);
    pthread_join(scheduler->timekeeper, NULL);
    pthread_mutex_lock(&scheduler->lock);
    while (scheduler->workers)
        pthread_cond_wait(&scheduler->ended, &scheduler->lock);
    pthread_mutex_unlock(&scheduler->lock);
    /* Libraries free what they keep for a thread as it ends, which must be before the process does.
     */
    if (scheduler->any_has_ended)
        pthread_join(scheduler->last_to_end, NULL);
    vec_free(&scheduler->sleeping);
    vec_free(&scheduler->ready);
    vec_free(&scheduler->running);
    pthread_cond_destroy(&scheduler->work);
    pthread_cond_destroy(&scheduler->alarm);
    pthread_cond_destroy(&scheduler->ended);
    pthread_mutex_destroy(&scheduler->lock);
    free(scheduler);
}

void scheduler_call(Scheduler *scheduler, void (*call)(void *context), void *context)
{
    Activity *activity = activity_new(scheduler, NULL, context);
    activity->once = call;
    activity_wake(activity);
}

Activity *activity_new(Scheduler *scheduler, ActivityTurn *turn, void *context)
{
    Activity *activity = mem_new(sizeof *activity);
    *activity = (Activity){scheduler, turn, .context = context, .rank = INFINITY};
    return activity;
}

void activity_wake(Activity *activity)
{
    Scheduler *scheduler = activity->scheduler;
    bool has_worker = false;
    pthread_mutex_lock(&scheduler->lock);
    activity->woken = true;
    if (activity->state == ACTIVITY_ASLEEP) {
        if (!isinf(activity->rank))
            queue_remove(&scheduler->sleeping, activity);
        make_ready(activity);
        has_worker = dispatch(scheduler, seconds_now());
    }
    pthread_mutex_unlock(&scheduler->lock);
    if (has_worker)
        pthread_cond_signal(&scheduler->work);
}

int activity_turns_running(const Activity *activity)
{
    Scheduler *scheduler = activity->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    int running = (int)scheduler->running.count;
    pthread_mutex_unlock(&scheduler->lock);
    return running;
}

bool activity_should_yield(const Activity *activity)
{
    return activity->scheduler->crowded;
}

void activity_join(Activity *activity)
{
    Scheduler *scheduler = activity->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    while (activity->state != ACTIVITY_ENDED)
        pthread_cond_wait(&scheduler->ended, &scheduler->lock);
    pthread_mutex_unlock(&scheduler->lock);
}

void activity_free(Activity *activity)
{
    free(activity);
}
