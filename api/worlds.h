/* The set of worlds. */
#pragma once
#include "api/request.h"

void serve_world_list(Request *request);
void serve_summary(Request *request);
void serve_world_creation(Request *request);
void serve_world_deletion(Request *request);
