/* Handing work between threads. A Mailbox is for a thread that polls, and runs its tasks in the
 * order posted. pool.h has threads that may block. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct Task {
    struct Task *next;
    void (*run)(struct Task *task);
    const struct UsageAccount *account; /* A fair queue sets it. */
} Task;

typedef struct {
    Task *first, *last;
    size_t count;
} Tasks;

void tasks_append(Tasks *tasks, Task *task);
/* NULL if there is none. */
Task *tasks_take(Tasks *tasks);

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

/* Ends the program, saying `what` the system would not give, unless it was `given`. */
void require_of_system(bool given, const char *what);
