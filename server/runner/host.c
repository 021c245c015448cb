#include "core/base/memory.h"
#include "server/process/complain.h"
#include "server/process/heap.h"
#include "server/process/log.h"
#include "server/runner/host_internal.h"
#include "server/runner/past.h"
#include "storage/base/clock.h"
#include "storage/database/saved_landmarks.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    NAMES_OFFERED = 128,     /* For "did you mean": those that sort nearest. */
    COMMITS_A_PROCESSOR = 8, /* A commit mostly waits for the disk. */
    OPENINGS_A_PROCESSOR = 2,
    LOCK_TRIES = 20,
    LOCK_PAUSE_MICROSECONDS = 10000,
};

#define VANISHED                                                                                   \
    "its database was removed, and the server died before it could write it back. Its other "      \
    "files are in the trash"

Host *host_new(const char *folder, HostOptions options)
{
    Host *host = mem_new(sizeof *host);
    host->folder = mem_text(folder);
    host->options = options;
    host->folder_lock = host->manifest.file = -1;
    /* With one thread to spare, a request need not wait for a slice of a heavy world to end. */
    host->rounds = scheduler_new(processor_count() + 1);
    host->commits = scheduler_new(processor_count() * COMMITS_A_PROCESSOR);
    host->openings = scheduler_new(processor_count() * OPENINGS_A_PROCESSOR);
    host->closings = scheduler_new(processor_count() * OPENINGS_A_PROCESSOR);
    cond_init(&host->settled);
    pthread_mutex_init(&host->lock, NULL);
    pthread_mutex_init(&host->handover, NULL);
    cond_init(&host->halting);
    store_sweep_drafts(folder);
    return host;
}

/* The list. These need the lock, once requests are being served. */

static Runner *world_named(const Host *host, const char *name)
{
    const ManifestEntry *entry = manifest_find(&host->manifest, name);
    return entry ? entry->runner : NULL;
}

static Unreadable *unreadable_named(const Host *host, const char *name)
{
    EACH (Unreadable, one, host->unreadable)
        if (strcmp(one->name, name) == 0)
            return one;
    return NULL;
}

static void enlist(Host *host, Runner *runner)
{
    uint32_t place = 0;
    while (place < host->worlds.count && strcmp(host->worlds.at[place]->name, runner->name) < 0)
        place++;
    *(Runner **)vec_insert(&host->worlds, place) = runner;
    ManifestEntry *entry = manifest_add(&host->manifest, runner->name);
    entry->runner = runner;
    host->has_garbage = true;
    runner->returned = entry_closed_lately(entry);
    host_settle(host, entry);
    if (host->worlds.count > host->options.most_open)
        host->crowded = true;
}

void host_unlist_open(Host *host, ManifestEntry *entry)
{
    uint32_t place = 0;
    while (host->worlds.at[place] != entry->runner)
        place++;
    vec_remove(&host->worlds, place);
    entry->runner = NULL;
}

void host_forget(Host *host, ManifestEntry *entry)
{
    host_settle(host, entry);
    manifest_remove(&host->manifest, entry);
}

static bool delist(Host *host, const Runner *runner)
{
    ManifestEntry *entry = runner ? manifest_find(&host->manifest, runner->name) : NULL;
    if (!entry || entry->runner != runner)
        return false;
    host_unlist_open(host, entry);
    host_forget(host, entry);
    return true;
}

static void forget_unreadable(Host *host, const char *name)
{
    const Unreadable *known = unreadable_named(host, name);
    if (!known)
        return;
    free(known->name);
    free(known->why);
    vec_remove(&host->unreadable, known - host->unreadable.at);
}

static void forget_if_closed(Host *host, const char *name)
{
    ManifestEntry *entry = manifest_find(&host->manifest, name);
    if (entry && !entry->runner)
        host_forget(host, entry);
}

void host_note_unreadable(Host *host, Unreadable world, Runner *old, const Fault *fault)
{
    world.name = mem_text(world.name);
    world.why = mem_text(fault->detail);
    world.retry = world.displaced || fault->kind == FAULT_DISK_FULL || fault->kind == FAULT_IO ||
                  fault->kind == FAULT_OWNED;
    pthread_mutex_lock(&host->lock);
    const Unreadable *known = unreadable_named(host, world.name);
    if (!known || strcmp(known->why, world.why) != 0)
        log_event(LOG_ERROR, "unreadable", world.name, "is not served: %s", world.why);
    forget_unreadable(host, world.name);
    vec_push(&host->unreadable, world);
    bool was_listed = delist(host, old);
    forget_if_closed(host, world.name);
    pthread_mutex_unlock(&host->lock);
    if (was_listed)
        runner_release(old);
}

