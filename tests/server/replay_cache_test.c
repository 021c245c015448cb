#include "server/runner/replay_cache.h"
#include "tests/support/test.h"
#include <pthread.h>
#include <unistd.h>

static ReplayCache *cache;

static void *take(void *position)
{
    return replay_cache_take(cache, *(const int64_t *)position);
}

/* Readers that each began a replay of their own would keep taking the slots from one another. */
TEST(a_reader_near_a_busy_replayer_waits_for_it_and_one_far_off_does_not)
{
    cache = replay_cache_new(3, 100, 100);
    for (int64_t position = 900; position < 1100; position += 199) {
        ReplaySlot *busy = replay_cache_take(cache, 1000);
        for (int64_t far_off = 899; far_off <= 1100; far_off += 201) {
            ReplaySlot *other = replay_cache_take(cache, far_off);
            ck_assert_ptr_ne(other, busy);
            replay_cache_return(cache, other, NO_REPLAY_SPAN);
        }
        pthread_t reader;
        void *taken;
        ck_assert_int_eq(pthread_create(&reader, NULL, take, &position), 0);
        usleep(20000); /* Time enough, as a rule, to take another slot by mistake. */
        replay_cache_return(cache, busy, (ReplaySpan){900, 1000});
        pthread_join(reader, &taken);
        ck_assert_ptr_eq(taken, busy);
        replay_cache_return(cache, taken, NO_REPLAY_SPAN);
    }
    replay_cache_free(cache);
}
END_TEST
