/* Settings in force: the `tune` override, else the declared value, else the default. A knob is
 * the world's setting times the person's own. */
#include "core/kernel/internal.h"
#include <stdlib.h>
#include <string.h>

/* -1, with an error, unless a module of that name has settings. */
static int tunable_named(const char *name, const Path *at, Errors *errors)
{
    Nearest nearest = {.to = name};
    EACH_MODULE (m) {
        if (!module_at(m)->settings)
            continue;
        if (strcmp(module_at(m)->name, name) == 0)
            return m;
        nearest_offer(&nearest, module_at(m)->name);
    }
    refuse_unknown(errors, ERROR_INVALID, at, "module with settings", &nearest);
    return -1;
}

/* NULL, with an error, unless the module has such a setting with these flags. */
static const Field *setting_named(int module, const char *name, unsigned flags, const Path *at,
                                  Errors *errors)
{
    const Type *type = module_at(module)->settings;
    const Field *field = type_field(type, name);
    if (field && (field->flags & flags) == flags)
        return field;
    Nearest nearest = {.to = name};
    for (uint32_t i = 0; i < type->count; i++)
        if ((type->fields[i].flags & flags) == flags)
            nearest_offer(&nearest, type->fields[i].name);
    refuse_unknown(errors, ERROR_INVALID, at, flags & KNOB ? "personal knob" : "setting", &nearest);
    return NULL;
}

bool settings_read(Reader *reader, int module, json_t *declared, const json_t *tuned,
                   void *settings, const Path *at)
{
    static const Type none = {0};
    const Type *type = module_at(module)->settings ? module_at(module)->settings : &none;
    const json_t *overrides = json_object_get(tuned, module_at(module)->name);
    if (!read_struct(reader, type, declared, settings, at))
        return false;
    if (!overrides)
        return true;
    struct_free(type, settings);
    json_t *in_force = json_deep_copy(declared), *own = json_deep_copy(overrides);
    json_object_update_recursive(in_force, own);
    bool read = read_struct(reader, type, in_force, settings, at);
    json_decref(in_force);
    json_decref(own);
    return read;
}

bool validate_tuned(Reader *reader, const Path *at)
{
    json_t *tuned = kernel_state(reader->world)->tuned, *values;
    if (tuned && !json_is_object(tuned))
        return refuse_type(reader, tuned, "an object", at);
    const char *name;
    json_object_foreach (tuned, name, values) {
        if (tunable_named(name, PATH_KEY(at, name), reader->errors) < 0)
            return false;
        if (!json_is_object(values))
            return refuse_type(reader, values, "an object", PATH_KEY(at, name));
    }
    return true;
}

/* Own knobs */

double own_knob_find(const World *world, PersonId person, const double *setting)
{
    if (!person_has_state(world, person))
        return 1;
    EACH (const OwnKnob, own, kernel_person(world, person)->knobs)
        if (own->setting == setting)
            return real(own->value);
    return 1;
}

static void set_own_knob(const World *world, OwnKnobs *knobs, int module, const Field *field,
                         Fixed value)
{
    uint32_t i = 0;
    while (i < knobs->count && (knobs->at[i].module < module ||
                                (knobs->at[i].module == module && knobs->at[i].field < field)))
        i++;
    if (i < knobs->count && knobs->at[i].field == field)
        vec_remove(knobs, i);
    const double *setting =
        (const double *)((const char *)module_settings(world, module) + field->offset);
    ((World *)world)->has_own_knobs = true;
    if (value != FX_ONE)
        *(OwnKnob *)vec_insert(knobs, i) = (OwnKnob){setting, module, field, value};
}

