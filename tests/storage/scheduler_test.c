#include "storage/base/clock.h"
#include "storage/base/scheduler.h"
#include "tests/support/test.h"
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

static sem_t released;
static atomic_bool light_has_run;

static double block(void *context)
{
    (void)context;
    sem_wait(&released);
    return NO_MORE_TURNS;
}

static double spin(void *context)
{
    (void)context;
    return light_has_run ? NO_MORE_TURNS : 0;
}

static double compute(void *context)
{
    (void)context;
    while (!light_has_run) {
    }
    return NO_MORE_TURNS;
}

static void run_light(void *context)
{
    (void)context;
    light_has_run = true;
    sem_post(&released);
}

/* The first activity ends only once the light one has run, on a scheduler of one thread. */
TEST(neither_a_blocked_activity_nor_a_busy_one_starves_another)
{
    ActivityTurn *heavy_turns[] = {block, spin, compute};
    for (int i = 0; i < 3; i++) {
        sem_init(&released, 0, 0);
        light_has_run = false;
        Scheduler *scheduler = scheduler_new(1);
        Activity *heavy = activity_new(scheduler, heavy_turns[i], NULL);
        activity_wake(heavy);
        scheduler_call(scheduler, run_light, NULL);
        activity_join(heavy);
        ck_assert(light_has_run);
        activity_free(heavy);
        scheduler_free(scheduler);
    }
}

/* Gets a little processor time every 5 ms for 0.3 s, as on a busy machine. It notes whether it was
 * relieved, unless this machine really did hold it up for long. */
static double crawl(void *relieved)
{
    bool held_up = false, has_run = false;
    double began = seconds_now(), now = began;
    while (now < began + 0.3) {
        double before = now;
        usleep(5000);
        has_run = light_has_run;
        now = seconds_now();
        held_up |= now - before > 0.05;
    }
    *(bool *)relieved = has_run && !held_up;
    return NO_MORE_TURNS;
}

TEST(a_turn_that_is_short_of_a_processor_brings_no_spare_thread)
{
    sem_init(&released, 0, 0);
    light_has_run = false;
    bool relieved = true;
    Scheduler *scheduler = scheduler_new(1);
    Activity *slow = activity_new(scheduler, crawl, &relieved);
    activity_wake(slow);
    scheduler_call(scheduler, run_light, NULL);
    activity_join(slow);
    activity_free(slow);
    scheduler_free(scheduler);
    ck_assert(!relieved);
    ck_assert(light_has_run);
}
