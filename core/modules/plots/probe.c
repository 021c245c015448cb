/* Reading one value from an event's struct, by its field table. */
#include "core/modules/plots/definitions.h"
#include <stdlib.h>
#include <string.h>

static bool is_text(const Field *field)
{
    return field->kind == KIND_TEXT || field->kind == KIND_ID;
}

/* The field that the value is read by; NULL where the probe asks for a part that it cannot have. */
static const Field *innermost(const Probe *probe)
{
    const Field *field = probe->field;
    if (!probe->inner || field->kind == KIND_JSON || field->kind == KIND_CUSTOM)
        return field;
    switch (field->kind) {
    case KIND_LIST:
        return probe->inner->text[strspn(probe->inner->text, "0123456789")] ? NULL : field->item;
    case KIND_MAP:
        return field->type->count == 2 && is_text(field->type->fields) ? &field->type->fields[1]
                                                                       : NULL;
    case KIND_STRUCT:
        return type_field(field->type, probe->inner->text);
    default:
        return NULL;
    }
}

bool probe_bind(const World *world, const EventType *type, Sym key, Probe *probe)
{
    const char *dot = strchr(key->text, '.');
    Sym name = dot ? sym_format(world, "%.*s", (int)(dot - key->text), key->text) : key;
    *probe = (Probe){key, type_field(type->data, name->text), dot ? sym(world, dot + 1) : NULL,
                     dot ? (uint32_t)strtoul(dot + 1, NULL, 10) : 0};
    return probe->field && innermost(probe);
}

bool probe_may_name_person(const Probe *probe)
{
    FieldKind kind = innermost(probe)->kind;
    return kind == KIND_PERSON || kind == KIND_CUSTOM || kind == KIND_JSON || kind == KIND_VALUE;
}

static Value json_value(const World *world, const json_t *json, Sym inner)
{
    if (inner)
        json = json_object_get(json, inner->text);
    if (json_is_string(json))
        return value_text(sym(world, json_string_value(json)));
    if (json_is_number(json))
        return value_stored(value_number(json_number_value(json)));
    return json_is_boolean(json) ? value_bool(json_is_true(json)) : value_null();
}

/* Only its codec knows such a value, so it is read as it is written. */
static Value custom_value(const World *world, const Field *field, const void *at, Sym inner)
{
    Writer out = {.names = names_of(world)};
    put_field(&out, field, at);
    Value value;
    if (!inner && *out.at == '"' && !memchr(out.at, '\\', out.size)) {
        value = value_text(symbols_intern(names_of(world)->symbols, out.at + 1, out.size - 2));
    } else {
        json_t *json = json_loadb(out.at, out.size, JSON_DECODE_ANY, NULL);
        value = json_value(world, json, inner);
        json_decref(json);
    }
    writer_free(&out);
    return value;
}

/* A list or a map reads as its length. */
static Value member_value(const World *world, const Field *field, const void *base, Sym inner)
{
    const void *at = (const char *)base + field->offset;
    if (field->given && member_is_empty(field, base))
        return value_null();
    switch (field->kind) {
    case KIND_BOOL:
        return value_bool(*(const bool *)at);
    case KIND_INT:
        return value_number(*(const int32_t *)at);
    case KIND_LONG:
        return value_number((double)*(const int64_t *)at);
    case KIND_REAL:
        return value_stored(value_number(*(const double *)at));
    case KIND_FIXED:
        return value_number(real(*(const Fixed *)at));
    case KIND_SMALL:
        return value_number(real(*(const Small *)at));
    case KIND_ENUM: {
        const char *word = field->words[*(const int32_t *)at];
        return value_text(*word ? sym(world, word) : NULL);
    }
    case KIND_TEXT:
    case KIND_ID:
        return value_text(*(const Sym *)at);
    case KIND_VALUE:
        return *(const Value *)at;
    case KIND_PERSON:
        return value_text(identity(world, *(const PersonId *)at)->key);
    case KIND_DEF:
        return value_text(*(const Def *const *)at ? (*(const Def *const *)at)->id : NULL);
    case KIND_JSON:
        return json_value(world, *(json_t *const *)at, inner);
    case KIND_LIST:
    case KIND_MAP:
        return value_number(((const Vec *)at)->count);
    default:
        return custom_value(world, field, at, inner);
    }
}

Value probe_read(const World *world, const Probe *probe, const void *data)
{
    const Field *field = probe->field, *inner = innermost(probe);
    if (inner == field)
        return member_value(world, field, data, probe->inner);
    const void *base = (const char *)data + field->offset;
    const Vec *items = base;
    if (field->kind == KIND_LIST)
        base = probe->index < items->count ? items->at + (size_t)probe->index * inner->size : NULL;
    else if (field->kind == KIND_MAP)
        base = map_find_sym(items, field->type->size, probe->inner);
    return base ? member_value(world, inner, base, NULL) : value_null();
}

Sym probe_read_text(const World *world, const Probe *probe, const void *data)
{
    const Field *field = probe->field;
    const void *at = (const char *)data + field->offset;
    if (!field->given && is_text(field))
        return *(const Sym *)at;
    if (!field->given && field->kind == KIND_DEF)
        return *(const Def *const *)at ? (*(const Def *const *)at)->id : NULL;
    Value value = probe_read(world, probe, data);
    return value.kind == VALUE_TEXT ? value.text : NULL;
}
