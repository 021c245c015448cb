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
/* Counts the request against its token's rate, and puts it on the token's account. */
bool credentials_spend(Request *request);

void credentials_free(Credentials *credentials);

/* Whether the request's token has not been revoked. */
bool credentials_is_in_force(Request *request);
/* Whether the caller's role is in `open`. If not, `refusal` gets a 403 that names `what`. */
bool credentials_opens(const Request *request, unsigned open, const char *what, Reply *refusal);

/* "admin", "viewer" or "player". */
const char *role_of(const Request *request);
/* The id of the caller's person, or NULL unless it is a player. It lasts as long as the request. */
const char *player_of(const Request *request);

/* Counts `count` more requests against the token's rate, even if that takes it over. */
void credentials_charge(const Request *request, size_t count);
/* The same for a token's body, which is refused if the token is in debt already. Otherwise a token
 * could begin many uploads within its rate, and finish them together. */
bool credentials_pay_for_body(Request *request, size_t count);
/* Count a long-poll or a stream against the token's limit, from its start to its end. */
bool credentials_add_follower(Request *request);
void credentials_remove_follower(const Request *request);
