#include "server/runner/task.h"
#include "core/base/memory.h"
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

void tasks_append(Tasks *tasks, Task *task)
{
    task->next = NULL;
    *(tasks->first ? &tasks->last->next : &tasks->first) = task;
    tasks->last = task;
    tasks->count++;
}

Task *tasks_take(Tasks *tasks)
{
    Task *task = tasks->first;
    if (task) {
        tasks->first = task->next;
        tasks->count--;
    }
    return task;
}

void require_of_system(bool given, const char *what)
{
    if (given)
        return;
    fprintf(stderr, "kith: the system would not give %s\n", what);
    abort();
}

Mailbox *mailbox_new(void)
{
    Mailbox *mailbox = mem_new(sizeof *mailbox);
    pthread_mutex_init(&mailbox->lock, NULL);
    mailbox->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    require_of_system(mailbox->bell >= 0, "a descriptor");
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
