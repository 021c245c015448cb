/* kith check */
#include "core/base/memory.h"
#include "server/cli/commands.h"
#include "server/cli/progress.h"
#include "server/cli/results.h"
#include "server/cli/setup.h"
#include <stdlib.h>
#include <string.h>

enum { SHOWN_PER_CHECK = 10 };

typedef struct {
    WorldFile file;
    Fixed end;
    bool show_all;
    char *definition; /* Resolved; "" for a saved game. */
    char *snapshot;   /* From the middle of the run. */
    char *hashes;     /* At its end. */
    json_t *findings; /* [{check, kind, text}] */
    VEC(Writer) mismatches;
} Checkup;

/* The runs */

static void run_to(Sim *world, Fixed until, Progress *progress)
{
    while (!sim_advance(world, until, SLICE))
        progress_show(progress, world->status.now);
    progress_clear(progress);
}

static void run_watched(Checkup *checkup, Sim *world)
{
    Fixed start = world->status.now;
    Progress progress = progress_start("running", start, checkup->end);
    checkup->definition = mem_text(world->status.logged);
    run_to(world, start + (checkup->end - start) / 2, &progress);
    sim_save(world, KITH_SAVED_GAME, NULL, NULL);
    checkup->snapshot = mem_text(sim_answer(world).at);
    run_to(world, checkup->end, &progress);
    checkup->hashes = mem_text(record_check(world).text);
}

/* Runs another world to the end, unwatched, and frees it. */
static void compare(Checkup *checkup, Sim *world, const char *what, const char *doing)
{
    Progress progress = progress_start(doing, world->status.now, checkup->end);
    run_to(world, checkup->end, &progress);
    const char *hashes = record_check(world).text;
    if (strcmp(hashes, checkup->hashes) != 0) {
        Writer *text = vec_add(&checkup->mismatches);
        put_format(text, "%s ends with another hash. These modules differ: ", what);
        put_modules_differing(text, checkup->hashes, hashes);
    }
    sim_close(world);
}

static Sim *reopen(Checkup *checkup, const char *text, const char *what)
{
    Errors errors = {0};
    Sim *world = sim_open(PRESENT_ENGINE, (JsonText){text, strlen(text)}, (SimOptions){0}, &errors);
    if (!world)
        put_format(vec_add(&checkup->mismatches), "%s is refused: %s: %s", what,
                   errors.list.at[0].pointer, errors.list.at[0].detail);
    errors_free(&errors);
    return world;
}

static void compare_runs(Checkup *checkup)
{
    Sim *again = *checkup->definition
                     ? reopen(checkup, checkup->definition, "The resolved definition")
                     : world_file_open(&checkup->file, (SimOptions){0});
    if (again)
        compare(checkup, again, "A rerun", "rerunning");
    Sim *restored = reopen(checkup, checkup->snapshot, "A snapshot halfway");
    if (restored)
        compare(checkup, restored, "A restore from a snapshot halfway", "restoring");
}

/* The report */

static void print_line(const char *text)
{
    printf("  ");
    print_plainly(text);
    printf("\n");
}

static void print_texts(const Checkup *checkup, const json_t *texts)
{
    size_t count = json_array_size(texts);
    size_t shown = checkup->show_all || count < SHOWN_PER_CHECK ? count : SHOWN_PER_CHECK;
    for (size_t i = 0; i < shown; i++)
        print_line(json_string_value(json_array_get(texts, i)));
    if (shown < count)
        printf("  And %zu more like these, which --all lists.\n", count - shown);
}

/* Each check's are listed together. Returns how many there are. */
static int64_t print_findings(const Checkup *checkup, const char *kind, const char *heading)
{
    json_t *by_check = json_object(), *finding, *texts;
    int64_t count = 0;
    size_t i;
    const char *check;
    json_array_foreach (checkup->findings, i, finding) {
        if (strcmp(json_string_value(json_object_get(finding, "kind")), kind) != 0)
            continue;
        check = json_string_value(json_object_get(finding, "check"));
        if (!json_object_get(by_check, check))
            json_object_set_new(by_check, check, json_array());
        json_array_append(json_object_get(by_check, check), json_object_get(finding, "text"));
        count++;
    }
    if (count)
        printf("\n%s\n", heading);
    json_object_foreach (by_check, check, texts)
        print_texts(checkup, texts);
    json_decref(by_check);
    return count;
}

