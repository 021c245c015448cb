/* What never changes while the server runs: the browser client, OpenAPI and the world schema. */
#pragma once
#include "api/http/request.h"

typedef struct Pages Pages;

/* The two functions make the documents, when they are first asked for. */
Pages *pages_new(Api *api, json_t *(*make_openapi)(void), json_t *(*make_world_schema)(void));
void pages_free(Pages *pages);

bool is_asset(const Request *request);
void serve_asset(Request *request);
void serve_openapi(Request *request);
void serve_world_schema(Request *request);
