/* The inputs that take a running world from one resolved definition to another. Only what differs
 * is sent, down to a person's single key, so that what has happened since is left alone. */
#include "core/kernel/internal.h"
#include <string.h>

static bool is_remark(const char *key)
{
    return strcmp(key, "comment") == 0 || strcmp(key, "$schema") == 0;
}

/* Frees the value instead if it is an empty object or list. */
static void set_unless_empty(json_t *object, const char *key, json_t *value)
{
    if (json_object_size(value) || json_array_size(value))
        json_object_set(object, key, value);
    json_decref(value);
}

/* The members that are new or different. */
static json_t *changed_members(const json_t *old, const json_t *new)
{
    json_t *changed = json_object(), *value;
    const char *key;
    json_object_foreach ((json_t *)new, key, value)
        if (!is_remark(key) && !json_equal(value, json_object_get(old, key)))
            json_object_set_new(changed, key, json_deep_copy(value));
    return changed;
}

/* Inputs only add and replace. `depth` is how many levels down an input would merge. */
static void refuse_removals(const json_t *old, const json_t *new, int depth, const Path *at,
                            Errors *errors)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)old, key, value) {
        const json_t *kept = json_object_get(new, key);
        if (!kept && !is_remark(key))
            refuse(errors, PATH_KEY(at, key), "cannot be removed from a running world");
        else if (depth > 1 && json_is_object(kept))
            refuse_removals(value, kept, depth - 1, PATH_KEY(at, key), errors);
    }
}

/* Rows. A NULL table stands for the people. */

static json_t *rows_by_key(const Table *table, const json_t *rows)
{
    json_t *by_key = json_object(), *row;
    Writer scratch = {0};
    size_t i;
    json_array_foreach (rows, i, row)
        json_object_set(by_key, row_key(table, row, &scratch), row);
    writer_free(&scratch);
    return by_key;
}

/* `define` leaves a person's other keys as they are, so one that was taken out must be emptied. */
static json_t *changed_person(const json_t *old, const json_t *new)
{
    json_t *changed = changed_members(old, new), *value;
    const char *key;
    json_object_foreach ((json_t *)old, key, value)
        if (!json_object_get(new, key) && !is_remark(key))
            json_object_set_new(changed, key, json_null());
    json_object_set_new(changed, "id", json_deep_copy(json_object_get(new, "id")));
    return changed;
}

static json_t *changed_rows(const Table *table, const json_t *old, const json_t *new,
                            const Path *at, Errors *errors)
{
    json_t *before = rows_by_key(table, old), *after = rows_by_key(table, new), *row;
    json_t *changed = json_array();
    const char *key;
    json_object_foreach (after, key, row) {
        const json_t *was = json_object_get(before, key);
        if (!json_equal(row, was))
            json_array_append_new(changed, table ? json_deep_copy(row) : changed_person(was, row));
    }
    json_object_foreach (before, key, row)
        if (!json_object_get(after, key))
            refuse(errors, at, "%s \"%s\" cannot be removed from a running world%s",
                   table ? table->noun : "person", key,
                   table ? "" : " by an edit: use the input `remove`");
    json_decref(before);
    json_decref(after);
    return changed;
}

/* Declarations */

typedef struct {
    const json_t *old, *new; /* A module's section of each. */
    const Path *at;
    json_t *changes;
    Errors *errors;
} Section;

static void compare_rows(const Section *section, const char *key, const Table *table)
{
    set_unless_empty(section->changes, key,
                     changed_rows(table, json_object_get(section->old, key),
                                  json_object_get(section->new, key), PATH_KEY(section->at, key),
                                  section->errors));
}

static void compare_map(const Section *section, const char *key)
{
    const json_t *old = json_object_get(section->old, key);
    const json_t *new = json_object_get(section->new, key);
    refuse_removals(old, new, 1, PATH_KEY(section->at, key), section->errors);
    set_unless_empty(section->changes, key, changed_members(old, new));
}

