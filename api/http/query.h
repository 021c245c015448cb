/* From the text of a URL to arguments. Everything in a URL is text, so the field that an argument
 * is for decides whether "7" is a number or an id. */
#pragma once
#include "core/base/path_match.h"
#include "core/base/symbol.h"
#include "core/schema/type.h"

/* Adds one argument for a struct of `type`, which may be NULL. A value that does not fit its field
 * is added as text, so that read_struct refuses it with its usual message. */
bool query_add(json_t *args, const Type *type, const char *key, const char *text, Errors *errors);

/* Calls read_struct without a world, so the type must name no person or definition. Its text
 * is interned in `symbols`, which the caller frees; NULL will do for a type without text. */
bool read_without_world(const Type *type, json_t *json, void *value, Symbols *symbols,
                        Errors *errors);

/* A type with no fields. */
extern const Type nothing_type;
