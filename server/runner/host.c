#include "server/runner/host.h"
#include "core/base/memory.h"
#include "server/process/complain.h"
#include "server/process/log.h"
#include "server/runner/past.h"
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORLDS_LIMIT = 1000 };

typedef struct {
    char *name, *why;
} Unreadable;

struct Host {
    char *folder;
    size_t event_bytes;

    pthread_mutex_t lock;
    RunnerList worlds; /* By name. */
    VEC(Unreadable) unreadable;
    bool halted;
};

Host *host_new(const char *folder, size_t event_bytes)
{
    Host *host = mem_new(sizeof *host);
    host->folder = mem_text(folder);
    host->event_bytes = event_bytes;
    pthread_mutex_init(&host->lock, NULL);
    return host;
}

/* The list. These need the lock, once requests are being served. */

static Runner *world_named(const Host *host, const char *name)
{
    EACH (Runner *const, runner, host->worlds)
        if (strcmp((*runner)->name, name) == 0)
            return *runner;
    return NULL;
}

static const Unreadable *unreadable_named(const Host *host, const char *name)
{
    EACH (const Unreadable, one, host->unreadable)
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
}

static bool delist(Host *host, const Runner *runner)
{
    for (uint32_t i = 0; i < host->worlds.count; i++) {
        if (host->worlds.at[i] == runner) {
            vec_remove(&host->worlds, i);
            return true;
        }
    }
    return false;
}

static void set_aside(Host *host, const char *name, const Fault *fault)
{
    log_event(LOG_ERROR, "unreadable", name, "is not served: %s", fault->detail);
    vec_push(&host->unreadable, (Unreadable){mem_text(name), mem_text(fault->detail)});
}

static void refuse_name(const Host *host, const char *name, Reply *refusal)
{
    const Unreadable *unreadable = unreadable_named(host, name);
    if (unreadable) {
        problem(refusal, 503, "the world \"%s\" cannot be opened: %s", name, unreadable->why);
        return;
    }
    Nearest nearest = {.to = name};
    EACH (Runner *const, runner, host->worlds)
        nearest_offer(&nearest, (*runner)->name);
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

/* Takes the store. */
static bool resume_world(Host *host, const char *name, Store *store, Fault *fault)
{
    Runner *runner = runner_new(name, host->event_bytes);
    bool opened = runner_open(runner, store, NULL, fault);
    if (opened)
        enlist(host, runner);
    else
        runner_release(runner);
    return opened;
}

/* Takes `old`, if set, and trashes it only once the file has proved to be a world. */
static bool create_from_file(Host *host, WorldFile *file, double speed, Store *old, Fault *fault)
{
    Runner *runner = runner_new(file->stem, host->event_bytes);
    Sim *world = world_file_open(file, runner_options(runner));
    bool made = world;
    if (!made)
        store_close(old);
    else if (old && !(made = store_trash(old, fault)))
        sim_close(world);
    made =
        made && store_new_world(host, runner, world, (CreateOptions){file->digest, speed}, fault);
    if (made)
        enlist(host, runner);
    else
        runner_release(runner);
    return made;
}

static bool resume_from_file(Host *host, const WorldFile *file, Store *store, Fault *fault)
{
    StoreInfo info;
    if (store_info(store, &info, fault) && info.source == file->digest)
        return resume_world(host, file->stem, store, fault);
    store_close(store);
    if (!fault->kind)
        fault_set(fault, FAULT_EXISTS,
                  "%s. Leave the file out to go on with the stored world, or give --reset to trash "
                  "that and begin anew",
                  info.source ? "the world file has changed since it made this world"
                              : "this world was not made from that file");
    return false;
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
    if (world_named(host, file->stem))
        return !complain(STATUS_USAGE, "two files would make the world \"%s\"", file->stem);
    char *path = store_path_in(host->folder, file->stem);
    Fault fault = {0};
    bool stored = access(path, F_OK) == 0, added = false;
    Store *store = stored ? store_open(path, STORE_OWNER, &fault) : NULL;
    if (store && !reset)
        added = resume_from_file(host, file, store, &fault);
    else if (store || !stored)
        added = create_from_file(host, file, speed, store, &fault);
    if (!added && fault.kind)
        complain_of_fault(path, &fault);
    free(path);
    return added;
}

static bool add_stored(void *context, const char *name)
{
    Host *host = context;
    if (world_named(host, name))
        return true;
    char *path = store_path_in(host->folder, name);
    Fault fault = {0};
    Store *store = store_open(path, STORE_OWNER, &fault);
    bool opened = store && resume_world(host, name, store, &fault);
    bool contested = !opened && fault.kind == FAULT_OWNED;
    if (contested)
        complain_of_fault(path, &fault);
    else if (!opened)
        set_aside(host, name, &fault);
    free(path);
    return !contested;
}

bool each_stored_world(const char *folder, bool (*visit)(void *context, const char *name),
                       void *context)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return errno == ENOENT ||
               !complain(STATUS_USAGE, "%s: cannot read the folder: %s", folder, strerror(errno));
    bool added = true;
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name, *ending = strrchr(name, '.');
        if (added && ending && strcmp(ending, ".db") == 0) {
            *ending = '\0';
            if (is_world_name(name))
                added = visit(context, name);
        }
        free(entries[i]);
    }
    free(entries);
    return added;
}

