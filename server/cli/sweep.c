/* The library makes the runs. Here threads take them in turn, each with a handle of its own. Rows
 * are written in the order of the runs, so the file is the same however many threads there are. */
#include "server/cli/sweep.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include "server/cli/csv.h"
#include "server/cli/plan.h"
#include "server/cli/progress.h"
#include "server/cli/setup.h"
#include "server/cli/streams.h"
#include "storage/base/files.h"
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { JOBS_LIMIT = 1024 };

typedef struct {
    bool over;
    Writer csv;
    char *failure;
} Outcome;

typedef struct {
    char *definition, *plan;
    const char *folder;
    size_t runs;
    Output csv;

    pthread_mutex_t lock;
    Outcome *outcomes; /* By run. Each is freed once it is written. */
    size_t taken, written, failures;
    Progress progress;
} Sweep;

static json_t *answer_of(const Kith *kith)
{
    return json_loads(kith_answer(kith, NULL), 0, NULL);
}

/* Gives what went wrong, or NULL. */
static char *append_files(const Sweep *sweep, json_t *files)
{
    const char *name;
    json_t *text;
    char *failure = NULL;
    json_object_foreach (files, name, text) {
        char *path = path_format("%s/%s", sweep->folder, name);
        FILE *file = fopen(path, "abe");
        bool written = file && fputs(json_string_value(text), file) >= 0;
        if ((!file || fclose(file) != 0 || !written) && !failure)
            failure = path_format("%s: cannot write it: %s", path, strerror(errno));
        free(path);
    }
    return failure;
}

static Outcome make_run(const Sweep *sweep, Kith *kith, size_t run)
{
    Outcome outcome = {true};
    for (KithCode code = KITH_MORE; code == KITH_MORE && !outcome.failure;) {
        code = kith_sweep_run(kith, (int64_t)run, SLICE);
        json_t *answer = answer_of(kith), *row;
        const char *failure = json_string_value(json_object_get(answer, "failure"));
        outcome.failure = append_files(sweep, json_object_get(answer, "files"));
        if (failure && !outcome.failure)
            outcome.failure = mem_text(failure);
        size_t i;
        json_array_foreach (json_object_get(answer, "rows"), i, row)
            put_csv_row(&outcome.csv, row);
        json_decref(answer);
    }
    return outcome;
}

/* Under the lock. */
static void write_outcomes(Sweep *sweep)
{
    for (; sweep->written < sweep->runs && sweep->outcomes[sweep->written].over; sweep->written++) {
        Outcome *outcome = &sweep->outcomes[sweep->written];
        progress_clear(&sweep->progress);
        if (outcome->failure)
            complain(STATUS_FAILED, "%s", outcome->failure);
        else
            output_write(&sweep->csv, writer_text(&outcome->csv), outcome->csv.size);
        sweep->failures += outcome->failure != NULL;
        writer_free(&outcome->csv);
        free(outcome->failure);
    }
    progress_show(&sweep->progress, (Fixed)sweep->written);
}

static void work(Sweep *sweep, Kith *kith)
{
    pthread_mutex_lock(&sweep->lock);
    while (sweep->taken < sweep->runs) {
        size_t run = sweep->taken++;
        pthread_mutex_unlock(&sweep->lock);
        Outcome outcome = make_run(sweep, kith, run);
        pthread_mutex_lock(&sweep->lock);
        sweep->outcomes[run] = outcome;
        write_outcomes(sweep);
    }
    pthread_mutex_unlock(&sweep->lock);
}

static bool open_handle(const Sweep *sweep, Kith **kith)
{
    return kith_sweep_open(sweep->definition, strlen(sweep->definition), sweep->plan, kith) ==
           KITH_OK;
}

static void *work_apart(void *sweep)
{
    Kith *kith;
    if (open_handle(sweep, &kith))
        work(sweep, kith);
    kith_close(kith);
    return NULL;
}

static void run_all(Sweep *sweep, Kith *kith, size_t jobs)
{
    json_t *opening = answer_of(kith);
    Writer heading = {0};
    put_csv_row(&heading, json_object_get(opening, "columns"));
    output_write(&sweep->csv, heading.at, heading.size);
    sweep->runs = (size_t)json_integer_value(json_object_get(opening, "runs"));
    writer_free(&heading);
    json_decref(opening);

    pthread_t threads[JOBS_LIMIT];
    size_t started = 0;
    sweep->outcomes = mem_new(sweep->runs * sizeof *sweep->outcomes);
    sweep->progress = progress_count("running", (int64_t)sweep->runs);
    while (started + 1 < jobs && started + 1 < sweep->runs &&
           pthread_create(&threads[started], NULL, work_apart, sweep) == 0)
        started++;
    work(sweep, kith);
    while (started)
        pthread_join(threads[--started], NULL);
    progress_clear(&sweep->progress);
    free(sweep->outcomes);
}

/* It must be empty, so that the files of two sweeps are never mixed and none is overwritten. */
static bool prepare_folder(Sweep *sweep, const Arguments *arguments)
{
    const char *given = option_text(arguments, "keep-in");
    if (!option_text(arguments, "keep"))
        return !given || !complain_of_usage(arguments, "--keep-in goes with --keep");
    sweep->folder = given ? given : "runs";
    Fault fault = {0};
    if (!make_folder(sweep->folder, &fault))
        return !complain_of_fault(sweep->folder, &fault);
    DIR *folder = opendir(sweep->folder);
    if (!folder)
        return !complain(STATUS_USAGE, "%s: cannot read it: %s", sweep->folder, strerror(errno));
    const struct dirent *entry = readdir(folder);
    while (entry && (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")))
        entry = readdir(folder);
    bool empty = !entry;
    closedir(folder);
    return empty || !complain(STATUS_USAGE, "%s is not empty: name another folder with --keep-in",
                              sweep->folder);
}

bool is_sweep(const Arguments *arguments)
{
    static const CliOption options[] = {SWEEP_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (option_nth(arguments, options[i].name, 0))
            return true;
    return false;
}

int sweep(const Arguments *arguments, const json_t *definition, json_t *inputs, Fixed length)
{
    cpu_set_t cores;
    double jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    Sweep all = {json_text(definition), plan_text(arguments, inputs, length),
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    Kith *kith = NULL;
    bool ready = all.plan && option_number(arguments, "jobs", 1, JOBS_LIMIT, &jobs);
    if (ready && !open_handle(&all, &kith)) {
        complain_of_plan(arguments, kith_answer(kith, NULL));
        ready = false;
    }
    ready = ready && prepare_folder(&all, arguments) && output_open(&all.csv, arguments, "csv");
    all.csv.file = all.csv.file ? all.csv.file : stdout;
    if (ready)
        run_all(&all, kith, (size_t)jobs);
    kith_close(kith);
    free(all.definition);
    free(all.plan);
    if (!output_close(&all.csv, ready) || !ready)
        return STATUS_USAGE;
    return all.failures ? complain(STATUS_FAILED, "%zu of %zu runs failed, and have no rows",
                                   all.failures, all.runs)
                        : STATUS_OK;
}
