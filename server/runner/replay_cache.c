#include "server/runner/replay_cache.h"
#include "core/base/memory.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <pthread.h>
#include <stdlib.h>

typedef struct {
    ReplaySlot slot;
    ReplaySpan span; /* While it is busy: where it is heading. */
    double used;
    bool busy;
} CacheEntry;

struct ReplayCache {
    pthread_mutex_t lock;
    pthread_cond_t freed;
    int64_t worth_waiting, kept_behind;
    int count;
    CacheEntry entries[];
};

ReplayCache *replay_cache_new(int slots, int64_t worth_waiting, int64_t kept_behind)
{
    ReplayCache *cache = mem_new(sizeof *cache + (size_t)slots * sizeof(CacheEntry));
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->freed, NULL);
    cache->worth_waiting = worth_waiting;
    cache->kept_behind = kept_behind;
    cache->count = slots;
    for (int i = 0; i < slots; i++)
        cache->entries[i].span = NO_REPLAY_SPAN;
    return cache;
}

void replay_cache_tidy(ReplayCache *cache, double seconds)
{
    for (CacheEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
        ReplaySlot idle = {0};
        pthread_mutex_lock(&cache->lock);
        if (!entry->busy && seconds_now() - entry->used >= seconds) {
            idle = entry->slot;
            *entry = (CacheEntry){.span = NO_REPLAY_SPAN};
        }
        pthread_mutex_unlock(&cache->lock);
        replayer_close(idle.replayer);
        store_close(idle.reader);
    }
}

void replay_cache_free(ReplayCache *cache)
{
    pthread_cond_destroy(&cache->freed);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

/* How far it must replay to reach a position. INT64_MAX if it would have to begin again. */
static int64_t distance(const CacheEntry *entry, int64_t position)
{
    if (position < entry->span.first)
        return INT64_MAX;
    return position > entry->span.last ? position - entry->span.last : 0;
}

/* With the lock held. Picks the nearest, and of equals the one used longest ago. NULL to wait. */
static CacheEntry *choose(ReplayCache *cache, int64_t position)
{
    CacheEntry *best = NULL;
    for (CacheEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
        int64_t own = distance(entry, position);
        if (entry->busy && own >= cache->worth_waiting)
            continue;
        if (!best || own < distance(best, position) ||
            (own == distance(best, position) && entry->used < best->used))
            best = entry;
    }
    return best && !best->busy ? best : NULL;
}

ReplaySlot *replay_cache_take(ReplayCache *cache, int64_t position)
{
    CacheEntry *entry;
    pthread_mutex_lock(&cache->lock);
    while (!(entry = choose(cache, position)))
        pthread_cond_wait(&cache->freed, &cache->lock);
    entry->busy = true;
    entry->span = (ReplaySpan){position - cache->kept_behind, position};
    pthread_mutex_unlock(&cache->lock);
    return &entry->slot;
}

void replay_cache_return(ReplayCache *cache, ReplaySlot *slot, ReplaySpan span)
{
    CacheEntry *entry = HOLDER(slot, CacheEntry, slot);
    pthread_mutex_lock(&cache->lock);
    entry->busy = false;
    entry->used = seconds_now();
    entry->span = span;
    pthread_cond_broadcast(&cache->freed);
    pthread_mutex_unlock(&cache->lock);
}

bool replay_slot_seek(ReplaySlot *slot, const char *path, SimOptions options, SeekTarget target,
                      Fault *fault)
{
    if (!slot->reader && !(slot->reader = store_open(path, STORE_READER, fault)))
        return false;
    if (!slot->replayer)
        slot->replayer = replayer_open(store_history(slot->reader), options);
    return replayer_seek(slot->replayer, target, fault);
}
