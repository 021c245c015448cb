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
#include <time.h>
#include <unistd.h>

enum { POOL_BACKLOG_LIMIT = 1024 };
static const int pool_threads[POOL_COUNT] = {[POOL_QUICK] = 2,
                                             [POOL_REPLAY] = 3,
                                             [POOL_MOMENTS] = 4,
                                             [POOL_WORLDS] = 2,
                                             [POOL_RESEARCH] = 2};
static const double TIDY_SECONDS = 10, GRACE_SECONDS = 2, SWEEP_SECONDS = 0.02;

typedef struct {
    Task task;
    Api *api;
    void (*work)(void *context), (*then)(void *context);
    void *context;
} Job;

static void finish_job(Task *task)
{
    Job *job = HOLDER(task, Job, task);
    job->api->jobs_out--;
    if (job->then)
        job->then(job->context);
    free(job);
}

static void run_job(Task *task)
{
    Job *job = HOLDER(task, Job, task);
    job->work(job->context);
    task->run = finish_job;
    mailbox_post(job->api->mailbox, task);
}

void api_offload(Api *api, PoolKind pool, void (*work)(void *context), void (*then)(void *context),
                 void *context)
{
    Job *job = mem_new(sizeof *job);
    *job = (Job){{.run = run_job}, api, work, then, context};
    api->jobs_out++;
    pool_post(api->pools[pool], &job->task);
}

bool api_has_room(Api *api, PoolKind pool, Reply *refusal)
{
    return pool_backlog(api->pools[pool]) < POOL_BACKLOG_LIMIT ||
           problem(refusal, 503, "the server has too much of this kind of work in hand");
}

double api_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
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
    api->now = api_clock();
    api->next_tidy = api->now + TIDY_SECONDS;
    api->mailbox = mailbox_new();
    for (int i = 0; i < POOL_COUNT; i++)
        api->pools[i] = pool_new(pool_threads[i]);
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
    if (api->now >= api->next_tidy && !api->stopping) {
        api->next_tidy = api->now + TIDY_SECONDS;
        api->hooks->tidy(api);
        api_offload(api, POOL_QUICK, tidy_host, NULL, api->host);
    }
}

static int milliseconds_to_sleep(Api *api, double until)
{
    if (api->turn_again)
        return 0;
    double sleep = ceil((lesser(until, api->next_deadline) - api_clock()) * 1000);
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
    api->now = api_clock();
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
 * nobody parks, so a connection is suspended only while a job is out for it. */
static void drain(Api *api)
{
    api->stopping = true;
    api->hooks->stopping(api);
    host_halt(api->host);
    requests_abandon(api);
    double cut_off = api_clock() + GRACE_SECONDS;
    while (api->jobs_out || api->turn_again || (api->requests && api->now < cut_off)) {
        turn(api, -1, api->now + SWEEP_SECONDS);
        if (api->now >= cut_off)
            requests_disconnect(api);
    }
}

void loop_run(Api *api, int stop)
{
    while (!turn(api, stop, api->next_tidy))
        continue;
    drain(api);
}

void loop_stop(Api *api)
{
    if (api->daemon)
        MHD_stop_daemon(api->daemon);
    for (int i = 0; i < POOL_COUNT; i++)
        pool_free(api->pools[i]);
    handles_close(api);
    mailbox_run(api->mailbox);
}

void loop_free(Api *api)
{
    mailbox_free(api->mailbox);
    close(api->hang_ups);
    free(api);
}
