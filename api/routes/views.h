/* Views and looks. Each URL is rendered once per change of the world, however many ask: those who
 * come meanwhile wait for the same rendering, and those who come later are answered from the cache
 * without troubling the world's thread. */
#pragma once
#include "api/http/request.h"
#include "api/http/world_handle.h"

void serve_view(Request *request);
void serve_look(Request *request);

typedef struct Cache Cache;

Cache *cache_new(Api *api);
void cache_free(Cache *cache);
/* Drops what nobody has asked for since the last call. */
void cache_tidy(WorldHandle *handle);
