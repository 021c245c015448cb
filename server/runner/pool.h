/* Threads for tasks that may block. Accounts are served in turn, and charged by the time that their
 * tasks take. Threads start as they are needed. */
#pragma once
#include "server/runner/account.h"
#include "server/runner/task.h"

typedef struct Pool Pool;

typedef struct {
    int threads;
    int threads_per_world; /* The most that one world's tasks occupy at once. */
    bool low_priority;
} PoolOptions;

Pool *pool_new(PoolOptions options);
/* Runs what is queued first. */
void pool_free(Pool *pool);
/* The account, which may be NULL, must last until the task has run. */
void pool_post(Pool *pool, const UsageAccount *account, Task *task);
