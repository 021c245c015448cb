#include "core/schema/scalar.h"
#include "core/base/json.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static Range bounds_of(const Reader *reader, const Field *field)
{
    double widest = field->kind == KIND_LONG ? 0x1p53 : field->kind == KIND_SMALL ? 2147 : 1e9;
    if (reader->state && field->kind == KIND_INT)
        return (Range){INT32_MIN, INT32_MAX};
    if (reader->state || field->min >= field->max)
        return (Range){-widest, widest};
    return (Range){greater(field->min, -widest), lesser(field->max, widest)};
}

static bool read_bounded(Reader *reader, const Field *field, const json_t *json, double *number,
                         const Path *at)
{
    bool whole = field->kind == KIND_INT || field->kind == KIND_LONG;
    if (!json_is_number(json))
        return refuse_type(reader, json, whole ? "a whole number" : "a number", at);
    *number = json_number_value(json);
    Range bounds = bounds_of(reader, field);
    if (*number < bounds.lo || *number > bounds.hi)
        return refuse(reader->errors, at, "must be from %.16g to %.16g, not %.15g", bounds.lo,
                      bounds.hi, *number);
    if (whole && *number != floor(*number))
        return refuse(reader->errors, at, "must be a whole number, not %.15g", *number);
    return true;
}

static bool read_number(Reader *reader, const Field *field, const json_t *json, void *value,
                        const Path *at)
{
    double number = 0;
    if (!read_bounded(reader, field, json, &number, at))
        return false;
    if (field->kind == KIND_INT)
        *(int32_t *)value = (int32_t)number;
    else if (field->kind == KIND_LONG)
        *(int64_t *)value = (int64_t)number;
    else if (field->kind == KIND_FIXED)
        *(Fixed *)value = fixed(number);
    else if (field->kind == KIND_SMALL)
        *(Small *)value = (Small)fixed(number);
    else
        *(double *)value = real(fixed(number));
    return true;
}

static bool read_range(Reader *reader, const Field *field, const json_t *json, Range *range,
                       const Path *at)
{
    if (json_is_number(json)) {
        bool read = read_number(reader, field, json, &range->lo, at);
        range->hi = range->lo;
        return read;
    }
    if (json_array_size(json) != 2)
        return refuse(reader->errors, at, "must be a number, or two as [least, most]");
    bool read = read_number(reader, field, json_array_get(json, 0), &range->lo, PATH_INDEX(at, 0));
    read &= read_number(reader, field, json_array_get(json, 1), &range->hi, PATH_INDEX(at, 1));
    if (read && range->lo > range->hi)
        return refuse(reader->errors, at, "must have its least first: [%.15g, %.15g]", range->hi,
                      range->lo);
    return read;
}

static bool read_value(Reader *reader, const Field *field, const json_t *json, Value *value,
                       const Path *at)
{
    if (json_is_string(json)) {
        *value = value_text(sym(reader->world, json_string_value(json)));
    } else if (json_is_boolean(json)) {
        *value = value_bool(json_is_true(json));
    } else if (json_is_number(json)) {
        *value = value_number(0);
        return read_number(reader, field, json, &value->number, at);
    } else if (!json_is_null(json)) {
        return refuse_type(reader, json, "a string, a number, true, false or null", at);
    }
    return true;
}

static bool read_hex(Reader *reader, const char *text, uint64_t *bits, const Path *at)
{
    if (strlen(text) != 16 || strspn(text, "0123456789abcdef") != 16)
        return refuse(reader->errors, at, "must be sixteen hex digits");
    *bits = strtoull(text, NULL, 16);
    return true;
}

bool read_named(Reader *reader, const Field *field, const char *text, void *value, const Path *at)
{
    if (field->kind == KIND_HEX)
        return read_hex(reader, text, value, at);
    if (field->kind == KIND_ENUM) {
        int word = resolve_word(reader, field->words, text, at);
        *(int32_t *)value = word < 0 ? 0 : word;
        return word >= 0;
    }
    Sym id = sym(reader->world, text);
    if (field->kind == KIND_PERSON) {
        *(PersonId *)value = resolve_person(reader, id, field->flags & GONE_TOO, at);
        return *(PersonId *)value;
    }
    if (field->kind == KIND_DEF) {
        *(void **)value = resolve_def(reader, field->table, id, at);
        return *(void **)value;
    }
    *(Sym *)value = id;
    if (field->kind == KIND_ID && !reader->state && !is_id(id->text, id->size))
        return refuse(reader->errors, at,
                      "\"%.130s\" is not an id: that is 1 to 128 bytes without spaces, control "
                      "characters or any of < > = ! + * : / | \" [ ]",
                      text);
    return true;
}

bool read_scalar(Reader *reader, const Field *field, const json_t *json, void *value,
                 const Path *at)
{
    switch (field->kind) {
    case KIND_BOOL:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json) || refuse_type(reader, json, "true or false", at);
    case KIND_INT:
    case KIND_LONG:
    case KIND_REAL:
    case KIND_FIXED:
    case KIND_SMALL:
        return read_number(reader, field, json, value, at);
    case KIND_RANGE:
        return read_range(reader, field, json, value, at);
    case KIND_VALUE:
        return read_value(reader, field, json, value, at);
    case KIND_JSON:
        *(json_t **)value = reader->state && json_is_null(json) ? NULL : json_sorted(json);
        return true;
    default:
        if (!json_is_string(json))
            return refuse_type(reader, json, "a string", at);
        return read_named(reader, field, json_string_value(json), value, at);
    }
}
