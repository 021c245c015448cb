#include "server/host/roles.h"
#include "server/host/tokens.h"
#include "storage/clock.h"
#include "storage/group.h"

static void take_record(void *context, const Record *record)
{
    Hosted *hosted = context;
    Recorder journal = journal_recorder(hosted->running.journal);
    journal.take(journal.context, record);
    if (record->kind == RECORD_TOKEN)
        tokens_take(hosted, record);
}

static bool follow(Hosted *hosted, RoleOrder *role)
{
    Running *running = &hosted->running;
    GroupReader reader = {role->groups->at, role->groups->size};
    if (!group_replay(reader, running->world, feed_sink(hosted->feed),
                      (Recorder){take_record, hosted}, &running->clock.speed, &role->spoilt)) {
        running->fault = role->spoilt;
        return false;
    }
    journal_follow(running->journal, role->standing);
    running->has_answers = true;
    return true;
}

static void lead(Running *running, Publisher publisher)
{
    clock_set(&running->clock, running->clock.speed, world_now(running->world), seconds_now());
    journal_lead(running->journal, publisher);
    running->following = false;
    running->has_answers = true;
}

/* An advance with a key has its goal stored, so a retry goes only the rest of the way. */
static void yield(Running *running)
{
    running->following = true;
    for (Order *advance; (advance = orders_take(&running->advances));) {
        problem(&advance->reply, 503, "the world changed its leader, which cut this advance short");
        orders_append(&running->answered, advance);
    }
}

bool roles_apply(Hosted *hosted, Order *order)
{
    Running *running = &hosted->running;
    RoleOrder *role = HOLDER(order, RoleOrder, order);
    orders_append(&running->answered, order);
    if (role->kind == ROLE_FOLLOW)
        return follow(hosted, role);
    if (role->kind == ROLE_LEAD)
        lead(running, role->publisher);
    else if (role->kind == ROLE_OFFER && running->advances.first)
        problem(&order->reply, 409, "an advance is under way");
    else if (role->kind != ROLE_KEEP)
        yield(running);
    return true;
}
