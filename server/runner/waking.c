/* Opens a closed world when it is asked for, and closes an idle one. Each is a job on the host's
 * threads, during which the world's entry is `busy` and only that job touches its file. */
#include "server/process/log.h"
#include "server/runner/host_internal.h"
#include "storage/base/clock.h"
#include "storage/database/displaced.h"
#include "storage/database/integrity.h"
#include "storage/database/tokens.h"
#include <stdlib.h>
#include <string.h>

enum { CLOSINGS_QUEUED_LIMIT = 8 };

static bool close_one(Host *host, uint32_t left_queued);

/* Opening */

void host_settle(Host *host, ManifestEntry *entry)
{
    entry->busy = false;
    for (Awaiter *awaiter; (awaiter = entry->awaiters);) {
        entry->awaiters = awaiter->next;
        awaiter->runner = entry->runner ? runner_hold(entry->runner) : NULL;
        awaiter->over = true;
        if (entry->runner)
            entry->runner->used_at = seconds_now();
        if (awaiter->mailbox)
            mailbox_post(awaiter->mailbox, &awaiter->done);
    }
    pthread_cond_broadcast(&host->settled);
}

/* With the lock held. Whether someone waits who needs no token, or names one of these. */
static bool is_awaited_by(const ManifestEntry *entry, const json_t *tokens)
{
    for (const Awaiter *awaiter = entry->awaiters; awaiter; awaiter = awaiter->next)
        if (!awaiter->token || json_object_get(tokens, awaiter->token))
            return true;
    return false;
}

json_t *stored_tokens(const char *path)
{
    Fault fault = {0};
    Store *reader = store_open(path, STORE_READER, &fault);
    json_t *tokens = reader ? store_tokens(reader, &fault) : NULL;
    store_close(reader);
    return tokens;
}

/* A stranger must not be able to fill the server's memory by naming its worlds. If this gives
 * false, the entry is settled. */
static bool should_open(Host *host, ManifestEntry *entry, const char *path)
{
    pthread_mutex_lock(&host->lock);
    bool wanted = !entry->known || is_awaited_by(entry, NULL);
    if (!wanted) {
        pthread_mutex_unlock(&host->lock);
        json_t *tokens = stored_tokens(path);
        pthread_mutex_lock(&host->lock);
        wanted = !tokens || is_awaited_by(entry, tokens);
        json_decref(tokens);
    }
    wanted = wanted && !host->halted;
    if (!wanted)
        host_settle(host, entry);
    pthread_mutex_unlock(&host->lock);
    return wanted;
}

/* Whether the file has stopped being the history that clients were shown. An older copy of that
 * history gets a new uid, so that its cursors are not mistaken. */
static bool check_for_swap(const ManifestEntry *entry, Store *store, bool *swapped, Fault *fault)
{
    StoreInfo info;
    if (!entry->served)
        return true;
    if (!store_info(store, &info, fault))
        return false;
    bool same_uid = strcmp(info.uid, entry->stored.uid) == 0;
    *swapped =
        !same_uid || info.mark.t < entry->stored.t || info.mark.inputs < entry->stored.inputs;
    return !*swapped || !same_uid || store_accept_loss(store, fault);
}

static Runner *open_runner(Host *host, const ManifestEntry *entry, const char *path, Fault *fault)
{
    bool swapped = false;
    Store *store = store_open(path, STORE_OWNER, fault);
    if (!store || !check_for_swap(entry, store, &swapped, fault)) {
        store_close(store);
        return NULL;
    }
    Runner *runner = host_resume(host, entry->stored.name, store, fault);
    if (runner && swapped)
        runner_report_lost_history(
            runner, "its file was replaced while it was closed, and it goes on from the new one");
    return runner;
}

static void open_world(Host *host, ManifestEntry *entry, const char *path)
{
    Fault fault = {0};
    Runner *runner = open_runner(host, entry, path, &fault);
    if (runner) {
        runner->used_at = 0; /* Unless somebody waits, it was opened only for its summary. */
        host_publish(host, runner, NULL);
        runner_release(runner);
    } else if (file_id(path).inode) {
        host_note_unreadable(host, (Unreadable){entry->stored.name}, NULL, &fault);
    } else {
        log_event(LOG_ERROR, "history_lost", entry->stored.name,
                  "is lost: its file was removed while it was closed");
        pthread_mutex_lock(&host->lock);
        host_forget(host, entry);
        pthread_mutex_unlock(&host->lock);
    }
}

/* Closing can be the slower of the two, so an opening first helps with any backlog. Otherwise the
 * worlds that wait to be closed could fill the memory. */