/* A null sets one knob back to 1, and null `values` all of the module's. */
static bool edit_own_knobs(Reader *reader, OwnKnobs *knobs, int module, json_t *values,
                           const Path *at)
{
    for (uint32_t i = knobs->count; json_is_null(values) && i-- > 0;)
        if (knobs->at[i].module == module)
            vec_remove(knobs, i);
    if (!json_is_object(values))
        return json_is_null(values) || refuse_type(reader, values, "an object or null", at);
    bool fine = true;
    const char *name;
    json_t *json;
    json_object_foreach (values, name, json) {
        const Field *field = setting_named(module, name, KNOB, PATH_KEY(at, name), reader->errors);
        Fixed value = FX_ONE;
        if (field &&
            (json_is_null(json) || read_field(reader, ITEM(Fixed, KIND_FIXED, NOT_NEGATIVE), json,
                                              &value, PATH_KEY(at, name))))
            set_own_knob(reader->world, knobs, module, field, value);
        else
            fine = false;
    }
    return fine;
}

static bool read_own_knobs(Reader *reader, const Field *field, json_t *json, void *value,
                           const Path *at)
{
    (void)field;
    if (!json_is_object(json))
        return json_is_null(json) || refuse_type(reader, json, "an object", at);
    bool fine = true;
    const char *name;
    json_t *values;
    json_object_foreach (json, name, values) {
        int module = tunable_named(name, PATH_KEY(at, name), reader->errors);
        fine &= module >= 0 && edit_own_knobs(reader, value, module, values, PATH_KEY(at, name));
    }
    return fine;
}

static void write_own_knobs(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const OwnKnobs *knobs = value;
    put_object(out);
    for (uint32_t i = 0; i < knobs->count; i++) {
        const OwnKnob *own = &knobs->at[i];
        if (i == 0 || own[-1].module != own->module)
            put_object(put_key(out, module_at(own->module)->name));
        put_fixed(put_key(out, own->field->name), own->value);
        if (i + 1 == knobs->count || own[1].module != own->module)
            put_object_end(out);
    }
    put_object_end(out);
}

static bool has_no_knobs(const void *value)
{
    return ((const OwnKnobs *)value)->count == 0;
}

const Codec own_knobs_codec = {
    "knobs by module",
    "{\"type\": [\"object\", \"null\"], \"additionalProperties\": {\"type\": \"object\", "
    "\"additionalProperties\": {\"type\": \"number\", \"minimum\": 0}}}",
    read_own_knobs,
    write_own_knobs,
    .is_empty = has_no_knobs,
    .free = vec_free,
    .mark = mark_nothing,
};

/* The input `tune` and the look `tuning` */

typedef struct {
    Sym module;
    PersonId person;
    json_t *values;
} Tune;

static const Field tune_fields[] = {
    {FIELD("module", Tune, module, KIND_TEXT), .flags = REQUIRED,
     .doc = "`core`, or a module's name."},
    {FIELD("person", Tune, person, KIND_PERSON),
     .doc = "Whose own knobs, instead of the world's settings."},
    {FIELD("values", Tune, values, KIND_JSON),
     .doc = "Settings by name. A null removes that override, and null for the whole removes all of "
            "the module's."},
};
const Type tune_type = {TYPE(Tune, tune_fields)};
const Type tuning_type = {
    .name = "Tuning", .size = sizeof(Tune), .count = 2, .fields = tune_fields};

void announce_retuning(World *world, PersonId person)
{
    EACH_MODULE (m)
        if (module_at(m)->retuning)
            module_at(m)->retuning(world, person);
}

void announce_retuned(World *world, PersonId person)
{
    EACH_MODULE (m)
        if (module_at(m)->retuned)
            module_at(m)->retuned(world, person);
}

/* The overrides as they would be after this `tune`, or NULL for none. */
static json_t *tuned_after(const World *world, const Tune *tune)
{
    const json_t *before = kernel_state(world)->tuned;
    json_t *tuned = before ? json_deep_copy(before) : json_object();
    json_t *own = json_object_at(tuned, tune->module->text), *value;
    const char *name;
    json_object_foreach (tune->values, name, value) {
        json_t *old = json_object_get(own, name), *copy = json_deep_copy(value);
        if (json_is_null(value))
            json_object_del(own, name);
        else if (!old || json_object_update_recursive(old, copy) != 0)
            json_object_set(own, name, copy);
        json_decref(copy);
    }
    if (json_is_null(tune->values) || !json_object_size(own))
        json_object_del(tuned, tune->module->text);
    json_t *sorted = json_object_size(tuned) ? json_sorted(tuned) : NULL;
    json_decref(tuned);
    return sorted;
}

