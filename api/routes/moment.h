/* Reading a world as it was: `?at=T`. */
#pragma once
#include "api/http/request.h"
#include "api/http/world_handle.h"

/* The `at` of a request that has none. */
#define PRESENT NEVER

/* The argument `at`, for a route that is `dated`. */
extern const Type dated_type;

/* Sets request->at. False, with a problem in its reply, if that is not a time that has come. */
bool request_read_moment(Request *request);

/* handle_ask for an ORDER_READ. Unless `at` is PRESENT, `read` runs on a pool's thread and may
 * block, and the order's summary is of that moment, with a version that says when it can be
 * outdated. */
void handle_ask_at(WorldHandle *handle, Fixed at, PendingOrder *pending,
                   void (*then)(PendingOrder *pending));

/* Parks a request that waits for a replay, and counts it in `demand`. If that takes too long, or
 * the client hangs up, `give_up` must let go of the request and call respond_unfinished. */
void request_await_replay(Request *request, Demand *demand, void (*give_up)(Request *request));
/* Answers 503. The work stays wanted for a while, unless the client has hung up. */
void respond_unfinished(Request *request, Demand *demand);
/* Keeps work, or its result, wanted for a client that is to ask again. */
void demand_keep(Demand *demand, const Api *api);
