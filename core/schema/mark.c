/* Marking the text that a described value refers to. Each block of memory is scanned whole, which
 * covers the caches inside it too; the tables only say which other blocks it owns. */
#include "core/schema/bits.h"
#include "core/schema/large_map.h"

static void mark_owned(const Marker *marker, const Field *field, const void *value);

static void mark_bits(const Marker *marker, const Field *field, const char *row)
{
    if (field->kind != KIND_TEXT && field->kind != KIND_VALUE)
        return;
    Widened whole = bits_get(&(Names){(Symbols *)marker->symbols}, field, row);
    mark_bytes(marker, &whole, sizeof whole);
}

static void mark_members(const Marker *marker, const Type *type, const char *value)
{
    for (const Field *field = type->fields; field && field < type->fields + type->count; field++)
        if (field->bits)
            mark_bits(marker, field, value);
        else
            mark_owned(marker, field, value + field->offset);
}

static void mark_items(const Marker *marker, const Field *item, const char *items, size_t count)
{
    mark_bytes(marker, items, count * item->size);
    for (size_t i = 0; i < count; i++)
        mark_owned(marker, item, items + i * item->size);
}

static void mark_entries(const Marker *marker, const Type *entry, const Vec *map)
{
    for (size_t i = 0; i < map->count; i++)
        struct_mark(marker, entry, map->at + i * entry->size);
}

static void mark_owned(const Marker *marker, const Field *field, const void *value)
{
    const Vec *vec = value;
    switch (field->kind) {
    case KIND_STRUCT:
        mark_members(marker, field->type, value);
        break;
    case KIND_ARRAY:
        mark_items(marker, field->item, value, field->size / field->item->size);
        break;
    case KIND_LIST:
        mark_items(marker, field->item, vec->at, vec->count);
        break;
    case KIND_MAP:
        mark_entries(marker, field->type, vec);
        break;
    case KIND_LARGE_MAP:
        EACH (const Vec, page, *(const MapPages *)value)
            mark_entries(marker, field->type, page);
        break;
    case KIND_CUSTOM:
        if (field->codec->mark && !field_is_empty(field, value))
            field->codec->mark(marker, value);
        break;
    default:
        break;
    }
}

void struct_mark(const Marker *marker, const Type *type, const void *value)
{
    if (!type)
        return;
    mark_bytes(marker, value, type->size);
    mark_members(marker, type, value);
}

void field_mark(const Marker *marker, const Field *field, const void *value)
{
    mark_items(marker, field, value, 1);
}

void mark_nothing(const Marker *marker, const void *value)
{
    (void)marker, (void)value;
}
