/* The kernel's own state, methods and events, in the same tables as any module's. */
#include "core/kernel/internal.h"

static const Field draws_fields[] = {
    {FIELD("definition", Draws, definition, KIND_TEXT)},
    {FIELD("count", Draws, count, KIND_LONG)},
};
static const Type draws_type = {TYPE(Draws, draws_fields)};

static const Field state_fields[] = {
    {FIELD("inputs", KernelState, inputs, KIND_LONG), COUNTER,
     .doc = "How many inputs were applied."},
    {FIELD("events", KernelState, events, KIND_LONG), COUNTER,
     .doc = "How many events were emitted."},
    {FIELD("digest", KernelState, digest, KIND_HEX), .doc = "A running hash of them all."},
    {FIELD("queued", KernelState, queued, KIND_LONG), COUNTER,
     .doc = "How many items were ever queued."},
    {FIELD("queue", KernelState, queue, KIND_LIST),
     .item = ITEM(Due, KIND_STRUCT, .type = &due_type), .doc = "What is due, as a binary heap."},
    {FIELD("draws", KernelState, draws, KIND_MAP), .type = &draws_type, .flags = SPARSE,
     .doc = "Streams opened with no person, by definition."},
    {FIELD("chains", KernelState, chains, KIND_LIST),
     .item = ITEM(Chain, KIND_STRUCT, .type = &chain_type), .flags = SPARSE,
     .doc = "The chains of causes of one game minute."},
    {FIELD("chainMinute", KernelState, chain_minute, KIND_LONG), .flags = SPARSE,
     .doc = "Which minute."},
    {FIELD("tuned", KernelState, tuned, KIND_JSON), .flags = SPARSE,
     .doc = "The overrides that `tune` has set."},
};
static const Type state_type = {TYPE(KernelState, state_fields)};

static const Field person_fields[] = {
    {FIELD("draws", KernelPerson, draws, KIND_LONG), .doc = "Streams opened."},
    {FIELD("tune", KernelPerson, knobs, KIND_CUSTOM), .codec = &own_knobs_codec, .flags = SPARSE,
     .doc = "Their own knobs."},
};
static const Type person_type = {TYPE(KernelPerson, person_fields)};

static const Field person_def_fields[] = {
    {FIELD("id", KernelPersonDef, key, KIND_ID), .flags = REQUIRED,
     .doc = "What inputs and events call them."},
    {FIELD("name", KernelPersonDef, name, KIND_TEXT),
     .doc = "What people call them. Their id, if not given."},
    {FIELD("short", KernelPersonDef, short_name, KIND_TEXT), .flags = SPARSE,
     .doc = "The name used in speech. The first word of `name`, if not given."},
    {FIELD("tune", KernelPersonDef, knobs, KIND_CUSTOM), .codec = &own_knobs_codec,
     .doc = "Their own knobs, by module. Each multiplies the world's."},
};
static const Type person_def_type = {TYPE(KernelPersonDef, person_def_fields)};

static void admit(World *world, const Newcomer *newcomer)
{
    KernelPersonDef *def = newcomer->parts[MODULE_KERNEL];
    if (def->name)
        person_rename(world, newcomer->id, def->name);
    if (newcomer_gives(newcomer, "short"))
        world->names.roster.at[newcomer->id].short_name = def->short_name;
    if (newcomer_gives(newcomer, "tune")) {
        OwnKnobs *knobs = &kernel_person(world, newcomer->id)->knobs, old = *knobs;
        *knobs = def->knobs;
        def->knobs = old;
    }
}

static bool define_check(const World *world, const void *args, Errors *errors)
{
    json_t *given = *(json_t *const *)args;
    if (!given)
        return refuse(errors, NULL, "must be an object of declarations");
    return load_declarations((World *)world, given, LOAD_TRY, errors);
}

static void define_apply(World *world, void *args, Writer *result)
{
    (void)result;
    json_t *given = *(json_t **)args;
    bool local = declarations_reach(world, given) != REACH_WORLD;
    if (!local)
        announce_retuning(world, NOBODY);
    load_declarations(world, given, LOAD_DEFINE, &(Errors){0});
    if (!local)
        announce_retuned(world, NOBODY);
    else if (kernel_callbacks(world)->stir) /* A condition that someone waits on may read a row. */
        EACH (const PersonId, person, world->living)
            person_stir(world, *person);
}

typedef struct {
    Sym id;
    json_t *def;
} Adding;

static const Field adding_fields[] = {
    {FIELD("id", Adding, id, KIND_ID), .flags = REQUIRED, .doc = "Their id."},
    {FIELD("def", Adding, def, KIND_JSON), .initial = "{}",
     .doc = "Their definition, as in a world file's `people`."},
};
static const Type adding_type = {TYPE(Adding, adding_fields)};

