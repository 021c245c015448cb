#include "api/routes/router.h"
#include "api/access/credentials.h"
#include "api/access/guard.h"
#include "api/access/ticket.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "api/routes/moment.h"
#include "api/routes/pages.h"
#include "server/runner/upload.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_BODY_LIMIT = 1 << 20 };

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

/* If several routes match, the one with the fewest path parameters wins. */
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

static void set_route(Request *request, const Route *route)
{
    static const char *const plain_keys[] = {"uid", NULL}, *const dated_keys[] = {"uid", "at",
                                                                                  NULL};
    static const char *const ticketed_keys[] = {"uid", "ticket", NULL};
    request->route = route;
    request->body_limit = route && route->body_limit ? route->body_limit : DEFAULT_BODY_LIMIT;
    if (route && route->upload && !request->upload)
        request->upload = upload_new(request->api->host);
    request->essential = route && (route->public || route->essential);
    request->pattern = route && route->view ? route->path : NULL;
    request->router_keys = route && route->dated      ? dated_keys
                           : route && route->ticketed ? ticketed_keys
                                                      : plain_keys;
}

/* Whether the request's credentials open its world, its route and the method that it names. */
static bool is_authorized(Request *request)
{
    const Credentials *credentials = request->credentials;
    const Route *route = request->route;
    if (!credentials)
        return true;
    if (request->name && strcmp(request->name, credentials->key.world) != 0)
        return problem(&request->reply, 403, "this token is only for the world \"%s\"",
                       credentials->key.world);
    if (!credentials_opens(request, route->open, "this route", &request->reply))
        return false;
    if (!route->method_named)
        return true;
    Errors errors = {0};
    const Method *method = route->method_named(strrchr(request->within, '/') + 1, &errors);
    return method ? credentials_opens(request, method->access.open, method->name, &request->reply)
                  : problem_from_errors(&request->reply, &errors);
}

/* A token is checked by its world, so that must be open first. False if the request is suspended.
 */
static bool keep_own_world_open(Request *request, const char *token, const char *ticket)
{
    TokenKey key = {0};
    if (token) {
        token_key(token, &key);
        return !*key.id || handle_keep_open(request, WORLD_OWN, key.world, key.id);
    }
    if (!request->route || request->route->scope != SCOPE_WORLD)
        return true;
    bool is_admin = !ticket || ticket_is_admins(request, ticket);
    if (!is_admin)
        snprintf(key.id, sizeof key.id, "%.*s", (int)strcspn(ticket, "."), ticket);
    return handle_keep_open(request, WORLD_OWN, request->name, is_admin ? NULL : key.id);
}

static bool keep_other_world_open(Request *request)
{
    const char *other =
        request->credentials || !request->name ? NULL : request_query(request, "with");
    return !other || handle_keep_open(request, WORLD_OTHER, other, NULL);
}

bool route_request(Request *request, bool (*divert)(Request *request))
{
    const Guard *guard = request->api->options.guard;
    Caller caller = {request_header(request, "Host"), request_header(request, "Origin"),
                     request_header(request, "Authorization")};
    if (guard_lists(guard, caller.origin))
        request->cors_origin = caller.origin;
    if (!request->name)
        split_path(request);
    set_route(request, find_route(request));
    bool public = request->route && request->route->public;
    const char *ticket = request->route && request->route->ticketed ? ticket_of(request) : NULL;
    const char *token = public || ticket ? NULL : guard_world_token(guard, &caller);
    if (!guard_admits(guard, &caller, !public && !token && !ticket, &request->reply))
        return false;
    if (divert && divert(request))
        return true;
    if (!keep_own_world_open(request, token, ticket) ||
        (token && !credentials_verify(request, token)) ||
        (ticket && !ticket_verify(request, ticket)))
        return false;
    if (strstr(request->target, "%00"))
        return problem(&request->reply, 400, "the URL holds a NUL byte");
    return request->route ? is_authorized(request) && keep_other_world_open(request)
                          : refuse_route(request);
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
    if (!request->credentials)
        request_set_account(request, handle->admin);
    if (!credentials_is_in_force(request))
        return false;
    const char *uid = request_query(request, "uid");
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

void route_forget(Request *request)
{
    if (request->handle)
        handle_release(request->handle);
    request_set_account(request, NULL);
    credentials_free(request->credentials);
    free(request->name);
    request->handle = NULL;
    request->credentials = NULL;
    request->name = NULL;
}
