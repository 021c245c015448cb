/* How the HTTP server is set up. */
#pragma once
#include "server/cluster/requests.h"

/* A file of the browser client. */
typedef struct {
    const char *path; /* "index.html" */
    const void *bytes;
    size_t size;
} Asset;

/* Everything that the options point to must outlive the server. */
typedef struct {
    int listener; /* A listening socket, which the server takes. */
    const struct Guard *guard;
    unsigned idle_seconds;
    unsigned most_connections;
    const Asset *assets;
    size_t asset_count;
    Cluster *cluster; /* NULL for a server that stands alone. */
} ApiOptions;
