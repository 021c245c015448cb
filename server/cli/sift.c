#include "server/cli/sift.h"
#include "core/base/memory.h"
#include "server/cli/rerun.h"
#include "server/cli/results.h"
#include "server/cli/setup.h"
#include "server/cli/sweep.h"
#include "storage/replay/replayer.h"
#include <stdlib.h>

bool sift_check_usage(const Arguments *arguments)
{
    static const char *const changing[] = {"seed", "world", "log"};
    if (!option_text(arguments, "sift"))
        return true;
    bool sound = is_log_file(arguments->operands[0]) && !is_sweep(arguments);
    for (size_t i = 0; i < COUNT_OF(changing); i++)
        sound &= !option_text(arguments, changing[i]);
    if (!sound)
        complain_of_usage(arguments, "--sift reads the history of a log as it was, so it needs a "
                                     "log, and takes no --seed, --world, --log or --measure");
    return sound;
}

static void count_epoch(void *count, Sim *world, SimOptions *next)
{
    (void)world, (void)next;
    ++*(int *)count;
}

/* A rerun is the recorded history only if the log's hashes hold, under the present rules alone. */
static bool reruns_exactly(const char *path)
{
    Lines log;
    if (!lines_open(&log, path, log_history))
        return false;
    int epochs = 0;
    Replayer *replayer = replayer_open(log.history, (SimOptions){0});
    replayer_observe(replayer, (ReplayObserver){.leaving = count_epoch, .context = &epochs});
    Fault fault = {0};
    ReplayResult result;
    do
        result = replayer_run(replayer, NEVER, SLICE, &fault);
    while (result == REPLAY_PAUSED);
    const Sim *world = replayer_world(replayer);
    bool failed = !world || (result == REPLAY_FAILED && fault.kind != FAULT_CUT_SHORT);
    bool exact = !failed && !epochs && world->engine == PRESENT_ENGINE &&
                 replayer_rules_skipped(replayer) < 0;
    if (failed)
        complain_of_fault(path, &fault);
    else if (!exact)
        complain(STATUS_USAGE,
                 "%s: only a history that ran under this release's rules throughout can be sifted",
                 path);
    replayer_close(replayer);
    lines_close(&log);
    return exact;
}

static json_t *plots_in(const json_t *file)
{
    return json_object_get(json_object_get(file, "plots"), "plots");
}

static bool holds_only_plots(const json_t *file)
{
    size_t notes = !!json_object_get(file, "comment") + !!json_object_get(file, "$schema");
    return json_array_size(plots_in(file)) && json_object_size(file) == 1 + notes &&
           !json_object_get(json_object_get(file, "plots"), "starter");
}

/* Frees them too. */
static void print_errors(Errors *errors, const char *path)
{
    Writer text = {0};
    errors_describe(errors, path, &text);
    fputs(writer_text(&text), stderr);
    errors_free(errors);
    writer_free(&text);
}

/* The file's plots come first, so that the pointer of a mistake in one is true of that file. */
static Sim *open_with(json_t *definition, json_t *plots, const char *path, SimOptions options)
{
    json_array_extend(plots, plots_in(definition));
    json_object_set(json_object_at(definition, "plots"), "plots", plots);
    Writer text = {0};
    Errors errors = {0};
    put_json(&text, definition);
    Sim *world = sim_open(PRESENT_ENGINE, (JsonText){text.at, text.size}, options, &errors);
    print_errors(&errors, path);
    writer_free(&text);
    return world;
}

/* A `define` would replace a plot of the same id, and so change the history. */
static void refuse_taken_ids(Sim *world, const json_t *plots, Errors *errors)
{
    sim_save(world, KITH_SAVED_GAME, NULL, NULL);
    JsonText section = json_text_get(json_text_get(sim_answer(world), "definitions"), "plots");
    json_t *own = section.at ? json_loadb(section.at, section.size, 0, NULL) : NULL, *plot, *known;
    const Path *at = PATH_KEY(PATH_KEY(NULL, "plots"), "plots");
    size_t i, j;
    json_array_foreach (plots, i, plot)
        json_array_foreach (json_object_get(own, "plots"), j, known)
            if (json_equal(json_object_get(plot, "id"), json_object_get(known, "id")))
                refuse(errors, PATH_KEY(PATH_INDEX(at, i), "id"), "names one of the world's plots");
    json_decref(own);
}

