/* The socket that the server listens on. */
#pragma once
#include <stdbool.h>
#include <sys/socket.h>

typedef struct {
    int socket;
    char url[96]; /* With the port that it got. */
} Listening;

bool is_loopback(const struct sockaddr *address);

/* Listens at "HOST:PORT", where an IPv6 host is in brackets. On failure it complains, and returns
 * STATUS_USAGE for an address that can never work, or STATUS_FAILED for one that may work later:
 * it is in use, its interface is not up, or its name does not resolve. */
int listen_at(const char *address, bool beyond_loopback, Listening *listening);
