/* A world's recent events, in a ring of blocks that is bounded in bytes. The world's thread appends
 * to the newest block, and any thread may read. A record never changes once its block counts it, so
 * a reader holds a block and scans it with no lock. Each record has the event's type, people and
 * audience beside its JSON, so that filters parse nothing. */
#pragma once
#include "core/kernel/world.h"
#include <stdatomic.h>

/* After it come its `who`, its audience, its redactions and its text. */
typedef struct {
    Fixed t;
    uint32_t who_count, audience_count, redaction_count, size;
    bool seen_by_all;
} EventRecord;

static inline const PersonId *record_who(const EventRecord *record)
{
    return (const PersonId *)(record + 1);
}

static inline const PersonId *record_audience(const EventRecord *record)
{
    return record_who(record) + record->who_count;
}

static inline const Redaction *record_redactions(const EventRecord *record)
{
    return (const Redaction *)(record_audience(record) + record->audience_count);
}

static inline const char *record_text(const EventRecord *record)
{
    return (const char *)(record_redactions(record) + record->redaction_count);
}

/* What most filters need. A block's entries lie side by side, so scanning them is quick. */
typedef struct {
    const EventType *type;
    uint32_t offset; /* Of the record. */
    bool landmark;
} EventEntry;

/* Records fill `bytes` from its start, and their entries fill it from its end. */
typedef struct {
    atomic_int holders;
    atomic_uint count;
    int64_t first; /* The first record's `seq`. */
    Fixed before;  /* No earlier event is later than this. */
    size_t size, used;
    _Alignas(8) char bytes[];
} EventBlock;

static inline const EventEntry *block_entry(const EventBlock *block, int64_t seq)
{
    return (const EventEntry *)(block->bytes + block->size) - (seq - block->first + 1);
}

static inline const EventRecord *block_record(const EventBlock *block, int64_t seq)
{
    return (const EventRecord *)(block->bytes + block_entry(block, seq)->offset);
}

static inline int64_t block_last(const EventBlock *block)
{
    return block->first + atomic_load_explicit(&block->count, memory_order_acquire) - 1;
}

void block_release(EventBlock *block);

typedef struct EventRing EventRing;

/* With `players`, it notes who saw each event, and what is kept from them. */
EventRing *ring_new(size_t bytes, bool players);
EventRing *ring_hold(EventRing *ring);
void ring_release(EventRing *ring);
bool ring_knows_players(const EventRing *ring);

/* For the world's thread */

void ring_append(EventRing *ring, const World *world, const Event *event);
/* Drops the oldest blocks until the ring is within its bound. Appending never does. */
void ring_trim(EventRing *ring);
/* Tells readers where the world stands. A ring that keeps nothing, or is new, starts from there. */
void ring_catch_up(EventRing *ring, const World *world);

/* For any thread */

typedef struct {
    int64_t dropped, last; /* It has the events above the first, up to the second. */
    Fixed before;          /* No dropped event is later than this. */
    Fixed now;
} RingExtent;

RingExtent ring_extent(EventRing *ring);
/* The block that holds this event, to be released, or NULL. */
EventBlock *ring_find(EventRing *ring, int64_t seq);
/* NOBODY if the world has had nobody of this id. */
PersonId ring_person(EventRing *ring, const char *id);
