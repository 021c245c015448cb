/* Writing a fork's file, which needs a copy of its parent's world as it was at that moment. */
#include "server/runner/past.h"
#include "storage/journal/forked.h"

/* The present is saved by a forked process, which is quicker than a replay from the last snapshot.
 */
typedef struct {
    Order order;
    const Engine *engine;
    ForkedSave forked;
    bool has_child;
} PresentSave;

/* After a failed commit, this is called again. */
static void start_saving(Order *order, Sim *world)
{
    PresentSave *save = HOLDER(order, PresentSave, order);
    if (save->has_child)
        forked_finish(&save->forked);
    Fault fault = {0};
    save->engine = world->engine;
    save->has_child = forked_start(&save->forked, KITH_SAVED_GAME, world, &fault) ||
                      refuse_for_fault(&order->reply, &fault);
}

/* The order comes back once all that led to the saved world is in the parent's file. */
static Sim *copy_present(Runner *parent, SimOptions options, Reply *refusal)
{
    PresentSave save = {{ORDER_READ, .read = start_saving}};
    runner_order_and_wait(parent, &save.order);
    Reply *reply = &save.order.reply;
    Writer text = {0};
    char buffer[64 << 10];
    for (ssize_t size;
         !is_problem(reply) && (size = forked_read(&save.forked, buffer, sizeof buffer)) > 0;)
        put_bytes(&text, buffer, (size_t)size);
    if (save.has_child && !forked_finish(&save.forked) && !is_problem(reply))
        problem(reply, 503, "the process that was writing the world out has died");
    Errors errors = {0};
    Sim *world =
        is_problem(reply)
            ? NULL
            : sim_open(save.engine, (JsonText){writer_text(&text), text.size}, options, &errors);
    writer_free(&text);
    if (errors.total) {
        Fault fault = {0};
        fault_from_errors(&fault, FAULT_DAMAGED, "its state cannot be restored", &errors);
        refuse_for_fault(reply, &fault);
    }
    reply_free(refusal);
    *refusal = *reply;
    return world;
}

Sim *runner_write_fork(Runner *parent, Fixed t, const char *path, SimOptions options, Fault *fault,
                       Reply *refusal)
{
    Sim *world = t == NEVER ? copy_present(parent, options, refusal)
                            : runner_replay_to(parent, t, options, refusal);
    bool written = false;
    if (world && past_enter(parent->past, refusal)) {
        written = store_fork(path, past_path(parent->past), parent->name, world, fault);
        past_leave(parent->past);
    }
    if (written)
        return world;
    sim_close(world);
    return NULL;
}
