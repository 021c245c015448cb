#include "core/base/json.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

JsonText json_text_of(const char *text, size_t size)
{
    size_t bom = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (JsonText){size ? text + bom : "", size - bom};
}

json_t *json_parse(const char *text, size_t size, int depth, Errors *errors)
{
    JsonText whole = json_text_of(text, size);
    /* jansson lets a NUL byte pass after a number. */
    if (memchr(whole.at, '\0', whole.size)) {
        refuse_as(errors, ERROR_SYNTAX, NULL, "not JSON: it holds NUL bytes; save it as UTF-8");
        return NULL;
    }
    if (whole.size > (size_t)depth && json_text_shape(whole, "").depth > (size_t)depth) {
        refuse(errors, NULL, "nested more than %d deep", depth);
        return NULL;
    }
    json_error_t error;
    json_t *json =
        json_loadb(whole.at, whole.size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (!json)
        refuse_as(errors, ERROR_SYNTAX, NULL, "not JSON: line %d, column %d: %s%s", error.line,
                  error.column, error.text,
                  json_error_code(&error) == json_error_invalid_utf8 ? "; save it as UTF-8" : "");
    return json;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const JsonMember *)a)->key, ((const JsonMember *)b)->key);
}

JsonMembers json_members_sorted(const json_t *object)
{
    JsonMembers members = {0};
    vec_reserve(&members, (uint32_t)json_object_size(object));
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        vec_push(&members, (JsonMember){key, value});
    if (members.count > 1)
        stable_sort(members.at, members.count, sizeof *members.at, by_key);
    return members;
}

json_t *json_object_at(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    json_t *found = json_object_get(object, key);
    return json_is_object(found) ? found : NULL;
}

json_t *json_sorted(const json_t *json)
{
    if (json_is_array(json)) {
        json_t *copy = json_array();
        for (size_t i = 0; i < json_array_size(json); i++)
            json_array_append_new(copy, json_sorted(json_array_get(json, i)));
        return copy;
    }
    if (!json_is_object(json))
        return json_deep_copy(json);
    json_t *copy = json_object();
    JsonMembers members = json_members_sorted(json);
    EACH (const JsonMember, member, members)
        json_object_set_new_nocheck(copy, member->key, json_sorted(member->value));
    vec_free(&members);
    return copy;
}

static const char *past_blanks(const char *at, const char *end)
{
    while (at < end && (unsigned char)*at <= ' ')
        at++;
    return at;
}

/* From a string's opening quote to its closing one, or to the end. */
static const char *closing_quote(const char *at, const char *end)
{
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1)))) {
        const char *escapes = at;
        while (escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0)
            return at;
    }
    return end;
}

/* To the comma, colon or closing bracket that follows a value. */
static const char *past_value(const char *at, const char *end)
{
    for (size_t depth = 0; at < end; at++) {
        if (*at == '"') {
            at = closing_quote(at, end);
            if (at == end)
                break;
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if (*at == '}' || *at == ']') {
            if (depth-- == 0)
                break;
        } else if (depth == 0 && (*at == ',' || *at == ':')) {
            break;
        }
    }
    return at;
}

static JsonText trimmed(const char *at, const char *end)
{
    at = past_blanks(at, end);
    while (end > at && (unsigned char)end[-1] <= ' ')
        end--;
    return (JsonText){at, (size_t)(end - at)};
}

bool json_text_next(JsonText *object, JsonText *key, JsonText *value)
{
    if (!object->at)
        return false;
    const char *end = object->at + object->size, *at = past_blanks(object->at, end);
    if (at == end || (*at != '{' && *at != ','))
        return false;
    const char *colon = past_value(at + 1, end);
    if (colon == end || *colon != ':')
        return false;
    const char *after = past_value(colon + 1, end);
    *key = trimmed(at + 1, colon);
    *value = trimmed(colon + 1, after);
    *object = (JsonText){after, (size_t)(end - after)};
    return true;
}

bool json_text_next_item(JsonText *list, JsonText *item)
{
    if (!list->size || (*list->at != '[' && *list->at != ','))
        return false;
    const char *end = list->at + list->size, *after = past_value(list->at + 1, end);
    *item = trimmed(list->at + 1, after);
    *list = (JsonText){after, (size_t)(end - after)};
    return true;
}

bool json_text_is(JsonText key, const char *name)
{
    size_t size = strlen(name);
    return key.size == size + 2 && memcmp(key.at + 1, name, size) == 0;
}

JsonText json_text_get(JsonText object, const char *name)
{
    JsonText key, value;
    while (json_text_next(&object, &key, &value))
        if (json_text_is(key, name))
            return value;
    return (JsonText){0};
}

JsonShape json_text_shape(JsonText text, const char *name)
{
    JsonShape shape = {0};
    size_t depth = 0;
    bool counting = false;
    for (const char *at = text.at, *end = at ? at + text.size : at; at < end; at++) {
        if (*at == '"') {
            const char *opening = at;
            if ((at = closing_quote(at, end)) == end)
                break;
            if (depth == 1)
                counting = json_text_is((JsonText){opening, (size_t)(at + 1 - opening)}, name);
        } else if (*at == ',') {
            /* The first comma means two items. A single item is not counted, since no limit is that
             * low. */
            shape.items += counting && depth == 2 ? 1 + !shape.items : 0;
        } else if (*at == '{' || *at == '[') {
            shape.depth += ++depth > shape.depth;
        } else if (*at == '}' || *at == ']') {
            depth -= depth > 0;
        }
    }
    return shape;
}

json_t *number_json(double number)
{
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

char *json_text(const json_t *json)
{
    Writer out = {0};
    put_json(&out, json);
    char *text = mem_text(writer_text(&out));
    writer_free(&out);
    return text;
}