/* Reads and validates a module's settings with the overrides `tuned`. Unless `keep` is set, it then
 * puts the old ones back. */
static bool try_settings(const World *world, int module, const json_t *tuned, bool keep,
                         Errors *errors)
{
    const Type *type = module_at(module)->settings;
    void *settings = world->modules[module].settings;
    void *old = memcpy(mem_new(type->size), settings, type->size);
    memset(settings, 0, type->size);
    size_t mistakes = errors->total;
    Reader reader = {.world = world, .errors = errors, .stored = true};
    if (settings_read(&reader, module, world->kernel->declared_settings[module], tuned, settings,
                      PATH_KEY(NULL, "values")))
        validate_modules(&reader);
    struct_free(type, keep ? old : settings);
    if (!keep)
        memcpy(settings, old, type->size);
    free(old);
    reader_free(&reader);
    return errors->total == mistakes;
}

bool tune_check(const World *world, const void *args, Errors *errors)
{
    const Tune *tune = args;
    const Path *at = PATH_KEY(NULL, "values");
    Reader reader = {.world = world, .errors = errors};
    int module = tunable_named(tune->module->text, PATH_KEY(NULL, "module"), errors);
    if (module < 0)
        return false;
    if (!tune->values)
        return refuse(errors, at, "is required; null removes the overrides");
    if (tune->person) {
        OwnKnobs scratch = {0};
        bool fine = edit_own_knobs(&reader, &scratch, module, tune->values, at);
        vec_free(&scratch);
        return fine;
    }
    if (!json_is_object(tune->values) && !json_is_null(tune->values))
        return refuse_type(&reader, tune->values, "an object or null", at);
    bool fine = true;
    const char *name;
    json_t *value;
    json_object_foreach (tune->values, name, value)
        fine &= setting_named(module, name, 0, PATH_KEY(at, name), errors) != NULL;
    json_t *tuned = tuned_after(world, tune);
    fine = fine && try_settings(world, module, tuned, false, errors);
    json_decref(tuned);
    return fine;
}

void tune_apply(World *world, void *args, Writer *result)
{
    (void)result;
    const Tune *tune = args;
    Errors none = {0};
    int module = tunable_named(tune->module->text, NULL, &none);
    announce_retuning(world, tune->person);
    if (tune->person) {
        Reader reader = {.world = world, .errors = &none};
        edit_own_knobs(&reader, &kernel_person(world, tune->person)->knobs, module, tune->values,
                       NULL);
    } else {
        json_t *tuned = tuned_after(world, tune);
        json_decref(kernel_state(world)->tuned);
        kernel_state(world)->tuned = tuned;
        try_settings(world, module, tuned, true, &none);
        rebuild_modules(world);
    }
    announce_retuned(world, tune->person);
}

bool tuning_check(const World *world, const void *args, Errors *errors)
{
    (void)world;
    return tunable_named(((const Tune *)args)->module->text, PATH_KEY(NULL, "module"), errors) >= 0;
}

void tuning_query(const World *world, const void *args, Writer *result)
{
    const Tune *tune = args;
    int module = tunable_named(tune->module->text, NULL, &(Errors){0});
    const Type *type = module_at(module)->settings;
    const char *settings = module_settings(world, module);
    put_object(result);
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        put_key(result, field->name);
        if (field->flags & KNOB)
            put_real(result, knob(world, tune->person, (const double *)(settings + field->offset)));
        else
            put_member(result, field, settings);
    }
    put_object_end(result);
}
