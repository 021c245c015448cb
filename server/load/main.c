/* The `kith-load` program: reads its options into a LoadPlan. */
#include "core/base/memory.h"
#include "server/cli/streams.h"
#include "server/files/world_file.h"
#include "server/generator/generator.h"
#include "server/generator/reference.h"
#include "server/load/hostile.h"
#include "server/load/load.h"
#include "storage/database/store.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    CLIENTS_LIMIT = 100000,
    VISITORS_LIMIT = 2000,
    DESCRIPTORS_A_VISITOR = 5,
    SPARE_DESCRIPTORS = 32
};

static bool read_numbers(const Arguments *arguments, LoadPlan *plan, double *patience)
{
    return option_whole(arguments, "pollers", 0, CLIENTS_LIMIT, &plan->pollers) &&
           option_whole(arguments, "followers", 0, CLIENTS_LIMIT, &plan->followers) &&
           option_whole(arguments, "writers", 0, CLIENTS_LIMIT, &plan->writers) &&
           option_whole(arguments, "hostile", 0, HOSTILE_TOKENS_LIMIT, &plan->hostile) &&
           option_whole(arguments, "worlds", 0, WORLDS_LIMIT, &plan->worlds) &&
           option_whole(arguments, "at-once", 1, VISITORS_LIMIT, &plan->at_once) &&
           option_number(arguments, "rate", 0, 1e6, &plan->rate) &&
           option_number(arguments, "rate", 0, 1e6, &plan->poll_rate) &&
           option_number(arguments, "poll-rate", 0, 1e6, &plan->poll_rate) &&
           option_number(arguments, "seconds", 0.1, 86400, &plan->seconds) &&
           ((plan->worlds > 0 && !option_nth(arguments, "speed", 0)) ||
            option_number(arguments, "speed", 0, 1e9, &plan->speed)) &&
           option_number(arguments, "advance", 0, 1e6, &plan->advance) &&
           option_number(arguments, "max-p99", 0.001, 1e9, &plan->most_p99) &&
           option_number(arguments, "patience", 0.1, 3600, patience);
}

static bool make_room_for_clients(const LoadPlan *plan)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    double needed = plan->pollers + plan->followers + plan->writers +
                    plan->hostile * SOCKETS_A_TOKEN +
                    lesser(plan->worlds, plan->at_once) * DESCRIPTORS_A_VISITOR + SPARE_DESCRIPTORS;
    return needed <= (double)limit.rlim_max ||
           !complain(STATUS_USAGE, "so many clients need %.0f open files, and the limit is %.0f",
                     needed, (double)limit.rlim_max);
}

/* A view's path may not lead out of the scratch world. */
static bool read_views(const Arguments *arguments, LoadPlan *plan)
{
    const char *view;
    for (int i = 0; (view = option_nth(arguments, "view", i)); i++) {
        if (strstr(view, ".."))
            return !complain_of_usage(arguments, "--view must be a path inside the world");
        vec_push(&plan->views, view + (*view == '/'));
    }
    if (!plan->views.count) {
        vec_push(&plan->views, "exchanges");
        vec_push(&plan->views, "people?limit=100");
    }
    return true;
}

static void add_input(LoadPlan *plan, const Record *input, Fault *fault)
{
    Errors errors = {0};
    if (!input_named(input->text, &errors)) {
        fault_from_errors(fault, FAULT_DAMAGED, "/method", &errors);
        fault->line = input->line;
        return;
    }
    vec_push(&plan->inputs, (ScriptedInput){mem_text(input->text), mem_text(input->args)});
}

static bool read_inputs(const char *path, LoadPlan *plan)
{
    Lines lines;
    if (!lines_open(&lines, path, inputs_history))
        return false;
    WorldHistory *history = lines.history;
    Fault fault = {0};
    for (Record input; !fault.kind && history->next(history, &input, &fault) == READ_RECORD;)
        add_input(plan, &input, &fault);
    history->close(history);
    lines_close(&lines);
    if (fault.kind)
        return !complain_of_fault(path, &fault);
    return plan->inputs.count || !complain(STATUS_USAGE, "%s has no inputs", path);
}

static bool read_world(const Arguments *arguments, Writer *text)
{
    const char *path = option_text(arguments, "world");
    if (path && option_nth(arguments, "people", 0))
        return !complain_of_usage(arguments, "give --people or --world, not both");
    double people = 0;
    if (!option_whole(arguments, "people", 1, GENERATED_PEOPLE_LIMIT, &people))
        return false;
    WorldFile file = {.definition = path ? NULL : reference_town((int)people)};
    bool read = !path || world_file_read(&file, path);
    if (read && file.definition)
        put_json(text, file.definition);
    else if (read && file.sources.count)
        put_bytes(text, file.sources.at[0].text.at, file.sources.at[0].text.size);
    world_file_free(&file);
    return read;
}

/* Only scratch worlds may be written to. */
static bool read_reuse(const Arguments *arguments, LoadPlan *plan)
{
    const char *name = plan->reuse = option_text(arguments, "reuse");
    return !name ||
           (plan->worlds > 0 && strncmp(name, "load-", 5) == 0 && strlen(name) <= 21 &&
            is_world_name(name)) ||
           !complain_of_usage(arguments,
                              "--reuse needs --worlds, and a name such as load-0123456789abcdef");
}

