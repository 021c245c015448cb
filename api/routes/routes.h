/* Every route is a row, which drives its dispatch, its limits and its OpenAPI entry. The modules'
 * views are added to ours when the server starts. */
#pragma once
#include "api/http/request.h"
#include "core/kernel/module.h"

#define WORLD_PREFIX "/v1/worlds/"

typedef enum {
    SCOPE_SERVER, /* `path` is the whole path. */
    SCOPE_NAME,   /* `path` follows /v1/worlds/{name}, and the world need not exist. */
    SCOPE_WORLD,  /* The same, and the world must exist. */
} RouteScope;

typedef struct Route {
    const char *method, *path;
    RouteScope scope;
    void (*serve)(Request *request);
    const char *id, *doc;

    unsigned open; /* The roles that may call it, beside the admin: see Access. */
    /* Set if the path ends in a method's name. The caller needs access to that method too. */
    const Method *(*method_named)(const char *name, Errors *errors);
    bool public;       /* It needs no token, and ignores its query. */
    bool essential;    /* It is served even while memory is short. */
    bool own_query;    /* Its handler reads the query. Otherwise there must be none. */
    bool keyed;        /* It honours Idempotency-Key. */
    bool cached;       /* It has an ETag. */
    bool dated;        /* It takes `at`. */
    bool ticketed;     /* It takes `ticket` in place of a token. */
    bool slow;         /* It may take any time. */
    bool fresh;        /* In a cluster, any node serves it after catching up. */
    bool by_name;      /* In a cluster, it works even if this node cannot open the world. */
    const Type *query; /* The query's fields, if a table describes them. */
    const Type *body;  /* The body's fields, likewise. */
    const char *takes; /* Or the name of the body's schema. */
    size_t body_limit; /* In bytes, if not the default. */
    bool upload;       /* Its body is spooled to a file: see server/runner/upload.h. */
    int status;        /* On success, if not 200. */
    const char *gives; /* The name of the answer's schema. */
    const char *media; /* Of an answer that is not JSON. */
    const View *view;
} Route;

typedef struct Routes {
    VEC(Route) all;
    VEC(char *) texts;
} Routes;

Routes *routes_new(void);
void routes_free(Routes *routes);
