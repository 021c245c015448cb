/* The functions of kith.h that make a sweep's runs. A run goes from one moment of note to the next:
 * an input, a row, a test of `stop`, or its end. */
#include "core/base/problem.h"
#include "core/history/log.h"
#include "core/library/handle.h"
#include "core/study/graphml.h"
#include "core/study/variants.h"
#include <limits.h>
#include <stdlib.h>

enum { PROBES_LIMIT = 32 };

static const char *const file_suffixes[KEEP_KINDS] = {"events.jsonl", "log", "graphml"};

typedef struct {
    size_t number;
    Sim world; /* Its `kith` is NULL while no run is under way. */
    const Variant *variant;
    json_t *lead; /* The cells that begin each of its rows. */
    Recorder recorder;
    size_t next_input;
    Fixed next_row, end;
    bool done;
    Writer rows, files[KEEP_KINDS];
    Errors errors;
    const char *refused_input;
} Run;

struct Sweep {
    Plan plan;
    Variants variants;
    Run run;
};

static void run_free(Run *run)
{
    kith_close(run->world.kith);
    json_decref(run->lead);
    writer_free(&run->rows);
    for (int kind = 0; kind < KEEP_KINDS; kind++)
        writer_free(&run->files[kind]);
    errors_free(&run->errors);
    *run = (Run){0};
}

void sweep_free(Sweep *sweep)
{
    if (!sweep)
        return;
    run_free(&sweep->run);
    variants_close(&sweep->variants);
    plan_free(&sweep->plan);
    free(sweep);
}

/* One run */

static void keep_event(void *out, const World *world, const Event *event)
{
    (void)world;
    put_event(out, event);
    put_newline(out);
}

static void keep_record(void *out, const Record *record)
{
    put_record(out, record);
}

static json_t *lead_cells(const Plan *plan, size_t number)
{
    json_t *cells = json_array(), *settings = plan_settings(plan, number), *value;
    if (plan->keeps_any)
        json_array_append_new(cells, json_integer((json_int_t)number + 1));
    json_array_append(cells, plan_seed(plan, number));
    const char *path;
    json_object_foreach (settings, path, value)
        json_array_append(cells, value);
    json_decref(settings);
    return cells;
}

static bool add_rows(const Plan *plan, Run *run)
{
    return measures_put_rows(&plan->measures, run->world.kith->world, run->variant->known,
                             run->lead, &run->rows, &run->errors);
}

static bool should_stop(const Plan *plan, Run *run)
{
    return measures_say_stop(&plan->measures, run->world.kith->world, run->variant->known,
                             &run->errors);
}

/* Makes the world, and measures it before anything happens in it. */
static void run_begin(Sweep *sweep, size_t number)
{
    const Plan *plan = &sweep->plan;
    Run *run = &sweep->run;
    run_free(run);
    run->number = number;
    run->lead = lead_cells(plan, number);
    Sink sink = {plan->keeps[KEEP_EVENTS] ? keep_event : NULL, &run->files[KEEP_EVENTS]};
    World *world = variants_load(&sweep->variants, number, sink, &run->variant, &run->errors);
    if (!world)
        return;
    run->world = (Sim){library_engines, bare_handle(world)};
    if (plan->keeps[KEEP_LOG]) {
        run->world.kith->logs = true;
        put_json(&run->world.kith->logged, run->variant->definition);
        run->recorder = (Recorder){keep_record, &run->files[KEEP_LOG]};
    }
    kith_status(run->world.kith, &run->world.status);
    if (run->recorder.take)
        record_beginning(run->recorder, &run->world);
    run->next_row = world->now + plan->every;
    run->end = world->now + plan->length;
    if (run->end > FX_MAX)
        refuse(&run->errors, PATH_KEY(NULL, "minutes"), "would run past t = 1e9, where time ends");
    else if (add_rows(plan, run))
        sim_advance(&run->world, world->now, 0);
}

static Fixed next_input_time(const Plan *plan, const Run *run)
{
    const json_t *t = json_object_get(json_array_get(plan->inputs, run->next_input), "t");
    return t ? fixed(json_number_value(t)) : NEVER;
}

static bool apply_inputs(const Plan *plan, Run *run)
{
    for (Fixed t; (t = next_input_time(plan, run)) <= run->world.status.now; run->next_input++) {
        const json_t *input = json_array_get(plan->inputs, run->next_input);
        const char *method = json_string_value(json_object_get(input, "method")),
                   *args = json_string_value(json_object_get(input, "args"));
        if (t < run->world.status.now)
            refuse(&run->errors, PATH_KEY(NULL, "t"), "is before the world's start");
        else if (recorded_input(run->recorder, &run->world, NULL, method, args) != KITH_OK)
            sim_errors(&run->world, &run->errors);
        if (run->errors.total) {
            run->refused_input = method;
            return false;
        }
    }
    return true;
}

static Fixed earlier(Fixed a, Fixed b)
{
    return a < b ? a : b;
}

/* Goes to the next moment of note, or as far toward it as the budget allows. */
static void run_step(const Plan *plan, Run *run, int64_t budget)
{
    Fixed now = run->world.status.now;
    Fixed hour = plan->measures.stop.text ? (floor_div(now, HOUR) + 1) * HOUR : NEVER;
    Fixed row = earlier(run->next_row, run->end);
    Fixed until = earlier(earlier(row, hour), next_input_time(plan, run));
    if (until > now && !recorded_advance(run->recorder, &run->world, until, budget))
        return;
    if (!apply_inputs(plan, run))
        return;
    run->done = until == run->end || ((until == row || until == hour) && should_stop(plan, run));
    if (until == run->next_row)
        run->next_row += plan->every;
    if (until == row || run->done)
        add_rows(plan, run);
}

