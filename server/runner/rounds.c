/* The world's thread. See internal.h. */
#include "server/process/log.h"
#include "server/runner/changes.h"
#include "server/runner/host_internal.h"
#include "server/runner/landmarks.h"
#include "server/runner/roles.h"
#include "server/runner/snapshots.h"
#include "server/runner/tokens.h"
#include "storage/base/clock.h"
#include "storage/replay/resume.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEP_ITEMS = 256,        /* Of the world's queue, between looks at the real time. */
    UNCONFIRMED_LIMIT = 8,   /* Rounds. With a slow disk, the world waits for it here. */
    TOKEN_WORK_SLICE = 1000, /* Tokens' work that ends a round's changes, or its reads. */
};
/* In seconds. When both want the thread, the world and its readers each get half. */
static const double SHORTEST_SLICE = 0.004, LONGEST_SLICE = 0.05, READING_SLICE = 0.004;
static const double SHORTEST_REST = 1;

Summary rounds_summary(const Runner *runner)
{
    const RunnerState *state = &runner->state;
    Summary summary = state->latest;
    summary.t = state->world->status.now;
    summary.inputs = state->world->status.inputs;
    summary.cursor = state->world->status.events;
    summary.people = (uint32_t)state->world->status.people;
    summary.speed = state->clock.speed;
    summary.behind = clock_is_behind(&state->clock);
    summary.failing = false;
    summary.version += summary.t != state->latest.t || summary.inputs != state->latest.inputs;
    return summary;
}

/* Taking turns */

static void enqueue(RunnerState *state, Order *order)
{
    fair_queue_put(order->kind == ORDER_READ ? &state->reads : &state->changes, order->account,
                   &order->done);
}

/* NULL if the queue is empty. */
static Order *dequeue(FairQueue *queue)
{
    Task *task = fair_queue_take(queue, NULL, NULL);
    return task ? HOLDER(task, Order, done) : NULL;
}

static void dequeue_all(FairQueue *queue, Orders *orders)
{
    for (Order *order; (order = dequeue(queue));)
        orders_append(orders, order);
}

/* Returns how much of the work counts towards TOKEN_WORK_SLICE. */
static int64_t end_turn(FairQueue *queue, const Order *order, int64_t work)
{
    fair_queue_charge(queue, order->account, work);
    return account_is_token(order->account) ? work : 0;
}

static void alert(const Runner *runner)
{
    if (runner->alert.call)
        runner->alert.call(runner->alert.context);
}

/* Beginning, and beginning again */

static void wake_for_journal(void *context)
{
    runner_wake(context);
}

