/* The event loop and the server's state, which only the loop's thread touches.
 *
 * This folder moves requests and answers, and knows nothing of what they mean. It reaches the
 * routes, credentials and the cluster only through ApiHooks, which api/api.c fills in. */
#pragma once
#include "api/http/options.h"
#include "server/runner/pool.h"

/* Slow work has its own threads, so that it cannot hold up quick work. Each kind has one pool for
 * the admin and another for tokens. */
typedef enum {
    POOL_QUICK,    /* Compressing, parsing, and the next piece of a download. */
    POOL_REPLAY,   /* Old events. */
    POOL_MOMENTS,  /* Worlds as they were, and forks. */
    POOL_WORLDS,   /* Making and deleting worlds. */
    POOL_CLUSTER,  /* The same in a cluster, and listing them. It mostly waits for the brokers. */
    POOL_RESEARCH, /* Diffs and explanations. */
    POOL_COUNT,
} PoolKind;

enum { STATUS_LIMIT = 600, HELD_BYTES_LIMIT = 1 << 30 };

typedef struct Api Api;
struct MHD_Response;
struct Request;
struct WorldHandle;

/* All are called on the loop's thread, except `handle_freed`, which the last holder calls. */
typedef struct {
    /* A request's head has arrived. Sets its body limit. Returns false, with a problem in the
     * request's reply, to refuse it. If it suspends the request, it is called again on resuming. */
    bool (*route)(struct Request *request);
    /* The body of an accepted request has arrived. Answers it, or suspends it. */
    void (*serve)(struct Request *request);
    /* Sees each reply before it is sent. Returns true if it has taken the reply instead. */
    bool (*intercept)(struct Request *request, Reply *reply);
    void (*add_headers)(const struct Request *request, int status, struct MHD_Response *response);
    /* Frees what `route` and `serve` attached to the request. */
    void (*request_ended)(struct Request *request);

    void (*handle_opened)(struct WorldHandle *handle);
    /* The handle has a new summary, or its world has closed. */
    void (*handle_changed)(struct WorldHandle *handle);
    /* Whether nothing would be forgotten if the handle were freed. */
    bool (*handle_is_spare)(struct WorldHandle *handle);
    void (*handle_freed)(struct WorldHandle *handle);

    /* Every few seconds, to drop what is no longer used. */
    void (*tidy)(Api *api);
    /* Once, when the server begins to stop. */
    void (*stopping)(Api *api);
} ApiHooks;

struct Api {
    Host *host;
    const ApiHooks *hooks;
    ApiOptions options;
    struct MHD_Daemon *daemon;
    Mailbox *mailbox;
    Pool *admin_pools[POOL_COUNT], *token_pools[POOL_COUNT];
    UsageAccount *admin, *tokens, *caches; /* Roots: see server/runner/account.h. */
    int hang_ups; /* An epoll set of the suspended connections that are watched. */

    struct Routes *routes;
    struct Pages *pages;
    struct GuestWorlds *guest_worlds;
    VEC(struct WorldHandle *) handles; /* By name. */
    VEC(struct WorldHandle *) asked;   /* The worlds that were given orders in this turn. */
    VEC(struct ReportJob *) reports;
    struct Request *requests; /* Every request in progress. */

    double now; /* seconds_now, as of this turn of the loop. Deadlines are by that clock too. */
    double next_deadline; /* No request's deadline is earlier. */
    double next_tidy, next_closing;
    bool turn_again; /* The library has more to do, so the next turn must not sleep. */
    bool stopping;
    size_t jobs_out; /* Jobs and orders that have yet to come back. */

    size_t held_bytes; /* In the bodies of requests and answers. */
    size_t followers;
    int64_t answers[STATUS_LIMIT];
    int64_t renders, cache_hits;
};

/* As api_open and api_run in api/api.h. */
Api *loop_open(Host *host, const ApiOptions *options, const ApiHooks *hooks);
void loop_run(Api *api, int stop);
/* Ends every connection, job and handle. No hook is called afterwards. */
void loop_stop(Api *api);
void loop_free(Api *api);

/* Calls `work` on a pool's thread, in the account's turn, and afterwards `then`, if set, on the
 * loop's. It never refuses: before taking on new work, check the account's room for RESOURCE_JOBS.
 */
void api_offload(Api *api, UsageAccount *account, PoolKind pool, void (*work)(void *context),
                 void (*then)(void *context), void *context);
