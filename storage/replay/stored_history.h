/* For storage/ alone: store_history, with an end. */
#pragma once
#include "storage/replay/replayer.h"

/* It stops at `end`, in place of following the mark, and enters no epoch of rules above `rules`. */
WorldHistory *store_history_until(Store *store, Moment end, int rules);