void host_publish(Host *host, Runner *runner, Runner *old)
{
    runner_start(runner);
    pthread_mutex_lock(&host->lock);
    bool was_listed = delist(host, old);
    forget_unreadable(host, runner->name);
    enlist(host, runner_hold(runner));
    if (host->halted)
        runner_retire(runner, LIFECYCLE_STOPPED);
    pthread_mutex_unlock(&host->lock);
    if (was_listed)
        runner_release(old);
}

static void refuse_name(const Host *host, const char *name, Reply *refusal)
{
    const Unreadable *unreadable = unreadable_named(host, name);
    if (unreadable) {
        problem(refusal, 503, "the world \"%s\" cannot be opened: %s", name, unreadable->why);
        return;
    }
    const Manifest *manifest = &host->manifest;
    if (manifest_find(manifest, name)) {
        problem(refusal, 503, "the world \"%s\" is not open yet; try again", name);
        return;
    }
    Nearest nearest = {.to = name};
    uint32_t place = manifest_position(manifest, name);
    uint32_t first = place > NAMES_OFFERED ? place - NAMES_OFFERED : 0;
    for (uint32_t i = first; i < place + NAMES_OFFERED && i < manifest->entries.count; i++)
        nearest_offer(&nearest, manifest->entries.at[i]->stored.name);
    Errors errors = {0};
    refuse_unknown(&errors, ERROR_NOT_FOUND, NULL, "world", &nearest);
    problem_from_errors(refusal, &errors);
}

Runner *host_find(Host *host, const char *name, Reply *refusal)
{
    pthread_mutex_lock(&host->lock);
    Runner *runner = world_named(host, name);
    if (runner)
        runner_hold(runner);
    else
        refuse_name(host, name, refusal);
    pthread_mutex_unlock(&host->lock);
    return runner;
}

RunnerList host_list(Host *host)
{
    RunnerList list = {0};
    pthread_mutex_lock(&host->lock);
    EACH (Runner *, runner, host->worlds)
        vec_push(&list, runner_hold(*runner));
    pthread_mutex_unlock(&host->lock);
    return list;
}

size_t host_count(Host *host)
{
    pthread_mutex_lock(&host->lock);
    size_t count = host->manifest.entries.count;
    pthread_mutex_unlock(&host->lock);
    return count;
}

bool host_summaries(Host *host, const char *after, size_t most, SummaryList *list)
{
    const Manifest *manifest = &host->manifest;
    list->count = 0;
    pthread_mutex_lock(&host->lock);
    uint32_t i = manifest_position(manifest, after) + (manifest_find(manifest, after) != NULL);
    for (; i < manifest->entries.count && list->count < most; i++) {
        const ManifestEntry *entry = manifest->entries.at[i];
        Summary summary = entry->runner ? runner_summary(entry->runner) : entry_summary(entry);
        if (!entry->runner && !entry->known)
            *summary.uid = '\0';
        if (!summary.closed)
            vec_push(list, summary);
    }
    bool more = i < manifest->entries.count;
    pthread_mutex_unlock(&host->lock);
    return more;
}

size_t host_unreadable(Host *host, void (*visit)(void *context, const char *name, const char *why),
                       void *context)
{
    pthread_mutex_lock(&host->lock);
    size_t count = host->unreadable.count;
    for (size_t i = 0; visit && i < count; i++)
        visit(context, host->unreadable.at[i].name, host->unreadable.at[i].why);
    pthread_mutex_unlock(&host->lock);
    return count;
}

/* Takes the world, which was opened with the runner's options. */
static bool store_new_world(Host *host, Runner *runner, Sim *world, CreateOptions origin,
                            Fault *fault)
{
    char *path = store_path_in(host->folder, runner->name);
    Store *store = store_create(path, origin, world, fault);
    free(path);
    if (!store)
        sim_close(world);
    return store && runner_open(runner, store, world, fault);
}

/* Starting */

