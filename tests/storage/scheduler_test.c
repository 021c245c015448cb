#include "storage/base/scheduler.h"
#include "tests/support/test.h"
#include <semaphore.h>
#include <stdatomic.h>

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

static void run_light(void *context)
{
    (void)context;
    light_has_run = true;
    sem_post(&released);
}

/* The first activity ends only once the light one has run, on a scheduler of one thread. */
TEST(neither_a_blocked_activity_nor_a_busy_one_starves_another)
{
    ActivityTurn *heavy_turns[] = {block, spin};
    for (int i = 0; i < 2; i++) {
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
