#include "api/http/world_handle.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

WorldHandle *handle_hold(WorldHandle *handle)
{
    atomic_fetch_add(&handle->holders, 1);
    return handle;
}

void handle_release(WorldHandle *handle)
{
    if (atomic_fetch_sub(&handle->holders, 1) > 1)
        return;
    handle->api->hooks->handle_freed(handle);
    account_release(handle->admin);
    account_release(handle->tokens);
    vec_free(&handle->parked);
    index_free(&handle->people);
    runner_release(handle->runner);
    free(handle);
}

/* Where a handle of this name is, or would go. */
static uint32_t position_of(const Api *api, const char *name)
{
    uint32_t low = 0, high = api->handles.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(api->handles.at[middle]->summary.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static WorldHandle *handle_named(const Api *api, const char *name)
{
    uint32_t position = position_of(api, name);
    WorldHandle *handle = position < api->handles.count ? api->handles.at[position] : NULL;
    return handle && strcmp(handle->summary.name, name) == 0 ? handle : NULL;
}

static void close_handle(WorldHandle *handle)
{
    runner_watch(handle->runner, NULL, NULL);
    handle->summary.closed = true;
    handle->summary.withdrawn = runner_summary(handle->runner).withdrawn;
    handle->summary.replaced = runner_summary(handle->runner).replaced;
    vec_remove(&handle->api->handles, position_of(handle->api, handle->summary.name));
    handle->api->hooks->handle_changed(handle);
    handle_release(handle);
}

static void read_update(Task *task)
{
    WorldHandle *handle = HOLDER(task, WorldHandle, update);
    atomic_store(&handle->update_posted, false);
    if (!handle->summary.closed) {
        handle->summary = runner_summary(handle->runner);
        if (handle->summary.closed)
            close_handle(handle);
        else
            handle->api->hooks->handle_changed(handle);
    }
    handle_release(handle);
}

/* On the world's thread. */
static void post_update(void *context)
{
    WorldHandle *handle = context;
    if (!atomic_exchange(&handle->update_posted, true))
        mailbox_post(handle->api->mailbox, &handle_hold(handle)->update);
}

static WorldHandle *open_handle(Api *api, Runner *runner)
{
    WorldHandle *handle = mem_new(sizeof *handle);
    handle->api = api;
    handle->runner = runner;
    handle->holders = 1;
    handle->admin = account_new_world(api->admin);
    handle->tokens = account_new_world(api->tokens);
    api->hooks->handle_opened(handle);
    handle->update.run = read_update;
    runner_watch(runner, post_update, handle);
    handle->summary = runner_summary(runner);
    return handle;
}

WorldHandle *handle_of(Api *api, Runner *runner)
{
    Summary summary = runner_summary(runner);
    WorldHandle *known = handle_named(api, summary.name);
    if (summary.closed || (known && known->runner == runner)) {
        runner_release(runner);
        return summary.closed ? NULL : known;
    }
    /* `known` is a deleted world of the same name, whose last update is still in the mailbox. */
    if (known)
        close_handle(known);
    WorldHandle *handle = open_handle(api, runner);
    *(WorldHandle **)vec_insert(&api->handles, position_of(api, summary.name)) = handle;
    if (!handle->summary.closed)
        return handle;
    close_handle(handle);
    return NULL;
}

WorldHandle *handle_find(Api *api, const char *name, Reply *refusal)
{
    WorldHandle *handle = handle_named(api, name);
    Runner *runner = handle ? NULL : host_find(api->host, name, refusal);
    if (!runner)
        return handle;
    handle = handle_of(api, runner_hold(runner));
    Summary last = handle ? (Summary){0} : runner_summary(runner);
    runner_release(runner);
    if (last.replaced || last.withdrawn)
        problem(refusal, last.replaced ? 409 : 503, "the world \"%s\" is being %s; try again", name,
                last.replaced ? "replaced" : "reopened");
    else if (!handle)
        problem(refusal, 404, "the world \"%s\" has been deleted", name);
    return handle;
}

/* A cluster's node may be unable to fetch a world, or be busy with others. */
static const double CLUSTER_OPENING_SECONDS = 20;

typedef struct OpeningWait {
    Awaiter awaiter;
    Request *request;
    WorldRole role;
    char *name;
    char token[];
} OpeningWait;

static void end_wait(OpeningWait *wait)
{
    wait->request->kept_open[wait->role].runner = wait->awaiter.runner;
    free(wait->name);
    free(wait);
}

static void world_opened(Task *task)
{
    OpeningWait *wait = HOLDER(task, OpeningWait, awaiter.done);
    Request *request = wait->request;
    request->api->jobs_out--;
    request->interrupt = NULL;
    end_wait(wait);
    if (request->phase == PHASE_SERVED)
        request_route_again(request);
    else
        request_resume(request);
}

static void stop_opening(Request *request)
{
    cluster_stop_waking(request->api->options.cluster, request->opening->name,
                        &request->opening->awaiter);
}

bool handle_keep_open(Request *request, WorldRole role, const char *name, const char *token)
{
    Api *api = request->api;
    if (request->kept_open[role].awaited)
        return true;
    request->kept_open[role].awaited = true;
    const WorldHandle *handle = handle_named(api, name);
    if (handle) {
        request->kept_open[role].runner = runner_hold(handle->runner);
        return true;
    }
    size_t token_size = token ? strlen(token) + 1 : 0;
    OpeningWait *wait = mem_new(sizeof *wait + token_size);
    *wait = (OpeningWait){{.mailbox = api->mailbox, .done.run = world_opened}, request, role};
    if (token)
        wait->awaiter.token = memcpy(wait->token, token, token_size);
    Cluster *cluster = api->options.cluster;
    if (!(cluster ? cluster_wake(cluster, name, &wait->awaiter)
                  : host_wake(api->host, name, &wait->awaiter))) {
        end_wait(wait);
        return true;
    }
    api->jobs_out++;
    wait->name = mem_text(name);
    request->opening = wait;
    /* This also lifts the deadline for the head, since the wait is not the client's fault. */
    request_suspend_until(request, api->now + CLUSTER_OPENING_SECONDS,
                          cluster ? stop_opening : NULL);
    return false;
}

void handles_close_idle(Api *api)
{
    RunnerList overdue = host_overdue(api->host, api->now);
    EACH (Runner *, runner, overdue) {
        Summary summary = runner_summary(*runner);
        WorldHandle *handle = handle_named(api, summary.name);
        if (handle && (handle->holders > 1 || !api->hooks->handle_is_spare(handle))) {
            runner_release(*runner);
            continue;
        }
        if (handle)
            close_handle(handle);
        if (api->options.cluster)
            cluster_close_idle(api->options.cluster, *runner);
        else
            host_close_idle(api->host, *runner);
    }
    vec_free(&overdue);
}

void handles_gather(Api *api)
{
    RunnerList all = host_list(api->host);
    EACH (Runner *, runner, all)
        handle_of(api, *runner);
    vec_free(&all);
}

bool handle_refuse_closed(const WorldHandle *handle, Reply *refusal)
{
    if (handle->api->stopping)
        return problem(refusal, 503, "the server is stopping");
    if (handle->summary.replaced)
        return problem(refusal, 409, "another world has been loaded over this one");
    if (handle->summary.withdrawn)
        return problem(refusal, 503, "this node has put its copy of the world away");
    return problem(refusal, 404, "the world \"%s\" has been deleted", handle->summary.name);
}

static void order_done(Task *task)
{
    PendingOrder *pending = HOLDER(task, PendingOrder, order.done);
    WorldHandle *handle = pending->handle;
    handle->api->jobs_out--;
    pending->then(pending);
    handle_release(handle);
}

void handle_ask(WorldHandle *handle, PendingOrder *pending, void (*then)(PendingOrder *pending))
{
    pending->handle = handle_hold(handle);
    pending->then = then;
    pending->order.mailbox = handle->api->mailbox;
    pending->order.done.run = order_done;
    handle->api->jobs_out++;
    runner_queue(handle->runner, &pending->order);
    if (!handle->asked)
        vec_push(&handle->api->asked, handle_hold(handle));
    handle->asked = true;
}

void handles_wake(Api *api)
{
    EACH (WorldHandle *, handle, api->asked) {
        (*handle)->asked = false;
        runner_wake((*handle)->runner);
        handle_release(*handle);
    }
    api->asked.count = 0;
}

void handles_close(Api *api)
{
    while (api->handles.count)
        close_handle(api->handles.at[api->handles.count - 1]);
    handles_wake(api);
    vec_free(&api->asked);
    vec_free(&api->handles);
}
