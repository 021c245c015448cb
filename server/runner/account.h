/* Accounts: what each client holds of the server, and how much of a world's time it has used.
 *
 * They form two trees, so that nothing a token does can take the admin's room:
 *
 *     all tokens -> one world's tokens -> one token
 *     the admin  -> the admin's requests to one world
 *
 * Only a root has fixed limits. Any other account may hold a fraction of what its parent still has
 * free (a "dynamic threshold"). Greedy clients therefore stop while there is room for a newcomer.
 *
 * One thread owns a tree. Any thread may call the two functions on work. */
#pragma once
#include "server/runner/reply.h"
#include <stdatomic.h>

/* The `rate` of a token that is issued without one. */
enum { DEFAULT_RATE = 100 };

typedef enum {
    RESOURCE_MEMORY,      /* Bytes of bodies, coming and going. */
    RESOURCE_CONNECTIONS, /* Those with a request in progress. */
    RESOURCE_DOWNLOADS,
    RESOURCE_JOBS,    /* Queued or running in a thread pool. */
    RESOURCE_REPORTS, /* Diffs and explanations, running or waiting to be fetched. */
    RESOURCE_COUNT,
} Resource;

typedef struct {
    int64_t of[RESOURCE_COUNT];
} ResourceAmounts;

typedef struct UsageAccount {
    struct UsageAccount *parent;
    int holders;
    bool for_tokens;
    int rate;              /* A token's. 0 for any other account. */
    int divisor;           /* It may hold 1/divisor of what its parent has free. */
    ResourceAmounts limit; /* A root's. */
    ResourceAmounts held;  /* With what its descendants hold. */
    /* The real time by which its allowance will have paid for the work done so far. */
    _Atomic double paid_at;
} UsageAccount;

UsageAccount *account_new_root(ResourceAmounts limit, bool for_tokens);
UsageAccount *account_new_world(UsageAccount *root);
UsageAccount *account_new_token(UsageAccount *world, int rate);

/* In all that follows, NULL stands for the server itself, which has no limits. */

UsageAccount *account_hold(UsageAccount *account);
void account_release(UsageAccount *account);
bool account_is_token(const UsageAccount *account);

/* How much more it may take. */
int64_t account_room(const UsageAccount *account, Resource resource);
/* If it has less room than `amount`, returns false with a 429 for a token or a 503 for the admin.
 */
bool account_has_room(const UsageAccount *account, Resource resource, int64_t amount,
                      Reply *refusal);
/* Checks no limit. A negative amount gives back. */
void account_add(UsageAccount *account, Resource resource, int64_t amount);

/* Work is counted as in KithStatus.work. Each request has this much for free. */
enum { FREE_WORK = 500 };

/* Charges a token for work beyond what is free. It may go into debt. */
void account_charge_work(UsageAccount *account, int64_t work, double now);
/* Returns false, with a 429, if a token's allowance of work is spent. */
bool account_may_work(const UsageAccount *account, double now, Reply *refusal);
