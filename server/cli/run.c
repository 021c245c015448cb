/* kith run */
#include "core/base/memory.h"
#include "server/cli/commands.h"
#include "server/cli/expect.h"
#include "server/cli/progress.h"
#include "server/cli/rerun.h"
#include "server/cli/results.h"
#include "server/cli/setup.h"
#include "server/cli/sift.h"
#include "server/cli/story.h"
#include "server/cli/sweep.h"
#include "storage/database/saved_landmarks.h"
#include <string.h>

typedef struct {
    WorldFile file;
    Sim *world;
    Fixed length; /* NEVER for a log that is rerun to its end. */
    Fixed end;
    Lines inputs;
    Output log;
    Recorder recorder;
    Results results;
    Story *story;
    Progress progress;
    Writer scratch;
} Run;

static void log_record(void *context, const Record *record)
{
    Run *run = context;
    writer_clear(&run->scratch);
    put_record(&run->scratch, record);
    output_write(&run->log, run->scratch.at, run->scratch.size);
}

static void begin_log(Run *run)
{
    run->recorder = (Recorder){log_record, run};
    record_beginning_with_landmarks(run->recorder, run->world, world_file_landmarks(&run->file));
}

static void end_log(Run *run)
{
    Record end = record_check(run->world);
    end.end = true;
    log_record(run, &end);
}

/* A day is told only as the run leaves it, so that inputs at midnight are part of it. */
static void advance(Run *run, Fixed until)
{
    while (run->world->status.now < until) {
        if (run->story && run->world->status.now == story_next_pause(run->story)) {
            progress_clear(&run->progress);
            story_pause(run->story, run->world);
        }
        Fixed pause = run->story ? story_next_pause(run->story) : NEVER;
        recorded_advance(run->recorder, run->world, pause < until ? pause : until, SLICE);
        if (run->story)
            story_follow(run->story);
        progress_show(&run->progress, run->world->status.now);
    }
}

static bool apply_input(Run *run, const Record *input, Fault *fault)
{
    if (input->at.t < run->world->status.now) {
        TimeText now = time_text(run->world->status.now);
        return fault_set(fault, FAULT_DAMAGED,
                         "/t: must not be before %s: times are absolute, and lines are in order",
                         now.text);
    }
    advance(run, input->at.t);
    KithCode code = recorded_input(run->recorder, run->world, NULL, input->text, input->args);
    if (run->story)
        story_follow(run->story);
    return code == KITH_OK || sim_fault(run->world, fault, FAULT_DAMAGED,
                                        code == KITH_NOT_FOUND ? "/method" : input->text);
}

/* Lines after the end are still read, since one out of order there would otherwise be lost. */
static int apply_inputs(Run *run)
{
    WorldHistory *history = run->inputs.history;
    Record input;
    Fault fault = {0};
    int64_t late = 0;
    while (!fault.kind && history->next(history, &input, &fault) == READ_RECORD) {
        if (input.at.t > run->end)
            late++;
        else if (late)
            fault_set(&fault, FAULT_DAMAGED, "/t: is earlier than the line before");
        else
            apply_input(run, &input, &fault);
        fault.line = input.line;
    }
    progress_clear(&run->progress);
    if (fault.kind)
        return complain_of_fault(run->inputs.path, &fault);
    if (late)
        complain(STATUS_OK, "%s: left out %lld input%s after the run's end at t = %s",
                 run->inputs.path, (long long)late, late == 1 ? "" : "s", time_text(run->end).text);
    return STATUS_OK;
}

static int live(Run *run, const Arguments *arguments, bool for_people)
{
    bool whole_story = option_flag(arguments, "story");
    bool sifts = option_text(arguments, "sift");
    bool tells = whole_story || (for_people && !sifts && !option_text(arguments, "expect"));
    SimOptions options = results_options(&run->results);
    options.kith.event_bytes = tells;
    options.kith.logged = run->log.file;
    run->world =
        sifts ? sift_open(arguments, &run->file, options) : world_file_open(&run->file, options);
    if (!run->world || (run->length != NEVER && !setup_end(run->world, run->length, &run->end)))
        return STATUS_USAGE;
    if (run->log.file)
        begin_log(run);
    world_file_free(&run->file);
    if (tells)
        run->story = story_begin(whole_story ? STORY_WHOLE : STORY_RECAP, run->world, run->end);
    run->progress = progress_start("running", run->world->status.now, run->end);

    int status = run->inputs.history ? apply_inputs(run) : STATUS_OK;
    if (status != STATUS_OK)
        return status;
    advance(run, run->end);
    progress_clear(&run->progress);

    if (run->log.file)
        end_log(run);
    if (run->story)
        story_end(run->story, run->world);
    if (sifts && (for_people || run->results.json))
        sift_print(run->world, run->results.json);
    run->results.json &= !sifts;
    results_write(&run->results, run->world);
    if (for_people) {
        printf("Ran to ");
        print_standing(run->world);
    }
    return STATUS_OK;
}

