/* `"plots": {"starter": …}` is replaced by the rows of starter.json when a world is made, so a
 * world keeps the plots that it was made with. A row's `needs` lists the definitions that it refers
 * to, as {"<module>.<table>": [ids]}, or {"<table>": [ids]} at the top level. It is left out of a
 * world that lacks any of them. */
#include "core/modules/exchange/exchange.h"
#include "core/modules/plots/definitions.h"
#include <assert.h>
#include <string.h>

static const unsigned char starter_text[] = {
#include "core/modules/plots/starter.json.inc"
};

static bool world_has(const json_t *given, const json_t *current, const char *where, const char *id)
{
    const char *dot = strchr(where, '.');
    for (int m = 0; m < MODULE_COUNT; m++) {
        const Module *module = module_at(m);
        if (dot ? module->bare || strncmp(module->name, where, (size_t)(dot - where)) != 0
                : !module->bare)
            continue;
        for (const Table *const *table = module->tables; table && *table; table++)
            if (strcmp((*table)->name, dot ? dot + 1 : where) == 0)
                return is_declared(given, current, dot ? module->name : NULL, *table, id);
    }
    assert(!"a starter plot's `needs` names a table");
    return false;
}

static bool needs_are_met(const json_t *given, const json_t *current, const json_t *row)
{
    const char *where;
    json_t *ids;
    json_object_foreach (json_object_get(row, "needs"), where, ids)
        for (size_t i = 0; i < json_array_size(ids); i++)
            if (!world_has(given, current, where, json_string_value(json_array_get(ids, i))))
                return false;
    return true;
}

/* The row with this id, or NULL and a refusal. */
static json_t *row_named(const json_t *rows, const char *id, const Path *at, Errors *errors)
{
    Nearest nearest = {.to = id};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *own = json_string_value(json_object_get(json_array_get(rows, i), "id"));
        if (strcmp(own, id) == 0)
            return json_array_get(rows, i);
        nearest_offer(&nearest, own);
    }
    refuse_unknown(errors, ERROR_INVALID, at, "starter plot", &nearest);
    return NULL;
}

static bool is_exclusion(const json_t *entry)
{
    return json_is_string(entry) && *json_string_value(entry) == '!';
}

/* Gives the rows that a list of ids chooses, or all but those of a list of "!<id>". */
static json_t *chosen_rows(json_t *rows, const json_t *choice, const Path *at, Errors *errors)
{
    bool excluding = is_exclusion(json_array_get(choice, 0));
    json_t *chosen = excluding ? json_copy(rows) : json_array(), *entry;
    size_t i;
    json_array_foreach (choice, i, entry) {
        if (!json_is_string(entry) || is_exclusion(entry) != excluding) {
            refuse(errors, PATH_INDEX(at, i),
                   json_is_string(entry) ? "all ids must start with \"!\", or none"
                                         : "must be a string");
            continue;
        }
        json_t *row =
            row_named(rows, json_string_value(entry) + excluding, PATH_INDEX(at, i), errors);
        if (row && !excluding)
            json_array_append_new(chosen, json_deep_copy(row));
        for (size_t j = json_array_size(chosen); excluding && j-- > 0;)
            if (json_array_get(chosen, j) == row)
                json_array_remove(chosen, j);
    }
    return chosen;
}

/* Declares the moves of a conversation that begin any of these plots. */
static void declare_promises(json_t *given, const json_t *file, const json_t *plots)
{
    json_t *moves = json_array(), *move, *plot;
    size_t i, j;
    json_array_foreach (json_object_get(json_object_get(file, "bree"), "moves"), i, move)
        json_array_foreach (plots, j, plot)
            if (json_equal(json_object_get(move, "plot"), json_object_get(plot, "id")))
                json_array_append(moves, move);
    if (json_array_size(moves))
        declare_beneath(given, "bree", &move_table, moves);
    json_decref(moves);
}

void plots_expand(json_t *given, const json_t *current, Errors *errors)
{
    const Path *at = PATH_KEY(PATH_KEY(NULL, "plots"), "starter");
    json_t *section = json_object_get(given, "plots");
    const json_t *choice = json_object_get(section, "starter");
    if (json_is_true(choice) || json_is_array(choice)) {
        json_t *file = json_loads((const char *)starter_text, 0, NULL);
        json_t *all = json_object_get(json_object_get(file, "plots"), "plots");
        json_t *rows =
            json_is_true(choice) ? json_incref(all) : chosen_rows(all, choice, at, errors);
        for (size_t i = json_array_size(rows); i-- > 0;) {
            if (needs_are_met(given, current, json_array_get(rows, i)))
                json_object_del(json_array_get(rows, i), "needs");
            else
                json_array_remove(rows, i);
        }
        declare_beneath(given, "plots", &plot_table, rows);
        declare_promises(given, file, rows);
        json_decref(rows);
        json_decref(file);
    } else if (choice && !json_is_false(choice) && !json_is_null(choice)) {
        refuse(errors, at, "must be true, false or a list of ids");
    }
    json_object_del(section, "starter");
}

typedef struct {
    json_t *starter;
} PlotDeclarations;

static const Field declaration_fields[] = {
    {FIELD("starter", PlotDeclarations, starter, KIND_JSON),
     .doc = "`true` declares the starter plots, and a list of ids only those. A list such as "
            "`[\"!trial\"]` declares all the others."},
};
const Type plots_declarations_type = {TYPE(PlotDeclarations, declaration_fields)};
