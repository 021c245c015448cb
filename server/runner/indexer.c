#include "server/runner/indexer.h"
#include "server/runner/past.h"
#include "storage/database/sql.h"
#include "storage/index/index.h"

enum { EVENTS_A_BATCH = 4 * BLOCK_EVENTS, REPLAYED_EVENT_BYTES = 16 << 20, STEP_ITEMS = 1000 };

/* New events */

static void index_committed(void *context, Store *store, Moment mark, bool closing)
{
    Indexer *indexer = context;
    bool first = indexer->indexed < 0;
    if (!first && mark.events - indexer->indexed < (closing ? 1 : EVENTS_A_BATCH))
        return;
    /* A batch ends with a whole block, or the next would have to write that block again. */
    int64_t through = first || closing ? mark.events : mark.events / BLOCK_EVENTS * BLOCK_EVENTS;
    sql_syncing(store, false);
    sql_begin(store);
    if (first)
        index_truncate(store, mark.events);
    if (indexer->window)
        index_append(store, indexer->events, through);
    index_expire(store, mark.t - indexer->window);
    sql_commit(store, &(Fault){0}); /* A failure only leaves a gap. */
    sql_syncing(store, true);
    sql_ok(store, &(Fault){0});
    indexer->indexed = through;
}

static void set_journal(Indexer *indexer, Journal *journal)
{
    pthread_mutex_lock(&indexer->lock);
    indexer->journal = journal;
    pthread_mutex_unlock(&indexer->lock);
}

static void detach(void *indexer)
{
    set_journal(indexer, NULL);
}

void indexer_attach(Indexer *indexer, Journal *journal, const Sim *world)
{
    sim_close(indexer->events);
    indexer->events = sim_reader(world);
    indexer->indexed = -1;
    journal_set_chore(journal, (Chore){index_committed, detach, indexer});
    set_journal(indexer, journal);
}

/* Reading */

/* NULL if there is none. */
static Store *open_index(Runner *runner, StoreInfo *info)
{
    if (!runner->indexer.window)
        return NULL;
    Reply refusal = {0};
    Store *reader = past_open_reader(runner->past, &refusal);
    reply_free(&refusal);
    if (!reader || store_info(reader, info, &(Fault){0}))
        return reader;
    past_close_reader(runner->past, reader);
    return NULL;
}

bool indexer_read(Runner *runner, KithQuery *query, const char *with)
{
    StoreInfo info;
    bool for_one = query->through == query->after + 1 && !query->types && !query->player;
    Store *reader = for_one || index_serves(query) ? open_index(runner, &info) : NULL;
    if (!reader)
        return false;
    bool read = for_one ? index_find_guest(reader, query, info.origin)
                        : index_read(reader, query, with, info.origin);
    past_close_reader(runner->past, reader);
    return read;
}

/* Filling a gap */

static void write_blocks(Store *store, void *blocks)
{
    index_write(store, blocks);
}

static bool hand_to_journal(Indexer *indexer, PackedBlocks *blocks)
{
    pthread_mutex_lock(&indexer->lock);
    bool written = indexer->journal && journal_run_step(indexer->journal, write_blocks, blocks);
    pthread_mutex_unlock(&indexer->lock);
    blocks_free(blocks);
    return written;
}

typedef struct {
    int64_t after, through;
    Fixed until; /* It may stop at the first block that ends after this. */
} Gap;

static bool replay_gap(Runner *runner, Store *reader, Gap gap, const Demand *demand)
{
    Fault fault = {0};
    Replayer *replayer =
        replayer_open(store_history(reader), (SimOptions){{.event_bytes = REPLAYED_EVENT_BYTES}});
    Block block = {gap.after, gap.after};
    PackedBlocks blocks = {0};
    bool sound = replayer_seek(replayer, target_after_event(gap.after), &fault), done = false;
    while (sound && !done) {
        ReplayResult result = replayer_run(replayer, NEVER, STEP_ITEMS, &fault);
        Sim *world = replayer_world(replayer);
        sound = result != REPLAY_FAILED && world && is_wanted(demand) &&
                past_lifecycle(runner->past) == LIFECYCLE_RUNNING;
        int64_t made =
            sound && world->status.events < gap.through ? world->status.events : gap.through;
        while (sound && !done && block.through < made) {
            sound = block_extend(&block, world, made);
            if (!sound || (block.through % BLOCK_EVENTS && block.through < gap.through))
                break;
            done = block.through == gap.through || block.t > gap.until;
            blocks_add(&blocks, &block);
            if (blocks.count == VOLUME_BLOCKS)
                sound = hand_to_journal(&runner->indexer, &blocks);
        }
        sound &= done || result == REPLAY_PAUSED;
    }
    replayer_close(replayer);
    block_free(&block);
    return (!blocks.count || hand_to_journal(&runner->indexer, &blocks)) && sound;
}

bool indexer_fill(Runner *runner, const KithQuery *query, int64_t start, const Demand *demand)
{
    StoreInfo info;
    Store *reader = index_serves(query) ? open_index(runner, &info) : NULL;
    if (!reader)
        return false;
    Fixed oldest = info.mark.t - runner->indexer.window;
    Gap gap = {index_gap_start(reader, query->through), block_end(block_holding(query->through)),
               query->until};
    if (start > gap.after)
        gap.after = block_end(block_holding(start));
    gap.after = gap.after > info.origin.events ? gap.after : info.origin.events;
    gap.through = gap.through < info.mark.events ? gap.through : info.mark.events;
    bool filled = gap.after < query->through && query->through <= gap.through &&
                  query->until >= oldest && !index_is_before(reader, query->through, oldest) &&
                  replay_gap(runner, reader, gap, demand);
    past_close_reader(runner->past, reader);
    return filled;
}
