/* Growable arrays. All zeros is the empty one. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VEC(T)                                                                                     \
    struct {                                                                                       \
        T *at;                                                                                     \
        uint32_t count, room;                                                                      \
    }

typedef VEC(char) Vec;

/* Opens a zeroed gap at `index` and returns it. */
void *vec_open(void *vec, size_t size, uint32_t index);
void vec_close(void *vec, size_t size, uint32_t index);
void vec_grow(void *vec, size_t size, uint32_t room);
void vec_fit(void *vec, size_t size);
void vec_shrink(void *vec, size_t size);
void vec_free(void *vec);

#define vec_reserve(v, n) ((n) > (v)->room ? vec_grow((v), sizeof(*(v)->at), (n)) : (void)0)
/* The item must not read the vector that it joins. */
#define vec_push(v, ...)                                                                           \
    (vec_reserve((v), (v)->count + 1), (void)((v)->at[(v)->count++] = (__VA_ARGS__)))
#define vec_insert(v, index) vec_open((v), sizeof(*(v)->at), (index))
#define vec_add(v) vec_insert((v), (v)->count)
/* Gives back the spare room, for one that has reached its cap or is unlikely to grow. */
#define vec_trim(v) vec_fit((v), sizeof(*(v)->at))
/* Gives back room that is well beyond what it holds. For one that fills and empties each day: call
 * it when that is at its fullest, so that one busy day does not set its size for good. */
#define vec_slim(v) vec_shrink((v), sizeof(*(v)->at))
/* Keeps the order, and frees nothing that the item owns. */
#define vec_remove(v, index) vec_close((v), sizeof(*(v)->at), (uint32_t)(index))

/* EACH (const Need, need, needs) { ... }. The vector must not change meanwhile. */
#define EACH(T, item, v)                                                                           \
    for (__typeof__(T) *item = (v).at, *item##_end = item ? item + (v).count : item;               \
         item != item##_end; item++)