static bool was_made_from(Store *store, uint64_t source, Fault *fault)
{
    StoreInfo info;
    return store_info(store, &info, fault) &&
           (info.source == source ||
            fault_set(
                fault, FAULT_EXISTS,
                "%s. Leave the file out to go on with the stored world, or give --reset to trash "
                "that and begin anew",
                info.source ? "the world file has changed since it made this world"
                            : "this world was not made from that file"));
}

Runner *host_resume(Host *host, const char *name, Store *store, Fault *fault)
{
    Runner *runner = runner_new(host, name);
    if (runner_open(runner, store, NULL, fault))
        return runner;
    runner_release(runner);
    return NULL;
}

Runner *host_open_stored(Host *host, const char *name, uint64_t source, Fault *fault)
{
    char *path = store_path_in(host->folder, name);
    Store *store = store_open(path, STORE_OWNER, fault);
    free(path);
    if (!store || (source && !was_made_from(store, source, fault))) {
        store_close(store);
        return NULL;
    }
    return host_resume(host, name, store, fault);
}

/* Takes `old`, if set. It is trashed only after the file has opened as a world. */
static bool create_from_file(Host *host, WorldFile *file, double speed, Store *old, Fault *fault)
{
    Runner *runner = runner_new(host, file->stem);
    Sim *world = world_file_open(file, runner_options(runner));
    bool made = world;
    if (!made)
        store_close(old);
    else if (old && !(made = store_trash(old, fault)))
        sim_close(world);
    made = made &&
           store_new_world(host, runner, world,
                           (CreateOptions){file->digest, speed, world_file_landmarks(file)}, fault);
    if (made)
        enlist(host, runner);
    else
        runner_release(runner);
    return made;
}

/* A full disk does not stop the server, since the world comes back once there is room. */
static bool resume_from_file(Host *host, const WorldFile *file, Fault *fault)
{
    Runner *runner = host_open_stored(host, file->stem, file->digest, fault);
    if (runner)
        enlist(host, runner);
    else if (fault->kind == FAULT_DISK_FULL)
        host_note_unreadable(host, (Unreadable){file->stem, .source = file->digest}, NULL, fault);
    return runner || fault->kind == FAULT_DISK_FULL;
}

bool file_can_name_world(const WorldFile *file)
{
    return is_world_name(file->stem) ||
           !complain(STATUS_USAGE,
                     "\"%s\" cannot name a world: rename the file with 1 to 64 of a-z 0-9 _ -",
                     file->stem);
}

bool host_add_file(Host *host, WorldFile *file, double speed, bool reset)
{
    if (!file_can_name_world(file))
        return false;
    if (world_named(host, file->stem) || unreadable_named(host, file->stem))
        return !complain(STATUS_USAGE, "two files would make the world \"%s\"", file->stem);
    char *path = store_path_in(host->folder, file->stem);
    Fault fault = {0};
    bool stored = access(path, F_OK) == 0, added = false;
    Store *store = stored && reset ? store_open(path, STORE_OWNER, &fault) : NULL;
    bool vanished = store_trash_remains(path);
    if (stored && !reset)
        added = resume_from_file(host, file, &fault);
    else if (store || !stored)
        added = create_from_file(host, file, speed, store, &fault);
    if (added && vanished)
        runner_report_lost_history(world_named(host, file->stem), VANISHED);
    if (!added && fault.kind)
        complain_of_fault(path, &fault);
    free(path);
    return added;
}

/* Closed worlds are not locked one by one, so this keeps other servers from them. A folder that
 * does not exist yet is locked later. */
static bool lock_folder(Host *host)
{
    if (host->folder_lock < 0)
        host->folder_lock = open(host->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 1; host->folder_lock >= 0 && flock(host->folder_lock, LOCK_EX | LOCK_NB) < 0 &&
                        errno == EWOULDBLOCK;
         tries++) {
        if (tries == LOCK_TRIES)
            return false;
        usleep(LOCK_PAUSE_MICROSECONDS);
    }
    return true;
}

static bool complain_of_owner(const Host *host)
{
    return !complain(STATUS_USAGE, "%s: it is in use by another kith", host->folder);
}

/* An earlier release locks only the worlds that it has open. */
static bool is_unowned(Host *host, const char *name)
{
    char *path = store_path_in(host->folder, name);
    Fault fault = {0};
    int lock = lock_take(path, &fault);
    if (lock >= 0)
        lock_release(path, lock);
    else if (fault.kind == FAULT_OWNED)
        complain_of_fault(path, &fault);
    free(path);
    return fault.kind != FAULT_OWNED;
}

