#include "api/routes/peers.h"
#include "api/access/credentials.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "api/routes/passing.h"
#include "api/routes/router.h"
#include "core/base/memory.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In seconds. A change is held for long enough that a planned change of leader goes unnoticed. */
static const double CATCH_UP_SECONDS = 3, HOLD_SECONDS = 2, RETRY_SECONDS = 0.02;
/* For a change, in all: to open the world, to wake it, and for its leader to answer. */
static const double PATIENCE_SECONDS = 25;

typedef struct Forwarding {
    bool has_hosting;
    Hosting hosting;
    bool retryable;     /* A refusal may be held back, and the request tried again. */
    bool unknown_token; /* This node does not know its token, which may have just been issued. */
    bool admitted;      /* The last attempt found the world. */
    bool waited;        /* This node has tried to catch up for it. */
    bool cut_off;       /* That attempt to catch up failed. */
    double routed_at;   /* When it was first routed. */
    double opening_seconds;
    double patient_until;
    double held_until; /* 0 until it has had to wait for the world to have a leader. */
    int64_t position;  /* The leader's, if that has answered. */
    struct CatchUpWait *wait;
} Forwarding;

static void answer(Request *request)
{
    request->forwarding->retryable = false;
    respond(request, &request->reply);
}

/* Drops what the last attempt left. */
static void forget_attempt(Request *request)
{
    if (request->release)
        request->release(request->state);
    if (request->handle)
        handle_release(request->handle);
    request->state = NULL;
    request->release = NULL;
    request->handle = NULL;
    request->interrupt = NULL;
    reply_free(&request->reply);
}

static void begin_again(Request *request)
{
    forget_attempt(request);
    if (request->abandoned) {
        problem(&request->reply, 503, "the server is stopping");
        answer(request);
    } else {
        peers_serve(request);
    }
}

/* Catching up */

typedef struct CatchUpWait {
    CatchUp catch_up;
    Request *request;
    void (*then)(Request *request, Reply *refusal);
} CatchUpWait;

static void caught_up(Task *task)
{
    CatchUpWait *wait = HOLDER(task, CatchUpWait, catch_up.done);
    Request *request = wait->request;
    request->api->jobs_out--;
    request->interrupt = NULL;
    wait->then(request, &wait->catch_up.refusal);
    if (wait->catch_up.runner)
        runner_release(wait->catch_up.runner);
    reply_free(&wait->catch_up.refusal);
    free(wait);
}

static void stop_catching_up(Request *request)
{
    cluster_give_up(request->api->options.cluster, &request->forwarding->wait->catch_up);
}

static void catch_up(Request *request, int64_t position, void (*then)(Request *, Reply *))
{
    Api *api = request->api;
    CatchUpWait *wait = request->forwarding->wait = mem_new(sizeof *wait);
    const TokenKey *key = request->forwarding->unknown_token ? &request->credentials->key : NULL;
    *wait = (CatchUpWait){{key ? key->world : request->name,
                           position,
                           key ? key->id : NULL,
                           api->mailbox,
                           {.run = caught_up}},
                          request,
                          then};
    api->jobs_out++;
    request_park(request, api->now + CATCH_UP_SECONDS, stop_catching_up);
    cluster_catch_up(api->options.cluster, &wait->catch_up);
}

static bool wants_fresh(const Request *request)
{
    const char *fresh = request_header(request, "Kith-Fresh");
    return request->route->fresh || (fresh && strcmp(fresh, "true") == 0);
}

/* A node that could not catch up answers from its own copy if it has one, unless the client wants
 * fresh data. It never says that the world does not exist, since it cannot know. */
static void try_again(Request *request, Reply *refusal)
{
    request->forwarding->waited = true;
    request->forwarding->cut_off = is_problem(refusal);
    if (!request->forwarding->cut_off || request->route->by_name ||
        (request->forwarding->admitted && !wants_fresh(request))) {
        begin_again(request);
        return;
    }
    request->forwarding->retryable = false;
    respond(request, refusal);
}

static bool goes_elsewhere(Request *request)
{
    Forwarding *forwarding = request->forwarding;
    if (!forwarding->has_hosting)
        forwarding->hosting = passing_choose(request);
    forwarding->has_hosting = true;
    return forwarding->hosting == HOSTING_ELSEWHERE;
}

