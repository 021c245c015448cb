/* A world's beginning and end, and the ways in from other threads. */
#include "core/base/memory.h"
#include "server/process/log.h"
#include "server/runner/host_internal.h"
#include "server/runner/landmarks.h"
#include "server/runner/past.h"
#include "storage/base/clock.h"
#include "storage/database/integrity.h"
#include "storage/replay/resume.h"
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ORDERS_LIMIT = 4096 };

void orders_append(Orders *orders, Order *order)
{
    order->next = NULL;
    orders_move(orders, &(Orders){order, order});
}

Order *orders_take(Orders *orders)
{
    Order *order = orders->first;
    if (order)
        orders->first = order->next;
    return order;
}

void orders_move(Orders *to, Orders *from)
{
    if (!from->first)
        return;
    *(to->first ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    *from = (Orders){0};
}

void input_list_free(InputList *list)
{
    EACH (Input, input, list->inputs) {
        free(input->args);
        reply_free(&input->refusal);
    }
    vec_free(&list->inputs);
}

void reply_from(Reply *reply, const Sim *world, KithCode code)
{
    JsonText answer = sim_answer(world);
    put_bytes(reply_begin(reply, code == KITH_OK ? 200 : (int)code), answer.at, answer.size);
}

bool refuse_for_fault(Reply *refusal, const Fault *fault)
{
    int status = fault->kind == FAULT_DISK_FULL ? 507 : fault->kind == FAULT_GONE ? 410 : 503;
    return problem(refusal, status, "%s", fault->detail);
}

bool refuse_for_lifecycle(Reply *refusal, Lifecycle lifecycle)
{
    if (lifecycle == LIFECYCLE_REPLACED)
        return problem(refusal, 409, "another world has been loaded over this one");
    if (lifecycle == LIFECYCLE_WITHDRAWN)
        return problem(refusal, 503, "this node has put its copy of the world away");
    return lifecycle == LIFECYCLE_DELETED ? problem(refusal, 404, "the world has been deleted")
                                          : problem(refusal, 503, "the server is stopping");
}

void runner_log(const Runner *runner, const char *format, ...)
{
    Writer text = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&text, format, args);
    va_end(args);
    log_event(LOG_WARNING, "notice", runner->name, "%s", writer_text(&text));
    writer_free(&text);
}

void runner_report_lost_history(Runner *runner, const char *what)
{
    log_event(LOG_ERROR, "history_lost", runner->name, "has lost acknowledged history: %s", what);
    runner->history_lost++;
}

Runner *runner_new(Host *host, const char *name)
{
    Runner *runner = mem_new(sizeof *runner);
    runner->holders = 1;
    snprintf(runner->name, sizeof runner->name, "%s", name);
    runner->event_bytes = host->options.retention.event_bytes;
    runner->indexer = (Indexer){host->options.retention.index_window, PTHREAD_MUTEX_INITIALIZER};
    runner->host = host;
    runner->rounds = activity_new(host->rounds, rounds_turn, runner);
    runner->used_at = seconds_now();
    pthread_mutex_init(&runner->lock, NULL);
    return runner;
}

SimOptions runner_options(Runner *runner)
{
    RunnerState *state = &runner->state;
    state->landmark_tap = landmarks_tap(state);
    return (SimOptions){
        {.event_bytes = runner->event_bytes,
         .players = true,
         .logged = true,
         .players_on_demand = true,
         .event_bytes_a_person = runner->host->options.retention.event_bytes_a_person},
        &state->landmark_tap,
        runner->host->content};
}

Runner *runner_hold(Runner *runner)
{
    atomic_fetch_add(&runner->holders, 1);
    return runner;
}

static void put_away(RunnerState *state)
{
    Fault fault;
    if (state->journal)
        journal_close(state->journal, &fault);
    sim_close(state->world);
    store_close(state->store);
    vec_free(&state->rounds);
    fair_queue_free(&state->changes);
    fair_queue_free(&state->reads);
    landmarks_free(&state->early_landmarks);
    *state = (RunnerState){0};
}

