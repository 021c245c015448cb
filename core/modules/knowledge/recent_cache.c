#include "core/modules/knowledge/recent_cache.h"

/* RECENT_SLOTS if the person has none. */
static uint32_t slot_of(const RecentCache *cache, PersonId person)
{
    uint32_t slot = 0;
    while (slot < RECENT_SLOTS && cache->slots[slot].person != person)
        slot++;
    return slot;
}

static void slot_clear(RecentSlot *slot)
{
    if (slot->person)
        slot->release(slot->object);
    *slot = (RecentSlot){0};
}

void *recent_cache_find(const RecentCache *cache, PersonId person)
{
    uint32_t slot = slot_of(cache, person);
    return slot < RECENT_SLOTS ? cache->slots[slot].object : NULL;
}

void *recent_cache_put(RecentCache *cache, PersonId person, void *object,
                       void (*release)(void *object))
{
    uint32_t slot = slot_of(cache, person);
    if (slot == RECENT_SLOTS)
        slot = cache->next++ % RECENT_SLOTS;
    slot_clear(&cache->slots[slot]);
    cache->slots[slot] = (RecentSlot){person, object, release};
    return object;
}

void recent_cache_drop(RecentCache *cache, PersonId person)
{
    for (RecentSlot *slot = cache->slots; slot < cache->slots + RECENT_SLOTS; slot++)
        if (!person || slot->person == person)
            slot_clear(slot);
}