static bool waits_for_change(Sim *world)
{
    sim_look(world, NULL, "tuning", "{\"module\": \"core\"}");
    JsonText setting = json_text_get(sim_result(world), "waitForChange");
    return setting.at && *setting.at == 't';
}

/* A saved game cannot be edited, so the plots are defined in it. That has nobody plan again, unless
 * they wait for a change. */
static Sim *open_save_with(WorldFile *save, json_t *plots, const char *path, SimOptions options)
{
    Sim *world = world_file_open(save, options);
    if (!world)
        return NULL;
    Errors errors = {0};
    json_t *declarations = json_pack("{s{sO}}", "plots", "plots", plots);
    char *args = json_text(declarations);
    refuse_taken_ids(world, plots, &errors);
    if (waits_for_change(world))
        refuse(&errors, NULL, "cannot sift a saved game's history under `waitForChange`");
    if (!errors.total && sim_input(world, NULL, "define", args) != KITH_OK)
        sim_errors(world, &errors);
    if (errors.total) {
        sim_close(world);
        world = NULL;
    }
    print_errors(&errors, path);
    json_decref(declarations);
    free(args);
    return world;
}

static Sim *open_sifting(WorldFile *beginning, json_t *plots, const char *path, SimOptions options)
{
    size_t i;
    json_t *plot;
    json_array_foreach (plots, i, plot)
        json_object_set_new(plot, "sift", json_true());
    if (beginning->saved_game)
        return open_save_with(beginning, plots, path, options);
    return world_file_tree(beginning) ? open_with(beginning->definition, plots, path, options)
                                      : NULL;
}

Sim *sift_open(const Arguments *arguments, WorldFile *beginning, SimOptions options)
{
    const char *path = option_text(arguments, "sift");
    WorldFile file = {0};
    json_t *given = world_file_read(&file, path) ? world_file_tree(&file) : NULL;
    Sim *world = NULL;
    if (given ? !holds_only_plots(given) : file.saved_game)
        complain(STATUS_USAGE,
                 "%s: must hold plots and nothing else: {\"plots\": {\"plots\": [...]}}", path);
    else if (given && reruns_exactly(arguments->operands[0]))
        world = open_sifting(beginning, plots_in(given), path, options);
    world_file_free(&file);
    return world;
}

static const char *text_or(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : json_string_value(json_object_get(object, otherwise));
}

static void print_find(const json_t *find)
{
    const char *role, *between = " (";
    json_t *person, *beat;
    size_t i;
    print_plainly(text_or(find, "title", "plot"));
    json_object_foreach (json_object_get(find, "cast"), role, person) {
        printf("%s%s: %s", between, role, json_string_value(person));
        between = ", ";
    }
    puts(")");
    json_array_foreach (json_object_get(find, "beats"), i, beat) {
        printf("  ");
        print_time(fixed(json_number_value(json_object_get(beat, "t"))));
        printf("  ");
        print_plainly(text_or(beat, "text", "stage"));
        puts("");
    }
    puts("");
}

void sift_print(Sim *world, bool as_json)
{
    sim_look(world, NULL, "plots.found", NULL);
    JsonText result = sim_result(world);
    if (as_json) {
        fwrite(result.at, 1, result.size, stdout);
        puts("");
        return;
    }
    json_t *answer = json_loadb(result.at, result.size, 0, NULL), *find;
    const json_t *found = json_object_get(answer, "found");
    int64_t count = json_integer_value(json_object_get(answer, "count"));
    size_t i;
    json_array_foreach (found, i, find)
        print_find(find);
    printf("Found ");
    print_count(count, "story", "stories");
    if (count > (int64_t)json_array_size(found))
        printf(", of which the first %zu are shown", json_array_size(found));
    puts(".");
    json_decref(answer);
}
