#include "server/host/tokens.h"
#include "storage/tokens.h"

enum { TOKENS_LIMIT = 10000 };

bool tokens_load(Hosted *hosted, Store *store, Fault *fault)
{
    json_t *stored = store_tokens(store, fault);
    if (!stored)
        return false;
    pthread_mutex_lock(&hosted->lock);
    json_t *old = hosted->tokens;
    hosted->tokens = stored;
    pthread_mutex_unlock(&hosted->lock);
    json_decref(old);
    return true;
}

void tokens_take(Hosted *hosted, const Record *record)
{
    pthread_mutex_lock(&hosted->lock);
    if (json_is_object(record->json))
        json_object_set(hosted->tokens, record->text, record->json);
    else
        json_object_del(hosted->tokens, record->text);
    pthread_mutex_unlock(&hosted->lock);
}

static bool can_change(const Hosted *hosted, Order *order)
{
    if (!order->token.row)
        return json_object_get(hosted->tokens, order->token.id) ||
               problem(&order->reply, 404, "the world has no token with this id");
    return json_object_size(hosted->tokens) < TOKENS_LIMIT ||
           problem(&order->reply, 409, "a world holds at most %d tokens: revoke some",
                   TOKENS_LIMIT);
}

void tokens_change(Hosted *hosted, Order *order)
{
    Running *running = &hosted->running;
    if (can_change(hosted, order)) {
        Record record = {.kind = RECORD_TOKEN, .text = order->token.id, .json = order->token.row};
        Recorder journal = journal_recorder(running->journal);
        journal.take(journal.context, &record);
        tokens_take(hosted, &record);
        running->has_answers = true;
    }
    orders_append(&running->answered, order);
}

json_t *hosted_token(Hosted *hosted, const char *id)
{
    pthread_mutex_lock(&hosted->lock);
    json_t *row = json_incref(json_object_get(hosted->tokens, id));
    pthread_mutex_unlock(&hosted->lock);
    return row;
}

json_t *hosted_tokens(Hosted *hosted)
{
    return hosted->tokens;
}
