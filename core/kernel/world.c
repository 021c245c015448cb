/* Making and freeing a world. */
#include "core/kernel/internal.h"
#include <stdlib.h>

static void *new_of(const Type *type)
{
    return mem_new(type ? type->size : 0);
}

static void free_of(const Type *type, void *value)
{
    if (type)
        struct_free(type, value);
    free(value);
}

static void open_table(World *world, int module, const Table *table)
{
    ModuleRows *owned = mem_new(sizeof *owned);
    *owned = (ModuleRows){.rows = {.table = table, .size = aligned(table->type->size)},
                          .module = module};
    EACH_MODULE (m) {
        for (const Extension *more = module_at(m)->extensions; more && more->table; more++) {
            if (more->table == table) {
                owned->rows.extension[m] = owned->rows.size;
                owned->rows.size += aligned(more->type->size);
            }
        }
    }
    vec_push(&world->kernel->tables, owned);
    index_link(&world->names.tables, table, owned);
}

static void gather_listeners(Kernel *kernel, const Hook *hook)
{
    if (index_find(&kernel->first_listener, hook))
        return;
    index_put(&kernel->first_listener, (uintptr_t)hook, kernel->listeners.count + 1);
    EACH_MODULE (m)
        for (const Listener *row = module_at(m)->listeners; row && row->hook; row++)
            if (row->hook == hook)
                vec_push(&kernel->listeners, row);
    vec_push(&kernel->listeners, NULL);
}

World *world_new(const SharedContent *content, Sink sink)
{
    World *world = mem_new(sizeof *world);
    Kernel *kernel = world->kernel = mem_new(sizeof *kernel);
    kernel->sink = sink;
    kernel->content = content;
    if (content)
        symbols_share(&kernel->symbols, content_symbols(content));
    kernel->packer.names = &world->names;
    world->names.symbols = &kernel->symbols;
    roster_add(world, (Identity){.gone = true});
    EACH_MODULE (m) {
        const Module *module = module_at(m);
        uint32_t *size = module->rare ? &kernel->rare_size : &kernel->person_size;
        world->modules[m] = (struct ModuleSlot){new_of(module->state), new_of(module->settings),
                                                new_of(module->declarations),
                                                mem_new(module->callbacks_size), *size};
        *size += module->person_state ? aligned(module->person_state->size) : 0;
        kernel->person_def_size += module->person_def ? aligned(module->person_def->size) : 0;
        for (const Table *const *table = module->tables; table && *table; table++)
            open_table(world, m, *table);
        for (const Listener *row = module->listeners; row && row->hook; row++)
            gather_listeners(kernel, row->hook);
    }
    EACH_MODULE (m)
        if (module_at(m)->open)
            module_at(m)->open(world);
    kernel->opening_symbols = kernel->symbols.all.count;
    return world;
}

static World *load(World *world, json_t *definition, LoadMemo *memo, const JsonText *people,
                   Errors *errors)
{
    world->kernel->memo = memo;
    world->kernel->unparsed_people = people;
    if (!load_declarations(world, definition, LOAD_CREATE, errors)) {
        world_free(world);
        return NULL;
    }
    world->kernel->memo = NULL;
    step_end(world);
    return world;
}

World *world_load(json_t *definition, LoadMemo *memo, Sink sink, Errors *errors)
{
    return load(world_new(NULL, sink), definition, memo, NULL, errors);
}

World *world_create_in_pieces(json_t *outline, const JsonText *people, const SharedContent *content,
                              Sink sink, Errors *errors)
{
    World *world = load(world_new(content, sink), outline, NULL, people, errors);
    if (world)
        world_advance(world, world->now, 0);
    return world;
}

World *world_create(json_t *definition, Sink sink, Errors *errors)
{
    return world_create_in_pieces(definition, NULL, NULL, sink, errors);
}

void world_set_sink(World *world, Sink sink)
{
    world->kernel->sink = sink;
}

