#include "core/schema/loose_map.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

/* The index grows by so many slots at a time. */
enum { ROOM_STEP = 32 };

static inline PersonId key_at(const Vec *entries, size_t size, uint32_t slot)
{
    return *(const PersonId *)(entries->at + slot * size);
}

static inline uint8_t *page_of(const LooseIndex *index, size_t slot)
{
    return index->pages + slot / LOOSE_PAGE_SLOTS * (LOOSE_BUCKETS + LOOSE_PAGE_SLOTS);
}

static inline void link_slot(LooseIndex *index, uint32_t slot, PersonId key)
{
    uint8_t *page = page_of(index, slot), *first = &page[key & index->mask];
    uint8_t own = (uint8_t)(slot % LOOSE_PAGE_SLOTS + 1);
    page[index->mask + own] = *first;
    *first = own;
}

static inline void unlink_slot(LooseIndex *index, uint32_t slot, PersonId key)
{
    uint8_t *page = page_of(index, slot), *link = &page[key & index->mask];
    uint8_t own = (uint8_t)(slot % LOOSE_PAGE_SLOTS + 1);
    while (*link != own)
        link = &page[index->mask + *link];
    *link = page[index->mask + own];
}

static size_t index_bytes(const LooseIndex *index)
{
    return index->room + ((size_t)index->room / LOOSE_PAGE_SLOTS + 1) * (index->mask + 1);
}

static void link_all(const Vec *entries, LooseIndex *index, size_t size)
{
    memset(index->pages, 0, index_bytes(index));
    for (uint32_t slot = 0; slot < entries->count; slot++)
        link_slot(index, slot, key_at(entries, size, slot));
}

/* Leaves room for at least one more. */
__attribute__((noinline)) static void make_index(const Vec *entries, LooseIndex *index, size_t size)
{
    index->room = (entries->count / ROOM_STEP + 1) * ROOM_STEP;
    while (index->mask < UINT8_MAX && index->mask + 1U < index->room)
        index->mask = (uint8_t)(2 * index->mask + 1);
    index->pages = mem_resize(index->pages, index_bytes(index));
    link_all(entries, index, size);
}

void *loose_search(const Vec *entries, LooseIndex *index, size_t size, PersonId key)
{
    if (entries->count && !index->pages)
        make_index(entries, index, size);
    void *found = NULL;
    for (size_t first = 0; first < entries->count && !found; first += LOOSE_PAGE_SLOTS)
        found = loose_page_find(page_of(index, first), index->mask, entries->at + first * size,
                                size, key);
    return found;
}

static inline void *fill(Vec *entries, LooseIndex *index, size_t size, uint32_t slot, PersonId key)
{
    link_slot(index, slot, key);
    index->unsorted = true;
    PersonId *entry = memset(entries->at + slot * size, 0, size);
    *entry = key;
    return entry;
}

void *loose_append(Vec *entries, LooseIndex *index, size_t size, PersonId key)
{
    if (entries->count >= index->room)
        make_index(entries, index, size);
    if (entries->count == entries->room)
        vec_grow(entries, size, entries->count + 1);
    return fill(entries, index, size, entries->count++, key);
}

void *loose_refill(Vec *entries, LooseIndex *index, size_t size, uint32_t slot, PersonId key)
{
    if (!index->pages)
        make_index(entries, index, size);
    unlink_slot(index, slot, key_at(entries, size, slot));
    return fill(entries, index, size, slot, key);
}

void loose_close(Vec *entries, LooseIndex *index, size_t size, uint32_t slot)
{
    if (!index->pages)
        make_index(entries, index, size);
    unlink_slot(index, slot, key_at(entries, size, slot));
    uint32_t last = --entries->count;
    if (slot == last)
        return;
    unlink_slot(index, last, key_at(entries, size, last));
    link_slot(index, slot, key_at(entries, size, last));
    memcpy(entries->at + slot * size, entries->at + last * size, size);
    index->unsorted = true;
}

/* Insertion sort, since most entries are in order already. */
void loose_order(Vec *entries, LooseIndex *index, size_t size)
{
    if (!index->unsorted)
        return;
    index->unsorted = false;
    char held[LOOSE_ENTRY_LIMIT];
    for (Vec sorted = {entries->at, 1}; sorted.count < entries->count; sorted.count++) {
        PersonId key = key_at(entries, size, sorted.count);
        if (key > key_at(entries, size, sorted.count - 1))
            continue;
        char *from = entries->at + sorted.count * size,
             *to = entries->at + person_position(&sorted, size, key) * size;
        memcpy(held, from, size);
        memmove(to + size, to, (size_t)(from - to));
        memcpy(to, held, size);
    }
    if (index->pages)
        link_all(entries, index, size);
}

void loose_index_free(LooseIndex *index)
{
    free(index->pages);
    *index = (LooseIndex){0};
}
