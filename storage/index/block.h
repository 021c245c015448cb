/* One block of the history index: the indexed events within a fixed range of `seq`, compressed.
 *
 * An event that seemed of no consequence, as the start of a chat does, can turn out to be the cause
 * of an indexed one. The block of that effect then keeps it as a guest, wherever its own `seq`
 * lies, so that causes can be traced without a replay. */
#pragma once
#include "storage/index/frame.h"
#include "storage/index/types.h"

/* Block n lies within the events above n * BLOCK_EVENTS, up to (n + 1) * BLOCK_EVENTS. Larger
 * blocks compress better, but one person's events then cost more to pick out. */
enum { BLOCK_EVENTS = 2048 };

static inline int64_t block_holding(int64_t seq)
{
    return (seq - 1) / BLOCK_EVENTS;
}

static inline int64_t block_end(int64_t number)
{
    return (number + 1) * BLOCK_EVENTS;
}

/* Writing (block.c) */

/* It has every indexed event above `after`, up to `through`. Start one as {after, after}. */
typedef struct {
    int64_t after, through;
    Fixed t; /* Of its last event of any type, unheeded gossip aside. */
    struct BlockContents *contents;
} Block;

void block_free(Block *block);
/* Adds events from a world's memory, up to `through` or the block's end. False if they have left
 * memory, and the block is then useless. */
bool block_extend(Block *block, Sim *world, int64_t through);
/* Nothing can be added afterwards. */
void block_pack(Block *block, Writer *out);

/* Reading (block_reader.c) */

/* Holds one stored block at a time. All zeros is ready. */
typedef struct {
    int64_t after, through;
    Fixed t;
    FrameReader frames;
    JsonText body; /* The columns and streams. */
} BlockReader;

/* False if the bytes are damaged, or were made for another list of types. */
bool block_load(BlockReader *reader, JsonText packed, int64_t number);
void block_reader_free(BlockReader *reader);
/* Passes on the events that match the query's bounds and `who`, have one of `types`, and name
 * `with` too, unless that is NULL. Gives how many. */
int64_t block_read(const BlockReader *reader, const KithQuery *query, const TypeSet *types,
                   const char *with);
/* Calls `visit` with each id that its events name. */
void block_people(const BlockReader *reader, void (*visit)(void *context, JsonText id),
                  void *context);
/* The stored block as one that can be extended. */
Block block_reopen(const BlockReader *reader);
