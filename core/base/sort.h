/* Sorting that gives the same order on every platform. The C libraries' qsort functions differ in
 * how they order equal items, and in how they pass a context. */
#pragma once
#include <stddef.h>

/* Both keep equal items in their order. `items` may be NULL if there are none. */
void stable_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));
void stable_sort_with(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *, void *context), void *context);
