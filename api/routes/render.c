#include "api/routes/render.h"
#include <stdlib.h>

enum { VISITS_LIMIT = 5 };

static KithCode ask_world(Rendering *rendering, Sim *world)
{
    if (rendering->look)
        return sim_look(world, rendering->player, rendering->look->name, rendering->args);
    if (rendering->view->span && !rendering->reader)
        rendering->reader = sim_reader(world);
    return sim_view(world, rendering->player, rendering->view->path, rendering->args,
                    rendering->reader);
}

static void close_reader(Rendering *rendering)
{
    sim_close(rendering->reader);
    rendering->reader = NULL;
}

static bool lies_under_earlier_rules(const Rendering *rendering)
{
    return !rendering->tried_earlier_rules &&
           rendering->until <= rendering->pending.order.summary.rules_since;
}

/* On a pool's thread, where it may wait for the events. */
static void render_at_once(void *context, Sim *world)
{
    Rendering *rendering = context;
    Reply *reply = &rendering->pending.order.reply;
    close_reader(rendering);
    KithCode code = ask_world(rendering, world);
    if (code == KITH_MORE && runner_gather(rendering->pending.handle->runner, rendering->reader,
                                           &rendering->demand, reply))
        code = ask_world(rendering, world);
    if (code != KITH_MORE)
        reply_from(reply, world, code);
    close_reader(rendering);
}

static void visit(Order *order, Sim *world)
{
    Rendering *rendering = HOLDER(order, Rendering, pending.order);
    KithCode code = ask_world(rendering, world);
    rendering->lacks_events = code == KITH_MORE;
    if (code != KITH_MORE) {
        reply_from(&order->reply, world, code);
        return;
    }
    reply_begin(&order->reply, 200);
    rendering->until = fixed(strtod(json_text_get(sim_answer(world), "until").at, NULL));
    if (rendering->at != PRESENT && !lies_under_earlier_rules(rendering)) {
        rendering->lacks_events = false;
        render_at_once(rendering, world);
    }
}

static void free_reader(void *reader)
{
    sim_close(reader);
}

static void finish(Rendering *rendering)
{
    if (rendering->reader)
        api_offload(rendering->pending.handle->api, NULL, POOL_QUICK, free_reader, NULL,
                    rendering->reader);
    rendering->reader = NULL;
    rendering->done(rendering);
}

static void visited(PendingOrder *pending);

static void ask(Rendering *rendering, WorldHandle *handle)
{
    rendering->visits++;
    rendering->pending.order.reply.status = 0;
    handle_ask_at(handle, rendering->at, &rendering->pending, visited);
}

static void offload(Rendering *rendering, PoolKind pool, void (*work)(void *), void (*then)(void *))
{
    Api *api = rendering->pending.handle->api;
    if (account_has_room(rendering->account, RESOURCE_JOBS, 1, &rendering->pending.order.reply))
        api_offload(api, rendering->account, pool, work, then, rendering);
    else
        finish(rendering);
}

/* Earlier rules */

static void render_under_earlier_rules(void *context)
{
    Rendering *rendering = context;
    Runner *runner = rendering->pending.handle->runner;
    Reply *reply = &rendering->pending.order.reply;
    Fixed end;
    if (runner_epoch_end(runner, rendering->until, &end, reply))
        runner_read_at(runner, end < rendering->at ? end : rendering->at, &rendering->demand,
                       render_at_once, rendering, reply);
}

/* The earlier engine may not know a person, or an argument, that the present one does. */
static void rendered_under_earlier_rules(void *context)
{
    Rendering *rendering = context;
    int status = rendering->pending.order.reply.status;
    rendering->tried_earlier_rules = true;
    if (status == KITH_REFUSED || status == KITH_NOT_FOUND || status == KITH_FORBIDDEN)
        ask(rendering, rendering->pending.handle);
    else
        finish(rendering);
}

/* Gathering */

static void replay_events(void *context)
{
    Rendering *rendering = context;
    runner_gather(rendering->pending.handle->runner, rendering->reader, &rendering->demand,
                  &rendering->pending.order.reply);
}

static void replayed_events(void *context)
{
    Rendering *rendering = context;
    if (is_problem(&rendering->pending.order.reply))
        finish(rendering);
    else
        ask(rendering, rendering->pending.handle);
}

static void find_events(void *context)
{
    Rendering *rendering = context;
    rendering->lacks_events =
        !runner_gather_quickly(rendering->pending.handle->runner, rendering->reader);
}

static void found_events(void *context)
{
    Rendering *rendering = context;
    if (rendering->lacks_events)
        offload(rendering, POOL_REPLAY, replay_events, replayed_events);
    else
        ask(rendering, rendering->pending.handle);
}

static void visited(PendingOrder *pending)
{
    Rendering *rendering = HOLDER(pending, Rendering, pending);
    Reply *reply = &pending->order.reply;
    if (rendering->lacks_events && rendering->visits == VISITS_LIMIT)
        problem(reply, 503, "the world is moving faster than this view's events can be gathered");
    if (!rendering->lacks_events || is_problem(reply))
        finish(rendering);
    else if (lies_under_earlier_rules(rendering))
        offload(rendering, POOL_MOMENTS, render_under_earlier_rules, rendered_under_earlier_rules);
    else
        offload(rendering, POOL_QUICK, find_events, found_events);
}

void rendering_start(Rendering *rendering, WorldHandle *handle, void (*done)(Rendering *rendering))
{
    rendering->done = done;
    rendering->visits = 0;
    rendering->lacks_events = rendering->tried_earlier_rules = false;
    rendering->pending.order = (Order){.kind = ORDER_READ,
                                       .read = visit,
                                       .account = rendering->account,
                                       .demand = &rendering->demand};
    ask(rendering, handle);
}

void rendering_free(Rendering *rendering)
{
    free(rendering->args);
    free(rendering->player);
}