static int64_t print_exactness(const Checkup *checkup)
{
    if (!checkup->mismatches.count)
        printf("\nA rerun, and a restore from a snapshot halfway, give the same hash.\n");
    else
        printf("\nNot exact (a bug in kith; please report it with this world)\n");
    EACH (Writer, text, checkup->mismatches)
        print_line(writer_text(text));
    return checkup->mismatches.count;
}

static int print_report(const Checkup *checkup, bool ran)
{
    print_findings(checkup, "figure", "Figures");
    int64_t notes = print_findings(checkup, "note", "Notes");
    int64_t faults = print_findings(checkup, "fault", "Faults");
    faults += print_findings(checkup, "broken",
                             "Broken (a bug in kith; please report it with this world)");
    faults += ran ? print_exactness(checkup) : 0;
    printf("\n%s: ", faults ? "Failed" : "Passed");
    print_count(faults, "fault, ", "faults, ");
    print_count(notes, "note.", "notes.");
    puts(ran ? "" : " With --days it is run, and its health is checked too.");
    return faults ? STATUS_FAILED : STATUS_OK;
}

static int examine(Checkup *checkup, const char *name, Fixed length)
{
    bool runs = length != NEVER;
    KithOptions options = {.logged = runs, .monitor = "health", runs ? NULL : "{\"run\": false}"};
    Sim *world = world_file_open(&checkup->file, (SimOptions){options});
    if (!world)
        return STATUS_USAGE;
    if (runs && !setup_end(world, length, &checkup->end)) {
        sim_close(world);
        return STATUS_USAGE;
    }
    printf("%s is valid.\n", name);
    fflush(stdout);
    if (runs) {
        run_watched(checkup, world);
        printf("Ran to ");
        print_standing(world);
    }
    checkup->findings = sim_report(world, &(Errors){0});
    sim_close(world);
    if (runs)
        compare_runs(checkup);
    return print_report(checkup, runs);
}

/* A module that can draw its definitions has a look "<module>.dot", which gives the text. */
static void print_graph(Sim *world, const Method *look)
{
    sim_look(world, NULL, look->name, NULL);
    JsonText result = sim_result(world);
    json_t *dot = json_loadb(result.at, result.size, JSON_DECODE_ANY, NULL);
    fwrite(json_string_value(dot), 1, json_string_length(dot), stdout);
    json_decref(dot);
}

static int print_graphs(WorldFile *file)
{
    Sim *world = world_file_open(file, (SimOptions){0});
    if (!world)
        return STATUS_USAGE;
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Method *look = module_at(m)->methods; look && look->name; look++)
            if (strcmp(look->name + strcspn(look->name, "."), ".dot") == 0)
                print_graph(world, look);
    sim_close(world);
    return STATUS_OK;
}

static int check_world(Checkup *checkup, const Arguments *arguments)
{
    bool draws = option_flag(arguments, "graph");
    Fixed length;
    if (!setup_length(arguments, &length))
        return STATUS_USAGE;
    if (draws && length != NEVER)
        return complain_of_usage(arguments, "--graph runs nothing, so it takes no length");
    if (!setup_world(arguments, &checkup->file))
        return STATUS_USAGE;
    return draws ? print_graphs(&checkup->file) : examine(checkup, arguments->operands[0], length);
}

static int check_main(const Arguments *arguments)
{
    Checkup checkup = {.show_all = option_flag(arguments, "all")};
    int status = check_world(&checkup, arguments);
    EACH (Writer, text, checkup.mismatches)
        writer_free(text);
    vec_free(&checkup.mismatches);
    free(checkup.definition);
    free(checkup.snapshot);
    free(checkup.hashes);
    json_decref(checkup.findings);
    world_file_free(&checkup.file);
    return status;
}

static const CliOption options[] = {
    SETUP_OPTIONS,
    {"all", NULL, NULL, "List every finding, not only the first ten of each sort."},
    {"graph", NULL, NULL, "In place of the report, draw recipes and plots as Graphviz DOT."},
    {0},
};

const Command check_command = {
    .name = "check",
    .operands = "WORLD",
    .least = 1,
    .most = 1,
    .summary = "Validate a world, and report on its health",
    .doc = "Validates a world. With --days it also runs it and reports who starved, who was stuck, "
           "what never happened, and whether a rerun and a restore from a snapshot give the same "
           "hash. A fault gives status 1; a note does not. A wrong file gives status 2.",
    .example = "kith check town --days 7",
    .options = options,
    .run = check_main,
};
