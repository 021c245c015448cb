#include "core/base/sort.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t size;
    int (*plain)(const void *, const void *);
    int (*with)(const void *, const void *, void *);
    void *context;
    char *spare; /* Room for half of the items. */
} Sorter;

static inline int order(const Sorter *sorter, const void *a, const void *b)
{
    return sorter->with ? sorter->with(a, b, sorter->context) : sorter->plain(a, b);
}

/* A copy of a size that the compiler knows needs no call. */
static inline void copy_item(char *to, const char *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size == 16)
        memcpy(to, from, 16);
    else
        memcpy(to, from, size);
}

static void merge_sort(const Sorter *sorter, char *items, size_t count)
{
    if (count < 2)
        return;
    size_t size = sorter->size, half = count / 2;
    char *right = items + half * size, *end = items + count * size;
    merge_sort(sorter, items, half);
    merge_sort(sorter, right, count - half);
    if (order(sorter, right - size, right) <= 0)
        return;
    char *left = memcpy(sorter->spare, items, half * size), *left_end = left + half * size;
    for (char *out = items; left < left_end; out += size) {
        char **next = right < end && order(sorter, left, right) > 0 ? &right : &left;
        copy_item(out, *next, size);
        *next += size;
    }
}

static void run(Sorter sorter, void *items, size_t count)
{
    _Alignas(max_align_t) char small[1024];
    size_t needed = count / 2 * sorter.size;
    char *large = needed > sizeof small ? mem_resize(NULL, needed) : NULL;
    sorter.spare = large ? large : small;
    merge_sort(&sorter, items, count);
    free(large);
}

void stable_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    run((Sorter){size, .plain = compare}, items, count);
}

void stable_sort_with(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *, void *context), void *context)
{
    run((Sorter){size, .with = compare, .context = context}, items, count);
}
