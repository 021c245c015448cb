/* Writes out a world without holding up its thread: a forked process, which sees the world frozen
 * as it was, writes into a pipe that any thread may read at its own pace. */
#pragma once
#include "storage/engine/engine.h"
#include <sys/types.h>

typedef struct {
    pid_t child; /* 0 if it was written in place. */
    int pipe;    /* Blocking. It may be polled, or made non-blocking. */
    bool ended;
} ForkedSave;

/* On the world's thread. */
bool forked_start(ForkedSave *forked, KithPart part, Sim *world, Fault *fault);
/* The same with no process: it writes all of the world into memory before it returns. That spares
 * every world from copying the pages that it changes while a child lives. */
bool forked_start_in_place(ForkedSave *forked, KithPart part, Sim *world, Fault *fault);
/* As read(2), but never interrupted: 0 at the end. */
ssize_t forked_read(ForkedSave *forked, void *buffer, size_t size);
/* Always call it, once. It stops a child that has not finished. True if all was written and
 * read. */
bool forked_finish(ForkedSave *forked);

/* Lowers the priority of the calling thread only, as setpriority does on Linux. The child calls it.
 */
void lower_priority(void);
