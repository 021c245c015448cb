/* Finds SECRET fields in an answer, by the field tables alone. */
#pragma once
#include "core/kernel/world.h"

typedef VEC(const Type *) Types;

/* Every type with a SECRET field that any module's state, events or answers use. The caller frees
 * the list. */
Types types_with_secrets(void);
/* The first SECRET field of those types that stands anywhere in `json`, or NULL. JSON does not name
 * its types, so an object counts as a type's if it has all the keys that the type always writes. */
const Field *secret_in(const Types *types, const json_t *json);
