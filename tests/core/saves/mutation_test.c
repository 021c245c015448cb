/* The promise: an edited saved game is refused with a pointer, or it is harmless. Each golden scene
 * is saved at a random moment. Each edit changes one value of one module's state; the result is
 * restored as from other rules, which skips the hash, and is then lived on.
 *
 *     KITH_MODULES=bree,harm  only these modules, by their names on the wire
 *     KITH_SEEDS=first,count  other moments and edits
 *     KITH_EDITS=2000         so many edits for each module and seed
 *     KITH_EDIT=17            only this edit, without a fork: use it with CK_FORK=no and a debugger
 *
 * Edits run in a child process only so that a crash can be reported with its edit, and the rest
 * still tried. */
#include "tests/core/determinism/improvise.h"
#include "tests/core/saves/slots.h"
#include "tests/support/live_on.h"
#include "tests/support/scenes.h"
#include "tests/support/test.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EDITS = 25, QUEUE_ITEMS = 1000, HANG_SECONDS = 10, FAILURES_SHOWN = 25 };

typedef VEC(Save) Saves;

/* Shared with the child. */
typedef struct {
    int edit, accepted, refused;
    char description[600];
} Progress;

typedef struct {
    int seed, edits;
    ModuleSlots slots;
    Progress *progress;
} Batch;

static int number_from(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

/* Someone is removed before it is saved, so that edits have a person who is gone to put in. */
static Save save_scene(const char *name, const json_t *scene, Stream *luck)
{
    json_t *definition = file_json(text_at(scene, "world"));
    World *world = given_json(definition);
    forget_events(world, false);
    const json_t *inputs = scene_inputs(scene);
    uint32_t count = (uint32_t)json_array_size(inputs);
    for (uint32_t i = 0, last = draw_index(luck, count); count && i <= last; i++)
        scene_apply(world, json_array_get(inputs, i));
    double most = count ? 3 : draw_chance(luck, 0.5) ? 200 : 4000;
    advance(world, most * draw_unit(luck));
    submit(world, "person", "{'id': 'passer-by'}");
    submit(world, "remove", "{'id': 'passer-by'}");
    discard(restored(world));

    Writer text = {0};
    world_write_snapshot(world, &text);
    json_t *file = kept(json_loadb(text.at, text.size, 0, NULL));
    writer_free(&text);
    return (Save){name, world, definition, at(file, "state"), dumped(at(file, "definitions"))};
}

static void call_methods(World *world, const Save *save, int module, Stream *luck)
{
    Improviser improviser = {stream_open(draw_bits(luck), 0), world, save->definition,
                             json_object()};
    improvise_from(&improviser, save->definition);
    /* The kernel's `define` and `tune` can make a sound world as slow as one that hangs. */
    const Method *methods = module == MODULE_KERNEL ? NULL : module_at(module)->methods;
    for (const Method *method = methods; method && method->name; method++) {
        for (int tries = 0; tries < 3 && world->living.count; tries++) {
            json_t *args = improvise_args(&improviser, method->name, method->params);
            Errors errors = {0};
            Writer result = {0};
            if (method->apply)
                world_input(world, method, args, &result, &errors);
            else
                world_look(world, method, args, &result, &errors);
            errors_free(&errors);
            writer_free(&result);
            json_decref(args);
        }
    }
    json_decref(improviser.seen);
}

static World *restore_edited(const Save *save)
{
    Writer text = {0};
    put_format(&text,
               "{\"snapshot\":%d,\"rules\":%d,\"hash\":\"%016d\",\"definitions\":%s,\"state\":",
               SNAPSHOT_FORMAT, WORLD_RULES - 1, 0, save->definitions);
    put_json(&text, save->state);
    put_object_end(&text);
    Errors errors = {0};
    World *world = world_restore(text.at, text.size, (Sink){0}, &errors);
    if (world ? errors.total : !errors.total || !*errors.list.at->pointer) {
        fprintf(stderr, "a refusal, and nothing else, must have an error with a pointer\n");
        abort();
    }
    errors_free(&errors);
    writer_free(&text);
    return world;
}

static void try_edit(const Batch *batch, int number)
{
    Progress *progress = batch->progress;
    Stream luck = stream_open(luck_mix((uint64_t)batch->seed, (uint64_t)batch->slots.module),
                              (uint64_t)number);
    Edit edit = edit_make(&batch->slots, &luck);
    progress->edit = number;
    snprintf(progress->description, sizeof progress->description, "%s",
             writer_text(&edit.description));
    World *world = restore_edited(edit.slot->save);
    *(world ? &progress->accepted : &progress->refused) += 1;
    if (world && draw_chance(&luck, 0.4))
        call_methods(world, edit.slot->save, batch->slots.module, &luck);
    if (world)
        live_on(world, QUEUE_ITEMS);
    world_free(world);
    edit_undo(&edit);
}

/* Exits normally, so that a sanitizer looks for leaks. The limit is on processor time. */
static _Noreturn void try_edits_from(const Batch *batch, int first)
{
    for (int number = first; number < batch->edits; number++) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
        try_edit(batch, number);
    }
    snprintf(batch->progress->description, sizeof batch->progress->description,
             "(at the exit: one of the edits up to this leaked)");
    exit(EXIT_SUCCESS);
}