static void run_opening(void *context)
{
    ManifestEntry *entry = context;
    Host *host = entry->host;
    for (int helped = 0; helped < 2 && close_one(host, CLOSINGS_QUEUED_LIMIT);)
        helped++;
    char *path = store_path_in(host->folder, entry->stored.name);
    if (should_open(host, entry, path))
        open_world(host, entry, path);
    free(path);
}

void host_begin_opening(Host *host, ManifestEntry *entry)
{
    if (entry->runner || entry->busy || host->halted || host->options.shared)
        return;
    entry->busy = true;
    entry->host = host;
    scheduler_call(host->openings, run_opening, entry);
}

/* With the lock held. */
static bool await_entry(Host *host, const char *name, Awaiter *awaiter)
{
    ManifestEntry *entry = manifest_find(&host->manifest, name);
    awaiter->runner = entry && entry->runner ? runner_hold(entry->runner) : NULL;
    awaiter->over = !entry || entry->runner || host->halted || host->options.shared;
    if (awaiter->over)
        return false;
    awaiter->next = entry->awaiters;
    entry->awaiters = awaiter;
    host_begin_opening(host, entry);
    return true;
}

bool host_wake(Host *host, const char *name, Awaiter *awaiter)
{
    pthread_mutex_lock(&host->lock);
    bool waits = await_entry(host, name, awaiter);
    pthread_mutex_unlock(&host->lock);
    return waits;
}

Runner *host_open(Host *host, const char *name)
{
    Awaiter awaiter = {0};
    pthread_mutex_lock(&host->lock);
    await_entry(host, name, &awaiter);
    while (!awaiter.over)
        pthread_cond_wait(&host->settled, &host->lock);
    pthread_mutex_unlock(&host->lock);
    return awaiter.runner;
}

/* Closing */

FileId closed_file_id(const char *folder, const char *name)
{
    char *path = store_path_in(folder, name);
    FileId file = companion_id(path, "-wal").size || companion_id(path, "-ack").inode
                      ? (FileId){0}
                      : file_id(path);
    free(path);
    return file;
}

void host_put_away(Host *host, ManifestEntry *entry, Runner *runner)
{
    runner_retire(runner, LIFECYCLE_STOPPED);
    Store *store = runner_take_store(runner);
    Summary summary = runner_summary(runner);
    if (store)
        check_in_place(store);
    bool sound = store && !summary.failing && !store_is_displaced(store);
    store_close(store);
    FileId file = sound ? closed_file_id(host->folder, runner->name) : (FileId){0};
    runner_release(runner);
    host->has_garbage = true;
    pthread_mutex_lock(&host->lock);
    entry_set_summary(entry, &summary);
    manifest_save(&host->manifest, host->folder, entry, file);
    pthread_mutex_unlock(&host->lock);
}

/* Closes the world that has waited longest, unless no more than so many wait. */
static bool close_one(Host *host, uint32_t left_queued)
{
    pthread_mutex_lock(&host->lock);
    Runner *runner = host->to_close.count > left_queued ? host->to_close.at[0] : NULL;
    ManifestEntry *entry = runner ? manifest_find(&host->manifest, runner->name) : NULL;
    if (runner)
        vec_remove(&host->to_close, 0);
    pthread_mutex_unlock(&host->lock);
    if (!runner)
        return false;
    host_put_away(host, entry, runner);
    pthread_mutex_lock(&host->lock);
    entry->busy = false;
    if (entry->awaiters && !host->halted)
        host_begin_opening(host, entry);
    else
        host_settle(host, entry);
    pthread_mutex_unlock(&host->lock);
    return true;
}

static void run_closing(void *host)
{
    close_one(host, 0);
}

void host_unlist_idle(Host *host, ManifestEntry *entry)
{
    Summary summary = runner_summary(entry->runner);
    entry_set_summary(entry, &summary);
    entry->known = true;
    entry->closed_at = seconds_now();
    entry->runner->holders--;
    host_unlist_open(host, entry);
}

void host_close_idle(Host *host, Runner *runner)
{
    pthread_mutex_lock(&host->lock);
    ManifestEntry *entry = manifest_find(&host->manifest, runner->name);
    bool closes = entry && entry->runner == runner && !host->halted && runner_is_idle(runner, 2);
    if (closes) {
        entry->served = entry->busy = true;
        host_unlist_idle(host, entry);
        vec_push(&host->to_close, runner);
        scheduler_call(host->closings, run_closing, host);
    }
    pthread_mutex_unlock(&host->lock);
    if (!closes)
        runner_release(runner);
}
