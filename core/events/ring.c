#include "core/events/ring.h"
#include "core/base/memory.h"
#include "core/kernel/kernel.h"
#include "core/modules/story/story.h"
#include <stdlib.h>
#include <string.h>

/* Blocks double from the first size to the full one, so a quiet world stays small and a busy one
 * leaves the heap no holes of odd sizes. */
enum { FIRST_BLOCK = 2 << 10, FULL_BLOCK = 64 << 10 };
/* Up to an eighth of a ring's memory holds the JSON of the blocks that were read last. */
enum { TEXT_PER_RECORD_BYTE = 3, FULL_TEXTS = 256 << 10, TEXTS_SHARE = 8, MOST_TEXTS = 64 };

enum { KEPT_FOR_VIEWS = 1 << 20 };

struct EventRing {
    atomic_int holders, views;
    Audiences audiences;
    atomic_bool demanded; /* Set by any thread. */

    /* The writer's alone */
    size_t bound, limit; /* In bytes: for all that it holds, and for its blocks. */
    EventBlock *newest;
    Fixed latest; /* The time of the last event, or of the world when the ring began. */
    size_t bytes;
    PersonId people_known;
    bool noting; /* Audiences. */
    People audience;
    uint32_t blocks_made;
    Symbols symbols;

    /* Changed only by the writer, under the lock. That is held for a few instructions at a time,
     * and the core has no threads of its own, so it is a spin lock. */
    atomic_flag lock;
    VEC(EventBlock *) blocks; /* Oldest first, from index `oldest`. */
    uint32_t oldest, text_slots;
    RingExtent extent;
    int64_t unnoted;     /* The events up to this one have no audience, */
    Fixed unnoted_until; /* and none of them is later than this. */
    Index people;        /* PersonIds, by the hashes of their ids. */

    BlockTexts *texts[MOST_TEXTS]; /* Changed by readers, under the lock. */
};

static void lock(EventRing *ring)
{
    while (atomic_flag_test_and_set_explicit(&ring->lock, memory_order_acquire)) {
    }
}

static void unlock(EventRing *ring)
{
    atomic_flag_clear_explicit(&ring->lock, memory_order_release);
}

void block_release(EventBlock *block)
{
    if (atomic_fetch_sub(&block->holders, 1) == 1)
        free(block);
}

static void set_bound(EventRing *ring, size_t bytes)
{
    size_t slots = bytes / TEXTS_SHARE / FULL_TEXTS;
    slots = slots < MOST_TEXTS ? slots : MOST_TEXTS;
    ring->bound = bytes;
    ring->limit = bytes - slots * FULL_TEXTS;
    lock(ring);
    ring->text_slots = (uint32_t)slots;
    unlock(ring);
}

EventRing *ring_new(size_t bytes, Audiences audiences)
{
    EventRing *ring = mem_new(sizeof *ring);
    atomic_init(&ring->holders, 1);
    atomic_flag_clear(&ring->lock);
    set_bound(ring, bytes);
    ring->audiences = audiences;
    ring->noting = audiences == AUDIENCES_ALWAYS;
    atomic_init(&ring->demanded, false);
    ring->latest = ring->extent.before = INT64_MIN;
    return ring;
}

EventRing *ring_hold(EventRing *ring)
{
    atomic_fetch_add(&ring->holders, 1);
    return ring;
}

void ring_release(EventRing *ring)
{
    if (!ring || atomic_fetch_sub(&ring->holders, 1) > 1)
        return;
    for (uint32_t i = ring->oldest; i < ring->blocks.count; i++)
        block_release(ring->blocks.at[i]);
    vec_free(&ring->blocks);
    vec_free(&ring->audience);
    for (uint32_t i = 0; i < ring->text_slots; i++)
        texts_release(ring->texts[i]);
    symbols_free(&ring->symbols);
    index_free(&ring->people);
    free(ring);
}

EventRing *ring_hold_for_view(EventRing *ring)
{
    atomic_fetch_add(&ring->views, 1);
    return ring_hold(ring);
}

