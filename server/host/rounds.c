/* The world's thread. See hosted.h. */
#include "server/host/annals.h"
#include "server/host/changes.h"
#include "server/host/roles.h"
#include "server/host/snapshots.h"
#include "server/host/tokens.h"
#include "server/log.h"
#include "storage/clock.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEP_ITEMS = 256,      /* Of the world's queue, between looks at the real time. */
    UNCONFIRMED_LIMIT = 8, /* Rounds. With a slow disk, the world waits for it here. */
};
/* In seconds. When both want the thread, the world and its readers each get half. */
static const double SHORTEST_SLICE = 0.004, LONGEST_SLICE = 0.05, READING_SLICE = 0.004;
static const double SHORTEST_REST = 1;

Summary rounds_summary(const Hosted *hosted)
{
    const Running *running = &hosted->running;
    Summary summary = running->latest;
    summary.t = world_now(running->world);
    summary.inputs = world_input_count(running->world);
    summary.cursor = world_event_count(running->world);
    summary.people = world_population(running->world);
    summary.speed = running->clock.speed;
    summary.behind = clock_is_behind(&running->clock);
    summary.failing = false;
    summary.version += summary.t != running->latest.t || summary.inputs != running->latest.inputs;
    return summary;
}

/* Beginning, and beginning again */

static void wake_for_journal(void *context)
{
    Hosted *hosted = context;
    pthread_mutex_lock(&hosted->lock);
    hosted->journal_moved = true;
    pthread_mutex_unlock(&hosted->lock);
    hosted_wake(hosted);
}

