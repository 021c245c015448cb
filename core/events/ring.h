/* A world's recent events, in a ring of blocks that is bounded in bytes. The world's thread appends
 * to the newest block, and any thread may read. A record never changes once its block counts it, so
 * a reader holds a block and scans it with no lock. Records are packed, and are rendered as JSON
 * only for a reader whose filter they pass. */
#pragma once
#include "core/events/texts.h"
#include "core/kernel/world.h"
#include <stdatomic.h>

/* After it come its packed data, its `who` and its audience. */
typedef struct {
    Fixed t;
    uint32_t word_count, who_count, audience_count;
    bool seen_by_all;
    uint64_t words[];
} EventRecord;

static inline const NamedPerson *record_who(const EventRecord *record)
{
    return (const NamedPerson *)(record->words + record->word_count);
}

static inline const PersonId *record_audience(const EventRecord *record)
{
    return (const PersonId *)(record_who(record) + record->who_count);
}

/* What most filters need. A block's entries lie side by side, so scanning them is quick. */
typedef struct {
    const EventType *type;
    uint32_t offset; /* Of the record. */
    bool landmark, unheeded;
} EventEntry;

/* Records fill `bytes` from its start, and their entries fill it from its end. */
typedef struct {
    atomic_int holders;
    atomic_uint count;
    uint32_t number; /* How many blocks came before it. */
    int64_t first;   /* The first record's `seq`. */
    Fixed before;    /* No earlier event is later than this. */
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

/* When it notes who saw each event. */
typedef enum { AUDIENCES_NEVER, AUDIENCES_ON_DEMAND, AUDIENCES_ALWAYS } Audiences;

EventRing *ring_new(size_t bytes, Audiences audiences);
EventRing *ring_hold(EventRing *ring);
void ring_release(EventRing *ring);
/* The same, for a view that will come back for the events since its last visit. Meanwhile even a
 * small ring keeps enough for that. */
EventRing *ring_hold_for_view(EventRing *ring);
void ring_release_for_view(EventRing *ring);
bool ring_knows_players(const EventRing *ring);

/* For the world's thread */

void ring_append(EventRing *ring, const World *world, const Event *event);
/* Raises its bound to `bytes`, if that is higher. A ring that keeps nothing stays so. */
void ring_widen(EventRing *ring, size_t bytes);
/* Drops the oldest blocks until the ring is within its bound. Appending never does. */
void ring_trim(EventRing *ring);
/* Tells readers where the world stands. A ring that keeps nothing, or is new, starts from there. */
void ring_catch_up(EventRing *ring, const World *world);
/* Takes over the text of a world that has been freed, since records point to its ids. */
void ring_keep_text(EventRing *ring, Symbols symbols);

/* For any thread */

typedef struct {
    int64_t dropped, last; /* It has the events above the first, up to the second. */
    Fixed before;          /* No dropped event is later than this. */
    Fixed now;
} RingExtent;

RingExtent ring_extent(EventRing *ring);
/* Under AUDIENCES_ON_DEMAND, has them noted from the next event on. */
void ring_demand_audiences(EventRing *ring);
/* For a player, who also demands audiences by asking, events without one count as dropped. */
RingExtent ring_extent_for(EventRing *ring, const char *player);
/* The block that holds this event, to be released, or NULL. */
EventBlock *ring_find(EventRing *ring, int64_t seq);
/* Where readers share the JSON of a block's events, to be released. NULL in a small ring. */
BlockTexts *ring_texts(EventRing *ring, const EventBlock *block);
/* NOBODY if the world has had nobody of this id. */
PersonId ring_person(EventRing *ring, const char *id);
