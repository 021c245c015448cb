#include "api/routes/worlds.h"
#include "api/access/credentials.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "core/kernel/module.h"
#include <string.h>

typedef struct {
    Page page;
} WorldList;

static const Field world_list_fields[] = {PAGE_FIELDS(WorldList)};
const Type world_list_type = {TYPE(WorldList, world_list_fields)};

static void put_unreadable(void *context, const char *name, const char *why)
{
    Writer *out = context;
    put_object(out);
    put_text(put_key(out, "name"), name);
    put_text(put_key(out, "detail"), why);
    put_object_end(out);
}

static void list_worlds(Request *request, Page page)
{
    Api *api = request->api;
    Reply reply = {0};
    Writer *out = reply_begin(&reply, 200);
    handles_gather(api);
    out->withheld = player_of(request) ? SECRET : 0;
    put_object(out);
    put_array(put_key(out, "worlds"));
    int64_t end = page.after + page.limit, count = 0;
    EACH (WorldHandle *const, handle, api->handles) {
        if (request->credentials &&
            strcmp((*handle)->summary.name, request->credentials->key.world) != 0)
            continue;
        if (count >= page.after && count < end)
            put_summary(out, &(*handle)->summary);
        count++;
    }
    put_array_end(out);
    if (end < count)
        put_int(put_key(out, "next"), end);
    if (!request->credentials && host_unreadable(api->host, NULL, NULL)) {
        put_array(put_key(out, "unreadable"));
        host_unreadable(api->host, put_unreadable, out);
        put_array_end(out);
    }
    put_object_end(out);
    respond(request, &reply);
}

void serve_world_list(Request *request)
{
    WorldList list = {0};
    Errors errors = {0};
    json_t *args = request_arguments(request, &world_list_type, &errors);
    if (args && read_without_world(&world_list_type, args, &list, NULL, &errors))
        list_worlds(request, list.page);
    else
        respond_errors(request, &errors);
    json_decref(args);
}

void serve_summary(Request *request)
{
    const Summary *summary = &request->handle->summary;
    Writer text = {.withheld = player_of(request) ? SECRET : 0};
    put_summary(&text, summary);
    put_newline(&text);
    Document document = document_new(request->api, &text, JSON_TYPE, summary->cursor);
    respond_document_once(request, &document);
}

static void tell_outcome(void *context)
{
    Request *request = context;
    respond(request, &request->reply);
}

static void hand_over(Request *request, void (*work)(void *request))
{
    if (!request_offload(request, POOL_WORLDS, work, tell_outcome, request))
        tell_outcome(request);
}

static void create_world(void *context)
{
    Request *request = context;
    Cluster *cluster = request->api->options.cluster;
    const Writer *body = &request->body;
    Runner *runner =
        cluster
            ? cluster_create(cluster, request->name, body->at, body->size, &request->reply)
            : host_create(request->api->host, request->name, body->at, body->size, &request->reply);
    if (!runner)
        return;
    Summary summary = runner_summary(runner);
    put_summary(reply_begin(&request->reply, 201), &summary);
    runner_release(runner);
}

void serve_world_creation(Request *request)
{
    hand_over(request, create_world);
}

static void delete_world(void *context)
{
    Request *request = context;
    Cluster *cluster = request->api->options.cluster;
    if (cluster ? cluster_delete(cluster, request->name, &request->reply)
                : host_delete(request->api->host, request->handle->runner, &request->reply))
        reply_begin(&request->reply, 204);
}

void serve_world_deletion(Request *request)
{
    hand_over(request, delete_world);
}
