#include "server/runner/feed.h"
#include "core/base/memory.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Blocks come in powers of two. Batches of every size, passing through the ring, would leave the
 * heap a third holes. A batch is sealed once it nearly fills the largest. */
enum { SMALLEST_BLOCK = 256, FULL_BLOCK = 64 << 10, NEARLY_FULL = FULL_BLOCK - (4 << 10) };

struct Feed {
    /* The writer's alone: the batch being filled. */
    int64_t last;
    VEC(FeedEvent) events;
    VEC(uint64_t) who;
    People audience, onlookers;
    Writer text;
    int64_t wanted;
    Batch *caught;
    Sink landmarks;

    pthread_mutex_t lock;
    VEC(Batch *) batches; /* Oldest first, from index `oldest`. */
    uint32_t oldest;
    size_t bytes, limit;
};

bool batch_involves(const Batch *batch, const FeedEvent *event, uint64_t who)
{
    for (uint32_t i = 0; i < event->who.count; i++)
        if (batch->who[event->who.start + i] == who)
            return true;
    return false;
}

void batch_release(Batch *batch)
{
    if (atomic_fetch_sub(&batch->holders, 1) > 1)
        return;
    free((char *)batch->text);
    free(batch);
}

Feed *feed_new(size_t bytes)
{
    Feed *feed = mem_new(sizeof *feed);
    pthread_mutex_init(&feed->lock, NULL);
    feed->limit = bytes;
    return feed;
}

void feed_free(Feed *feed)
{
    feed_rewind(feed, 0);
    vec_free(&feed->events);
    vec_free(&feed->who);
    vec_free(&feed->audience);
    vec_free(&feed->onlookers);
    vec_free(&feed->batches);
    writer_free(&feed->text);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}

static void start_batch(Feed *feed)
{
    feed->events.count = feed->who.count = feed->audience.count = 0;
    writer_clear(&feed->text);
}

static void drop(Feed *feed, Batch *batch)
{
    feed->bytes -= batch->bytes;
    batch_release(batch);
}

void feed_rewind(Feed *feed, int64_t seq)
{
    start_batch(feed);
    feed->last = seq;
    pthread_mutex_lock(&feed->lock);
    while (feed->batches.count > feed->oldest &&
           feed->batches.at[feed->batches.count - 1]->last > seq)
        drop(feed, feed->batches.at[--feed->batches.count]);
    pthread_mutex_unlock(&feed->lock);
}

static size_t batch_size(const Feed *feed)
{
    return feed->text.size + feed->events.count * sizeof(FeedEvent) +
           feed->who.count * sizeof(uint64_t) + feed->audience.count * sizeof(PersonId);
}

static void take_event(void *context, const World *world, const Event *event)
{
    Feed *feed = context;
    if (event->seq <= feed->last)
        return;
    if (event->seq != feed->last + 1)
        feed_rewind(feed, 0);
    feed->last = event->seq;
    FeedEvent kept = {
        .t = event->t,
        .type = event->type,
        .text = {(uint32_t)feed->text.size, (uint32_t)event->size},
        .who = {feed->who.count, event->who_count},
        .seen_by_all = event_audience(world, event, &feed->onlookers),
        .landmark = event_is_landmark(world, event),
    };
    if (kept.landmark && feed->landmarks.take)
        feed->landmarks.take(feed->landmarks.context, world, event);
    put_bytes(&feed->text, event->json, event->size);
    for (uint32_t i = 0; i < event->who_count; i++)
        vec_push(&feed->who, identity(world, event->who[i])->key->hash);
    kept.audience = (Run){feed->audience.count, kept.seen_by_all ? 0 : feed->onlookers.count};
    if (kept.audience.count) {
        vec_reserve(&feed->audience, kept.audience.start + kept.audience.count);
        memcpy(feed->audience.at + kept.audience.start, feed->onlookers.at,
               kept.audience.count * sizeof(PersonId));
        feed->audience.count += kept.audience.count;
    }
    vec_push(&feed->events, kept);
    if (batch_size(feed) >= NEARLY_FULL)
        feed_flush(feed);
}

Sink feed_sink(Feed *feed)
{
    return (Sink){take_event, feed};
}