static void log_notices(Hosted *hosted)
{
    char *notices = store_take_notices(hosted->running.store), *rest;
    for (char *line = notices ? strtok_r(notices, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        hosted_log(hosted, "%s", line);
    free(notices);
}

static void drop_world(Running *running)
{
    if (running->world)
        world_free(running->world);
    running->world = NULL;
}

bool rounds_begin(Hosted *hosted, Fault *fault)
{
    Running *running = &hosted->running;
    if (!running->world)
        running->world = store_resume(running->store, feed_sink(hosted->feed), fault);
    log_notices(hosted);
    StoreInfo info = {0};
    if (annals_catch_up(running, fault) && tokens_load(hosted, running->store, fault) &&
        store_info(running->store, &info, fault))
        running->journal = journal_open(running->store, wake_for_journal, hosted, fault);
    if (!running->journal) {
        drop_world(running);
        return false;
    }
    feed_flush(hosted->feed);
    clock_set(&running->clock, info.speed, world_now(running->world), seconds_now());
    running->ticket = 0;
    running->following = running->shared;
    running->latest = rounds_summary(hosted);
    running->latest.position = journal_status(running->journal).standing.at.groups;
    memcpy(running->latest.name, hosted->name, sizeof hosted->name);
    memcpy(running->latest.uid, info.uid, sizeof info.uid);
    memcpy(running->latest.parent.name, info.parent.name, sizeof info.parent.name);
    memcpy(running->latest.parent.uid, info.parent.uid, sizeof info.parent.uid);
    running->latest.parent.t = info.parent.t;
    running->latest.earliest = info.earliest;
    running->latest.rules = info.rules;
    running->latest.version++;
    running->latest.failing = running->fault.kind;
    hosted_publish(hosted, &running->latest);
    return true;
}

/* Rebuilding takes a replay, so a lasting fault is given at most a fifth of the thread's time. */
static void rebuild(Hosted *hosted)
{
    Running *running = &hosted->running;
    double began = seconds_now();
    Summary shown = hosted_summary(hosted);
    feed_rewind(hosted->feed, shown.cursor);
    Fault fault = {0};
    if (!rounds_begin(hosted, &fault)) {
        if (strcmp(fault.detail, running->fault.detail) != 0)
            log_event(LOG_ERROR, "rebuild_failed", hosted->name, "cannot be rebuilt: %s",
                      fault.detail);
        running->fault = fault;
        shown.failing = true;
        hosted_publish(hosted, &shown);
    }
    double now = seconds_now();
    running->rest_until = now + greater(SHORTEST_REST, 4 * (now - began));
}

static void refuse_orders(Hosted *hosted, Orders *orders)
{
    for (Order *order = orders->first; order; order = order->next)
        refuse_for_fault(&order->reply, &hosted->running.fault);
    hosted_return(hosted, orders);
}

/* What was not confirmed never happened. Its changes are refused, and its reads are done again. */
static void undo_rounds(Hosted *hosted)
{
    Running *running = &hosted->running;
    Orders changes = {0};
    EACH (Round, round, running->rounds)
        for (Order *order; (order = orders_take(&round->answered));)
            orders_append(order->kind == ORDER_READ ? &running->reads : &changes, order);
    running->rounds.count = 0;
    orders_move(&changes, &running->advances);
    snapshots_give_up(running, &changes);
    running->earlier = hosted_vitals(hosted);
    running->earlier.failed_commits++;
    Fault fault;
    journal_close(running->journal, &fault);
    running->journal = NULL;
    drop_world(running);
    Summary shown = hosted_summary(hosted);
    if (!shown.failing && running->fault.kind != FAULT_DIVERGED)
        log_event(LOG_ERROR, "commit_failed", hosted->name,
                  "a commit failed, so it takes no changes for now: %s", running->fault.detail);
    shown.failing = true;
    hosted_publish(hosted, &shown);
    refuse_orders(hosted, &changes);
}

/* Confirming */

static void note_vitals(Hosted *hosted, const JournalStatus *status)
{
    const Running *running = &hosted->running;
    Vitals vitals = running->earlier;
    vitals.lag_seconds = running->clock.lag;
    vitals.lost_seconds = running->clock.lost;
    vitals.commits += (double)status->commits;
    vitals.commit_seconds += status->commit_seconds;
    vitals.snapshots += (double)status->snapshots;
    vitals.snapshot_seconds += status->snapshot_seconds;
    pthread_mutex_lock(&hosted->lock);
    hosted->vitals = vitals;
    pthread_mutex_unlock(&hosted->lock);
}

static void log_changes_of_health(Hosted *hosted, const JournalStatus *status)
{
    Running *running = &hosted->running;
    if (status->confirmed && running->fault.kind) {
        log_event(LOG_INFO, "recovered", hosted->name, "commits work again");
        running->fault.kind = FAULT_NONE;
    }
    if (status->snapshot_fault.kind && !running->snapshots_fail)
        log_event(LOG_WARNING, "snapshot_failed", hosted->name,
                  "a snapshot failed, which loses nothing: %s", status->snapshot_fault.detail);
    if (!status->snapshotting)
        running->snapshots_fail = status->snapshot_fault.kind;
}

/* Shows the rounds that the journal has confirmed. False if it has failed. */
static bool confirm_rounds(Hosted *hosted)
{
    Running *running = &hosted->running;
    JournalStatus status = journal_status(running->journal);
    note_vitals(hosted, &status);
    log_changes_of_health(hosted, &status);
    uint32_t confirmed = 0;
    while (confirmed < running->rounds.count &&
           running->rounds.at[confirmed].ticket <= status.confirmed)
        confirmed++;
    /* Only the last is shown, since a cluster takes the position to mean all of its group. */
    if (confirmed) {
        Summary *summary = &running->rounds.at[confirmed - 1].summary;
        summary->position = status.standing.at.groups;
        hosted_publish(hosted, summary);
    }
    for (; confirmed; confirmed--) {
        hosted_return(hosted, &running->rounds.at[0].answered);
        vec_remove(&running->rounds, 0);
    }
    if (!status.fault.kind)
        return true;
    running->fault = status.fault;
    undo_rounds(hosted);
    return false;
}

/* A round */

static void run_slice(Hosted *hosted, double began)
{
    Running *running = &hosted->running;
    Fixed goal = running->advances.first ? running->advances.first->until
                                         : clock_target(&running->clock, began);
    Recorder recorder = annals_recorder(running);
    while (world_now(running->world) < goal &&
           !recorded_advance(recorder, running->world, goal, STEP_ITEMS)) {
        bool wanted = hosted->called || running->reads.first || running->answered.first;
        if (seconds_now() - began > (wanted ? SHORTEST_SLICE : LONGEST_SLICE))
            break;
    }
    bool was_losing = running->clock.lost > 0;
    clock_ticked(&running->clock, world_now(running->world), began, seconds_now());
    if (running->clock.lost > 0 && !was_losing)
        log_event(LOG_WARNING, "behind", hosted->name,
                  "cannot keep up with speed %.15g, and runs as fast as it can",
                  running->clock.speed);
}

/* False if there was nothing to. */
static bool submit(Hosted *hosted)
{
    Running *running = &hosted->running;
    Summary summary = rounds_summary(hosted);
    if (summary.version == running->latest.version && summary.speed == running->latest.speed &&
        !running->has_answers)
        return false;
    feed_flush(hosted->feed);
    running->ticket = journal_submit(running->journal, running->world, summary.speed);
    running->latest = summary;
    running->has_answers = false;
    return true;
}

static void render_reads(Running *running)
{
    double deadline = seconds_now() + READING_SLICE;
    for (Order *order; (order = orders_take(&running->reads));) {
        order->summary = running->latest;
        order->read(order, running->world);
        orders_append(&running->answered, order);
        if (seconds_now() > deadline)
            break;
    }
}

static void hold_round(Running *running)
{
    Round *last = running->rounds.count ? &running->rounds.at[running->rounds.count - 1] : NULL;
    if (!last || last->ticket != running->ticket) {
        last = vec_add(&running->rounds);
        *last = (Round){running->ticket, running->latest};
    }
    orders_move(&last->answered, &running->answered);
}

/* When there will be work even if nobody calls. */
static double next_work(const Running *running)
{
    if (running->rounds.count >= UNCONFIRMED_LIMIT)
        return INFINITY;
    if (!running->world)
        return running->rest_until;
    if (running->reads.first || running->advances.first)
        return 0;
    if (running->following)
        return INFINITY;
    return greater(running->rest_until,
                   clock_next_tick(&running->clock, world_next_due(running->world)));
}

/* False if the world was spoilt, and has been dropped. */
static bool apply_changes(Hosted *hosted, Orders *changes)
{
    Running *running = &hosted->running;
    for (Order *order; (order = orders_take(changes));) {
        if (order->kind != ORDER_ROLE) {
            changes_apply(hosted, order);
        } else if (!roles_apply(hosted, order)) {
            undo_rounds(hosted);
            running->rest_until = seconds_now() + SHORTEST_REST;
            orders_move(&running->answered, changes);
            refuse_orders(hosted, &running->answered);
            return false;
        }
    }
    return true;
}

static void run_round(Hosted *hosted, Orders *arrived)
{
    Running *running = &hosted->running;
    Orders changes = {0};
    bool for_clients = false;
    for (Order *order; (order = orders_take(arrived));) {
        for_clients |= order->kind != ORDER_READ && order->kind != ORDER_ROLE;
        orders_append(order->kind == ORDER_READ ? &running->reads : &changes, order);
    }
    if (!running->world && seconds_now() >= running->rest_until) {
        rebuild(hosted);
        running->rest_until = running->world ? 0 : running->rest_until;
    }
    double now = seconds_now();
    if (!running->world || now < running->rest_until)
        refuse_orders(hosted, &changes);
    if (!running->world) {
        refuse_orders(hosted, &running->reads);
        return;
    }
    /* Reads alone never move the clock, or each would spoil the cache for the rest. */
    bool ticks = now >= clock_next_tick(&running->clock, world_next_due(running->world));
    if (now < running->rest_until || running->following)
        clock_set(&running->clock, running->clock.speed, world_now(running->world), now);
    else if (ticks || for_clients || running->advances.first)
        run_slice(hosted, now);
    changes_finish_advances(hosted);
    if (!apply_changes(hosted, &changes))
        return;
    snapshots_tend(running, submit(hosted));
    render_reads(running);
    hold_round(running);
}

/* The thread */

/* Sleeps until there is something to do, and takes the orders if there is room for a round. */
static Fate await_work(Hosted *hosted, Orders *arrived)
{
    double when = next_work(&hosted->running);
    bool has_room = hosted->running.rounds.count < UNCONFIRMED_LIMIT;
    pthread_mutex_lock(&hosted->lock);
    while (hosted->fate == FATE_RUNNING && !hosted->journal_moved &&
           !(has_room && hosted->inbox.first) && seconds_now() < when)
        cond_wait_until(&hosted->wake, &hosted->lock, when);
    hosted->journal_moved = false;
    hosted->called = false;
    Fate fate = hosted->fate;
    if (has_room || fate != FATE_RUNNING)
        orders_move(arrived, &hosted->inbox);
    pthread_mutex_unlock(&hosted->lock);
    return fate;
}

static void finish(Hosted *hosted, Fate fate, Orders *unserved)
{
    Running *running = &hosted->running;
    Fault fault = {0};
    if (running->journal) {
        journal_wait(running->journal, running->ticket, &fault);
        confirm_rounds(hosted);
    }
    Summary last = hosted_summary(hosted);
    last.closed = true;
    last.withdrawn = fate == FATE_WITHDRAWN;
    hosted_publish(hosted, &last);
    orders_move(unserved, &running->reads);
    orders_move(unserved, &running->advances);
    snapshots_give_up(running, unserved);
    for (Order *order = unserved->first; order; order = order->next)
        refuse_for_fate(&order->reply, fate);
    hosted_return(hosted, unserved);
    if (!running->journal)
        return;
    bool clean = journal_close(running->journal, &fault);
    running->journal = NULL;
    if (fate == FATE_STOPPED && !(clean && store_rest(running->store, running->world, &fault)))
        log_event(LOG_WARNING, "snapshot_failed", hosted->name,
                  "stopped without a snapshot, which loses nothing: %s", fault.detail);
}

void *rounds_run(void *context)
{
    Hosted *hosted = context;
    Running *running = &hosted->running;
    clock_set(&running->clock, running->clock.speed, world_now(running->world), seconds_now());
    Orders arrived = {0};
    Fate fate;
    while ((fate = await_work(hosted, &arrived)) == FATE_RUNNING) {
        if (running->journal && !confirm_rounds(hosted))
            rebuild(hosted);
        if (running->rounds.count < UNCONFIRMED_LIMIT)
            run_round(hosted, &arrived);
        if (running->journal && !confirm_rounds(hosted))
            rebuild(hosted);
    }
    finish(hosted, fate, &arrived);
    return NULL;
}
