#include "core/library/monitor.h"
#include "core/base/memory.h"
#include "core/kernel/health.h"
#include "core/modules/story/inquiry.h"
#include "core/modules/story/standing.h"
#include <stdlib.h>
#include <string.h>

/* "counts": {<event type>: n} */

typedef struct {
    const EventType *type;
    int64_t count;
} TypeCount;

typedef struct {
    VEC(TypeCount) list;
    Index places; /* EventType -> its place in the list, from 1. */
} Counts;

static void *open_counts(json_t *args)
{
    (void)args;
    return mem_new(sizeof(Counts));
}

static void count_event(void *state, const World *world, const Event *event)
{
    (void)world;
    Counts *counts = state;
    uint32_t place = (uint32_t)index_get(&counts->places, (uintptr_t)event->type);
    if (!place) {
        vec_push(&counts->list, (TypeCount){event->type});
        index_put(&counts->places, (uintptr_t)event->type, place = counts->list.count);
    }
    counts->list.at[place - 1].count++;
}

static bool report_counts(void *state, const World *world, Writer *out, Errors *errors)
{
    (void)world, (void)errors;
    put_object(out);
    EACH (const TypeCount, one, ((Counts *)state)->list)
        put_int(put_key(out, one->type->name), one->count);
    put_object_end(out);
    return true;
}

static void close_counts(void *state)
{
    vec_free(&((Counts *)state)->list);
    index_free(&((Counts *)state)->places);
    free(state);
}

/* "health": [{check, kind, text}]. With {"run": false} it looks only at the definitions. */

typedef struct {
    Health *health;
    bool runs;
    Fixed sampled;
} Checkup;

static void *open_health(json_t *args)
{
    Checkup *checkup = mem_new(sizeof *checkup);
    *checkup = (Checkup){health_new(), !json_is_false(json_object_get(args, "run")), NEVER};
    return checkup;
}

static void check_event(void *state, const World *world, const Event *event)
{
    health_event(((Checkup *)state)->health, world, event);
}

static void sample_health(void *state, const World *world)
{
    Checkup *checkup = state;
    if (checkup->runs && checkup->sampled != world_now(world))
        health_sample(checkup->health, world);
    checkup->sampled = world_now(world);
}

static void inspect_health(void *state, const World *world)
{
    health_inspect(((Checkup *)state)->health, world);
    sample_health(state, world);
}

static bool report_health(void *state, const World *world, Writer *out, Errors *errors)
{
    (void)errors;
    static const char *const kinds[] = {[FINDING_FAULT] = "fault",
                                        [FINDING_BROKEN] = "broken",
                                        [FINDING_NOTE] = "note",
                                        [FINDING_FIGURE] = "figure"};
    Checkup *checkup = state;
    sample_health(state, world);
    if (checkup->runs)
        health_report(checkup->health, world);
    put_array(out);
    EACH (const Finding, finding, *health_findings(checkup->health)) {
        put_object(out);
        put_text(put_key(out, "check"), finding->check->name);
        put_text(put_key(out, "kind"), kinds[finding->kind]);
        put_text(put_key(out, "text"), finding->text);
        put_object_end(out);
    }
    put_array_end(out);
    return true;
}

static void close_health(void *state)
{
    health_free(((Checkup *)state)->health);
    free(state);
}

/* "explain" and "standing" are the story's. */

static void *open_inquiry(json_t *args)
{
    return inquiry_new(args);
}

static void inquire_event(void *state, const World *world, const Event *event)
{
    inquiry_event(state, world, event);
}

static void begin_inquiry(void *state, const World *world)
{
    inquiry_begin(state, world);
}

static void inquire_input(void *state, int64_t seq, const char *method, json_t *args)
{
    inquiry_input(state, seq, method, args);
}

/* Takes the tree, which is NULL on failure. */
static bool put_report(Writer *out, json_t *report)
{
    put_json(out, report);
    json_decref(report);
    return report;
}

static bool report_inquiry(void *state, const World *world, Writer *out, Errors *errors)
{
    return put_report(out, inquiry_result(state, world, errors));
}

static void close_inquiry(void *state)
{
    inquiry_free(state);
}

static bool report_standing(void *state, const World *world, Writer *out, Errors *errors)
{
    (void)state, (void)errors;
    return put_report(out, world_standing(world));
}

static const Monitor monitors[] = {
    {"counts", open_counts, count_event, .report = report_counts, .close = close_counts},
    {"health", open_health, check_event, inspect_health, .every = 30 * MINUTE, sample_health,
     report_health, close_health},
    {"explain", open_inquiry, inquire_event, begin_inquiry, inquire_input, .report = report_inquiry,
     .close = close_inquiry},
    {"standing", .report = report_standing},
};

const Monitor *monitor_named(const char *name, Errors *errors)
{
    Nearest nearest = {.to = name};
    for (const Monitor *monitor = monitors; monitor < monitors + COUNT_OF(monitors); monitor++) {
        if (strcmp(monitor->name, name) == 0)
            return monitor;
        nearest_offer(&nearest, monitor->name);
    }
    refuse_unknown(errors, ERROR_NOT_FOUND, NULL, "monitor", &nearest);
    return NULL;
}
