/* Replays a history with all of this program's engines.
 *
 *     Store *reader = store_open(path, STORE_READER, &fault);
 *     Replayer *replayer = replayer_open(store_history(reader), (SimOptions){.tap = &tap});
 *     replayer_seek(replayer, target_after_event(tap.query.after), &fault);
 *     while (!tap.stopped && replayer_run(replayer, NEVER, 1000, &fault) == REPLAY_PAUSED) {}
 */
#pragma once
#include "core/history/replayer.h"
#include "storage/database/store.h"

/* A stored world's history. It grows as the world commits more. The store must outlive it. */
WorldHistory *store_history(Store *store);

static inline Replayer *replayer_open(WorldHistory *history, SimOptions options)
{
    return replayer_new(engines, history, options);
}
