#include "tests/core/saves/slots.h"
#include "tests/support/test.h"

json_t *slot_value(const Slot *slot)
{
    return slot->key ? json_object_get(slot->holder, slot->key)
                     : json_array_get(slot->holder, slot->index);
}

static Slot member_of(const Slot *parent, const char *key, const Field *field)
{
    key = text_of("%s", key);
    return (Slot){parent->save, slot_value(parent), key,
                  .pointer = text_of("%s/%s", parent->pointer, key), .field = field};
}

static Slot item_of(const Slot *parent, size_t index, const Field *field)
{
    return (Slot){parent->save, slot_value(parent), .index = index,
                  .pointer = text_of("%s/%zu", parent->pointer, index), .field = field};
}

/* Slots with the same `shape` count as one field. */
static void walk(ModuleSlots *slots, Slot slot, uint64_t shape);

static uint64_t named(uint64_t shape, const char *name)
{
    return hash_step(shape, text_hash(name, strlen(name)));
}

static void walk_struct(ModuleSlots *slots, const Slot *slot, const Type *type, uint64_t shape)
{
    const json_t *value = slot_value(slot);
    for (uint32_t i = 0; type && i < type->count; i++) {
        const Field *field = &type->fields[i];
        if (json_is_object(value))
            walk(slots, member_of(slot, field->name, field), named(shape, field->name));
        else if (json_is_array(value) && i <= json_array_size(value))
            walk(slots, item_of(slot, i, field), named(shape, field->name));
    }
}

/* A column is walked as a map too. */
static void walk_map(ModuleSlots *slots, const Slot *slot, const Field *map, bool is_column,
                     uint64_t shape)
{
    bool has_cells = is_column && !(map->flags & PAIRED);
    Type rest = has_cells ? (Type){.count = 1, .fields = map} : entry_value_type(map->type);
    const char *key;
    json_t *value;
    json_object_foreach (slot_value(slot), key, value) {
        Slot entry = member_of(slot, key, rest.count == 1 ? rest.fields : NULL);
        entry.map = map;
        if (rest.count == 1) {
            walk(slots, entry, named(shape, "*"));
            continue;
        }
        /* Its members are walked below, so the entry itself is given a kind that has none. */
        static const Field leaf = {.kind = KIND_BOOL};
        entry.field = &leaf;
        walk(slots, entry, named(shape, "*"));
        walk_struct(slots, &entry, &rest, shape);
    }
    EACH (const PersonId, person, slot->save->world->living) {
        key = identity(slot->save->world, *person)->key->text;
        if (has_cells && json_is_object(slot_value(slot)) && !at(slot_value(slot), key))
            walk(slots, member_of(slot, key, map), named(shape, "*"));
    }
}

/* Without a table, a list that mixes types is taken for a tuple, and a key with no digit, bar or
 * colon that names nobody is taken for a field. */
static void walk_undescribed(ModuleSlots *slots, const Slot *slot, uint64_t shape)
{
    const World *world = slot->save->world;
    json_t *value = slot_value(slot), *inner;
    bool tuple = false;
    size_t i;
    json_array_foreach (value, i, inner)
        tuple |= json_typeof(inner) != json_typeof(json_array_get(value, 0));
    json_array_foreach (value, i, inner)
        walk(slots, item_of(slot, i, NULL), hash_step(shape, tuple && i < 16 ? i + 1 : 0));
    const char *key;
    json_object_foreach (value, key, inner) {
        bool is_field = !strpbrk(key, "0123456789|:") && !world_person(world, key);
        walk(slots, member_of(slot, key, NULL), named(shape, is_field ? key : "*"));
    }
}

static void walk(ModuleSlots *slots, Slot slot, uint64_t shape)
{
    if (!index_get(&slots->positions, shape | 1)) {
        vec_add(&slots->fields);
        index_put(&slots->positions, shape | 1, slots->fields.count);
    }
    vec_push(&slots->fields.at[index_get(&slots->positions, shape | 1) - 1], slot);
    const Field *field = slot.field;
    if (!field || field->kind == KIND_CUSTOM)
        walk_undescribed(slots, &slot, shape);
    else if (field->kind == KIND_STRUCT)
        walk_struct(slots, &slot, field->type, shape);
    else if (field->kind == KIND_MAP || field->kind == KIND_LARGE_MAP)
        walk_map(slots, &slot, field, false, shape);
    for (size_t i = 0; field && field->item && i < json_array_size(slot_value(&slot)); i++)
        walk(slots, item_of(&slot, i, field->item), named(shape, "*"));
}

static void walk_queue(ModuleSlots *slots, const Slot *state)
{
    Slot queue = member_of(state, "queue", NULL);
    size_t i;
    json_t *due;
    json_array_foreach (slot_value(&queue), i, due)
        for (const Timer *const *timer = module_at(slots->module)->timers; timer && *timer; timer++)
            if (strcmp((*timer)->name, text_at(due, "k")) == 0)
                walk(slots, item_of(&queue, i, NULL), named(0, (*timer)->name));
}

static void walk_bare(ModuleSlots *slots, const Slot *state)
{
    const Module *module = module_at(slots->module);
    walk_struct(slots, state, module->state, 1);
    Slot people = member_of(state, "people", NULL);
    const char *id;
    json_t *row;
    json_object_foreach (slot_value(&people), id, row) {
        Slot person = member_of(&people, id, NULL);
        walk_struct(slots, &person, module->person_state, 2);
    }
    if (slots->module == MODULE_KERNEL) {
        walk(slots, member_of(state, "now", NULL), 3);
        walk(slots, member_of(state, "roster", NULL), 5);
    }
}

static void walk_named(ModuleSlots *slots, const Slot *state)
{
    const Module *module = module_at(slots->module);
    Slot mod = member_of(state, "mod", NULL), own = member_of(&mod, module->name, NULL);
    walk_struct(slots, &own, module->state, 1);
    for (uint32_t i = 0; module->person_state && i < module->person_state->count; i++) {
        const Field *field = &module->person_state->fields[i];
        Slot column = member_of(&own, field->name, NULL);
        walk_map(slots, &column, field, true, named(2, field->name));
    }
}

void slots_gather(ModuleSlots *slots, const Save *save)
{
    Slot state = {save, kept(json_pack("{s:O}", "state", save->state)), "state",
                  .pointer = "/state"};
    walk_queue(slots, &state);
    if (module_at(slots->module)->bare)
        walk_bare(slots, &state);
    else
        walk_named(slots, &state);
}

void slots_free(ModuleSlots *slots)
{
    EACH (Slots, field, slots->fields)
        vec_free(field);
    vec_free(&slots->fields);
    index_free(&slots->positions);
}
