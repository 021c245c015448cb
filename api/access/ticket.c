#include "api/access/ticket.h"
#include "api/access/credentials.h"
#include "api/access/guard.h"
#include <inttypes.h>
#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ADMIN_ID "admin"

/* A server with no token takes everyone for the admin, so an empty key gives nothing away. */
static const char *signing_key(const Request *request)
{
    const char *token = request->api->options.guard->token;
    return request->credentials ? credentials_stored_hash(request->credentials)
           : token              ? token
                                : "";
}

static StreamTicket sign(const Request *request, const char *key, int64_t expires)
{
    StreamTicket ticket = {.expires = expires};
    int size = snprintf(ticket.text, sizeof ticket.text, "%s.%" PRId64 ".",
                        request->credentials ? request->credentials->key.id : ADMIN_ID, expires);
    struct hmac_sha256_ctx hmac;
    uint8_t signature[SHA256_DIGEST_SIZE];
    hmac_sha256_set_key(&hmac, strlen(key), (const uint8_t *)key);
    hmac_sha256_update(&hmac, strlen(request->name) + 1, (const uint8_t *)request->name);
    hmac_sha256_update(&hmac, (size_t)size, (const uint8_t *)ticket.text);
    hmac_sha256_digest(&hmac, sizeof signature, signature);
    base16_encode_update(ticket.text + size, sizeof signature, signature);
    return ticket;
}

StreamTicket ticket_issue(const Request *request, int seconds)
{
    return sign(request, signing_key(request), time(NULL) + seconds);
}

static bool has_ticket(const Request *request)
{
    const char *ticket = request_query(request, "ticket");
    return ticket && *ticket;
}

const char *ticket_of(const Request *request)
{
    if (!has_ticket(request))
        return NULL;
    const char *id = request_header(request, "Last-Event-ID"), *colon = id ? strchr(id, ':') : NULL;
    return colon ? colon + 1 : request_query(request, "ticket");
}

static bool refuse_ticket(Request *request)
{
    return problem(&request->reply, 401,
                   "this ticket is wrong or has expired, or its token has been revoked");
}

bool ticket_verify(Request *request, const char *ticket)
{
    size_t id_size = strcspn(ticket, ".");
    int64_t expires = ticket[id_size] ? strtoll(ticket + id_size + 1, NULL, 10) : 0;
    if (id_size > TOKEN_ID_SIZE || expires < time(NULL))
        return refuse_ticket(request);
    TokenKey token = {0};
    memcpy(token.id, ticket, id_size);
    snprintf(token.world, sizeof token.world, "%s", request->name);
    if (strcmp(token.id, ADMIN_ID) != 0)
        credentials_look_up(request, &token);
    const char *key = signing_key(request);
    if (!key)
        return refuse_ticket(request);
    StreamTicket right = sign(request, key, expires);
    if (strlen(ticket) != strlen(right.text) || !memeql_sec(ticket, right.text, strlen(ticket)))
        return refuse_ticket(request);
    return !request->credentials || credentials_spend(request);
}

bool ticket_is_admins(Request *request, const char *ticket)
{
    return strncmp(ticket, ADMIN_ID ".", sizeof ADMIN_ID) == 0 && ticket_verify(request, ticket);
}

void put_stream_id(Writer *out, const Request *request, int64_t cursor)
{
    put_format(out, "id: %" PRId64, cursor);
    if (has_ticket(request))
        put_format(out, ":%s", ticket_issue(request, TICKET_SECONDS_LIMIT).text);
    put_format(out, "\n\n");
}
