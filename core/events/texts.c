#include "core/events/texts.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

BlockTexts *texts_new(int64_t first, size_t most_events, size_t room)
{
    BlockTexts *texts = mem_new(sizeof *texts + most_events * sizeof *texts->starts);
    atomic_init(&texts->holders, 1);
    texts->first = first;
    texts->room = (uint32_t)room;
    texts->bytes = mem_resize(NULL, room);
    return texts;
}

void texts_release(BlockTexts *texts)
{
    if (!texts || atomic_fetch_sub(&texts->holders, 1) > 1)
        return;
    free(texts->bytes);
    free(texts);
}

void texts_add(BlockTexts *texts, int64_t seq, JsonText text)
{
    size_t needed = (sizeof(uint32_t) + text.size + 3) & ~(size_t)3;
    unsigned used = atomic_load(&texts->used);
    do {
        if (needed > texts->room - used)
            return;
    } while (!atomic_compare_exchange_weak(&texts->used, &used, used + (unsigned)needed));
    *(uint32_t *)(texts->bytes + used) = (uint32_t)text.size;
    used += sizeof(uint32_t);
    memcpy(texts->bytes + used, text.at, text.size);
    atomic_store_explicit(&texts->starts[seq - texts->first], used, memory_order_release);
}
