/* Loading declarations: those of a new world, of a snapshot, or of a `define`. Everything is named
 * first, so that anything may refer to anything; then read in place, with what it replaces set
 * aside; then checked as a whole. Only then is it kept, and otherwise it is all put back.
 * A `define` goes over no more of the world than its tables reach (TableReach). */
#include "core/kernel/rows.h"
#include <stdlib.h>
#include <string.h>

enum { SECTION_KEYS = 48 };

typedef struct {
    World *world;
    Reader reader;
    LoadMode mode;
    json_t *given;
    json_t *whole; /* The definitions as they will stand. */
    RowChanges rows;
    Arrivals arrivals;
    Path people_at, *person_at;
    void *old_settings[MODULE_COUNT], *old_declarations[MODULE_COUNT];
} Load;

static bool is_define(const Load *load)
{
    return load->mode == LOAD_TRY || load->mode == LOAD_DEFINE;
}

/* Whether this tree has been loaded before, and so is resolved. */
static bool is_repeat(const Load *load)
{
    const LoadMemo *memo = load->world->kernel->memo;
    return load->mode == LOAD_CREATE && memo && memo->before_seed.size;
}

typedef struct {
    Sym seed;
    Fixed start;
} Opening;

static const Field opening_fields[] = {
    {FIELD("seed", Opening, seed, KIND_TEXT), .initial = "\"kith\"", .flags = REQUIRED},
    {FIELD("start", Opening, start, KIND_FIXED), .initial = "0", NOT_NEGATIVE},
};

static void read_opening(Load *load)
{
    const json_t *seed = json_object_get(load->given, "seed");
    if (json_is_integer(seed))
        json_object_set_new(load->given, "seed",
                            json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(seed)));
    Opening opening = {0};
    for (const Field *field = opening_fields; field < opening_fields + COUNT_OF(opening_fields);
         field++) {
        const Path *at = PATH_KEY(NULL, field->name);
        if (is_define(load)) {
            if (json_object_get(load->given, field->name))
                refuse(load->reader.errors, at, "cannot change once the world exists");
            continue;
        }
        if (!json_object_get(load->given, field->name))
            json_object_set_new(load->given, field->name,
                                json_loads(field->initial, JSON_DECODE_ANY, NULL));
        read_member(&load->reader, field, json_object_get(load->given, field->name), &opening, at);
    }
    if (opening.seed)
        load->world->seed = opening.seed->hash;
    if (load->mode == LOAD_CREATE)
        load->world->now = opening.start;
}

static void name_people(Load *load)
{
    json_t *people = json_object_get(load->given, "people"), *def;
    Errors *errors = load->reader.errors;
    load->people_at = (Path){.key = "people"};
    if (people && !json_is_array(people))
        refuse_type(&load->reader, people, "a list", &load->people_at);
    if (!people_fit(json_array_size(people), NULL, errors))
        return;
    load->person_at = mem_new(json_array_size(people) * sizeof(Path));
    uint32_t count = (uint32_t)json_array_size(people);
    vec_reserve(&load->arrivals.list, count);
    vec_reserve(&load->world->names.roster, count + 1);
    vec_reserve(&load->world->living, count);
    size_t i;
    json_array_foreach (people, i, def) {
        const Path *at = &load->person_at[i];
        const json_t *id = json_object_get(def, "id");
        load->person_at[i] = (Path){&load->people_at, NULL, i};
        if (!json_is_object(def))
            refuse_type(&load->reader, def, "an object", at);
        else if (!id)
            refuse(errors, PATH_KEY(at, "id"), "is required");
        else if (!json_is_string(id))
            refuse_type(&load->reader, id, "a string", PATH_KEY(at, "id"));
        else
            arrivals_name(load->world, &load->arrivals, sym(load->world, json_string_value(id)), 0,
                          def, at, errors);
    }
}

/* Empties a struct that must not move, and returns a copy of what it held. */
static void *set_aside(const Type *type, void *value)
{
    if (!type)
        return NULL;
    void *old = memcpy(mem_new(type->size), value, type->size);
    memset(value, 0, type->size);
    return old;
}

