#include "server/runner/changes.h"
#include "server/runner/tokens.h"
#include "storage/base/clock.h"
#include <string.h>

/* Stored in the same commit as what it answers. Status 0 is an advance that has begun. */
static void remember(RunnerState *state, Order *order)
{
    if (!order->key)
        return;
    Answer answer = {order->key, order->digest, order->reply.status,
                     order->kind == ORDER_ADVANCE ? order->advance.until : 0,
                     writer_text(&order->reply.body)};
    journal_answer(state->journal, &answer);
    state->has_answers = true;
}

static void answer(RunnerState *state, Order *order)
{
    orders_append(&state->answered, order);
}

/* Inputs */

/* What all the inputs of one request share. */
typedef struct {
    int64_t free_work; /* What is left of it. */
    double now; /* Read once, so the allowance does not grow while a slow batch holds the world. */
} Charge;

static Charge charge_for(const Order *order)
{
    return (Charge){FREE_WORK, account_is_token(order->account) ? seconds_now() : 0};
}

/* Refuses the input with 429 if its token's allowance is spent. */
static bool apply_input(RunnerState *state, const Order *order, const Input *input, Charge *charge,
                        Reply *reply)
{
    if (!account_may_work(order->account, charge->now, reply))
        return false;
    int64_t before = state->world->status.work;
    KithCode code = recorded_input(journal_recorder(state->journal), state->world,
                                   order->change.player, input->method, input->args);
    reply_from(reply, state->world, code);
    int64_t work = state->world->status.work - before;
    account_charge_work(order->account, work - charge->free_work, charge->now);
    charge->free_work = work < charge->free_work ? charge->free_work - work : 0;
    return code == KITH_OK;
}

static bool apply_batch(RunnerState *state, Order *order)
{
    bool any_applied = false;
    Charge charge = charge_for(order);
    Reply own = {0};
    Writer *out = reply_begin(&order->reply, 200);
    put_array(out);
    EACH (const Input, input, order->change.inputs) {
        /* After one 429 the rest get it too, so that a client can send them again in order. */
        if (input->method && own.status != 429)
            any_applied |= apply_input(state, order, input, &charge, &own);
        const Writer *text = input->method ? &own.body : &input->refusal.body;
        put_raw(out, text->at, text->size);
    }
    put_array_end(out);
    reply_free(&own);
    return any_applied;
}

/* What is refused leaves no trace, not even its key. */
static void apply_inputs(RunnerState *state, Order *order)
{
    Charge charge = charge_for(order);
    if (order->kind == ORDER_BATCH
            ? apply_batch(state, order)
            : apply_input(state, order, order->change.inputs.at, &charge, &order->reply))
        remember(state, order);
    answer(state, order);
}

static bool succeed_on_a_copy(Sim *world, const Order *order, Errors *errors)
{
    Sim *copy = sim_copy(world, world->engine, (SimOptions){0}, errors);
    EACH (const Input, input, order->change.inputs)
        if (!errors->total && sim_input(copy, NULL, input->method, input->args) != KITH_OK)
            sim_errors(copy, errors);
    sim_close(copy);
    return !errors->total;
}

/* An input cannot be taken back, so several are tried first. */
static void apply_edit(RunnerState *state, Order *order)
{
    Charge charge = charge_for(order);
    Errors errors = {0};
    reply_begin(&order->reply, 200);
    if (order->change.inputs.count > 1 && !succeed_on_a_copy(state->world, order, &errors))
        problem_from_errors(&order->reply, &errors);
    EACH (const Input, input, order->change.inputs)
        if (!is_problem(&order->reply))
            apply_input(state, order, input, &charge, &order->reply);
    if (!is_problem(&order->reply)) {
        Recorder journal = journal_recorder(state->journal);
        journal.take(journal.context,
                     &(Record){.kind = RECORD_SOURCE, .source = order->change.source});
        state->has_answers = true;
    }
    answer(state, order);
}

