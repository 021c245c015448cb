/* A new world from a moment of another. */
#pragma once
#include "api/http/request.h"

extern const Type fork_type;

void serve_fork(Request *request);
