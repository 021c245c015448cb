#include "core/base/index.h"
#include "core/base/memory.h"
#include <stdlib.h>

/* The slot that holds the key, or the empty one where it would go. */
static struct IndexSlot *slot_for(const Index *index, uint64_t key)
{
    uint32_t mask = index->room - 1, i = index_home(key) & mask;
    while (index->slots[i].key && index->slots[i].key != key)
        i = (i + 1) & mask;
    return &index->slots[i];
}

static void grow(Index *index)
{
    Index old = *index;
    index->room = old.room ? old.room * 2 : 8;
    index->slots = mem_new(mem_size(index->room, sizeof *index->slots));
    for (uint32_t i = 0; i < old.room; i++)
        if (old.slots[i].key)
            *slot_for(index, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void index_put(Index *index, uint64_t key, uint64_t value)
{
    if (index->count >= index->room / 2)
        grow(index);
    struct IndexSlot *slot = slot_for(index, key);
    index->count += !slot->key;
    *slot = (struct IndexSlot){key, value};
}

void index_remove(Index *index, uint64_t key)
{
    if (!index_get(index, key))
        return;
    struct IndexSlot *slot = slot_for(index, key);
    *slot = (struct IndexSlot){0};
    index->count--;
    /* The rest of its run may have been pushed past the hole, so each is placed again. */
    uint32_t mask = index->room - 1;
    for (uint32_t i = (uint32_t)(slot - index->slots + 1) & mask; index->slots[i].key;
         i = (i + 1) & mask) {
        struct IndexSlot moved = index->slots[i];
        index->slots[i] = (struct IndexSlot){0};
        *slot_for(index, moved.key) = moved;
    }
}

void index_free(Index *index)
{
    free(index->slots);
    *index = (Index){0};
}
