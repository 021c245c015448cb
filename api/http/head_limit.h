/* The limit on a request's head: its first line and its headers.
 *
 * libmicrohttpd keeps the request's head, and builds the answer's, in one fixed block for each
 * connection. If a request nearly fills the block, the library serves it and then drops the answer.
 * So such a request is refused before it is served, by writing straight to its socket. */
#pragma once
#include <microhttpd.h>
#include <stdbool.h>

/* The size of that block. All of it is resident once a connection has had an answer. This
 * size serves a 6,000-byte cookie, and keeps a parked follower under 16 KiB. */
enum { CONNECTION_MEMORY = 13568 };

/* Before the library parses the query. If it ran out of room there, it would never answer. */
bool target_fits(const char *target);
/* Once all the headers have arrived. */
bool head_fits(struct MHD_Connection *connection);

/* Sends a problem with `status`, 414 or 431, and shuts the socket. */
void refuse_head(int socket, int status);
