/* Matches a request to its row of the route table, and makes the checks that all routes share. */
#pragma once
#include "api/routes/routes.h"

/* These two return false, with a problem in the request's reply, to refuse it. */

/* Once the head has arrived: finds the route, and checks that the caller may use it. `divert`, if
 * set, is called before the world is opened. If it gives true, a world's token goes unchecked, so
 * the request must not be served here. */
bool route_request(Request *request, bool (*divert)(Request *request));
/* Once the body has arrived: finds the world, and checks the query's `uid` and `at`. */
bool route_admit(Request *request);
/* Releases what those two attached to the request. */
void route_forget(Request *request);

typedef struct {
    char text[64];
} MethodList;

/* The methods that the request's path takes, for the Allow header. */
MethodList route_methods(const Request *request);
