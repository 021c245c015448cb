/* Checks an id for a request that never otherwise meets the world, so that a mistyped one is
 * refused instead of matching nothing. The world is asked once about each. */
#pragma once
#include "api/http/request.h"

/* Calls `then`, now or later, if `id` is NULL or names someone who is or was in the world.
 * Otherwise it refuses the argument `key`, a text that outlives the request. */
void require_person(Request *request, const char *key, Sym id, void (*then)(Request *request));
