/* Answers, against what the OpenAPI document `api` says of them. */
#pragma once
#include "core/kernel/module.h"

/* `path` is beneath a world's own. */
json_t *answer_schema(const json_t *api, const char *verb, const char *path);
json_t *result_schema(const json_t *api, const Method *method);
json_t *arguments_schema(const json_t *api, const Method *input);
/* Of its `data`. */
json_t *event_schema(const json_t *api, const char *type);

/* Where and how `value` departs from `schema`, or NULL if it fits. Stricter than JSON Schema: an
 * object has no keys but those described. */
const char *misfit(const json_t *api, json_t *schema, json_t *value);
