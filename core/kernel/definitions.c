/* The world's definitions as JSON, without the people: what a snapshot stores and the hash covers.
 * Writing them costs as much as they are long. So a `define` only notes what it changed, and the
 * text is written when it is next asked for. */
#include "core/kernel/internal.h"

/* Merges the rows that were noted into the tree. */
static void merge_noted(Kernel *kernel)
{
    json_t *file = json_object();
    EACH (ModuleRows *const, table, kernel->tables) {
        if (!(*table)->noted)
            continue;
        const Module *module = module_at((*table)->module);
        json_t *rows = json_array(), *row;
        const char *id;
        json_object_foreach ((*table)->noted, id, row)
            json_array_append(rows, row);
        json_object_set_new(module->bare ? file : json_object_at(file, module->name),
                            (*table)->rows.table->name, rows);
        json_decref((*table)->noted);
        (*table)->noted = NULL;
    }
    world_merge(kernel->definitions.tree, file);
    json_decref(file);
}

const json_t *definitions_tree(const World *world)
{
    Definitions *stored = &world->kernel->definitions;
    if (!stored->tree) {
        Writer text = {0};
        put_sharing_text(&text, &stored->text);
        stored->tree = json_loadb(text.at, text.size, 0, NULL);
        writer_free(&text);
    }
    merge_noted(world->kernel);
    return stored->tree;
}

static void write_text(Definitions *stored, const json_t *tree)
{
    Writer *text = &stored->text.own;
    writer_clear(text);
    vec_free(&stored->text.borrowed);
    put_canonical(text, tree);
    stored->hash = text_hash(text->at, text->size);
    stored->stale = false;
}

const Definitions *definitions_written(const World *world)
{
    Definitions *stored = &world->kernel->definitions;
    if (stored->stale) {
        write_text(stored, definitions_tree(world));
        world_spend(world, (int64_t)stored->text.own.size / 128);
    }
    return stored;
}

void definitions_replace(World *world, const json_t *file, bool keep_tree)
{
    Definitions *stored = &world->kernel->definitions;
    json_decref(stored->tree);
    /* Noted rows are merged into it later, which must not change the arguments of this `define`. */
    stored->tree = copy_for_merging(file);
    json_object_del(stored->tree, "people");
    stored->stale = true;
    if (keep_tree)
        return;
    write_text(stored, stored->tree);
    if (world->kernel->content)
        sharing_text_borrow(&stored->text, world->kernel->content);
    json_decref(stored->tree);
    stored->tree = NULL;
}

void definitions_note(World *world, ModuleRows *table, Sym id, json_t *row)
{
    if (!table->noted)
        table->noted = json_object();
    json_object_set(table->noted, id->text, row);
    world->kernel->definitions.stale = true;
}
