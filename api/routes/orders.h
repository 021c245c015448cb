/* Requests that change a world: inputs, advances and the clock. */
#pragma once
#include "api/http/request.h"

enum { SPEED_LIMIT = 1000000000, ADVANCE_DAYS_LIMIT = 3660, BATCH_LIMIT = 50000 };

extern const Type clock_type, advance_type;

void serve_input(Request *request);
void serve_batch(Request *request);
void serve_advance(Request *request);
void serve_clock(Request *request);
