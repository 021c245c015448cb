#include "core/study/setting.h"
#include "core/base/memory.h"
#include "core/kernel/module.h"
#include <stdlib.h>
#include <string.h>

static const char *step_at(const json_t *steps, size_t index)
{
    return json_string_value(json_array_get(steps, index));
}

static json_t *split_path(const char *path)
{
    bool pointer = *path == '/';
    json_t *steps = json_array();
    Writer step = {0};
    for (const char *at = path + pointer;; at++) {
        if (pointer && *at == '~' && (at[1] == '0' || at[1] == '1')) {
            put_bytes(&step, *++at == '0' ? "~" : "/", 1);
        } else if (*at && *at != (pointer ? '/' : '.')) {
            put_bytes(&step, at, 1);
        } else {
            json_array_append_new(steps, json_string(writer_text(&step)));
            writer_clear(&step);
        }
        if (!*at)
            break;
    }
    writer_free(&step);
    return steps;
}

/* A word that the module knows neither way counts as a setting, for the loader to suggest one. */
static bool names_setting(const Module *module, const char *key)
{
    if (module->settings && type_field(module->settings, key))
        return true;
    for (const Table *const *table = module->tables; table && *table; table++)
        if (strcmp((*table)->name, key) == 0)
            return false;
    return !module->declarations || !type_field(module->declarations, key);
}

/* The steps from the definition's root, where "<module>.<setting>" is written out. */
static json_t *read_steps(const char *path)
{
    json_t *steps = split_path(path);
    if (*path == '/' || !step_at(steps, 1))
        return steps;
    if (strcmp(step_at(steps, 0), "core") == 0)
        json_array_set_new(steps, 0, json_string("config"));
    for (int m = 0; m < MODULE_COUNT; m++) {
        const Module *module = module_at(m);
        if (!module->bare && strcmp(module->name, step_at(steps, 0)) == 0 &&
            names_setting(module, step_at(steps, 1)))
            json_array_insert_new(steps, 0, json_string("moduleConfig"));
    }
    return steps;
}

typedef struct {
    const json_t *steps, *value;
    const Path *at;
    Errors *errors;
} Setting;

static bool set_within(const Setting *setting, json_t *holder, size_t depth);

static bool set_row(const Setting *setting, json_t *list, size_t index, size_t depth)
{
    return step_at(setting->steps, depth + 1)
               ? set_within(setting, json_array_get(list, index), depth + 1)
               : json_array_set_new(list, index, json_deep_copy(setting->value)) == 0;
}

static bool set_in_list(const Setting *setting, json_t *list, size_t depth)
{
    const char *step = step_at(setting->steps, depth);
    Nearest nearest = {.to = step};
    bool all = strcmp(step, "*") == 0;
    size_t i;
    json_t *row;
    json_array_foreach (list, i, row) {
        const char *id = json_string_value(json_object_get(row, "id"));
        if (all && !set_row(setting, list, i, depth))
            return false;
        if (all || !id)
            continue;
        if (strcmp(id, step) == 0)
            return set_row(setting, list, i, depth);
        nearest_offer(&nearest, id);
    }
    if (all && i)
        return true;
    unsigned long long position = strtoull(step, NULL, 10);
    if (*step && !step[strspn(step, "0123456789")] && position < i)
        return set_row(setting, list, (size_t)position, depth);
    return refuse_unknown(setting->errors, ERROR_INVALID, setting->at, "row", &nearest);
}

static bool set_within(const Setting *setting, json_t *holder, size_t depth)
{
    const char *step = step_at(setting->steps, depth);
    if (json_is_array(holder))
        return set_in_list(setting, holder, depth);
    if (!json_is_object(holder))
        return refuse(setting->errors, setting->at,
                      "\"%s\" is a single value, with no \"%s\" in it",
                      depth ? step_at(setting->steps, depth - 1) : "", step);
    if (!step_at(setting->steps, depth + 1))
        return json_object_set_new(holder, step, json_deep_copy(setting->value)) == 0;
    json_t *inner = json_object_get(holder, step);
    if (!inner || json_is_null(inner))
        json_object_set_new(holder, step, inner = json_object());
    return set_within(setting, inner, depth + 1);
}

bool setting_apply(json_t *definition, const char *path, const json_t *value, Errors *errors)
{
    json_t *steps = read_steps(path);
    Setting setting = {steps, value, PATH_KEY(PATH_KEY(NULL, "set"), path), errors};
    bool set = json_array_size(steps) <= JSON_DEPTH_LIMIT
                   ? set_within(&setting, definition, 0)
                   : refuse(errors, setting.at, "leads over %d deep", JSON_DEPTH_LIMIT);
    json_decref(steps);
    return set;
}

void setting_adopt_rows(json_t *definition, const json_t *resolved, const char *path)
{
    json_t *steps = read_steps(path);
    for (size_t depth = 0; definition && step_at(steps, depth + 1); depth++) {
        const char *step = step_at(steps, depth);
        resolved = json_object_get(resolved, step);
        if (json_array_size(resolved) > json_array_size(json_object_get(definition, step)))
            json_object_set_new(definition, step, json_deep_copy(resolved));
        definition = json_is_object(resolved) ? json_object_at(definition, step) : NULL;
    }
    json_decref(steps);
}