void feed_pass_landmarks(Feed *feed, Sink sink)
{
    feed->landmarks = sink;
}

/* Gives its offset. */
static size_t append(Writer *block, const void *items, size_t size)
{
    put_bytes(block, items, size);
    return block->size - size;
}

/* A full one is given away as it is. */
static char *take_block(Writer *block, size_t bytes)
{
    char *taken = block->at;
    if (bytes == block->room) {
        block->at = mem_resize(NULL, bytes);
        return taken;
    }
    taken = memcpy(mem_resize(NULL, bytes), block->at, block->size);
    if (bytes >= FULL_BLOCK) {
        block->room = FULL_BLOCK;
        block->at = mem_resize(block->at, block->room);
    }
    return taken;
}

/* The arrays follow the text in its block, in falling order of alignment. */
static Batch *seal_batch(Feed *feed)
{
    Writer *block = &feed->text;
    append(block, &(uint64_t){0}, -block->size % sizeof(uint64_t));
    size_t events = append(block, feed->events.at, feed->events.count * sizeof(FeedEvent));
    size_t who = append(block, feed->who.at, feed->who.count * sizeof(uint64_t));
    size_t audience = append(block, feed->audience.at, feed->audience.count * sizeof(PersonId));
    size_t bytes = SMALLEST_BLOCK;
    while (bytes < block->size)
        bytes *= 2;
    char *text = take_block(block, bytes);
    Batch *batch = mem_new(sizeof *batch);
    atomic_init(&batch->holders, 1);
    batch->first = feed->last - feed->events.count + 1;
    batch->last = feed->last;
    batch->bytes = sizeof *batch + bytes;
    batch->text = text;
    batch->events = (const FeedEvent *)(text + events);
    batch->who = (const uint64_t *)(text + who);
    batch->audience = (const PersonId *)(text + audience);
    return batch;
}

static void make_room(Feed *feed, size_t bytes)
{
    while (feed->oldest < feed->batches.count && feed->bytes + bytes > feed->limit)
        drop(feed, feed->batches.at[feed->oldest++]);
    if (feed->oldest > feed->batches.count / 2) {
        feed->batches.count -= feed->oldest;
        memmove(feed->batches.at, feed->batches.at + feed->oldest,
                feed->batches.count * sizeof(Batch *));
        feed->oldest = 0;
    }
}

void feed_flush(Feed *feed)
{
    if (!feed->events.count)
        return;
    Batch *batch = seal_batch(feed);
    start_batch(feed);
    if (batch->first <= feed->wanted && feed->wanted <= batch->last && !feed->caught) {
        atomic_fetch_add(&batch->holders, 1);
        feed->caught = batch;
    }
    pthread_mutex_lock(&feed->lock);
    make_room(feed, batch->bytes);
    vec_push(&feed->batches, batch);
    feed->bytes += batch->bytes;
    pthread_mutex_unlock(&feed->lock);
}

void feed_catch(Feed *feed, int64_t seq)
{
    feed->wanted = seq;
}

Batch *feed_caught(Feed *feed)
{
    Batch *batch = feed->caught;
    feed->caught = NULL;
    feed->wanted = 0;
    return batch;
}

Batch *feed_find(Feed *feed, int64_t seq)
{
    Batch *found = NULL;
    pthread_mutex_lock(&feed->lock);
    for (uint32_t low = feed->oldest, high = feed->batches.count; low < high && !found;) {
        uint32_t middle = low + (high - low) / 2;
        Batch *batch = feed->batches.at[middle];
        if (seq < batch->first)
            high = middle;
        else if (seq > batch->last)
            low = middle + 1;
        else
            found = batch;
    }
    if (found)
        atomic_fetch_add(&found->holders, 1);
    pthread_mutex_unlock(&feed->lock);
    return found;
}

int64_t feed_skip_to(Feed *feed, Fixed t)
{
    pthread_mutex_lock(&feed->lock);
    const Batch *oldest =
        feed->oldest < feed->batches.count ? feed->batches.at[feed->oldest] : NULL;
    int64_t seq = oldest && oldest->events[0].t < t ? oldest->first - 1 : 0;
    pthread_mutex_unlock(&feed->lock);
    return seq;
}
