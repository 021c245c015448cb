#include "api/routes/worlds.h"
#include "api/access/credentials.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "core/base/memory.h"
#include "core/kernel/module.h"
#include "server/runner/upload.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In seconds. Just after a start, a listing waits a little for the worlds that it knows nothing of.
 */
static const double LISTING_PATIENCE = 2, LISTING_RETRY = 0.02;

typedef struct {
    Page page;
    double wait_until;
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

static void put_opening(Writer *out, const SummaryList *summaries)
{
    put_array(put_key(out, "opening"));
    EACH (const Summary, summary, *summaries)
        if (!*summary->uid)
            put_text(out, summary->name);
    put_array_end(out);
}

/* A token sees only its own world. False if some of the page are known only by name. */
static bool gather_page(Request *request, Page page, SummaryList *summaries)
{
    if (!request->credentials)
        return host_summaries(request->api->host, (size_t)page.after, (size_t)page.limit,
                              summaries);
    const WorldHandle *own =
        handle_find(request->api, request->credentials->key.world, &request->reply);
    reply_free(&request->reply);
    if (own && !page.after)
        vec_push(summaries, own->summary);
    return true;
}

static void list_worlds(Request *request)
{
    Api *api = request->api;
    const WorldList *list = request->state;
    SummaryList summaries = {0};
    bool all_known = gather_page(request, list->page, &summaries);
    if (!all_known && api->now < list->wait_until && !request->abandoned) {
        vec_free(&summaries);
        request_suspend_until(request, api->now + LISTING_RETRY, list_worlds);
        return;
    }
    Reply reply = {0};
    Writer *out = reply_begin(&reply, 200);
    out->withheld = player_of(request) ? SECRET : 0;
    put_object(out);
    put_array(put_key(out, "worlds"));
    EACH (const Summary, summary, summaries)
        if (*summary->uid)
            put_summary(out, summary);
    put_array_end(out);
    int64_t end = list->page.after + list->page.limit;
    if (!request->credentials && end < (int64_t)host_count(api->host))
        put_int(put_key(out, "next"), end);
    if (!all_known)
        put_opening(out, &summaries);
    vec_free(&summaries);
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
    WorldList *list = request->state = mem_new(sizeof *list);
    request->release = free;
    Errors errors = {0};
    json_t *args = request_arguments(request, &world_list_type, &errors);
    if (args && read_without_world(&world_list_type, args, list, NULL, &errors)) {
        list->wait_until = request->api->now + LISTING_PATIENCE;
        list_worlds(request);
    } else {
        respond_errors(request, &errors);
    }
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

static void send_reply(void *context)
{
    Request *request = context;
    respond(request, &request->reply);
}

static void run_in_pool(Request *request, void (*work)(void *request))
{
    if (!request_offload(request, POOL_WORLDS, work, send_reply, request))
        send_reply(request);
}

typedef struct {
    bool replace;
} Creation;

static const Field creation_fields[] = {
    {FIELD("replace", Creation, replace, KIND_BOOL),
     .doc =
         "Load it over any world of this name. That one goes to the trash, and its tokens stay."},
};
const Type creation_type = {TYPE(Creation, creation_fields)};

static void load_world(Request *request, bool replace)
{
    Cluster *cluster = request->api->options.cluster;
    Host *host = request->api->host;
    Reply *reply = &request->reply;
    JsonText text;
    if (!upload_text(request->upload, &text, reply))
        return;
    Runner *runner = cluster && replace ? cluster_replace(cluster, request->name, text, reply)
                     : cluster ? cluster_create(cluster, request->name, text.at, text.size, reply)
                     : replace ? host_replace(host, request->name, text, reply)
                               : host_create(host, request->name, text, reply);
    if (!runner)
        return;
    Summary summary = runner_summary(runner);
    put_summary(reply_begin(reply, 201), &summary);
    runner_release(runner);
}

static void create_world(void *request)
{
    load_world(request, false);
}

static void replace_world(void *request)
{
    load_world(request, true);
}

static bool can_load(Request *request)
{
    const char *encoding = request_header(request, "Content-Encoding");
    if (encoding && strcasecmp(encoding, "gzip") != 0 && strcasecmp(encoding, "identity") != 0)
        return problem(&request->reply, 415, "the only Content-Encoding that is read is gzip");
    return true;
}

void serve_world_creation(Request *request)
{
    Creation creation = {0};
    Errors errors = {0};
    json_t *args = request_arguments(request, &creation_type, &errors);
    if (!args || !read_without_world(&creation_type, args, &creation, NULL, &errors))
        respond_errors(request, &errors);
    else if (!can_load(request))
        respond(request, &request->reply);
    else
        run_in_pool(request, creation.replace ? replace_world : create_world);
    json_decref(args);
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
    run_in_pool(request, delete_world);
}
