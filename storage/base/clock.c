#include "storage/base/clock.h"
#include <math.h>

double seconds_by(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double seconds_now(void)
{
    return seconds_by(CLOCK_MONOTONIC);
}

void cond_init(pthread_cond_t *condition)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void cond_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double when)
{
    if (isinf(when)) {
        pthread_cond_wait(condition, lock);
        return;
    }
    struct timespec until = {(time_t)when, (long)((when - floor(when)) * 1e9)};
    pthread_cond_timedwait(condition, lock, &until);
}
