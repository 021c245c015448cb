/* Orders that change a world, on its thread: inputs, advances and its speed, with their
 * idempotency keys. Each ends up among the present round's answers, or the advances under way. */
#pragma once
#include "server/runner/internal.h"

void changes_apply(Runner *runner, Order *order);
/* Answers the advances that have got there. */
void changes_finish_advances(Runner *runner);
