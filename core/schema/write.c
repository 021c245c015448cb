/* From described structs to JSON text. */
#include "core/base/format.h"
#include "core/schema/bits.h"
#include "core/schema/large_map.h"
#include "core/schema/names.h"

static Writer *put_entry_key(Writer *out, const Field *key, const void *entry)
{
    switch (key->kind) {
    case KIND_PERSON:
        return put_person_key(out, *(const PersonId *)entry);
    case KIND_DEF:
        return put_sym_key(out, (*(const Def *const *)entry)->id);
    case KIND_ENUM:
        return put_key(out, key->words[*(const int32_t *)entry]);
    default:
        return put_sym_key(out, *(const Sym *)entry);
    }
}

void put_entry_value(Writer *out, const Type *entry, const void *base)
{
    Type rest = entry_value_type(entry);
    if (rest.count == 1)
        put_member(out, rest.fields, base);
    else
        put_struct(out, &rest, base);
}

static void put_map(Writer *out, const Type *entry, const Vec *pages, size_t page_count)
{
    put_object(out);
    for (size_t page = 0; page < page_count; page++) {
        for (size_t i = 0; i < pages[page].count; i++) {
            const char *base = pages[page].at + i * entry->size;
            put_entry_value(put_entry_key(out, entry->fields, base), entry, base);
        }
    }
    put_object_end(out);
}

static void put_items(Writer *out, const Field *item, const char *items, size_t count)
{
    put_array(out);
    for (size_t i = 0; i < count; i++)
        put_field(out, item, items + i * item->size);
    put_array_end(out);
}

static void put_range(Writer *out, const Range *range)
{
    if (range->lo == range->hi) {
        put_real(out, range->lo);
        return;
    }
    put_array(out);
    put_real(out, range->lo);
    put_real(out, range->hi);
    put_array_end(out);
}

static void put_word(Writer *out, const char *word)
{
    put_text(out, *word ? word : NULL);
}

void put_field(Writer *out, const Field *field, const void *value)
{
    switch (field->kind) {
    case KIND_BOOL:
        put_bool(out, *(const bool *)value);
        break;
    case KIND_INT:
        put_int(out, *(const int32_t *)value);
        break;
    case KIND_LONG:
        put_int(out, *(const int64_t *)value);
        break;
    case KIND_HEX:
        put_hex(out, *(const uint64_t *)value);
        break;
    case KIND_REAL:
        put_real(out, *(const double *)value);
        break;
    case KIND_FIXED:
        put_fixed(out, *(const Fixed *)value);
        break;
    case KIND_SMALL:
        put_fixed(out, *(const Small *)value);
        break;
    case KIND_RANGE:
        put_range(out, value);
        break;
    case KIND_ENUM:
        put_word(out, field->words[*(const int32_t *)value]);
        break;
    case KIND_TEXT:
    case KIND_ID:
        put_sym(out, *(const Sym *)value);
        break;
    case KIND_VALUE:
        put_value(out, *(const Value *)value);
        break;
    case KIND_JSON:
        put_json(out, *(json_t *const *)value);
        break;
    case KIND_PERSON:
        put_person(out, *(const PersonId *)value);
        break;
    case KIND_DEF:
        put_def(out, *(const void *const *)value);
        break;
    case KIND_STRUCT:
        put_struct(out, field->type, value);
        break;
    case KIND_ARRAY:
        put_items(out, field->item, value, field->size / field->item->size);
        break;
    case KIND_LIST:
        put_items(out, field->item, ((const Vec *)value)->at, ((const Vec *)value)->count);
        break;
    case KIND_MAP:
        put_map(out, field->type, value, 1);
        break;
    case KIND_LARGE_MAP:
        put_map(out, field->type, ((const MapPages *)value)->at, ((const MapPages *)value)->count);
        break;
    case KIND_CUSTOM:
        if (field_is_empty(field, value))
            put_null(out);
        else
            field->codec->write(out, field, value);
        break;
    }
}

void put_member(Writer *out, const Field *field, const void *base)
{
    if (field->bits) {
        Widened whole = bits_get(out->names, field, base);
        put_field(out, field, &whole);
    } else if (field->given && member_is_empty(field, base)) {
        put_null(out);
    } else {
        put_field(out, field, (const char *)base + field->offset);
    }
}

static inline bool left_out(const Type *type, const Field *field, const void *base)
{
    return (type->sparse || field->flags & SPARSE) && member_is_empty(field, base);
}

static inline char *format_plain(char *at, Sym text)
{
    return text && text->plain ? format_sym(at, text) : NULL;
}

/* The commonest values, which need no more room than is promised. NULL for any other. */
static inline char *format_field(Writer *out, char *at, const Field *field, const void *value)
{
    switch (field->kind) {
    case KIND_BOOL:
        memcpy(at, *(const bool *)value ? "true " : "false", 5);
        return at + 5 - *(const bool *)value;
    case KIND_INT:
        return format_int(at, *(const int32_t *)value);
    case KIND_FIXED:
        return format_fixed(at, *(const Fixed *)value);
    case KIND_SMALL:
        return format_fixed(at, *(const Small *)value);
    case KIND_TEXT:
    case KIND_ID:
        return format_plain(at, *(const Sym *)value);
    case KIND_PERSON:
        return format_plain(at, person_written(out, *(const PersonId *)value));
    case KIND_DEF:
        return *(const Def *const *)value ? format_plain(at, (*(const Def *const *)value)->id)
                                          : NULL;
    default:
        return NULL;
    }
}

static inline void put_keyed_member(Writer *out, const Field *field, const void *base)
{
    char *at = format_padded(writer_begin_value(out, WRITER_PROMISE - 1), field->key,
                             field->name_size + 3);
    char *end = field->given || field->bits
                    ? NULL
                    : format_field(out, at, field, (const char *)base + field->offset);
    writer_end_at(out, end ? end : at);
    if (!end) {
        out->comma = false;
        put_member(out, field, base);
    }
}

void put_members(Writer *out, const Type *type, const void *value)
{
    for (uint32_t i = 0; i < type->count; i++) {
        const Field *field = &type->fields[i];
        if (!left_out(type, field, value) && !(field->flags & out->withheld))
            put_keyed_member(out, field, value);
    }
}

static void put_tuple(Writer *out, const Type *type, const void *value)
{
    uint32_t count = type->count;
    while (count && left_out(type, &type->fields[count - 1], value))
        count--;
    put_array(out);
    for (uint32_t i = 0; i < count; i++)
        put_member(out, &type->fields[i], value);
    put_array_end(out);
}

void put_struct(Writer *out, const Type *type, const void *value)
{
    if (type->tuple) {
        put_tuple(out, type, value);
        return;
    }
    put_object(out);
    put_members(out, type, value);
    put_object_end(out);
}
