/* Serves accounts in turn, by start-time fair queuing. Each account's tasks keep their order. The
 * next task comes from the account that has been charged least since the queue was last idle, so a
 * light client goes ahead of a heavy one. It takes no lock. All zeros is an empty queue. */
#pragma once
#include "core/base/vec.h"
#include "server/runner/account.h"
#include "server/runner/task.h"

typedef struct {
    const UsageAccount *account; /* May be dangling while there are no tasks. */
    Tasks tasks;
    int64_t start; /* The virtual time of its next task. */
} Flow;

typedef struct {
    VEC(Flow) flows;
    int64_t now; /* Virtual time: the latest start of a task that has been taken. */
    size_t count;
} FairQueue;

void fair_queue_put(FairQueue *queue, const UsageAccount *account, Task *task);
/* Passes over accounts for which `may_run`, if set, returns false. NULL if no task is left. */
Task *fair_queue_take(FairQueue *queue, bool (*may_run)(void *context, const UsageAccount *account),
                      void *context);
/* Says what a task that was taken has cost, in microseconds. */
void fair_queue_charge(FairQueue *queue, const UsageAccount *account, int64_t cost);
void fair_queue_free(FairQueue *queue);
