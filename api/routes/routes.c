#include "api/routes/routes.h"
#include "api/access/credentials.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "api/routes/archive.h"
#include "api/routes/downloads.h"
#include "api/routes/events.h"
#include "api/routes/forks.h"
#include "api/routes/metrics.h"
#include "api/routes/moment.h"
#include "api/routes/orders.h"
#include "api/routes/pages.h"
#include "api/routes/research.h"
#include "api/routes/tokens.h"
#include "api/routes/views.h"
#include "api/routes/worlds.h"
#include "core/base/memory.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BODY_LIMIT = 1 << 20, WORLD_BODY_LIMIT = 256 << 20 };

static const Route own_routes[] = {
    {"GET", "/v1/worlds", SCOPE_SERVER, serve_world_list, "listWorlds",
     "Every world's summary, by name. With a world's token, only that world's.", .own_query = true,
     .query = &world_list_type, .gives = "Worlds", .open = TO_ALL},
    {"PUT", "", SCOPE_NAME, serve_world_creation, "createWorld",
     "Makes a paused world from a world file or a saved game.", .takes = "NewWorld", .status = 201,
     .gives = "Summary"},
    {"GET", "", SCOPE_WORLD, serve_summary, "getWorld", "The world's summary.", .gives = "Summary",
     .open = TO_ALL},
    {"DELETE", "", SCOPE_WORLD, serve_world_deletion, "deleteWorld",
     "Stops the world, and moves its file to the trash.", .status = 204, .fresh = true,
     .by_name = true},
    {"PUT", "/clock", SCOPE_WORLD, serve_clock, "setClock",
     "Sets the speed, which is kept across restarts. Pausing cancels any advance.",
     .body = &clock_type, .gives = "Summary"},
    {"POST", "/advance", SCOPE_WORLD, serve_advance, "advance",
     "Runs the world on as fast as it can, and answers once it is there.", .keyed = true,
     .body = &advance_type, .gives = "Summary"},
    {"POST", "/inputs", SCOPE_WORLD, serve_batch, "sendInputs",
     "Applies inputs in order at one instant. Each gets its own answer or problem.", .keyed = true,
     .takes = "Batch", .gives = "BatchAnswers", .open = TO_PLAYERS},
    {"POST", "/inputs/{method}", SCOPE_WORLD, serve_input, .keyed = true, .open = TO_PLAYERS,
     .method_named = input_named},
    {"GET", "/looks/{look}", SCOPE_WORLD, serve_look, .own_query = true, .cached = true,
     .dated = true, .open = TO_ALL, .method_named = look_named},
    {"GET", "/events", SCOPE_WORLD, serve_events, "getEvents",
     "The events above a cursor: a page, a long-poll or, with `Accept: text/event-stream`, a "
     "stream.",
     .own_query = true, .query = &events_query_type, .gives = "Events", .media = EVENT_STREAM_TYPE,
     .open = TO_ALL},
    {"GET", "/state", SCOPE_WORLD, serve_state, "getState", "The whole state.", .cached = true,
     .dated = true, .open = TO_VIEWERS},
    {"GET", "/save", SCOPE_WORLD, serve_save, "getSave",
     "The definitions and the state as one file, from which a world can be made.", .cached = true,
     .dated = true, .gives = "SavedGame", .open = TO_VIEWERS},
    {"GET", "/log", SCOPE_WORLD, serve_log, "getLog",
     "The log, as JSON Lines, ending with a check at the present moment.", .cached = true,
     .dated = true, .media = LOG_TYPE, .open = TO_VIEWERS},
    {"GET", "/snapshots", SCOPE_WORLD, serve_snapshot_list, "listSnapshots",
     "The stored snapshots, oldest first. They thin out with age.", .gives = "Snapshots",
     .open = TO_VIEWERS},
    {"POST", "/snapshots", SCOPE_WORLD, serve_snapshot_taking, "takeSnapshot",
     "Takes a snapshot, unless there is one of this moment, and answers once it is stored.",
     .status = 201, .gives = "Snapshot"},
    {"GET", "/censuses", SCOPE_WORLD, serve_censuses, "listCensuses",
     "The look `census` as it was at the start and at each midnight, without a replay.",
     .own_query = true, .query = &census_span_type, .gives = "Censuses", .open = TO_VIEWERS},
    {"POST", "/forks", SCOPE_WORLD, serve_fork, "forkWorld",
     "Makes a new, paused, independent world from a moment of this one.", .body = &fork_type,
     .fresh = true, .status = 201, .gives = "Summary"},
    {"GET", "/diff", SCOPE_WORLD, serve_diff, "diffWorlds",
     "Where this world's history and another's part, and who is alive, married, feuding or friends "
     "in only one.",
     .own_query = true, .query = &diff_query_type},
    {"GET", "/explain", SCOPE_WORLD, serve_explain, "explainTies",
     "Everything that moved two people's regard, grudges and feud, with the turns behind it.",
     .own_query = true, .query = &explain_query_type, .open = TO_VIEWERS},
    {"POST", "/tokens", SCOPE_WORLD, serve_token_issue, "issueToken",
     "Issues a viewer's or a player's token for this world. Only this answer holds the token.",
     .body = &token_request_type, .status = 201, .gives = "Token"},
    {"GET", "/tokens", SCOPE_WORLD, serve_token_list, "listTokens",
     "The tokens in force, oldest first, without their secrets.", .gives = "Tokens"},
    {"DELETE", "/tokens/{id}", SCOPE_WORLD, serve_token_revocation, "revokeToken",
     "Revokes a token, and ends its long-polls and streams.", .query = &token_path_type,
     .status = 204},
    {"GET", "/v1/caller", SCOPE_SERVER, serve_caller, "getCaller",
     "Whom the server takes the caller for.", .gives = "Caller", .open = TO_ALL},
    {"GET", "/v1/openapi.json", SCOPE_SERVER, serve_openapi, "getOpenApi", "This description.",
     .cached = true, .open = TO_ALL},
    {"GET", "/v1/world.schema.json", SCOPE_SERVER, serve_world_schema, "getWorldSchema",
     "The JSON Schema of a world file.", .cached = true, .open = TO_ALL},
    {"GET", "/healthz", SCOPE_SERVER, serve_health, "getHealth",
     "200 while the server is taking requests.", .public = true},
    {"GET", "/metrics", SCOPE_SERVER, serve_metrics, "getMetrics", "Figures for Prometheus.",
     .media = METRICS_TYPE},
};

