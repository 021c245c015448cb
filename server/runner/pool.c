#include "server/runner/pool.h"
#include "core/base/memory.h"
#include "server/runner/fair_queue.h"
#include "storage/base/clock.h"
#include "storage/journal/forked.h"
#include <pthread.h>
#include <stdlib.h>

typedef struct {
    Pool *pool;
    pthread_t thread;
    const UsageAccount *world; /* Whose task it is running, or NULL. */
} Worker;

struct Pool {
    PoolOptions options;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    FairQueue queue;
    bool closing;
    int started, busy;
    Worker workers[];
};

static const UsageAccount *world_of(const UsageAccount *account)
{
    return account_is_token(account) ? account->parent : account;
}

static bool may_run(void *context, const UsageAccount *account)
{
    const Pool *pool = context;
    int running = 0;
    for (int i = 0; account && i < pool->started; i++)
        running += pool->workers[i].world == world_of(account);
    return running < pool->options.threads_per_world;
}

/* Called and returns with the lock held. The task and its account may be freed once it has run. */
static void run_task(Worker *worker, Task *task)
{
    Pool *pool = worker->pool;
    const UsageAccount *account = task->account;
    worker->world = world_of(account);
    pool->busy++;
    pthread_mutex_unlock(&pool->lock);
    double began = seconds_now();
    task->run(task);
    int64_t cost = (int64_t)((seconds_now() - began) * 1e6);
    pthread_mutex_lock(&pool->lock);
    pool->busy--;
    worker->world = NULL;
    fair_queue_charge(&pool->queue, account, cost);
    if (pool->queue.count)
        pthread_cond_signal(&pool->changed);
}

/* While the pool closes, a task that is passed over is left to the thread that its world occupies.
 */
static void *work(void *context)
{
    Worker *worker = context;
    Pool *pool = worker->pool;
    if (pool->options.low_priority)
        lower_priority();
    pthread_mutex_lock(&pool->lock);
    for (Task *task; (task = fair_queue_take(&pool->queue, may_run, pool)) || !pool->closing;) {
        if (task)
            run_task(worker, task);
        else
            pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* With the lock held. If the system refuses, the pool makes do with the threads that it has. */
static void start_worker(Pool *pool)
{
    Worker *worker = &pool->workers[pool->started];
    worker->pool = pool;
    pool->started += pthread_create(&worker->thread, NULL, work, worker) == 0;
}

Pool *pool_new(PoolOptions options)
{
    Pool *pool = mem_new(sizeof *pool + (size_t)options.threads * sizeof(Worker));
    pool->options = options;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pthread_mutex_lock(&pool->lock);
    start_worker(pool);
    require_of_system(pool->started, "a thread");
    pthread_mutex_unlock(&pool->lock);
    return pool;
}

void pool_free(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->workers[i].thread, NULL);
    fair_queue_free(&pool->queue);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_post(Pool *pool, const UsageAccount *account, Task *task)
{
    pthread_mutex_lock(&pool->lock);
    fair_queue_put(&pool->queue, account, task);
    if (pool->started < pool->options.threads && may_run(pool, account) &&
        pool->queue.count > (size_t)(pool->started - pool->busy))
        start_worker(pool);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}
