/* kith run */
#include "server/commands/commands.h"
#include "server/commands/progress.h"
#include "server/commands/results.h"
#include "server/commands/setup.h"
#include "server/commands/story.h"
#include <string.h>

typedef struct {
    WorldFile file;
    World *world;
    Fixed end;
    Lines inputs;
    Output log;
    Recorder recorder;
    Results results;
    Story *story;
    Progress progress;
    Writer scratch;
} Run;

static void take_event(void *context, const World *world, const Event *event)
{
    Run *run = context;
    Sink results = results_sink(&run->results);
    if (results.take)
        results.take(results.context, world, event);
    if (run->story)
        story_event(run->story, event);
}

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
    record_beginning(run->recorder, run->file.definition, run->world);
}

static void end_log(Run *run)
{
    Record end = record_check(run->world);
    end.end = true;
    log_record(run, &end);
}

static void advance(Run *run, Fixed until)
{
    while (world_now(run->world) < until) {
        Fixed pause = run->story ? story_next_pause(run->story) : NEVER;
        recorded_advance(run->recorder, run->world, pause < until ? pause : until, SLICE);
        progress_show(&run->progress, world_now(run->world));
        if (world_now(run->world) == pause) {
            progress_clear(&run->progress);
            story_pause(run->story, run->world);
        }
    }
}

static bool apply_input(Run *run, const Record *input, Fault *fault)
{
    if (input->at.t < world_now(run->world)) {
        TimeText now = time_text(world_now(run->world));
        return fault_set(fault, FAULT_DAMAGED,
                         "/t: must not be before %s: times are absolute, and lines are in order",
                         now.text);
    }
    advance(run, input->at.t);
    Errors errors = {0};
    Writer result = {0};
    const Method *method = input_named(input->text, &errors);
    bool applied =
        method && recorded_input(run->recorder, run->world, method, input->json, &result, &errors);
    writer_free(&result);
    return applied ||
           fault_from_errors(fault, FAULT_DAMAGED, method ? method->name : "/method", &errors);
}

/* Lines after the end are still read, since one out of order there would otherwise be lost. */
static int apply_inputs(Run *run)
{
    History *history = run->inputs.history;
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

static int live(Run *run, Fixed length, bool for_people)
{
    bool listens = run->story || results_sink(&run->results).take;
    run->world = world_file_create(&run->file, listens ? (Sink){take_event, run} : (Sink){0});
    if (!run->world || !setup_end(run->world, length, &run->end))
        return STATUS_USAGE;
    if (run->log.file)
        begin_log(run);
    if (run->story)
        story_begin(run->story, run->world, run->end);
    run->progress = progress_start("running", world_now(run->world), run->end);

    int status = run->inputs.history ? apply_inputs(run) : STATUS_OK;
    if (status != STATUS_OK)
        return status;
    advance(run, run->end);
    progress_clear(&run->progress);

    if (run->log.file)
        end_log(run);
    if (run->story)
        story_end(run->story, run->world);
    results_write(&run->results, run->world);
    if (for_people) {
        printf("Ran to ");
        print_standing(run->world);
    }
    return STATUS_OK;
}

static int open_and_live(Run *run, const Arguments *arguments)
{
    Fixed length;
    if (!setup_length(arguments, &length))
        return STATUS_USAGE;
    if (length == NEVER)
        return complain_of_usage(arguments, "say how long to run, with --days or --minutes");
    const char *inputs = option_text(arguments, "inputs");
    if (inputs && !strcmp(inputs, "-") && !strcmp(arguments->operands[0], "-"))
        return complain_of_usage(arguments, "the world and its inputs cannot both be \"-\"");
    if (!setup_world(arguments, &run->file) ||
        (inputs && !lines_open(&run->inputs, inputs, inputs_history)) ||
        !results_open(&run->results, arguments) || !output_open(&run->log, arguments, "log"))
        return STATUS_USAGE;

    bool for_people = results_leave_room(&run->results) && run->log.file != stdout;
    bool whole_story = option_flag(arguments, "story");
    if (whole_story || for_people)
        run->story = story_new(whole_story ? STORY_WHOLE : STORY_RECAP);
    return live(run, length, for_people);
}

static int run_main(const Arguments *arguments)
{
    Run run = {0};
    int status = open_and_live(&run, arguments);
    if (!output_close(&run.log, status == STATUS_OK))
        status = STATUS_USAGE;
    if (run.inputs.history)
        run.inputs.history->close(run.inputs.history);
    lines_close(&run.inputs);
    if (run.world)
        world_free(run.world);
    story_free(run.story);
    world_file_free(&run.file);
    writer_free(&run.scratch);
    return results_close(&run.results, status);
}

static const Option options[] = {
    SETUP_OPTIONS,
    {"inputs", "FILE", NULL, "Apply these inputs: lines of {\"t\", \"method\", \"args\"}."},
    {"log", "FILE", NULL, "Write a log that 'kith replay' can verify."},
    {"story", NULL, NULL, "Tell what happened, day by day."},
    RESULT_OPTIONS,
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "WORLD",
    .least = 1,
    .most = 1,
    .summary = "Run a world as fast as it goes, with no server",
    .doc = "Runs a world for --days or --minutes, as fast as it goes, and ends with a recap. WORLD "
           "is a world file, a saved game or the name of a bundled world. Any file may be \"-\". "
           "Times are absolute game minutes.",
    .example = "kith run town --days 7 --seed spring --log week.jsonl",
    .options = options,
    .run = run_main,
};
