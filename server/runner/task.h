/* Handing work between threads: a Mailbox for a thread that polls, and a Pool of threads that may
 * block. Both run their tasks in the order posted. */
#pragma once
#include <stddef.h>

typedef struct Task {
    struct Task *next;
    void (*run)(struct Task *task);
} Task;

typedef struct {
    Task *first, *last;
    size_t count;
} Tasks;

void tasks_append(Tasks *tasks, Task *task);

/* The struct that holds this member. */
#define HOLDER(pointer, T, member) ((T *)((char *)(pointer)-offsetof(T, member)))

typedef struct Mailbox Mailbox;

Mailbox *mailbox_new(void);
void mailbox_free(Mailbox *mailbox);
/* From any thread. It never waits for the reader. */
void mailbox_post(Mailbox *mailbox, Task *task);
/* Empties `tasks`, which has at least one. */
void mailbox_post_all(Mailbox *mailbox, Tasks *tasks);
/* Readable while there is mail. */
int mailbox_descriptor(const Mailbox *mailbox);
/* Runs what has been posted so far. */
void mailbox_run(Mailbox *mailbox);

typedef struct Pool Pool;

Pool *pool_new(int threads);
/* Runs what is queued first. */
void pool_free(Pool *pool);
void pool_post(Pool *pool, Task *task);
size_t pool_backlog(Pool *pool);
