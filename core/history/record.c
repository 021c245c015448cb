#include "core/history/record.h"
#include "core/base/memory.h"
#include <stdio.h>
#include <string.h>

Moment moment_of(const Sim *world)
{
    return (Moment){world->status.now, world->status.inputs, world->status.events};
}

bool moment_equal(Moment a, Moment b)
{
    return a.t == b.t && a.inputs == b.inputs && a.events == b.events;
}

bool moment_before(Moment a, Moment b)
{
    return a.inputs != b.inputs ? a.inputs < b.inputs : a.t < b.t;
}

char *record_copy_text(const Record *record)
{
    if (!record->size)
        return record->text ? mem_text(record->text) : NULL;
    return memcpy(mem_new(record->size + 1), record->text, record->size);
}

Record record_check(Sim *world)
{
    Record check = {RECORD_CHECK, moment_of(world), world->engine->rules, .hash = sim_hash(world)};
    check.text = sim_answer(world).at;
    return check;
}

void put_modules_differing(Writer *out, const char *expected, const char *found)
{
    if (strcmp(expected, found) == 0)
        return;
    json_t *wanted = json_loads(expected, 0, NULL), *got = json_loads(found, 0, NULL), *part;
    const char *module, *separator = "";
    json_object_foreach (json_object_get(wanted, "parts"), module, part) {
        if (json_equal(part, json_object_get(json_object_get(got, "parts"), module)))
            continue;
        put_format(out, "%s%s", separator, module);
        separator = ", ";
    }
    json_decref(wanted);
    json_decref(got);
}

void record_beginning(Recorder recorder, Sim *world)
{
    Record record = {RECORD_BEGIN, moment_of(world), world->engine->rules, world->status.logged,
                     strlen(world->status.logged)};
    if (record.size)
        recorder.take(recorder.context, &record);
    else
        record_saved_game(recorder, world);
}

void record_saved_game(Recorder recorder, Sim *world)
{
    Moment at = moment_of(world);
    int rules = world->engine->rules;
    sim_save(world, KITH_SAVED_GAME, NULL, NULL);
    JsonText saved = sim_answer(world), definition = json_text_get(saved, "definitions");
    recorder.take(recorder.context,
                  &(Record){RECORD_BEGIN, at, rules, definition.at, definition.size});
    recorder.take(recorder.context, &(Record){RECORD_EPOCH, at, rules, saved.at, saved.size});
}

bool recorded_advance(Recorder recorder, Sim *world, Fixed until, int64_t budget)
{
    if (!recorder.take)
        return sim_advance(world, until, budget);
    for (;;) {
        Fixed midnight = (floor_div(world->status.now, DAY) + 1) * DAY;
        sim_advance(world, until < midnight ? until : midnight, budget);
        bool at_midnight = world->status.now == midnight;
        if (at_midnight) {
            Record check = record_check(world);
            recorder.take(recorder.context, &check);
        }
        if (world->status.now >= until)
            return true;
        if (budget > 0)
            return false;
    }
}

KithCode recorded_input(Recorder recorder, Sim *world, const char *player, const char *method,
                        const char *args)
{
    int64_t before = world->status.inputs;
    KithCode code = sim_input(world, player, method, args);
    if (world->status.inputs > before && recorder.take)
        recorder.take(recorder.context, &(Record){RECORD_INPUT, moment_of(world), .text = method,
                                                  .args = world->status.logged});
    return code;
}

TimeText time_text(Fixed t)
{
    Writer out = {0};
    put_fixed(&out, t);
    TimeText time;
    snprintf(time.text, sizeof time.text, "%s", writer_text(&out));
    writer_free(&out);
    return time;
}
