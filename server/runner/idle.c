/* Which open worlds are to be closed. */
#include "server/runner/host_internal.h"
#include "storage/base/clock.h"
#include <stdlib.h>

/* What an open world is reckoned to take, in bytes. */
enum { WORLD_BYTES = 2 << 20, PERSON_BYTES = 32 << 10, EVENT_BYTES = 128 };
/* For the sake of memory, a world that was used this lately is not closed. The time is short, so
 * that a client who goes through many worlds leaves few open. It is longer for a world that was
 * closed too soon before, so that one in steady use is not closed between its requests. */
static const double SHORTEST_IDLE_SECONDS = 0.1, RETURNING_SECONDS = 5;
/* For a guest in a cluster. A world that runs is costly to keep, and the keepers can serve it. */
static const double LONGEST_IDLE_RUNNING_SECONDS = 10;

/* A world that has lost history stays open, so that its metrics go on saying so. */
bool runner_is_idle(Runner *runner, int holders)
{
    pthread_mutex_lock(&runner->lock);
    ClosingRule rule = runner->closing;
    bool may =
        rule == CLOSE_AT_ANY_SPEED || (rule == CLOSE_IF_PAUSED && runner->summary.speed == 0);
    bool idle = may && runner->holders <= holders + (runner->changed != NULL) && !runner->orders &&
                runner->lifecycle == LIFECYCLE_RUNNING && !runner->summary.failing &&
                !runner->history_lost;
    pthread_mutex_unlock(&runner->lock);
    return idle;
}

static double reckoned_bytes(Runner *runner)
{
    Summary summary = runner_summary(runner);
    double events = (double)(summary.cursor - runner->first_cursor) * EVENT_BYTES;
    double people = summary.people;
    double room = greater((double)runner->event_bytes,
                          people * (double)runner->host->options.retention.event_bytes_a_person);
    return WORLD_BYTES + people * PERSON_BYTES + lesser(events, room);
}

typedef struct {
    Runner *runner;
    double used_at;
} IdleWorld;

static int latest_first(const void *a, const void *b)
{
    double first = ((const IdleWorld *)a)->used_at, second = ((const IdleWorld *)b)->used_at;
    return (first < second) - (first > second);
}

/* The world that was used last is spared the budget. Otherwise one that is larger than the budget
 * would be closed between any two requests. */
RunnerList host_overdue(Host *host, double now)
{
    const HostOptions *options = &host->options;
    VEC(IdleWorld) idle = {0};
    RunnerList overdue = {0};
    pthread_mutex_lock(&host->lock);
    host->crowded = false;
    EACH (Runner *, runner, host->worlds)
        if (runner_is_idle(*runner, 1 + options->shared))
            vec_push(&idle, (IdleWorld){*runner, (*runner)->used_at});
    if (idle.count)
        qsort(idle.at, idle.count, sizeof *idle.at, latest_first);
    size_t open = host->worlds.count - idle.count;
    double bytes = 0;
    EACH (const IdleWorld, world, idle) {
        double idle_seconds = now - world->used_at;
        bool running = runner_summary(world->runner).speed > 0;
        bytes += running ? 0 : reckoned_bytes(world->runner);
        bool over_budget =
            !running && bytes > options->idle_bytes && world != idle.at &&
            idle_seconds >= (world->runner->returned ? RETURNING_SECONDS : SHORTEST_IDLE_SECONDS);
        if (++open > options->most_open || over_budget || world->used_at == 0 ||
            idle_seconds >= options->idle_seconds ||
            (running && idle_seconds >= LONGEST_IDLE_RUNNING_SECONDS))
            vec_push(&overdue, runner_hold(world->runner));
    }
    pthread_mutex_unlock(&host->lock);
    vec_free(&idle);
    return overdue;
}

bool entry_closed_lately(const ManifestEntry *entry)
{
    return entry->closed_at > 0 && seconds_now() < entry->closed_at + RETURNING_SECONDS;
}

bool host_is_crowded(const Host *host)
{
    return host->crowded;
}

void runner_note_use(Runner *runner, double now)
{
    atomic_store_explicit(&runner->used_at, now, memory_order_relaxed);
}
