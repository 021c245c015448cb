/* Bringing a stored world back to life. */
#pragma once
#include "storage/database/store.h"

/* For the owner: the world at its mark, under the present rules and `logged`. One that was stored
 * under older rules is first brought to its mark by their engine, and starts an epoch there. */
Sim *store_resume(Store *store, SimOptions options, Fault *fault);
