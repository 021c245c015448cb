#include "api/access/credentials.h"
#include "api/access/rate_limit.h"
#include "api/http/world_handle.h"
#include "core/base/memory.h"
#include "core/kernel/module.h"
#include <stdlib.h>
#include <string.h>

static const char *text_in(const Credentials *credentials, const char *key)
{
    return json_string_value(json_object_get(credentials->row, key));
}

static int rate_of(const Credentials *credentials)
{
    return (int)json_integer_value(json_object_get(credentials->row, "rate"));
}

static RateLimit *rate_limit_of(WorldHandle *handle, const Credentials *credentials)
{
    return rate_limit_find(handle->rate_limits, credentials->key.id);
}

/* Every bad token gets the same refusal, so that it does not reveal which worlds exist. */
static bool refuse_token(Request *request)
{
    return problem(&request->reply, 401, "this token is unknown, or has been revoked");
}

void credentials_look_up(Request *request, const TokenKey *key)
{
    Credentials *credentials = request->credentials = mem_new(sizeof *credentials);
    Reply missing = {0};
    WorldHandle *handle = *key->id ? handle_find(request->api, key->world, &missing) : NULL;
    /* A world that is being replaced or reopened has no handle, but its tokens still hold. */
    Runner *runner = handle ? runner_hold(handle->runner)
                     : missing.status == 409 || missing.status == 503
                         ? host_find(request->api->host, key->world, &missing)
                         : NULL;
    reply_free(&missing);
    credentials->key = *key;
    credentials->row = runner ? runner_token(runner, key->id) : NULL;
    if (runner)
        runner_release(runner);
    credentials->role = text_in(credentials, "person") ? TO_PLAYERS : TO_VIEWERS;
}

const char *credentials_stored_hash(const Credentials *credentials)
{
    return text_in(credentials, "hash");
}

static bool refuse_for_rate(Request *request)
{
    return problem(&request->reply, 429, "this token may make %d requests a second",
                   rate_of(request->credentials));
}

bool credentials_spend(Request *request)
{
    WorldHandle *handle =
        handle_find(request->api, request->credentials->key.world, &request->reply);
    if (!handle)
        return false;
    int rate = rate_of(request->credentials);
    RateLimit *rate_limit = rate_limit_of(handle, request->credentials);
    if (!rate_limit->account)
        rate_limit->account = account_new_token(handle->tokens, rate);
    request_set_account(request, rate_limit->account);
    return rate_limit_spend(rate_limit, rate, request->api->now)
               ? request_hold(request, RESOURCE_CONNECTIONS, 1)
               : refuse_for_rate(request);
}

bool credentials_verify(Request *request, const char *token)
{
    TokenKey key;
    token_key(token, &key);
    credentials_look_up(request, &key);
    return token_has_hash(&key, credentials_stored_hash(request->credentials))
               ? credentials_spend(request)
               : refuse_token(request);
}

void credentials_free(Credentials *credentials)
{
    if (credentials)
        json_decref(credentials->row);
    free(credentials);
}

bool credentials_opens(const Request *request, unsigned open, const char *what, Reply *refusal)
{
    const Credentials *credentials = request->credentials;
    return !credentials || open & credentials->role ||
           problem(refusal, 403, "%s is not open to a %s", what, text_in(credentials, "role"));
}

bool credentials_is_in_force(Request *request)
{
    if (!request->credentials)
        return true;
    json_t *row = runner_token(request->handle->runner, request->credentials->key.id);
    bool found = row;
    json_decref(row);
    return found || refuse_token(request);
}

const char *role_of(const Request *request)
{
    return request->credentials ? text_in(request->credentials, "role") : "admin";
}

const char *player_of(const Request *request)
{
    return request->credentials ? text_in(request->credentials, "person") : NULL;
}

void credentials_charge(const Request *request, size_t count)
{
    if (request->credentials)
        rate_limit_charge(rate_limit_of(request->handle, request->credentials),
                          (double)count / rate_of(request->credentials), request->api->now);
}

bool credentials_pay_for_body(Request *request, size_t count)
{
    const RateLimit *rate_limit = rate_limit_of(request->handle, request->credentials);
    if (count && rate_limit_in_debt(rate_limit, request->api->now))
        return refuse_for_rate(request);
    credentials_charge(request, count);
    return true;
}

bool credentials_add_follower(Request *request)
{
    if (!request->credentials)
        return true;
    RateLimit *rate_limit = rate_limit_of(request->handle, request->credentials);
    if (rate_limit->followers >= rate_of(request->credentials))
        return problem(&request->reply, 429, "this token may have %d long-polls and streams open",
                       rate_of(request->credentials));
    rate_limit->followers++;
    return true;
}

void credentials_remove_follower(const Request *request)
{
    if (request->credentials)
        rate_limit_of(request->handle, request->credentials)->followers--;
}
