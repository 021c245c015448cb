/* The world's definitions as JSON, without the people: what a snapshot stores and the hash covers.
 * Writing them costs as much as they are long. So a `define` only notes what it changed, and the
 * text is written when it is next asked for. The parsed tree takes ten times the text's memory, so
 * new rows, such as a couple's household, are spliced into the text without one. */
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

static void hash_text(Definitions *stored)
{
    stored->hash = text_hash(stored->text.own.at, stored->text.own.size);
    stored->stale = false;
}

static void write_text(Definitions *stored, const json_t *tree)
{
    writer_clear(&stored->text.own);
    vec_free(&stored->text.borrowed);
    put_canonical(&stored->text.own, tree);
    hash_text(stored);
}

/* The whole text, with nothing borrowed, so that it can be edited. */
static Writer *own_text(Definitions *stored)
{
    if (stored->text.borrowed.count) {
        Writer whole = {0};
        put_sharing_text(&whole, &stored->text);
        sharing_text_free(&stored->text);
        stored->text = (SharingText){.own = whole};
    }
    return &stored->text.own;
}

/* Adds a table's noted rows, all new, to the end of its list. False if the text lists none. */
static bool splice_noted(Writer *text, ModuleRows *table)
{
    const Module *module = module_at(table->module);
    JsonText all = {text->at, text->size};
    JsonText section = module->bare ? all : json_text_get(all, module->name);
    JsonText list = section.at ? json_text_get(section, table->rows.table->name) : section;
    if (!list.at || list.size <= strlen("[]") || *list.at != '[')
        return false;
    size_t end = (size_t)(list.at - text->at) + list.size - 1;
    Writer rows = {.comma = true};
    const char *id;
    json_t *row;
    json_object_foreach (table->noted, id, row)
        put_canonical(&rows, row);
    const char *added = writer_text(&rows);
    put_bytes(text, added, rows.size); /* Only to make room. */
    memmove(text->at + end + rows.size, text->at + end, all.size - end);
    memcpy(text->at + end, added, rows.size);
    writer_free(&rows);
    json_decref(table->noted);
    table->noted = NULL;
    return true;
}

/* False if some of the noted rows need the tree. */
static bool splice_all_noted(Kernel *kernel)
{
    if (kernel->definitions.tree || kernel->definitions.replaced)
        return false;
    EACH (ModuleRows *const, table, kernel->tables)
        if ((*table)->noted && !splice_noted(own_text(&kernel->definitions), *table))
            return false;
    return true;
}

const Definitions *definitions_written(const World *world)
{
    Definitions *stored = &world->kernel->definitions;
    if (stored->stale) {
        if (splice_all_noted(world->kernel))
            hash_text(stored);
        else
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

void definitions_note(World *world, ModuleRows *table, const Def *def, json_t *row)
{
    if (!table->noted)
        table->noted = json_object();
    json_object_set(table->noted, def->id->text, row);
    world->kernel->definitions.replaced |= !def->added;
    world->kernel->definitions.stale = true;
}