/* Looks at a file that a world has only while it is open, or after a crash. */
static bool note_companion(void *context, const char *name, const char *ending)
{
    Host *host = context;
    if (strcmp(ending, ".db-ack") == 0)
        vec_push(&host->crashed, mem_text(name));
    return strcmp(ending, ".db-lock") != 0 || is_unowned(host, name);
}

bool host_add_stored(Host *host)
{
    bool locked = lock_folder(host);
    return manifest_load(&host->manifest, host->folder, note_companion, host) &&
           (locked || complain_of_owner(host));
}

bool host_is_empty(Host *host)
{
    return !host->manifest.entries.count && !host->unreadable.count;
}

/* A world file that made one of them anew has reported it already. */
static void report_vanished(Host *host)
{
    EACH (char *, name, host->crashed) {
        char *path = store_path_in(host->folder, *name);
        if (store_trash_remains(path))
            log_event(LOG_ERROR, "history_lost", *name, "is lost: " VANISHED);
        free(path);
    }
}

bool host_start(Host *host)
{
    if (!lock_folder(host))
        return complain_of_owner(host);
    report_vanished(host);
    EACH (Runner *, runner, host->worlds)
        runner_start(*runner);
    host->has_recovery = pthread_create(&host->recovery, NULL, recover_forever, host) == 0;
    return host->has_recovery || !complain(STATUS_USAGE, "cannot start a thread");
}

void host_survey(Host *host)
{
    scheduler_call(host->openings, survey_worlds, host);
}

/* Making and deleting, for requests */

bool refuse_taken(Reply *refusal, const char *name)
{
    return problem(refusal, 409, "there is a world called \"%s\" already", name);
}

bool host_may_create(Host *host, const char *name, Reply *refusal)
{
    if (!is_world_name(name))
        return problem(refusal, 422, "a world's name is 1 to 64 of a-z 0-9 _ -");
    pthread_mutex_lock(&host->lock);
    bool taken = manifest_find(&host->manifest, name) || unreadable_named(host, name);
    bool halted = host->halted;
    pthread_mutex_unlock(&host->lock);
    if (taken)
        return refuse_taken(refusal, name);
    return !halted || refuse_for_lifecycle(refusal, LIFECYCLE_STOPPED);
}

Sim *world_from_text(const char *text, size_t size, SimOptions options, Reply *refusal)
{
    Errors errors = {0};
    Sim *world = sim_open_checked((JsonText){text, size}, options, &errors);
    if (!world)
        problem_from_errors(refusal, &errors);
    return world;
}

static void start_new_world(Host *host, Runner *runner)
{
    host_publish(host, runner, NULL);
    log_event(LOG_INFO, "created", runner->name, "is created");
}

Runner *host_create(Host *host, const char *name, JsonText text, Reply *refusal)
{
    if (!host_may_create(host, name, refusal))
        return NULL;
    Runner *runner = runner_new(host, name);
    Fault fault = {0};
    Sim *world = world_from_text(text.at, text.size, runner_options(runner), refusal);
    CreateOptions options = {.landmarks = saved_landmarks_find(text)};
    if (world && store_new_world(host, runner, world, options, &fault)) {
        start_new_world(host, runner);
        return runner;
    }
    if (fault.kind == FAULT_EXISTS)
        refuse_taken(refusal, name);
    else if (world)
        refuse_for_fault(refusal, &fault);
    runner_release(runner);
    return NULL;
}

/* Takes the world that the fork's file was written from, which saves restoring it. One of earlier
 * rules is resumed from the file instead, so that it goes on to the present rules. */
static bool open_fork(Runner *fork, const char *path, Sim *world, Fault *fault)
{
    Store *store = store_open(path, STORE_OWNER, fault);
    world->replay_work = 0;
    if (!store || world->engine->rules != KITH_RULES) {
        sim_close(world);
        world = NULL;
    }
    return store && runner_open(fork, store, world, fault);
}