static void close_table(ModuleRows *owned)
{
    EACH (Def *, def, owned->rows.all) {
        row_clear(&owned->rows, *def);
        free(*def);
    }
    vec_free(&owned->rows.all);
    index_free(&owned->rows.by_id);
    json_decref(owned->noted);
    free(owned);
}

static void kernel_free(Kernel *kernel)
{
    EACH (ModuleRows *, owned, kernel->tables)
        close_table(*owned);
    EACH_MODULE (m)
        json_decref(kernel->declared_settings[m]);
    vec_free(&kernel->tables);
    vec_free(&kernel->listeners);
    vec_free(&kernel->new_chain.definitions);
    vec_free(&kernel->departed);
    vec_free(&kernel->drawn);
    index_free(&kernel->first_listener);

    sharing_text_free(&kernel->definitions.text);
    json_decref(kernel->definitions.tree);
    packer_free(&kernel->packer);
    EACH (EventPlan *, plan, kernel->event_plans) {
        pack_plan_free((*plan)->data);
        free(*plan);
    }
    vec_free(&kernel->event_plans);
    index_free(&kernel->plan_of_event);
    free(kernel);
}

Symbols world_free_but_text(World *world)
{
    for (int m = MODULE_COUNT - 1; m >= 0; m--)
        if (module_at(m)->close)
            module_at(m)->close(world);
    for (PersonId person = 1; person < world->names.roster.count; person++)
        person_parts_free(world, person);
    EACH_MODULE (m) {
        free_of(module_at(m)->state, world->modules[m].state);
        free_of(module_at(m)->settings, world->modules[m].settings);
        free_of(module_at(m)->declarations, world->modules[m].declarations);
        free(world->modules[m].callbacks);
    }
    Symbols symbols = world->kernel->symbols;
    kernel_free(world->kernel);
    vec_free(&world->living);
    vec_free(&world->parts);
    vec_free(&world->rare_parts);
    vec_free(&world->names.roster);
    vec_free(&world->names.lives);
    index_free(&world->names.people);
    index_free(&world->names.tables);
    free(world);
    return symbols;
}

void world_free(World *world)
{
    if (!world)
        return;
    Symbols symbols = world_free_but_text(world);
    symbols_free(&symbols);
}

Reading reading_begin(const World *world)
{
    Reading before = {world->kernel->symbols.all.count, world->kernel->peeking};
    world->kernel->peeking = true;
    return before;
}

void reading_end(const World *world, Reading reading)
{
    symbols_rewind(&world->kernel->symbols, reading.symbols);
    world->kernel->peeking = reading.peeking;
}

Fixed world_now(const World *world)
{
    return world->now;
}

int64_t world_input_count(const World *world)
{
    return kernel_state(world)->inputs;
}

int64_t world_event_count(const World *world)
{
    return kernel_state(world)->events;
}

uint32_t world_population(const World *world)
{
    return kernel_callbacks(world)->population(world);
}

bool luck_peek(const World *world, bool peeking)
{
    bool before = world->kernel->peeking;
    world->kernel->peeking = peeking;
    return before;
}

Stream person_stream(const World *world, PersonId person)
{
    const Identity *who = identity(world, person);
    if (!person_has_state(world, person))
        return stream_open(who->luck, (uint64_t)world->now);
    KernelPerson *own = kernel_person(world, person);
    Stream stream = stream_open(who->luck, (uint64_t)own->draws);
    own->draws += !world->kernel->peeking;
    return stream;
}

Stream definition_stream(const World *world, Sym definition)
{
    KernelState *state = kernel_state(world);
    const Draws *draws = find_by_sym(&state->draws, definition);
    Stream stream = keyed_stream(world, ~definition->hash, draws ? (uint64_t)draws->count : 0);
    if (!world->kernel->peeking)
        ((Draws *)put_by_sym(&state->draws, definition))->count++;
    return stream;
}
