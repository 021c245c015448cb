#include "api/access/rate_limit.h"
#include "core/base/memory.h"
#include "core/base/number.h"
#include "core/base/symbol.h"
#include <stdlib.h>
#include <string.h>

RateLimits *rate_limits_new(void)
{
    return mem_new(sizeof(RateLimits));
}

RateLimit *rate_limit_find(RateLimits *rate_limits, const char *id)
{
    uint64_t key = text_hash(id, strlen(id)) | 1;
    RateLimit *rate_limit = index_pointer(&rate_limits->by_key, key);
    if (rate_limit)
        return rate_limit;
    rate_limit = mem_new(sizeof *rate_limit);
    rate_limit->key = key;
    vec_push(&rate_limits->all, rate_limit);
    index_put(&rate_limits->by_key, key, (uintptr_t)rate_limit);
    return rate_limit;
}

bool rate_limit_spend(RateLimit *rate_limit, int rate, double now)
{
    if (rate_limit->booked_until - now > 1 - 0.999 / rate)
        return false;
    rate_limit_charge(rate_limit, 1.0 / rate, now);
    return true;
}

void rate_limit_charge(RateLimit *rate_limit, double seconds, double now)
{
    rate_limit->booked_until = greater(rate_limit->booked_until, now) + seconds;
}

bool rate_limit_in_debt(const RateLimit *rate_limit, double now)
{
    return rate_limit->booked_until - now > 1.01;
}

static bool is_in_use(const RateLimit *rate_limit, double now)
{
    const UsageAccount *account = rate_limit->account;
    return rate_limit->followers || rate_limit->booked_until > now ||
           (account && (account->holders > 1 || account->paid_at > now));
}

static void rate_limit_free(RateLimit *rate_limit)
{
    account_release(rate_limit->account);
    free(rate_limit);
}

void rate_limits_tidy(RateLimits *rate_limits, double now)
{
    uint32_t kept = 0;
    EACH (RateLimit *, rate_limit, rate_limits->all) {
        if (is_in_use(*rate_limit, now)) {
            rate_limits->all.at[kept++] = *rate_limit;
        } else {
            index_remove(&rate_limits->by_key, (*rate_limit)->key);
            rate_limit_free(*rate_limit);
        }
    }
    rate_limits->all.count = kept;
}

void rate_limits_free(RateLimits *rate_limits)
{
    EACH (RateLimit *, rate_limit, rate_limits->all)
        rate_limit_free(*rate_limit);
    vec_free(&rate_limits->all);
    index_free(&rate_limits->by_key);
    free(rate_limits);
}
