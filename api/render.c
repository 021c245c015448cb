#include "api/render.h"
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
    Asking *asking = &rendering->asking;
    if (rendering->at != PRESENT)
        return gather_all(&rendering->gathered, asking->site->hosted, &asking->order.reply) &&
               reply_begin(&asking->order.reply, 200);
    rendering->lacks_events =
        rendering->visits == 1 || !gather_recent(&rendering->gathered, asking->site->hosted);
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
    Rendering *rendering = HOLDER(order, Rendering, asking.order);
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
        api_offload(rendering->asking.site->api, POOL_QUICK, forget_events, NULL,
                    rendering->gathered.events);
    rendering->gathered = (Gathered){0};
    rendering->done(rendering);
}

static void visited(Asking *asking);

static void ask(Rendering *rendering, Site *site)
{
    rendering->visits++;
    rendering->asking.order.reply.status = 0;
    site_ask_at(site, rendering->at, &rendering->asking, visited);
}

static void replay_events(void *context)
{
    Rendering *rendering = context;
    gather_all(&rendering->gathered, rendering->asking.site->hosted,
               &rendering->asking.order.reply);
}

static void replayed_events(void *context)
{
    Rendering *rendering = context;
    if (is_problem(&rendering->asking.order.reply))
        finish(rendering);
    else
        ask(rendering, rendering->asking.site);
}

static void find_events(void *context)
{
    Rendering *rendering = context;
    rendering->lacks_events = !gather_recent(&rendering->gathered, rendering->asking.site->hosted);
}

static void found_events(void *context)
{
    Rendering *rendering = context;
    Site *site = rendering->asking.site;
    PoolKind pool = gathered_reads_landmarks(&rendering->gathered) ? POOL_QUICK : POOL_REPLAY;
    if (!rendering->lacks_events)
        ask(rendering, site);
    else if (api_has_room(site->api, pool, &rendering->asking.order.reply))
        api_offload(site->api, pool, replay_events, replayed_events, rendering);
    else
        finish(rendering);
}

static void visited(Asking *asking)
{
    Rendering *rendering = HOLDER(asking, Rendering, asking);
    Reply *reply = &asking->order.reply;
    if (rendering->lacks_events && rendering->visits == VISITS_LIMIT)
        problem(reply, 503, "the world is moving faster than this view's events can be gathered");
    if (rendering->lacks_events && !is_problem(reply))
        api_offload(asking->site->api, POOL_QUICK, find_events, found_events, rendering);
    else
        finish(rendering);
}

void rendering_start(Rendering *rendering, Site *site, void (*done)(Rendering *rendering))
{
    rendering->done = done;
    rendering->visits = 0;
    rendering->lacks_events = false;
    rendering->asking.order = (Order){.kind = ORDER_READ, .read = visit};
    ask(rendering, site);
}

void rendering_free(Rendering *rendering)
{
    json_decref(rendering->args);
    free(rendering->player);
}
