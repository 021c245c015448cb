/* For storage/ alone: store_history, with more choices. */
#pragma once
#include "storage/replay/replayer.h"

typedef struct {
    const Moment *end; /* Where to stop, in place of following the mark. */
    bool any_rules;    /* Seek even if the world was stored under other rules than ours. */
} Reading;

History *store_history_as(Store *store, Reading reading);
