/* Maps: vectors of entries whose first member is the key, kept in key order, so that their JSON
 * is canonical. Text sorts by bytes, people by number, definitions by index. A KIND_MAP must be
 * added to only through these. Take an entry out with vec_remove(map, entry - map->at). */
#pragma once
#include "core/schema/names.h"

/* Up to here, comparing every pointer is quicker than a binary search. */
enum { SHORT_MAP = 16 };

void *map_search_def(const void *map, size_t size, const void *key);
void *map_search_sym(const void *map, size_t size, Sym key);

static inline void *map_scan(const Vec *map, size_t size, const void *key)
{
    for (uint32_t i = 0; i < map->count; i++)
        if (*(const void **)(map->at + i * size) == key)
            return map->at + i * size;
    return NULL;
}

static inline void *map_find_pointer(const void *map, size_t size, const void *key)
{
    return ((const Vec *)map)->count > SHORT_MAP ? map_search_def(map, size, key)
                                                 : map_scan(map, size, key);
}

static inline void *map_find_sym(const void *map, size_t size, Sym key)
{
    return ((const Vec *)map)->count > SHORT_MAP ? map_search_sym(map, size, key)
                                                 : map_scan(map, size, key);
}

/* The index of that person's entry, or where it would go. In a large town these maps are not in the
 * processor's cache, so this is a five-way search: it waits for memory three times instead of
 * eight. */
static inline uint32_t person_position(const void *map, size_t size, PersonId key)
{
    const Vec *entries = map;
    const char *low = entries->at;
    size_t left = entries->count;
    if (!left)
        return 0;
    while (left > 4) {
        size_t fifth = left / 5, stride = fifth * size;
        size_t passed = (size_t)(*(const PersonId *)(low + stride) < key) +
                        (*(const PersonId *)(low + 2 * stride) < key) +
                        (*(const PersonId *)(low + 3 * stride) < key) +
                        (*(const PersonId *)(low + 4 * stride) < key);
        low += passed * stride;
        left = passed == 4 ? left - 4 * fifth : fifth;
    }
    uint32_t position = (uint32_t)((size_t)(low - entries->at) / size);
    for (; left; left--, low += size)
        position += *(const PersonId *)low < key;
    return position;
}

static inline void *map_find_person(const void *map, size_t size, PersonId key)
{
    const Vec *entries = map;
    if (entries->count <= 4) {
        for (size_t i = 0; i < entries->count; i++)
            if (*(const PersonId *)(entries->at + i * size) == key)
                return entries->at + i * size;
        return NULL;
    }
    uint32_t i = person_position(map, size, key);
    return i < entries->count && *(const PersonId *)(entries->at + i * size) == key
               ? entries->at + i * size
               : NULL;
}

static inline void *map_put_person(void *map, size_t size, PersonId key)
{
    const Vec *entries = map;
    uint32_t i = person_position(map, size, key);
    if (i < entries->count && *(const PersonId *)(entries->at + i * size) == key)
        return entries->at + i * size;
    PersonId *entry = vec_open(map, size, i);
    *entry = key;
    return entry;
}

void *map_put_sym(void *map, size_t size, Sym key);
void *map_put_def(void *map, size_t size, const void *key);

/* The entry, or NULL. */
#define find_by_sym(map, key) map_find_sym((map), sizeof(*(map)->at), (key))
#define find_by_def(map, key) map_find_pointer((map), sizeof(*(map)->at), (key))
#define find_by_person(map, key) map_find_person((map), sizeof(*(map)->at), (key))

/* The entry, added and otherwise zeroed if it is new. That moves the others. */
#define put_by_sym(map, key) map_put_sym((map), sizeof(*(map)->at), (key))
#define put_by_def(map, key) map_put_def((map), sizeof(*(map)->at), (key))
#define put_by_person(map, key) map_put_person((map), sizeof(*(map)->at), (key))

/* Puts the entries of a KIND_MAP in key order. */
void map_sort(const Type *entry, void *map);

/* Two common maps: {FIELD("traits", Person, traits, KIND_MAP), .type = &level_type}. */
typedef struct {
    Sym name;
    Fixed amount;
} Amount;
typedef VEC(Amount) Amounts;
extern const Type amount_type;     /* Any number. */
extern const Type level_type;      /* 0 to 1. */
extern const Type multiplier_type; /* 0 or more. */

static inline double amount_or(const Amounts *amounts, Sym name, double otherwise)
{
    const Amount *found = find_by_sym(amounts, name);
    return found ? real(found->amount) : otherwise;
}

typedef struct {
    Sym name;
    Value value;
} Named;
typedef VEC(Named) NamedValues;
extern const Type named_type;
