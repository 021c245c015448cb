/* The JSON of a block's events, kept so that many readers of the same events render each only once.
 * Any number of threads may find and add texts at once, with no lock. It has a fixed size, and
 * keeps nothing more once it is full. */
#pragma once
#include "core/base/json.h"
#include <stdatomic.h>

typedef struct {
    atomic_int holders;
    int64_t first; /* The `seq` of the block's first event. */
    uint32_t room;
    atomic_uint used;
    char *bytes;
    atomic_uint starts[]; /* For each event, where its text is in `bytes`, after its size; or 0. */
} BlockTexts;

/* It has one holder. */
BlockTexts *texts_new(int64_t first, size_t most_events, size_t room);
/* NULL is allowed. */
void texts_release(BlockTexts *texts);
void texts_add(BlockTexts *texts, int64_t seq, JsonText text);

/* All zeros if it is not kept. */
static inline JsonText texts_find(BlockTexts *texts, int64_t seq)
{
    uint32_t start = atomic_load_explicit(&texts->starts[seq - texts->first], memory_order_acquire);
    const char *at = texts->bytes + start;
    return start ? (JsonText){at, ((const uint32_t *)at)[-1]} : (JsonText){0};
}
