/* A progress bar on standard error, drawn only on a terminal and only once there is a wait. */
#pragma once
#include "core/base/number.h"
#include <stdbool.h>

typedef struct {
    const char *doing;
    Fixed from, to;
    bool on_terminal, drawn, counting;
    double next_draw;
} Progress;

/* `to` is NEVER if the end is not known. `from` is NEVER to take the first time shown. */
Progress progress_start(const char *doing, Fixed from, Fixed to);
/* For so many pieces of work. Show it how many are done. */
Progress progress_count(const char *doing, int64_t count);
void progress_show(Progress *progress, Fixed now);
/* Before anything else is printed. */
void progress_clear(Progress *progress);
