#include "api/pass.h"
#include "api/respond.h"
#include "api/routes.h"
#include "api/site.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

static const char *text_in(const Pass *pass, const char *key)
{
    return json_string_value(json_object_get(pass->row, key));
}

static int rate_of(const Pass *pass)
{
    return (int)json_integer_value(json_object_get(pass->row, "rate"));
}

static Allowance *allowance_of(Site *site, const Pass *pass)
{
    return allowance_find(&site->allowances, pass->key.id);
}

/* The same whatever is wrong with it, so that it tells nothing of which worlds there are. */
static bool refuse_token(Request *request)
{
    return problem(&request->reply, 401, "this token is unknown, or has been revoked");
}

bool pass_issue(Request *request, const char *token)
{
    Pass *pass = request->pass = mem_new(sizeof *pass);
    Reply missing = {0};
    Site *site =
        token_key(token, &pass->key) ? site_find(request->api, pass->key.world, &missing) : NULL;
    reply_free(&missing);
    pass->row = site ? hosted_token(site->hosted, pass->key.id) : NULL;
    if (!token_has_hash(&pass->key, text_in(pass, "hash")))
        return refuse_token(request);
    pass->role = text_in(pass, "person") ? TO_PLAYERS : TO_VIEWERS;
    return allowance_spend(allowance_of(site, pass), rate_of(pass), request->api->now) ||
           problem(&request->reply, 429, "this token may make %d requests a second", rate_of(pass));
}

void pass_free(Pass *pass)
{
    if (pass)
        json_decref(pass->row);
    free(pass);
}

bool pass_opens(const Request *request, unsigned open, const char *what, Reply *refusal)
{
    const Pass *pass = request->pass;
    return !pass || open & pass->role ||
           problem(refusal, 403, "%s is not open to a %s", what, text_in(pass, "role"));
}

bool pass_covers(Request *request)
{
    const Pass *pass = request->pass;
    const Route *route = request->route;
    if (!pass)
        return true;
    if (request->name && strcmp(request->name, pass->key.world) != 0)
        return problem(&request->reply, 403, "this token is only for the world \"%s\"",
                       pass->key.world);
    if (!pass_opens(request, route->open, "this route", &request->reply))
        return false;
    if (!route->method_named)
        return true;
    Errors errors = {0};
    const Method *method = route->method_named(strrchr(request->within, '/') + 1, &errors);
    return method ? pass_opens(request, method->access.open, method->name, &request->reply)
                  : problem_from_errors(&request->reply, &errors);
}

bool pass_is_in_force(Request *request)
{
    if (!request->pass)
        return true;
    json_t *row = hosted_token(request->site->hosted, request->pass->key.id);
    bool found = row;
    json_decref(row);
    return found || refuse_token(request);
}

const char *player_of(const Request *request)
{
    return request->pass ? text_in(request->pass, "person") : NULL;
}

void pass_charge(const Request *request, size_t count)
{
    if (request->pass)
        allowance_charge(allowance_of(request->site, request->pass),
                         (double)count / rate_of(request->pass), request->api->now);
}

bool pass_take_seat(Request *request)
{
    if (!request->pass)
        return true;
    Allowance *allowance = allowance_of(request->site, request->pass);
    if (allowance->seats >= rate_of(request->pass))
        return problem(&request->reply, 429, "this token may have %d long-polls and streams open",
                       rate_of(request->pass));
    allowance->seats++;
    return true;
}

void pass_leave_seat(const Request *request)
{
    if (request->pass)
        allowance_of(request->site, request->pass)->seats--;
}

void serve_caller(Request *request)
{
    const Pass *pass = request->pass;
    Writer *out = reply_begin(&request->reply, 200);
    put_object(out);
    put_text(put_key(out, "role"), pass ? text_in(pass, "role") : "admin");
    if (pass)
        put_text(put_key(out, "world"), pass->key.world);
    if (player_of(request))
        put_text(put_key(out, "person"), player_of(request));
    put_object_end(out);
    respond(request, &request->reply);
}
