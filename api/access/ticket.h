/* A ticket stands in for a token in the URL of an event stream, since a browser's EventSource
 * cannot send headers. It is "<token's id>.<expiry>.<signature>", with "admin" as the admin's id.
 *
 * The signature is an HMAC of the world's name, the id and the expiry. Its key is the token's
 * stored hash, or the server's own token. So nothing is stored, any node of a cluster can check a
 * ticket, and a ticket ends with its token. */
#pragma once
#include "api/http/request.h"

enum { TICKET_SECONDS_LIMIT = 3600 };

typedef struct {
    char text[112];
    int64_t expires; /* In seconds since 1970. */
} StreamTicket;

/* A ticket for the request's caller and world. */
StreamTicket ticket_issue(const Request *request, int seconds);

/* The ticket to check the request by, or NULL if its URL has none. An EventSource reconnects to the
 * same URL, so a stream hands out newer tickets in its ids, and the one in Last-Event-ID wins. */
const char *ticket_of(const Request *request);
/* As credentials_verify, for a ticket. */
bool ticket_verify(Request *request, const char *ticket);
/* Whether it is a good ticket of the admin's, which no world is needed to tell. */
bool ticket_is_admins(Request *request, const char *ticket);

/* Writes a stream's id: the cursor and, if the stream was opened by ticket, ":" and a new one. */
void put_stream_id(Writer *out, const Request *request, int64_t cursor);
