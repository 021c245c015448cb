#include "server/cli/watch.h"
#include "core/base/luck.h"
#include "core/base/memory.h"
#include "server/cli/command.h"
#include "server/process/log.h"
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LOOK_MILLISECONDS = 150 };

typedef struct {
    char *path;
    Host *host;
    Runner *runner;
    json_t *applied;           /* The resolved definition. */
    uint64_t digest;           /* Of the text last dealt with, whether applied or refused. */
    VEC(char *) paths;         /* Those last read, or tried. */
    uint64_t seen, dealt_with; /* Their stamps. */
    bool waiting;              /* The world could not take the last edit, and that has been said. */
} Watched;

struct Watcher {
    VEC(Watched) all;
    Mailbox *mailbox;
    pthread_t thread;
    bool has_thread;
    atomic_bool stopping;
};

bool can_watch(const char *name)
{
    struct stat status;
    return stat(name, &status) == 0 && S_ISREG(status.st_mode);
}

static void forget_paths(Watched *watched)
{
    EACH (char *, path, watched->paths)
        free(*path);
    vec_free(&watched->paths);
}

static void note_paths(Watched *watched, const WorldFile *file)
{
    forget_paths(watched);
    vec_push(&watched->paths, mem_text(watched->path));
    EACH (const Source, source, file->sources)
        vec_push(&watched->paths, mem_text(source->path));
}

/* By name, since an editor may save by putting another file in its place. */
static uint64_t stamp_of(const Watched *watched)
{
    uint64_t stamp = 0;
    EACH (char *const, path, watched->paths) {
        struct stat status = {0};
        stat(*path, &status);
        stamp = luck_mix(luck_mix(stamp, status.st_ino), (uint64_t)status.st_size);
        stamp = luck_mix(luck_mix(stamp, (uint64_t)status.st_ctim.tv_sec),
                         (uint64_t)status.st_ctim.tv_nsec);
    }
    return stamp;
}

/* If it does, its definition is replaced by the resolved one. */
static bool makes_a_world(WorldFile *file)
{
    Sim *world = file->saved_game ? NULL : world_file_open(file, (SimOptions){{.logged = true}});
    if (!world)
        return false;
    json_decref(file->definition);
    file->definition = json_loads(world->status.logged, 0, NULL);
    sim_close(world);
    return true;
}

/* Applying */

static void do_nothing(Task *task)
{
    (void)task;
}

/* A world whose file was displaced goes on in a new runner. */
static Runner *current_runner(Watched *watched)
{
    Summary summary = runner_summary(watched->runner);
    Reply refusal = {0};
    Runner *reopened = summary.withdrawn ? host_find(watched->host, summary.name, &refusal) : NULL;
    reply_free(&refusal);
    if (reopened) {
        runner_release(watched->runner);
        watched->runner = reopened;
    }
    return watched->runner;
}

static void send_order(const Watcher *watcher, Runner *runner, Order *order)
{
    order->mailbox = watcher->mailbox;
    order->done.run = do_nothing;
    runner_order(runner, order);
    struct pollfd mail = {mailbox_descriptor(watcher->mailbox), POLLIN};
    while (poll(&mail, 1, -1) < 1)
        continue;
    mailbox_run(watcher->mailbox);
}

static void refuse_edit(const Watched *watched, const char *why)
{
    log_event(LOG_ERROR, "edit_refused", runner_summary(watched->runner).name,
              "the edit of %s changes nothing: %s", watched->path, why);
}

/* A line of the log for each line of `mistakes`. */
static void refuse_unsound(const Watched *watched, char *mistakes)
{
    if (!*mistakes)
        refuse_edit(watched, "it is a saved game, not a world file");
    char *rest;
    for (char *line = strtok_r(mistakes, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        refuse_edit(watched, line);
}

static void report_refusal(Watched *watched, Reply *refusal, bool passing)
{
    json_t *problem = json_loads(writer_text(&refusal->body), 0, NULL);
    const char *why = json_string_value(json_object_get(problem, "detail"));
    if (!passing)
        refuse_edit(watched, why);
    else if (!watched->waiting)
        log_event(LOG_WARNING, "edit_delayed", runner_summary(watched->runner).name,
                  "the edit of %s must wait: %s", watched->path, why);
    json_decref(problem);
}

/* False if it is to be tried again. */
static bool send_edits(const Watcher *watcher, Watched *watched, const WorldFile *file,
                       const json_t *edits)
{
    Order order = {.kind = ORDER_EDIT, .change.source = file->digest};
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i);
        Input input = {json_string_value(json_object_get(edit, "method")),
                       json_text(json_object_get(edit, "args"))};
        vec_push(&order.change.inputs, input);
    }
    send_order(watcher, current_runner(watched), &order);
    bool passing = order.reply.status >= 429;
    if (is_problem(&order.reply)) {
        report_refusal(watched, &order.reply, passing);
    } else {
        json_decref(watched->applied);
        watched->applied = json_incref(file->definition);
        log_event(LOG_INFO, "edited", runner_summary(watched->runner).name,
                  "the edit of %s is applied, as %u input%s", watched->path,
                  order.change.inputs.count, order.change.inputs.count == 1 ? "" : "s");
    }
    watched->waiting = passing;
    input_list_free(&order.change);
    reply_free(&order.reply);
    return !passing;
}

