#include "server/runner/fair_queue.h"

static Flow *find_flow(FairQueue *queue, const UsageAccount *account)
{
    EACH (Flow, flow, queue->flows)
        if (flow->account == account)
            return flow;
    vec_push(&queue->flows, (Flow){.account = account, .start = queue->now});
    return &queue->flows.at[queue->flows.count - 1];
}

void fair_queue_put(FairQueue *queue, const UsageAccount *account, Task *task)
{
    task->account = account;
    tasks_append(&find_flow(queue, account)->tasks, task);
    queue->count++;
}

/* An empty flow is kept while it is ahead of the others, or an account that sends one task at a
 * time would always count as new. */
static void drop_idle_flows(FairQueue *queue)
{
    uint32_t kept = 0;
    EACH (const Flow, flow, queue->flows)
        if (flow->tasks.first || (queue->count && flow->start > queue->now))
            queue->flows.at[kept++] = *flow;
    queue->flows.count = kept;
}

Task *fair_queue_take(FairQueue *queue, bool (*may_run)(void *context, const UsageAccount *account),
                      void *context)
{
    drop_idle_flows(queue);
    Flow *next = NULL;
    EACH (Flow, flow, queue->flows)
        if (flow->tasks.first && (!next || flow->start < next->start) &&
            (!may_run || may_run(context, flow->account)))
            next = flow;
    if (!next)
        return NULL;
    if (next->start > queue->now)
        queue->now = next->start;
    next->start++;
    queue->count--;
    return tasks_take(&next->tasks);
}

void fair_queue_charge(FairQueue *queue, const UsageAccount *account, int64_t cost)
{
    if (queue->count)
        find_flow(queue, account)->start += cost;
}

void fair_queue_free(FairQueue *queue)
{
    vec_free(&queue->flows);
}
