/* Keeps one costly object, such as a screen or a catalog, for each of a few people. When it is
 * full, its slots are reused in turn. */
#pragma once
#include "core/kernel/kernel.h"

enum { RECENT_SLOTS = 8 };

typedef struct {
    PersonId person; /* NOBODY if the slot is empty. */
    void *object;
    void (*release)(void *object);
} RecentSlot;

/* All zeros is empty. */
typedef struct {
    RecentSlot slots[RECENT_SLOTS];
    uint32_t next;
} RecentCache;

/* NULL if the person has none. */
void *recent_cache_find(const RecentCache *cache, PersonId person);
/* Takes the object, in place of any that the person had, and returns it. */
void *recent_cache_put(RecentCache *cache, PersonId person, void *object,
                       void (*release)(void *object));
/* NOBODY drops everyone's. */
void recent_cache_drop(RecentCache *cache, PersonId person);
