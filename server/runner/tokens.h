/* A world's tokens in memory. The world's thread changes them ahead of the commit, which is safe:
 * nobody has a new one until it is confirmed, and a failed commit loads them again. */
#pragma once
#include "server/runner/internal.h"

/* Replaces them with those in the store. */
bool tokens_load(Runner *runner, Store *store, Fault *fault);
/* Applies a RECORD_TOKEN to them. */
void tokens_take(Runner *runner, const Record *record);
/* Carries out an ORDER_TOKEN, to be answered with the present round. */
void tokens_change(Runner *runner, Order *order);
