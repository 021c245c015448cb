/* Requests under a token, to a server whose own is ADMIN. */
#pragma once
#include "tests/support/served.h"

#define ADMIN "sesame"
#define W "/v1/worlds/w"

/* With these worlds, paused. */
Served *serve_guarded(const char *worlds);
/* Gives the token. `person` is NULL for a viewer. Its rate is in nobody's way. */
const char *issue(const Served *server, const char *world, const char *person);

Response http_as(const char *token, const Served *server, const char *request, const char *body);
json_t *expect_as(const char *token, int status, const Served *server, const char *request,
                  const char *body);
/* A GET that must succeed. */
json_t *fetch_as(const char *token, const Served *server, const char *format, ...) PRINTS(3);
/* A POST that must succeed, to a path under a world's. */
json_t *post_as(const char *token, const Served *server, const char *world, const char *path,
                const char *format, ...) PRINTS(5);
