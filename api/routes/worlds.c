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
    int32_t limit;
    Sym after;
} ListQuery;

static const Field world_list_fields[] = {
    {FIELD("limit", ListQuery, limit, KIND_INT), .initial = "1000", .min = 1, .max = 100000,
     .doc = "The most to list."},
    {FIELD("after", ListQuery, after, KIND_TEXT),
     .doc = "Only worlds whose names follow this: the `next` of the page before."},
};
const Type world_list_type = {TYPE(ListQuery, world_list_fields)};

typedef struct {
    size_t limit;
    char after[sizeof((Summary *)0)->name];
    double wait_until;
    SummaryList summaries;
    bool more, partial;
} WorldList;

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

static bool is_all_known(const SummaryList *summaries)
{
    EACH (const Summary, summary, *summaries)
        if (!*summary->uid)
            return false;
    return true;
}

static void list_worlds(Request *request);

static void send_list(void *context)
{
    Request *request = context;
    Api *api = request->api;
    const WorldList *list = request->state;
    bool all_known = is_all_known(&list->summaries);
    if (!all_known && api->now < list->wait_until && !request->abandoned) {
        request_suspend_until(request, api->now + LISTING_RETRY, list_worlds);
        return;
    }
    Reply reply = {0};
    Writer *out = reply_begin(&reply, 200);
    out->withheld = player_of(request) ? SECRET : 0;
    put_object(out);
    put_array(put_key(out, "worlds"));
    EACH (const Summary, summary, list->summaries)
        if (*summary->uid)
            put_summary(out, summary);
    put_array_end(out);
    if (list->more)
        put_text(put_key(out, "next"), list->summaries.at[list->summaries.count - 1].name);
    if (list->partial)
        put_bool(put_key(out, "partial"), true);
    if (!all_known)
        put_opening(out, &list->summaries);
    if (!request->credentials && host_unreadable(api->host, NULL, NULL)) {
        put_array(put_key(out, "unreadable"));
        host_unreadable(api->host, put_unreadable, out);
        put_array_end(out);
    }
    put_object_end(out);
    respond(request, &reply);
}

static void gather_from_cluster(void *context)
{
    Request *request = context;
    WorldList *list = request->state;
    list->more = cluster_summaries(request->api->options.cluster, list->after, list->limit,
                                   &list->summaries, &list->partial);
}

/* A token sees only its own world. */
static void list_worlds(Request *request)
{
    Api *api = request->api;
    WorldList *list = request->state;
    if (request->credentials) {
        const WorldHandle *own = handle_find(api, request->credentials->key.world, &request->reply);
        reply_free(&request->reply);
        if (own && strcmp(own->summary.name, list->after) > 0)
            vec_push(&list->summaries, own->summary);
    } else if (api->options.cluster) {
        if (!request_offload(request, POOL_CLUSTER, gather_from_cluster, send_list, request))
            respond(request, &request->reply);
        return;
    } else {
        list->more = host_summaries(api->host, list->after, list->limit, &list->summaries);
    }
    send_list(request);
}

static void world_list_free(void *context)
{
    WorldList *list = context;
    vec_free(&list->summaries);
    free(list);
}

void serve_world_list(Request *request)
{
    WorldList *list = request->state = mem_new(sizeof *list);
    request->release = world_list_free;
    Errors errors = {0};
    ListQuery query = {0};
    Symbols symbols = {0};
    json_t *args = request_arguments(request, &world_list_type, &errors);
    if (args && read_without_world(&world_list_type, args, &query, &symbols, &errors)) {
        list->limit = (size_t)query.limit;
        snprintf(list->after, sizeof list->after, "%s", query.after ? query.after->text : "");
        list->wait_until = request->api->now + LISTING_PATIENCE;
        list_worlds(request);
    } else {
        respond_errors(request, &errors);
    }
    symbols_free(&symbols);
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
    PoolKind pool = request->api->options.cluster ? POOL_CLUSTER : POOL_WORLDS;
    if (!request_offload(request, pool, work, send_reply, request))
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