void runner_release(Runner *runner)
{
    if (atomic_fetch_sub(&runner->holders, 1) > 1)
        return;
    put_away(&runner->state);
    past_free(runner->past);
    sim_close(runner->events);
    sim_close(runner->indexer.events);
    json_decref(runner->tokens);
    activity_free(runner->rounds);
    pthread_mutex_destroy(&runner->lock);
    free(runner);
}

static bool leave_cluster(Runner *runner, Fault *fault)
{
    ReplicaState replica_state;
    if (!store_replica_state(runner->state.store, &replica_state, fault))
        return false;
    if (replica_state.stream)
        runner_log(runner, "it was a cluster's copy, and goes on as a world of its own");
    return store_leave(runner->state.store, fault);
}

/* The loss is accepted only once what is left has replayed, so a world that cannot be served stays
 * untouched. */
static bool survive_loss(Runner *runner, Fault *fault)
{
    RunnerState *state = &runner->state;
    Fault loss = {0};
    if (!state->world && !store_find_loss(state->store, &loss, fault))
        return false;
    if (!loss.kind)
        return true;
    state->world = store_resume(state->store, runner_options(runner), fault);
    if (!state->world || !store_accept_loss(state->store, fault))
        return false;
    fault_set(&loss, loss.kind, "%s. It goes on from what is left, under a new uid", loss.detail);
    runner_report_lost_history(runner, loss.detail);
    return true;
}

bool runner_open(Runner *runner, Store *store, Sim *world, Fault *fault)
{
    runner->state.store = store;
    runner->state.world = world;
    runner->past = past_new(store_path(store));
    return survive_loss(runner, fault) && (runner->state.shared || leave_cluster(runner, fault)) &&
           rounds_begin(runner, fault);
}

void runner_start(Runner *runner)
{
    RunnerState *state = &runner->state;
    clock_set(&state->clock, state->clock.speed, state->world->status.now, seconds_now());
    runner->first_cursor = state->latest.cursor;
    runner->started = true;
    runner_wake(runner);
}

bool runner_retire(Runner *runner, Lifecycle lifecycle)
{
    pthread_mutex_lock(&runner->lock);
    bool settles = runner->lifecycle == LIFECYCLE_RUNNING;
    if (settles)
        runner->lifecycle = lifecycle;
    runner->called = true;
    pthread_mutex_unlock(&runner->lock);
    runner_wake(runner);
    if (settles)
        past_end(runner->past, lifecycle);
    return settles;
}

Store *runner_take_store(Runner *runner)
{
    if (runner->started)
        activity_join(runner->rounds);
    past_close(runner->past);
    Store *store = runner->state.store;
    runner->state.store = NULL;
    put_away(&runner->state);
    return store;
}

bool runner_close(Runner *runner, Fault *fault)
{
    Store *store = runner_take_store(runner);
    if (runner->lifecycle == LIFECYCLE_DELETED)
        return store_trash(store, fault);
    store_close(store);
    return true;
}

Summary runner_summary(Runner *runner)
{
    pthread_mutex_lock(&runner->lock);
    Summary summary = runner->summary;
    pthread_mutex_unlock(&runner->lock);
    return summary;
}

Vitals runner_vitals(Runner *runner)
{
    pthread_mutex_lock(&runner->lock);
    Vitals vitals = runner->vitals;
    vitals.orders = (double)runner->orders;
    vitals.history_lost = runner->history_lost;
    pthread_mutex_unlock(&runner->lock);
    return vitals;
}

void runner_share_events(Runner *runner)
{
    Sim *events = sim_reader(runner->state.world);
    pthread_mutex_lock(&runner->lock);
    Sim *old = runner->events;
    runner->events = events;
    pthread_mutex_unlock(&runner->lock);
    sim_close(old);
}