static void close_aside(const Type *type, void *value, void *old, bool undo)
{
    if (!old)
        return;
    struct_free(type, undo ? value : old);
    if (undo)
        memcpy(value, old, type->size);
    free(old);
}

/* The keys of an object that are read elsewhere, as a type that reads nothing. */
typedef struct {
    Field fields[SECTION_KEYS];
    Type type;
} OtherKeys;

static bool read_nothing(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)reader, (void)field, (void)json, (void)value, (void)at;
    return true;
}

static void allow_key(OtherKeys *keys, const char *name)
{
    static const Codec nothing = {.read = read_nothing};
    keys->type.fields = keys->fields;
    keys->fields[keys->type.count++] = (Field){
        .name = name, .name_size = (uint32_t)strlen(name), .kind = KIND_CUSTOM, .codec = &nothing};
}

static size_t share_section(Load *load, int module, OtherKeys *keys, Share *shares)
{
    const Type *type = module_at(module)->declarations;
    for (const Table *const *table = module_at(module)->tables; table && *table; table++)
        allow_key(keys, (*table)->name);
    load->old_declarations[module] = set_aside(type, load->world->modules[module].declarations);
    if (type)
        *shares = (Share){type, load->world->modules[module].declarations};
    return type != NULL;
}

static void read_section(Load *load, int module)
{
    const char *name = module_at(module)->name;
    OtherKeys keys = {0};
    Share shares[2] = {{&keys.type, &keys}};
    size_t count = 1 + share_section(load, module, &keys, shares + 1);
    json_object_at(load->whole, name);
    json_t *section = section_of(load->whole, module);
    if (read_shared(&load->reader, shares, count, section, PATH_KEY(NULL, name)) &&
        !json_object_size(section))
        json_object_del(load->whole, name);
}

static void read_sections(Load *load)
{
    static const char *const own[] = {"seed",   "start", "config", "moduleConfig",
                                      "people", "data",  "include"};
    OtherKeys keys = {0};
    Share shares[MODULE_COUNT + 1] = {{&keys.type, &keys}};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(own); i++)
        allow_key(&keys, own[i]);
    if (json_object_get(load->whole, "include"))
        refuse(load->reader.errors, PATH_KEY(NULL, "include"),
               "works only in a file given on the command line");
    EACH_MODULE (m) {
        if (module_at(m)->bare) {
            count += share_section(load, m, &keys, shares + count);
        } else {
            allow_key(&keys, module_at(m)->name);
            read_section(load, m);
        }
    }
    read_shared(&load->reader, shares, count, load->whole, NULL);
}

static json_t *settings_holder(const Load *load, int module, const char **key)
{
    *key = module_at(module)->bare ? "config" : module_at(module)->name;
    return module_at(module)->bare ? load->whole : json_object_at(load->whole, "moduleConfig");
}

static void read_settings(Load *load)
{
    const Path *module_config = PATH_KEY(NULL, "moduleConfig");
    OtherKeys keys = {0};
    EACH_MODULE (m) {
        const Module *module = module_at(m);
        const char *key;
        json_t *holder = settings_holder(load, m, &key);
        if (!module->bare)
            allow_key(&keys, key);
        if (!holder || (module->bare && !module->settings))
            continue;
        if (module->settings)
            json_object_at(holder, key);
        json_t *declared = json_object_get(holder, key);
        void *settings = load->world->modules[m].settings;
        load->old_settings[m] = set_aside(module->settings, settings);
        if (declared)
            settings_read(&load->reader, m, declared, kernel_state(load->world)->tuned, settings,
                          PATH_KEY(module->bare ? NULL : module_config, key));
    }
    read_shared(&load->reader, &(Share){&keys.type, &keys}, 1,
                json_object_get(load->whole, "moduleConfig"), module_config);
}

void validate_modules(Reader *reader)
{
    EACH_MODULE (m)
        if (module_at(m)->validate)
            module_at(m)->validate(reader);
}

void rebuild_modules(World *world)
{
    world_spend(world, world->living.count);
    EACH_MODULE (m)
        if (module_at(m)->rebuild)
            module_at(m)->rebuild(world);
}

