/* Requests that change a world: inputs, advances and the clock. */
#pragma once
#include "api/http/arguments.h"
#include "api/http/request.h"

enum { BATCH_LIMIT = 50000 };

void serve_input(Request *request);
void serve_batch(Request *request);
void serve_advance(Request *request);
void serve_clock(Request *request);