static int count_failures(const Batch *batch)
{
    int failures = 0;
    for (int next = 0; next < batch->edits && failures < FAILURES_SHOWN; failures++) {
        fflush(NULL);
        pid_t child = fork();
        ck_assert_int_ge(child, 0);
        if (child == 0)
            try_edits_from(batch, next);
        int status = -1;
        waitpid(child, &status, 0);
        if (status == 0)
            break;
        fprintf(stderr, "%s: KITH_MODULES=%s KITH_SEEDS=%d,1 KITH_EDIT=%d: %s\n",
                WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? "HUNG" : "CRASHED",
                module_at(batch->slots.module)->name, batch->seed, batch->progress->edit,
                batch->progress->description);
        next = batch->progress->edit + 1;
    }
    return failures;
}

static bool is_chosen(int module)
{
    const char *chosen = getenv("KITH_MODULES");
    return !chosen || strstr(text_of(",%s,", chosen), text_of(",%s,", module_at(module)->name));
}

static int try_seed(int seed, Progress *progress)
{
    Saves saves = {0};
    Stream luck = stream_open((uint64_t)seed, 0);
    json_t *scenes = file_json(SCENES), *scene;
    const char *name;
    json_object_foreach (scenes, name, scene)
        vec_push(&saves, save_scene(name, scene, &luck));
    int failures = 0, only = number_from("KITH_EDIT", -1);
    for (int m = 0; m < MODULE_COUNT; m++) {
        Batch batch = {seed, number_from("KITH_EDITS", EDITS), {m}, progress};
        EACH (const Save, save, saves)
            if (is_chosen(m))
                slots_gather(&batch.slots, save);
        if (batch.slots.fields.count && only >= 0)
            try_edit(&batch, only);
        else if (batch.slots.fields.count)
            failures += count_failures(&batch);
        slots_free(&batch.slots);
    }
    EACH (const Save, save, saves)
        discard(save->world);
    vec_free(&saves);
    return failures;
}

TEST(an_edited_save_is_refused_or_harmless)
{
    Progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(progress, MAP_FAILED);
    char *rest = getenv("KITH_SEEDS");
    int first = rest ? (int)strtol(rest, &rest, 10) : 1;
    int count = rest && *rest ? (int)strtol(rest + 1, NULL, 10) : 1, failures = 0;
    for (int seed = first; seed < first + count; seed++)
        failures += try_seed(seed, progress);
    printf("%d edits were accepted, and %d refused\n", progress->accepted, progress->refused);
    ck_assert_msg(!failures, "%d edits were neither refused nor harmless: see above", failures);
    ck_assert(getenv("KITH_EDIT") || (progress->accepted && progress->refused));
    munmap(progress, sizeof *progress);
}