static void expand(Load *load)
{
    json_t *current = is_define(load) ? copy_for_merging(definitions_tree(load->world)) : NULL;
    EACH_MODULE (m)
        if (module_at(m)->expand && load->mode != LOAD_RESTORE && !is_repeat(load))
            module_at(m)->expand(load->given, current, load->reader.errors);
    if (current)
        world_merge(current, load->given);
    load->whole = current ? current : json_incref(load->given);
}

static bool read_all(Load *load)
{
    Reader *reader = &load->reader;
    size_t mistakes = reader->errors->total;
    expand(load);
    read_opening(load);
    rows_name(load->world, load->given, &load->rows, reader);
    name_people(load);
    read_sections(load);
    read_settings(load);
    rows_read(&load->rows, reader);
    arrivals_read(&load->arrivals, reader);
    /* Modules may rely on each definition being whole. */
    if (reader->errors->total == mistakes)
        validate_modules(reader);
    if (reader->errors->total == mistakes)
        arrivals_vet(&load->arrivals, reader);
    return reader->errors->total == mistakes;
}

static void store_definitions(const Load *load)
{
    Kernel *kernel = load->world->kernel;
    EACH_MODULE (m) {
        const char *key;
        json_t *holder = settings_holder(load, m, &key);
        json_decref(kernel->declared_settings[m]);
        kernel->declared_settings[m] = json_deep_copy(json_object_get(holder, key));
    }
    definitions_replace(load->world, load->whole, is_define(load));
}

static void remember_definitions(const Kernel *kernel)
{
    LoadMemo *memo = kernel->memo;
    JsonText all = {kernel->definitions.text.own.at, kernel->definitions.text.own.size};
    JsonText seed = json_text_get(all, "seed");
    size_t start = (size_t)(seed.at - all.at), end = start + seed.size;
    put_bytes(&memo->before_seed, all.at, start);
    put_bytes(&memo->after_seed, all.at + end, all.size - end);
    EACH_MODULE (m)
        memo->settings[m] = json_incref(kernel->declared_settings[m]);
}

static void recall_definitions(const Load *load)
{
    Kernel *kernel = load->world->kernel;
    const LoadMemo *memo = kernel->memo;
    Writer *text = &kernel->definitions.text.own;
    put_bytes(text, memo->before_seed.at, memo->before_seed.size);
    put_json(text, json_object_get(load->whole, "seed"));
    put_bytes(text, memo->after_seed.at, memo->after_seed.size);
    kernel->definitions.hash = text_hash(text->at, text->size);
    EACH_MODULE (m)
        kernel->declared_settings[m] = json_incref(memo->settings[m]);
}

void load_memo_free(LoadMemo *memo)
{
    writer_free(&memo->before_seed);
    writer_free(&memo->after_seed);
    EACH_MODULE (m)
        json_decref(memo->settings[m]);
    reader_free(&memo->reader);
    *memo = (LoadMemo){0};
}

/* Lends the memo's parsed defaults to this load, or takes them back. */
static void swap_defaults(Load *load)
{
    LoadMemo *memo = load->world->kernel->memo;
    if (!memo || load->mode != LOAD_CREATE)
        return;
    Reader held = load->reader;
    load->reader.initials = memo->reader.initials;
    load->reader.parsed = memo->reader.parsed;
    memo->reader = (Reader){.initials = held.initials, .parsed = held.parsed};
}

static void bring_into_play(Load *load)
{
    World *world = load->world;
    world->kernel->sweeping = true;
    if (load->mode == LOAD_CREATE)
        schedule_next_hour(world);
    rebuild_modules(world);
    arrivals_admit(world, &load->arrivals);
    EACH_MODULE (m)
        if (module_at(m)->declared)
            module_at(m)->declared(world, section_of(load->given, m));
    arrivals_settle(world, &load->arrivals);
    world->kernel->sweeping = false;
}

static TableReach reach_of_rows(const World *world, const Rows *rows, const json_t *given)
{
    TableReach reach = rows->table->reach;
    Writer scratch = {0};
    for (size_t i = 0; rows->table->reach_only_if_new && i < json_array_size(given); i++) {
        const char *key = row_key(rows->table, json_array_get(given, i), &scratch);
        reach = key && index_find(&rows->by_id, sym(world, key)) ? REACH_WORLD : reach;
    }
    writer_free(&scratch);
    return reach;
}

