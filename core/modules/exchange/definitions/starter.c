#include "core/modules/exchange/definitions/starter.h"
#include "core/modules/exchange/definitions/kinds.h"
#include <string.h>

static const unsigned char starter_text[] = {
#include "core/modules/exchange/definitions/starter.json.inc"
};
static const unsigned char lines_text[] = {
#include "core/modules/exchange/definitions/starter_lines.json.inc"
};

static const unsigned char move_lines_text[] = {
#include "core/modules/exchange/definitions/move_lines.json.inc"
};

/* Added to each starter line's `pri`, so that a world's own that fits is always said first. */
enum { LINE_PRIORITY = -100 };

static const Table *const tables[] = {&kind_table, &topic_table, &manner_table};
static const char *const needs[] = {"company", "fun"};

typedef struct {
    json_t *given;
    const json_t *current, *options;
    json_t *set;     /* The starter's `bree` section. */
    json_t *missing; /* The rows left out that the world lacks too: table, then id. */
} Expansion;

static const char *text_in(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

static bool list_has(const json_t *list, const json_t *wanted)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), wanted))
            return true;
    return false;
}

static bool check_choice(const Table *table, const json_t *rows, const json_t *choice,
                         const Path *at, Errors *errors)
{
    if (!json_is_array(choice))
        return refuse(errors, at, "must be a list of ids");
    bool sound = true;
    for (size_t i = 0; i < json_array_size(choice); i++) {
        Nearest nearest = {.to = json_string_value(json_array_get(choice, i))};
        if (!nearest.to)
            return refuse(errors, PATH_INDEX(at, i), "must be a string");
        bool known = false;
        for (size_t j = 0; j < json_array_size(rows); j++) {
            const char *id = text_in(json_array_get(rows, j), "id");
            known |= strcmp(id, nearest.to) == 0;
            nearest_offer(&nearest, id);
        }
        if (!known)
            sound = refuse_unknown(errors, ERROR_INVALID, PATH_INDEX(at, i), table->noun, &nearest);
    }
    return sound;
}

static bool check_option(const json_t *set, const char *key, const json_t *value, const Path *at,
                         Errors *errors)
{
    Nearest nearest = {.to = key};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (strcmp(key, tables[i]->name) == 0)
            return check_choice(tables[i], json_object_get(set, key), value, at, errors);
        nearest_offer(&nearest, tables[i]->name);
    }
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (strcmp(key, needs[i]) == 0)
            return json_is_string(value) || json_is_null(value) ||
                   refuse(errors, at, "must be the id of a need, or null");
        nearest_offer(&nearest, needs[i]);
    }
    if (strcmp(key, "lines") == 0)
        return json_is_boolean(value) || refuse(errors, at, "must be true or false");
    nearest_offer(&nearest, "lines");
    return strcmp(key, "comment") == 0 ||
           refuse_unknown(errors, ERROR_INVALID, at, "key", &nearest);
}

/* Removes each invalid option from `expansion->options`. */
static void check_options(Expansion *expansion, json_t *options, Errors *errors)
{
    const Path *at = PATH_KEY(PATH_KEY(NULL, "bree"), "starter");
    if (!json_is_true(options) && !json_is_object(options))
        refuse(errors, at, "must be true, false or an object of options");
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (options, next, key, value)
        if (!check_option(expansion->set, key, value, PATH_KEY(at, key), errors))
            json_object_del(options, key);
    expansion->options = options;
}

static bool world_has(const Expansion *expansion, const char *module, const Table *table,
                      const char *id)
{
    return id && is_declared(expansion->given, expansion->current, module, table, id);
}

static bool is_missing(const Expansion *expansion, const Table *table, const char *id)
{
    return id && json_object_get(json_object_get(expansion->missing, table->name), id);
}

static void keep_chosen(Expansion *expansion, const Table *table)
{
    const json_t *choice = json_object_get(expansion->options, table->name);
    json_t *rows = json_object_get(expansion->set, table->name), *missing = json_object();
    json_object_set_new(expansion->missing, table->name, missing);
    for (size_t i = json_array_size(rows); choice && i-- > 0;) {
        const json_t *id = json_object_get(json_array_get(rows, i), "id");
        if (list_has(choice, id))
            continue;
        if (!world_has(expansion, "bree", table, json_string_value(id)))
            json_object_set_new(missing, json_string_value(id), json_true());
        json_array_remove(rows, i);
    }
}

static void drop_missing(const Expansion *expansion, const Table *table, json_t *ids)
{
    for (size_t i = json_array_size(ids); i-- > 0;)
        if (is_missing(expansion, table, json_string_value(json_array_get(ids, i))))
            json_array_remove(ids, i);
}

static void name_needs(const Expansion *expansion, json_t *kind)
{
    json_t *relieves = json_object();
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        const json_t *option = json_object_get(expansion->options, needs[i]);
        const char *need = option ? json_string_value(option) : needs[i];
        json_t *amount = json_object_get(json_object_get(kind, "relieves"), needs[i]);
        if (amount && world_has(expansion, NULL, &need_table, need) &&
            !json_object_get(relieves, need))
            json_object_set(relieves, need, amount);
    }
    json_object_del(kind, "relieves");
    if (json_object_size(relieves))
        json_object_set(kind, "relieves", relieves);
    json_decref(relieves);
}

