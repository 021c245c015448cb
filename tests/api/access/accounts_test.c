/* Accounts, fair queues and pools, without a server. */
#include "core/base/memory.h"
#include "server/runner/fair_queue.h"
#include "server/runner/pool.h"
#include "tests/support/test.h"
#include <semaphore.h>

enum { TOKENS = 21 };

static UsageAccount *root, *worlds[2], *tokens[TOKENS], *outsider;

/* `tokens` are all of the first world, and `outsider` is of the second. */
static void open_accounts(void)
{
    root = account_new_root((ResourceAmounts){{[RESOURCE_DOWNLOADS] = 64}}, true);
    for (int i = 0; i < 2; i++)
        worlds[i] = account_new_world(root);
    for (int i = 0; i < TOKENS; i++)
        tokens[i] = account_new_token(worlds[0], DEFAULT_RATE);
    outsider = account_new_token(worlds[1], DEFAULT_RATE);
}

static int take_all_downloads(UsageAccount *account)
{
    int taken = 0;
    for (; account_room(account, RESOURCE_DOWNLOADS); taken++)
        account_add(account, RESOURCE_DOWNLOADS, 1);
    return taken;
}

/* A second download needs 64 - 2 * (the world's) > 32, which holds for the first eight tokens. */
TEST(twenty_greedy_tokens_leave_room_for_another)
{
    open_accounts();
    for (int i = 0; i < TOKENS; i++)
        ck_assert_int_eq(take_all_downloads(tokens[i]), i < 8 ? 2 : 1);
}
END_TEST

TEST(one_worlds_tokens_take_at_most_half)
{
    open_accounts();
    for (int i = 0; i < 100; i++) {
        UsageAccount *token = account_new_token(worlds[0], DEFAULT_RATE);
        take_all_downloads(token);
        account_release(token);
    }
    ck_assert_int_eq(root->held.of[RESOURCE_DOWNLOADS], 32);
    ck_assert_int_eq(take_all_downloads(outsider), 1);
}
END_TEST

static int thousands_of_work_allowed(UsageAccount *token, double now)
{
    Reply refusal = {0};
    int count = 0;
    for (; account_may_work(token, now, &refusal); count++)
        account_charge_work(token, 1001, now);
    ck_assert_int_eq(refusal.status, 429);
    reply_free(&refusal);
    return count;
}

TEST(a_token_has_a_tenth_of_the_time_and_a_hundredth_in_a_busy_world)
{
    open_accounts();
    ck_assert_int_eq(thousands_of_work_allowed(tokens[0], 10), 100);
    ck_assert_int_eq(thousands_of_work_allowed(tokens[0], 10.5), 50);
    ck_assert_int_eq(thousands_of_work_allowed(tokens[0], 20), 100);
    ck_assert_int_eq(thousands_of_work_allowed(tokens[1], 20), 100);
    ck_assert_int_eq(thousands_of_work_allowed(tokens[2], 20), 10);
    ck_assert_int_eq(thousands_of_work_allowed(outsider, 20), 100);
}
END_TEST

TEST(a_light_account_goes_ahead_of_a_heavy_ones_backlog_and_each_keeps_its_order)
{
    open_accounts();
    FairQueue queue = {0};
    Task heavy[3], light[3];
    for (int i = 0; i < 3; i++)
        fair_queue_put(&queue, tokens[0], &heavy[i]);
    for (int i = 0; i < 3; i++)
        fair_queue_put(&queue, tokens[1], &light[i]);
    const Task *expected[] = {heavy, light, light + 1, light + 2, heavy + 1, heavy + 2};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        Task *task = fair_queue_take(&queue, NULL, NULL);
        ck_assert_ptr_eq(task, expected[i]);
        fair_queue_charge(&queue, task->account, task->account == tokens[0] ? 1000 : 10);
    }
    ck_assert_ptr_null(fair_queue_take(&queue, NULL, NULL));
    fair_queue_free(&queue);
}
END_TEST

static sem_t gate;
static atomic_int passed;

static void wait_at_gate(Task *task)
{
    (void)task;
    sem_wait(&gate);
    passed++;
}

static void open_gate(Task *task)
{
    (void)task;
    for (int i = 0; i < TOKENS; i++)
        sem_post(&gate);
}

/* If the first world took both threads, the gate would never open. */
TEST(a_world_whose_tasks_block_leaves_a_thread_to_another)
{
    open_accounts();
    sem_init(&gate, 0, 0);
    Pool *pool = pool_new((PoolOptions){.threads = 2, .threads_per_world = 1});
    Task blocked[TOKENS];
    for (int i = 0; i < TOKENS; i++) {
        blocked[i] = (Task){.run = wait_at_gate};
        pool_post(pool, tokens[i], &blocked[i]);
    }
    pool_post(pool, outsider, &(Task){.run = open_gate});
    pool_free(pool);
    ck_assert_int_eq(passed, TOKENS);
}
END_TEST
