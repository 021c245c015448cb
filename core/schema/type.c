/* Copying, freeing and telling whether a described value is empty. */
#include "core/schema/type.h"
#include "core/base/memory.h"
#include "core/schema/bits.h"
#include "core/schema/large_map.h"
#include <string.h>

const Field *type_field(const Type *type, const char *name)
{
    for (uint32_t i = 0; type && i < type->count; i++)
        if (strcmp(type->fields[i].name, name) == 0)
            return &type->fields[i];
    return NULL;
}

bool field_is_empty(const Field *field, const void *value)
{
    switch (field->kind) {
    case KIND_VALUE:
        return ((const Value *)value)->kind == VALUE_NULL;
    case KIND_JSON:
        return !*(json_t *const *)value || json_is_null(*(json_t *const *)value);
    case KIND_STRUCT:
        return all_zeros(value, field->size) || struct_is_empty(field->type, value);
    case KIND_ARRAY:
        for (size_t at = 0; at < field->size; at += field->item->size)
            if (!field_is_empty(field->item, (const char *)value + at))
                return false;
        return true;
    case KIND_LIST:
    case KIND_MAP:
    case KIND_LARGE_MAP:
        return ((const Vec *)value)->count == 0;
    case KIND_CUSTOM:
        return field->codec->is_empty ? field->codec->is_empty(value)
                                      : all_zeros(value, field->size);
    default:
        return all_zeros(value, field->size);
    }
}

bool member_is_empty(const Field *field, const void *base)
{
    if (field->given)
        return !((const bool *)base)[field->given - 1];
    if (field->bits)
        return !bits_load(bits_place(field), base);
    return field_is_empty(field, (const char *)base + field->offset);
}

bool struct_is_empty(const Type *type, const void *value)
{
    for (uint32_t i = 0; i < type->count; i++)
        if (!member_is_empty(&type->fields[i], value))
            return false;
    return true;
}

typedef void (*Visit)(const Field *field, void *value);

/* Most of a person's fields are plain values or empty vectors, which own nothing. */
static inline bool may_own(const Field *field, const void *value)
{
    switch (field->kind) {
    case KIND_LIST:
    case KIND_MAP:
    case KIND_LARGE_MAP:
        return ((const Vec *)value)->at;
    case KIND_JSON:
    case KIND_STRUCT:
    case KIND_ARRAY:
    case KIND_CUSTOM:
        return !all_zeros(value, field->size);
    default:
        return false;
    }
}

static void visit_members(const Type *type, void *value, Visit visit)
{
    const Field *field = type->fields;
    for (uint32_t left = type->count; left; left--, field++)
        if (may_own(field, (char *)value + field->offset))
            visit(field, (char *)value + field->offset);
}

/* The size of each element of a field that is a vector; 0 for any other field. */
static size_t element_size(const Field *field)
{
    return field->kind == KIND_LIST        ? field->item->size
           : field->kind == KIND_MAP       ? field->type->size
           : field->kind == KIND_LARGE_MAP ? sizeof(Vec)
                                           : 0;
}

/* Visits the fields directly inside a struct, an array, a list or a map. Those inside a large
 * map are its pages. */
static void visit_inside(const Field *field, void *value, Visit visit)
{
    const Vec *vec = value;
    if (field->kind == KIND_STRUCT)
        visit_members(field->type, value, visit);
    for (size_t at = 0; field->kind == KIND_ARRAY && at < field->size; at += field->item->size)
        visit(field->item, (char *)value + at);
    for (size_t i = 0; field->kind == KIND_LIST && i < vec->count; i++)
        visit(field->item, vec->at + i * field->item->size);
    for (size_t i = 0; field->kind == KIND_MAP && i < vec->count; i++)
        visit_members(field->type, vec->at + i * field->type->size, visit);
    for (size_t i = 0; field->kind == KIND_LARGE_MAP && i < vec->count; i++)
        visit(ITEM(Vec, KIND_MAP, .type = field->type), vec->at + i * sizeof(Vec));
}

static void own(const Field *field, void *value)
{
    if (element_size(field)) {
        Vec *vec = value;
        size_t size = vec->count * element_size(field);
        vec->at = size ? memcpy(mem_new(size), vec->at, size) : NULL;
        vec->room = vec->count;
    } else if (field->kind == KIND_JSON) {
        json_incref(*(json_t **)value);
    } else if (field->kind == KIND_CUSTOM && field->codec->own && !all_zeros(value, field->size)) {
        field->codec->own(value);
    }
    visit_inside(field, value, own);
}

static void release(const Field *field, void *value)
{
    visit_inside(field, value, release);
    if (element_size(field))
        vec_free(value);
    else if (field->kind == KIND_JSON)
        json_decref(*(json_t **)value);
    else if (field->kind == KIND_CUSTOM && field->codec->free && !all_zeros(value, field->size))
        field->codec->free(value);
}

void field_copy(const Field *field, void *to, const void *from)
{
    if (may_own(field, memcpy(to, from, field->size)))
        own(field, to);
}

void struct_copy(const Type *type, void *to, const void *from)
{
    visit_members(type, memcpy(to, from, type->size), own);
}

void field_free(const Field *field, void *value)
{
    if (may_own(field, value))
        release(field, value);
    memset(value, 0, field->size);
}

void struct_free(const Type *type, void *value)
{
    if (all_zeros(value, type->size))
        return;
    visit_members(type, value, release);
    memset(value, 0, type->size);
}
