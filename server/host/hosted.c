/* A world's beginning and end, and the ways in from other threads. */
#include "server/host/hosted.h"
#include "core/base/memory.h"
#include "server/host/annals.h"
#include "server/host/past.h"
#include "server/log.h"
#include "storage/clock.h"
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

bool refuse_for_fault(Reply *refusal, const Fault *fault)
{
    int status = fault->kind == FAULT_DISK_FULL ? 507 : fault->kind == FAULT_GONE ? 410 : 503;
    return problem(refusal, status, "%s", fault->detail);
}

bool refuse_for_fate(Reply *refusal, Fate fate)
{
    if (fate == FATE_WITHDRAWN)
        return problem(refusal, 503, "this node has put its copy of the world away");
    return fate == FATE_DELETED ? problem(refusal, 404, "the world has been deleted")
                                : problem(refusal, 503, "the server is stopping");
}

void hosted_log(const Hosted *hosted, const char *format, ...)
{
    Writer text = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&text, format, args);
    va_end(args);
    log_event(LOG_WARNING, "notice", hosted->name, "%s", writer_text(&text));
    writer_free(&text);
}

Hosted *hosted_new(const char *name, size_t event_bytes)
{
    Hosted *hosted = mem_new(sizeof *hosted);
    hosted->holders = 1;
    snprintf(hosted->name, sizeof hosted->name, "%s", name);
    hosted->feed = feed_new(event_bytes);
    feed_pass_landmarks(hosted->feed, annals_sink(&hosted->running));
    pthread_mutex_init(&hosted->lock, NULL);
    cond_init(&hosted->wake);
    return hosted;
}

Hosted *hosted_hold(Hosted *hosted)
{
    atomic_fetch_add(&hosted->holders, 1);
    return hosted;
}

static void put_away(Running *running)
{
    Fault fault;
    if (running->journal)
        journal_close(running->journal, &fault);
    if (running->world)
        world_free(running->world);
    store_close(running->store);
    vec_free(&running->rounds);
    landmarks_free(&running->early_landmarks);
    *running = (Running){0};
}

void hosted_release(Hosted *hosted)
{
    if (atomic_fetch_sub(&hosted->holders, 1) > 1)
        return;
    put_away(&hosted->running);
    past_free(hosted->past);
    feed_free(hosted->feed);
    json_decref(hosted->tokens);
    pthread_cond_destroy(&hosted->wake);
    pthread_mutex_destroy(&hosted->lock);
    free(hosted);
}

static bool leave_cluster(Hosted *hosted, Fault *fault)
{
    Standing standing;
    if (!store_standing(hosted->running.store, &standing, fault))
        return false;
    if (standing.stream)
        hosted_log(hosted, "it was a cluster's copy, and goes on as a world of its own");
    return store_leave(hosted->running.store, fault);
}

bool hosted_open(Hosted *hosted, Store *store, World *world, Fault *fault)
{
    hosted->running.store = store;
    hosted->running.world = world;
    hosted->past = past_new(store_path(store));
    return (hosted->running.shared || leave_cluster(hosted, fault)) && rounds_begin(hosted, fault);
}

bool hosted_start(Hosted *hosted, Fault *fault)
{
    hosted->has_thread = pthread_create(&hosted->thread, NULL, rounds_run, hosted) == 0;
    return hosted->has_thread || fault_set(fault, FAULT_IO, "cannot start a thread");
}

bool hosted_retire(Hosted *hosted, Fate fate)
{
    pthread_mutex_lock(&hosted->lock);
    bool settles = hosted->fate == FATE_RUNNING;
    if (settles)
        hosted->fate = fate;
    hosted->called = true;
    pthread_cond_signal(&hosted->wake);
    pthread_mutex_unlock(&hosted->lock);
    if (settles)
        past_end(hosted->past, fate);
    return settles;
}

