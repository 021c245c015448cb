/* kith check */
#include "core/kernel/health.h"
#include "server/cli/commands.h"
#include "server/cli/progress.h"
#include "server/cli/results.h"
#include "server/cli/setup.h"
#include <string.h>

#define SAMPLE_EVERY (30 * MINUTE)
enum { SHOWN_PER_CHECK = 10 };

typedef struct {
    WorldFile file;
    Health *health;
    Fixed start, end;
    bool show_all;
    Writer snapshot; /* From the middle of the run. */
    Hashes hashes;   /* At its end. */
    VEC(Writer) mismatches;
} Checkup;

static void take_event(void *health, const World *world, const Event *event)
{
    health_event(health, world, event);
}

/* The runs */

static void run_watched(Checkup *checkup, World *world)
{
    Fixed middle = checkup->start + (checkup->end - checkup->start) / 2;
    Progress progress = progress_start("running", checkup->start, checkup->end);
    for (;;) {
        Fixed now = world_now(world);
        if (now == middle)
            world_write_snapshot(world, &checkup->snapshot);
        if (now % SAMPLE_EVERY == 0 || now == checkup->start || now == checkup->end)
            health_sample(checkup->health, world);
        if (now == checkup->end)
            break;
        Fixed sample = (now / SAMPLE_EVERY + 1) * SAMPLE_EVERY;
        Fixed landmark = now < middle ? middle : checkup->end;
        world_advance(world, sample < landmark ? sample : landmark, 0);
        progress_show(&progress, now);
    }
    progress_clear(&progress);
    health_report(checkup->health, world);
    checkup->hashes = world_hash(world);
}

/* Runs another world to the end, unwatched, and frees it. */
static void compare(Checkup *checkup, World *world, const char *what, const char *doing)
{
    Progress progress = progress_start(doing, world_now(world), checkup->end);
    while (!world_advance(world, checkup->end, SLICE))
        progress_show(&progress, world_now(world));
    progress_clear(&progress);
    Hashes hashes = world_hash(world);
    world_free(world);
    if (hashes.whole == checkup->hashes.whole)
        return;
    Writer *text = vec_add(&checkup->mismatches);
    put_format(text, "%s ends with another hash. These modules differ:", what);
    for (int i = 0; i < MODULE_COUNT; i++)
        if (hashes.parts[i] != checkup->hashes.parts[i])
            put_format(text, " %s", module_at(i)->name);
}

static void compare_runs(Checkup *checkup)
{
    World *again = world_file_create(&checkup->file, (Sink){0});
    if (again)
        compare(checkup, again, "A rerun", "rerunning");
    else
        put_format(vec_add(&checkup->mismatches), "The resolved definition is refused.");

    Errors errors = {0};
    World *restored =
        world_restore(writer_text(&checkup->snapshot), checkup->snapshot.size, (Sink){0}, &errors);
    if (restored)
        compare(checkup, restored, "A restore from a snapshot halfway", "restoring");
    else
        put_format(vec_add(&checkup->mismatches), "A snapshot halfway is refused: %s: %s",
                   errors.list.at[0].pointer, errors.list.at[0].detail);
    errors_free(&errors);
}

/* The report */

static void print_line(const char *text)
{
    printf("  ");
    print_plainly(text);
    printf("\n");
}

static void print_findings_of(const Checkup *checkup, FindingKind kind, const HealthCheck *check)
{
    int count = 0;
    EACH (const Finding, finding, *health_findings(checkup->health))
        if (finding->kind == kind && finding->check == check &&
            (++count <= SHOWN_PER_CHECK || checkup->show_all))
            print_line(finding->text);
    if (count > SHOWN_PER_CHECK && !checkup->show_all)
        printf("  And %d more like these, which --all lists.\n", count - SHOWN_PER_CHECK);
}

/* Each check's are listed together. Returns how many there are. */
static int64_t print_findings(const Checkup *checkup, FindingKind kind, const char *heading)
{
    Index printed = {0};
    int64_t count = 0;
    EACH (const Finding, finding, *health_findings(checkup->health)) {
        if (finding->kind != kind)
            continue;
        if (!count++)
            printf("\n%s\n", heading);
        if (!index_find(&printed, finding->check))
            print_findings_of(checkup, kind, finding->check);
        index_link(&printed, finding->check, finding);
    }
    index_free(&printed);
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
    print_findings(checkup, FINDING_FIGURE, "Figures");
    int64_t notes = print_findings(checkup, FINDING_NOTE, "Notes");
    int64_t faults = print_findings(checkup, FINDING_FAULT, "Faults");
    faults += print_findings(checkup, FINDING_BROKEN,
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
    World *world = world_file_create(&checkup->file, (Sink){take_event, checkup->health});
    if (!world)
        return STATUS_USAGE;
    if (runs && !setup_end(world, length, &checkup->end)) {
        world_free(world);
        return STATUS_USAGE;
    }
    printf("%s is valid.\n", name);
    fflush(stdout);
    health_inspect(checkup->health, world);
    if (runs) {
        checkup->start = world_now(world);
        run_watched(checkup, world);
        printf("Ran to ");
        print_standing(world);
    }
    world_free(world);
    if (runs)
        compare_runs(checkup);
    return print_report(checkup, runs);
}

/* A module that can draw its definitions has a look "<module>.dot", which gives the text. */
static void print_graph(const World *world, const Method *look)
{
    Errors errors = {0};
    Writer answer = {0};
    world_look(world, look, NULL, &answer, &errors);
    json_t *dot = json_parse(answer.at, answer.size, JSON_DEPTH_LIMIT, &errors);
    fwrite(json_string_value(dot), 1, json_string_length(dot), stdout);
    json_decref(dot);
    writer_free(&answer);
}

static int print_graphs(WorldFile *file)
{
    World *world = world_file_create(file, (Sink){0});
    if (!world)
        return STATUS_USAGE;
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Method *look = module_at(m)->methods; look && look->name; look++)
            if (strcmp(look->name + strcspn(look->name, "."), ".dot") == 0)
                print_graph(world, look);
    world_free(world);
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
    Checkup checkup = {.health = health_new(), .show_all = option_flag(arguments, "all")};
    int status = check_world(&checkup, arguments);
    EACH (Writer, text, checkup.mismatches)
        writer_free(text);
    vec_free(&checkup.mismatches);
    writer_free(&checkup.snapshot);
    health_free(checkup.health);
    world_file_free(&checkup.file);
    return status;
}

static const Option options[] = {
    SETUP_OPTIONS,
    {"all", NULL, NULL, "List every finding, not only the first ten of each sort."},
    {"graph", NULL, NULL, "In place of the report, write the recipe graph as Graphviz DOT."},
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