void runner_watch(Runner *runner, void (*changed)(void *context), void *context)
{
    pthread_mutex_lock(&runner->lock);
    runner->changed = changed;
    runner->context = context;
    pthread_mutex_unlock(&runner->lock);
}

static bool same_summary(const Summary *a, const Summary *b)
{
    return a->version == b->version && a->speed == b->speed && a->behind == b->behind &&
           a->failing == b->failing && a->closed == b->closed && a->position == b->position;
}

void runner_publish(Runner *runner, const Summary *summary)
{
    pthread_mutex_lock(&runner->lock);
    if (!same_summary(&runner->summary, summary)) {
        Leader leader = runner->summary.leader;
        runner->summary = *summary;
        runner->summary.leader = leader;
        if (runner->changed)
            runner->changed(runner->context);
    }
    pthread_mutex_unlock(&runner->lock);
}

void runner_set_leader(Runner *runner, Leader leader)
{
    pthread_mutex_lock(&runner->lock);
    Leader *known = &runner->summary.leader;
    bool differs = known->elsewhere != leader.elsewhere || strcmp(known->url, leader.url) != 0;
    *known = leader;
    if (differs && runner->changed)
        runner->changed(runner->context);
    pthread_mutex_unlock(&runner->lock);
}

void runner_queue(Runner *runner, Order *order)
{
    pthread_mutex_lock(&runner->lock);
    Lifecycle lifecycle = runner->lifecycle;
    /* A full world can still be paused, which empties a queue of advances, and revoke a token. */
    bool urgent = order->kind == ORDER_SPEED || order->kind == ORDER_TOKEN;
    /* A token's orders are bounded by its account, and take none of the admin's room. */
    bool by_token = account_is_token(order->account);
    bool fits = by_token || order->kind == ORDER_ROLE ||
                runner->orders - runner->token_orders < (urgent ? 2 * ORDERS_LIMIT : ORDERS_LIMIT);
    bool taken = lifecycle == LIFECYCLE_RUNNING && fits;
    if (taken) {
        orders_append(&runner->inbox, order);
        runner->orders++;
        runner->token_orders += by_token;
        runner->called = true;
    }
    pthread_mutex_unlock(&runner->lock);
    if (taken)
        return;
    if (lifecycle == LIFECYCLE_RUNNING)
        problem(&order->reply, 429, "%d requests are waiting for this world already", ORDERS_LIMIT);
    else
        refuse_for_lifecycle(&order->reply, lifecycle);
    mailbox_post(order->mailbox, &order->done);
}

void runner_wake(Runner *runner)
{
    if (runner->started)
        activity_wake(runner->rounds);
}

void runner_order(Runner *runner, Order *order)
{
    runner_queue(runner, order);
    runner_wake(runner);
}

static void do_nothing(Task *task)
{
    (void)task;
}

void runner_order_and_wait(Runner *runner, Order *order)
{
    order->mailbox = mailbox_new();
    order->done.run = do_nothing;
    runner_order(runner, order);
    while (poll(&(struct pollfd){mailbox_descriptor(order->mailbox), POLLIN}, 1, -1) < 1) {
    }
    mailbox_run(order->mailbox);
    mailbox_free(order->mailbox);
}

void runner_return(Runner *runner, Orders *orders)
{
    size_t count = 0, by_tokens = 0;
    for (const Order *order = orders->first; order; order = order->next) {
        count++;
        by_tokens += account_is_token(order->account);
    }
    pthread_mutex_lock(&runner->lock);
    runner->orders -= count;
    runner->token_orders -= by_tokens;
    pthread_mutex_unlock(&runner->lock);
    Tasks done = {0};
    for (Order *order; (order = orders_take(orders));) {
        tasks_append(&done, &order->done);
        if (!orders->first || orders->first->mailbox != order->mailbox)
            mailbox_post_all(order->mailbox, &done);
    }
}
