/* Keeps a served world's history index (storage/index/index.h), with no thread of its own. The
 * journal's thread indexes new events from memory once they are committed. A gap is filled by the
 * first reading that meets it, on that reading's thread. */
#pragma once
#include "server/runner/runner.h"
#include "storage/journal/journal.h"
#include <pthread.h>

typedef struct {
    Fixed window; /* How far back the index reaches. With 0 there is none. */

    pthread_mutex_t lock; /* Held while a gap's blocks are handed to the journal. */
    Journal *journal;

    /* Used only by the journal's thread */
    Sim *events;
    int64_t indexed; /* The last event that it has dealt with, or -1 before it has looked. */
} Indexer;

/* For the world's thread. It lasts until the journal closes. */
void indexer_attach(Indexer *indexer, Journal *journal, const Sim *world);

/* Blocks. Acts as a KithArchive if the index can serve the query, and otherwise gives false. See
 * index_read for `with`. */
bool indexer_read(Runner *runner, KithQuery *query, const char *with);
/* Blocks. Replays the newest part of the gap at `query->through` into the index, from the snapshot
 * whose last event is `start` if the gap is that long. False if the index cannot serve the query,
 * or the gap is outside its window, or the replay failed or was given up. */
bool indexer_fill(Runner *runner, const KithQuery *query, int64_t start, const Demand *demand);