static void finish_files(const Plan *plan, Run *run)
{
    if (run->recorder.take) {
        Record end = record_check(&run->world);
        end.end = true;
        put_record(&run->files[KEEP_LOG], &end);
    }
    if (plan->keeps[KEEP_GRAPH])
        put_graphml(run->world.kith->world, &run->files[KEEP_GRAPH]);
}

/* Answers */

/* "run 2 (seed 1, core.needs -1) failed: /config/needs: must be at least 0" */
static void put_failure(const Plan *plan, const Run *run, Writer *out)
{
    Writer text = {0};
    put_format(&text, "run %zu (", run->number + 1);
    for (size_t i = plan->keeps_any; i < json_array_size(run->lead); i++) {
        char *value = json_text(json_array_get(run->lead, i));
        put_format(&text, "%s%s %s", i > plan->keeps_any ? ", " : "",
                   json_string_value(json_array_get(plan->columns, i)), value);
        free(value);
    }
    put_format(&text, ") failed");
    if (run->world.kith)
        put_format(&text, " at t = %s", time_text(run->world.status.now).text);
    if (run->refused_input)
        put_format(&text, ": %s", run->refused_input);
    const Error *error = run->errors.list.at;
    put_format(&text, ": %s%s%s", error->pointer, *error->pointer ? ": " : "", error->detail);
    put_text(out, writer_text(&text));
    writer_free(&text);
}

static void put_files(Run *run, Writer *out)
{
    put_object(out);
    for (int kind = 0; kind < KEEP_KINDS; kind++) {
        Writer *file = &run->files[kind], name = {0};
        if (!file->size)
            continue;
        put_format(&name, "%zu.%s", run->number + 1, file_suffixes[kind]);
        put_textn(put_key(out, writer_text(&name)), file->at, file->size);
        writer_clear(file);
        writer_free(&name);
    }
    put_object_end(out);
}

KithCode kith_sweep_run(Kith *kith, int64_t number, int64_t budget)
{
    Sweep *sweep = kith->sweep;
    if (!sweep || number < 0 || (uint64_t)number >= sweep->plan.runs)
        return answer_problem(kith, KITH_REFUSED, "this handle has no such run");
    const Plan *plan = &sweep->plan;
    Run *run = &sweep->run;
    if (!run->world.kith || run->number != (size_t)number)
        run_begin(sweep, (size_t)number);
    /* A step is charged for reading everyone, as a row does. */
    int64_t began = run->world.status.work, measured = 0;
    while (!run->errors.total && !run->done &&
           (budget <= 0 || run->world.status.work - began + measured < budget)) {
        run_step(plan, run, budget);
        measured += 1 + run->world.status.people / 16;
    }
    bool over = run->errors.total || run->done;
    if (over && run->world.kith)
        finish_files(plan, run);

    Writer *out = answer_begin(kith);
    put_object(out);
    put_files(run, put_key(out, "files"));
    if (run->errors.total) {
        put_failure(plan, run, put_key(out, "failure"));
    } else if (over) {
        put_array(put_key(out, "rows"));
        put_bytes(out, writer_text(&run->rows), run->rows.size);
        put_array_end(out);
    }
    put_object_end(out);
    if (over)
        run_free(run);
    return over ? KITH_OK : KITH_MORE;
}

/* Opening */

/* A mistake that keeps every run from beginning is the plan's, and is refused before any work is
 * done. One that spares some runs costs only the others. */
static void probe(Sweep *sweep, Errors *errors)
{
    size_t variants = sweep->plan.variants;
    size_t probes = variants < PROBES_LIMIT ? variants : PROBES_LIMIT;
    for (size_t i = 0; i < probes; i++) {
        Run *run = &sweep->run;
        run_begin(sweep, i ? i * (variants - 1) / (probes - 1) : 0);
        /* Some terms, such as `doing`, give text only once people have decided. */
        if (!run->errors.total && add_rows(&sweep->plan, run))
            should_stop(&sweep->plan, run);
        if (!run->errors.total) {
            errors_free(errors);
            break;
        }
        if (!i) {
            *errors = run->errors;
            run->errors = (Errors){0};
        }
    }
    run_free(&sweep->run);
}

static json_t *parse_definition(JsonText text, Errors *errors)
{
    if (!world_text_fits(text.at, text.size, errors))
        return NULL;
    if (is_saved_game(text.at, text.size)) {
        refuse(errors, NULL, "a saved game's seed and settings cannot be varied");
        return NULL;
    }
    /* world_text_fits has measured its depth. */
    json_t *definition = json_parse(text.at, text.size, INT_MAX, errors);
    if (definition && !json_is_object(definition))
        refuse(errors, NULL, "a world must be an object");
    return definition;
}

KithCode kith_sweep_open(const char *text, size_t size, const char *plan, Kith **opened)
{
    Kith *kith = *opened = bare_handle(NULL);
    Sweep *sweep = mem_new(sizeof *sweep);
    Errors errors = {0};
    json_t *definition = parse_definition((JsonText){size ? text : "", size}, &errors);
    json_t *given = errors.total ? NULL : parse_arguments(plan, &errors);
    if (given && plan_read(&sweep->plan, given, definition, &errors)) {
        variants_open(&sweep->variants, &sweep->plan, json_incref(definition), size,
                      json_object_get(given, "inputs"));
        probe(sweep, &errors);
    }
    json_decref(definition);
    json_decref(given);
    if (errors.total) {
        sweep_free(sweep);
        return answer_errors(kith, &errors);
    }
    kith->sweep = sweep;
    Writer *out = answer_begin(kith);
    put_object(out);
    put_int(put_key(out, "runs"), (int64_t)sweep->plan.runs);
    put_json(put_key(out, "columns"), sweep->plan.columns);
    put_object_end(out);
    return KITH_OK;
}
