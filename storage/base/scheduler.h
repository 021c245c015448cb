/* Threads that many activities share, such as worlds or journals. An activity runs in turns, on one
 * thread at a time. Of those that are ready, the one that has used the least time goes next, so a
 * heavy one cannot starve the light.
 *
 * A turn may block. One that blocks or computes for long stops counting against the scheduler's
 * threads, and a spare thread serves the other activities meanwhile. Any thread may call these. */
#pragma once
#include <stdbool.h>

typedef struct Scheduler Scheduler;
typedef struct Activity Activity;

/* Gives the time, as of seconds_now, of the next turn if nobody wakes it sooner. That may be 0,
 * infinite, or NO_MORE_TURNS. */
typedef double ActivityTurn(void *context);
enum { NO_MORE_TURNS = -1 };

/* The processors that this process may use. */
int processor_count(void);

/* Threads start as they are needed, and spares end when they have long been idle. */
Scheduler *scheduler_new(int threads);
/* Waits for the calls of scheduler_call. Every activity must have ended. */
void scheduler_free(Scheduler *scheduler);
/* Calls `call` once, on one of the threads. */
void scheduler_call(Scheduler *scheduler, void (*call)(void *context), void *context);

/* It has no turn until it is woken. */
Activity *activity_new(Scheduler *scheduler, ActivityTurn *turn, void *context);
/* Makes sure that a turn begins after this call, unless the activity has ended. */
void activity_wake(Activity *activity);
/* Whether another activity is waiting for a thread, so that this turn should be short. Cheap. */
bool activity_should_yield(const Activity *activity);
/* How many of its scheduler's turns are under way, its own among them. */
int activity_turns_running(const Activity *activity);
/* Waits until a turn has given NO_MORE_TURNS. */
void activity_join(Activity *activity);
/* It must have ended, or never have been woken. NULL is allowed. */
void activity_free(Activity *activity);
