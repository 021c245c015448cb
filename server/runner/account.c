#include "server/runner/account.h"
#include "core/base/memory.h"
#include <stdlib.h>

enum {
    TOKEN_DIVISOR = 32,   /* At the default rate. A higher rate gives a larger share. */
    WORK_PER_RATE = 1000, /* A token's allowance a second, for each unit of its rate. */
    /* A world is busy while its tokens together spend more than this many allowances. Work then
     * costs BUSY_PRICE times as much. */
    BUSY_ALLOWANCES = 2,
    BUSY_PRICE = 10,
};
/* An allowance may be spent this many seconds in advance. */
static const double BURST_SECONDS = 1;
/* One very costly request shuts its token out for no longer than this. */
static const double LONGEST_DEBT_SECONDS = 30;

static const char *const resource_names[RESOURCE_COUNT] = {
    [RESOURCE_MEMORY] = "memory for bodies and unread answers",
    [RESOURCE_CONNECTIONS] = "requests in progress",
    [RESOURCE_DOWNLOADS] = "downloads",
    [RESOURCE_JOBS] = "replays and other background jobs",
    [RESOURCE_REPORTS] = "diffs and explanations",
};

UsageAccount *account_new_root(ResourceAmounts limit, bool for_tokens)
{
    UsageAccount *root = mem_new(sizeof *root);
    root->holders = 1;
    root->for_tokens = for_tokens;
    root->limit = limit;
    return root;
}

static UsageAccount *new_child(UsageAccount *parent, int divisor)
{
    UsageAccount *child = account_new_root((ResourceAmounts){0}, parent->for_tokens);
    child->parent = account_hold(parent);
    child->divisor = divisor;
    return child;
}

UsageAccount *account_new_world(UsageAccount *root)
{
    return new_child(root, 1);
}

UsageAccount *account_new_token(UsageAccount *world, int rate)
{
    int divisor = rate <= DEFAULT_RATE ? TOKEN_DIVISOR : TOKEN_DIVISOR * DEFAULT_RATE / rate;
    UsageAccount *token = new_child(world, divisor ? divisor : 1);
    token->rate = rate;
    return token;
}

UsageAccount *account_hold(UsageAccount *account)
{
    if (account)
        account->holders++;
    return account;
}

void account_release(UsageAccount *account)
{
    if (!account || --account->holders)
        return;
    account_release(account->parent);
    free(account);
}

bool account_is_token(const UsageAccount *account)
{
    return account && account->rate;
}

/* Each unit that an account takes also leaves its parent with less free, so it uses up `cost` units
 * of the slack. The division rounds up, so that an account with nothing may take the last slot. */
int64_t account_room(const UsageAccount *account, Resource resource)
{
    if (!account)
        return INT64_MAX;
    int64_t slack = 0, cost = 1;
    for (; account->parent; account = account->parent) {
        slack -= account->divisor * account->held.of[resource];
        cost += account->divisor;
    }
    slack += account->limit.of[resource] - account->held.of[resource];
    return slack > 0 ? (slack - 1) / cost + 1 : 0;
}

bool account_has_room(const UsageAccount *account, Resource resource, int64_t amount,
                      Reply *refusal)
{
    if (amount <= account_room(account, resource))
        return true;
    return account->for_tokens ? problem(refusal, 429, "this would exceed the token's share of %s",
                                         resource_names[resource])
                               : problem(refusal, 503, "the server has no more room for %s",
                                         resource_names[resource]);
}

void account_add(UsageAccount *account, Resource resource, int64_t amount)
{
    for (; account; account = account->parent)
        account->held.of[resource] += amount;
}

static void book(UsageAccount *account, double seconds, double now, double latest)
{
    double before = account->paid_at;
    while (!atomic_compare_exchange_weak(&account->paid_at, &before,
                                         lesser(greater(before, now) + seconds, latest))) {
    }
}

void account_charge_work(UsageAccount *account, int64_t work, double now)
{
    if (!account_is_token(account) || work <= 0)
        return;
    /* A low rate limits how often a token asks, and not how much one request may do. */
    double seconds = (double)work / WORK_PER_RATE / greater(account->rate, DEFAULT_RATE);
    if (account->parent->paid_at > now + BURST_SECONDS)
        seconds *= BUSY_PRICE;
    book(account, seconds, now, now + LONGEST_DEBT_SECONDS);
    book(account->parent, seconds / BUSY_ALLOWANCES, now, now + LONGEST_DEBT_SECONDS);
}

bool account_may_work(const UsageAccount *account, double now, Reply *refusal)
{
    return !account_is_token(account) || account->paid_at < now + BURST_SECONDS ||
           problem(refusal, 429, "this token has used up its share of the world's time for now");
}