bool peers_route(Request *request)
{
    /* It is called again once the world has opened. */
    if (!request->forwarding) {
        request->forwarding = mem_new(sizeof *request->forwarding);
        request->forwarding->routed_at = request->api->now;
    }
    request->forwarding->opening_seconds = request->api->now - request->forwarding->routed_at;
    if (route_request(request, goes_elsewhere))
        return true;
    request->forwarding->unknown_token = request->reply.status == 401 && request->credentials &&
                                         *request->credentials->key.world && request->route &&
                                         request->route->open;
    if (request->forwarding->unknown_token)
        reply_free(&request->reply);
    return request->forwarding->unknown_token;
}

/* The refusal is the same whether or not the world exists, since the caller is still unknown. */
static void check_caller_again(Request *request, Reply *refusal)
{
    route_forget(request);
    request->forwarding->unknown_token = false;
    if (route_request(request, NULL)) {
        begin_again(request);
        return;
    }
    if (request->reply.status == 401 && is_problem(refusal))
        problem(&request->reply, 503, "this node cannot check the token for now");
    answer(request);
}

/* Relaying */

typedef struct {
    RelayedRequest relaying;
    Request *request;
} Relay;

/* The leader has answered, so the answer stands even if this node has not caught up with it. */
static void pass_answer_on(Request *request, Reply *refusal)
{
    (void)refusal;
    answer(request);
}

static void relayed(Task *task)
{
    Relay *relay = HOLDER(task, Relay, relaying.done);
    Request *request = relay->request;
    request->api->jobs_out--;
    request->interrupt = NULL;
    RelayOutcome outcome = relay->relaying.outcome;
    request->reply = relay->relaying.reply;
    request->forwarding->position = relay->relaying.position;
    Writer *body = &request->reply.body;
    body->size -= body->size && body->at[body->size - 1] == '\n'; /* `respond` adds it again. */
    if (outcome == RELAY_DECLINED) {
        problem(&request->reply, STATUS_NOT_LEADER, "the world's leader cannot be reached");
        respond(request, &request->reply);
        return;
    }
    if (outcome != RELAY_ANSWERED)
        problem(&request->reply, 503,
                "the world's leader did not answer, so this may or may not have been applied");
    if (relay->relaying.position > request->handle->summary.position && !request->abandoned)
        catch_up(request, relay->relaying.position, pass_answer_on);
    else
        answer(request);
}

static void cancel_relay(Request *request)
{
    ((Relay *)request->state)->relaying.cancelled = true;
}

static void relay_to_leader(Request *request)
{
    Api *api = request->api;
    const Leader *leader = &request->handle->summary.leader;
    if (!*leader->url || request_header(request, RELAYED_HEADER)) {
        problem(&request->reply, STATUS_NOT_LEADER, "this node does not lead the world");
        respond(request, &request->reply);
        return;
    }
    Relay *relay = mem_new(sizeof *relay);
    *relay = (Relay){{.runner = request->handle->runner,
                      .method = request->method,
                      .target = request->target,
                      .headers = {{RELAYED_HEADER, "true"},
                                  {"Authorization", request_header(request, "Authorization")},
                                  {"Idempotency-Key", request_header(request, "Idempotency-Key")}},
                      .body = &request->body,
                      .mailbox = api->mailbox,
                      .done.run = relayed},
                     request};
    memcpy(relay->relaying.to.text, leader->url, sizeof leader->url);
    request->state = relay;
    request->release = free;
    api->jobs_out++;
    double deadline = greater(request->forwarding->patient_until, api->now + HOLD_SECONDS);
    request_park(request, request->route->slow ? INFINITY : deadline, cancel_relay);
    cluster_relay(api->options.cluster, &relay->relaying);
}

/* Parks the request until the world has a leader. Returns false, with a 503 or 507, to give up. */
static bool hold_for_leader(Request *request, Reply *reply)
{
    Api *api = request->api;
    if (!cluster_vitals(api->options.cluster).connected)
        return problem(reply, 503, "the broker is away, so nothing can be changed for now");
    Forwarding *forwarding = request->forwarding;
    bool waking = cluster_want_leader(api->options.cluster, request->name) &&
                  cluster_has_room(api->options.cluster, reply);
    if (forwarding->held_until == 0 || (waking && api->now < forwarding->patient_until))
        forwarding->held_until = api->now + HOLD_SECONDS;
    if (request->abandoned || api->now >= forwarding->held_until)
        return cluster_has_room(api->options.cluster, reply) &&
               problem(reply, 503, "the world has no leader for now, so nothing was changed");
    request_park(request, api->now + RETRY_SECONDS, begin_again);
    return true;
}

/* Arriving and leaving */

static bool is_read(const Request *request)
{
    return strcmp(request->method, "GET") == 0;
}

