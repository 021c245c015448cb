/* One request, from its first line to its last byte.
 *
 * A route's handler either answers (see respond.h), or suspends the request and answers later.
 * The library never ends a suspended request, so a job or an order may keep pointing at it. */
#pragma once
#include "api/http/loop.h"
#include "api/http/query.h"
#include <microhttpd.h>

typedef enum { PHASE_HEAD, PHASE_BODY, PHASE_SERVED, PHASE_OVERSIZED } RequestPhase;

/* The worlds that a request may need open: its own, and one that it compares with that. */
typedef enum { WORLD_OWN, WORLD_OTHER, WORLD_ROLE_COUNT } WorldRole;

typedef struct Request {
    Api *api;
    struct MHD_Connection *connection;
    struct Request *previous, *next;
    RequestPhase phase;

    char *target;              /* The path and query, as sent. */
    const char *method, *path; /* HEAD counts as GET, and sets `head_only`. */
    bool head_only;

    /* Set by the `route` hook, for this folder to act on. */
    const char *cors_origin; /* Its Origin header, if CORS is on for that origin. */
    size_t body_limit;
    struct Upload *upload;          /* If set, it takes the body in place of `body`. */
    bool essential;                 /* It is served even while memory is short. */
    const char *within;             /* The part of the path that `pattern` matches. */
    const char *pattern;            /* If set, its {parameters} count as arguments. */
    const char *const *router_keys; /* Query keys that are not for the handler. NULL ends them. */

    /* Attached by the hooks, and opaque to this folder. */
    const struct Route *route;
    struct Credentials *credentials; /* NULL for the admin, and on a public route. */
    char *name;                      /* Of the world that the path names. */
    struct WorldHandle *handle;
    Fixed at;                      /* For a dated route: the moment asked for, or PRESENT. */
    struct Forwarding *forwarding; /* NULL outside a cluster. */

    /* See handle_keep_open. */
    struct {
        Runner *runner;
        bool awaited;
    } kept_open[WORLD_ROLE_COUNT];
    struct OpeningWait *opening;

    /* Who pays for it, and what it holds of that account until it ends. The account is NULL for an
     * admin's request that has found no world. */
    UsageAccount *account;
    ResourceAmounts held;

    Writer body;
    size_t received;

    /* The reply being built. An early refusal waits here until the body has been read. */
    Reply reply;
    /* An answer made while suspended. */
    struct MHD_Response *response;
    int status;
    bool suspended, watched;

    /* If set, `interrupt` is called once: at the deadline, or when the request is abandoned. */
    void (*interrupt)(struct Request *request);
    double deadline;
    bool abandoned; /* Its client hung up, or the server is stopping. */

    /* The handler's own state, released when the request ends. */
    void *state;
    void (*release)(void *state);
} Request;

/* NULL if absent. */
const char *request_header(const Request *request, const char *name);
/* The value of one key of the query. NULL if absent. */
const char *request_query(const Request *request, const char *key);
/* The query's and the path's arguments, typed for `type`. NULL, with errors, if malformed. */
json_t *request_arguments(const Request *request, const Type *type, Errors *errors);
/* An empty body counts as {}. */
json_t *request_json(const Request *request, Errors *errors);

/* Gives back all that it holds, and goes on with another account. NULL is allowed. */
void request_set_account(Request *request, UsageAccount *account);
/* Sets how much the request holds. Returns false, with a problem in its reply, if its account has
 * no room for that. */
bool request_hold(Request *request, Resource resource, int64_t amount);
/* The same for bytes of a body or an answer. Only tokens are held to an account for those. */
bool request_hold_bytes(Request *request, size_t size);
/* For memory that is already in use, and so cannot be refused. */
void request_count_bytes(Request *request, size_t size);
/* Suspends it and calls api_offload, unless its account has no room for a job. It then returns
 * false, with a problem in its reply. */
bool request_offload(Request *request, PoolKind pool, void (*work)(void *context),
                     void (*then)(void *context), void *context);

/* Call only from a handler or a content reader, unless the request is suspended already. */
void request_suspend(Request *request);
/* Does nothing unless it is suspended. */
void request_resume(Request *request);
/* Suspends it, and calls `interrupt` at the deadline or when its client hangs up. */
void request_park(Request *request, double deadline, void (*interrupt)(Request *request));
/* The same, without watching for a hang-up, which saves two system calls on a short wait. */
void request_suspend_until(Request *request, double deadline, void (*interrupt)(Request *request));

/* Routes and serves a request whose body has arrived, as if it were new. */
void request_route_again(Request *request);

/* For the loop. */

void request_abandon(Request *request);
void requests_abandon(Api *api);
void requests_expire(Api *api);
void requests_disconnect(Api *api);

/* For the library. */

void *request_begin(void *api, const char *target, struct MHD_Connection *connection);
enum MHD_Result request_continue(void *api, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *upload,
                                 size_t *upload_size, void **context);
void request_end(void *api, struct MHD_Connection *connection, void **context,
                 enum MHD_RequestTerminationCode why);