static void serve_options(Request *request)
{
    struct MHD_Response *response = response_of(request->api, NULL, NULL);
    MethodList methods = route_methods(request);
    MHD_add_response_header(response, "Allow", methods.text);
    if (request->cors_origin) {
        MHD_add_response_header(response, "Access-Control-Allow-Methods",
                                "GET, HEAD, PUT, POST, DELETE");
        MHD_add_response_header(response, "Access-Control-Allow-Headers",
                                "Accept, Authorization, Cache-Control, Content-Type, "
                                "Idempotency-Key, If-None-Match, Kith-Fresh, Last-Event-ID");
        MHD_add_response_header(response, "Access-Control-Max-Age", "600");
    }
    respond_with(request, 204, response);
}

static const Route options_route = {"OPTIONS", "", SCOPE_SERVER, serve_options, .public = true};
static const Route asset_route = {"GET", "", SCOPE_SERVER, serve_asset, .public = true};

static const char *keep_text(Routes *routes, const char *prefix, const char *text)
{
    Writer joined = {0};
    put_format(&joined, "%s%s", prefix, text);
    writer_text(&joined);
    vec_push(&routes->texts, joined.at);
    return joined.at;
}

Routes *routes_new(void)
{
    Routes *routes = mem_new(sizeof *routes);
    for (size_t i = 0; i < COUNT_OF(own_routes); i++)
        vec_push(&routes->all, own_routes[i]);
    for (int number = 0; number < MODULE_COUNT; number++) {
        for (const View *view = module_at(number)->views; view && view->path; view++) {
            Route route = {"GET",
                           keep_text(routes, "/", view->path),
                           SCOPE_WORLD,
                           serve_view,
                           keep_text(routes, "view.", view->path),
                           view->doc,
                           .open = view->access.open,
                           .own_query = true,
                           .cached = true,
                           .dated = true,
                           .query = view->params,
                           .view = view};
            vec_push(&routes->all, route);
        }
    }
    return routes;
}

void routes_free(Routes *routes)
{
    EACH (char *, text, routes->texts)
        free(*text);
    vec_free(&routes->texts);
    vec_free(&routes->all);
    free(routes);
}

size_t route_body_limit(const Route *route)
{
    return route && route->serve == serve_world_creation ? WORLD_BODY_LIMIT : BODY_LIMIT;
}

