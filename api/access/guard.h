/* Who may speak to the server at all. A page on another site can make a browser send requests to
 * loopback, directly (which shows in Origin) or by pointing its own name there (which shows in
 * Host), so both are checked. */
#pragma once
#include "server/runner/reply.h"

typedef struct Guard {
    const char *token;   /* NULL for none. */
    VEC(char *) origins; /* The allowed origins. "*" is any. */
} Guard;

/* A request's headers. NULL where absent. */
typedef struct {
    const char *host, *origin, *authorization;
} Caller;

/* Whether CORS is on for this origin. */
bool guard_lists(const Guard *guard, const char *origin);
/* The bearer token, if it looks like a world's token and is not the server's. Otherwise NULL. */
const char *guard_world_token(const Guard *guard, const Caller *caller);
/* False, with a 401 or 403, if refused. With `needs_token`, the server's token is required. */
bool guard_admits(const Guard *guard, const Caller *caller, bool needs_token, Reply *refusal);
