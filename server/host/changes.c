#include "server/host/changes.h"
#include "server/host/tokens.h"
#include "storage/clock.h"
#include <string.h>

/* Stored in the same commit as what it answers. Status 0 is an advance that has begun. */
static void remember(Running *running, Order *order)
{
    if (!order->key)
        return;
    Answer answer = {order->key, order->digest, order->reply.status, order->until,
                     writer_text(&order->reply.body)};
    journal_answer(running->journal, &answer);
    running->has_answers = true;
}

static void answer(Running *running, Order *order)
{
    orders_append(&running->answered, order);
}

/* Inputs */

static bool apply_input(Running *running, const Order *order, const Input *input, Reply *reply)
{
    Writer result = {0};
    Errors errors = {0};
    bool applied = (!order->player || world_ask_as(running->world, order->player, &errors)) &&
                   recorded_input(journal_recorder(running->journal), running->world, input->method,
                                  input->args, &result, &errors);
    world_ask_freely(running->world);
    if (applied) {
        Writer *out = reply_begin(reply, 200);
        put_object(out);
        put_int(put_key(out, "seq"), world_input_count(running->world));
        put_fixed(put_key(out, "t"), world_now(running->world));
        put_raw(put_key(out, "result"), result.at, result.size);
        put_object_end(out);
    } else {
        problem_from_errors(reply, &errors);
    }
    writer_free(&result);
    return applied;
}

static bool apply_batch(Running *running, Order *order)
{
    bool any_applied = false;
    Reply own = {0};
    Writer *out = reply_begin(&order->reply, 200);
    put_array(out);
    EACH (const Input, input, order->inputs) {
        if (input->method)
            any_applied |= apply_input(running, order, input, &own);
        const Writer *text = input->method ? &own.body : &input->refusal.body;
        put_raw(out, text->at, text->size);
    }
    put_array_end(out);
    reply_free(&own);
    return any_applied;
}

/* What is refused leaves no trace, not even its key. */
static void apply_inputs(Running *running, Order *order)
{
    if (order->kind == ORDER_BATCH ? apply_batch(running, order)
                                   : apply_input(running, order, order->inputs.at, &order->reply))
        remember(running, order);
    answer(running, order);
}

static bool succeed_on_a_copy(const World *world, const Order *order, Errors *errors)
{
    Writer text = {0};
    world_write_snapshot(world, &text);
    World *copy = world_restore(writer_text(&text), text.size, (Sink){0}, errors);
    EACH (const Input, input, order->inputs) {
        json_t *args = json_deep_copy(input->args);
        writer_clear(&text);
        if (!errors->total)
            world_input(copy, input->method, args, &text, errors);
        json_decref(args);
    }
    if (copy)
        world_free(copy);
    writer_free(&text);
    return !errors->total;
}

/* An input cannot be taken back, so several are tried first. */
static void apply_edit(Running *running, Order *order)
{
    Errors errors = {0};
    reply_begin(&order->reply, 200);
    if (order->inputs.count > 1 && !succeed_on_a_copy(running->world, order, &errors))
        problem_from_errors(&order->reply, &errors);
    EACH (const Input, input, order->inputs)
        if (!is_problem(&order->reply))
            apply_input(running, order, input, &order->reply);
    if (!is_problem(&order->reply)) {
        Recorder journal = journal_recorder(running->journal);
        journal.take(journal.context, &(Record){.kind = RECORD_SOURCE, .source = order->source});
        running->has_answers = true;
    }
    answer(running, order);
}

/* Time */

static void put_present(Hosted *hosted, Order *order)
{
    Summary summary = rounds_summary(hosted);
    summary.leader = hosted_summary(hosted).leader;
    put_summary(reply_begin(&order->reply, 200), &summary);
}

void changes_finish_advances(Hosted *hosted)
{
    Running *running = &hosted->running;
    while (running->advances.first && running->advances.first->until <= world_now(running->world)) {
        Order *order = orders_take(&running->advances);
        put_present(hosted, order);
        remember(running, order);
        answer(running, order);
    }
}

static void queue_advance(Hosted *hosted, Order *order)
{
    Orders *advances = &hosted->running.advances;
    if (!advances->first || advances->last->until <= order->until) {
        orders_append(advances, order);
    } else {
        Order **slot = &advances->first;
        while ((*slot)->until <= order->until)
            slot = &(*slot)->next;
        order->next = *slot;
        *slot = order;
    }
    changes_finish_advances(hosted);
}

/* Its goal is stored with its key, so that a retry after a crash goes only the rest of the way. */
static void begin_advance(Hosted *hosted, Order *order)
{
    Running *running = &hosted->running;
    Fixed from =
        running->advances.first ? running->advances.last->until : world_now(running->world);
    order->until = from + order->span;
    if (order->until > FX_MAX) {
        Errors errors = {0};
        refuse(&errors, PATH_KEY(NULL, "minutes"), "would pass the end of time, at minute %s",
               time_text(FX_MAX).text);
        problem_from_errors(&order->reply, &errors);
        answer(running, order);
        return;
    }
    remember(running, order);
    queue_advance(hosted, order);
}

static void set_speed(Hosted *hosted, Order *order)
{
    Running *running = &hosted->running;
    Fixed now = world_now(running->world);
    clock_set(&running->clock, order->speed, now, seconds_now());
    for (Order *advance; order->speed == 0 && (advance = orders_take(&running->advances));) {
        problem(&advance->reply, 409,
                "the clock was paused, which cancelled this advance at t = %s",
                time_text(now).text);
        remember(running, advance);
        answer(running, advance);
    }
    put_present(hosted, order);
    answer(running, order);
}

/* Retries */

/* True if the order's key is known, and so it has been dealt with. The first answer may not be
 * confirmed yet, but it will be before this round is. */
static bool repeat(Hosted *hosted, Order *order)
{
    Running *running = &hosted->running;
    Recalled recalled;
    Fault fault = {0};
    const Answer *first = &recalled.answer;
    if (!journal_recall(running->journal, order->key, &recalled, &fault)) {
        refuse_for_fault(&order->reply, &fault);
    } else if (!recalled.found) {
        return false;
    } else if (first->request != order->digest) {
        problem(&order->reply, 422, "this Idempotency-Key was used for a different request");
    } else if (first->status) {
        put_bytes(reply_begin(&order->reply, first->status), first->body, strlen(first->body));
    } else {
        order->until = first->until;
        queue_advance(hosted, order);
        return true;
    }
    answer(running, order);
    return true;
}

void changes_apply(Hosted *hosted, Order *order)
{
    if (hosted->running.following) {
        problem(&order->reply, STATUS_NOT_LEADER, "this node does not lead the world");
        answer(&hosted->running, order);
        return;
    }
    if (order->key && repeat(hosted, order))
        return;
    if (order->kind == ORDER_SPEED)
        set_speed(hosted, order);
    else if (order->kind == ORDER_SNAPSHOT)
        orders_append(&hosted->running.want_snapshot, order);
    else if (order->kind == ORDER_TOKEN)
        tokens_change(hosted, order);
    else if (order->kind == ORDER_EDIT)
        apply_edit(&hosted->running, order);
    else if (order->kind == ORDER_ADVANCE)
        begin_advance(hosted, order);
    else
        apply_inputs(&hosted->running, order);
}
