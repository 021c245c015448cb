/* One block of the history index: the indexed events within a fixed range of `seq`, compressed. */
#pragma once
#include "core/history/sim.h"

/* Block n lies within the events above n * BLOCK_EVENTS, up to (n + 1) * BLOCK_EVENTS. */
enum { BLOCK_EVENTS = 1024 };

static inline int64_t block_holding(int64_t seq)
{
    return (seq - 1) / BLOCK_EVENTS;
}

static inline int64_t block_end(int64_t number)
{
    return (number + 1) * BLOCK_EVENTS;
}

/* Whether every event that a view's query can match is one that is indexed. */
bool index_serves(const KithQuery *query);

/* It has every indexed event above `after`, up to `through`. Start one as {after, after}. */
typedef struct {
    int64_t after, through;
    Fixed t;       /* Of its last event of any type, unheeded gossip aside. */
    Writer heads;  /* For each event: its seq, time, type and number of people. */
    Writer people; /* Their ids, each followed by a quote. */
    Writer data;   /* Each event's on a line, with one byte in place of each of those ids. */
    int64_t last_seq;
    Fixed last_t;
} Block;

void block_free(Block *block);
/* Adds events from a world's memory, up to `through` or the block's end. False if they have left
 * memory, and the block is then useless. */
bool block_extend(Block *block, Sim *world, int64_t through);
/* Passes on the events that match the query's bounds, types and `who`, and counts them. */
int64_t block_read(const Block *block, const KithQuery *query);
/* Calls `visit` with each id that an event names. */
void block_people(const Block *block, void (*visit)(void *context, JsonText id), void *context);

void block_pack(const Block *block, Writer *out);
/* Replaces the block. False if the bytes are damaged, or were made for another list of types. */
bool block_unpack(Block *block, JsonText packed, int64_t number);

/* A checksummed frame, which only the same `key` and list of types will open. */
void frame_pack(JsonText bytes, int64_t key, Writer *out);
bool frame_unpack(JsonText packed, int64_t key, Writer *out);
