/* Real time, in seconds, by a clock that never goes back. */
#pragma once
#include <pthread.h>
#include <time.h>

double seconds_now(void);
/* By another clock, such as a thread's processor time. */
double seconds_by(clockid_t clock);

void cond_init(pthread_cond_t *condition);
/* For a condition that cond_init made. `when` may be infinite. */
void cond_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double when);
