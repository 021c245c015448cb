/* The loop's handle on a world. The world's thread posts each new summary to the mailbox before any
 * answer that depends on it, so requests read the summary with no lock and never see time go back.
 */
#pragma once
#include "api/http/request.h"
#include "core/base/index.h"

typedef struct WorldHandle {
    Api *api;
    Runner *runner;
    atomic_int holders;
    Summary summary;
    struct Cache *cache;
    VEC(struct Follower *) parked;
    Index people; /* From the hash of an id to its PersonId, for those looked up so far. */
    struct RateLimits *rate_limits;
    UsageAccount *admin, *tokens; /* This world's part of each tree of accounts. */
    bool asked;                   /* It is in api->asked. */
    size_t change_bytes;          /* The size of the admin's request bodies in its queue. */

    atomic_bool update_posted;
    Task update;
} WorldHandle;

/* These two return a borrowed handle. Call handle_hold to keep it. */
WorldHandle *handle_find(Api *api, const char *name, Reply *refusal);
/* Takes the caller's hold on `runner`. NULL if it has closed. */
WorldHandle *handle_of(Api *api, Runner *runner);
/* Afterwards api->handles has every open world. */
void handles_gather(Api *api);

/* While a request's head is routed: keeps the world open until the request ends. If the world must
 * be opened first, this suspends the request and returns false. `token` is as in Awaiter. A world
 * that cannot be opened is left for handle_find to refuse. */
bool handle_keep_open(struct Request *request, WorldRole role, const char *name, const char *token);
/* Closes the worlds that are overdue, and drops their handles. */
void handles_close_idle(Api *api);

WorldHandle *handle_hold(WorldHandle *handle);
void handle_release(WorldHandle *handle);

/* An order, and what to do with it on the loop's thread once it is over. */
typedef struct PendingOrder {
    Order order;
    WorldHandle *handle;
    void (*then)(struct PendingOrder *pending);
} PendingOrder;

void handle_ask(WorldHandle *handle, PendingOrder *pending, void (*then)(PendingOrder *pending));
/* At the end of a turn: wakes each world that was asked something, once. */
void handles_wake(Api *api);
/* Writes the refusal for a request to a world that has closed. Returns false. */
bool handle_refuse_closed(const WorldHandle *handle, Reply *refusal);

/* Afterwards, run the mailbox once more. */
void handles_close(Api *api);
