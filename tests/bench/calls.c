/* `calls FILE MINUTES STAGED` ages a world, then makes every look, view and input through kith.h.
 * First come the calls that the file STAGED lists, for methods that need a scene to be set, such as
 * the moves of a ball. Then arguments are drawn for each method from its table row. It prints a
 * line of JSON for each call that is accepted, with its processor time, so that the same calls can
 * be made over HTTP. It fails if any method is left untimed. */
#include "core/library/handle.h"
#include "tests/core/determinism/improvise.h"
#include "tests/support/test.h"
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ACCEPTED = 3, TRIES = 1000, TRIES_IF_STAGED = 20, STEP_ITEMS = 256 };

typedef KithCode Call(Kith *kith, const char *player, const char *name, const char *args);

static Kith *kith;
static Improviser improviser;
static json_t *timed; /* The names that have been printed, as keys. */
static int status = EXIT_SUCCESS;

/* The improviser uses the tests' helpers. What they keep here lasts until the process ends. */
void *at_test_end(void (*release)(void *), void *thing)
{
    (void)release;
    return thing;
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void print(const char *kind, const char *name, const json_t *args, double seconds)
{
    json_t *line =
        json_pack("{ss ss sO sf}", "kind", kind, "name", name, "args", args, "seconds", seconds);
    json_dumpf(line, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(line);
    json_object_set(timed, name, json_true());
}

/* A server answers between steps, so the longest one is a pause that its clients meet. */
static void age(long minutes)
{
    KithTime until = kith_now(kith) + minutes * KITH_MINUTE;
    double longest = 0;
    for (KithCode code = KITH_MORE; code == KITH_MORE;) {
        double began = processor_seconds();
        code = kith_advance(kith, until, STEP_ITEMS);
        double seconds = processor_seconds() - began;
        longest = seconds > longest ? seconds : longest;
    }
    print("step", "advance", json_null(), longest);
}

static KithCode view_from_memory(Kith *world, const char *player, const char *path,
                                 const char *args)
{
    return kith_view(world, player, path, args, NULL);
}

/* False if it is refused. */
static bool time_once(const char *kind, const char *name, const json_t *args)
{
    Call *call = strcmp(kind, "look") == 0   ? kith_look
                 : strcmp(kind, "view") == 0 ? view_from_memory
                                             : kith_input;
    char *text = json_dumps(args, JSON_ENCODE_ANY);
    double began = processor_seconds();
    KithCode code = call(kith, NULL, name, text);
    double seconds = processor_seconds() - began;
    free(text);
    if (code == KITH_OK)
        print(kind, name, args, seconds);
    return code == KITH_OK;
}

/* Each is {input, look or view, args, lastResultAs?}. The last names an argument that is the result
 * of the call before, or that result's member of the same name. */
static void time_staged(const char *path)
{
    json_t *staged = json_load_file(path, 0, NULL), *line;
    if (!staged)
        errx(EXIT_FAILURE, "%s cannot be read", path);
    size_t i;
    json_array_foreach (staged, i, line) {
        const char *kind = json_object_get(line, "look")   ? "look"
                           : json_object_get(line, "view") ? "view"
                                                           : "input";
        const char *name = json_string_value(json_object_get(line, kind));
        const char *key = json_string_value(json_object_get(line, "lastResultAs"));
        json_t *args = json_object_get(line, "args");
        if (key) {
            json_t *answer = json_loads(kith_answer(kith, NULL), 0, NULL);
            json_t *result = json_object_get(answer, "result");
            json_object_set(args, key, json_is_object(result) ? at(result, key) : result);
            json_decref(answer);
        }
        if (!time_once(kind, name, args))
            errx(EXIT_FAILURE, "%s was refused: %s", name, kith_answer(kith, NULL));
    }
    json_decref(staged);
}

/* The first try has no arguments, since a list is longest with no filter. */
static void time_call(const char *kind, const char *name, const Type *params)
{
    int accepted = 0, tries = json_object_get(timed, name) ? TRIES_IF_STAGED : TRIES;
    for (int try = 0; try < tries && accepted < ACCEPTED; try++) {
        json_t *args = try ? improvise_args(&improviser, name, params) : json_object();
        accepted += time_once(kind, name, args);
        json_decref(args);
    }
    if (!json_object_get(timed, name)) {
        warnx("no drawn arguments suit %s: stage a call of it", name);
        status = EXIT_FAILURE;
    }
}

static void time_reads(const Module *module)
{
    for (const Method *look = module->methods; look && look->name; look++)
        if (look->query)
            time_call("look", look->name, look->params);
    for (const View *view = module->views; view && view->path; view++)
        time_call("view", view->path, view->params);
}

static void time_inputs(const Module *module)
{
    for (const Method *input = module->methods; input && input->name; input++)
        if (input->apply)
            time_call("input", input->name, input->params);
}

int main(int argc, char **argv)
{
    json_t *definition = argc == 4 ? json_load_file(argv[1], 0, NULL) : NULL;
    if (!definition)
        errx(EXIT_FAILURE, "usage: calls FILE MINUTES STAGED");
    char *text = json_dumps(definition, JSON_COMPACT | JSON_REAL_PRECISION(15));
    if (kith_open(text, strlen(text), NULL, &kith) != KITH_OK)
        errx(EXIT_FAILURE, "%s", kith_answer(kith, NULL));
    free(text);
    improviser = (Improviser){stream_open(0, 0), kith->world, definition, json_object()};
    improvise_from(&improviser, definition);
    timed = json_object();
    age(strtol(argv[2], NULL, 10));
    time_staged(argv[3]);
    for (int i = 0; i < MODULE_COUNT; i++)
        time_reads(module_at(i));
    /* The kernel's inputs come last, since `define` and `tune` can change what all others cost. */
    for (int i = MODULE_COUNT; i--;)
        time_inputs(module_at(i));
    kith_close(kith);
    return status;
}
