#include "core/schema/validate.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/schema/bits.h"
#include "core/schema/large_map.h"
#include <stdlib.h>
#include <string.h>

static bool validate_living(Reader *reader, PersonId person, const Path *at)
{
    return !person || person_lives(reader->world, person) ||
           refuse(reader->errors, at, "must not name \"%s\", who is gone for good",
                  identity(reader->world, person)->key->text);
}

static double number_of(const Field *field, const void *value)
{
    switch (field->kind) {
    case KIND_INT:
        return *(const int32_t *)value;
    case KIND_LONG:
        return (double)*(const int64_t *)value;
    case KIND_SMALL:
        return real(*(const Small *)value);
    default:
        return real(*(const Fixed *)value);
    }
}

static bool validate_number(Reader *reader, const Field *field, const void *value, const Path *at)
{
    double number = number_of(field, value);
    if (field->flags & BOUNDED && (number < field->min || number > field->max))
        return refuse(reader->errors, at, "must be from %.16g to %.16g, not %.15g", field->min,
                      field->max, number);
    if (field->flags & PAST && number > real(reader->now))
        return refuse(reader->errors, at, "must not be in the future");
    return true;
}

static int by_bits(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

/* The items are numbers or pointers, so equal items have equal bytes. */
static bool repeats_an_item(const Field *item, const Vec *list)
{
    uint64_t *sorted = mem_new(list->count * sizeof *sorted);
    for (size_t i = 0; i < list->count; i++)
        memcpy(&sorted[i], list->at + i * item->size, item->size);
    stable_sort(sorted, list->count, sizeof *sorted, by_bits);
    bool repeats = false;
    for (size_t i = 1; i < list->count; i++)
        repeats |= sorted[i] == sorted[i - 1];
    free(sorted);
    return repeats;
}

bool validate_count(Reader *reader, const Field *field, const Vec *items, const Path *at)
{
    if (field->cap && items->count > field->cap)
        return refuse(reader->errors, at, "must hold at most %u, not %u", field->cap, items->count);
    if (field->flags & DISTINCT && items->count > 1 && repeats_an_item(field->item, items))
        return refuse(reader->errors, at, "must not hold anything twice");
    return true;
}

static bool validate_items(Reader *reader, const Field *list, const char *items, size_t count,
                           const Path *at)
{
    Field item = *list->item;
    item.flags |= list->flags & LIVING;
    for (size_t i = 0; i < count; i++)
        if (!validate_field(reader, &item, items + i * item.size, PATH_INDEX(at, i)))
            return false;
    return true;
}

bool validate_entry(Reader *reader, const Field *map, const void *entry, const Path *at)
{
    const Field *key = map->type->fields;
    if (key->kind == KIND_PERSON && (map->flags | key->flags) & LIVING &&
        !validate_living(reader, *(const PersonId *)entry, at))
        return false;
    Type rest = entry_value_type(map->type);
    return rest.count == 1 ? validate_member(reader, rest.fields, entry, at)
                           : validate_struct(reader, &rest, entry, at);
}

static const char *key_text(const Reader *reader, const Field *key, const void *entry)
{
    switch (key->kind) {
    case KIND_PERSON:
        return identity(reader->world, *(const PersonId *)entry)->key->text;
    case KIND_DEF:
        return (*(const Def *const *)entry)->id->text;
    case KIND_ENUM:
        return key->words[*(const int32_t *)entry];
    default:
        return (*(const Sym *)entry)->text;
    }
}

static bool validate_entries(Reader *reader, const Field *field, const Vec *map, const Path *at)
{
    for (size_t i = 0; i < map->count; i++) {
        const char *entry = map->at + i * field->type->size;
        if (!validate_entry(reader, field, entry,
                            PATH_KEY(at, key_text(reader, field->type->fields, entry))))
            return false;
    }
    return true;
}

bool validate_field(Reader *reader, const Field *field, const void *value, const Path *at)
{
    const Vec *vec = value;
    if (field->flags & NOT_EMPTY && field_is_empty(field, value))
        return refuse(reader->errors, at, "must be given, and not empty");
    switch (field->kind) {
    case KIND_INT:
    case KIND_LONG:
    case KIND_FIXED:
    case KIND_SMALL:
        return !(field->flags & (BOUNDED | PAST)) || validate_number(reader, field, value, at);
    case KIND_PERSON:
        return !(field->flags & LIVING) || validate_living(reader, *(const PersonId *)value, at);
    case KIND_STRUCT:
        return validate_struct(reader, field->type, value, at);
    case KIND_ARRAY:
        return validate_items(reader, field, value, field->size / field->item->size, at);
    case KIND_LIST:
        return validate_count(reader, field, vec, at) &&
               validate_items(reader, field, vec->at, vec->count, at);
    case KIND_MAP:
        return validate_count(reader, field, vec, at) && validate_entries(reader, field, vec, at);
    case KIND_LARGE_MAP:
        EACH (const Vec, page, *(const MapPages *)value)
            if (!validate_entries(reader, field, page, at))
                return false;
        return true;
    default:
        return true;
    }
}

bool validate_member(Reader *reader, const Field *field, const void *base, const Path *at)
{
    if (field->bits) {
        Widened whole = bits_get(names_of(reader->world), field, base);
        return validate_field(reader, field, &whole, at);
    }
    return (field->given && member_is_empty(field, base)) ||
           validate_field(reader, field, (const char *)base + field->offset, at);
}

bool validate_struct(Reader *reader, const Type *type, const void *value, const Path *at)
{
    for (uint32_t i = 0; i < type->count; i++) {
        const Field *field = &type->fields[i];
        if (!validate_member(reader, field, value,
                             type->tuple ? PATH_INDEX(at, i) : PATH_KEY(at, field->name)))
            return false;
    }
    return true;
}
