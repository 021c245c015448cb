/* A request on one of a cluster's nodes. A change goes to the world's leader. A read is answered
 * here. This node may lag, so before it refuses a read for naming something unknown, it catches up
 * and tries the request again. A node that does not keep the world first tries passing.h. */
#pragma once
#include "api/http/request.h"

/* In place of route_request. It does not yet refuse an unknown token, which another node may have
 * just issued. */
bool peers_route(Request *request);
/* In place of route_admit and the route's handler. */
void peers_serve(Request *request);
/* Sees each reply before it is sent. True if it has taken it, and the request will be tried again.
 */
bool peers_intercept(Request *request, Reply *reply);
void peers_add_headers(const Request *request, struct MHD_Response *response);
/* Whether this node tried to catch up for the request, and could not. */
bool peers_are_cut_off(const Request *request);
void peers_forget(Request *request);
