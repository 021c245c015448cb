#include "core/schema/large_map.h"
#include <string.h>

/* The page on which the key belongs: the last that does not start after it, or else the first. */
static Vec *page_for(const MapPages *pages, Sym key)
{
    uint32_t low = 0, high = pages->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (sym_compare(*(const Sym *)pages->at[middle].at, key) <= 0)
            low = middle;
        else
            high = middle;
    }
    return &pages->at[low];
}

static void fill_page(Vec *page, size_t size, const char *entries, uint32_t count)
{
    if (page->room < count)
        vec_grow(page, size, count);
    memcpy(page->at, entries, count * size);
    page->count = count;
}

/* Both halves get a whole page's room. Growing many pages by steps would leave the heap full of
 * holes, and every later allocation slower. */
static void split_page(MapPages *pages, size_t size, uint32_t index)
{
    Vec *upper = vec_insert(pages, index + 1), *lower = upper - 1;
    uint32_t half = lower->count / 2;
    vec_grow(upper, size, PAGE_ENTRIES);
    fill_page(upper, size, lower->at + half * size, lower->count - half);
    lower->count = half;
}

void *large_map_search(const void *map, size_t size, Sym key)
{
    const MapPages *pages = map;
    return pages->count && key ? map_find_sym(page_for(pages, key), size, key) : NULL;
}

void *large_map_put(void *map, size_t size, Sym key)
{
    MapPages *pages = map;
    Vec *page = pages->count ? page_for(pages, key) : vec_add(pages);
    if (page->count == PAGE_ENTRIES) {
        split_page(pages, size, (uint32_t)(page - pages->at));
        page = page_for(pages, key);
    }
    return map_put_sym(page, size, key);
}

void large_map_remove(void *map, size_t size, Sym key)
{
    MapPages *pages = map;
    Vec *page = page_for(pages, key);
    const char *entry = map_find_sym(page, size, key);
    vec_close(page, size, (uint32_t)((size_t)(entry - page->at) / size));
    if (page->count <= page->room / 4)
        vec_fit(page, size);
    if (!page->count)
        vec_remove(pages, page - pages->at);
}

void large_map_take(MapPages *pages, size_t size, Vec *map)
{
    for (uint32_t done = 0; done < map->count; done += PAGE_ENTRIES) {
        uint32_t left = map->count - done;
        fill_page(vec_add(pages), size, map->at + done * size,
                  left < PAGE_ENTRIES ? left : PAGE_ENTRIES);
    }
    vec_free(map);
}

void value_map_set(ValueMap *map, Sym name, Value value)
{
    if (value.kind != VALUE_NULL)
        ((Named *)large_put(map, name))->value = value;
    else if (large_find(map, name))
        large_remove(map, name);
}
