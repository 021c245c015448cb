/* A world as the loop knows it. Its summary is the latest that has come through the mailbox, ahead
 * of any answer that rests on it, so requests read it with no lock and never see time go back. */
#pragma once
#include "api/http/loop.h"
#include "core/base/index.h"

typedef struct WorldHandle {
    Api *api;
    Runner *runner;
    atomic_int holders;
    Summary summary;
    struct Cache *cache;
    VEC(struct Follower *) parked;
    Index people; /* The PersonIds, by the hashes of their ids, that have been asked about. */
    struct RateLimits *rate_limits;
    bool asked;          /* It is in api->asked. */
    size_t change_bytes; /* Of the bodies of the changes that wait for it. */

    atomic_bool news_posted;
    Task news;
} WorldHandle;

/* Neither holds the handle for the caller. */
WorldHandle *handle_find(Api *api, const char *name, Reply *refusal);
/* Takes the caller's hold on `runner`. NULL if it has closed. */
WorldHandle *handle_of(Api *api, Runner *runner);
/* Afterwards api->handles has every world. */
void handles_gather(Api *api);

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
/* Why a handle that has closed is not served. Returns false. */
bool handle_refuse_closed(const WorldHandle *handle, Reply *refusal);

/* Afterwards, run the mailbox once more. */
void handles_close(Api *api);
