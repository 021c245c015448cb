/* A map by text that clients can fill without limit, such as the facts. A plain map (map.h) moves
 * half of its entries on each insertion, so filling it takes quadratic time. This one is a sorted
 * list of pages, each a plain map of at most PAGE_ENTRIES, and moves only the entries of one page.
 * As a KIND_LARGE_MAP it is read, written and hashed exactly like a KIND_MAP of the same entries.
 * No page is empty, and all zeros is the empty map. */
#pragma once
#include "core/schema/map.h"

enum { PAGE_ENTRIES = 64 };

#define LARGE_MAP(T) VEC(VEC(T))
typedef VEC(Vec) MapPages;

void *large_map_search(const void *map, size_t size, Sym key);
void *large_map_put(void *map, size_t size, Sym key);
void large_map_remove(void *map, size_t size, Sym key);

static inline void *large_map_find(const void *map, size_t size, Sym key)
{
    const MapPages *pages = map;
    return pages->count == 1 ? map_find_sym(pages->at, size, key)
                             : large_map_search(map, size, key);
}

/* The entry, or NULL. */
#define large_find(map, key) large_map_find((map), sizeof(*(map)->at->at), (key))
/* The entry, added and otherwise zeroed if it is new. That moves others. */
#define large_put(map, key) large_map_put((map), sizeof(*(map)->at->at), (key))
/* The key must be there. Nothing that its entry owns is freed. */
#define large_remove(map, key) large_map_remove((map), sizeof(*(map)->at->at), (key))

/* Like EACH, in key order, except that `break` does not leave it. */
#define EACH_ENTRY(T, item, map)                                                                   \
    for (uint32_t item##_page = 0; item##_page < (map).count; item##_page++)                       \
        EACH (T, item, (map).at[item##_page])

/* Moves the entries of a plain map into an empty large one. */
void large_map_take(MapPages *pages, size_t size, Vec *map);

typedef LARGE_MAP(Named) ValueMap;

/* Null for a name that is not set. */
static inline Value value_map_get(const ValueMap *map, Sym name)
{
    const Named *entry = large_find(map, name);
    return entry ? entry->value : value_null();
}

/* Null unsets the name. */
void value_map_set(ValueMap *map, Sym name, Value value);
