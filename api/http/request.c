#include "api/http/request.h"
#include "api/http/head_limit.h"
#include "api/http/respond.h"
#include "core/base/memory.h"
#include "server/runner/upload.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/epoll.h>
#include <sys/socket.h>

enum {
    /* Of a refused body, this much is read and dropped: a client that is cut off while it is still
     * sending never sees the answer. */
    DROPPED_BODY_LIMIT = 32 << 20,
    DROPPED_UPLOAD_LIMIT = 256 << 20,
    SLOWEST_BYTES_A_SECOND = 16 << 10,
};

const char *request_header(const Request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_query(const Request *request, const char *key)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, key);
}

typedef struct {
    json_t *args;
    const Type *type;
    Errors *errors;
    const char *const *skipped;
} Collector;

static enum MHD_Result add_argument(void *context, enum MHD_ValueKind kind, const char *key,
                                    const char *text)
{
    (void)kind;
    Collector *collector = context;
    for (const char *const *skipped = collector->skipped; *skipped; skipped++)
        if (strcmp(key, *skipped) == 0)
            return MHD_YES;
    if (*key)
        query_add(collector->args, collector->type, key, text ? text : "", collector->errors);
    return MHD_YES;
}

static void add_path_arguments(const Request *request, Collector *collector)
{
    PathValues values;
    path_match(request->pattern, request->within, &values);
    for (int i = 0; i < values.count; i++) {
        char *key = strndup(values.keys[i].at, values.keys[i].size);
        char *text = strndup(values.texts[i].at, values.texts[i].size);
        query_add(collector->args, collector->type, key, text, collector->errors);
        free(key);
        free(text);
    }
}

json_t *request_arguments(const Request *request, const Type *type, Errors *errors)
{
    Collector collector = {json_object(), type, errors, request->router_keys};
    if (request->pattern)
        add_path_arguments(request, &collector);
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, add_argument, &collector);
    if (!errors->total)
        return collector.args;
    json_decref(collector.args);
    return NULL;
}

json_t *request_json(const Request *request, Errors *errors)
{
    if (!request->body.size)
        return json_object();
    return json_parse(request->body.at, request->body.size, JSON_DEPTH_LIMIT, errors);
}

/* Accounting */

static void set_held(Request *request, Resource resource, int64_t amount)
{
    account_add(request->account, resource, amount - request->held.of[resource]);
    request->held.of[resource] = amount;
}

void request_set_account(Request *request, UsageAccount *account)
{
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (request->held.of[resource])
            set_held(request, resource, 0);
    account_release(request->account);
    request->account = account_hold(account);
}

bool request_hold(Request *request, Resource resource, int64_t amount)
{
    if (!account_has_room(request->account, resource, amount - request->held.of[resource],
                          &request->reply))
        return false;
    set_held(request, resource, amount);
    return true;
}

bool request_hold_bytes(Request *request, size_t size)
{
    return !account_is_token(request->account) ||
           request_hold(request, RESOURCE_MEMORY, (int64_t)size);
}

void request_count_bytes(Request *request, size_t size)
{
    if (account_is_token(request->account))
        set_held(request, RESOURCE_MEMORY, (int64_t)size);
}

bool request_offload(Request *request, PoolKind pool, void (*work)(void *context),
                     void (*then)(void *context), void *context)
{
    if (!account_has_room(request->account, RESOURCE_JOBS, 1, &request->reply))
        return false;
    request_suspend(request);
    api_offload(request->api, request->account, pool, work, then, context);
    return true;
}

/* Waiting */

