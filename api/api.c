/* Puts the server together: the loop, the routes that it serves, and their description. */
#include "api/api.h"
#include "api/access/rate_limit.h"
#include "api/http/respond.h"
#include "api/openapi/openapi.h"
#include "api/openapi/schema.h"
#include "api/routes/events.h"
#include "api/routes/pages.h"
#include "api/routes/passing.h"
#include "api/routes/peers.h"
#include "api/routes/research.h"
#include "api/routes/router.h"
#include "api/routes/views.h"

static bool route(Request *request)
{
    return request->api->options.cluster ? peers_route(request) : route_request(request, NULL);
}

static void serve(Request *request)
{
    if (request->api->options.cluster)
        peers_serve(request);
    else if (route_admit(request))
        request->route->serve(request);
    else
        respond(request, &request->reply);
}

static void add_headers(const Request *request, int status, struct MHD_Response *response)
{
    if (status == 405)
        MHD_add_response_header(response, "Allow", route_methods(request).text);
    peers_add_headers(request, response);
}

static void request_ended(Request *request)
{
    route_forget(request);
    peers_forget(request);
}

static void handle_opened(WorldHandle *handle)
{
    handle->cache = cache_new(handle->api);
    handle->rate_limits = rate_limits_new();
}

static bool handle_is_spare(WorldHandle *handle)
{
    rate_limits_tidy(handle->rate_limits, handle->api->now);
    return !handle->rate_limits->all.count;
}

static void handle_freed(WorldHandle *handle)
{
    cache_free(handle->cache);
    rate_limits_free(handle->rate_limits);
}

static void tidy(Api *api)
{
    EACH (WorldHandle *, handle, api->handles) {
        cache_tidy(*handle);
        rate_limits_tidy((*handle)->rate_limits, api->now);
    }
    reports_tidy(api);
}

static const ApiHooks hooks = {
    .route = route,
    .serve = serve,
    .intercept = peers_intercept,
    .add_headers = add_headers,
    .request_ended = request_ended,
    .handle_opened = handle_opened,
    .handle_changed = followers_wake,
    .handle_is_spare = handle_is_spare,
    .handle_freed = handle_freed,
    .tidy = tidy,
    .stopping = reports_tidy,
};

Api *api_open(Host *host, const ApiOptions *options)
{
    Api *api = loop_open(host, options, &hooks);
    if (api) {
        api->routes = routes_new();
        api->guest_worlds = guest_worlds_new();
        api->pages = pages_new(api, openapi_document, world_schema_document);
    }
    return api;
}

void api_run(Api *api, int stop)
{
    loop_run(api, stop);
}

void api_close(Api *api)
{
    loop_stop(api);
    pages_free(api->pages);
    routes_free(api->routes);
    guest_worlds_free(api->guest_worlds);
    loop_free(api);
}
