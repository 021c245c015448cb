#include "core/base/memory.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *block)
{
    if (!block)
        abort();
    return block;
}

size_t mem_size(size_t count, size_t size)
{
    size_t product;
    return __builtin_mul_overflow(count, size, &product) ? SIZE_MAX : product;
}

void *mem_new(size_t size)
{
    return or_abort(calloc(1, size ? size : 1));
}

void *mem_resize(void *block, size_t size)
{
    return or_abort(realloc(block, size ? size : 1));
}

char *mem_text(const char *text)
{
    return or_abort(strdup(text));
}
