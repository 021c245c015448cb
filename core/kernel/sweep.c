/* Letting go of interned text that nothing refers to any more, such as the kind of a note or the
 * key of a fact that has been unset. A sweep changes no result: nothing depends on a symbol's
 * address, and text that comes again is interned again. */
#include "core/kernel/internal.h"

/* A sweep visits the whole world, so it waits until the new text is in proportion to that. */
enum { LEAST_NEW_BYTES = 1 << 20, NEW_BYTES_A_PERSON = 2048 };

static void mark_row(const Marker *marker, const Rows *rows, const Def *row)
{
    struct_mark(marker, rows->table->type, row);
    EACH_MODULE (m)
        for (const Extension *more = module_at(m)->extensions; more && more->table; more++)
            if (more->table == rows->table)
                struct_mark(marker, more->type, def_extension(row, m));
}

static void mark_world(const Marker *marker, const World *world)
{
    vec_mark(marker, &world->names.roster);
    vec_mark(marker, &world->kernel->new_chain.definitions);
    EACH (ModuleRows *const, table, world->kernel->tables)
        EACH (Def *const, row, (*table)->rows.all)
            mark_row(marker, &(*table)->rows, *row);
    EACH_MODULE (m) {
        const Module *module = module_at(m);
        struct_mark(marker, module->settings, module_settings(world, m));
        struct_mark(marker, module->declarations, module_declarations(world, m));
        struct_mark(marker, module->state, module_state(world, m));
        EACH (const PersonId, person, world->living)
            if (person_part(world, *person, m))
                struct_mark(marker, module->person_state, person_part(world, *person, m));
    }
}

void sweep_text(World *world)
{
    Kernel *kernel = world->kernel;
    world_spend(world, kernel->symbols.all.count / 8 + 20 * (int64_t)world->living.count);
    Marker marker = symbols_unmark(&kernel->symbols, kernel->opening_symbols);
    /* Rebuilding drops the caches' stale text, and marks the text that they intern. */
    EACH_MODULE (m)
        if (module_at(m)->forget_text)
            module_at(m)->forget_text(world);
    rebuild_modules(world);
    mark_world(&marker, world);
    symbols_sweep(&kernel->symbols, &marker);
    kernel->swept_bytes = kernel->symbols.bytes;
}

void sweep_text_if_due(World *world)
{
    const Kernel *kernel = world->kernel;
    uint64_t allowance = LEAST_NEW_BYTES + kernel->swept_bytes + kernel->definitions.text.own.size +
                         (uint64_t)NEW_BYTES_A_PERSON * world->living.count;
    if (kernel->symbols.bytes > kernel->swept_bytes + allowance)
        sweep_text(world);
}
