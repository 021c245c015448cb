#include "server/runner/roles.h"
#include "server/runner/tokens.h"
#include "storage/base/clock.h"
#include "storage/replay/follow.h"

static void take_record(void *context, const Record *record)
{
    Runner *runner = context;
    Recorder journal = journal_recorder(runner->state.journal);
    journal.take(journal.context, record);
    if (record->kind == RECORD_TOKEN)
        tokens_take(runner, record);
}

static bool follow(Runner *runner, RoleOrder *role)
{
    RunnerState *state = &runner->state;
    GroupReader reader = {role->groups->at, role->groups->size};
    if (!group_replay(reader, state->world, (Recorder){take_record, runner}, &state->clock.speed,
                      &role->spoilt)) {
        state->fault = role->spoilt;
        return false;
    }
    journal_follow(state->journal, role->replica_state);
    state->has_answers = true;
    return true;
}

static void lead(RunnerState *state, Publisher publisher)
{
    clock_set(&state->clock, state->clock.speed, state->world->status.now, seconds_now());
    journal_lead(state->journal, publisher);
    state->following = false;
    state->has_answers = true;
}

/* An advance with a key has its goal stored, so a retry goes only the rest of the way. */
static void yield(RunnerState *state)
{
    state->following = true;
    for (Order *advance; (advance = orders_take(&state->advances));) {
        problem(&advance->reply, 503, "the world changed its leader, which cut this advance short");
        orders_append(&state->answered, advance);
    }
}

bool roles_apply(Runner *runner, Order *order)
{
    RunnerState *state = &runner->state;
    RoleOrder *role = HOLDER(order, RoleOrder, order);
    orders_append(&state->answered, order);
    if (role->kind == ROLE_FOLLOW)
        return follow(runner, role);
    if (role->kind == ROLE_LEAD)
        lead(state, role->publisher);
    else if (role->kind == ROLE_OFFER && state->advances.first)
        problem(&order->reply, 409, "an advance is under way");
    else if (role->kind != ROLE_KEEP)
        yield(state);
    return true;
}
