#include "core/base/vec.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

/* Grows by only a sixteenth, because most vectors are per person and spare room adds up. */
void vec_grow(void *vec, size_t size, uint32_t room)
{
    Vec *v = vec;
    uint32_t roomy = v->room + v->room / 16 + 1;
    v->room = room > roomy ? room : roomy;
    v->at = mem_resize(v->at, mem_size(v->room, size));
}

void vec_fit(void *vec, size_t size)
{
    Vec *v = vec;
    if (!v->count) {
        vec_free(v);
    } else if (v->room > v->count) {
        v->room = v->count;
        v->at = mem_resize(v->at, v->room * size);
    }
}

/* It moves to a new block. Cutting the old one short would leave a gap too small for most uses. */
void vec_shrink(void *vec, size_t size)
{
    Vec *v = vec;
    if (v->room - v->count <= v->count / 8 + 1)
        return;
    size_t bytes = v->count * size;
    Vec moved = {bytes ? memcpy(mem_resize(NULL, bytes), v->at, bytes) : NULL, v->count, v->count};
    free(v->at);
    *v = moved;
}

void *vec_open(void *vec, size_t size, uint32_t index)
{
    Vec *v = vec;
    if (v->count == v->room)
        vec_grow(v, size, v->count + 1);
    char *gap = v->at + index * size;
    memmove(gap + size, gap, (v->count++ - index) * size);
    return memset(gap, 0, size);
}

void vec_close(void *vec, size_t size, uint32_t index)
{
    Vec *v = vec;
    char *gap = v->at + index * size;
    memmove(gap, gap + size, (--v->count - index) * size);
}

void vec_free(void *vec)
{
    Vec *v = vec;
    free(v->at);
    *v = (Vec){0};
}