bool host_add_stored(Host *host)
{
    return each_stored_world(host->folder, add_stored, host);
}

bool host_is_empty(Host *host)
{
    return !host->worlds.count && !host->unreadable.count;
}

bool host_start(Host *host)
{
    Fault fault = {0};
    EACH (Runner *, runner, host->worlds)
        if (!runner_start(*runner, &fault))
            return !complain(STATUS_USAGE, "%s: %s", (*runner)->name, fault.detail);
    return true;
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
    bool taken = world_named(host, name) || unreadable_named(host, name);
    bool full = host->worlds.count >= WORLDS_LIMIT, halted = host->halted;
    pthread_mutex_unlock(&host->lock);
    if (taken)
        return refuse_taken(refusal, name);
    if (halted)
        return refuse_for_lifecycle(refusal, LIFECYCLE_STOPPED);
    return !full || problem(refusal, 503, "the server holds at most %d worlds", WORLDS_LIMIT);
}

Sim *world_from_text(const char *text, size_t size, SimOptions options, Reply *refusal)
{
    Errors errors = {0};
    Sim *world = sim_open(PRESENT_ENGINE, (JsonText){text, size}, options, &errors);
    if (!world)
        problem_from_errors(refusal, &errors);
    return world;
}

static bool start_new_world(Host *host, Runner *runner, Fault *fault)
{
    pthread_mutex_lock(&host->lock);
    bool started = runner_start(runner, fault);
    if (started) {
        enlist(host, runner_hold(runner));
        log_event(LOG_INFO, "created", runner->name, "is created");
    } else {
        set_aside(host, runner->name, fault);
    }
    if (started && host->halted)
        runner_retire(runner, LIFECYCLE_STOPPED);
    pthread_mutex_unlock(&host->lock);
    return started;
}

Runner *host_create(Host *host, const char *name, const char *text, size_t size, Reply *refusal)
{
    if (!host_may_create(host, name, refusal))
        return NULL;
    Runner *runner = runner_new(name, host->event_bytes);
    Fault fault = {0};
    Sim *world = world_from_text(text, size, runner_options(runner), refusal);
    bool made = world && store_new_world(host, runner, world, (CreateOptions){0}, &fault) &&
                start_new_world(host, runner, &fault);
    if (made)
        return runner;
    if (fault.kind == FAULT_EXISTS)
        refuse_taken(refusal, name);
    else if (world)
        refuse_for_fault(refusal, &fault);
    runner_release(runner);
    return NULL;
}

