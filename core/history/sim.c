#include "core/history/sim.h"
#include "core/base/memory.h"
#include "core/base/problem.h"
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Between two readings of a tap. */
enum { SLICE = 1000 };

EventTap event_tap(bool (*take)(void *context, const KithEvent *event), void *context)
{
    EventTap tap = {KITH_QUERY};
    tap.query.lenient = true;
    tap.query.take = take;
    tap.query.context = context;
    return tap;
}

static KithCode note_status(Sim *world, KithCode code)
{
    world->engine->status(world->kith, &world->status);
    return code;
}

static KithCode after_change(Sim *world, KithCode code)
{
    int64_t before = world->status.work;
    note_status(world, code);
    world->replay_work += code == KITH_OK || code == KITH_MORE ? world->status.work - before : 0;
    EventTap *tap = world->tap;
    if (!tap || tap->stopped || tap->query.after >= world->status.events)
        return code;
    if (tap->query.after < world->status.events_dropped)
        tap->query.after = world->status.events_dropped;
    tap->stopped = sim_events(world, &tap->query) == KITH_MORE;
    return code;
}

Sim *sim_open(const Engine *engine, JsonText text, SimOptions options, Errors *errors)
{
    Sim *world = mem_new(sizeof *world);
    *world = (Sim){engine, .tap = options.tap};
    if (options.tap && !options.kith.event_bytes)
        options.kith.event_bytes = 1;
    if (options.content)
        options.kith.content = options.content->engine == engine ? options.content->kith : NULL;
    if (engine->open(text.at, text.size, &options.kith, &world->kith) == KITH_OK) {
        after_change(world, KITH_OK);
        world->replay_work = 0;
        return world;
    }
    sim_errors(world, errors);
    sim_close(world);
    return NULL;
}

Sim *sim_copy(Sim *world, const Engine *engine, SimOptions options, Errors *errors)
{
    sim_save(world, KITH_SAVED_GAME, NULL, NULL);
    return sim_open(engine, sim_answer(world), options, errors);
}

Sim *sim_reader(const Sim *world)
{
    Sim *reader = mem_new(sizeof *reader);
    reader->engine = world->engine;
    reader->kith = world->engine->reader(world->kith);
    note_status(reader, KITH_OK);
    return reader;
}

void sim_close(Sim *world)
{
    if (world)
        world->engine->close(world->kith);
    free(world);
}

JsonText sim_answer(const Sim *world)
{
    JsonText answer;
    answer.at = world->engine->answer(world->kith, &answer.size);
    return answer;
}

JsonText sim_result(const Sim *world)
{
    return json_text_get(sim_answer(world), "result");
}

bool sim_errors(const Sim *world, Errors *errors)
{
    return errors_from_problem(errors, sim_answer(world).at);
}

bool sim_fault(const Sim *world, Fault *fault, FaultKind kind, const char *what)
{
    Errors errors = {0};
    sim_errors(world, &errors);
    return fault_from_errors(fault, kind, what, &errors);
}

bool sim_advance(Sim *world, Fixed until, int64_t budget)
{
    until = until < FX_MAX ? until : FX_MAX;
    KithCode code;
    do
        code = after_change(
            world, world->engine->advance(world->kith, until, budget > 0 ? budget : SLICE));
    while (code == KITH_MORE && budget <= 0);
    return code == KITH_OK;
}

KithCode sim_input(Sim *world, const char *player, const char *method, const char *args)
{
    return after_change(world, world->engine->input(world->kith, player, method, args));
}

KithCode sim_look(Sim *world, const char *player, const char *name, const char *args)
{
    return note_status(world, world->engine->look(world->kith, player, name, args));
}

KithCode sim_view(Sim *world, const char *player, const char *path, const char *args, Sim *reader)
{
    return note_status(
        world, world->engine->view(world->kith, player, path, args, reader ? reader->kith : NULL));
}

KithCode sim_events(Sim *world, KithQuery *query)
{
    return world->engine->events(world->kith, query);
}

/* An engine knows only the members that KithQuery had when its rules were released. */
static size_t query_size(int rules)
{
    return rules == 1 ? offsetof(KithQuery, heeded) : sizeof(KithQuery);
}

typedef struct {
    KithArchive *archive;
    void *context;
    size_t query_size;
} Archive;

/* Gives the archive a whole query, with defaults for the members that the engine's lacks. */
static KithCode ask_archive(void *context, KithQuery *asked)
{
    const Archive *archive = context;
    KithQuery query = KITH_QUERY;
    memcpy(&query, asked, archive->query_size);
    KithCode code = archive->archive(archive->context, &query);
    memcpy(asked, &query, archive->query_size);
    return code;
}

KithCode sim_gather(Sim *reader, KithArchive *archive, void *context)
{
    Archive whole = {archive, context, query_size(reader->engine->rules)};
    return reader->engine->gather(reader->kith, archive ? ask_archive : NULL, &whole);
}

json_t *sim_report(Sim *world, Errors *errors)
{
    if (world->engine->report(world->kith) == KITH_OK)
        return json_loads(sim_answer(world).at, 0, NULL);
    sim_errors(world, errors);
    return NULL;
}

uint64_t sim_hash(Sim *world)
{
    world->engine->hash(world->kith);
    return strtoull(json_text_get(sim_answer(world), "hash").at + 1, NULL, 16);
}

void sim_save(Sim *world, KithPart part, KithWrite *write, void *context)
{
    world->engine->save(world->kith, part, write, context);
}