TableReach declarations_reach(const World *world, const json_t *given)
{
    /* Counts the keys that are tables, at the top and in each module's section. */
    size_t top = 0, within[MODULE_COUNT] = {0};
    TableReach widest = REACH_ROWS;
    EACH (ModuleRows *const, owned, world->kernel->tables) {
        int m = (*owned)->module;
        const json_t *rows = json_object_get(section_of(given, m), (*owned)->rows.table->name);
        if (!rows)
            continue;
        ++*(module_at(m)->bare ? &top : &within[m]);
        TableReach reach = reach_of_rows(world, &(*owned)->rows, rows);
        widest = reach < widest ? reach : widest;
    }
    EACH_MODULE (m)
        top += within[m] && within[m] == json_object_size(section_of(given, m));
    return top && top == json_object_size(given) ? widest : REACH_WORLD;
}

static bool has_share_in_fresh_rows(const World *world, int module)
{
    EACH (ModuleRows *const, table, world->kernel->tables)
        if ((*table)->rows.fresh.count &&
            ((*table)->module == module || (*table)->rows.extension[module]))
            return true;
    return false;
}

/* A `define` that does not reach the whole world. It runs `declared` only for the modules that own
 * or extend its tables. */
static bool load_rows(World *world, json_t *given, TableReach reach, LoadMode mode, Errors *errors)
{
    Reader reader = {world, errors, .resolve = true, .shares = true};
    RowChanges changes = {0};
    size_t mistakes = errors->total;
    rows_name(world, given, &changes, &reader);
    rows_read(&changes, &reader);
    bool whole = errors->total == mistakes;
    EACH_MODULE (m)
        if (whole && reach == REACH_CONTENT && !module_at(m)->heavy && module_at(m)->validate)
            module_at(m)->validate(&reader);
    bool sound = errors->total == mistakes, keep = sound && mode == LOAD_DEFINE;
    if (keep) {
        EACH (const RowChange, change, changes)
            definitions_note(world, change->table, change->def, change->json);
        world->kernel->sweeping = true;
        EACH_MODULE (m)
            if (reach == REACH_CONTENT && !module_at(m)->heavy && module_at(m)->rebuild)
                module_at(m)->rebuild(world);
        EACH_MODULE (m)
            if (module_at(m)->declared && has_share_in_fresh_rows(world, m))
                module_at(m)->declared(world, section_of(given, m));
        world->kernel->sweeping = false;
    }
    rows_close(&changes, !keep);
    reader_free(&reader);
    return sound;
}

bool load_declarations(World *world, json_t *given, LoadMode mode, Errors *errors)
{
    Load load = {world,
                 {world, errors, .resolve = true, .stored = mode == LOAD_RESTORE, .shares = true},
                 mode,
                 given};
    if (!json_is_object(given))
        return refuse_type(&load.reader, given, "an object", NULL);
    TableReach reach = is_define(&load) ? declarations_reach(world, given) : REACH_WORLD;
    if (reach != REACH_WORLD)
        return load_rows(world, given, reach, mode, errors);
    swap_defaults(&load);
    arrivals_open(world, &load.arrivals);
    bool sound = read_all(&load), undo = !sound || mode == LOAD_TRY;
    if (!undo && is_repeat(&load)) {
        recall_definitions(&load);
    } else if (!undo) {
        store_definitions(&load);
        if (mode == LOAD_CREATE && world->kernel->memo)
            remember_definitions(world->kernel);
    }
    if (!undo && mode != LOAD_RESTORE)
        bring_into_play(&load);

    arrivals_close(world, &load.arrivals, undo);
    rows_close(&load.rows, undo);
    EACH_MODULE (m) {
        close_aside(module_at(m)->settings, world->modules[m].settings, load.old_settings[m], undo);
        close_aside(module_at(m)->declarations, world->modules[m].declarations,
                    load.old_declarations[m], undo);
    }
    free(load.person_at);
    json_decref(load.whole);
    swap_defaults(&load);
    reader_free(&load.reader);
    return sound;
}

bool world_declare(World *world, json_t *declarations)
{
    Errors errors = {0};
    bool sound = load_declarations(world, declarations, LOAD_DEFINE, &errors);
    errors_free(&errors);
    return sound;
}