typedef struct {
    Host *host;
    const Runner *parent;
    Runner *fork;
    Fault fault;
} Forking;

static void store_the_fork(void *context, Sim *world)
{
    Forking *forking = context;
    const Runner *parent = forking->parent;
    char *path = store_path_in(forking->host->folder, forking->fork->name);
    Store *store = store_fork(path, past_path(parent->past), parent->name, world, &forking->fault)
                       ? store_open(path, STORE_OWNER, &forking->fault)
                       : NULL;
    free(path);
    if (store && runner_open(forking->fork, store, NULL, &forking->fault))
        start_new_world(forking->host, forking->fork, &forking->fault);
}

Runner *host_fork(Host *host, Runner *parent, const char *name, Fixed t, Reply *refusal)
{
    if (!host_may_create(host, name, refusal))
        return NULL;
    Forking forking = {host, parent, runner_new(name, host->event_bytes)};
    bool reached = runner_revisit(parent, t, NULL, store_the_fork, &forking, refusal);
    if (forking.fork->has_thread)
        return forking.fork;
    if (forking.fault.kind == FAULT_EXISTS || forking.fault.kind == FAULT_OWNED)
        refuse_taken(refusal, name);
    else if (reached)
        refuse_for_fault(refusal, &forking.fault);
    runner_release(forking.fork);
    return NULL;
}

/* Its name stays taken until its file has gone. */
bool host_delete(Host *host, Runner *runner, Reply *refusal)
{
    if (!runner_retire(runner, LIFECYCLE_DELETED))
        return refuse_for_lifecycle(refusal, runner->lifecycle);
    Fault fault = {0};
    bool trashed = runner_close(runner, &fault);
    pthread_mutex_lock(&host->lock);
    delist(host, runner);
    if (trashed)
        log_event(LOG_INFO, "deleted", runner->name, "is moved to the trash");
    else
        set_aside(host, runner->name, &fault);
    pthread_mutex_unlock(&host->lock);
    runner_release(runner);
    return trashed || refuse_for_fault(refusal, &fault);
}

void host_tidy(Host *host)
{
    RunnerList all = host_list(host);
    EACH (Runner *, runner, all) {
        past_tidy((*runner)->past);
        runner_release(*runner);
    }
    vec_free(&all);
}

/* A cluster's copies */

Runner *host_open_replica(Host *host, const char *name, Store *store, Fault *fault)
{
    Runner *runner = runner_new(name, host->event_bytes);
    runner->state.shared = runner->summary.leader.elsewhere = true;
    if (runner_open(runner, store, NULL, fault) && runner_start(runner, fault))
        return runner;
    runner_release(runner);
    return NULL;
}

void host_enlist(Host *host, Runner *runner)
{
    host_set_aside(host, runner->name, NULL);
    pthread_mutex_lock(&host->lock);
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
    const Unreadable *known = unreadable_named(host, name);
    if (known) {
        free(known->name);
        free(known->why);
        vec_remove(&host->unreadable, known - host->unreadable.at);
    }
    if (why)
        vec_push(&host->unreadable, (Unreadable){mem_text(name), mem_text(why)});
    pthread_mutex_unlock(&host->lock);
}

/* Stopping */

void host_halt(Host *host)
{
    pthread_mutex_lock(&host->lock);
    host->halted = true;
    EACH (Runner *, runner, host->worlds)
        runner_retire(*runner, LIFECYCLE_STOPPED);
    pthread_mutex_unlock(&host->lock);
}

void host_free(Host *host)
{
    host_halt(host);
    EACH (Runner *, runner, host->worlds) {
        Fault fault;
        runner_close(*runner, &fault);
        runner_release(*runner);
    }
    EACH (Unreadable, one, host->unreadable) {
        free(one->name);
        free(one->why);
    }
    vec_free(&host->worlds);
    vec_free(&host->unreadable);
    pthread_mutex_destroy(&host->lock);
    free(host->folder);
    free(host);
}
