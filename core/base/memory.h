/* Allocation that cannot fail: running out of memory ends the process, which loses nothing,
 * because a world is rebuilt from its log. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { CACHE_LINE = 64 };

/* Starts to bring `size` bytes, from `offset` on, into the processor's cache, so that a later read
 * need not wait. They need not exist. */
static inline void prefetch_bytes(const void *block, size_t offset, size_t size)
{
#pragma GCC unroll 8
    for (size_t done = 0; done < size; done += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)block + offset + done));
}

/* count * size. A product too large for size_t, as with 32-bit pointers, is out of memory. */
size_t mem_size(size_t count, size_t size);
/* Zeroed. */
void *mem_new(size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *block, size_t size) __attribute__((returns_nonnull));
char *mem_text(const char *text) __attribute__((returns_nonnull));
