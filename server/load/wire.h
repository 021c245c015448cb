/* Many HTTP requests at once on one thread, by libcurl's multi interface. A request that meets a
 * broken connection, or a server that is full or changing hands, is counted as an error and sent
 * again, unchanged, to the next server in the list. */
#pragma once
#include "core/base/vec.h"
#include "core/base/writer.h"
#include <curl/curl.h>

enum { NO_ANSWER = 0, HTTP_STATUS_LIMIT = 600 };

typedef struct HttpCall HttpCall;

typedef struct {
    char *const *servers; /* Base URLs. */
    int server_count;
    const char *token;
    double patience; /* Seconds for which a request is tried again. */
    /* Failed attempts, by status. */
    int64_t errors[HTTP_STATUS_LIMIT];

    CURLM *multi;
    int epoll, calls;
    double timer, next_retry;
    VEC(HttpCall *) resting;
} Wire;

struct HttpCall {
    /* The request. */
    const char *method;
    const char *token; /* If set before call_open, it replaces the wire's. */
    Writer path, body;
    Writer header; /* One more line, or empty. */
    bool packed;   /* Asks for gzip, and leaves the answer so. */
    bool fresh;    /* A cluster's node is to catch up before it answers. */
    double timeout;
    void (*prepare)(HttpCall *call); /* If set, called before each attempt. */
    void (*receive)(HttpCall *call); /* If set, called as a good answer grows. It may empty it. */
    void (*done)(HttpCall *call);    /* If set, called after the last attempt. */
    bool endless;                    /* An answer that ends is a broken connection. */

    long status;
    Writer answer;
    bool busy;
    int attempts;

    Wire *wire;
    CURL *easy;
    CURLSH *pool;
    struct curl_slist *headers;
    int server;
    CURLcode result;
    double failing_since, retry_at, backoff;
};

/* Given its first four members. */
void wire_open(Wire *wire);
void wire_close(Wire *wire);
/* Serves the calls once, waiting for something to happen no later than `until`. */
void wire_turn(Wire *wire, double until);

/* Successive calls start at successive servers. */
void call_open(HttpCall *call, Wire *wire);
void call_close(HttpCall *call);
void call_send(HttpCall *call);
void call_cancel(HttpCall *call);
bool call_succeeded(const HttpCall *call);
/* Of the answer; NULL if absent. Valid until the call is next used. */
const char *call_header(HttpCall *call, const char *name);
/* What went wrong, in a line. */
void call_describe(HttpCall *call, Writer *out);