Runner *host_fork(Host *host, Runner *parent, const char *name, Fixed t, Reply *refusal)
{
    if (!host_may_create(host, name, refusal))
        return NULL;
    Runner *fork = runner_new(host, name);
    char *path = store_path_in(host->folder, name);
    Fault fault = {0};
    Sim *world = runner_write_fork(parent, t, path, runner_options(fork), &fault, refusal);
    landmarks_free(&fork->state.early_landmarks); /* The file has its parent's. */
    bool opened = world && open_fork(fork, path, world, &fault);
    free(path);
    if (opened) {
        start_new_world(host, fork);
        return fork;
    }
    if (fault.kind == FAULT_EXISTS || fault.kind == FAULT_OWNED)
        refuse_taken(refusal, name);
    else if (fault.kind)
        refuse_for_fault(refusal, &fault);
    runner_release(fork);
    return NULL;
}

/* The name stays taken until the file has gone. */
static bool delete_world(Host *host, Runner *runner, Reply *refusal)
{
    if (!runner_retire(runner, LIFECYCLE_DELETED))
        return refuse_for_lifecycle(refusal, runner->lifecycle);
    Fault fault = {0};
    if (!runner_close(runner, &fault)) {
        host_note_unreadable(host, (Unreadable){runner->name}, runner, &fault);
        return refuse_for_fault(refusal, &fault);
    }
    log_event(LOG_INFO, "deleted", runner->name, "is moved to the trash");
    host_delist(host, runner);
    return true;
}

bool host_delete(Host *host, Runner *runner, Reply *refusal)
{
    pthread_mutex_lock(&host->handover);
    bool deleted = delete_world(host, runner, refusal);
    pthread_mutex_unlock(&host->handover);
    return deleted;
}

/* A world that runs moves between threads. Its recent events then move to another of the
 * allocator's arenas, and leave holes that only a trim gives back. */
void host_tidy(Host *host)
{
    RunnerList all = host_list(host);
    bool any_runs = false;
    EACH (Runner *, runner, all) {
        past_tidy((*runner)->past);
        any_runs |= runner_summary(*runner).speed > 0;
        runner_release(*runner);
    }
    vec_free(&all);
    if (atomic_exchange(&host->has_garbage, false) || any_runs)
        heap_trim();
}

/* For a cluster */

void host_enlist(Host *host, Runner *runner)
{
    pthread_mutex_lock(&host->lock);
    forget_unreadable(host, runner->name);
    enlist(host, runner_hold(runner));
    if (host->halted)
        runner_retire(runner, LIFECYCLE_STOPPED);
    pthread_mutex_unlock(&host->lock);
}

void host_delist(Host *host, Runner *runner)
{
    pthread_mutex_lock(&host->lock);
    bool was_listed = delist(host, runner);
    pthread_mutex_unlock(&host->lock);
    if (was_listed)
        runner_release(runner);
}

void host_set_aside(Host *host, const char *name, const char *why)
{
    pthread_mutex_lock(&host->lock);
    forget_unreadable(host, name);
    forget_if_closed(host, name);
    if (why)
        vec_push(&host->unreadable, (Unreadable){mem_text(name), mem_text(why)});
    pthread_mutex_unlock(&host->lock);
}

/* Stopping */

void host_halt(Host *host)
{
    pthread_mutex_lock(&host->lock);
    host->halted = true;
    pthread_cond_signal(&host->halting);
    EACH (Runner *, runner, host->worlds)
        runner_retire(*runner, LIFECYCLE_STOPPED);
    pthread_mutex_unlock(&host->lock);
}

void host_free(Host *host)
{
    host_halt(host);
    if (host->has_recovery)
        pthread_join(host->recovery, NULL);
    scheduler_free(host->closings);
    scheduler_free(host->openings);
    EACH (Runner *, runner, host->worlds)
        host_put_away(host, manifest_find(&host->manifest, (*runner)->name), *runner);
    scheduler_free(host->rounds);
    scheduler_free(host->commits);
    sim_close(host->content);
    manifest_free(&host->manifest);
    if (host->folder_lock >= 0)
        close(host->folder_lock);
    EACH (char *, name, host->crashed)
        free(*name);
    vec_free(&host->crashed);
    pthread_cond_destroy(&host->settled);
    EACH (Unreadable, one, host->unreadable) {
        store_close(one->displaced);
        free(one->name);
        free(one->why);
    }
    vec_free(&host->worlds);
    vec_free(&host->to_close);
    vec_free(&host->unreadable);
    pthread_cond_destroy(&host->halting);
    pthread_mutex_destroy(&host->handover);
    pthread_mutex_destroy(&host->lock);
    free(host->folder);
    free(host);
}
