/* Holds restored state to what its tables say: NOT_EMPTY, LIVING, BOUNDED, DISTINCT, PAST and
 * `cap`. It walks values after they are read, because a saved game leaves out what is empty. A
 * field with GIVEN is checked only when it has a value. It does not see inside a codec's value,
 * so the module calls it on any described struct there. Each function stops at its first error. */
#pragma once
#include "core/schema/read.h"

bool validate_struct(Reader *reader, const Type *type, const void *value, const Path *at);
bool validate_field(Reader *reader, const Field *field, const void *value, const Path *at);
/* One field of the struct at `base`. */
bool validate_member(Reader *reader, const Field *field, const void *base, const Path *at);
/* One entry of a map. `at` points at the entry. */
bool validate_entry(Reader *reader, const Field *map, const void *entry, const Path *at);
/* What the flags say of a list or map as a whole, without looking inside its items. */
bool validate_count(Reader *reader, const Field *field, const Vec *items, const Path *at);