static void fit_kind(const Expansion *expansion, json_t *kind)
{
    name_needs(expansion, kind);
    drop_missing(expansion, &topic_table, json_object_get(kind, "topics"));
    if (is_missing(expansion, &kind_table, text_in(kind, "escalates")))
        json_object_del(kind, "escalates");
    if (!world_has(expansion, "relations", &deed_table, text_in(kind, "deed")))
        json_object_del(kind, "deed");
    if (!world_has(expansion, "gossip", &crime_table, text_in(kind, "crime")))
        json_object_del(kind, "crime");
}

/* An empty list would fit every kind, so the topic is limited to kinds tagged with its id. */
static void fit_topic(const Expansion *expansion, json_t *topic)
{
    json_t *kinds = json_object_get(topic, "kinds");
    drop_missing(expansion, &kind_table, kinds);
    if (kinds && !json_array_size(kinds))
        json_array_append_new(kinds, json_sprintf("tag:%s", text_in(topic, "id")));
}

/* Whether the text has "<term><id>" for an id that is missing from the table. */
static bool names_missing(const Expansion *expansion, const char *text, const char *term,
                          const Table *table)
{
    const json_t *missing = json_object_get(expansion->missing, table->name);
    for (const char *id = text; (id = strstr(id, term));) {
        id += strlen(term);
        if (json_object_getn(missing, id, strspn(id, "abcdefghijklmnopqrstuvwxyz_")))
            return true;
    }
    return false;
}

static bool line_is_wanted(const Expansion *expansion, const json_t *line, Writer *text)
{
    const char *topic = text_in(line, "topic");
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (json_object_getn(json_object_get(expansion->missing, tables[i]->name), topic,
                             strcspn(topic, ".")))
            return false;
    writer_clear(text);
    put_json(text, json_object_get(line, "when"));
    put_json(text, json_object_get(line, "to"));
    return !names_missing(expansion, writer_text(text), "manner:", &manner_table) &&
           !names_missing(expansion, writer_text(text), "exchange:", &kind_table);
}

static void declare_lines(const Expansion *expansion, const unsigned char *source)
{
    json_t *file = json_loads((const char *)source, 0, NULL), *wanted = json_array(), *line;
    Writer text = {0};
    size_t i;
    json_array_foreach (json_object_get(json_object_get(file, "speech"), "lines"), i, line) {
        double own = json_number_value(json_object_get(line, "pri"));
        json_object_set_new(line, "pri", json_real(LINE_PRIORITY + own));
        if (line_is_wanted(expansion, line, &text))
            json_array_append(wanted, line);
    }
    declare_beneath(expansion->given, "speech", &line_table, wanted);
    writer_free(&text);
    json_decref(wanted);
    json_decref(file);
}

static void declare_set(Expansion *expansion)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        keep_chosen(expansion, tables[i]);
    size_t i;
    json_t *row;
    json_array_foreach (json_object_get(expansion->set, kind_table.name), i, row)
        fit_kind(expansion, row);
    json_array_foreach (json_object_get(expansion->set, topic_table.name), i, row)
        fit_topic(expansion, row);
    for (i = 0; i < COUNT_OF(tables); i++)
        declare_beneath(expansion->given, "bree", tables[i],
                        json_object_get(expansion->set, tables[i]->name));
    if (json_is_false(json_object_get(expansion->options, "lines")))
        return;
    declare_lines(expansion, lines_text);
    declare_lines(expansion, move_lines_text);
}

void starter_expand(json_t *given, const json_t *current, Errors *errors)
{
    json_t *section = json_object_get(given, "bree");
    json_t *options = json_deep_copy(json_object_get(section, "starter"));
    json_object_del(section, "starter");
    if (options && !json_is_false(options) && !json_is_null(options)) {
        json_t *file = json_loads((const char *)starter_text, 0, NULL);
        Expansion expansion = {given, current, .set = json_object_get(file, "bree"),
                               .missing = json_object()};
        check_options(&expansion, options, errors);
        declare_set(&expansion);
        json_decref(expansion.missing);
        json_decref(file);
    }
    json_decref(options);
}

static bool read_starter(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)field, (void)json, (void)value;
    return refuse(reader->errors, at, "cannot stand in stored definitions");
}

static void write_starter(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_bool(out, *(const bool *)value);
}

#define IDS "{\"type\": \"array\", \"items\": {\"type\": \"string\"}}"
#define NEED_OR_NONE "{\"type\": [\"string\", \"null\"]}"

const Codec starter_codec = {
    "true, or options",
    "{\"type\": [\"boolean\", \"object\"], \"additionalProperties\": false, \"properties\": {"
    "\"kinds\": " IDS ", \"topics\": " IDS ", \"manners\": " IDS ", \"company\": " NEED_OR_NONE
    ", \"fun\": " NEED_OR_NONE ", \"lines\": {\"type\": \"boolean\"}, \"comment\": {}}}",
    read_starter, write_starter};
