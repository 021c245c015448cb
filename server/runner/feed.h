/* A world's recent events, in a ring bounded in bytes. One thread writes, and any may read.
 *
 * Events are kept in batches that never change, so a reader holds a batch and scans it with no
 * lock, and cannot hold up the writer. Each event has its type, people and audience beside its
 * JSON, so that filters parse nothing. The ring may run ahead of what the journal has confirmed:
 * readers stop at their summary's cursor. */
#pragma once
#include "core/kernel/world.h"
#include <stdatomic.h>

/* A run within one of a batch's arrays. */
typedef struct {
    uint32_t start, count;
} Run;

typedef struct {
    Fixed t;
    const EventType *type;
    Run text, who, audience;
    bool seen_by_all, landmark;
} FeedEvent;

typedef struct {
    atomic_int holders;
    int64_t first, last; /* Of `seq`. */
    size_t bytes;
    const FeedEvent *events;
    const uint64_t *who; /* The text_hash of each id, since readers have no world to ask. */
    const PersonId *audience;
    const char *text;
} Batch;

static inline const FeedEvent *batch_event(const Batch *batch, int64_t seq)
{
    return &batch->events[seq - batch->first];
}

bool batch_involves(const Batch *batch, const FeedEvent *event, uint64_t who);
void batch_release(Batch *batch);

typedef struct Feed Feed;

/* It always keeps its newest batch, however large. */
Feed *feed_new(size_t bytes);
void feed_free(Feed *feed);

/* For the writer. The sink drops events that the feed has had; a gap empties the ring. */
Sink feed_sink(Feed *feed);
/* Has the landmarks that it takes passed on to another sink. */
void feed_pass_landmarks(Feed *feed, Sink sink);
/* Lets readers have what the sink has taken. */
void feed_flush(Feed *feed);
/* Forgets the batches that go beyond `seq`, and expects the event after it. */
void feed_rewind(Feed *feed, int64_t seq);
/* Sets aside the batch that will hold this event, which one burst could otherwise push out of the
 * ring before it is read. feed_caught gives it, to be released, or NULL if it has not come. */
void feed_catch(Feed *feed, int64_t seq);
Batch *feed_caught(Feed *feed);

/* The batch that holds this event, to be released, or NULL. */
Batch *feed_find(Feed *feed, int64_t seq);
/* The `seq` before the oldest event that is kept, if that event came before `t`. Else 0. */
int64_t feed_skip_to(Feed *feed, Fixed t);
