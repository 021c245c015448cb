#include "api/routes/known.h"
#include "api/access/credentials.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    PendingOrder pending;
    Request *request;
    void (*then)(Request *request);
    const char *key;
    uint64_t hash;
    PersonId found;
    bool no_hints;
    char id[];
} Inquiry;

static void inquire(Order *order, const World *world)
{
    Inquiry *inquiry = HOLDER(order, Inquiry, pending.order);
    reply_begin(&order->reply, 200);
    inquiry->found = world_person(world, inquiry->id);
    if (inquiry->found)
        return;
    Nearest nearest = {.to = inquiry->id};
    for (PersonId other = 1; other < names_of(world)->roster.count; other++)
        nearest_offer(&nearest, identity(world, other)->key->text);
    Errors errors = {.no_hints = inquiry->no_hints};
    refuse_unknown(&errors, ERROR_INVALID, PATH_KEY(NULL, inquiry->key), "person", &nearest);
    problem_from_errors(&order->reply, &errors);
}

static void inquired(PendingOrder *pending)
{
    Inquiry *inquiry = HOLDER(pending, Inquiry, pending);
    if (is_problem(&pending->order.reply)) {
        respond(inquiry->request, &pending->order.reply);
    } else {
        index_put(&pending->handle->people, inquiry->hash, inquiry->found);
        inquiry->then(inquiry->request);
    }
    reply_free(&pending->order.reply);
    free(inquiry);
}

void require_person(Request *request, const char *key, Sym id, void (*then)(Request *request))
{
    if (!id || index_get(&request->handle->people, id->hash)) {
        then(request);
        return;
    }
    Inquiry *inquiry = mem_new(sizeof *inquiry + id->size + 1);
    inquiry->pending.order = (Order){.kind = ORDER_READ, .read = inquire};
    inquiry->request = request;
    inquiry->then = then;
    inquiry->key = key;
    inquiry->no_hints = player_of(request);
    inquiry->hash = id->hash;
    memcpy(inquiry->id, id->text, id->size);
    request_suspend(request);
    handle_ask(request->handle, &inquiry->pending, inquired);
}
