#include "core/kernel/rows.h"
#include <stdlib.h>
#include <string.h>

/* The structs that make up a row: its table's, then each extension. */
static size_t shares_of(const Rows *rows, Def *def, Share *shares)
{
    size_t count = 0;
    shares[count++] = (Share){rows->table->type, def};
    EACH_MODULE (m)
        for (const Extension *more = module_at(m)->extensions; more && more->table; more++)
            if (more->table == rows->table)
                shares[count++] = (Share){more->type, (char *)def + rows->extension[m]};
    return count;
}

void row_clear(const Rows *rows, Def *def)
{
    Share shares[MODULE_COUNT + 1];
    for (size_t i = shares_of(rows, def, shares); i-- > 0;)
        struct_free(shares[i].type, shares[i].value);
}

/* Where a table, and a row of it, stand in a world file. */
typedef struct {
    Path section, table, row;
} RowPath;

static const Path *table_path(RowPath *path, const ModuleRows *table)
{
    const Module *module = module_at(table->module);
    path->section = (Path){.key = module->name};
    path->table = (Path){module->bare ? NULL : &path->section, table->rows.table->name};
    return &path->table;
}

static const Path *row_path(RowPath *path, const ModuleRows *table, const Def *def)
{
    path->row = (Path){table_path(path, table), table->rows.table->keyed ? def->id->text : NULL,
                       index_get(&table->positions, (uintptr_t)def) - 1};
    return &path->row;
}

static void name_row(ModuleRows *table, Sym id, json_t *json, size_t position, RowChanges *changes)
{
    Rows *rows = &table->rows;
    RowChange change = {table, index_find(&rows->by_id, id), NULL, json};
    uint32_t index = change.def ? change.def->index : rows->all.count;
    if (change.def) {
        change.before = memcpy(mem_new(rows->size), change.def, rows->size);
        memset(change.def, 0, rows->size);
    } else {
        change.def = mem_new(rows->size);
        vec_push(&rows->all, change.def);
        index_link(&rows->by_id, id, change.def);
    }
    *change.def = (Def){id, index, .fresh = true, .added = !change.before, .rows = rows};
    index_put(&table->positions, (uintptr_t)change.def, position + 1);
    vec_push(&rows->fresh, change.def);
    vec_push(changes, change);
}

static bool read_row(const Rows *rows, Def *def, json_t *json, Reader *reader, const Path *at)
{
    if (rows->table->keyed)
        return read_entry_value(reader, rows->table->type, json, def, at);
    if (rows->table->type->tuple && !json_is_object(json))
        return read_struct(reader, rows->table->type, json, def, at);
    Share shares[MODULE_COUNT + 1];
    return read_shared(reader, shares, shares_of(rows, def, shares), json, at);
}

/* A row without a key is read into a scratch one, for its mistakes. */
static void refuse_row(const Rows *rows, json_t *json, Reader *reader, const Path *at)
{
    Def *scratch = mem_new(rows->size);
    *scratch = (Def){.id = sym(reader->world, ""), .rows = rows};
    if (read_row(rows, scratch, json, reader, at))
        refuse(reader->errors, at, "is not a well-formed %s", rows->table->noun);
    row_clear(rows, scratch);
    free(scratch);
}

static void name_keyed_rows(ModuleRows *table, json_t *object, RowChanges *changes, Reader *reader,
                            const Path *at)
{
    if (!json_is_object(object))
        refuse_type(reader, object, "an object", at);
    JsonMembers members = json_members_sorted(object);
    EACH (const JsonMember, member, members) {
        if (is_id(member->key, strlen(member->key)))
            name_row(table, sym(reader->world, member->key), member->value, 0, changes);
        else
            refuse(reader->errors, PATH_KEY(at, member->key), "is not a well-formed id");
    }
    vec_free(&members);
}

static void name_listed_rows(ModuleRows *table, json_t *list, RowChanges *changes, Reader *reader,
                             const Path *at)
{
    const Table *kind = table->rows.table;
    if (!json_is_array(list))
        refuse_type(reader, list, "a list", at);
    Writer scratch = {0};
    size_t i;
    json_t *row;
    json_array_foreach (list, i, row) {
        const char *key = row_key(kind, row, &scratch);
        Sym id = key ? sym(reader->world, key) : NULL;
        const Def *known = index_find(&table->rows.by_id, id);
        if (known && known->fresh)
            refuse(reader->errors, PATH_INDEX(at, i), "%s \"%s\" is declared twice", kind->noun,
                   key);
        else if (id)
            name_row(table, id, row, i, changes);
        else
            vec_push(changes, (RowChange){.table = table, .json = row, .position = i});
    }
    writer_free(&scratch);
}

void rows_name(World *world, json_t *file, RowChanges *changes, Reader *reader)
{
    EACH (ModuleRows *const, table, world->kernel->tables) {
        json_t *json =
            json_object_get(section_of(file, (*table)->module), (*table)->rows.table->name);
        RowPath path;
        if (json)
            ((*table)->rows.table->keyed ? name_keyed_rows : name_listed_rows)(
                *table, json, changes, reader, table_path(&path, *table));
    }
}

void rows_read(const RowChanges *changes, Reader *reader)
{
    EACH (const RowChange, change, *changes) {
        const Rows *rows = &change->table->rows;
        RowPath path;
        if (change->def)
            read_row(rows, change->def, change->json, reader,
                     row_path(&path, change->table, change->def));
        else
            refuse_row(rows, change->json, reader,
                       PATH_INDEX(table_path(&path, change->table), change->position));
    }
}

static void undo_change(const RowChange *change)
{
    Rows *rows = &change->table->rows;
    if (!change->before)
        index_remove(&rows->by_id, (uintptr_t)change->def->id);
    row_clear(rows, change->def);
    if (change->before) {
        memcpy(change->def, change->before, rows->size);
    } else {
        rows->all.count--;
        free(change->def);
    }
}

static void keep_change(const RowChange *change)
{
    change->def->fresh = change->def->added = false;
    if (change->before)
        row_clear(&change->table->rows, change->before);
}

void rows_close(RowChanges *changes, bool undo)
{
    EACH (const RowChange, change, *changes) {
        if (change->def)
            (undo ? undo_change : keep_change)(change);
        free(change->before);
        index_free(&change->table->positions);
        vec_free(&change->table->rows.fresh);
    }
    vec_free(changes);
}

bool refuse_def(Reader *reader, const void *row, const char *key, const char *format, ...)
{
    const Def *def = row;
    const ModuleRows *table = (const ModuleRows *)def->rows;
    Writer detail = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&detail, format, args);
    va_end(args);
    RowPath path;
    if (def->fresh) {
        const Path *at = row_path(&path, table, def);
        refuse(reader->errors, key ? PATH_KEY(at, key) : at, "%s", writer_text(&detail));
    } else {
        refuse(reader->errors, NULL, "%s \"%s\"%s%s: %s", table->rows.table->noun, def->id->text,
               key ? ", " : "", key ? key : "", writer_text(&detail));
    }
    writer_free(&detail);
    return false;
}
