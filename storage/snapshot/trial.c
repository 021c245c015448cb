#include "storage/snapshot/trial.h"
#include "core/kernel/health.h"
#include "core/kernel/kernel.h"
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    SLICE = 50,
    RUN_SECONDS = 2,
    SHEETS_READ = 1000,
    PEOPLE_REMOVED = 100,
    /* Of processor time: many times what a sound game needs. */
    SECONDS_AT_LEAST = 20,
    BYTES_A_SECOND = 1 << 20,
};

/* Those whose only argument is a person's id. */
static void render_views(const World *world, PersonId person)
{
    json_t *args = json_pack("{s:s}", "id", identity(world, person)->key->text);
    Writer out = {0};
    Errors errors = {0};
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const View *view = module_at(m)->views; view && view->path; view++)
            if (!view->span && strstr(view->path, "{id}"))
                world_view(world, view, args, NULL, &out, &errors);
    errors_free(&errors);
    writer_free(&out);
    json_decref(args);
}

static void discard(void *context, const char *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
}

static void look_over(const World *world, Health *health)
{
    health_sample(health, world);
    char buffer[4096];
    world_write_snapshot(world, &(Writer){.at = buffer, .room = sizeof buffer, .drain = discard});
    for (uint32_t i = 0; i < world->living.count; i += 1 + world->living.count / SHEETS_READ)
        render_views(world, world->living.at[i]);
}

/* Someone's leaving touches all that any module holds about them. */
static void remove_some(World *world)
{
    Writer result = {0};
    Errors errors = {0};
    for (int i = 0; i < PEOPLE_REMOVED && world->living.count; i++) {
        json_t *args = json_pack("{s:s}", "id", identity(world, world->living.at[0])->key->text);
        world_input(world, input_named("remove", &errors), args, &result, &errors);
        json_decref(args);
    }
    errors_free(&errors);
    writer_free(&result);
}

/* A sound world may be slow, and must not be taken for one that hangs. */
static void run_on(World *world, int64_t budget)
{
    Fixed until = world_now(world) + DAY;
    clock_t enough = clock() + RUN_SECONDS * CLOCKS_PER_SEC;
    while (budget > 0 && clock() < enough && !world_advance(world, until, SLICE))
        budget -= SLICE;
}

void trial_run(World *world, int64_t budget)
{
    Health *health = health_new();
    look_over(world, health);
    run_on(world, budget);
    look_over(world, health);
    health_free(health);
    remove_some(world);
}

/* It allocates, which glibc makes safe after a fork, and takes no other lock. */
static _Noreturn void be_child(const char *text, size_t size)
{
    closefrom(0);
    rlim_t seconds = SECONDS_AT_LEAST + size / BYTES_A_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    World *world = world_restore(text, size, (Sink){0}, &(Errors){0});
    if (world)
        trial_run(world, INT64_MAX);
    _exit(0);
}

static bool survives(const char *text, size_t size, Errors *errors)
{
    pid_t child = fork();
    if (child == 0)
        be_child(text, size);
    if (child < 0)
        return refuse(errors, NULL, "cannot start a process to try it in: %s", strerror(errno));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 ||
           refuse(errors, PATH_KEY(NULL, "state"),
                  "does not hold together, so the file was damaged or edited: a trial run %s",
                  WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? "did not end" : "crashed");
}

World *saved_game_restore(const char *text, size_t size, Sink sink, Errors *errors)
{
    return survives(text, size, errors) ? world_restore(text, size, sink, errors) : NULL;
}
