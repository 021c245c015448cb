#include "api/routes/orders.h"
#include "api/access/credentials.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "api/routes/routes.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

enum {
    KEY_LIMIT = 255,
    /* While a change waits, it and its answer take up to this many times the size of its text. */
    CHANGE_WEIGHT = 16,
    CHANGE_BYTES_LIMIT = 8 << 20,
};
/* Inputs are kept for good, so a token's rate bounds their bytes too. */
enum { BYTES_A_REQUEST = 1024 };

typedef struct {
    Sym method;
    json_t *args;
} BatchItem;

static const Field batch_item_fields[] = {
    {FIELD("method", BatchItem, method, KIND_TEXT), .flags = REQUIRED, .doc = "The input's name."},
    {FIELD("args", BatchItem, args, KIND_JSON), .initial = "{}", .doc = "Its arguments."},
};
static const Type batch_item_type = {TYPE(BatchItem, batch_item_fields)};

typedef struct {
    PendingOrder pending;
    Request *request;
    Writer key; /* A token's idempotency keys are its own: each is kept after the token's id. */
} Change;

static void drop_inputs(Order *order)
{
    if (order->kind == ORDER_INPUT || order->kind == ORDER_BATCH)
        input_list_free(&order->change);
}

static void release_change(void *state)
{
    Change *change = state;
    Order *order = &change->pending.order;
    drop_inputs(order);
    reply_free(&order->reply);
    writer_free(&change->key);
    free(change);
}

static void tell_outcome(PendingOrder *pending)
{
    Request *request = HOLDER(pending, Change, pending)->request;
    request->handle->change_bytes -= request->credentials ? 0 : request->body.size;
    request->api->held_bytes -= CHANGE_WEIGHT * request->body.size;
    drop_inputs(&pending->order);
    respond(request, &pending->order.reply);
}

static bool is_key(const char *key)
{
    for (const char *c = key; *c; c++)
        if (*c < ' ' || *c > '~')
            return false;
    return *key && strlen(key) <= KEY_LIMIT;
}

/* A retry may space its JSON, or order its keys, differently. */
static uint64_t digest_of(const Request *request, const json_t *body)
{
    Writer text = {0};
    put_format(&text, "%s ", request->within);
    put_canonical(&text, body);
    uint64_t digest = text_hash(text.at, text.size);
    writer_free(&text);
    return digest;
}

static bool take_key(const Request *request, const json_t *body, Order *order, Errors *errors)
{
    order->key = request->route->keyed ? request_header(request, "Idempotency-Key") : NULL;
    if (!order->key)
        return true;
    order->digest = digest_of(request, body);
    return is_key(order->key) ||
           refuse_as(errors, ERROR_SYNTAX, NULL,
                     "an Idempotency-Key is 1 to %d printable ASCII characters", KEY_LIMIT);
}

typedef bool ReadBody(const Request *request, json_t *body, Order *order, Errors *errors);

/* It comes before parsing, so that refusing is cheap. A full world can still be paused. */
static bool admit_change(Request *request, OrderKind kind)
{
    size_t size = request->body.size;
    if (request->credentials)
        return account_may_work(request->account, request->api->now, &request->reply) &&
               request_hold_bytes(request, CHANGE_WEIGHT * size) &&
               credentials_pay_for_body(request, size / BYTES_A_REQUEST);
    return kind == ORDER_SPEED || request->handle->change_bytes < CHANGE_BYTES_LIMIT ||
           problem(&request->reply, 429, "%d MiB of changes are waiting for this world already",
                   CHANGE_BYTES_LIMIT >> 20);
}

static void serve_change(Request *request, OrderKind kind, ReadBody *read_body)
{
    if (!admit_change(request, kind)) {
        respond(request, &request->reply);
        return;
    }
    Change *change = mem_new(sizeof *change);
    change->request = request;
    request->state = change;
    request->release = release_change;
    Order *order = &change->pending.order;
    order->kind = kind;
    order->account = request->account;
    Errors errors = {0};
    json_t *body = request_json(request, &errors);
    bool read =
        body && take_key(request, body, order, &errors) && read_body(request, body, order, &errors);
    json_decref(body);
    if (!read) {
        respond_errors(request, &errors);
        return;
    }
    if (order->key && request->credentials) {
        put_format(&change->key, "%s\t%s", request->credentials->key.id, order->key);
        order->key = writer_text(&change->key);
    }
    request->handle->change_bytes += request->credentials ? 0 : request->body.size;
    request->api->held_bytes += CHANGE_WEIGHT * request->body.size;
    request_suspend(request);
    handle_ask(request->handle, &change->pending, tell_outcome);
}

static bool read_input(const Request *request, json_t *body, Order *order, Errors *errors)
{
    const Method *method = input_named(strrchr(request->within, '/') + 1, errors);
    order->change.player = player_of(request);
    if (method)
        vec_push(&order->change.inputs, (Input){method->name, json_text(body)});
    return method;
}

void serve_input(Request *request)
{
    serve_change(request, ORDER_INPUT, read_input);
}

static Input read_batch_item(const Request *request, json_t *json, Symbols *symbols)
{
    Input input = {0};
    BatchItem item = {0};
    Errors errors = {0};
    const Method *method = read_without_world(&batch_item_type, json, &item, symbols, &errors)
                               ? input_named(item.method->text, &errors)
                               : NULL;
    if (!method)
        problem_from_errors(&input.refusal, &errors);
    else if (credentials_opens(request, method->access.open, method->name, &input.refusal))
        input = (Input){method->name, json_text(item.args)};
    struct_free(&batch_item_type, &item);
    return input;
}

static bool read_batch(const Request *request, json_t *body, Order *order, Errors *errors)
{
    if (!json_is_array(body))
        return refuse(errors, NULL, "must be a list of {\"method\", \"args\"}");
    if (json_array_size(body) > BATCH_LIMIT)
        return refuse(errors, NULL, "must be a list of at most %d inputs", BATCH_LIMIT);
    order->change.player = player_of(request);
    Symbols symbols = {0};
    for (size_t i = 0; i < json_array_size(body); i++)
        vec_push(&order->change.inputs,
                 read_batch_item(request, json_array_get(body, i), &symbols));
    symbols_free(&symbols);
    credentials_charge(request, order->change.inputs.count ? order->change.inputs.count - 1 : 0);
    return true;
}

void serve_batch(Request *request)
{
    serve_change(request, ORDER_BATCH, read_batch);
}

static bool read_pace(const Request *request, json_t *body, Order *order, Errors *errors)
{
    Pace pace = {0};
    bool read = read_without_world(request->route->body, body, &pace, NULL, errors);
    if (order->kind == ORDER_SPEED)
        order->speed = pace.speed;
    else
        order->advance.span = pace.span;
    return read;
}

void serve_advance(Request *request)
{
    serve_change(request, ORDER_ADVANCE, read_pace);
}

void serve_clock(Request *request)
{
    serve_change(request, ORDER_SPEED, read_pace);
}
