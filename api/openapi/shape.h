/* JSON Schema from an Outline's sketch. Each gives a new reference. */
#pragma once
#include "api/openapi/schema.h"
#include "core/kernel/module.h"

/* JSON that is written with single quotes. */
json_t *parse_quoted(const char *text);

json_t *schema_of_shape(Schemas *schemas, const Outline *shape);
/* A person's row of the state, as `get` gives it. */
json_t *schema_of_person_row(Schemas *schemas);
/* All the modules' parts of a person's sheet. */
json_t *schema_of_sheet(Schemas *schemas);
