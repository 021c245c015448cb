#include "api/routes/passing.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "api/routes/events.h"
#include "api/routes/routes.h"
#include "core/base/memory.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* nginx sends the first if it can take a follower to another node. It then gets 421, with the
 * second. */
#define REDIRECT_HEADER "Kith-Redirect"
#define KEEPER_HEADER "Kith-Keeper"

enum {
    POPULAR_REQUESTS = 100, /* In one window. Passing on more costs more than a copy does. */
    POPULAR_FOLLOWERS = 100,
    READ_LIMIT = 1 << 20, /* In bytes. No token's account is charged for what is held here. */
};
/* In seconds. The keeper refuses sooner than PASSING_SECONDS, and nginx waits longer. */
static const double WINDOW_SECONDS = 5, PASSING_SECONDS = 35;
/* A node may take 23 seconds to find that it cannot open a world. So after this many, an attempt
 * that cannot be cut short would not end in time. */
static const double LAST_ATTEMPT_SECONDS = 12;

/* What has been asked of late */

typedef enum { TALLY_REQUESTS, TALLY_POSITION, TALLY_COUNT } Tally;

/* Each tally is an object from names to numbers. Only requests that were accepted count, so a
 * stranger adds nothing. */
struct GuestWorlds {
    double window_ends;
    json_t *present[TALLY_COUNT], *previous[TALLY_COUNT];
};

GuestWorlds *guest_worlds_new(void)
{
    return mem_new(sizeof(GuestWorlds));
}

void guest_worlds_free(GuestWorlds *worlds)
{
    for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
        json_decref(worlds->present[tally]);
        json_decref(worlds->previous[tally]);
    }
    free(worlds);
}

static GuestWorlds *guest_worlds_now(const Api *api)
{
    GuestWorlds *worlds = api->guest_worlds;
    if (api->now < worlds->window_ends)
        return worlds;
    bool follows_on = api->now < worlds->window_ends + WINDOW_SECONDS;
    for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
        json_decref(worlds->previous[tally]);
        worlds->previous[tally] = follows_on ? json_incref(worlds->present[tally]) : NULL;
        json_decref(worlds->present[tally]);
        worlds->present[tally] = json_object();
    }
    worlds->window_ends = api->now + WINDOW_SECONDS;
    return worlds;
}

/* The greater of the two windows' numbers. */
static int64_t tally_of(const Request *request, Tally tally)
{
    const GuestWorlds *worlds = guest_worlds_now(request->api);
    int64_t present = json_integer_value(json_object_get(worlds->present[tally], request->name));
    int64_t previous = json_integer_value(json_object_get(worlds->previous[tally], request->name));
    return present > previous ? present : previous;
}

void passing_note_use(const Request *request)
{
    json_t *counts = guest_worlds_now(request->api)->present[TALLY_REQUESTS];
    json_int_t count = json_integer_value(json_object_get(counts, request->name));
    json_object_set_new(counts, request->name, json_integer(count + 1));
}

void passing_note_change(const Request *request, int64_t position)
{
    json_t *positions = guest_worlds_now(request->api)->present[TALLY_POSITION];
    if (position > json_integer_value(json_object_get(positions, request->name)))
        json_object_set_new(positions, request->name, json_integer(position));
}

int64_t passing_least_position(const Request *request)
{
    const char *passed = request_header(request, PASSED_HEADER);
    return passed ? strtoll(passed, NULL, 10) : tally_of(request, TALLY_POSITION);
}

/* Choosing */

typedef struct {
    RelayedRequest relaying;
    Request *request;
    void (*give_up)(Request *request);
    NodeUrls keepers;
    uint32_t tried;
    double began;
    char least_position[24];
} Passage;

static void passage_free(void *state)
{
    Passage *passage = state;
    vec_free(&passage->keepers);
    free(passage);
}

static bool is_read(const Request *request)
{
    return strcmp(request->method, "GET") == 0;
}

bool is_passed_here(const Request *request)
{
    return request_header(request, PASSED_HEADER);
}

bool passing_is_one_too_many(const Request *request)
{
    return is_follower(request) && request->handle->parked.count >= POPULAR_FOLLOWERS;
}

static bool has_followers_here(const Request *request)
{
    Reply missing = {0};
    const WorldHandle *handle = handle_find(request->api, request->name, &missing);
    reply_free(&missing);
    return handle && handle->parked.count;
}

static bool should_pass(const Request *request)
{
    const Route *route = request->route;
    if (route->scope != SCOPE_WORLD || route->fresh || (route->slow && is_read(request)) ||
        is_passed_here(request) || request_header(request, RELAYED_HEADER) ||
        tally_of(request, TALLY_REQUESTS) >= POPULAR_REQUESTS)
        return false;
    return !is_follower(request) ||
           (request_header(request, REDIRECT_HEADER) && !has_followers_here(request));
}

