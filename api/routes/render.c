#include "api/routes/render.h"
#include <stdlib.h>

enum { VISITS_LIMIT = 5 };

static bool render_look(Rendering *rendering, const World *world, Writer *out, Errors *errors)
{
    put_object(out);
    put_fixed(put_key(out, "t"), world_now(world));
    if (!world_look(world, rendering->look, rendering->args, put_key(out, "result"), errors))
        return false;
    put_object_end(out);
    return true;
}

/* False if the view cannot be rendered on this visit: it lacks events, or has been refused. */
static bool find_events_now(Rendering *rendering)
{
    PendingOrder *pending = &rendering->pending;
    if (rendering->at != PRESENT)
        return gather_all(&rendering->gathered, pending->handle->runner, &pending->order.reply) &&
               reply_begin(&pending->order.reply, 200);
    rendering->lacks_events =
        rendering->visits == 1 || !gather_recent(&rendering->gathered, pending->handle->runner);
    return !rendering->lacks_events;
}

static bool render_view(Rendering *rendering, const World *world, Writer *out, Errors *errors)
{
    const View *view = rendering->view;
    if (view->span) {
        EventSpan span = {0};
        if (!world_view_span(world, view, rendering->args, &span, errors))
            return false;
        gathered_aim(&rendering->gathered, world, &span);
        if (!find_events_now(rendering))
            return true;
    }
    return world_view(world, view, rendering->args, rendering->gathered.events, out, errors);
}

static void visit(Order *order, const World *world)
{
    Rendering *rendering = HOLDER(order, Rendering, pending.order);
    /* What it saw on its last visit has been undone. */
    if (order->reply.status)
        gathered_free(&rendering->gathered);
    rendering->lacks_events = false;
    Errors errors = {0};
    Writer *out = reply_begin(&order->reply, 200);
    if ((rendering->player && !world_ask_as(world, rendering->player, &errors)) ||
        !(rendering->view ? render_view : render_look)(rendering, world, out, &errors))
        problem_from_errors(&order->reply, &errors);
    world_ask_freely(world);
}

static void forget_events(void *events)
{
    json_decref(events);
}

static void finish(Rendering *rendering)
{
    if (rendering->gathered.events)
        api_offload(rendering->pending.handle->api, POOL_QUICK, forget_events, NULL,
                    rendering->gathered.events);
    rendering->gathered = (Gathered){0};
    rendering->done(rendering);
}

static void visited(PendingOrder *pending);

static void ask(Rendering *rendering, WorldHandle *handle)
{
    rendering->visits++;
    rendering->pending.order.reply.status = 0;
    handle_ask_at(handle, rendering->at, &rendering->pending, visited);
}

static void replay_events(void *context)
{
    Rendering *rendering = context;
    gather_all(&rendering->gathered, rendering->pending.handle->runner,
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
        !gather_recent(&rendering->gathered, rendering->pending.handle->runner);
}

static void found_events(void *context)
{
    Rendering *rendering = context;
    WorldHandle *handle = rendering->pending.handle;
    PoolKind pool = gathered_reads_landmarks(&rendering->gathered) ? POOL_QUICK : POOL_REPLAY;
    if (!rendering->lacks_events)
        ask(rendering, handle);
    else if (api_has_room(handle->api, pool, &rendering->pending.order.reply))
        api_offload(handle->api, pool, replay_events, replayed_events, rendering);
    else
        finish(rendering);
}

static void visited(PendingOrder *pending)
{
    Rendering *rendering = HOLDER(pending, Rendering, pending);
    Reply *reply = &pending->order.reply;
    if (rendering->lacks_events && rendering->visits == VISITS_LIMIT)
        problem(reply, 503, "the world is moving faster than this view's events can be gathered");
    if (rendering->lacks_events && !is_problem(reply))
        api_offload(pending->handle->api, POOL_QUICK, find_events, found_events, rendering);
    else
        finish(rendering);
}

void rendering_start(Rendering *rendering, WorldHandle *handle, void (*done)(Rendering *rendering))
{
    rendering->done = done;
    rendering->visits = 0;
    rendering->lacks_events = false;
    rendering->pending.order = (Order){.kind = ORDER_READ, .read = visit};
    ask(rendering, handle);
}

void rendering_free(Rendering *rendering)
{
    json_decref(rendering->args);
    free(rendering->player);
}
