/* The socket that the server listens on. */
#pragma once
#include <stdbool.h>
#include <sys/socket.h>

typedef struct {
    int socket;
    char url[96]; /* With the port that it got. */
} Listening;

bool is_loopback(const struct sockaddr *address);

/* From "HOST:PORT", where an IPv6 host is in brackets. False, having complained, if it cannot, or
 * if the address is beyond loopback and that is not allowed. */
bool listen_at(const char *address, bool beyond_loopback, Listening *listening);
