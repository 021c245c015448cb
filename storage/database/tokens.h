/* The tokens that a stored world honours. They are no part of its history: logs, saved games and
 * forks have none. */
#pragma once
#include "storage/database/store.h"

/* Their rows by id, oldest first: {hash, role, person, label, rate, issued}. NULL on failure. */
json_t *store_tokens(Store *store, Fault *fault);

/* For storage/ alone, within the caller's transaction. Writing one twice changes nothing. */
void token_write(Store *store, const Record *record);
/* Within the transaction of `to`. It leaves out the tokens of players whom `world` lacks, which
 * would otherwise pass to whoever is given their id later. */
bool tokens_copy(Store *from, Store *to, Sim *world, Fault *fault);
