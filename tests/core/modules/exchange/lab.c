#include "tests/core/modules/exchange/lab.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

World *lab(const char *format, ...)
{
    char text[8192];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    json_t *definition = parsed(
        "{'start': 480, 'places': [{'id': 'inn'}, {'id': 'yard'}], 'links': [['inn', 'yard', 10]],"
        " 'people': [{'id': 'ann'}, {'id': 'bo'}, {'id': 'cy'}, {'id': 'dee'}],"
        " 'moduleConfig': {'relations': {'decay': 0, 'friendship': 0}, 'gossip': {'gossipChance': "
        "0},"
        "  'bree': {'spread': 0, 'compatWeight': 0, 'moodWeight': 0, 'stressWeight': 0,"
        "   'roomWeight': 0, 'turnGap': 2, 'turnsJitter': 0, 'strike': 0, 'joinChance': 0,"
        "   'escalateBase': -10, 'calmBase': -10, 'stepInFrom': 2, 'leaveBase': -10}}}");
    world_merge(definition, parsed("{%s}", text));
    size_t i;
    json_t *person;
    json_array_foreach (json_object_get(definition, "people"), i, person)
        if (!json_object_get(person, "home"))
            json_object_set_new(person, "home", json_string("inn"));
    return given_json(definition);
}

json_t *start(World *world, const char *kind)
{
    return submit(world, "bree.start", "{'kind': '%s', 'a': 'ann', 'b': 'bo'}", kind);
}

json_t *last(const World *world, const char *type)
{
    return at(events_of(world, type), "-1/data");
}

json_t *play(World *world, const char *kind)
{
    start(world, kind);
    while (json_array_size(look(world, "bree.exchanges", "{}")))
        advance(world, 2);
    return last(world, "bree:end");
}

const char *turns_by(const World *world, const char *field)
{
    const char *all = "";
    size_t i;
    json_t *event, *events = events_of(world, "bree:turn");
    json_array_foreach (events, i, event) {
        const json_t *value = at(at(event, "data"), field);
        const char *word = json_is_string(value)           ? json_string_value(value)
                           : !value || json_is_null(value) ? "-"
                                                           : dumped(value);
        all = text_of("%s%s%s", all, i ? " " : "", word);
    }
    return all;
}

double term(const World *world, const char *person, const char *target, const char *expr)
{
    return eval_number(world, person, target, expr);
}

double regard(const World *world, const char *holder, const char *other)
{
    return term(world, holder, other, "regard");
}

double grudge(const World *world, const char *holder, const char *other)
{
    return json_number_value(look(world, "bree.grudge", "{'a': '%s', 'b': '%s'}", holder, other));
}

void give_grudge(World *world, const char *holder, const char *other, double by)
{
    submit(world, "bree.grudgeAgainst", "{'a': '%s', 'b': '%s', 'by': %g, 'why': 'debt'}", holder,
           other, by);
}

void tune(World *world, const char *person, const char *values)
{
    submit(world, "tune", "{'module': 'bree', 'values': {%s}%s}", values,
           person ? text_of(", 'person': '%s'", person) : "");
}

double part(const json_t *parts, const char *name)
{
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (strcmp(text_at(json_array_get(parts, i), "0"), name) == 0)
            return number_at(json_array_get(parts, i), "1");
    return 0;
}

double frequency(const char *world_text, int runs, bool (*happens)(World *world))
{
    int count = 0;
    for (int seed = 0; seed < runs; seed++) {
        World *world = lab("'seed': 's%d', %s", seed, world_text);
        count += happens(world);
        discard(world);
    }
    return (double)count / runs;
}

void direct(World *world, const char *person, const char *action)
{
    submit(world, "direct", "{'id': '%s', 'directive': {'do': '%s'}}", person, action);
}
