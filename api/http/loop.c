/* The loop. libmicrohttpd's own epoll thread stalls when a multiple of 128 connections are ready,
 * so we poll its epoll descriptor ourselves, beside our mailbox. */
#include "api/http/loop.h"
#include "api/http/head_limit.h"
#include "api/http/request.h"
#include "api/http/world_handle.h"
#include "core/base/memory.h"
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

/* Tokens' replays run at a low priority, so that live worlds come first. */
static const struct {
    PoolOptions admin, tokens;
} pool_options[POOL_COUNT] = {
    [POOL_QUICK] = {{2, 2}, {3, 1}},
    [POOL_REPLAY] = {{4, 3}, {3, 1, .low_priority = true}},
    [POOL_MOMENTS] = {{4, 2}, {3, 1, .low_priority = true}},
    [POOL_WORLDS] = {{2, 2}},
    [POOL_CLUSTER] = {{16, 16}},
    [POOL_RESEARCH] = {{3, 2}, {3, 1, .low_priority = true}},
};
static const double TIDY_SECONDS = 10, GRACE_SECONDS = 2, SWEEP_SECONDS = 0.02;
static const double CLOSING_SECONDS = 0.25; /* Between looks for idle worlds. */

typedef struct {
    Task task;
    Api *api;
    UsageAccount *account;
    void (*work)(void *context), (*then)(void *context);
    void *context;
} PoolJob;

/* One world may have half of each limit. The memory of tokens and caches adds up to less than
 * HELD_BYTES_LIMIT, which is what bounds the admin's. */
static void open_accounts(Api *api)
{
    ResourceAmounts admin = {
        {[RESOURCE_DOWNLOADS] = 64, [RESOURCE_JOBS] = 4096, [RESOURCE_REPORTS] = 16}};
    ResourceAmounts tokens = {
        {[RESOURCE_MEMORY] = 640 << 20,
         [RESOURCE_CONNECTIONS] = (int64_t)api->options.most_connections * 3 / 4,
         [RESOURCE_DOWNLOADS] = 64,
         [RESOURCE_JOBS] = 4096,
         [RESOURCE_REPORTS] = 64}};
    api->admin = account_new_root(admin, false);
    api->tokens = account_new_root(tokens, true);
    api->caches = account_new_root((ResourceAmounts){{[RESOURCE_MEMORY] = 192 << 20}}, false);
}

static void finish_job(Task *task)
{
    PoolJob *job = HOLDER(task, PoolJob, task);
    job->api->jobs_out--;
    account_add(job->account, RESOURCE_JOBS, -1);
    if (job->then)
        job->then(job->context);
    account_release(job->account);
    free(job);
}

static void run_job(Task *task)
{
    PoolJob *job = HOLDER(task, PoolJob, task);
    job->work(job->context);
    task->run = finish_job;
    mailbox_post(job->api->mailbox, task);
}

void api_offload(Api *api, UsageAccount *account, PoolKind pool, void (*work)(void *context),
                 void (*then)(void *context), void *context)
{
    PoolJob *job = mem_new(sizeof *job);
    *job = (PoolJob){{.run = run_job}, api, account_hold(account), work, then, context};
    api->jobs_out++;
    account_add(account, RESOURCE_JOBS, 1);
    Pool **pools = account_is_token(account) ? api->token_pools : api->admin_pools;
    pool_post(pools[pool], account, &job->task);
}

/* At its connection limit the library stops listening, and starts again only in its next run. So
 * when a connection closes, the loop must not sleep. */
static void notice_connection(void *api, struct MHD_Connection *connection, void **context,
                              enum MHD_ConnectionNotificationCode code)
{
    (void)connection, (void)context;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED)
        ((Api *)api)->turn_again = true;
}

Api *loop_open(Host *host, const ApiOptions *options, const ApiHooks *hooks)
{
    Api *api = mem_new(sizeof *api);
    api->host = host;
    api->hooks = hooks;
    api->options = *options;
    api->now = seconds_now();
    api->next_tidy = api->now + TIDY_SECONDS;
    api->mailbox = mailbox_new();
    open_accounts(api);
    for (int i = 0; i < POOL_COUNT; i++) {
        api->admin_pools[i] = pool_new(pool_options[i].admin);
        if (pool_options[i].tokens.threads)
            api->token_pools[i] = pool_new(pool_options[i].tokens);
    }
    api->hang_ups = epoll_create1(EPOLL_CLOEXEC);
    /* clang-format off */
    api->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, request_continue, api,
        MHD_OPTION_LISTEN_SOCKET, options->listener,
        MHD_OPTION_URI_LOG_CALLBACK, request_begin, api,
        MHD_OPTION_NOTIFY_COMPLETED, request_end, api,
        MHD_OPTION_NOTIFY_CONNECTION, notice_connection, api,
        MHD_OPTION_CONNECTION_LIMIT, options->most_connections,
        MHD_OPTION_CONNECTION_TIMEOUT, options->idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_END);
    /* clang-format on */
    if (api->daemon && api->hang_ups >= 0)
        return api;
    loop_stop(api);
    loop_free(api);
    return NULL;
}

