#include "server/host/snapshots.h"
#include "server/host/past.h"

static void answer_orders(Running *running, const Fault *fault)
{
    for (Order *order; (order = orders_take(&running->in_snapshot));) {
        if (fault->kind)
            refuse_for_fault(&order->reply, fault);
        orders_append(&running->answered, order);
    }
}

void snapshots_tend(Running *running, bool changed)
{
    if (running->in_snapshot.first || running->want_snapshot.first) {
        JournalStatus status = journal_status(running->journal);
        if (status.snapshotting || status.fault.kind)
            return;
        answer_orders(running, &status.snapshot_fault);
    }
    bool wanted = running->want_snapshot.first;
    bool flat_out = running->advances.first || running->clock.lag > 0;
    if (!wanted && !(changed && journal_snapshot_due(running->journal, running->world, flat_out)))
        return;
    for (Order *order; (order = orders_take(&running->want_snapshot));) {
        order->summary = running->latest;
        orders_append(&running->in_snapshot, order);
    }
    if (journal_snapshot(running->journal, running->world))
        return;
    JournalStatus status = journal_status(running->journal);
    answer_orders(running, status.fault.kind ? &status.fault : &status.snapshot_fault);
}

void snapshots_give_up(Running *running, Orders *orders)
{
    orders_move(orders, &running->in_snapshot);
    orders_move(orders, &running->want_snapshot);
}

bool hosted_snapshots(Hosted *hosted, SnapshotList *list, Reply *refusal)
{
    Store *reader = past_open_reader(hosted->past, refusal);
    if (!reader)
        return false;
    Fault fault = {0};
    Snapshots stored = {0};
    bool read = store_snapshots(reader, &stored, &fault);
    past_close_reader(hosted->past, reader);
    list->count = 0;
    EACH (const SnapshotInfo, one, stored)
        vec_push(list, (Snapshot){one->id, one->at.t, one->at.inputs, one->at.events, one->rules,
                                  one->epoch, one->size});
    vec_free(&stored);
    return read || refuse_for_fault(refusal, &fault);
}
