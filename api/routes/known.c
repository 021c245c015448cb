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
    bool by_player;
    uint64_t hash;
    char id[];
} PersonCheck;

static void check_person(Order *order, Sim *world)
{
    PersonCheck *check = HOLDER(order, PersonCheck, pending.order);
    /* A query that names a person is refused in the usual words, and without a hint to a player. */
    KithQuery query = {.who = check->id, .player = check->by_player ? check->id : NULL};
    reply_begin(&order->reply, 200);
    if (sim_events(world, &query) != KITH_REFUSED)
        return;
    Errors of_who = {0}, errors = {0};
    sim_errors(world, &of_who);
    refuse(&errors, PATH_KEY(NULL, check->key), "%s", of_who.list.at->detail);
    errors_free(&of_who);
    problem_from_errors(&order->reply, &errors);
}

static void checked(PendingOrder *pending)
{
    PersonCheck *check = HOLDER(pending, PersonCheck, pending);
    if (is_problem(&pending->order.reply)) {
        respond(check->request, &pending->order.reply);
    } else {
        index_put(&pending->handle->people, check->hash, 1);
        check->then(check->request);
    }
    reply_free(&pending->order.reply);
    free(check);
}

void require_person(Request *request, const char *key, Sym id, void (*then)(Request *request))
{
    if (!id || index_get(&request->handle->people, id->hash)) {
        then(request);
        return;
    }
    PersonCheck *check = mem_new(sizeof *check + id->size + 1);
    check->pending.order =
        (Order){.kind = ORDER_READ, .read = check_person, .account = request->account};
    check->request = request;
    check->then = then;
    check->key = key;
    check->by_player = player_of(request);
    check->hash = id->hash;
    memcpy(check->id, id->text, id->size);
    request_suspend(request);
    handle_ask(request->handle, &check->pending, checked);
}
