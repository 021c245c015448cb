/* A progress bar on standard error, drawn only on a terminal and only once there is a wait. */
#pragma once
#include "core/base/number.h"
#include <stdbool.h>

typedef struct {
    const char *doing;
    Fixed from, to;
    bool on_terminal, drawn;
    double next_draw;
} Progress;

/* `to` is NEVER if the end is not known. `from` is NEVER to take the first time shown. */
Progress progress_start(const char *doing, Fixed from, Fixed to);
void progress_show(Progress *progress, Fixed now);
/* Before anything else is printed. */
void progress_clear(Progress *progress);
