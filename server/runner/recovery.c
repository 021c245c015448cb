/* Brings worlds back without a restart: those that could not be opened, and those whose files were
 * removed or replaced while they were served. */
#include "core/base/memory.h"
#include "server/process/log.h"
#include "server/runner/host_internal.h"
#include "storage/base/clock.h"
#include "storage/database/displaced.h"
#include <stdlib.h>
#include <string.h>

static const double SHORTEST_PAUSE = 0.5;

/* If another world took the file's place, clients have lost the history that they knew. If an older
 * copy of the same one did, opening it has found and reported that. */
static void report_reopening(Runner *runner, Runner *old)
{
    if (runner->history_lost)
        return;
    if (old && strcmp(runner_summary(old).uid, runner_summary(runner).uid) != 0)
        runner_report_lost_history(
            runner, "its file was replaced while it was served, and it goes on from "
                    "the new one. What could be saved of the old one is in the trash");
    else
        log_event(LOG_INFO, "recovered", runner->name, "is served again");
}

void host_reopen(Host *host, Unreadable world, Runner *old)
{
    Fault fault = {0};
    if (world.displaced && store_rescue(world.displaced, &fault)) {
        store_close(world.displaced);
        world.displaced = NULL;
    }
    Runner *runner =
        world.displaced ? NULL : host_open_stored(host, world.name, world.source, &fault);
    if (!runner) {
        host_note_unreadable(host, world, old, &fault);
        return;
    }
    report_reopening(runner, old);
    host_publish(host, runner, old);
    runner_release(runner);
}

static void reopen_displaced(Host *host)
{
    RunnerList all = host_list(host);
    EACH (Runner *, listed, all) {
        Runner *runner = *listed;
        const Store *store = runner->state.store;
        if (store_is_displaced(store) &&
            runner_retire(runner,
                          store_is_supplanted(store) ? LIFECYCLE_REPLACED : LIFECYCLE_WITHDRAWN)) {
            log_event(LOG_ERROR, "displaced", runner->name,
                      "its files were removed, renamed or replaced while it was served");
            host_reopen(host, (Unreadable){runner->name, .displaced = runner_take_store(runner)},
                        runner);
        }
        runner_release(runner);
    }
    vec_free(&all);
}

static void retry_unreadable(Host *host)
{
    VEC(Unreadable) due = {0};
    pthread_mutex_lock(&host->lock);
    EACH (const Unreadable, world, host->unreadable)
        if (world->retry)
            vec_push(&due, (Unreadable){mem_text(world->name), .source = world->source,
                                        .displaced = world->displaced});
    pthread_mutex_unlock(&host->lock);
    EACH (Unreadable, world, due) {
        host_reopen(host, *world, NULL);
        free(world->name);
    }
    vec_free(&due);
}

/* False if the host has halted. */
static bool pause_until(Host *host, double when)
{
    pthread_mutex_lock(&host->lock);
    while (!host->halted && seconds_now() < when)
        cond_wait_until(&host->halting, &host->lock, when);
    bool running = !host->halted;
    pthread_mutex_unlock(&host->lock);
    return running;
}

/* An attempt may take a replay, so a lasting fault is given at most a fifth of a processor. */
void *recover_forever(void *context)
{
    Host *host = context;
    for (double took = 0; pause_until(host, seconds_now() + greater(SHORTEST_PAUSE, 4 * took));) {
        pthread_mutex_lock(&host->handover);
        double began = seconds_now();
        retry_unreadable(host);
        reopen_displaced(host);
        took = seconds_now() - began;
        pthread_mutex_unlock(&host->handover);
    }
    return NULL;
}
