#include "api/known.h"
#include "api/respond.h"
#include "api/site.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Asking asking;
    Request *request;
    void (*then)(Request *request);
    const char *key;
    uint64_t hash;
    char id[];
} Inquiry;

/* Like a look, it leaves no name interned. */
static bool knows(const World *world, const char *id)
{
    Symbols *symbols = names_of(world)->symbols;
    uint32_t interned = symbols->all.count;
    PersonId person = person_find(world, sym(world, id));
    symbols_rewind(symbols, interned);
    return person;
}

static void inquire(Order *order, const World *world)
{
    Inquiry *inquiry = HOLDER(order, Inquiry, asking.order);
    reply_begin(&order->reply, 200);
    if (knows(world, inquiry->id))
        return;
    Nearest nearest = {.to = inquiry->id};
    for (PersonId other = 1; other < names_of(world)->roster.count; other++)
        nearest_offer(&nearest, identity(world, other)->key->text);
    Errors errors = {0};
    refuse_unknown(&errors, ERROR_INVALID, PATH_KEY(NULL, inquiry->key), "person", &nearest);
    problem_from_errors(&order->reply, &errors);
}

static void inquired(Asking *asking)
{
    Inquiry *inquiry = HOLDER(asking, Inquiry, asking);
    if (is_problem(&asking->order.reply)) {
        respond(inquiry->request, &asking->order.reply);
    } else {
        index_put(&asking->site->people, inquiry->hash, 1);
        inquiry->then(inquiry->request);
    }
    reply_free(&asking->order.reply);
    free(inquiry);
}

void require_person(Request *request, const char *key, Sym id, void (*then)(Request *request))
{
    if (!id || index_get(&request->site->people, id->hash)) {
        then(request);
        return;
    }
    Inquiry *inquiry = mem_new(sizeof *inquiry + id->size + 1);
    inquiry->asking.order = (Order){.kind = ORDER_READ, .read = inquire};
    inquiry->request = request;
    inquiry->then = then;
    inquiry->key = key;
    inquiry->hash = id->hash;
    memcpy(inquiry->id, id->text, id->size);
    request_suspend(request);
    site_ask(request->site, &inquiry->asking, inquired);
}
