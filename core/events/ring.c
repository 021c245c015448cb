#include "core/events/ring.h"
#include "core/base/memory.h"
#include "core/modules/story/story.h"
#include <stdlib.h>
#include <string.h>

/* Blocks double from the first size to the full one, so a quiet world stays small and a busy one
 * leaves the heap no holes of odd sizes. */
enum { FIRST_BLOCK = 2 << 10, FULL_BLOCK = 64 << 10 };

struct EventRing {
    atomic_int holders;
    size_t limit;
    bool players;

    /* The writer's alone */
    EventBlock *newest;
    Fixed latest; /* The time of the last event, or of the world when the ring began. */
    size_t bytes;
    PersonId people_known;
    People audience;
    struct Redactions redactions;

    /* Changed only by the writer, under the lock. That is held for a few instructions at a time,
     * and the core has no threads of its own, so it is a spin lock. */
    atomic_flag lock;
    VEC(EventBlock *) blocks; /* Oldest first, from index `oldest`. */
    uint32_t oldest;
    RingExtent extent;
    Index people; /* PersonIds, by the hashes of their ids. */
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

EventRing *ring_new(size_t bytes, bool players)
{
    EventRing *ring = mem_new(sizeof *ring);
    atomic_init(&ring->holders, 1);
    atomic_flag_clear(&ring->lock);
    ring->limit = bytes;
    ring->players = players;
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
    vec_free(&ring->redactions.list);
    index_free(&ring->people);
    free(ring);
}

bool ring_knows_players(const EventRing *ring)
{
    return ring->players;
}

/* Writing */

static bool has_room(const EventBlock *block, size_t size)
{
    size_t entries =
        (atomic_load_explicit(&block->count, memory_order_relaxed) + 1) * sizeof(EventEntry);
    return block->used + size + entries <= block->size;
}

static void add_block(EventRing *ring, int64_t first, size_t record_size)
{
    size_t bytes = ring->newest ? 2 * (sizeof(EventBlock) + ring->newest->size) : FIRST_BLOCK;
    bytes = bytes < FULL_BLOCK ? bytes : FULL_BLOCK;
    while (bytes < sizeof(EventBlock) + record_size + sizeof(EventEntry))
        bytes *= 2;
    EventBlock *block = ring->newest = mem_resize(NULL, bytes);
    atomic_init(&block->holders, 1);
    atomic_init(&block->count, 0);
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

void ring_append(EventRing *ring, const World *world, const Event *event)
{
    if (!ring->limit)
        return;
    EventRecord record = {event->t, event->who_count, .size = (uint32_t)event->size};
    if (ring->players) {
        record.seen_by_all = event_audience(world, event, &ring->audience);
        record.audience_count = record.seen_by_all ? 0 : ring->audience.count;
        event_redactions(world, event, &ring->redactions);
        record.redaction_count = ring->redactions.list.count;
    }
    size_t who = record.who_count * sizeof(PersonId),
           audience = record.audience_count * sizeof(PersonId),
           redactions = record.redaction_count * sizeof(Redaction);
    size_t size = (sizeof record + who + audience + redactions + event->size + 7) & ~(size_t)7;
    if (!ring->newest || !has_room(ring->newest, size))
        add_block(ring, event->seq, size);

    EventBlock *block = ring->newest;
    char *at = append_bytes(block->bytes + block->used, &record, sizeof record);
    at = append_bytes(at, event->who, who);
    at = append_bytes(at, ring->audience.at, audience);
    at = append_bytes(at, ring->redactions.list.at, redactions);
    append_bytes(at, event->json, event->size);
    uint32_t count = (uint32_t)(event->seq - block->first) + 1;
    *(EventEntry *)block_entry(block, event->seq) = (EventEntry){
        event->type, (uint32_t)block->used, story_weight(world, event) >= LANDMARK_WEIGHT};
    block->used += size;
    ring->latest = event->t;
    atomic_store_explicit(&block->count, count, memory_order_release);
}

void ring_trim(EventRing *ring)
{
    while (ring->bytes > ring->limit && ring->oldest + 1 < ring->blocks.count) {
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

/* Reading */

RingExtent ring_extent(EventRing *ring)
{
    lock(ring);
    RingExtent extent = ring->extent;
    unlock(ring);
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

PersonId ring_person(EventRing *ring, const char *id)
{
    uint64_t hash = text_hash(id, strlen(id));
    lock(ring);
    PersonId person = (PersonId)index_get(&ring->people, hash);
    unlock(ring);
    return person;
}
