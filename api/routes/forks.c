#include "api/routes/forks.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "api/routes/routes.h"
#include "core/base/memory.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Sym name;
    Fixed at;
    bool has_at;
    Symbols symbols;
} Fork;

static const Field fork_fields[] = {
    {FIELD("name", Fork, name, KIND_TEXT), .flags = REQUIRED,
     .doc = "The new world's name: 1 to 64 of a-z 0-9 _ -."},
    {FIELD("at", Fork, at, KIND_FIXED), GIVEN(Fork, has_at),
     .doc = "The game minute that it goes on from, after all inputs at it. By default, now."},
};
const Type fork_type = {TYPE(Fork, fork_fields)};

static void release_fork(void *state)
{
    Fork *fork = state;
    symbols_free(&fork->symbols);
    free(fork);
}

static void make_fork(void *context)
{
    Request *request = context;
    const Fork *fork = request->state;
    Cluster *cluster = request->api->options.cluster;
    Runner *parent = request->handle->runner;
    const char *name = fork->name->text;
    Runner *runner = cluster
                         ? cluster_fork(cluster, parent, name, fork->at, &request->reply)
                         : host_fork(request->api->host, parent, name, fork->at, &request->reply);
    if (!runner)
        return;
    Summary summary = runner_summary(runner);
    put_summary(reply_begin(&request->reply, 201), &summary);
    runner_release(runner);
}

static void made_fork(void *context)
{
    Request *request = context;
    if (is_problem(&request->reply)) {
        respond(request, &request->reply);
        return;
    }
    const Fork *fork = request->state;
    char location[128];
    snprintf(location, sizeof location, WORLD_PREFIX "%s", fork->name->text);
    put_newline(&request->reply.body);
    struct MHD_Response *response = response_of(request->api, &request->reply.body, JSON_TYPE);
    MHD_add_response_header(response, "Location", location);
    respond_with(request, 201, response);
}

void serve_fork(Request *request)
{
    Fork *fork = mem_new(sizeof *fork);
    request->state = fork;
    request->release = release_fork;
    Errors errors = {0};
    json_t *body = request_json(request, &errors);
    bool read = body && read_without_world(&fork_type, body, fork, &fork->symbols, &errors);
    json_decref(body);
    if (!read) {
        respond_errors(request, &errors);
        return;
    }
    fork->at = fork->has_at ? fork->at : NEVER;
    if (!request_offload(request, POOL_MOMENTS, make_fork, made_fork, request))
        respond(request, &request->reply);
}
