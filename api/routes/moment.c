#include "api/routes/moment.h"
#include "api/http/respond.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

static const double PATIENCE_SECONDS = 5, KEPT_SECONDS = 60;

static const Field dated_fields[] = {
    {FIELD("at", Request, at, KIND_FIXED), .flags = SPARSE,
     .doc = "Gives the world as it was at this game minute, after all inputs at it. If getting "
            "there takes over five seconds, the answer is 503 and the work goes on: ask again."},
};
const Type dated_type = {TYPE(Request, dated_fields)};

typedef struct {
    json_t *args;
    Errors errors;
} AtArgument;

static enum MHD_Result take_at(void *context, enum MHD_ValueKind kind, const char *key,
                               const char *text)
{
    (void)kind;
    AtArgument *argument = context;
    if (strcmp(key, "at") != 0 || !text || !*text)
        return MHD_YES;
    if (!argument->args)
        argument->args = json_object();
    query_add(argument->args, &dated_type, key, text, &argument->errors);
    return MHD_YES;
}

bool request_read_moment(Request *request)
{
    AtArgument argument = {0};
    request->at = PRESENT;
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, take_at, &argument);
    if (!argument.args)
        return true;
    bool read = !argument.errors.total &&
                read_without_world(&dated_type, argument.args, request, NULL, &argument.errors);
    json_decref(argument.args);
    if (!read)
        return problem_from_errors(&request->reply, &argument.errors);
    Fixed now = request->handle->summary.t;
    return request->at <= now || refuse_moment(&request->reply, request->at, now);
}

typedef struct {
    PendingOrder *pending;
    Fixed at;
} PastRead;

static void run_read(void *context, Sim *world)
{
    Order *order = context;
    order->summary.t = world->status.now;
    order->summary.inputs = world->status.inputs;
    order->summary.cursor = world->status.events;
    order->summary.people = (uint32_t)world->status.people;
    order->read(order, world);
}

static void replay_and_read(void *context)
{
    const PastRead *past_read = context;
    Order *order = &past_read->pending->order;
    runner_read_at(past_read->pending->handle->runner, past_read->at, order->demand, run_read,
                   order, &order->reply);
}

static void finish_past_read(void *context)
{
    PendingOrder *pending = ((PastRead *)context)->pending;
    WorldHandle *handle = pending->handle;
    free(context);
    pending->then(pending);
    handle_release(handle);
}

static void do_nothing(void *context)
{
    (void)context;
}

void handle_ask_at(WorldHandle *handle, Fixed at, PendingOrder *pending,
                   void (*then)(PendingOrder *pending))
{
    if (at == PRESENT) {
        handle_ask(handle, pending, then);
        return;
    }
    PastRead *past_read = mem_new(sizeof *past_read);
    *past_read = (PastRead){pending, at};
    pending->handle = handle_hold(handle);
    pending->then = then;
    pending->order.summary = handle->summary;
    /* Until the world has left a moment, it may take more inputs there. */
    if (at < handle->summary.t)
        pending->order.summary.version = INT64_MAX;
    UsageAccount *account = pending->order.account;
    if (account_has_room(account, RESOURCE_JOBS, 1, &pending->order.reply))
        api_offload(handle->api, account, POOL_MOMENTS, replay_and_read, finish_past_read,
                    past_read);
    else
        api_offload(handle->api, NULL, POOL_QUICK, do_nothing, finish_past_read, past_read);
}

void request_await_replay(Request *request, Demand *demand, void (*give_up)(Request *request))
{
    demand->waiters++;
    request_park(request, request->api->now + PATIENCE_SECONDS, give_up);
}

void demand_keep(Demand *demand, const Api *api)
{
    demand->kept_until = api->now + KEPT_SECONDS;
}

void respond_unfinished(Request *request, Demand *demand)
{
    if (!request->abandoned)
        demand_keep(demand, request->api);
    demand->waiters--;
    problem(&request->reply, 503, "%s",
            request->api->stopping ? "the server is stopping"
                                   : "that moment is still being replayed; ask again");
    respond(request, &request->reply);
}
