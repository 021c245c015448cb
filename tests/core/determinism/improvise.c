#include "tests/core/determinism/improvise.h"
#include "core/lang/lang.h"
#include <math.h>
#include <string.h>

enum { SEEN_LIMIT = 40 };

static bool now_and_then(Improviser *im, double p)
{
    return draw_chance(&im->luck, p);
}

static uint32_t below(Improviser *im, size_t count)
{
    return draw_index(&im->luck, (uint32_t)count);
}

json_t *any_of(Improviser *im, const json_t *list)
{
    return json_array_get(list, draw_index(&im->luck, (uint32_t)json_array_size(list)));
}

static void note(Improviser *im, const char *key, const json_t *value)
{
    if (!json_object_get(im->seen, key))
        json_object_set_new(im->seen, key, json_array());
    json_t *values = json_object_get(im->seen, key);
    if (json_array_size(values) == SEEN_LIMIT)
        json_array_remove(values, below(im, SEEN_LIMIT));
    json_array_append(values, (json_t *)value);
}

void improvise_from(Improviser *im, const json_t *json)
{
    size_t i;
    const char *key;
    json_t *value;
    json_array_foreach (json, i, value)
        improvise_from(im, value);
    json_object_foreach ((json_t *)json, key, value) {
        note(im, key, value);
        improvise_from(im, value);
        if (json_is_object(value) && json_object_size(value)) {
            json_t *inner = json_string(json_object_iter_key(json_object_iter(value)));
            note(im, "", inner);
            json_decref(inner);
        }
    }
}

/* A copy of a value seen under that key, or NULL. */
static json_t *borrowed(Improviser *im, const char *key)
{
    const json_t *values = json_object_get(im->seen, key ? key : "");
    return json_deep_copy(any_of(im, values));
}

static json_t *nonsense(Improviser *im)
{
    static const char *const samples[] = {"null",
                                          "true",
                                          "-1",
                                          "0",
                                          "1e9",
                                          "1e300",
                                          "0.0000001",
                                          "\"\"",
                                          "\"nobody\"",
                                          "\"= 1 +\"",
                                          "\"é \\\" \\\\ <b>\"",
                                          "[]",
                                          "[[]]",
                                          "[null, 2]",
                                          "{}",
                                          "{\"id\": 3}"};
    return json_loads(samples[below(im, COUNT_OF(samples))], JSON_DECODE_ANY, NULL);
}

static json_t *some_text(Improviser *im, const char *key)
{
    for (int tries = 0; tries < 4; tries++) {
        json_t *text = borrowed(im, tries == 0 && now_and_then(im, 0.8) ? key
                                    : tries % 2                         ? "id"
                                                                        : "");
        if (json_is_string(text) && now_and_then(im, 0.9))
            return text;
        json_decref(text);
    }
    return json_sprintf("word%u", below(im, 30));
}

static json_t *some_number(Improviser *im, const Field *field, bool whole)
{
    Range bounds = field->min < field->max ? (Range){field->min, field->max} : (Range){-1e9, 1e9};
    double reach = (const double[]){1, 1, 1, 5, 5, 100, 3000}[below(im, 7)];
    Range usual = {clamp(-reach / 2, bounds.lo, bounds.hi), clamp(reach, bounds.lo, bounds.hi)};
    double x = draw_range(&im->luck, usual);
    if (now_and_then(im, 0.08))
        x = now_and_then(im, 0.5) ? bounds.lo : bounds.hi;
    else if (field->name && (strcmp(field->name, "t") == 0 || strcmp(field->name, "until") == 0))
        x = real(world_now(im->world)) + fabs(x);
    return whole ? json_integer((json_int_t)round(x)) : json_real(x);
}

/* Mostly one of the first few, so that the same people meet again and again. */
static json_t *some_person(Improviser *im)
{
    uint32_t count = names_of(im->world)->roster.count - 1;
    if (!count)
        return nonsense(im);
    PersonId person = 1 + below(im, count > 5 && now_and_then(im, 0.5) ? 5 : count);
    return json_string(identity(im->world, person)->key->text);
}

static json_t *some_def(Improviser *im, const Table *table)
{
    const Rows *rows = rows_of(im->world, table);
    return rows->all.count ? json_string(rows->all.at[below(im, rows->all.count)]->id->text)
                           : json_null();
}

static json_t *some_word(Improviser *im, const char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    const char *word = words[below(im, count)];
    return *word ? json_string(word) : json_null();
}