bool hosted_close(Hosted *hosted, Fault *fault)
{
    if (hosted->has_thread)
        pthread_join(hosted->thread, NULL);
    past_close(hosted->past);
    bool closed = true;
    if (hosted->fate == FATE_DELETED) {
        closed = store_trash(hosted->running.store, fault);
        hosted->running.store = NULL;
    }
    put_away(&hosted->running);
    return closed;
}

Summary hosted_summary(Hosted *hosted)
{
    pthread_mutex_lock(&hosted->lock);
    Summary summary = hosted->summary;
    pthread_mutex_unlock(&hosted->lock);
    return summary;
}

Vitals hosted_vitals(Hosted *hosted)
{
    pthread_mutex_lock(&hosted->lock);
    Vitals vitals = hosted->vitals;
    vitals.orders = (double)hosted->orders;
    pthread_mutex_unlock(&hosted->lock);
    return vitals;
}

Feed *hosted_feed(Hosted *hosted)
{
    return hosted->feed;
}

void hosted_watch(Hosted *hosted, void (*changed)(void *context), void *context)
{
    pthread_mutex_lock(&hosted->lock);
    hosted->changed = changed;
    hosted->context = context;
    pthread_mutex_unlock(&hosted->lock);
}

static bool same_summary(const Summary *a, const Summary *b)
{
    return a->version == b->version && a->speed == b->speed && a->behind == b->behind &&
           a->failing == b->failing && a->closed == b->closed && a->position == b->position;
}

void hosted_publish(Hosted *hosted, const Summary *summary)
{
    pthread_mutex_lock(&hosted->lock);
    if (!same_summary(&hosted->summary, summary)) {
        Leader leader = hosted->summary.leader;
        hosted->summary = *summary;
        hosted->summary.leader = leader;
        if (hosted->changed)
            hosted->changed(hosted->context);
    }
    pthread_mutex_unlock(&hosted->lock);
}

void hosted_set_leader(Hosted *hosted, Leader leader)
{
    pthread_mutex_lock(&hosted->lock);
    Leader *known = &hosted->summary.leader;
    bool differs = known->elsewhere != leader.elsewhere || strcmp(known->url, leader.url) != 0;
    *known = leader;
    if (differs && hosted->changed)
        hosted->changed(hosted->context);
    pthread_mutex_unlock(&hosted->lock);
}

void hosted_queue(Hosted *hosted, Order *order)
{
    pthread_mutex_lock(&hosted->lock);
    Fate fate = hosted->fate;
    /* A full world can still be paused, which is what empties a queue of advances. */
    size_t limit = order->kind == ORDER_SPEED ? 2 * ORDERS_LIMIT : ORDERS_LIMIT;
    bool taken = fate == FATE_RUNNING && (hosted->orders < limit || order->kind == ORDER_ROLE);
    if (taken) {
        orders_append(&hosted->inbox, order);
        hosted->orders++;
        hosted->called = true;
    }
    pthread_mutex_unlock(&hosted->lock);
    if (taken)
        return;
    if (fate == FATE_RUNNING)
        problem(&order->reply, 429, "%d requests are waiting for this world already", ORDERS_LIMIT);
    else
        refuse_for_fate(&order->reply, fate);
    mailbox_post(order->mailbox, &order->done);
}

void hosted_wake(Hosted *hosted)
{
    pthread_cond_signal(&hosted->wake);
}

void hosted_order(Hosted *hosted, Order *order)
{
    hosted_queue(hosted, order);
    hosted_wake(hosted);
}

void hosted_return(Hosted *hosted, Orders *orders)
{
    size_t count = 0;
    for (const Order *order = orders->first; order; order = order->next)
        count++;
    pthread_mutex_lock(&hosted->lock);
    hosted->orders -= count;
    pthread_mutex_unlock(&hosted->lock);
    Tasks done = {0};
    for (Order *order; (order = orders_take(orders));) {
        tasks_append(&done, &order->done);
        if (!orders->first || orders->first->mailbox != order->mailbox)
            mailbox_post_all(order->mailbox, &done);
    }
}
