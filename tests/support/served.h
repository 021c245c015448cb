/* A real server, and a plain HTTP client for it. The server runs in the test's scratch folder, on
 * a free port of loopback. If it is still running when the test ends, it must stop cleanly.
 *
 *     Served *server = serve("--speed 0");
 *     http(server, "PUT /v1/worlds/inn", "{'people': [{'id': 'ann'}]}");
 *     assert_near(number_at(fetch(server, "/v1/worlds/inn"), "people"), 1);
 *
 * A request is "METHOD /path", and then any headers, each after a newline. A body has ' for ". */
#pragma once
#include "tests/support/process.h"
#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 once it has ended. */
    int port;
    char url[64];
} Served;

/* `kith serve` with these arguments, which have spaces between. Its standard error is added to
 * the file "server.err". */
Served *serve(const char *format, ...) PRINTS(1);
/* The same from a fork of the test, which first calls `prepare`: to spoil its disk, say. */
Served *serve_after(void (*prepare)(void), const char *format, ...) PRINTS(2);
/* By SIGTERM. It must end with status 0. */
void server_stop(Served *server);
/* By SIGKILL. */
void server_kill(Served *server);

typedef struct {
    int status; /* 0 if the connection ended before all of an answer came. */
    const char *head, *body;
    size_t size;
    json_t *json; /* NULL unless the body is JSON. */
} Response;

/* NULL if absent. */
const char *header_of(const Response *response, const char *name);

/* One request, on a connection of its own. `body` may be NULL. */
Response http(const Served *server, const char *request, const char *body);
/* One that must have this status. Gives its JSON. */
json_t *expect(int status, const Served *server, const char *request, const char *body);
/* A GET that must succeed. */
json_t *fetch(const Served *server, const char *format, ...) PRINTS(2);

/* One sample of /metrics, by its name and labels as written there. */
double metric(const Served *server, const char *sample);
/* Waits until it has this value. */
void await_metric(const Served *server, const char *sample, double value);
void nap(double seconds);
/* Tests the condition every 20 ms until it holds. The test fails if that takes too long. */
#define AWAIT(condition)                                                                           \
    for (int tries_ = 0; !(condition); tries_++)                                                   \
    await_again(tries_, #condition)
void await_again(int tries, const char *condition);

/* A connection, for keeping several requests in flight. */
typedef struct Client Client;

Client *client_open(const Served *server);
void client_close(Client *client);
void client_send(Client *client, const char *request, const char *body);
/* Bytes as they are. False if the connection has gone. */
bool client_write(Client *client, const char *bytes, size_t size);
/* Whether anything comes, or the connection ends, within so long. */
bool client_ready(Client *client, double seconds);
Response client_receive(Client *client);
/* For a stream: its head, and then each chunk. The text is NULL at the end. */
Response client_receive_head(Client *client);
const char *client_chunk(Client *client);