static void notice_hang_ups(Api *api)
{
    struct epoll_event events[256];
    int count = epoll_wait(api->hang_ups, events, COUNT_OF(events), 0);
    for (int i = 0; i < count; i++)
        request_abandon(events[i].data.ptr);
}

static void tidy_host(void *host)
{
    host_tidy(host);
}

static void keep_time(Api *api)
{
    if (api->now >= api->next_deadline) {
        api->next_deadline = INFINITY;
        requests_expire(api);
        api->next_deadline = greater(api->next_deadline, api->now + SWEEP_SECONDS);
    }
    if ((api->now >= api->next_closing || host_is_crowded(api->host)) && !api->stopping) {
        api->next_closing = api->now + CLOSING_SECONDS;
        handles_close_idle(api);
    }
    if (api->now >= api->next_tidy && !api->stopping) {
        api->next_tidy = api->now + TIDY_SECONDS;
        api->hooks->tidy(api);
        api_offload(api, NULL, POOL_QUICK, tidy_host, NULL, api->host);
    }
}

static int milliseconds_to_sleep(Api *api, double until)
{
    if (api->turn_again)
        return 0;
    double sleep = ceil((lesser(until, api->next_deadline) - seconds_now()) * 1000);
    MHD_UNSIGNED_LONG_LONG library_sleep;
    if (MHD_get_timeout(api->daemon, &library_sleep) == MHD_YES)
        sleep = lesser(sleep, (double)library_sleep);
    return (int)greater(sleep, 0);
}

/* One turn, which waits no longer than `until`. True if `stop` is readable. */
static bool turn(Api *api, int stop, double until)
{
    enum { CONNECTIONS, MAIL, HANG_UPS, STOP };
    struct pollfd polled[] = {
        [CONNECTIONS] = {MHD_get_daemon_info(api->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                         POLLIN},
        [MAIL] = {mailbox_descriptor(api->mailbox), POLLIN},
        [HANG_UPS] = {api->hang_ups, POLLIN},
        [STOP] = {stop, POLLIN},
    };
    poll(polled, COUNT_OF(polled), milliseconds_to_sleep(api, until));
    api->now = seconds_now();
    if (polled[MAIL].revents)
        mailbox_run(api->mailbox);
    if (polled[HANG_UPS].revents)
        notice_hang_ups(api);
    keep_time(api);
    api->turn_again = false;
    MHD_run(api->daemon);
    handles_wake(api);
    return polled[STOP].revents;
}

/* The library aborts if it is stopped with a connection suspended. Once the server is stopping
 * nobody parks, so a connection is suspended only while a job or an order is out for it. */
static void drain(Api *api)
{
    api->stopping = true;
    api->hooks->stopping(api);
    host_halt(api->host);
    requests_abandon(api);
    double cut_off = seconds_now() + GRACE_SECONDS;
    while (api->jobs_out || api->turn_again || (api->requests && api->now < cut_off)) {
        turn(api, -1, api->now + SWEEP_SECONDS);
        if (api->now >= cut_off)
            requests_disconnect(api);
    }
}

void loop_run(Api *api, int stop)
{
    while (!turn(api, stop, api->next_closing))
        continue;
    drain(api);
}

void loop_stop(Api *api)
{
    if (api->daemon)
        MHD_stop_daemon(api->daemon);
    for (int i = 0; i < POOL_COUNT; i++) {
        pool_free(api->admin_pools[i]);
        if (api->token_pools[i])
            pool_free(api->token_pools[i]);
    }
    handles_close(api);
    mailbox_run(api->mailbox);
}

void loop_free(Api *api)
{
    mailbox_free(api->mailbox);
    close(api->hang_ups);
    account_release(api->admin);
    account_release(api->tokens);
    account_release(api->caches);
    free(api);
}