/* A term or an effect with its argument, and `ending`. */
static json_t *some_phrase(Improviser *im, const char *name, const ArgSpec *spec,
                           const char *ending)
{
    json_t *arg = spec->optional && now_and_then(im, 0.5) ? NULL
                  : spec->kind == ARG_PERSON              ? some_person(im)
                  : spec->kind == ARG_DEF                 ? some_def(im, spec->table)
                  : spec->kind == ARG_WORD                ? some_word(im, spec->words)
                  : spec->kind == ARG_NUMBER              ? json_string("0.5")
                  : spec->kind == ARG_TEXT                ? some_text(im, name)
                                                          : NULL;
    const char *text = json_string_value(arg);
    json_t *phrase = json_sprintf("%s%s%s%s%s", now_and_then(im, 0.1) ? "target." : "", name,
                                  text ? ":" : "", text ? text : "", ending);
    json_decref(arg);
    return phrase;
}

static json_t *some_condition(Improviser *im)
{
    const Term *chosen = NULL;
    uint32_t count = 0;
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Term *term = module_at(m)->terms; term && term->name; term++)
            chosen = below(im, ++count) == 0 ? term : chosen;
    return chosen ? some_phrase(im, chosen->name, &chosen->arg, now_and_then(im, 0.5) ? "<0.7" : "")
                  : NULL;
}

static json_t *some_effect(Improviser *im)
{
    const Effect *chosen = NULL;
    uint32_t count = 0;
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Effect *effect = module_at(m)->effects; effect && effect->name; effect++)
            chosen = below(im, ++count) == 0 ? effect : chosen;
    if (!chosen)
        return NULL;
    static const char *const endings[] = {"", "=0.6", "+=(random(0, 1))", "-=0.2", "*=1e9", "*2"};
    uint32_t form = below(im, COUNT_OF(endings));
    while (chosen->assigns && !(chosen->assigns & 1U << form))
        form = below(im, COUNT_OF(endings));
    return some_phrase(im, chosen->name, &chosen->arg, chosen->assigns ? endings[form] : "");
}

static json_t *some_custom(Improviser *im, const Field *field)
{
    if (field->codec == &effects_codec)
        return json_pack("[o* o*]", some_effect(im), NULL);
    if (field->codec == &conds_codec || field->codec == &term_codec)
        return some_condition(im);
    json_t *json = now_and_then(im, 0.7) ? borrowed(im, field->name) : NULL;
    if (json)
        return json;
    if (field->codec == &weight_codec || field->codec == &rules_codec ||
        field->codec == &expr_codec)
        return some_number(im, field, false);
    return now_and_then(im, 0.5) ? some_person(im) : some_text(im, field->name);
}

static json_t *some_value(Improviser *im, const Field *field);

static json_t *some_struct(Improviser *im, const Type *type)
{
    json_t *object = json_object();
    for (uint32_t i = 0; type && i < type->count; i++)
        if (now_and_then(im, type->fields[i].flags & REQUIRED ? 0.99 : 0.35))
            json_object_set_new(object, type->fields[i].name, some_value(im, &type->fields[i]));
    return object;
}

static json_t *some_list(Improviser *im, const Field *field, size_t count)
{
    json_t *list = json_array();
    Field item = *field->item;
    item.name = field->name;
    while (count--)
        json_array_append_new(list, some_value(im, &item));
    return list;
}

static json_t *some_map(Improviser *im, const Type *entry)
{
    json_t *map = json_object();
    Type rest = entry_value_type(entry);
    for (uint32_t count = 1 + below(im, 2); count--;) {
        json_t *key = some_value(im, entry->fields);
        if (json_is_string(key))
            json_object_set_new(map, json_string_value(key),
                                rest.count == 1 ? some_value(im, rest.fields)
                                                : some_struct(im, &rest));
        json_decref(key);
    }
    return map;
}

