/* Reading JSON text. */
#pragma once
#include "core/base/errors.h"
#include <jansson.h>

enum { JSON_DEPTH_LIMIT = 64 };

/* Any JSON value, after an optional UTF-8 BOM. NULL, with an ERROR_SYNTAX that names the line and
 * column, for bad JSON or a repeated key. Nesting past `depth` is ERROR_INVALID. What we wrote
 * ourselves wraps users' values, and so needs a few levels over JSON_DEPTH_LIMIT. */
json_t *json_parse(const char *text, size_t size, int depth, Errors *errors);

typedef struct {
    const char *key;
    json_t *value;
} JsonMember;
typedef VEC(JsonMember) JsonMembers;

/* In byte order of their keys. The caller frees the vector. */
JsonMembers json_members_sorted(const json_t *object);

/* The object under this key, added if the key is absent. NULL if it holds something else. */
json_t *json_object_at(json_t *object, const char *key);

/* An integer if the number is whole, so that it is written without ".0". */
json_t *number_json(double number);

/* As put_json writes it. The caller frees it. */
char *json_text(const json_t *json);

/* A deep copy with every object's keys in byte order. */
json_t *json_sorted(const json_t *json);

/* Unparsed JSON text, for reading a document too large to hold as a tree one piece at a time. */
typedef struct {
    const char *at;
    size_t size;
} JsonText;

/* The text of a whole document, after an optional UTF-8 BOM. */
JsonText json_text_of(const char *text, size_t size);
/* Takes the next member off the text of an object; `key` keeps its quotes. False at the end, or
 * where the text is not an object. It finds the pieces, and leaves checking them to json_parse. */
bool json_text_next(JsonText *object, JsonText *key, JsonText *value);
/* The same for a list that has no blank before it. An empty list gives one empty item. */
bool json_text_next_item(JsonText *list, JsonText *item);
/* The member with this plain key. Its `at` is NULL if there is none. */
JsonText json_text_get(JsonText object, const char *name);
bool json_text_is(JsonText key, const char *name);

typedef struct {
    size_t depth;
    size_t items; /* How many the named member of the outermost object holds; 0 for one or none. */
} JsonShape;

/* Measures a document in one pass without building it, so that one that is too large can be refused
 * before it is parsed. */
JsonShape json_text_shape(JsonText text, const char *name);
