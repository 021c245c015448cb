/* Validating restored state. Modules trust their state, and a saved game comes from outside with a
 * hash that anyone can recompute. So each module's state is held first to its tables
 * (core/schema/validate.h) and then to its `validate_state`, before any rule runs on it. */
#include "core/schema/validate.h"
#include "core/kernel/internal.h"

typedef struct {
    Path steps[5];
} StatePath;

/* Where snapshot.c writes a field: of the module's own state, or with `key`, of a person's. */
static const Path *state_path(StatePath *path, int module, const char *field, const char *key)
{
    const char *bare_own[] = {"state", field, NULL},
               *bare_person[] = {"state", "people", key, field, NULL},
               *named[] = {"state", "mod", module_at(module)->name, field, key, NULL};
    const char **keys = !module_at(module)->bare ? named : key ? bare_person : bare_own;
    const Path *at = NULL;
    for (int i = 0; keys[i]; i++) {
        path->steps[i] = (Path){.up = at, .key = keys[i]};
        at = &path->steps[i];
    }
    return at;
}

bool refuse_state(Reader *reader, int module, const char *field, PersonId person,
                  const char *format, ...)
{
    StatePath path;
    Writer why = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&why, format, args);
    va_end(args);
    const char *id = person ? identity(reader->world, person)->key->text : NULL;
    refuse(reader->errors, state_path(&path, module, field, id), "%s", writer_text(&why));
    writer_free(&why);
    return false;
}

static bool validate_pairs(Reader *reader, int module, const Field *field, PersonId holder)
{
    const World *world = reader->world;
    const Vec *map = (const Vec *)((char *)person_part(world, holder, module) + field->offset);
    StatePath path;
    PairKey key;
    if (!validate_count(reader, field, map, state_path(&path, module, field->name, NULL)))
        return false;
    const Path *at = state_path(&path, module, field->name, key.text);
    for (size_t i = 0; i < map->count; i++) {
        const char *entry = map->at + i * field->type->size;
        pair_key(&key, world, holder, *(const PersonId *)entry);
        if (!validate_entry(reader, field, entry, at))
            return false;
    }
    return true;
}

static bool validate_person(Reader *reader, int module, PersonId person)
{
    const Type *type = module_at(module)->person_state;
    const char *id = identity(reader->world, person)->key->text;
    const void *part = person_part(reader->world, person, module);
    StatePath path;
    for (const Field *field = type->fields; part && field < type->fields + type->count; field++)
        if (field->flags & PAIRED
                ? !validate_pairs(reader, module, field, person)
                : !validate_member(reader, field, part, state_path(&path, module, field->name, id)))
            return false;
    return true;
}

static bool validate_tables(Reader *reader, int module)
{
    const Type *type = module_at(module)->state;
    StatePath path;
    for (uint32_t i = 0; type && i < type->count; i++)
        if (!validate_member(reader, &type->fields[i], module_state(reader->world, module),
                             state_path(&path, module, type->fields[i].name, NULL)))
            return false;
    EACH (const PersonId, person, reader->world->living)
        if (module_at(module)->person_state && !validate_person(reader, module, *person))
            return false;
    return true;
}

bool validate_and_rebuild(World *world, Reader *reader)
{
    size_t mistakes = reader->errors->total;
    EACH_MODULE (m) {
        if (validate_tables(reader, m) && module_at(m)->validate_state)
            module_at(m)->validate_state(reader);
        if (reader->errors->total != mistakes)
            return false;
    }
    rebuild_modules(world);
    validate_timers(reader);
    return reader->errors->total == mistakes;
}