/* False if it is to be tried again. */
static bool apply_file(const Watcher *watcher, Watched *watched, const WorldFile *file)
{
    Errors errors = {0};
    json_t *edits = world_edits(watched->applied, file->definition, &errors);
    bool over = !edits || send_edits(watcher, watched, file, edits);
    Writer why = {0};
    EACH (const Error, error, errors.list) {
        writer_clear(&why);
        put_format(&why, "%s: %s", error->pointer, error->detail);
        refuse_edit(watched, writer_text(&why));
    }
    writer_free(&why);
    errors_free(&errors);
    json_decref(edits);
    return over;
}

/* False if it is to be tried again. */
static bool read_again(const Watcher *watcher, Watched *watched)
{
    WorldFile file = {0};
    char *mistakes = NULL;
    size_t size;
    FILE *stream = open_memstream(&mistakes, &size);
    if (!stream)
        return false;
    bool read = world_file_reread(&file, watched->path, stream), over = true;
    note_paths(watched, &file);
    if (!read || file.digest != watched->digest) {
        bool sound = read && makes_a_world(&file);
        fflush(stream);
        if (sound)
            over = apply_file(watcher, watched, &file);
        else
            refuse_unsound(watched, mistakes);
        watched->digest = over && read ? file.digest : 0;
    }
    world_file_free(&file);
    fclose(stream);
    free(mistakes);
    return over;
}

static void *watch_forever(void *context)
{
    Watcher *watcher = context;
    for (; !watcher->stopping; poll(NULL, 0, LOOK_MILLISECONDS)) {
        EACH (Watched, watched, watcher->all) {
            uint64_t stamp = stamp_of(watched);
            bool stopped_cleanly = stamp == watched->seen;
            watched->seen = stamp;
            if (stopped_cleanly && stamp != watched->dealt_with && read_again(watcher, watched))
                watched->dealt_with = stamp;
        }
    }
    return NULL;
}

/* Starting and stopping */

Watcher *watcher_new(void)
{
    Watcher *watcher = mem_new(sizeof *watcher);
    watcher->mailbox = mailbox_new();
    return watcher;
}

bool watcher_add(Watcher *watcher, Host *host, const char *path, WorldFile *file)
{
    if (file->saved_game)
        return true;
    if (!makes_a_world(file))
        return false;
    Reply refusal = {0};
    Runner *runner = host_find(host, file->stem, &refusal);
    reply_free(&refusal);
    if (!runner)
        return !complain(STATUS_USAGE, "%s: cannot watch a world that is not served", path);
    Watched *watched = vec_add(&watcher->all);
    *watched = (Watched){mem_text(path), host, runner, json_incref(file->definition), file->digest};
    note_paths(watched, file);
    return true;
}

bool watcher_start(Watcher *watcher)
{
    if (!watcher->all.count)
        return !complain(STATUS_USAGE, "--watch needs a world file, and a saved game is not one");
    watcher->has_thread = pthread_create(&watcher->thread, NULL, watch_forever, watcher) == 0;
    return watcher->has_thread || !complain(STATUS_USAGE, "cannot start a thread");
}

void watcher_free(Watcher *watcher)
{
    if (!watcher)
        return;
    watcher->stopping = true;
    if (watcher->has_thread)
        pthread_join(watcher->thread, NULL);
    EACH (Watched, watched, watcher->all) {
        runner_release(watched->runner);
        json_decref(watched->applied);
        forget_paths(watched);
        free(watched->path);
    }
    vec_free(&watcher->all);
    mailbox_free(watcher->mailbox);
    free(watcher);
}
