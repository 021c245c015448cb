/* The history index: the events that stories and explanations are made from, kept so that they can
 * be read without a replay. It is a cache of the log. A block says which events it covers and has
 * a checksum, and whatever no sound block covers is a gap, which a replay fills. The index does not
 * say who saw an event, so it never serves a player.
 *
 * Each run of VOLUME_BLOCKS blocks has a directory of the blocks that name each person, so reading
 * one person takes no longer in a larger town. Without its directory, a volume is read whole. */
#pragma once
#include "storage/database/store.h"
#include "storage/index/block.h"

enum { VOLUME_BLOCKS = 256 };

/* Acts as a KithArchive for a query that index_serves. It reads no
 * event up to `origin`, and unless `with` is NULL, only events that name that person too. False,
 * with nothing passed on, if `query->through` is in a gap. */
bool index_read(Store *store, KithQuery *query, const char *with, Moment origin);
/* For a query of the one event `query->through`: passes it on if a block has it as a guest. */
bool index_find_guest(Store *store, const KithQuery *query, Moment origin);
/* Where the gap begins that the event `seq` is in: the start of a block. */
int64_t index_gap_start(Store *store, int64_t seq);
/* Whether the event `seq` is known to be earlier than `t`. */
bool index_is_before(Store *store, int64_t seq, Fixed t);

/* For the owner, within a transaction */

typedef struct {
    int64_t through;
    Fixed t;
    Writer bytes;
} PackedBlock;

typedef VEC(PackedBlock) PackedBlocks;

/* Packs the block, and starts the one after it. */
void blocks_add(PackedBlocks *blocks, Block *block);
void blocks_free(PackedBlocks *blocks);
void index_write(Store *store, const PackedBlocks *blocks);
/* Indexes the events in a world's memory that follow the newest block, up to `through`. */
void index_append(Store *store, Sim *world, int64_t through);
/* Drops the blocks from before `t`, but for the newest of them, which marks the window's start. */
void index_expire(Store *store, Fixed t);
/* Drops all that reaches past the event `seq`. */
void index_truncate(Store *store, int64_t seq);
/* Gives a fork the index of its parent, attached as `source`, up to the event `seq`. */
void index_copy(Store *store, int64_t seq);
