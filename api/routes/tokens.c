#include "api/routes/tokens.h"
#include "api/access/credentials.h"
#include "api/access/ticket.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "api/routes/events.h"
#include "api/routes/known.h"
#include "core/base/memory.h"
#include "core/kernel/module.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LABEL_LIMIT = 200 };

typedef struct {
    PendingOrder pending;
    Request *request;
    Symbols symbols;
    int32_t role, rate;
    Sym id, person, label;
    TokenText token;
    TokenKey key;
} TokenJob;

static const char *const issued_roles[] = {"viewer", "player", NULL};

static bool check_request(Reader *reader, void *value, const Path *at)
{
    const TokenJob *job = value;
    bool plays = strcmp(issued_roles[job->role], "player") == 0;
    if (plays != (job->person != NULL))
        return refuse(reader->errors, PATH_KEY(at, "person"), "%s",
                      plays ? "is required for a player" : "is only for a player");
    return !job->label || job->label->size <= LABEL_LIMIT ||
           refuse(reader->errors, PATH_KEY(at, "label"), "must be at most %d bytes", LABEL_LIMIT);
}

static const Field request_fields[] = {
    {FIELD("role", TokenJob, role, KIND_ENUM), .words = issued_roles, .flags = REQUIRED,
     .doc = "A viewer reads everything. A player acts and sees as one person."},
    {FIELD("person", TokenJob, person, KIND_ID), .doc = "Whom a player plays."},
    {FIELD("label", TokenJob, label, KIND_TEXT), .doc = "A note of whose it is, for the list."},
    {FIELD("rate", TokenJob, rate, KIND_INT), .initial = "100", .min = 1, .max = 1e6,
     .doc = "Requests a second, and the most long-polls and streams at once. Above 100 it also "
            "raises the token's share of memory, slots and time."},
};
const Type token_request_type = {TYPE(TokenJob, request_fields), .check = check_request};

static const Field path_fields[] = {
    {FIELD("id", TokenJob, id, KIND_TEXT), .flags = REQUIRED,
     .doc = "The token's `id`, and never the token itself."},
};
const Type token_path_type = {TYPE(TokenJob, path_fields)};

static void release_job(void *state)
{
    TokenJob *job = state;
    json_decref(job->pending.order.token.row);
    reply_free(&job->pending.order.reply);
    symbols_free(&job->symbols);
    free(job);
}

static TokenJob *begin_job(Request *request, OrderKind kind)
{
    TokenJob *job = mem_new(sizeof *job);
    job->pending.order.kind = kind;
    job->request = request;
    request->state = job;
    request->release = release_job;
    return job;
}

static void ask(TokenJob *job, void (*then)(PendingOrder *pending))
{
    request_suspend(job->request);
    handle_ask(job->request->handle, &job->pending, then);
}

static void tell_outcome(PendingOrder *pending)
{
    respond(HOLDER(pending, TokenJob, pending)->request, &pending->order.reply);
}

/* `token` is NULL in a list. */
static void put_token(Writer *out, const char *id, const char *token, json_t *row)
{
    put_object(out);
    put_text(put_key(out, "id"), id);
    if (token)
        put_text(put_key(out, "token"), token);
    const char *key;
    json_t *value;
    json_object_foreach (row, key, value)
        if (strcmp(key, "hash") != 0)
            put_json(put_key(out, key), value);
    put_object_end(out);
}

/* Issuing */

static void issued(PendingOrder *pending)
{
    const TokenJob *job = HOLDER(pending, TokenJob, pending);
    Order *order = &pending->order;
    if (!is_problem(&order->reply))
        put_token(reply_begin(&order->reply, 201), job->key.id, job->token.text, order->token.row);
    tell_outcome(pending);
}

static void issue(Request *request)
{
    TokenJob *job = request->state;
    if (!token_mint(request->name, &job->token)) {
        problem(&request->reply, 503, "the system gave no random bytes");
        respond(request, &request->reply);
        return;
    }
    token_key(job->token.text, &job->key);
    job->pending.order.token.id = job->key.id;
    job->pending.order.token.row = json_pack(
        "{s:s,s:s,s:s*,s:s*,s:i,s:I}", "hash", job->key.hash, "role", issued_roles[job->role],
        "person", job->person ? job->person->text : NULL, "label",
        job->label ? job->label->text : NULL, "rate", job->rate, "issued", (json_int_t)time(NULL));
    ask(job, issued);
}

void serve_token_issue(Request *request)
{
    TokenJob *job = begin_job(request, ORDER_TOKEN);
    Errors errors = {0};
    json_t *body = request_json(request, &errors);
    bool read = body && read_without_world(&token_request_type, body, job, &job->symbols, &errors);
    json_decref(body);
    if (read)
        require_person(request, "person", job->person, issue);
    else
        respond_errors(request, &errors);
}

/* Listing. It runs on the world's thread, so that it shows nothing that a crash could undo. */

static void list_tokens(Order *order, Sim *world)
{
    (void)world;
    Writer *out = reply_begin(&order->reply, 200);
    put_object(out);
    put_array(put_key(out, "tokens"));
    json_t *rows = runner_tokens(HOLDER(order, PendingOrder, order)->handle->runner), *row;
    const char *id;
    json_object_foreach (rows, id, row)
        put_token(out, id, NULL, row);
    put_array_end(out);
    put_object_end(out);
}

void serve_token_list(Request *request)
{
    TokenJob *job = begin_job(request, ORDER_READ);
    job->pending.order.read = list_tokens;
    ask(job, tell_outcome);
}

/* Revoking */

static void revoked(PendingOrder *pending)
{
    if (!is_problem(&pending->order.reply)) {
        reply_begin(&pending->order.reply, 204);
        followers_wake(pending->handle);
    }
    tell_outcome(pending);
}

void serve_token_revocation(Request *request)
{
    TokenJob *job = begin_job(request, ORDER_TOKEN);
    job->pending.order.token.id = strrchr(request->within, '/') + 1;
    ask(job, revoked);
}

/* The caller's own */

typedef struct {
    int32_t seconds;
} TicketQuery;

static const Field ticket_fields[] = {
    {FIELD("seconds", TicketQuery, seconds, KIND_INT), .initial = "300", .min = 1,
     .max = TICKET_SECONDS_LIMIT, .doc = "For how long the ticket can open a stream."},
};
const Type ticket_query_type = {TYPE(TicketQuery, ticket_fields)};

void serve_ticket(Request *request)
{
    TicketQuery query = {0};
    Errors errors = {0};
    json_t *args = request_arguments(request, &ticket_query_type, &errors);
    bool read = args && read_without_world(&ticket_query_type, args, &query, NULL, &errors);
    json_decref(args);
    if (!read) {
        respond_errors(request, &errors);
        return;
    }
    StreamTicket ticket = ticket_issue(request, query.seconds);
    Writer *out = reply_begin(&request->reply, 200);
    put_object(out);
    put_text(put_key(out, "ticket"), ticket.text);
    put_int(put_key(out, "expires"), ticket.expires);
    put_object_end(out);
    respond(request, &request->reply);
}

void serve_caller(Request *request)
{
    const Credentials *credentials = request->credentials;
    Writer *out = reply_begin(&request->reply, 200);
    put_object(out);
    put_text(put_key(out, "role"), role_of(request));
    if (credentials)
        put_text(put_key(out, "world"), credentials->key.world);
    if (player_of(request))
        put_text(put_key(out, "person"), player_of(request));
    put_object_end(out);
    respond(request, &request->reply);
}
