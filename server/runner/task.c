#include "server/runner/task.h"
#include "core/base/memory.h"
#include "core/base/vec.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct Mailbox {
    pthread_mutex_t lock;
    Tasks tasks;
    int bell;
};

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Tasks tasks;
    bool closing;
    VEC(pthread_t) threads;
};

void tasks_append(Tasks *tasks, Task *task)
{
    task->next = NULL;
    *(tasks->first ? &tasks->last->next : &tasks->first) = task;
    tasks->last = task;
    tasks->count++;
}

static void require(bool done, const char *what)
{
    if (done)
        return;
    fprintf(stderr, "kith: the system would not give %s\n", what);
    abort();
}

Mailbox *mailbox_new(void)
{
    Mailbox *mailbox = mem_new(sizeof *mailbox);
    pthread_mutex_init(&mailbox->lock, NULL);
    mailbox->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    require(mailbox->bell >= 0, "a descriptor");
    return mailbox;
}

void mailbox_free(Mailbox *mailbox)
{
    close(mailbox->bell);
    pthread_mutex_destroy(&mailbox->lock);
    free(mailbox);
}

void mailbox_post_all(Mailbox *mailbox, Tasks *tasks)
{
    pthread_mutex_lock(&mailbox->lock);
    if (!mailbox->tasks.first)
        eventfd_write(mailbox->bell, 1);
    *(mailbox->tasks.first ? &mailbox->tasks.last->next : &mailbox->tasks.first) = tasks->first;
    mailbox->tasks.last = tasks->last;
    mailbox->tasks.count += tasks->count;
    pthread_mutex_unlock(&mailbox->lock);
    *tasks = (Tasks){0};
}

void mailbox_post(Mailbox *mailbox, Task *task)
{
    Tasks one = {0};
    tasks_append(&one, task);
    mailbox_post_all(mailbox, &one);
}

int mailbox_descriptor(const Mailbox *mailbox)
{
    return mailbox->bell;
}

void mailbox_run(Mailbox *mailbox)
{
    eventfd_t rings;
    pthread_mutex_lock(&mailbox->lock);
    eventfd_read(mailbox->bell, &rings);
    Task *next = mailbox->tasks.first;
    mailbox->tasks = (Tasks){0};
    pthread_mutex_unlock(&mailbox->lock);
    while (next) {
        Task *task = next;
        next = task->next;
        task->run(task);
    }
}

/* NULL once the pool is closing and empty. */
static Task *pool_take(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->tasks.first && !pool->closing)
        pthread_cond_wait(&pool->changed, &pool->lock);
    Task *task = pool->tasks.first;
    if (task) {
        pool->tasks.first = task->next;
        pool->tasks.count--;
    }
    pthread_mutex_unlock(&pool->lock);
    return task;
}

static void *pool_work(void *pool)
{
    for (Task *task; (task = pool_take(pool));)
        task->run(task);
    return NULL;
}

Pool *pool_new(int threads)
{
    Pool *pool = mem_new(sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    for (int i = 0; i < threads; i++)
        require(pthread_create(vec_add(&pool->threads), NULL, pool_work, pool) == 0, "a thread");
    return pool;
}

void pool_free(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    EACH (pthread_t, thread, pool->threads)
        pthread_join(*thread, NULL);
    vec_free(&pool->threads);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_post(Pool *pool, Task *task)
{
    pthread_mutex_lock(&pool->lock);
    tasks_append(&pool->tasks, task);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

size_t pool_backlog(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t count = pool->tasks.count;
    pthread_mutex_unlock(&pool->lock);
    return count;
}