static bool read_plan(const Arguments *arguments, LoadTest *load)
{
    LoadPlan *plan = &load->plan;
    const char *inputs = option_text(arguments, "inputs"), *token = getenv("KITH_TOKEN");
    load->wire =
        (Wire){arguments->operands, arguments->operand_count, token && *token ? token : NULL};
    plan->json = option_flag(arguments, "json");
    plan->keep = option_flag(arguments, "keep");
    plan->replay = !option_flag(arguments, "no-replay");
    return read_numbers(arguments, plan, &load->wire.patience) && make_room_for_clients(plan) &&
           read_views(arguments, plan) && read_reuse(arguments, plan) &&
           (!inputs || read_inputs(inputs, plan));
}

static void plan_free(LoadPlan *plan)
{
    EACH (ScriptedInput, input, plan->inputs) {
        free(input->method);
        free(input->args);
    }
    vec_free(&plan->inputs);
    vec_free(&plan->views);
}

static int load_main(const Arguments *arguments)
{
    LoadTest *load = mem_new(sizeof *load);
    Writer world = {0};
    Output samples = {0};
    int status = STATUS_USAGE;
    if (read_plan(arguments, load) && read_world(arguments, &world) &&
        output_open(&samples, arguments, "samples")) {
        load->plan.samples = samples.file;
        if (samples.file)
            fputs("kind,due,ms,status\n", samples.file);
        status = load->plan.hostile > 0  ? fairness_run(load, &world)
                 : load->plan.worlds > 0 ? visits_run(load, &world)
                                         : load_run(load, &world);
    }
    if (!output_close(&samples, status != STATUS_USAGE) && status == STATUS_OK)
        status = STATUS_USAGE;
    writer_free(&world);
    plan_free(&load->plan);
    free(load);
    return status;
}

static const CliOption options[] = {
    {"people", "N", "1000", "The size of the reference town to load."},
    {"world", "FILE", NULL, "A world file, saved game or bundled world to load instead."},
    {"advance", "MINUTES", "0", "Game minutes to run the world on before the load begins."},
    {"speed", "N", "10", "Game minutes per real second."},
    {"seconds", "N", "10", "How long to keep up the load."},
    {"pollers", "N", "16", "Clients that poll a view, with its ETag."},
    {"followers", "N", "8", "Clients that read every event: half by long-poll, half as a stream."},
    {"writers", "N", "8", "Clients that send inputs."},
    {"rate", "N", "200",
     "Inputs a second from all the writers together, and as many polls from all the pollers. 0 is "
     "as fast as they are answered."},
    {"poll-rate", "N", NULL, "Another rate for the pollers."},
    {"view", "PATH", NULL,
     "A view to poll. Repeat it to share the pollers among several. Default: exchanges, and "
     "people?limit=100."},
    {"inputs", "FILE", NULL,
     "Input lines to send, round and round, whatever their times. Default: notes, by `log`."},
    {"max-p99", "MS", NULL, "Fail if the p99 of polls or of inputs is above this."},
    {"hostile", "N", "0",
     "Tests fairness instead, on loopback only: N tokens do their worst to one of two worlds. "
     "Fails "
     "if an ordinary client of either gets an error, or a p99 over three times its quiet one."},
    {"worlds", "N", "0",
     "Visits N worlds in turn instead, --rate visits a second, and verifies each. They are paused "
     "unless --speed is given."},
    {"at-once", "N", "16", "With --worlds: how many are in use at a time."},
    {"reuse", "NAME", NULL,
     "With --worlds: visits the scratch worlds NAME-0, NAME-1 and so on, which --keep left."},
    {"patience", "SECONDS", "15",
     "How long to try again after a broken connection, a 429 or a 502 to 504."},
    {"no-replay", NULL, NULL,
     "Skip the replay, which takes as long as the server's simulating did."},
    {"keep", NULL, NULL, "Leave the scratch world, paused, for a look at it afterwards."},
    {"samples", "FILE", NULL, "Write each request's time, as CSV."},
    {"json", NULL, NULL, "Print the results as JSON."},
    {0},
};

static const Command load_command = {
    .name = "load",
    .own_program = true,
    .operands = "URL...",
    .least = 1,
    .most = INT_MAX,
    .summary = "Load a server, and verify what it answered",
    .doc = "Creates a scratch world on the server, loads it, and removes it. It verifies "
           "that no follower saw a gap or a repeat, that every acknowledged input is in the log, "
           "and that the log replays to the live hash; if not, the status is 1. Several URLs are "
           "ways to the same worlds. The token, if one is needed, comes from KITH_TOKEN.",
    .example = "kith-load http://127.0.0.1:8080 --people 5000 --rate 1000 --max-p99 100",
    .options = options,
    .run = load_main,
};

int main(int argc, char **argv)
{
    int status = command_main(&load_command, argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK)
        return complain(STATUS_USAGE, "cannot write to standard output: %s", strerror(errno));
    return status;
}