Hosting passing_choose(Request *request)
{
    if (!request->route || request->route->scope == SCOPE_SERVER)
        return HOSTING_AS_KEEPER;
    NodeUrls keepers = cluster_other_keepers(request->api->options.cluster, request->name);
    if (!keepers.count)
        return HOSTING_AS_KEEPER;
    if (!should_pass(request)) {
        vec_free(&keepers);
        return HOSTING_AS_GUEST;
    }
    Passage *passage = request->state = mem_new(sizeof *passage);
    *passage = (Passage){.request = request, .keepers = keepers};
    request->release = passage_free;
    return HOSTING_ELSEWHERE;
}

/* Passing */

static const char *const answer_headers[] = {
    "Content-Type", "Content-Encoding", "Content-Security-Policy", "ETag",
    "Kith-Cursor",  "Retry-After",      "WWW-Authenticate",        NULL,
};

/* The keeper is not sent If-None-Match, since a 304 states the length of the body that it stands
 * for. */
static void send_answer(Request *request, RelayedRequest *relaying)
{
    json_t *headers = relaying->answer_headers, *value;
    int status = relaying->reply.status;
    const char *name, *etag = json_string_value(json_object_get(headers, "ETag"));
    if (status == 200 && etag && *etag && client_has(request, strtoull(etag + 1, NULL, 16)))
        status = 304;
    const char *type = json_string_value(json_object_get(headers, "Content-Type"));
    struct MHD_Response *response = response_of(request->api, &relaying->reply.body, type);
    json_object_del(headers, "Content-Type");
    json_object_foreach (headers, name, value)
        MHD_add_response_header(response, name, json_string_value(value));
    if (status < 400)
        passing_note_use(request);
    if (status < 400 && !is_read(request))
        passing_note_change(request, relaying->position);
    json_decref(headers);
    reply_free(&relaying->reply);
    respond_with(request, status, response);
}

static void try_next_keeper(Passage *passage);

static void came_back(Task *task)
{
    Passage *passage = HOLDER(task, Passage, relaying.done);
    Request *request = passage->request;
    RelayOutcome outcome = passage->relaying.outcome;
    request->api->jobs_out--;
    request->interrupt = NULL;
    bool is_left_here = outcome == RELAY_TOO_LARGE || passage->tried == passage->keepers.count;
    bool is_too_late = (is_left_here || request->route->slow) &&
                       request->api->now > passage->began + LAST_ATTEMPT_SECONDS;
    if (outcome == RELAY_ANSWERED) {
        send_answer(request, &passage->relaying);
    } else if (outcome != RELAY_DECLINED && !is_read(request)) {
        problem(&request->reply, 503,
                "the world's keeper did not answer, so this may or may not have been applied");
        respond(request, &request->reply);
    } else if (passage->relaying.cancelled || is_too_late) {
        problem(&request->reply, 503, "no keeper of the world has answered in time");
        respond(request, &request->reply);
    } else if (is_left_here) {
        passage->give_up(request);
    } else {
        try_next_keeper(passage);
    }
}

static void cancel(Request *request)
{
    ((Passage *)request->state)->relaying.cancelled = true;
}

static void try_next_keeper(Passage *passage)
{
    static const char *const copied[] = {"Authorization", "Idempotency-Key", "Accept-Encoding",
                                         "Kith-Fresh", "Last-Event-ID"};
    Request *request = passage->request;
    Api *api = request->api;
    RelayedRequest *relaying = &passage->relaying;
    *relaying = (RelayedRequest){passage->keepers.at[passage->tried++],
                                 .method = request->method,
                                 .target = request->target,
                                 .headers = {{PASSED_HEADER, passage->least_position}},
                                 .wanted_headers = answer_headers,
                                 .answer_limit = is_read(request) ? READ_LIMIT : 0,
                                 .body = &request->body,
                                 .mailbox = api->mailbox,
                                 .done.run = came_back};
    for (size_t i = 0; i < COUNT_OF(copied); i++) {
        relaying->headers[i + 1].name = copied[i];
        relaying->headers[i + 1].value = request_header(request, copied[i]);
    }
    api->jobs_out++;
    request_park(request, request->route->slow ? INFINITY : passage->began + PASSING_SECONDS,
                 cancel);
    cluster_relay(api->options.cluster, relaying);
}

static void redirect_to_keeper(Passage *passage)
{
    struct MHD_Response *response = response_of(passage->request->api, NULL, NULL);
    MHD_add_response_header(response, KEEPER_HEADER, passage->keepers.at[0].text);
    MHD_add_response_header(response, POSITION_HEADER, passage->least_position);
    respond_with(passage->request, STATUS_NOT_LEADER, response);
}

void passing_serve(Request *request, void (*give_up)(Request *request))
{
    Passage *passage = request->state;
    passage->give_up = give_up;
    passage->began = request->api->now;
    snprintf(passage->least_position, sizeof passage->least_position, "%" PRId64,
             passing_least_position(request));
    if (request->api->stopping)
        give_up(request);
    else if (is_follower(request))
        redirect_to_keeper(passage);
    else
        try_next_keeper(passage);
}
