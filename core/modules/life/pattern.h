/* A pattern is part of a person's definition, in which any value may be an expression. It is
 * checked at load as far as it can be, and filled in for each person who takes it on. */
#pragma once
#include "core/lang/lang.h"

typedef struct {
    json_t *json;            /* NULL if it was not given. */
    VEC(const Expr *) holes; /* In the order that they stand in `json`. */
} DefPattern;

extern const Codec pattern_codec, template_codec;
/* One value, which once filled in is read as the given item: PATTERN(Job, JOB). */
#define PATTERN(T, ...) KIND_CUSTOM, .codec = &pattern_codec, .item = ITEM(T, __VA_ARGS__)
/* Any keys of a person's definition. */
#define TEMPLATE KIND_CUSTOM, .codec = &template_codec

/* A new tree, with each expression replaced by its value. */
json_t *pattern_fill(const DefPattern *pattern, const Ctx *ctx);

/* Refuses the keys that a birth settles itself, and those that no newborn may have. */
bool check_child_keys(const json_t *def, const Path *at, Errors *errors);
