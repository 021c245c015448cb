/* Threads take runs in turn, each with a world of its own. Rows are written in the order of the
 * runs, so the file is the same however many there are. */
#include "server/cli/sweep.h"
#include "core/base/memory.h"
#include "server/cli/plan.h"
#include "server/cli/progress.h"
#include "server/cli/setup.h"
#include "server/cli/streams.h"
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum { JOBS_LIMIT = 1024 };

typedef struct {
    Plan plan;
    const json_t *definition, *inputs;
    Fixed length;
    Output csv;

    pthread_mutex_t lock;
    Writer *rows; /* By run: those that are done and not yet written. */
    size_t taken, written;
    bool failed;
    Progress progress;
} Sweep;

typedef struct {
    const Sweep *sweep;
    Sim *world;
    size_t next_input;
    Writer cells, rows, scratch;
    Errors errors;
    const char *doing; /* What an error is about. */
} Trial;

static bool live_until(Trial *trial, Fixed until)
{
    for (const json_t *input; (input = json_array_get(trial->sweep->inputs, trial->next_input));
         trial->next_input++) {
        Fixed t = fixed(json_number_value(json_object_get(input, "t")));
        if (t > until)
            break;
        trial->doing = json_string_value(json_object_get(input, "method"));
        if (t < trial->world->status.now)
            return refuse(&trial->errors, NULL, "the input at t = %s is out of order",
                          time_text(t).text);
        sim_advance(trial->world, t, 0);
        const char *args = json_string_value(json_object_get(input, "args"));
        if (sim_input(trial->world, NULL, trial->doing, args) != KITH_OK)
            return sim_errors(trial->world, &trial->errors);
    }
    return sim_advance(trial->world, until, 0);
}

static bool add_row(Trial *trial)
{
    put_format(&trial->rows, "%s%s", writer_text(&trial->cells),
               time_text(trial->world->status.now).text);
    json_t *args;
    json_object_foreach (trial->sweep->plan.measures, trial->doing, args) {
        writer_clear(&trial->scratch);
        put_json(&trial->scratch, args);
        if (sim_look(trial->world, NULL, "mean", writer_text(&trial->scratch)) != KITH_OK)
            return sim_errors(trial->world, &trial->errors);
        /* With nobody active there is no mean, and the cell is empty. */
        JsonText mean = sim_result(trial->world);
        put_format(&trial->rows, ",%.*s", *mean.at == 'n' ? 0 : (int)mean.size, mean.at);
    }
    put_newline(&trial->rows);
    return true;
}

static bool run_trial(Trial *trial, size_t run)
{
    const Sweep *sweep = trial->sweep;
    json_t *definition = plan_definition(&sweep->plan, sweep->definition, run, &trial->cells);
    trial->doing = "the world";
    put_json(&trial->scratch, definition);
    JsonText text = {writer_text(&trial->scratch), trial->scratch.size};
    trial->world = sim_open(PRESENT_ENGINE, text, (SimOptions){0}, &trial->errors);
    json_decref(definition);
    if (!trial->world)
        return false;
    Fixed end = fixed_add(trial->world->status.now, sweep->length);
    for (Fixed t = trial->world->status.now; t < end; t += sweep->plan.every)
        if (!live_until(trial, t) || !add_row(trial))
            return false;
    return live_until(trial, end) && add_row(trial);
}

/* Under the lock. */
static void finish_trial(Sweep *sweep, Trial *trial, size_t run, bool done)
{
    progress_clear(&sweep->progress);
    trial->cells.size--;
    EACH (const Error, error, trial->errors.list)
        if (!sweep->failed)
            complain(STATUS_USAGE, "in the run %s: %s: %s%s%s", writer_text(&trial->cells),
                     trial->doing, error->pointer, *error->pointer ? ": " : "", error->detail);
    sweep->failed |= !done;
    sweep->rows[run] = trial->rows;
    for (Writer *rows; !sweep->failed && sweep->written < sweep->plan.runs &&
                       (rows = &sweep->rows[sweep->written])->size;
         sweep->written++) {
        output_write(&sweep->csv, rows->at, rows->size);
        writer_free(rows);
    }
    progress_show(&sweep->progress, (Fixed)sweep->written);
}

static void *work(void *context)
{
    Sweep *sweep = context;
    pthread_mutex_lock(&sweep->lock);
    while (!sweep->failed && sweep->taken < sweep->plan.runs) {
        size_t run = sweep->taken++;
        pthread_mutex_unlock(&sweep->lock);
        Trial trial = {sweep};
        if (run == 0)
            put_csv_heading(&sweep->plan, &trial.rows);
        bool done = run_trial(&trial, run);
        sim_close(trial.world);
        pthread_mutex_lock(&sweep->lock);
        finish_trial(sweep, &trial, run, done);
        writer_free(&trial.cells);
        writer_free(&trial.scratch);
        errors_free(&trial.errors);
    }
    pthread_mutex_unlock(&sweep->lock);
    return NULL;
}

static void run_all(Sweep *sweep, int jobs)
{
    pthread_t threads[JOBS_LIMIT];
    int started = 0;
    sweep->rows = mem_new(sweep->plan.runs * sizeof *sweep->rows);
    sweep->progress = progress_count("running", (int64_t)sweep->plan.runs);
    while (started < jobs - 1 && pthread_create(&threads[started], NULL, work, sweep) == 0)
        started++;
    work(sweep);
    while (started)
        pthread_join(threads[--started], NULL);
    progress_clear(&sweep->progress);
    for (size_t run = 0; run < sweep->plan.runs; run++)
        writer_free(&sweep->rows[run]);
    free(sweep->rows);
}

bool is_sweep(const Arguments *arguments)
{
    static const CliOption options[] = {SWEEP_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (option_text(arguments, options[i].name))
            return true;
    return false;
}

int sweep(const Arguments *arguments, const json_t *definition, const json_t *inputs, Fixed length)
{
    cpu_set_t cores;
    double jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    Sweep all = {.definition = definition,
                 .inputs = inputs,
                 .length = length,
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    all.failed = !option_number(arguments, "jobs", 1, JOBS_LIMIT, &jobs) ||
                 !plan_read(&all.plan, arguments, definition) ||
                 !output_open(&all.csv, arguments, "csv");
    all.csv.file = all.csv.file ? all.csv.file : stdout;
    if (!all.failed)
        run_all(&all, (int)jobs);
    plan_free(&all.plan);
    return output_close(&all.csv, !all.failed) && !all.failed ? STATUS_OK : STATUS_USAGE;
}
