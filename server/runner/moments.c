#include "server/runner/moments.h"
#include "core/base/memory.h"
#include "server/runner/past.h"
#include "storage/base/clock.h"
#include <stdlib.h>

enum { SCRUBBERS = 2, STEP_ITEMS = 1000 };

typedef struct {
    Store *reader;
    Replayer *replayer;
    Fixed t; /* Where it is, or is going. NEVER if nowhere. */
    double used;
    bool busy;
} Scrubber;

struct Moments {
    pthread_mutex_t lock;
    pthread_cond_t freed;
    Scrubber scrubbers[SCRUBBERS];
};

static const Scrubber unused = {.t = NEVER};

Moments *moments_new(void)
{
    Moments *moments = mem_new(sizeof *moments);
    pthread_mutex_init(&moments->lock, NULL);
    pthread_cond_init(&moments->freed, NULL);
    for (int i = 0; i < SCRUBBERS; i++)
        moments->scrubbers[i] = unused;
    return moments;
}

void moments_tidy(Moments *moments, double seconds)
{
    for (Scrubber *one = moments->scrubbers; one < moments->scrubbers + SCRUBBERS; one++) {
        Scrubber idle = unused;
        pthread_mutex_lock(&moments->lock);
        if (!one->busy && seconds_now() - one->used >= seconds) {
            idle = *one;
            *one = unused;
        }
        pthread_mutex_unlock(&moments->lock);
        replayer_close(idle.replayer);
        store_close(idle.reader);
    }
}

void moments_free(Moments *moments)
{
    pthread_cond_destroy(&moments->freed);
    pthread_mutex_destroy(&moments->lock);
    free(moments);
}

/* Best is the nearest that has not passed `t`; then the one used longest ago. */
static bool is_fitter(const Scrubber *one, const Scrubber *other, Fixed t)
{
    if (one->t <= t && other->t <= t)
        return one->t > other->t;
    return one->t <= t || (other->t > t && one->used < other->used);
}

/* With the lock held. NULL to wait: all are busy, or one is on its way to just before `t`. */
static Scrubber *choose_scrubber(Moments *moments, Fixed t)
{
    Scrubber *best = NULL;
    for (Scrubber *one = moments->scrubbers; one < moments->scrubbers + SCRUBBERS; one++) {
        bool worth_waiting_for = one->t <= t && t - one->t <= DAY;
        if ((!one->busy || worth_waiting_for) && (!best || is_fitter(one, best, t)))
            best = one;
    }
    return best && !best->busy ? best : NULL;
}

static Scrubber *take_scrubber(Moments *moments, Fixed t)
{
    Scrubber *scrubber;
    pthread_mutex_lock(&moments->lock);
    while (!(scrubber = choose_scrubber(moments, t)))
        pthread_cond_wait(&moments->freed, &moments->lock);
    scrubber->busy = true;
    scrubber->t = t;
    pthread_mutex_unlock(&moments->lock);
    return scrubber;
}

static void return_scrubber(Moments *moments, Scrubber *scrubber, bool arrived)
{
    pthread_mutex_lock(&moments->lock);
    scrubber->busy = false;
    scrubber->used = seconds_now();
    scrubber->t = arrived ? scrubber->t : NEVER;
    pthread_cond_broadcast(&moments->freed);
    pthread_mutex_unlock(&moments->lock);
}

static ReplayResult replay_to(Past *past, Scrubber *scrubber, Fixed t, const Demand *demand,
                              Fault *fault)
{
    if (!scrubber->reader && !(scrubber->reader = store_open(past_path(past), STORE_READER, fault)))
        return REPLAY_FAILED;
    if (!scrubber->replayer)
        scrubber->replayer =
            replayer_open(store_history(scrubber->reader), (SimOptions){{.players = true}});
    if (!replayer_seek(scrubber->replayer, target_at_time(t), fault))
        return REPLAY_FAILED;
    ReplayResult result = REPLAY_PAUSED;
    while (result == REPLAY_PAUSED && past_lifecycle(past) == LIFECYCLE_RUNNING &&
           is_wanted(demand))
        result = replayer_run(scrubber->replayer, t, STEP_ITEMS, fault);
    return result;
}

static bool arrive(Past *past, Scrubber *scrubber, Fixed t, const Demand *demand, Reply *refusal)
{
    Fault fault = {0};
    ReplayResult result = replay_to(past, scrubber, t, demand, &fault);
    if (result == REPLAY_FAILED)
        return refuse_for_fault(refusal, &fault);
    if (result == REPLAY_PAUSED)
        return check_wanted(demand, refusal) && refuse_for_lifecycle(refusal, past_lifecycle(past));
    Fixed reached = replayer_world(scrubber->replayer)->status.now;
    return reached == t || refuse_moment(refusal, t, reached);
}

bool runner_revisit(Runner *runner, Fixed t, const Demand *demand,
                    void (*visit)(void *context, Sim *world), void *context, Reply *refusal)
{
    Past *past = runner->past;
    Fixed now = runner_summary(runner).t;
    if (t > now)
        return refuse_moment(refusal, t, now);
    if (!check_wanted(demand, refusal) || !past_enter(past, refusal))
        return false;
    Scrubber *scrubber = take_scrubber(past_moments(past), t);
    bool arrived = arrive(past, scrubber, t, demand, refusal);
    if (arrived)
        visit(context, replayer_world(scrubber->replayer));
    return_scrubber(past_moments(past), scrubber, arrived);
    past_leave(past);
    return arrived;
}

bool runner_epoch_end(Runner *runner, Fixed t, Fixed *end, Reply *refusal)
{
    SnapshotList snapshots = {0};
    bool read = runner_snapshots(runner, &snapshots, refusal);
    *end = NEVER;
    for (uint32_t i = snapshots.count; i-- > 1;)
        if (snapshots.at[i].t >= t && snapshots.at[i].rules != snapshots.at[i - 1].rules)
            *end = snapshots.at[i].t;
    vec_free(&snapshots);
    return read;
}

bool refuse_moment(Reply *refusal, Fixed t, Fixed bound)
{
    Errors errors = {0};
    refuse(&errors, PATH_KEY(NULL, "at"),
           t > bound ? "is still to come: the world is at minute %s"
                     : "is before the world began, at minute %s",
           time_text(bound).text);
    return problem_from_errors(refusal, &errors);
}
