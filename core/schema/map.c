#include "core/schema/map.h"
#include "core/base/sort.h"
#include <stdlib.h>

/* Each compares the keys at the start of two entries. */
typedef int (*Order)(const void *a, const void *b);

static int by_text(const void *a, const void *b)
{
    return sym_compare(*(const Sym *)a, *(const Sym *)b);
}

/* For people and for words. */
static int by_number(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static int by_index(const void *a, const void *b)
{
    return by_number(&(*(const Def *const *)a)->index, &(*(const Def *const *)b)->index);
}

/* The position of the first entry that is not before the key. */
static inline uint32_t position(const Vec *map, size_t size, const void *key, Order order)
{
    uint32_t low = 0, high = map->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (order(map->at + middle * size, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline void *find(const Vec *map, size_t size, const void *key, Order order)
{
    uint32_t i = position(map, size, key, order);
    return i < map->count && order(map->at + i * size, key) == 0 ? map->at + i * size : NULL;
}

static inline void *put(Vec *map, size_t size, const void *key, Order order)
{
    uint32_t i = position(map, size, key, order);
    if (i < map->count && order(map->at + i * size, key) == 0)
        return map->at + i * size;
    return vec_open(map, size, i);
}

void *map_search_def(const void *map, size_t size, const void *key)
{
    return key ? find(map, size, &key, by_index) : NULL;
}

void *map_search_sym(const void *map, size_t size, Sym key)
{
    return key ? find(map, size, &key, by_text) : NULL;
}

void *map_put_sym(void *map, size_t size, Sym key)
{
    Sym *entry = put(map, size, &key, by_text);
    *entry = key;
    return entry;
}

void *map_put_def(void *map, size_t size, const void *key)
{
    const void **entry = put(map, size, &key, by_index);
    *entry = key;
    return entry;
}

void map_sort(const Type *entry, void *map)
{
    Vec *entries = map;
    FieldKind key = entry->fields[0].kind;
    Order order = key == KIND_DEF                      ? by_index
                  : key == KIND_TEXT || key == KIND_ID ? by_text
                                                       : by_number;
    if (entries->count > 1)
        stable_sort(entries->at, entries->count, entry->size, order);
}

static const Field amount_fields[] = {
    {FIELD("name", Amount, name, KIND_ID)},
    {FIELD("amount", Amount, amount, KIND_FIXED)},
};
const Type amount_type = {TYPE(Amount, amount_fields)};

static const Field level_fields[] = {
    {FIELD("name", Amount, name, KIND_ID)},
    {FIELD("level", Amount, amount, KIND_FIXED), ZERO_TO_ONE},
};
const Type level_type = {TYPE(Amount, level_fields)};

static const Field multiplier_fields[] = {
    {FIELD("name", Amount, name, KIND_ID)},
    {FIELD("multiplier", Amount, amount, KIND_FIXED), NOT_NEGATIVE},
};
const Type multiplier_type = {TYPE(Amount, multiplier_fields)};

static const Field named_fields[] = {
    {FIELD("name", Named, name, KIND_TEXT)},
    {FIELD("value", Named, value, KIND_VALUE)},
};
const Type named_type = {TYPE(Named, named_fields)};
