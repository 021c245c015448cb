/* For storage/ alone: store_history, with an end. */
#pragma once
#include "storage/replay/replayer.h"

/* It stops at `end` instead of following the clock mark, and enters no epoch of rules above
 * `rules`. */
WorldHistory *store_history_until(Store *store, Moment end, int rules);
/* The same, for export. A definition, epoch or check that is damaged sets `damage` and comes with
 * no text, so that the inputs after it can still be read. */
WorldHistory *store_history_skipping_damage(Store *store, Moment end, int rules, Fault *damage);
