/* Reading a served world as it was at an earlier time. */
#include "server/runner/past.h"

enum { STEP_ITEMS = 1000 };

static ReplayResult replay_to(Past *past, ReplaySlot *slot, Fixed t, SimOptions options,
                              const Demand *demand, Fault *fault)
{
    if (!replay_slot_seek(slot, past_path(past), options, target_at_time(t), fault))
        return REPLAY_FAILED;
    ReplayResult result = REPLAY_PAUSED;
    while (result == REPLAY_PAUSED && past_lifecycle(past) == LIFECYCLE_RUNNING &&
           is_wanted(demand))
        result = replayer_run(slot->replayer, t, STEP_ITEMS, fault);
    return result;
}

/* Sets `span` to where the slot is. A replay that is given up keeps its progress for the next. */
static bool arrive(Past *past, ReplaySlot *slot, Fixed t, SimOptions options, const Demand *demand,
                   ReplaySpan *span, Reply *refusal)
{
    Fault fault = {0};
    ReplayResult result = replay_to(past, slot, t, options, demand, &fault);
    if (result == REPLAY_FAILED)
        return refuse_for_fault(refusal, &fault);
    const Sim *world = replayer_world(slot->replayer);
    if (world)
        *span = (ReplaySpan){world->status.now, world->status.now};
    if (result == REPLAY_PAUSED)
        return check_wanted(demand, refusal) && refuse_for_lifecycle(refusal, past_lifecycle(past));
    return span->last == t || refuse_moment(refusal, t, span->last);
}

/* past_enter, for a moment that has come. */
static bool enter_at(Runner *runner, Fixed t, Reply *refusal)
{
    Fixed now = runner_summary(runner).t;
    return t > now ? refuse_moment(refusal, t, now) : past_enter(runner->past, refusal);
}

bool runner_read_at(Runner *runner, Fixed t, const Demand *demand,
                    void (*visit)(void *context, Sim *world), void *context, Reply *refusal)
{
    Past *past = runner->past;
    if (!check_wanted(demand, refusal) || !enter_at(runner, t, refusal))
        return false;
    ReplaySlot *slot = replay_cache_take(past_moment_replays(past), t);
    ReplaySpan span = NO_REPLAY_SPAN;
    bool arrived = arrive(past, slot, t, (SimOptions){{.players = true}}, demand, &span, refusal);
    if (arrived)
        visit(context, replayer_world(slot->replayer));
    replay_cache_return(past_moment_replays(past), slot, span);
    past_leave(past);
    return arrived;
}

Sim *runner_replay_to(Runner *runner, Fixed t, SimOptions options, Reply *refusal)
{
    if (!enter_at(runner, t, refusal))
        return NULL;
    ReplaySlot slot = {0};
    ReplaySpan span = NO_REPLAY_SPAN;
    Sim *world = NULL;
    if (arrive(runner->past, &slot, t, options, NULL, &span, refusal))
        world = replayer_finish(slot.replayer);
    else
        replayer_close(slot.replayer);
    store_close(slot.reader);
    past_leave(runner->past);
    return world;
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