static void split_path(Request *request)
{
    request->within = request->path;
    if (strncmp(request->path, WORLD_PREFIX, strlen(WORLD_PREFIX)) != 0)
        return;
    const char *name = request->path + strlen(WORLD_PREFIX);
    request->within = name + strcspn(name, "/");
    request->name = strndup(name, (size_t)(request->within - name));
}

static bool is_in_scope(const Route *route, const Request *request)
{
    return (route->scope != SCOPE_SERVER) == (request->name != NULL);
}

static bool has_path(const Route *route, const Request *request, PathValues *values)
{
    return is_in_scope(route, request) && path_match(route->path, request->within, values);
}

/* Of routes that both match, a word beats a parameter. */
static const Route *find_route(const Request *request)
{
    if (strcmp(request->method, "OPTIONS") == 0)
        return &options_route;
    const Route *best = NULL;
    int fewest = PATH_VALUES_LIMIT + 1;
    PathValues values;
    EACH (const Route, route, request->api->routes->all) {
        if (!has_path(route, request, &values) || strcmp(route->method, request->method) != 0)
            continue;
        if (!values.count)
            return route;
        if (values.count < fewest) {
            best = route;
            fewest = values.count;
        }
    }
    return !best && strcmp(request->method, "GET") == 0 && is_asset(request) ? &asset_route : best;
}

MethodList route_methods(const Request *request)
{
    MethodList list = {0};
    PathValues values;
    EACH (const Route, route, request->api->routes->all) {
        size_t size = strlen(list.text);
        if (has_path(route, request, &values) && !strstr(list.text, route->method))
            snprintf(list.text + size, sizeof list.text - size, "%s%s%s", size ? ", " : "",
                     route->method, strcmp(route->method, "GET") == 0 ? ", HEAD" : "");
    }
    return is_asset(request) ? (MethodList){"GET, HEAD"} : list;
}

static bool refuse_route(Request *request)
{
    MethodList methods = route_methods(request);
    if (*methods.text)
        return problem(&request->reply, 405, "this route takes %s", methods.text);
    Nearest nearest = {.to = request->within};
    EACH (const Route, route, request->api->routes->all)
        if (is_in_scope(route, request) && *route->path)
            nearest_offer(&nearest, route->path);
    Errors errors = {0};
    refuse_unknown(&errors, ERROR_NOT_FOUND, NULL, "route", &nearest);
    return problem_from_errors(&request->reply, &errors);
}

bool route_request(Request *request)
{
    const Guard *guard = &request->api->options.guard;
    Caller caller = {request_header(request, "Host"), request_header(request, "Origin"),
                     request_header(request, "Authorization")};
    if (guard_lists(guard, caller.origin))
        request->cors_origin = caller.origin;
    split_path(request);
    request->route = find_route(request);
    bool public = request->route && request->route->public;
    const char *token = public ? NULL : guard_world_token(guard, &caller);
    if (!guard_admits(guard, &caller, !public && !token, &request->reply) ||
        (token && !credentials_verify(request, token)))
        return false;
    if (strstr(request->target, "%00"))
        return problem(&request->reply, 400, "the URL holds a NUL byte");
    return request->route ? credentials_covers(request) : refuse_route(request);
}

static bool has_no_query(Request *request)
{
    if (!strchr(request->target, '?'))
        return true;
    Errors errors = {0};
    json_t *args = request_arguments(request, NULL, &errors);
    for (void *member = json_object_iter(args); member;
         member = json_object_iter_next(args, member))
        refuse(&errors, PATH_KEY(NULL, json_object_iter_key(member)),
               "this route takes no argument \"%.100s\" in its URL", json_object_iter_key(member));
    json_decref(args);
    return !errors.total || problem_from_errors(&request->reply, &errors);
}

static bool find_world(Request *request)
{
    WorldHandle *handle = handle_find(request->api, request->name, &request->reply);
    if (!handle)
        return false;
    request->handle = handle_hold(handle);
    if (!credentials_is_in_force(request))
        return false;
    const char *uid =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "uid");
    return !uid || !*uid || strcmp(uid, handle->summary.uid) == 0 ||
           problem(&request->reply, 409, "this is another world of the same name: its uid is %s",
                   handle->summary.uid);
}

bool route_admit(Request *request)
{
    const Route *route = request->route;
    if (request->api->stopping)
        return problem(&request->reply, 503, "the server is stopping");
    return (route->scope != SCOPE_WORLD || find_world(request)) &&
           (!route->dated || request_read_moment(request)) &&
           (route->public || route->own_query || has_no_query(request));
}
