#include "server/runner/snapshots.h"
#include "server/runner/past.h"

static void answer_orders(RunnerState *state, const Fault *fault)
{
    for (Order *order; (order = orders_take(&state->in_snapshot));) {
        if (fault->kind)
            refuse_for_fault(&order->reply, fault);
        orders_append(&state->answered, order);
    }
}

static bool has_spare_processor(const Runner *runner)
{
    return activity_turns_running(runner->rounds) < processor_count();
}

/* Snapshots are rare while a world runs flat out. But the moments that are most asked for are the
 * latest, so an advance of over two weeks takes one as its last week begins. If a processor is
 * spare, it takes another as each further third of that week does. */
static bool may_wait_longer(const Runner *runner)
{
    const RunnerState *state = &runner->state;
    const Order *order = state->advances.first;
    if (!order)
        return state->clock.lag > 0;
    Fixed now = state->world->status.now, last_week = order->advance.until - 7 * DAY;
    if (order->advance.span <= 14 * DAY || now < last_week)
        return true;
    Fixed third_began = now - (now - last_week) % (7 * DAY / 3);
    return state->snapshot_t >= last_week &&
           (state->snapshot_t >= third_began || !has_spare_processor(runner));
}

/* With no processor to spare, a forked process takes its time from the worlds anyway, and costs
 * them more. So a world that takes only a tenth of a second to write does that itself. */
static bool is_better_in_place(const Runner *runner)
{
    enum { MOST_PEOPLE = 2000, MOST_STORED_BYTES = 4 << 20 };
    const RunnerState *state = &runner->state;
    return state->world->status.people <= MOST_PEOPLE &&
           journal_status(state->journal).snapshot_size <= MOST_STORED_BYTES &&
           !has_spare_processor(runner);
}

void snapshots_tend(Runner *runner, bool changed)
{
    RunnerState *state = &runner->state;
    if (state->in_snapshot.first || state->want_snapshot.first) {
        JournalStatus status = journal_status(state->journal);
        if (status.snapshotting || status.fault.kind)
            return;
        answer_orders(state, &status.snapshot_fault);
    }
    bool wanted = state->want_snapshot.first;
    bool flat_out = may_wait_longer(runner);
    if (!wanted && !(changed && journal_snapshot_due(state->journal, state->world, flat_out)))
        return;
    for (Order *order; (order = orders_take(&state->want_snapshot));) {
        order->summary = state->latest;
        orders_append(&state->in_snapshot, order);
    }
    state->snapshot_t = state->world->status.now;
    if (journal_snapshot(state->journal, state->world, !wanted && is_better_in_place(runner)))
        return;
    JournalStatus status = journal_status(state->journal);
    answer_orders(state, status.fault.kind ? &status.fault : &status.snapshot_fault);
}

void snapshots_give_up(RunnerState *state, Orders *orders)
{
    orders_move(orders, &state->in_snapshot);
    orders_move(orders, &state->want_snapshot);
}

bool runner_snapshots(Runner *runner, SnapshotList *list, Reply *refusal)
{
    Store *reader = past_open_reader(runner->past, refusal);
    if (!reader)
        return false;
    Fault fault = {0};
    Snapshots stored = {0};
    bool read = store_snapshots(reader, &stored, &fault);
    past_close_reader(runner->past, reader);
    list->count = 0;
    EACH (const SnapshotInfo, one, stored)
        vec_push(list, (Snapshot){one->id, one->at.t, one->at.inputs, one->at.events, one->rules,
                                  one->epoch, one->size});
    vec_free(&stored);
    return read || refuse_for_fault(refusal, &fault);
}
