#include "server/runner/tokens.h"
#include "storage/database/tokens.h"

enum { TOKENS_LIMIT = 10000 };

bool tokens_load(Runner *runner, Store *store, Fault *fault)
{
    json_t *stored = store_tokens(store, fault);
    if (!stored)
        return false;
    pthread_mutex_lock(&runner->lock);
    json_t *old = runner->tokens;
    runner->tokens = stored;
    pthread_mutex_unlock(&runner->lock);
    json_decref(old);
    return true;
}

void tokens_take(Runner *runner, const Record *record)
{
    pthread_mutex_lock(&runner->lock);
    if (json_is_object(record->json))
        json_object_set(runner->tokens, record->text, record->json);
    else
        json_object_del(runner->tokens, record->text);
    pthread_mutex_unlock(&runner->lock);
}

static bool can_change(const Runner *runner, Order *order)
{
    if (!order->token.row)
        return json_object_get(runner->tokens, order->token.id) ||
               problem(&order->reply, 404, "the world has no token with this id");
    return json_object_size(runner->tokens) < TOKENS_LIMIT ||
           problem(&order->reply, 409, "a world holds at most %d tokens: revoke some",
                   TOKENS_LIMIT);
}

void tokens_change(Runner *runner, Order *order)
{
    RunnerState *state = &runner->state;
    if (can_change(runner, order)) {
        Record record = {.kind = RECORD_TOKEN, .text = order->token.id, .json = order->token.row};
        Recorder journal = journal_recorder(state->journal);
        journal.take(journal.context, &record);
        tokens_take(runner, &record);
        state->has_answers = true;
    }
    orders_append(&state->answered, order);
}

json_t *runner_token(Runner *runner, const char *id)
{
    pthread_mutex_lock(&runner->lock);
    json_t *row = json_incref(json_object_get(runner->tokens, id));
    pthread_mutex_unlock(&runner->lock);
    return row;
}

json_t *runner_tokens(Runner *runner)
{
    return runner->tokens;
}
