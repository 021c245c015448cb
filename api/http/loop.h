/* The server's own state. Only the loop's thread touches it. */
#pragma once
#include "api/api.h"

/* Slow work has its own threads, so that it cannot hold up quick work. */
typedef enum {
    POOL_QUICK,    /* Compressing, parsing, and the next piece of a download. */
    POOL_REPLAY,   /* Old events. */
    POOL_MOMENTS,  /* Worlds as they were, and forks. */
    POOL_WORLDS,   /* Making and deleting worlds. */
    POOL_RESEARCH, /* Diffs and explanations. */
    POOL_COUNT,
} PoolKind;

enum { STATUS_LIMIT = 600, HELD_BYTES_LIMIT = 1 << 30 };

struct Api {
    Host *host;
    ApiOptions options;
    struct MHD_Daemon *daemon;
    Mailbox *mailbox;
    Pool *pools[POOL_COUNT];
    int hang_ups; /* An epoll set of the suspended connections that are watched. */

    struct Routes *routes;
    struct Pages *pages;
    VEC(struct WorldHandle *) handles; /* By name. */
    VEC(struct WorldHandle *) asked;   /* Those given orders in this turn. */
    VEC(struct Study *) studies;
    struct Request *requests; /* All that are in hand. */

    double now;           /* As of this turn of the loop. */
    double next_deadline; /* No request's is earlier. */
    double next_tidy;
    bool resumed; /* A connection is waiting for another turn. */
    bool stopping;
    size_t errands; /* Jobs and orders that have yet to come back. */

    size_t held_bytes; /* In bodies, coming and going. */
    size_t followers, downloads;
    int64_t answers[STATUS_LIMIT];
    int64_t renders, cache_hits;
};

/* Calls `work` on a pool's thread, and afterwards `then`, if set, on the loop's. */
void api_offload(Api *api, PoolKind pool, void (*work)(void *context), void (*then)(void *context),
                 void *context);
/* Asked before new work is taken on. False, with a 503, if the pool's queue is full. */
bool api_has_room(Api *api, PoolKind pool, Reply *refusal);