static bool is_change(const Request *request)
{
    const Route *route = request->route;
    return route->scope == SCOPE_WORLD && !is_read(request) && !route->fresh;
}

/* A world that this node cannot serve can still be deleted. */
static bool admit(Request *request)
{
    if (route_admit(request))
        return true;
    bool by_name = request->route->by_name && !request->handle && request->forwarding->waited &&
                   !request->api->stopping && !strchr(request->target, '?');
    if (by_name)
        reply_free(&request->reply);
    return by_name;
}

static void serve_as_guest(Request *request)
{
    forget_attempt(request);
    request->forwarding->hosting = HOSTING_AS_GUEST;
    request_route_again(request);
}

/* Whether a change that was made through the node that took the request has yet to show here. */
static bool is_behind_its_sender(const Request *request)
{
    return request->handle && request->handle->summary.position < passing_least_position(request);
}

static void serve_admitted(Request *request)
{
    Forwarding *forwarding = request->forwarding;
    if (forwarding->retryable && !forwarding->waited && is_behind_its_sender(request)) {
        catch_up(request, 0, try_again);
    } else if (request->handle && is_passed_here(request) && passing_is_one_too_many(request)) {
        problem(&request->reply, STATUS_NOT_LEADER, "the world has enough followers here");
        answer(request);
    } else if (is_change(request) && request->handle->summary.leader.elsewhere) {
        relay_to_leader(request);
    } else {
        request->route->serve(request);
    }
}

void peers_serve(Request *request)
{
    Forwarding *forwarding = request->forwarding;
    if (forwarding->hosting == HOSTING_ELSEWHERE) {
        passing_serve(request, serve_as_guest);
        return;
    }
    if (forwarding->patient_until == 0 && !forwarding->unknown_token) {
        forwarding->patient_until =
            request->api->now + PATIENCE_SECONDS - forwarding->opening_seconds;
        if (forwarding->hosting == HOSTING_AS_GUEST)
            passing_note_use(request);
    }
    forwarding->retryable = request->route->scope == SCOPE_WORLD && !request->api->stopping;
    if (forwarding->unknown_token)
        catch_up(request, 0, check_caller_again);
    else if (forwarding->retryable && !forwarding->waited && wants_fresh(request))
        catch_up(request, 0, try_again);
    else if ((forwarding->admitted = admit(request)))
        serve_admitted(request);
    else
        respond(request, &request->reply);
}

/* True if it has taken the reply. */
static bool retry(Request *request, Reply *reply)
{
    const Forwarding *forwarding = request->forwarding;
    int status = reply->status;
    bool taken = false;
    if (status == STATUS_NOT_LEADER) {
        if (request_header(request, RELAYED_HEADER))
            cluster_want_leader(request->api->options.cluster, request->name);
        else
            taken = hold_for_leader(request, reply);
    } else if (!forwarding->waited && !request->abandoned) {
        bool unknown = status == 404 || status == 409 || status == 422;
        /* A read that waited on a replaced world must not go on in the new one unawares. */
        bool replaced = request->handle && request->handle->summary.replaced;
        taken = !forwarding->admitted || (unknown && is_read(request) && !replaced);
        if (taken)
            catch_up(request, 0, try_again);
    }
    if (taken)
        reply_free(reply);
    return taken;
}

static int64_t position_shown(const Request *request)
{
    int64_t own = request->handle ? request->handle->summary.position : 0;
    return own > request->forwarding->position ? own : request->forwarding->position;
}

bool peers_intercept(Request *request, Reply *reply)
{
    const Forwarding *forwarding = request->forwarding;
    if (!forwarding)
        return false;
    if (forwarding->retryable && retry(request, reply))
        return true;
    /* This keeper cannot serve the world, but another may. */
    if (reply->status == 503 && !forwarding->admitted && is_passed_here(request))
        reply->status = STATUS_NOT_LEADER;
    if (forwarding->hosting == HOSTING_AS_GUEST && !is_problem(reply) && !is_read(request))
        passing_note_change(request, is_change(request) ? position_shown(request) : INT64_MAX);
    return false;
}

void peers_add_headers(const Request *request, struct MHD_Response *response)
{
    if (!request->forwarding || !request->handle ||
        !(request_header(request, RELAYED_HEADER) || is_passed_here(request)))
        return;
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, position_shown(request));
    MHD_add_response_header(response, POSITION_HEADER, text);
}

bool peers_are_cut_off(const Request *request)
{
    return request->forwarding && request->forwarding->cut_off;
}

void peers_forget(Request *request)
{
    free(request->forwarding);
}
