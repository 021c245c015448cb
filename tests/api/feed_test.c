#include "server/runner/filter.h"
#include "tests/support/test.h"
#include <string.h>

static void free_feed(void *feed)
{
    feed_free(feed);
}

static Feed *feed_on(World *world, size_t bytes)
{
    Feed *feed = at_test_end(free_feed, feed_new(bytes));
    world_set_sink(world, feed_sink(feed));
    return feed;
}

/* Gives the last event so far. */
static int64_t come_and_go(World *world, Feed *feed, int number)
{
    submit(world, "define", "{'people': [{'id': 'p%d'}]}", number);
    submit(world, "remove", "{'id': 'p%d'}", number);
    feed_flush(feed);
    return world_event_count(world);
}

static bool has(Feed *feed, int64_t seq)
{
    Batch *batch = feed_find(feed, seq);
    if (batch)
        batch_release(batch);
    return batch;
}

TEST(the_ring_keeps_the_newest_within_its_bytes_and_a_held_batch_outlives_it)
{
    World *world = given("{}");
    Feed *feed = feed_on(world, 4000);
    Batch *held = feed_find(feed, come_and_go(world, feed, 0));
    int64_t last = 0;
    for (int i = 1; i < 100; i++)
        last = come_and_go(world, feed, i);
    size_t bytes = 0;
    for (Batch *batch; (batch = feed_find(feed, last)); batch_release(batch)) {
        bytes += batch->bytes;
        last = batch->first - 1;
    }
    ck_assert(last > held->last && bytes > 3000 && bytes <= 4000);
    ck_assert(batch_involves(held, batch_event(held, held->last), text_hash("p0", 2)));
    ck_assert(!batch_involves(held, batch_event(held, held->last), text_hash("p1", 2)));
    batch_release(held);
}
END_TEST

TEST(rewinding_forgets_only_what_came_after)
{
    World *world = given("{}");
    Feed *feed = feed_on(world, 1 << 20);
    int64_t kept_seq = come_and_go(world, feed, 0), undone = come_and_go(world, feed, 1);
    feed_rewind(feed, kept_seq);
    ck_assert(has(feed, kept_seq) && !has(feed, kept_seq + 1) && !has(feed, undone));
}
END_TEST

TEST(a_scan_stops_at_the_confirmed_cursor)
{
    World *world = given("{}");
    Feed *feed = feed_on(world, 1 << 20);
    int64_t confirmed = come_and_go(world, feed, 0);
    come_and_go(world, feed, 1);
    Scan scan = {.filter = {.until = NEVER}, .most = 100, .most_bytes = 1 << 20};
    ck_assert(scan_feed(&scan, feed, confirmed));
    ck_assert_int_eq(scan.next, confirmed);
    ck_assert(strstr(writer_text(&scan.text), "p0") && !strstr(writer_text(&scan.text), "p1"));
    scan_free(&scan);
}
END_TEST
