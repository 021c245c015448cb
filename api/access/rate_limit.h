/* How much of its rate each token has used. A request books 1/rate of a second, and a token may be
 * booked up to a second ahead, so it gets a burst of `rate` and then `rate` a second. */
#pragma once
#include "core/base/index.h"
#include "core/base/vec.h"
#include "server/runner/account.h"

typedef struct {
    uint64_t key;
    double booked_until;
    int followers;         /* The token's open long-polls and streams. */
    UsageAccount *account; /* The token's, which this holds. NULL until its first request. */
} RateLimit;

typedef struct RateLimits {
    VEC(RateLimit *) all;
    Index by_key;
} RateLimits;

RateLimits *rate_limits_new(void);
/* A token's rate limit, made on first use. The pointer is good until the next tidy. */
RateLimit *rate_limit_find(RateLimits *rate_limits, const char *id);
/* False, with nothing booked, if there is no room for a request. */
bool rate_limit_spend(RateLimit *rate_limit, int rate, double now);
/* Whether it is booked further ahead than single requests could take it. */
bool rate_limit_in_debt(const RateLimit *rate_limit, double now);
void rate_limit_charge(RateLimit *rate_limit, double seconds, double now);

/* Drops the entries of tokens that hold nothing and owe nothing. */
void rate_limits_tidy(RateLimits *rate_limits, double now);
void rate_limits_free(RateLimits *rate_limits);
