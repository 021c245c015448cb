#include "api/routes/moment.h"
#include "api/http/respond.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

static const double PATIENCE_SECONDS = 5;

static const Field dated_fields[] = {
    {FIELD("at", Request, at, KIND_FIXED), .flags = SPARSE,
     .doc = "Gives the world as it was at this game minute, after all inputs at it. If getting "
            "there takes over five seconds, the answer is 503 and the work goes on: ask again."},
};
const Type dated_type = {TYPE(Request, dated_fields)};

typedef struct {
    json_t *args;
    Errors errors;
} Dating;

static enum MHD_Result take_at(void *context, enum MHD_ValueKind kind, const char *key,
                               const char *text)
{
    (void)kind;
    Dating *dating = context;
    if (strcmp(key, "at") != 0 || !text || !*text)
        return MHD_YES;
    if (!dating->args)
        dating->args = json_object();
    query_add(dating->args, &dated_type, key, text, &dating->errors);
    return MHD_YES;
}

bool request_read_moment(Request *request)
{
    Dating dating = {0};
    request->at = PRESENT;
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, take_at, &dating);
    if (!dating.args)
        return true;
    bool read = !dating.errors.total &&
                read_without_world(&dated_type, dating.args, request, NULL, &dating.errors);
    json_decref(dating.args);
    if (!read)
        return problem_from_errors(&request->reply, &dating.errors);
    Fixed now = request->handle->summary.t;
    return request->at <= now || refuse_moment(&request->reply, request->at, now);
}

typedef struct {
    PendingOrder *pending;
    Fixed at;
} Journey;

static void read_there(void *context, Sim *world)
{
    Order *order = context;
    order->summary.t = world->status.now;
    order->summary.inputs = world->status.inputs;
    order->summary.cursor = world->status.events;
    order->summary.people = (uint32_t)world->status.people;
    order->read(order, world);
}

static void travel(void *context)
{
    const Journey *journey = context;
    Order *order = &journey->pending->order;
    runner_revisit(journey->pending->handle->runner, journey->at, read_there, order, &order->reply);
}

static void travelled(void *context)
{
    PendingOrder *pending = ((Journey *)context)->pending;
    WorldHandle *handle = pending->handle;
    free(context);
    pending->then(pending);
    handle_release(handle);
}

static void stay(void *context)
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
    Journey *journey = mem_new(sizeof *journey);
    *journey = (Journey){pending, at};
    pending->handle = handle_hold(handle);
    pending->then = then;
    pending->order.summary = handle->summary;
    /* Until the world has left a moment, it may take more inputs there. */
    if (at < handle->summary.t)
        pending->order.summary.version = INT64_MAX;
    if (api_has_room(handle->api, POOL_MOMENTS, &pending->order.reply))
        api_offload(handle->api, POOL_MOMENTS, travel, travelled, journey);
    else
        api_offload(handle->api, POOL_QUICK, stay, travelled, journey);
}

void request_await_replay(Request *request, void (*give_up)(Request *request))
{
    request_park(request, request->api->now + PATIENCE_SECONDS, give_up);
}

void respond_unfinished(Request *request)
{
    problem(&request->reply, 503, "%s",
            request->api->stopping ? "the server is stopping"
                                   : "that moment is still being replayed; ask again");
    respond(request, &request->reply);
}
