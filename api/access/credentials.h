/* What a world's token lets a request do. A request with no Credentials is the admin's. */
#pragma once
#include "api/access/secret.h"
#include "api/http/request.h"

typedef struct Credentials {
    TokenKey key;
    unsigned role; /* TO_VIEWERS or TO_PLAYERS. */
    json_t *row;
} Credentials;

/* Those that return false leave a problem in the request's reply. */

/* Checks a token, gives the request its credentials, and counts it against the token's rate. */
bool credentials_verify(Request *request, const char *token);

/* The steps of credentials_verify, for a caller that has another proof than the token. */

/* Gives the request the credentials that `key` names. It checks nothing. */
void credentials_look_up(Request *request, const TokenKey *key);
/* NULL if there is no such token. */
const char *credentials_stored_hash(const Credentials *credentials);
/* Counts the request against its token's rate. */
bool credentials_spend(Request *request);

void credentials_free(Credentials *credentials);

/* Whether its token is still one of its handle's. */
bool credentials_is_in_force(Request *request);
/* `refusal` gets the 403 if this is not open to the request. `what` names it. */
bool credentials_opens(const Request *request, unsigned open, const char *what, Reply *refusal);

/* "admin", "viewer" or "player". */
const char *role_of(const Request *request);
/* The id of the person whom the request plays, which lasts as long as it does. Else NULL. */
const char *player_of(const Request *request);

/* Counts so many more requests against its rate. It may go into debt. */
void credentials_charge(const Request *request, size_t count);
/* A long-poll or a stream begins, and ends. */
bool credentials_take_seat(Request *request);
void credentials_leave_seat(const Request *request);
