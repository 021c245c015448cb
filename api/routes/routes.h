/* Every route is a row, which drives its dispatch, its limits and its OpenAPI entry. The modules'
 * views are added to ours when the server starts. */
#pragma once
#include "api/http/request.h"
#include "core/kernel/module.h"

#define WORLD_PREFIX "/v1/worlds/"

typedef enum {
    SCOPE_SERVER, /* `path` is the whole path. */
    SCOPE_NAME,   /* `path` follows /v1/worlds/{name}, and there need be no such world. */
    SCOPE_WORLD,  /* The same, and there must be one. */
} Scope;

typedef struct Route {
    const char *method, *path;
    Scope scope;
    void (*serve)(Request *request);
    const char *id, *doc;

    unsigned open; /* Whom it is for beside the admin: see Access. */
    /* Where the path ends in a method's name. That method's row must be open to them too. */
    const Method *(*method_named)(const char *name, Errors *errors);
    bool public;       /* It needs no token, and ignores its query. */
    bool own_query;    /* Its handler reads the query. Otherwise there must be none. */
    bool keyed;        /* It honours Idempotency-Key. */
    bool cached;       /* It has an ETag. */
    bool dated;        /* It takes `at`. */
    bool ticketed; /* It takes `ticket` in place of a token. */
    bool fresh;        /* In a cluster, any node serves it, once that has caught up. */
    bool by_name;      /* In a cluster, the node need not be able to serve the world. */
    const Type *query; /* Where one table describes it. */
    const Type *body;  /* Likewise. */
    const char *takes; /* Or the name of the body's schema. */
    size_t body_limit; /* In bytes, if not the default. */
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
