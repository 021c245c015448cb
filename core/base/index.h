/* A hash table from non-zero 64-bit keys to non-zero 64-bit values, for caches and look-ups. Its
 * order is not reproducible, so it has no iterator. All zeros is the empty one. */
#pragma once
#include <stdint.h>

typedef struct {
    struct IndexSlot {
        uint64_t key;
        uint64_t value;
    } * slots;
    uint32_t count, room;
} Index;

static inline uint32_t index_home(uint64_t key)
{
    return (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

/* 0 if absent. */
static inline uint64_t index_get(const Index *index, uint64_t key)
{
    if (!index->room)
        return 0;
    uint32_t mask = index->room - 1;
    for (uint32_t i = index_home(key);; i++) {
        const struct IndexSlot *slot = &index->slots[i & mask];
        if (slot->key == key || !slot->key)
            return slot->value;
    }
}

void index_put(Index *index, uint64_t key, uint64_t value);
void index_remove(Index *index, uint64_t key);
void index_free(Index *index);

/* For an index whose values are pointers. NULL if absent. */
static inline void *index_pointer(const Index *index, uint64_t key)
{
    return (void *)(uintptr_t)index_get(index, key);
}

/* For an index from pointers to pointers. */
static inline void *index_find(const Index *index, const void *key)
{
    return index_pointer(index, (uintptr_t)key);
}

static inline void index_link(Index *index, const void *key, const void *value)
{
    index_put(index, (uintptr_t)key, (uintptr_t)value);
}
