/* `calls FILE MINUTES` ages a world, then makes every look, view and input through kith.h, with
 * arguments drawn from its table row. It prints a line of JSON for each call that is accepted, with
 * its processor time, so that the same calls can be made over HTTP. */
#include "core/library/handle.h"
#include "tests/core/determinism/improvise.h"
#include "tests/support/test.h"
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ACCEPTED = 3, TRIES = 60, STEP_ITEMS = 256 };

typedef KithCode Call(Kith *kith, const char *player, const char *name, const char *args);

static Kith *kith;
static Improviser improviser;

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

/* Takes over `args`. Without them, the line says that no try was accepted. */
static void print(const char *kind, const char *name, json_t *args, double seconds)
{
    json_t *line =
        json_pack("{ss ss so* sf}", "kind", kind, "name", name, "args", args, "seconds", seconds);
    json_dumpf(line, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(line);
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
    print("step", "advance", json_object(), longest);
}

/* The first try has no arguments, since a list is longest with no filter. */
static void time_call(const char *kind, Call *call, const char *name, const Type *params)
{
    int accepted = 0;
    for (int try = 0; try < TRIES && accepted < ACCEPTED; try++) {
        json_t *args = try ? improvise_args(&improviser, name, params) : json_object();
        char *text = json_dumps(args, JSON_ENCODE_ANY);
        double began = processor_seconds();
        KithCode code = call(kith, NULL, name, text);
        double seconds = processor_seconds() - began;
        free(text);
        if (code == KITH_OK) {
            accepted++;
            print(kind, name, json_incref(args), seconds);
        }
        json_decref(args);
    }
    if (!accepted)
        print(kind, name, NULL, 0);
}

static KithCode view_from_memory(Kith *world, const char *player, const char *path,
                                 const char *args)
{
    return kith_view(world, player, path, args, NULL);
}

static void time_reads(const Module *module)
{
    for (const Method *look = module->methods; look && look->name; look++)
        if (look->query)
            time_call("look", kith_look, look->name, look->params);
    for (const View *view = module->views; view && view->path; view++)
        time_call("view", view_from_memory, view->path, view->params);
}

static void time_inputs(const Module *module)
{
    for (const Method *input = module->methods; input && input->name; input++)
        if (input->apply)
            time_call("input", kith_input, input->name, input->params);
}

int main(int argc, char **argv)
{
    json_t *definition = argc == 3 ? json_load_file(argv[1], 0, NULL) : NULL;
    if (!definition)
        errx(EXIT_FAILURE, "usage: calls FILE MINUTES");
    char *text = json_dumps(definition, JSON_COMPACT | JSON_REAL_PRECISION(15));
    if (kith_open(text, strlen(text), NULL, &kith) != KITH_OK)
        errx(EXIT_FAILURE, "%s", kith_answer(kith, NULL));
    free(text);
    improviser = (Improviser){stream_open(0, 0), kith->world, definition, json_object()};
    improvise_from(&improviser, definition);
    age(strtol(argv[2], NULL, 10));
    for (int i = 0; i < MODULE_COUNT; i++)
        time_reads(module_at(i));
    /* The kernel's inputs come last, since `define` and `tune` can change what all others cost. */
    for (int i = MODULE_COUNT; i--;)
        time_inputs(module_at(i));
    kith_close(kith);
    return EXIT_SUCCESS;
}
