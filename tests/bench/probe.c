/* What the benchmarks cannot measure from outside a process. Each command prints JSON.
 *
 *     probe town PEOPLE           The reference workload.
 *     probe live FILE DAYS        A line for each day.
 *     probe count FILE DAYS       The same under valgrind: each names a `child`, for its totals.
 *     probe load FILE             Seconds to make a world of a file.
 *     probe parse FILE            Seconds for jansson alone to parse it.
 *     probe commit FILE SECONDS   Rows a second, for SQLite alone committing one at a time. */
#include "core/modules/town/doing.h"
#include "server/files/world_file.h"
#include "server/generator/reference.h"
#include "server/process/heap.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include "storage/database/landmarks.h"
#include <err.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* As the server has them. */
enum { EVENT_BYTES = 16 << 20, STEP_ITEMS = 256 };

static struct {
    const EventType *action, *turn;
    int64_t actions, meetings, turns;
} counts;

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A meeting is no event, so the linker passes the hooks through here. */
void __real_hook_run(const World *world, const Hook *hook, void *call);
void __wrap_hook_run(const World *world, const Hook *hook, void *call);

void __wrap_hook_run(const World *world, const Hook *hook, void *call)
{
    counts.meetings += hook == &meeting_hook;
    __real_hook_run(world, hook, call);
}

static const EventType *event_type_named(const char *name)
{
    for (int i = 0; i < MODULE_COUNT; i++)
        for (const EventType *const *type = module_at(i)->events; type && *type; type++)
            if (strcmp((*type)->name, name) == 0)
                return *type;
    errx(EXIT_FAILURE, "there is no event %s", name);
}

void __real_emit(World *world, const EventType *type, const void *data);
void __wrap_emit(World *world, const EventType *type, const void *data);

void __wrap_emit(World *world, const EventType *type, const void *data)
{
    counts.actions += type == counts.action;
    counts.turns += type == counts.turn;
    __real_emit(world, type, data);
}

static bool drop_landmark(void *context, const KithEvent *event)
{
    (void)context, (void)event;
    return true;
}

static void drop_record(void *context, const Record *record)
{
    (void)context, (void)record;
}

static void take_check(void *world, const Record *check)
{
    (void)check;
    record_census((Recorder){drop_record}, world);
}

static Sim *load(const char *path)
{
    static EventTap tap;
    tap = landmark_tap(drop_landmark, NULL);
    SimOptions options = {{.event_bytes = EVENT_BYTES, .players = true, .players_on_demand = true},
                          &tap};
    WorldFile file;
    Sim *world = world_file_read(&file, path) ? world_file_open(&file, options) : NULL;
    world_file_free(&file);
    if (!world)
        exit(EXIT_FAILURE);
    return world;
}

/* Valgrind writes a process's totals only as it ends, and a child's include its parent's so far. */
static pid_t end_a_child(void)
{
    pid_t child = fork();
    if (!child)
        _exit(EXIT_SUCCESS);
    if (child < 0 || waitpid(child, NULL, 0) < 0)
        err(EXIT_FAILURE, "cannot fork");
    return child;
}

/* It does what a served world's thread does: each event is packed and kept in the ring, with its
 * audience if the world has a player, and each midnight has its hash and its census. */
static void live(const char *path, long days, bool counted)
{
    counts.action = event_type_named("started");
    counts.turn = event_type_named("bree:turn");
    Sim *world = load(path);
    for (long day = 0; day < days; day++) {
        counts.actions = counts.meetings = counts.turns = 0;
        int64_t events = world->status.events;
        Fixed until = world->status.now + DAY;
        double began = processor_seconds();
        while (!recorded_advance((Recorder){take_check, world}, world, until, STEP_ITEMS))
            continue;
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("{\"people\":%" PRId64 ",\"seconds\":%.6f,\"peakBytes\":%ld,\"events\":%" PRId64
               ",\"actions\":%" PRId64 ",\"meetings\":%" PRId64 ",\"turns\":%" PRId64
               ",\"child\":%d}\n",
               world->status.people, processor_seconds() - began, usage.ru_maxrss * 1024,
               world->status.events - events, counts.actions, counts.meetings, counts.turns,
               counted ? end_a_child() : 0);
        fflush(stdout);
    }
}

static void time_loading(const char *path)
{
    double began = processor_seconds();
    load(path);
    printf("%.6f\n", processor_seconds() - began);
}

/* From memory, which is jansson's quickest way. */
static void time_parsing(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t room = 0;
    double began = processor_seconds();
    ssize_t size = file ? getdelim(&text, &room, '\0', file) : -1;
    if (size < 0 || !json_loadb(text, (size_t)size, 0, NULL))
        errx(EXIT_FAILURE, "cannot parse %s", path);
    printf("%.6f\n", processor_seconds() - began);
    free(text);
    fclose(file);
}

static void time_commits(const char *path, double seconds)
{
    sqlite3 *db;
    sqlite3_stmt *insert = NULL;
    if (sqlite3_open(path, &db) ||
        sqlite3_exec(db,
                     "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                     "CREATE TABLE IF NOT EXISTS inputs (seq INTEGER PRIMARY KEY, t, method, args)",
                     NULL, NULL, NULL) ||
        sqlite3_prepare_v2(db, "INSERT INTO inputs VALUES (NULL, 0, 'log', '{\"kind\":\"note\"}')",
                           -1, &insert, NULL))
        errx(EXIT_FAILURE, "%s", sqlite3_errmsg(db));
    double began = seconds_now(), rows = 0;
    for (; seconds_now() < began + seconds; rows++)
        if (sqlite3_step(insert) != SQLITE_DONE || sqlite3_reset(insert))
            errx(EXIT_FAILURE, "%s", sqlite3_errmsg(db));
    printf("%.1f\n", rows / (seconds_now() - began));
    sqlite3_finalize(insert);
    sqlite3_close(db);
}

int main(int argc, char **argv)
{
    heap_tune();
    const char *command = argc > 2 ? argv[1] : "";
    long number = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
    if (strcmp(command, "town") == 0)
        return json_dumpf(reference_town((int)strtol(argv[2], NULL, 10)), stdout,
                          JSON_REAL_PRECISION(15)) != 0;
    if (strcmp(command, "live") == 0 || strcmp(command, "count") == 0)
        live(argv[2], number, strcmp(command, "count") == 0);
    else if (strcmp(command, "load") == 0)
        time_loading(argv[2]);
    else if (strcmp(command, "parse") == 0)
        time_parsing(argv[2]);
    else if (strcmp(command, "commit") == 0)
        time_commits(argv[2], (double)number);
    else
        errx(EXIT_FAILURE, "usage: see tests/bench/probe.c");
    return EXIT_SUCCESS;
}