void ring_release_for_view(EventRing *ring)
{
    if (ring)
        atomic_fetch_sub(&ring->views, 1);
    ring_release(ring);
}

bool ring_knows_players(const EventRing *ring)
{
    return ring->audiences != AUDIENCES_NEVER;
}

/* Writing */

static bool has_room(const EventBlock *block, size_t size)
{
    size_t entries =
        (atomic_load_explicit(&block->count, memory_order_relaxed) + 1) * sizeof(EventEntry);
    return block->used + size + entries <= block->size;
}

__attribute__((noinline)) static void add_block(EventRing *ring, int64_t first, size_t record_size)
{
    size_t bytes = ring->newest ? 2 * (sizeof(EventBlock) + ring->newest->size) : FIRST_BLOCK;
    bytes = bytes < FULL_BLOCK ? bytes : FULL_BLOCK;
    while (bytes < sizeof(EventBlock) + record_size + sizeof(EventEntry))
        bytes *= 2;
    EventBlock *block = ring->newest = mem_resize(NULL, bytes);
    atomic_init(&block->holders, 1);
    atomic_init(&block->count, 0);
    block->number = ring->blocks_made++;
    block->first = first;
    block->before = ring->latest;
    block->size = bytes - sizeof *block;
    block->used = 0;
    ring->bytes += block->size;
    lock(ring);
    vec_push(&ring->blocks, block);
    unlock(ring);
}

static char *append_bytes(char *at, const void *bytes, size_t size)
{
    return size ? (char *)memcpy(at, bytes, size) + size : at;
}

static bool audiences_wanted(const EventRing *ring, const World *world)
{
    return ring->audiences == AUDIENCES_ON_DEMAND &&
           (world->has_players || atomic_load_explicit(&ring->demanded, memory_order_relaxed));
}

static void mark_unnoted(EventRing *ring, int64_t through)
{
    lock(ring);
    ring->unnoted = through;
    ring->unnoted_until = ring->latest;
    unlock(ring);
}

void ring_append(EventRing *ring, const World *world, const Event *event)
{
    if (!ring->limit)
        return;
    bool begins_noting = !ring->noting && audiences_wanted(ring, world);
    if (begins_noting) {
        mark_unnoted(ring, event->seq - 1);
        ring->noting = true;
    }
    bool seen_by_all = ring->noting && event_audience(world, event, &ring->audience);
    size_t words = event->word_count * sizeof(uint64_t),
           who = event->who_count * sizeof(NamedPerson),
           audience = ring->audience.count * sizeof(PersonId);
    size_t size = (sizeof(EventRecord) + words + who + audience + 7) & ~(size_t)7;
    /* Spans are read by the block, so a block has audiences throughout or not at all. */
    if (!ring->newest || begins_noting || !has_room(ring->newest, size))
        add_block(ring, event->seq, size);

    EventBlock *block = ring->newest;
    EventRecord *record = (EventRecord *)(block->bytes + block->used);
    *record = (EventRecord){event->t, event->word_count, event->who_count, ring->audience.count,
                            seen_by_all};
    char *at = append_bytes((char *)record->words, event->words, words);
    for (uint32_t i = 0; i < event->who_count; i++)
        ((NamedPerson *)at)[i] = event->who[i];
    append_bytes(at + who, ring->audience.at, audience);
    uint32_t count = (uint32_t)(event->seq - block->first) + 1;
    *(EventEntry *)block_entry(block, event->seq) =
        (EventEntry){event->type, (uint32_t)block->used, event_is_landmark(world, event),
                     event_is_unheeded(event)};
    block->used += size;
    ring->latest = event->t;
    atomic_store_explicit(&block->count, count, memory_order_release);
}

void ring_widen(EventRing *ring, size_t bytes)
{
    if (ring->bound && bytes > ring->bound)
        set_bound(ring, bytes);
}

