/* The set of worlds. */
#pragma once
#include "api/http/request.h"

extern const Type world_list_type, creation_type;

void serve_world_list(Request *request);
void serve_summary(Request *request);
void serve_world_creation(Request *request);
void serve_world_deletion(Request *request);
