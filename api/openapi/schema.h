/* JSON Schema (2020-12) from the field tables. It covers shapes and bounds; whether an id is known
 * or an expression is sound, only loading can tell. */
#pragma once
#include "core/base/index.h"
#include "core/schema/type.h"

/* A request's schema forbids unknown keys. An answer's allows them, since answers may grow. */
typedef enum { SCHEMA_SENT, SCHEMA_RECEIVED } Direction;

/* The named schemas of one document. */
typedef struct {
    json_t *named;
    const char *prefix; /* Of a $ref to one: "#/$defs/". */
    Index names[2];     /* By Direction: from a Type or Codec to its $ref, which `refs` owns. */
    json_t *refs;
} Schemas;

Schemas schemas_new(const char *prefix);
/* Frees the rest, and returns `named` to the caller. */
json_t *schemas_finish(Schemas *schemas);

/* These give new references. */
json_t *schema_ref(const Schemas *schemas, const char *name);
json_t *schema_of_field(Schemas *schemas, const Field *field, Direction direction);
/* `type` may be NULL, for an empty object. */
json_t *schema_of_type(Schemas *schemas, const Type *type, Direction direction);
json_t *schema_of_world_file(Schemas *schemas);

json_t *world_schema_document(void);