static int socket_of(const Request *request)
{
    return MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

void request_suspend(Request *request)
{
    if (!request->suspended)
        MHD_suspend_connection(request->connection);
    request->suspended = true;
}

void request_resume(Request *request)
{
    if (!request->suspended)
        return;
    MHD_resume_connection(request->connection);
    request->suspended = false;
    request->api->turn_again = true;
}

static void set_deadline(Request *request, double deadline, void (*interrupt)(Request *request))
{
    request->deadline = deadline;
    request->interrupt = interrupt;
    request->api->next_deadline = lesser(request->api->next_deadline, deadline);
}

void request_suspend_until(Request *request, double deadline, void (*interrupt)(Request *request))
{
    request_suspend(request);
    set_deadline(request, deadline, interrupt);
}

/* The library does not see a suspended connection's client hang up, so we watch for that. */
void request_park(Request *request, double deadline, void (*interrupt)(Request *request))
{
    request_suspend_until(request, deadline, interrupt);
    if (request->watched)
        return;
    struct epoll_event event = {.events = EPOLLRDHUP | EPOLLONESHOT, .data.ptr = request};
    request->watched =
        !epoll_ctl(request->api->hang_ups, EPOLL_CTL_ADD, socket_of(request), &event);
}

static void interrupt_request(Request *request)
{
    void (*interrupt)(Request *) = request->interrupt;
    request->interrupt = NULL;
    if (interrupt)
        interrupt(request);
}

void request_abandon(Request *request)
{
    request->abandoned = true;
    interrupt_request(request);
}

void requests_abandon(Api *api)
{
    for (Request *request = api->requests; request; request = request->next)
        if (request->phase == PHASE_SERVED)
            request_abandon(request);
}

void requests_expire(Api *api)
{
    for (Request *request = api->requests; request; request = request->next) {
        if (request->deadline <= api->now)
            interrupt_request(request);
        if (request->interrupt)
            api->next_deadline = lesser(api->next_deadline, request->deadline);
    }
}

static void disconnect(Request *request)
{
    shutdown(socket_of(request), SHUT_RDWR);
}

/* Cuts off the answers that are being sent. A request that waits for a commit is left to finish. */
void requests_disconnect(Api *api)
{
    for (Request *request = api->requests; request; request = request->next)
        if (request->status && !request->response)
            disconnect(request);
}

/* Arriving */

static void refuse_oversized(Request *request, int status)
{
    request->phase = PHASE_OVERSIZED;
    request->api->answers[status]++;
    refuse_head(socket_of(request), status);
}

void *request_begin(void *context, const char *target, struct MHD_Connection *connection)
{
    Api *api = context;
    Request *request = mem_new(sizeof *request);
    request->api = api;
    request->connection = connection;
    request->target = mem_text(target ? target : "");
    request->next = api->requests;
    if (api->requests)
        api->requests->previous = request;
    api->requests = request;
    set_deadline(request, api->now + api->options.idle_seconds, disconnect);
    if (!target_fits(request->target))
        refuse_oversized(request, 414);
    return request;
}

static void drop_body(Request *request)
{
    request->api->held_bytes -= request->body.size;
    writer_free(&request->body);
    upload_free(request->upload);
    request->upload = NULL;
}

static bool body_fits(Request *request, size_t size)
{
    size_t limit = request->body_limit;
    if (size > limit)
        return problem(&request->reply, 413, "the body may be at most %zu MiB", limit >> 20);
    if (request->upload)
        return true;
    if (request->api->held_bytes > HELD_BYTES_LIMIT && !(request->essential && !size))
        return problem(&request->reply, 503, "the server is holding too many bodies");
    return request_hold_bytes(request, size);
}

/* The library closes the connection if we answer before the body has arrived. So a refusal waits,
 * unless the body is huge or the client is waiting for leave to send it. */
static void take_head(Request *request, const char *method, const char *path)
{
    request->phase = PHASE_BODY;
    request->head_only = strcmp(method, "HEAD") == 0;
    request->method = request->head_only ? "GET" : method;
    request->path = path;
    const char *length = request_header(request, "Content-Length");
    size_t size = length ? strtoull(length, NULL, 10) : 0;
    bool routed = request->api->hooks->route(request);
    if (request->suspended) {
        request->phase = PHASE_HEAD;
        return;
    }
    if (!request->interrupt)
        set_deadline(request, request->api->now + request->api->options.idle_seconds, disconnect);
    if (routed && body_fits(request, size))
        return;
    if (size > DROPPED_BODY_LIMIT || request_header(request, "Expect")) {
        request->phase = PHASE_SERVED;
        respond(request, &request->reply);
    }
}

static bool keep_bytes(Request *request, const char *bytes, size_t size)
{
    if (request->upload)
        return upload_append(request->upload, bytes, size, &request->reply);
    put_bytes(&request->body, bytes, size);
    request->api->held_bytes += size;
    return true;
}

static bool take_body(Request *request, const char *bytes, size_t size)
{
    request->received += size;
    request->deadline += (double)size / SLOWEST_BYTES_A_SECOND;
    if (!request->reply.status && body_fits(request, request->received) &&
        keep_bytes(request, bytes, size))
        return true;
    if (request->upload) /* Its own limit is far more than is worth reading only to drop. */
        request->body_limit = request->received + DROPPED_UPLOAD_LIMIT;
    drop_body(request);
    return request->received <= request->body_limit + DROPPED_BODY_LIMIT;
}

static void serve(Request *request)
{
    request->phase = PHASE_SERVED;
    request->interrupt = NULL;
    if (!request->reply.status)
        request->api->hooks->serve(request);
    else
        respond(request, &request->reply);
}

void request_route_again(Request *request)
{
    if (request->api->hooks->route(request) || request->reply.status)
        serve(request);
}

enum MHD_Result request_continue(void *api, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *upload,
                                 size_t *upload_size, void **context)
{
    (void)api, (void)connection, (void)version;
    Request *request = *context;
    size_t size = *upload_size;
    *upload_size = 0;
    if (request->phase == PHASE_HEAD && !head_fits(request->connection))
        refuse_oversized(request, 431);
    if (request->phase == PHASE_OVERSIZED)
        return MHD_NO;
    if (request->phase == PHASE_HEAD)
        take_head(request, method, path);
    else if (request->phase == PHASE_SERVED)
        return respond_as_prepared(request) ? MHD_YES : MHD_NO;
    else if (size)
        return take_body(request, upload, size) ? MHD_YES : MHD_NO;
    else
        serve(request);
    return MHD_YES;
}

void request_end(void *context, struct MHD_Connection *connection, void **slot,
                 enum MHD_RequestTerminationCode why)
{
    Api *api = context;
    Request *request = *slot;
    if (!request)
        return;
    *slot = NULL;
    /* With no room to parse the cookies, the library may close without an answer. If it did answer,
     * it said "Connection: close", so the client ignores this second answer. */
    if (request->phase == PHASE_HEAD && why == MHD_REQUEST_TERMINATED_WITH_ERROR &&
        request_header(request, "Cookie") && !head_fits(connection))
        refuse_oversized(request, 431);
    *(request->previous ? &request->previous->next : &api->requests) = request->next;
    if (request->next)
        request->next->previous = request->previous;
    if (request->watched)
        epoll_ctl(api->hang_ups, EPOLL_CTL_DEL, socket_of(request), NULL);
    if (request->release)
        request->release(request->state);
    if (request->response)
        MHD_destroy_response(request->response);
    api->hooks->request_ended(request);
    /* A stranger must not be able to keep a world open. */
    for (WorldRole role = 0; role < WORLD_ROLE_COUNT; role++) {
        if (request->kept_open[role].runner) {
            if (request->status != 401)
                runner_note_use(request->kept_open[role].runner, api->now);
            runner_release(request->kept_open[role].runner);
        }
    }
    request_set_account(request, NULL);
    drop_body(request);
    reply_free(&request->reply);
    free(request->target);
    free(request);
}