static json_t *some_value(Improviser *im, const Field *field)
{
    if (now_and_then(im, 0.02))
        return nonsense(im);
    json_t *seen = field->name && now_and_then(im, field->kind == KIND_JSON ? 0.9 : 0.15)
                       ? borrowed(im, field->name)
                       : NULL;
    if (seen)
        return seen;
    switch (field->kind) {
    case KIND_BOOL:
        return json_boolean(now_and_then(im, 0.5));
    case KIND_INT:
    case KIND_LONG:
        return some_number(im, field, true);
    case KIND_REAL:
    case KIND_FIXED:
    case KIND_SMALL:
    case KIND_RANGE:
        return some_number(im, field, false);
    case KIND_ENUM:
        return some_word(im, field->words);
    case KIND_TEXT:
    case KIND_ID:
        return some_text(im, field->name);
    case KIND_PERSON:
        return some_person(im);
    case KIND_DEF:
        return some_def(im, field->table);
    case KIND_STRUCT:
        return some_struct(im, field->type);
    case KIND_ARRAY:
        return some_list(im, field, field->size / field->item->size);
    case KIND_LIST:
        return some_list(im, field, 1 + below(im, 2));
    case KIND_MAP:
        return some_map(im, field->type);
    case KIND_CUSTOM:
        return some_custom(im, field);
    default:
        return nonsense(im);
    }
}

static void change_one_field(Improviser *im, json_t *object, const Type *type)
{
    if (!type || !type->count)
        return;
    const Field *field = &type->fields[below(im, type->count)];
    json_object_set_new(object, field->name, some_value(im, field));
}

static json_t *one_of(Improviser *im, const json_t *rows)
{
    return json_deep_copy(any_of(im, rows));
}

static json_t *some_person_def(Improviser *im)
{
    json_t *def = one_of(im, json_object_get(im->definition, "people"));
    for (int i = 0; i < 3; i++)
        change_one_field(im, def, module_at((int)below(im, MODULE_COUNT))->person_def);
    return def;
}

/* One of the world's own rows with a field changed, sometimes under a new id. */
static json_t *some_row(Improviser *im, const json_t *section, const Table *table)
{
    json_t *row = one_of(im, json_object_get(section, table->name));
    row = row ? row : some_struct(im, table->type);
    change_one_field(im, row, table->type);
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const Extension *more = module_at(m)->extensions; more && more->table; more++)
            if (more->table == table && now_and_then(im, 0.3))
                change_one_field(im, row, more->type);
    if (!table->key_of && now_and_then(im, 0.3))
        json_object_set_new(row, table->type->fields->name, json_sprintf("new%u", below(im, 5)));
    return row;
}

static json_t *some_declarations(Improviser *im)
{
    const Module *module =
        module_at(now_and_then(im, 0.4) ? MODULE_TOWN : (int)below(im, MODULE_COUNT));
    size_t tables = 0;
    while (module->tables && module->tables[tables])
        tables++;
    if (now_and_then(im, 0.15) || (!tables && !module->declarations))
        return json_pack("{s [o*]}", "people", some_person_def(im));
    json_t *section = json_object();
    if (!tables || (module->declarations && now_and_then(im, 0.15))) {
        change_one_field(im, section, module->declarations);
    } else {
        const Table *table = module->tables[below(im, tables)];
        const json_t *own =
            module->bare ? im->definition : json_object_get(im->definition, module->name);
        json_object_set_new(section, table->name,
                            table->keyed ? some_map(im, table->type)
                                         : json_pack("[o]", some_row(im, own, table)));
    }
    return module->bare ? section : json_pack("{so}", module->name, section);
}

static json_t *some_tune(Improviser *im, bool with_values)
{
    const Module *module;
    do
        module = module_at((int)below(im, MODULE_COUNT));
    while (!module->settings);
    json_t *args = json_pack("{ss}", "module", module->name), *values = json_object();
    change_one_field(im, values, module->settings);
    if (now_and_then(im, 0.2)) {
        json_object_set_new(args, "person", some_person(im));
        json_object_clear(values);
        json_object_set_new(values, module->settings->fields->name,
                            json_real(3 * draw_unit(&im->luck)));
    }
    if (with_values)
        json_object_set(args, "values", now_and_then(im, 0.2) ? json_null() : values);
    json_decref(values);
    return args;
}

json_t *improvise_args(Improviser *im, const char *name, const Type *params)
{
    if (params == &world_file_type)
        return some_declarations(im);
    if (strcmp(name, "tune") == 0 || strcmp(name, "tuning") == 0)
        return some_tune(im, strcmp(name, "tune") == 0);
    json_t *with_cards = improvise_with_cards(im, name);
    if (with_cards)
        return with_cards;
    if (strcmp(name, "person") != 0) {
        json_t *args = some_struct(im, params);
        improvise_move(im, name, args);
        improvise_talk(im, name, args);
        return args;
    }
    json_t *def = some_person_def(im);
    return json_pack("{so so*}", "id", json_sprintf("newcomer%u", below(im, 20)), "def", def);
}