/* Time */

static void put_present(Runner *runner, Order *order)
{
    Summary summary = rounds_summary(runner);
    summary.leader = runner_summary(runner).leader;
    put_summary(reply_begin(&order->reply, 200), &summary);
}

void changes_finish_advances(Runner *runner)
{
    RunnerState *state = &runner->state;
    while (state->advances.first &&
           state->advances.first->advance.until <= state->world->status.now) {
        Order *order = orders_take(&state->advances);
        put_present(runner, order);
        remember(state, order);
        answer(state, order);
    }
}

static void queue_advance(Runner *runner, Order *order)
{
    Orders *advances = &runner->state.advances;
    if (!advances->first || advances->last->advance.until <= order->advance.until) {
        orders_append(advances, order);
    } else {
        Order **slot = &advances->first;
        while ((*slot)->advance.until <= order->advance.until)
            slot = &(*slot)->next;
        order->next = *slot;
        *slot = order;
    }
    changes_finish_advances(runner);
}

/* Its goal is stored with its key, so that a retry after a crash goes only the rest of the way. */
static void begin_advance(Runner *runner, Order *order)
{
    RunnerState *state = &runner->state;
    Fixed from =
        state->advances.first ? state->advances.last->advance.until : state->world->status.now;
    order->advance.until = from + order->advance.span;
    if (order->advance.until > FX_MAX) {
        Errors errors = {0};
        refuse(&errors, PATH_KEY(NULL, "minutes"), "would pass the end of time, at minute %s",
               time_text(FX_MAX).text);
        problem_from_errors(&order->reply, &errors);
        answer(state, order);
        return;
    }
    remember(state, order);
    queue_advance(runner, order);
}

static void set_speed(Runner *runner, Order *order)
{
    RunnerState *state = &runner->state;
    Fixed now = state->world->status.now;
    clock_set(&state->clock, order->speed, now, seconds_now());
    for (Order *advance; order->speed == 0 && (advance = orders_take(&state->advances));) {
        problem(&advance->reply, 409,
                "the clock was paused, which cancelled this advance at t = %s",
                time_text(now).text);
        remember(state, advance);
        answer(state, advance);
    }
    put_present(runner, order);
    answer(state, order);
}

/* Retries */

/* True if the order's key is known, and so it has been dealt with. The first answer may not be
 * confirmed yet, but it will be before this round is. */
static bool repeat(Runner *runner, Order *order)
{
    RunnerState *state = &runner->state;
    AnswerLookup recalled;
    Fault fault = {0};
    const Answer *first = &recalled.answer;
    if (!journal_find_answer(state->journal, order->key, &recalled, &fault)) {
        refuse_for_fault(&order->reply, &fault);
    } else if (!recalled.found) {
        return false;
    } else if (first->request != order->digest) {
        problem(&order->reply, 422, "this Idempotency-Key was used for a different request");
    } else if (first->status) {
        put_bytes(reply_begin(&order->reply, first->status), first->body, strlen(first->body));
    } else {
        order->advance.until = first->until;
        queue_advance(runner, order);
        return true;
    }
    answer(state, order);
    return true;
}

void changes_apply(Runner *runner, Order *order)
{
    if (runner->state.following) {
        problem(&order->reply, STATUS_NOT_LEADER, "this node does not lead the world");
        answer(&runner->state, order);
        return;
    }
    if (order->key && repeat(runner, order))
        return;
    if (order->kind == ORDER_SPEED)
        set_speed(runner, order);
    else if (order->kind == ORDER_SNAPSHOT)
        orders_append(&runner->state.want_snapshot, order);
    else if (order->kind == ORDER_TOKEN)
        tokens_change(runner, order);
    else if (order->kind == ORDER_EDIT)
        apply_edit(&runner->state, order);
    else if (order->kind == ORDER_ADVANCE)
        begin_advance(runner, order);
    else
        apply_inputs(&runner->state, order);
}
