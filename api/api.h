/* The HTTP server. One thread runs the loop and owns every connection, request and cache. It never
 * blocks: it gives orders to the worlds' threads and jobs to its pools, and both answer through
 * its mailbox. docs/guide/http.md describes what clients see. */
#pragma once
#include "api/access/guard.h"
#include "api/http/options.h"

typedef struct Api Api;

/* NULL if it cannot start. */
Api *api_open(Host *host, const ApiOptions *options);
/* Serves until the descriptor `stop` is readable. Then it halts the host, answers the requests in
 * hand, and returns. */
void api_run(Api *api, int stop);
void api_close(Api *api);