static bool person_input_check(const World *world, const void *args, Errors *errors)
{
    const Adding *adding = args;
    PersonId known = person_find(world, adding->id);
    if (known)
        return person_lives(world, known) ||
               refuse(errors, PATH_KEY(NULL, "id"), "\"%s\" is gone for good", adding->id->text);
    return person_check(world, adding->id, adding->def, PATH_KEY(NULL, "def"), errors);
}

static void person_input_apply(World *world, void *args, Writer *result)
{
    const Adding *adding = args;
    if (!person_find(world, adding->id))
        person_add(world, adding->id, 0, adding->def, &(Errors){0});
    put_person_row(world, person_find(world, adding->id), result);
}

typedef struct {
    PersonId person;
    Sym why;
} Naming;

static const Field remove_fields[] = {
    {FIELD("id", Naming, person, KIND_PERSON), .flags = REQUIRED, .doc = "Who."},
    {FIELD("why", Naming, why, KIND_TEXT), .initial = "\"left\"", .flags = REQUIRED,
     .doc = "The reason."},
};
static const Type remove_type = {TYPE(Naming, remove_fields)};

static void remove_apply(World *world, void *args, Writer *result)
{
    (void)result;
    const Naming *naming = args;
    person_remove(world, naming->person, naming->why);
}

static const Field get_fields[] = {
    {FIELD("id", Naming, person, KIND_PERSON), .flags = REQUIRED | GONE_TOO, .doc = "Who."},
};
static const Type get_type = {TYPE(Naming, get_fields)};

static void get_query(const World *world, const void *args, Writer *result)
{
    put_person_row(world, ((const Naming *)args)->person, result);
}

static void hash_query(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_hex(result, world_hash(world).whole);
}

static void census_query(const World *world, const void *args, Writer *result)
{
    (void)args;
    world_write_census(world, result);
}

static void declared_query(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_object(result);
    EACH (ModuleRows *const, table, world->kernel->tables) {
        const Module *module = module_at((*table)->module);
        const char *name = (*table)->rows.table->name;
        put_int(put_sym_key(result, module->bare ? sym(world, name)
                                                 : sym_format(world, "%s.%s", module->name, name)),
                (*table)->rows.all.count);
    }
    put_object_end(result);
}

static const Method methods[] = {
    {"define", "Adds any declarations of a world file, or replaces those with the same id.",
     &world_file_type, .check = define_check, .apply = define_apply},
    {"tune", "Overrides a module's settings, or sets one person's own knobs.", &tune_type,
     .check = tune_check, .apply = tune_apply},
    {"person",
     "Adds someone, who decides at once what to do. For an id that exists, it changes nothing.",
     &adding_type, "The person, as `get` gives them.", .shape = SHAPE("PersonRow"),
     .check = person_input_check, .apply = person_input_apply},
    {"remove", "Takes someone out for good, with no grief or inheritance.", &remove_type,
     .apply = remove_apply},
    {"get", "A person's state.", &get_type, "Their row of the state, with their `id`.",
     .shape = SHAPE("PersonRow"), .query = get_query, .access = {TO_VIEWERS}},
    {"hash", "The hash of the state, the definitions, and every input and event so far.", NULL,
     "Sixteen hex digits.", .shape = SHAPE("string"), .query = hash_query, .access = {TO_VIEWERS}},
    {"census", "A few figures of the whole world, to plot.", NULL,
     "`people`, the count of the active, and each module's gauges by name.",
     .shape = SHAPE("{'people': 'integer', '*': 'number'}"), .query = census_query,
     .access = {TO_VIEWERS}},
    {"declared", "How many definitions of each kind the world has.", NULL,
     "Counts, by keys such as `places` and `bree.kinds`.", .shape = SHAPE("{'*': 'integer'}"),
     .query = declared_query, .access = {TO_ALL}},
    {"tuning", "A module's settings in force.", &tuning_type,
     "The settings by name. With a person, the knobs are multiplied by their own.",
     .shape = SHAPE("object"), .check = tuning_check, .query = tuning_query,
     .access = {TO_VIEWERS}},
    {0},
};

const Module kernel_module = {
    .name = "kernel",
    .doc = "Time, people, definitions and tuning: what every module stands on.",
    .bare = true,
    .person_def = &person_def_type,
    .state = &state_type,
    .person_state = &person_type,
    .callbacks_size = sizeof(KernelCallbacks),
    .methods = methods,
    .events =
        (const EventType *const[]){&joined_event, &gone_event, &day_event, &runaway_event, NULL},
    .timers = (const Timer *const[]){&hour_timer, NULL},
    .validate_state = validate_queue,
    .admit = admit,
};