static void log_notices(Runner *runner)
{
    char *notices = store_take_notices(runner->state.store), *rest;
    for (char *line = notices ? strtok_r(notices, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        runner_log(runner, "%s", line);
    free(notices);
}

static void drop_world(RunnerState *state)
{
    sim_close(state->world);
    state->world = NULL;
}

bool rounds_begin(Runner *runner, Fault *fault)
{
    RunnerState *state = &runner->state;
    if (!state->world)
        state->world = store_resume(state->store, runner_options(runner), fault);
    log_notices(runner);
    StoreInfo info = {0};
    if (landmarks_catch_up(state, fault) && tokens_load(runner, state->store, fault) &&
        store_info(state->store, &info, fault))
        state->journal =
            journal_open(state->store, runner->host->commits, wake_for_journal, runner, fault);
    if (!state->journal) {
        drop_world(state);
        return false;
    }
    host_offer_content(runner->host, state->world);
    runner_share_events(runner);
    indexer_attach(&runner->indexer, state->journal, state->world);
    clock_set(&state->clock, info.speed, state->world->status.now, seconds_now());
    state->ticket = 0;
    state->following = state->shared;
    state->latest = rounds_summary(runner);
    state->latest.position = journal_status(state->journal).replica_state.at.groups;
    memcpy(state->latest.name, runner->name, sizeof runner->name);
    memcpy(state->latest.uid, info.uid, sizeof info.uid);
    memcpy(state->latest.parent.name, info.parent.name, sizeof info.parent.name);
    memcpy(state->latest.parent.uid, info.parent.uid, sizeof info.parent.uid);
    state->latest.parent.t = info.parent.t;
    state->latest.earliest = info.earliest;
    state->latest.rules_since = info.rules_since;
    state->latest.rules = info.rules;
    state->latest.version++;
    state->latest.failing = state->fault.kind;
    runner_publish(runner, &state->latest);
    return true;
}

/* Rebuilding takes a replay, so a lasting fault is given at most a fifth of the thread's time. */
static void rebuild(Runner *runner)
{
    RunnerState *state = &runner->state;
    double began = seconds_now();
    Summary shown = runner_summary(runner);
    Fault fault = {0};
    if (!rounds_begin(runner, &fault)) {
        if (strcmp(fault.detail, state->fault.detail) != 0)
            log_event(LOG_ERROR, "rebuild_failed", runner->name, "cannot be rebuilt: %s",
                      fault.detail);
        state->fault = fault;
        shown.failing = true;
        runner_publish(runner, &shown);
    }
    double now = seconds_now();
    state->rest_until = now + greater(SHORTEST_REST, 4 * (now - began));
}

static void refuse_orders(Runner *runner, Orders *orders)
{
    for (Order *order = orders->first; order; order = order->next)
        refuse_for_fault(&order->reply, &runner->state.fault);
    runner_return(runner, orders);
}

static void refuse_queue(Runner *runner, FairQueue *queue)
{
    Orders orders = {0};
    dequeue_all(queue, &orders);
    refuse_orders(runner, &orders);
}

/* What was not confirmed never happened. Its changes are refused, and its reads are done again. */
static void undo_rounds(Runner *runner)
{
    RunnerState *state = &runner->state;
    Orders changes = {0};
    EACH (Round, round, state->rounds)
        for (Order *order; (order = orders_take(&round->answered));) {
            if (order->kind == ORDER_READ)
                enqueue(state, order);
            else
                orders_append(&changes, order);
        }
    state->rounds.count = 0;
    orders_move(&changes, &state->advances);
    snapshots_give_up(state, &changes);
    state->earlier = runner_vitals(runner);
    state->earlier.failed_commits++;
    Fault fault;
    journal_close(state->journal, &fault);
    state->journal = NULL;
    drop_world(state);
    Summary shown = runner_summary(runner);
    if (!shown.failing && state->fault.kind != FAULT_DIVERGED)
        log_event(LOG_ERROR, "commit_failed", runner->name,
                  "a commit failed, so it takes no changes for now: %s", state->fault.detail);
    shown.failing = true;
    runner_publish(runner, &shown);
    refuse_orders(runner, &changes);
    alert(runner);
}

/* Confirming */

static void note_vitals(Runner *runner, const JournalStatus *status)
{
    const RunnerState *state = &runner->state;
    Vitals vitals = state->earlier;
    vitals.lag_seconds = state->clock.lag;
    vitals.lost_seconds = state->clock.lost;
    vitals.commits += (double)status->commits;
    vitals.commit_seconds += status->commit_seconds;
    vitals.snapshots += (double)status->snapshots;
    vitals.snapshot_seconds += status->snapshot_seconds;
    pthread_mutex_lock(&runner->lock);
    bool has_new_snapshot = vitals.snapshots > runner->vitals.snapshots;
    runner->vitals = vitals;
    pthread_mutex_unlock(&runner->lock);
    if (has_new_snapshot)
        alert(runner);
}

static void log_changes_of_health(Runner *runner, const JournalStatus *status)
{
    RunnerState *state = &runner->state;
    if (status->confirmed && state->fault.kind) {
        log_event(LOG_INFO, "recovered", runner->name, "commits work again");
        state->fault.kind = FAULT_NONE;
    }
    if (status->snapshot_fault.kind && !state->snapshots_fail)
        log_event(LOG_WARNING, "snapshot_failed", runner->name,
                  "a snapshot failed, which loses nothing: %s", status->snapshot_fault.detail);
    if (!status->snapshotting)
        state->snapshots_fail = status->snapshot_fault.kind;
}

/* Shows the rounds that the journal has confirmed. False if it has failed. */
static bool confirm_rounds(Runner *runner)
{
    RunnerState *state = &runner->state;
    JournalStatus status = journal_status(state->journal);
    note_vitals(runner, &status);
    log_changes_of_health(runner, &status);
    uint32_t confirmed = 0;
    while (confirmed < state->rounds.count &&
           state->rounds.at[confirmed].ticket <= status.confirmed)
        confirmed++;
    /* Only the last is shown, since a cluster takes the position to mean all of its group. */
    if (confirmed) {
        Summary *summary = &state->rounds.at[confirmed - 1].summary;
        summary->position = status.replica_state.at.groups;
        runner_publish(runner, summary);
    }
    for (; confirmed; confirmed--) {
        runner_return(runner, &state->rounds.at[0].answered);
        vec_remove(&state->rounds, 0);
    }
    if (!status.fault.kind)
        return true;
    state->fault = status.fault;
    undo_rounds(runner);
    return false;
}

/* A round */

static void run_slice(Runner *runner, double began)
{
    RunnerState *state = &runner->state;
    Fixed goal = state->advances.first ? state->advances.first->advance.until
                                       : clock_target(&state->clock, began);
    Recorder recorder = landmarks_recorder(state);
    while (state->world->status.now < goal &&
           !recorded_advance(recorder, state->world, goal, STEP_ITEMS)) {
        bool wanted = runner->called || state->changes.count || state->reads.count ||
                      state->answered.first || activity_should_yield(runner->rounds);
        if (seconds_now() - began > (wanted ? SHORTEST_SLICE : LONGEST_SLICE))
            break;
    }
    bool was_losing = state->clock.lost > 0;
    clock_ticked(&state->clock, state->world->status.now, began, seconds_now());
    if (state->clock.lost > 0 && !was_losing)
        log_event(LOG_WARNING, "behind", runner->name,
                  "cannot keep up with speed %.15g, and runs as fast as it can",
                  state->clock.speed);
}

/* Hands the round to the journal. Returns false if it changed nothing. */
static bool submit(Runner *runner)
{
    RunnerState *state = &runner->state;
    Summary summary = rounds_summary(runner);
    if (summary.version == state->latest.version && summary.speed == state->latest.speed &&
        !state->has_answers)
        return false;
    state->ticket = journal_submit(state->journal, state->world, summary.speed);
    state->latest = summary;
    state->has_answers = false;
    return true;
}

static int64_t thread_microseconds(void)
{
    return (int64_t)(seconds_by(CLOCK_THREAD_CPUTIME_ID) * 1e6);
}

/* Returns the work done. A read may do what the core does not count, such as fork for a download,
 * so a token pays at least for the processor time that it took. */
static int64_t render_read(RunnerState *state, Order *order, double now)
{
    order->summary = state->latest;
    if (!check_wanted(order->demand, &order->reply) ||
        !account_may_work(order->account, now, &order->reply))
        return 0;
    bool timed = account_is_token(order->account);
    int64_t before = state->world->status.work, began = timed ? thread_microseconds() : 0;
    order->read(order, state->world);
    int64_t counted = state->world->status.work - before;
    int64_t taken = timed ? thread_microseconds() - began : 0;
    int64_t work = counted > taken ? counted : taken;
    account_charge_work(order->account, work - FREE_WORK, now);
    return work;
}

static void render_reads(RunnerState *state)
{
    double now = seconds_now(), deadline = now + READING_SLICE;
    int64_t token_work = 0;
    for (Order *order;
         now <= deadline && token_work < TOKEN_WORK_SLICE && (order = dequeue(&state->reads));) {
        token_work += end_turn(&state->reads, order, render_read(state, order, now));
        orders_append(&state->answered, order);
        now = seconds_now();
    }
}

static void hold_round(RunnerState *state)
{
    Round *last = state->rounds.count ? &state->rounds.at[state->rounds.count - 1] : NULL;
    if (!last || last->ticket != state->ticket) {
        last = vec_add(&state->rounds);
        *last = (Round){state->ticket, state->latest};
    }
    orders_move(&last->answered, &state->answered);
}

/* When there will be work even if nobody calls. */
static double next_work(const RunnerState *state)
{
    if (state->rounds.count >= UNCONFIRMED_LIMIT)
        return INFINITY;
    if (!state->world)
        return state->rest_until;
    if (state->changes.count || state->reads.count || state->advances.first)
        return 0;
    if (state->following)
        return INFINITY;
    return greater(state->rest_until,
                   clock_next_tick(&state->clock, state->world->status.next_due));
}

/* False if the world was spoilt, and has been dropped. */
static bool apply_changes(Runner *runner)
{
    RunnerState *state = &runner->state;
    int64_t token_work = 0;
    for (Order *order; token_work < TOKEN_WORK_SLICE && (order = dequeue(&state->changes));) {
        if (order->kind != ORDER_ROLE) {
            int64_t before = state->world->status.work;
            changes_apply(runner, order);
            token_work += end_turn(&state->changes, order, state->world->status.work - before);
        } else if (!roles_apply(runner, order)) {
            undo_rounds(runner);
            state->rest_until = seconds_now() + SHORTEST_REST;
            dequeue_all(&state->changes, &state->answered);
            refuse_orders(runner, &state->answered);
            return false;
        }
    }
    return true;
}

static void run_round(Runner *runner, Orders *arrived)
{
    RunnerState *state = &runner->state;
    bool for_clients = false;
    for (Order *order; (order = orders_take(arrived));) {
        for_clients |= order->kind != ORDER_READ && order->kind != ORDER_ROLE;
        enqueue(state, order);
    }
    if (!state->world && seconds_now() >= state->rest_until) {
        rebuild(runner);
        state->rest_until = state->world ? 0 : state->rest_until;
    }
    double now = seconds_now();
    if (!state->world || now < state->rest_until)
        refuse_queue(runner, &state->changes);
    if (!state->world) {
        refuse_queue(runner, &state->reads);
        return;
    }
    /* Reads alone never move the clock, or each would spoil the cache for the rest. */
    bool ticks = now >= clock_next_tick(&state->clock, state->world->status.next_due);
    if (now < state->rest_until || state->following)
        clock_set(&state->clock, state->clock.speed, state->world->status.now, now);
    else if (ticks || for_clients || state->advances.first)
        run_slice(runner, now);
    changes_finish_advances(runner);
    if (!apply_changes(runner))
        return;
    snapshots_tend(runner, submit(runner));
    render_reads(state);
    hold_round(state);
}

/* A turn */

/* Takes the orders, if there is room for a round. */
static Lifecycle take_orders(Runner *runner, Orders *arrived)
{
    bool has_room = runner->state.rounds.count < UNCONFIRMED_LIMIT;
    pthread_mutex_lock(&runner->lock);
    runner->called = false;
    Lifecycle lifecycle = runner->lifecycle;
    if (has_room || lifecycle != LIFECYCLE_RUNNING)
        orders_move(arrived, &runner->inbox);
    pthread_mutex_unlock(&runner->lock);
    return lifecycle;
}

static void finish(Runner *runner, Lifecycle lifecycle, Orders *unserved)
{
    RunnerState *state = &runner->state;
    Fault fault = {0};
    if (state->journal) {
        journal_wait(state->journal, state->ticket, &fault);
        confirm_rounds(runner);
    }
    Summary last = runner_summary(runner);
    last.closed = true;
    last.replaced = lifecycle == LIFECYCLE_REPLACED;
    last.withdrawn = lifecycle == LIFECYCLE_WITHDRAWN;
    runner_publish(runner, &last);
    dequeue_all(&state->changes, unserved);
    dequeue_all(&state->reads, unserved);
    orders_move(unserved, &state->advances);
    snapshots_give_up(state, unserved);
    for (Order *order = unserved->first; order; order = order->next)
        refuse_for_lifecycle(&order->reply, lifecycle);
    runner_return(runner, unserved);
    if (!state->journal)
        return;
    bool unchanged = journal_is_unchanged(state->journal);
    bool clean = journal_close(state->journal, &fault);
    state->journal = NULL;
    if (lifecycle == LIFECYCLE_STOPPED && !unchanged &&
        !(clean && store_final_snapshot(state->store, state->world, &fault)))
        log_event(LOG_WARNING, "snapshot_failed", runner->name,
                  "stopped without a snapshot, which loses nothing: %s", fault.detail);
}

double rounds_turn(void *context)
{
    Runner *runner = context;
    RunnerState *state = &runner->state;
    Orders arrived = {0};
    if (state->journal && !confirm_rounds(runner))
        rebuild(runner);
    Lifecycle lifecycle = take_orders(runner, &arrived);
    if (lifecycle != LIFECYCLE_RUNNING) {
        finish(runner, lifecycle, &arrived);
        return NO_MORE_TURNS;
    }
    /* With no room, the journal's next confirmation brings another turn. */
    if (state->rounds.count >= UNCONFIRMED_LIMIT)
        return INFINITY;
    run_round(runner, &arrived);
    if (state->journal && !confirm_rounds(runner))
        rebuild(runner);
    return next_work(state);
}