static void compare_whole(const Section *section, const char *key)
{
    const json_t *old = json_object_get(section->old, key);
    const json_t *new = json_object_get(section->new, key);
    if ((old || new) && !json_equal(old, new))
        json_object_set_new(section->changes, key, new ? json_deep_copy(new) : json_null());
}

static void compare_declarations(const Section *section, const Module *module)
{
    for (const Table *const *table = module->tables; table && *table; table++) {
        if ((*table)->keyed)
            compare_map(section, (*table)->name);
        else
            compare_rows(section, (*table)->name, *table);
    }
    for (uint32_t i = 0; module->declarations && i < module->declarations->count; i++) {
        const Field *field = &module->declarations->fields[i];
        (field->flags & MERGED ? compare_map : compare_whole)(section, field->name);
    }
}

static json_t *changed_declarations(const json_t *old, const json_t *new, Errors *errors)
{
    Section top = {old, new, NULL, json_object(), errors};
    compare_rows(&top, "people", NULL);
    compare_whole(&top, "data");
    EACH_MODULE (m) {
        const Module *module = module_at(m);
        if (module->bare) {
            compare_declarations(&top, module);
            continue;
        }
        Section own = {section_of(old, m), section_of(new, m), PATH_KEY(NULL, module->name),
                       json_object(), errors};
        compare_declarations(&own, module);
        set_unless_empty(top.changes, module->name, own.changes);
    }
    return top.changes;
}

/* Settings */

static const json_t *settings_in(const json_t *file, const Module *module)
{
    return module->bare ? json_object_get(file, "config")
                        : json_object_get(json_object_get(file, "moduleConfig"), module->name);
}

static json_t *changed_settings(const Module *module, const json_t *old, const json_t *new,
                                Errors *errors)
{
    const Path *at = module->bare ? PATH_KEY(NULL, "config")
                                  : PATH_KEY(PATH_KEY(NULL, "moduleConfig"), module->name);
    refuse_removals(settings_in(old, module), settings_in(new, module), JSON_DEPTH_LIMIT, at,
                    errors);
    return changed_members(settings_in(old, module), settings_in(new, module));
}

/* Only `tune` replaces an earlier override. But declarations may need the new settings to be
 * valid, as someone's age needs the length of a year, so a `define` carries them as well. */
static void add_tune(json_t *inputs, json_t *declarations, const Module *module, json_t *values)
{
    json_array_append_new(inputs, json_pack("{s:s,s:{s:s,s:O}}", "method", "tune", "args", "module",
                                            module->name, "values", values));
    if (json_object_size(declarations))
        json_object_set_new(module->bare ? declarations
                                         : json_object_at(declarations, "moduleConfig"),
                            module->bare ? "config" : module->name, json_deep_copy(values));
}

json_t *world_edits(const json_t *old, const json_t *new, Errors *errors)
{
    static const char *const fixed_keys[] = {"seed", "start"};
    for (const char *const *key = fixed_keys; key < fixed_keys + COUNT_OF(fixed_keys); key++)
        if (!json_equal(json_object_get(old, *key), json_object_get(new, *key)))
            refuse(errors, PATH_KEY(NULL, *key), "cannot change once the world exists");
    json_t *inputs = json_array(), *declarations = changed_declarations(old, new, errors);
    if (json_object_size(declarations))
        json_array_append_new(inputs,
                              json_pack("{s:s,s:O}", "method", "define", "args", declarations));
    EACH_MODULE (m) {
        const Module *module = module_at(m);
        json_t *values = module->settings ? changed_settings(module, old, new, errors) : NULL;
        if (json_object_size(values))
            add_tune(inputs, declarations, module, values);
        json_decref(values);
    }
    json_decref(declarations);
    if (!errors->total)
        return inputs;
    json_decref(inputs);
    return NULL;
}