static bool open_log(Run *run, const Arguments *arguments)
{
    if (!option_text(arguments, "inputs"))
        return rerun_read(arguments, &run->file, &run->end) && setup_seed(arguments, &run->file) &&
               lines_open(&run->inputs, arguments->operands[0], log_inputs);
    complain_of_usage(arguments, "a log has inputs of its own, so --inputs does not go with one");
    return false;
}

static bool open_world(Run *run, const Arguments *arguments)
{
    const char *inputs = option_text(arguments, "inputs");
    if (option_text(arguments, "world"))
        complain_of_usage(arguments, "--world goes with a log, and %s is not one",
                          arguments->operands[0]);
    else if (run->length == NEVER)
        complain_of_usage(arguments, "say how long to run, with --days or --minutes");
    else if (inputs && !strcmp(inputs, "-") && !strcmp(arguments->operands[0], "-"))
        complain_of_usage(arguments, "the world and its inputs cannot both be \"-\"");
    else
        return setup_world(arguments, &run->file) &&
               (!inputs || lines_open(&run->inputs, inputs, inputs_history));
    return false;
}

static int run_sweep(Run *run, const Arguments *arguments)
{
    static const char *const single[] = {"log", "story", "events", "state", "json", "expect"};
    for (size_t i = 0; i < COUNT_OF(single); i++)
        if (option_nth(arguments, single[i], 0))
            return complain_of_usage(
                arguments, "--%s is for a single run, not one that is measured", single[i]);
    if (option_text(arguments, "seed") && option_text(arguments, "seeds"))
        return complain_of_usage(arguments, "give --seed or --seeds, not both");
    if (run->file.saved_game)
        return complain(STATUS_USAGE, "a saved game's seed and settings cannot be varied");
    if (!world_file_tree(&run->file))
        return STATUS_USAGE;
    json_t *inputs = json_array();
    WorldHistory *history = run->inputs.history;
    Fault fault = {0};
    for (Record input; history && history->next(history, &input, &fault) == READ_RECORD;)
        json_array_append_new(inputs,
                              json_pack("{sf ss so}", "t", real(input.at.t), "method", input.text,
                                        "args", json_loads(input.args, JSON_DECODE_ANY, NULL)));
    Fixed start = fixed(json_number_value(json_object_get(run->file.definition, "start")));
    int status = fault.kind ? complain_of_fault(run->inputs.path, &fault)
                            : sweep(arguments, run->file.definition, inputs,
                                    run->length == NEVER ? run->end - start : run->length);
    json_decref(inputs);
    return status;
}

static int open_and_live(Run *run, const Arguments *arguments)
{
    if (!sift_check_usage(arguments) || !setup_length(arguments, &run->length) ||
        !(is_log_file(arguments->operands[0]) ? open_log : open_world)(run, arguments))
        return STATUS_USAGE;
    if (is_sweep(arguments))
        return run_sweep(run, arguments);
    if (!results_open(&run->results, arguments) || !output_open(&run->log, arguments, "log"))
        return STATUS_USAGE;

    bool for_people = results_leave_room(&run->results) && run->log.file != stdout;
    int status = live(run, arguments, for_people);
    return status == STATUS_OK ? check_expectations(arguments, run->world) : status;
}

static int run_main(const Arguments *arguments)
{
    Run run = {0};
    int status = open_and_live(&run, arguments);
    if (!output_close(&run.log, status != STATUS_USAGE))
        status = STATUS_USAGE;
    if (run.inputs.history)
        run.inputs.history->close(run.inputs.history);
    lines_close(&run.inputs);
    sim_close(run.world);
    story_free(run.story);
    world_file_free(&run.file);
    writer_free(&run.scratch);
    return results_close(&run.results, status);
}

static const CliOption options[] = {
    SETUP_OPTIONS,
    {"inputs", "FILE", NULL, "Apply these inputs: lines of {\"t\", \"method\", \"args\"}."},
    {"log", "FILE", NULL, "Write a log that 'kith replay' can verify."},
    {"story", NULL, NULL, "Tell what happened, day by day."},
    {"expect", "CONDITION", NULL,
     "Give status 1 unless this holds at the end: 'ines,kofi: feud==0'."},
    {"world", "FILE", NULL, "Rerun a log's inputs on this world instead of its own."},
    {"sift", "FILE", NULL, "Find this file's plots, which have no effects, in a log's history."},
    RESULT_OPTIONS,
    SWEEP_OPTIONS,
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "WORLD",
    .least = 1,
    .most = 1,
    .summary = "Run a world as fast as it goes, with no server",
    .doc = "Runs a world for --days or --minutes, as fast as it goes, and ends with a recap. WORLD "
           "is a world file, a saved game, "
           "the name of a bundled world, or a log, whose inputs are rerun to its end without its "
           "hashes. Any file but a log may be \"-\". "
           "Times are absolute game minutes. With --measure it runs every seed under every "
           "setting, on all cores, and writes CSV. "
           "--expect, --set, --measure and --by may be repeated.",
    .example = "kith run town --days 7 --seed spring --log week.jsonl",
    .options = options,
    .run = run_main,
};
