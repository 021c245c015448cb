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
} Errand;

static const char *const issued_roles[] = {"viewer", "player", NULL};

static bool check_request(Reader *reader, void *value, const Path *at)
{
    const Errand *errand = value;
    bool plays = strcmp(issued_roles[errand->role], "player") == 0;
    if (plays != (errand->person != NULL))
        return refuse(reader->errors, PATH_KEY(at, "person"), "%s",
                      plays ? "is required for a player" : "is only for a player");
    return !errand->label || errand->label->size <= LABEL_LIMIT ||
           refuse(reader->errors, PATH_KEY(at, "label"), "must be at most %d bytes", LABEL_LIMIT);
}

static const Field request_fields[] = {
    {FIELD("role", Errand, role, KIND_ENUM), .words = issued_roles, .flags = REQUIRED,
     .doc = "A viewer reads everything. A player acts and sees as one person."},
    {FIELD("person", Errand, person, KIND_ID), .doc = "Whom a player plays."},
    {FIELD("label", Errand, label, KIND_TEXT), .doc = "A note of whose it is, for the list."},
    {FIELD("rate", Errand, rate, KIND_INT), .initial = "100", .min = 1, .max = 1e6,
     .doc = "Requests a second, and the most long-polls and streams at once."},
};
const Type token_request_type = {TYPE(Errand, request_fields), .check = check_request};

static const Field path_fields[] = {
    {FIELD("id", Errand, id, KIND_TEXT), .flags = REQUIRED,
     .doc = "The token's `id`, and never the token itself."},
};
const Type token_path_type = {TYPE(Errand, path_fields)};

static void release_errand(void *state)
{
    Errand *errand = state;
    json_decref(errand->pending.order.token.row);
    reply_free(&errand->pending.order.reply);
    symbols_free(&errand->symbols);
    free(errand);
}

static Errand *begin_errand(Request *request, OrderKind kind)
{
    Errand *errand = mem_new(sizeof *errand);
    errand->pending.order.kind = kind;
    errand->request = request;
    request->state = errand;
    request->release = release_errand;
    return errand;
}

static void ask(Errand *errand, void (*then)(PendingOrder *pending))
{
    request_suspend(errand->request);
    handle_ask(errand->request->handle, &errand->pending, then);
}

static void tell_outcome(PendingOrder *pending)
{
    respond(HOLDER(pending, Errand, pending)->request, &pending->order.reply);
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
    const Errand *errand = HOLDER(pending, Errand, pending);
    Order *order = &pending->order;
    if (!is_problem(&order->reply))
        put_token(reply_begin(&order->reply, 201), errand->key.id, errand->token.text,
                  order->token.row);
    tell_outcome(pending);
}

static void issue(Request *request)
{
    Errand *errand = request->state;
    if (!token_mint(request->name, &errand->token)) {
        problem(&request->reply, 503, "the system gave no random bytes");
        respond(request, &request->reply);
        return;
    }
    token_key(errand->token.text, &errand->key);
    errand->pending.order.token.id = errand->key.id;
    errand->pending.order.token.row = json_pack(
        "{s:s,s:s,s:s*,s:s*,s:i,s:I}", "hash", errand->key.hash, "role", issued_roles[errand->role],
        "person", errand->person ? errand->person->text : NULL, "label",
        errand->label ? errand->label->text : NULL, "rate", errand->rate, "issued",
        (json_int_t)time(NULL));
    ask(errand, issued);
}

void serve_token_issue(Request *request)
{
    Errand *errand = begin_errand(request, ORDER_TOKEN);
    Errors errors = {0};
    json_t *body = request_json(request, &errors);
    bool read =
        body && read_without_world(&token_request_type, body, errand, &errand->symbols, &errors);
    json_decref(body);
    if (read)
        require_person(request, "person", errand->person, issue);
    else
        respond_errors(request, &errors);
}

/* Listing. It is a read of the world, so that it shows nothing that a crash could undo. */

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
    Errand *errand = begin_errand(request, ORDER_READ);
    errand->pending.order.read = list_tokens;
    ask(errand, tell_outcome);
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
    Errand *errand = begin_errand(request, ORDER_TOKEN);
    errand->pending.order.token.id = strrchr(request->within, '/') + 1;
    ask(errand, revoked);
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
    Ticket ticket = ticket_issue(request, query.seconds);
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
