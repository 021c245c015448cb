/* Tokens that do their worst, for `--hostile`. Each keeps to one kind of abuse, just within its
 * rate. They use bare sockets, because an HTTP library would read the answers. */
#pragma once
#include "core/base/vec.h"
#include <netinet/in.h>
#include <stdbool.h>

enum { HOSTILE_TOKENS_LIMIT = 100, SOCKETS_A_TOKEN = 48 };

typedef struct {
    struct sockaddr_in server;
    const char *world;
    const char *people[2]; /* Two of its people. The players play the first. */
    double began, now;     /* The span of game minutes that it has lived through. */
    VEC(char *) tokens;
    double seconds;
    int64_t sent, refused; /* Requests, and those seen to get 429. */
} Hostiles;

/* False unless the URL is plain HTTP to an IPv4 loopback address. */
bool loopback_address(const char *url, struct sockaddr_in *address);
/* Whether token number n must be a player's. The others are viewers'. */
bool hostile_is_player(uint32_t n);
/* A thread's function. It returns after `seconds`, with every socket closed. */
void *hostiles_run(void *hostiles);
