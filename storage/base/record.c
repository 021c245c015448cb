#include "storage/base/record.h"
#include <stdio.h>

Moment moment_of(const World *world)
{
    return (Moment){world_now(world), world_input_count(world), world_event_count(world)};
}

bool moment_equal(Moment a, Moment b)
{
    return a.t == b.t && a.inputs == b.inputs && a.events == b.events;
}

bool moment_before(Moment a, Moment b)
{
    return a.inputs != b.inputs ? a.inputs < b.inputs : a.t < b.t;
}

Record record_check(const World *world)
{
    return (Record){.kind = RECORD_CHECK, .at = moment_of(world), .hashes = world_hash(world)};
}

void record_beginning(Recorder recorder, const json_t *definition, const World *world)
{
    Writer out = {0};
    if (definition)
        put_json(&out, definition);
    else
        world_write_snapshot(world, &out);
    JsonText whole = {writer_text(&out), out.size};
    JsonText declared = definition ? whole : json_text_get(whole, "definitions");
    Moment now = moment_of(world);
    recorder.take(recorder.context,
                  &(Record){RECORD_BEGIN, now, WORLD_RULES, declared.at, declared.size});
    if (!definition)
        recorder.take(recorder.context,
                      &(Record){RECORD_EPOCH, now, WORLD_RULES, whole.at, whole.size});
    writer_free(&out);
}

bool recorded_advance(Recorder recorder, World *world, Fixed until, int64_t budget)
{
    if (!recorder.take)
        return world_advance(world, until, budget);
    for (;;) {
        Fixed midnight = (floor_div(world_now(world), DAY) + 1) * DAY;
        world_advance(world, until < midnight ? until : midnight, budget);
        bool at_midnight = world_now(world) == midnight;
        if (at_midnight) {
            Record check = record_check(world);
            recorder.take(recorder.context, &check);
        }
        if (world_now(world) >= until)
            return true;
        if (budget > 0)
            return false;
    }
}

bool recorded_input(Recorder recorder, World *world, const Method *input, json_t *args,
                    Writer *result, Errors *errors)
{
    if (!world_input(world, input, args, result, errors))
        return false;
    if (recorder.take) {
        Record record = {
            .kind = RECORD_INPUT, .at = moment_of(world), .text = input->name, .json = args};
        recorder.take(recorder.context, &record);
    }
    return true;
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