void ring_trim(EventRing *ring)
{
    size_t limit = ring->limit < KEPT_FOR_VIEWS && ring->views ? KEPT_FOR_VIEWS : ring->limit;
    while (ring->bytes > limit && ring->oldest + 1 < ring->blocks.count) {
        lock(ring);
        EventBlock *dropped = ring->blocks.at[ring->oldest++],
                   *next = ring->blocks.at[ring->oldest];
        ring->extent.dropped = next->first - 1;
        ring->extent.before = next->before;
        if (ring->oldest > ring->blocks.count / 2) {
            ring->blocks.count -= ring->oldest;
            memmove(ring->blocks.at, ring->blocks.at + ring->oldest,
                    ring->blocks.count * sizeof(EventBlock *));
            ring->oldest = 0;
        }
        unlock(ring);
        ring->bytes -= dropped->size;
        block_release(dropped);
    }
}

void ring_catch_up(EventRing *ring, const World *world)
{
    uint32_t people = ring->limit ? names_of(world)->roster.count - 1 : 0;
    int64_t events = world_event_count(world);
    if (!ring->noting)
        mark_unnoted(ring, events);
    lock(ring);
    for (; ring->people_known < people; ring->people_known++)
        index_put(&ring->people, identity(world, ring->people_known + 1)->key->hash,
                  ring->people_known + 1);
    ring->extent.now = world_now(world);
    if (!ring->newest && events > ring->extent.last) {
        ring->extent.dropped = events;
        ring->latest = ring->extent.before = ring->extent.now;
    }
    ring->extent.last = events;
    unlock(ring);
}

void ring_keep_text(EventRing *ring, Symbols symbols)
{
    ring->symbols = symbols;
}

/* Reading */

RingExtent ring_extent(EventRing *ring)
{
    return ring_extent_for(ring, NULL);
}

void ring_demand_audiences(EventRing *ring)
{
    atomic_store_explicit(&ring->demanded, true, memory_order_relaxed);
}

RingExtent ring_extent_for(EventRing *ring, const char *player)
{
    lock(ring);
    RingExtent extent = ring->extent;
    if (player && ring->unnoted > extent.dropped) {
        extent.dropped = ring->unnoted;
        extent.before = ring->unnoted_until;
    }
    unlock(ring);
    if (player)
        ring_demand_audiences(ring);
    return extent;
}

EventBlock *ring_find(EventRing *ring, int64_t seq)
{
    lock(ring);
    uint32_t low = ring->oldest, high = ring->blocks.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (ring->blocks.at[middle]->first <= seq)
            low = middle + 1;
        else
            high = middle;
    }
    EventBlock *block = low > ring->oldest ? ring->blocks.at[low - 1] : NULL;
    if (block && seq <= block_last(block))
        atomic_fetch_add(&block->holders, 1);
    else
        block = NULL;
    unlock(ring);
    return block;
}

BlockTexts *ring_texts(EventRing *ring, const EventBlock *block)
{
    if (block->size > FULL_BLOCK)
        return NULL;
    lock(ring);
    BlockTexts **slot = ring->text_slots ? &ring->texts[block->number % ring->text_slots] : NULL;
    BlockTexts *texts = slot && *slot && (*slot)->first == block->first ? *slot : NULL;
    if (texts)
        atomic_fetch_add(&texts->holders, 1);
    unlock(ring);
    if (texts || !slot)
        return texts;

    texts = texts_new(block->first, block->size / (sizeof(EventRecord) + sizeof(EventEntry)),
                      TEXT_PER_RECORD_BYTE * block->size);
    atomic_fetch_add(&texts->holders, 1);
    lock(ring);
    BlockTexts *old = *slot;
    *slot = texts;
    unlock(ring);
    texts_release(old);
    return texts;
}

PersonId ring_person(EventRing *ring, const char *id)
{
    uint64_t hash = text_hash(id, strlen(id));
    lock(ring);
    PersonId person = (PersonId)index_get(&ring->people, hash);
    unlock(ring);
    return person;
}
