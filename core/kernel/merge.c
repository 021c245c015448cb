/* World files as JSON, before they are read: finding their parts, and laying one over another.
 * Nothing here assumes that they are valid. */
#include "core/kernel/internal.h"
#include <string.h>

json_t *section_of(const json_t *file, int module)
{
    return module_at(module)->bare ? (json_t *)file
                                   : json_object_get(file, module_at(module)->name);
}

const char *row_key(const Table *table, const json_t *row, Writer *scratch)
{
    if (!table || !table->key_of) {
        const char *key = table ? table->type->fields[0].name : "id";
        return json_string_value(table && table->type->tuple && json_is_array(row)
                                     ? json_array_get(row, 0)
                                     : json_object_get(row, key));
    }
    writer_clear(scratch);
    return table->key_of(row, scratch) ? writer_text(scratch) : NULL;
}

/* Row key -> position, as a JSON object. A NULL table stands for the people. */
static json_t *positions_in(const Table *table, const json_t *rows)
{
    json_t *positions = json_object(), *row;
    Writer scratch = {0};
    size_t i;
    json_array_foreach (rows, i, row) {
        const char *key = row_key(table, row, &scratch);
        if (key)
            json_object_set_new(positions, key, json_integer((json_int_t)i));
    }
    writer_free(&scratch);
    return positions;
}

/* A key that `over` repeats stays repeated, for the reader to refuse. */
static void merge_rows(const Table *table, json_t *into, const json_t *over)
{
    json_t *positions = positions_in(table, into), *row;
    Writer scratch = {0};
    size_t i;
    json_array_foreach (over, i, row) {
        const char *key = row_key(table, row, &scratch);
        const json_t *position = key ? json_object_get(positions, key) : NULL;
        if (position) {
            json_array_set(into, (size_t)json_integer_value(position), row);
            json_object_del(positions, key);
        } else {
            json_array_append(into, row);
        }
    }
    writer_free(&scratch);
    json_decref(positions);
}

static bool merge_declaration(int module, const char *key, json_t *old, json_t *new)
{
    const Field *field = type_field(module_at(module)->declarations, key);
    if (field && field->flags & MERGED)
        return json_object_update(old, new) == 0;
    for (const Table *const *table = module_at(module)->tables; table && *table; table++) {
        if (strcmp((*table)->name, key) != 0)
            continue;
        if ((*table)->keyed)
            return json_object_update(old, new) == 0;
        if (!json_is_array(old) || !json_is_array(new))
            return false;
        merge_rows(*table, old, new);
        return true;
    }
    return false;
}

static bool merge_section(int module, json_t *into, json_t *over)
{
    if (!json_is_object(into) || !json_is_object(over))
        return false;
    const char *key;
    json_t *value;
    json_object_foreach (over, key, value)
        if (!merge_declaration(module, key, json_object_get(into, key), value))
            json_object_set(into, key, value);
    return true;
}

/* False where the new value simply takes the old one's place. */
static bool merge_top_level(const char *key, json_t *old, json_t *new)
{
    if (strcmp(key, "config") == 0 || strcmp(key, "moduleConfig") == 0)
        return json_object_update_recursive(old, new) == 0;
    if (strcmp(key, "people") == 0 && json_is_array(old) && json_is_array(new)) {
        merge_rows(NULL, old, new);
        return true;
    }
    EACH_MODULE (m) {
        if (module_at(m)->bare ? merge_declaration(m, key, old, new)
                               : strcmp(module_at(m)->name, key) == 0 && merge_section(m, old, new))
            return true;
    }
    return false;
}

void world_merge(json_t *into, const json_t *over)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)over, key, value) {
        json_t *old = json_object_get(into, key);
        if (!old || !merge_top_level(key, old, value))
            json_object_set(into, key, value);
    }
}

static json_t *copy_table(int module, const char *key, json_t *value)
{
    for (const Table *const *table = module_at(module)->tables; table && *table; table++)
        if (strcmp((*table)->name, key) == 0)
            return json_copy(value);
    return NULL;
}

static json_t *copy_section(int module, json_t *section)
{
    json_t *copy = json_object(), *value;
    const char *key;
    json_object_foreach (section, key, value) {
        json_t *rows = copy_table(module, key, value);
        json_object_set_new_nocheck(copy, key, rows ? rows : json_deep_copy(value));
    }
    return copy;
}

static json_t *copy_top_level(const char *key, json_t *value)
{
    EACH_MODULE (m) {
        json_t *rows = module_at(m)->bare ? copy_table(m, key, value) : NULL;
        if (rows)
            return rows;
        if (!module_at(m)->bare && strcmp(module_at(m)->name, key) == 0 && json_is_object(value))
            return copy_section(m, value);
    }
    if (strcmp(key, "people") == 0)
        return json_copy(value);
    /* The client's own `data` is only ever replaced. */
    return strcmp(key, "data") == 0 ? json_incref(value) : json_deep_copy(value);
}

json_t *copy_for_merging(const json_t *file)
{
    json_t *copy = json_object(), *value;
    const char *key;
    json_object_foreach ((json_t *)file, key, value)
        json_object_set_new_nocheck(copy, key, copy_top_level(key, value));
    return copy;
}

void declare_beneath(json_t *given, const char *module, const Table *table, const json_t *rows)
{
    json_t *section = module ? json_object_at(given, module) : given;
    json_t *own = json_object_get(section, table->name), *row;
    if (!section || (own && !json_is_array(own)))
        return;
    json_t *positions = positions_in(table, own), *all = json_array();
    Writer scratch = {0};
    size_t i;
    /* Their own rows keep their places, so that the pointer of a mistake in one is true. */
    json_array_extend(all, own);
    json_array_foreach (rows, i, row)
        if (!json_object_get(positions, row_key(table, row, &scratch)))
            json_array_append_new(all, json_deep_copy(row));
    json_object_set_new(section, table->name, all);
    writer_free(&scratch);
    json_decref(positions);
}

static bool file_declares(const json_t *file, const char *module, const Table *table,
                          const char *id)
{
    const json_t *rows =
        json_object_get(module ? json_object_get(file, module) : file, table->name);
    bool found = json_object_get(rows, id);
    Writer scratch = {0};
    for (size_t i = 0; !found && i < json_array_size(rows); i++) {
        const char *key = row_key(table, json_array_get(rows, i), &scratch);
        found = key && strcmp(key, id) == 0;
    }
    writer_free(&scratch);
    return found;
}

bool is_declared(const json_t *given, const json_t *current, const char *module, const Table *table,
                 const char *id)
{
    return file_declares(given, module, table, id) || file_declares(current, module, table, id);
}
