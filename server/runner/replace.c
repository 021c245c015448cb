/* Loading a world over another. The old one is served until the new one is safely on disk. */
#include "server/process/log.h"
#include "server/runner/host_internal.h"
#include "storage/database/saved_landmarks.h"

/* Takes the world, which was opened with the runner's options. */
static bool swap_worlds(Host *host, Runner *old, Runner *runner, Sim *world, JsonText text,
                        Reply *refusal)
{
    Fault fault = {0};
    CreateOptions options = {.landmarks = saved_landmarks_find(text)};
    Store *draft = store_draft_replacement(store_path(old->state.store), options, world, &fault);
    if (!draft || !runner_retire(old, LIFECYCLE_REPLACED)) {
        sim_close(world);
        if (!draft)
            return refuse_for_fault(refusal, &fault);
        draft_discard(draft);
        return refuse_for_lifecycle(refusal, LIFECYCLE_STOPPED);
    }
    Store *store = runner_take_store(old);
    if (!store_replace(store, draft, world, &fault)) {
        sim_close(world);
        store_close(store);
        host_reopen(host, (Unreadable){old->name}, old);
        return refuse_for_fault(refusal, &fault);
    }
    if (!runner_open(runner, store, world, &fault)) {
        host_note_unreadable(host, (Unreadable){old->name}, old, &fault);
        return refuse_for_fault(refusal, &fault);
    }
    host_publish(host, runner, old);
    log_event(LOG_INFO, "replaced", runner->name, "is replaced, and the old world is in the trash");
    return true;
}

static Runner *replace(Host *host, Runner *old, JsonText text, Reply *refusal)
{
    Runner *runner = runner_new(host, old->name);
    Sim *world = world_from_text(text.at, text.size, runner_options(runner), refusal);
    if (world && swap_worlds(host, old, runner, world, text, refusal))
        return runner;
    runner_release(runner);
    return NULL;
}

Runner *host_replace(Host *host, const char *name, JsonText text, Reply *refusal)
{
    /* Opened first, so that a slow world does not hold up the handover of others. */
    Runner *opened = host_open(host, name);
    pthread_mutex_lock(&host->handover);
    Reply missing = {0};
    Runner *old = host_find(host, name, &missing);
    reply_free(&missing);
    Runner *runner =
        old ? replace(host, old, text, refusal) : host_create(host, name, text, refusal);
    pthread_mutex_unlock(&host->handover);
    if (opened)
        runner_release(opened);
    if (old)
        runner_release(old);
    return runner;
}
