/* The state, the saved game and the log. Each is streamed a piece at a time, and the next piece is
 * made only when the client has taken the last. */
#pragma once
#include "api/http/request.h"

#define LOG_TYPE "application/x-ndjson"

void serve_state(Request *request);
void serve_save(Request *request);
void serve_log(Request *request);
