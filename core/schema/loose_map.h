/* A map by person whose entries come and go too often to be kept in order. An entry is added at the
 * end or in another's place, and is found through a small hash table.
 *
 * It is saved as a KIND_MAP, which is what all zeros and a restored one are. The module that owns
 * it must call loose_sort before anything reads the order: see Module.sort_state. */
#pragma once
#include "core/base/memory.h"
#include "core/schema/map.h"

enum { LOOSE_BUCKETS = 256, LOOSE_PAGE_SLOTS = 255 };

/* A cache: chains of the entries whose keys end in the same bits. A page has the first link of each
 * chain, and then the next link of each slot. A link is 1 + a slot of its page, or 0. Links are
 * bytes, to keep the table small, so a long map has several pages. */
typedef struct {
    uint8_t *pages; /* NULL until it is needed. The last is cut short. */
    uint32_t room;  /* How many slots they cover. */
    uint8_t mask;   /* A page's chains, less 1. A short map has fewer than LOOSE_BUCKETS. */
    bool unsorted;
} LooseIndex;

enum { LOOSE_ENTRY_LIMIT = 64 };

/* `Entries` is a VEC. */
#define LOOSE_MAP(Entries)                                                                         \
    struct {                                                                                       \
        Entries entries;                                                                           \
        LooseIndex index;                                                                          \
        _Static_assert(sizeof(*((Entries *)0)->at) <= LOOSE_ENTRY_LIMIT, "too large to sort");     \
    }

void *loose_search(const Vec *entries, LooseIndex *index, size_t size, PersonId key);
void *loose_append(Vec *entries, LooseIndex *index, size_t size, PersonId key);
void *loose_refill(Vec *entries, LooseIndex *index, size_t size, uint32_t slot, PersonId key);
void loose_close(Vec *entries, LooseIndex *index, size_t size, uint32_t slot);
void loose_order(Vec *entries, LooseIndex *index, size_t size);
void loose_index_free(LooseIndex *index);

static inline void *loose_page_find(const uint8_t *page, size_t mask, char *entries, size_t size,
                                    PersonId key)
{
    for (size_t link = page[key & mask]; link; link = page[mask + link])
        if (*(const PersonId *)(entries + (link - 1) * size) == key)
            return entries + (link - 1) * size;
    return NULL;
}

static inline void *loose_lookup(const Vec *entries, LooseIndex *index, size_t size, PersonId key)
{
    return index->pages && entries->count <= LOOSE_PAGE_SLOTS
               ? loose_page_find(index->pages, index->mask, entries->at, size, key)
               : loose_search(entries, index, size, key);
}

/* Starts to fetch what a search for this key reads first. */
static inline void loose_prefetch(const LooseIndex *index, PersonId key)
{
    if (index->pages)
        __builtin_prefetch(&index->pages[key & index->mask]);
}

/* The same for the first entry that it would look at. */
static inline void loose_prefetch_chain(const Vec *entries, const LooseIndex *index, size_t size,
                                        PersonId key)
{
    if (index->pages)
        prefetch_bytes(entries->at, (index->pages[key & index->mask] - (size_t)1) * size, 1);
}

#define LOOSE_PARTS(map) (Vec *)&(map)->entries, &(map)->index, sizeof(*(map)->entries.at)
#define LOOSE_SLOT(map, entry) (uint32_t)((entry) - (map)->entries.at)

/* The entry, or NULL. */
#define loose_find(map, key) loose_lookup(LOOSE_PARTS(map), (key))
#define loose_prefetch_entry(map, key) loose_prefetch_chain(LOOSE_PARTS(map), (key))
/* A zeroed entry for a key that the map lacks. It may move the others. */
#define loose_add(map, key) loose_append(LOOSE_PARTS(map), (key))
/* The same in the place of an entry, which moves no other. */
#define loose_replace(map, entry, key) loose_refill(LOOSE_PARTS(map), LOOSE_SLOT(map, entry), (key))
/* The last entry takes its place. */
#define loose_remove(map, entry) loose_close(LOOSE_PARTS(map), LOOSE_SLOT(map, entry))
/* Puts the entries in key order. It allocates nothing. */
#define loose_sort(map) loose_order(LOOSE_PARTS(map))
