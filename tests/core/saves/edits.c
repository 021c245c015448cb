/* Random edits of a saved game. Most keep the value's type, so that they get past the reader. */
#include "tests/core/saves/slots.h"
#include <string.h>

#define ONE_OF(luck, list) ((list)[draw_index(luck, COUNT_OF(list))])

static const char *some_person(const World *world, Stream *luck)
{
    uint32_t count = world->names.roster.count - 1;
    PersonId person = 1 + draw_index(luck, count);
    for (uint32_t tries = draw_chance(luck, 0.3) ? 4 * count : 0;
         tries && person_lives(world, person); tries--)
        person = 1 + draw_index(luck, count);
    return identity(world, person)->key->text;
}

/* Another name that the field could hold, or NULL if it holds no names. */
static const char *some_name(const World *world, const Field *field, Stream *luck)
{
    if (field->kind == KIND_PERSON)
        return some_person(world, luck);
    if (field->kind == KIND_DEF) {
        const Rows *rows = rows_of(world, field->table);
        return rows->all.count ? rows->all.at[draw_index(luck, rows->all.count)]->id->text : NULL;
    }
    uint32_t words = 0;
    while (field->kind == KIND_ENUM && field->words[words])
        words++;
    return words ? field->words[draw_index(luck, words)] : NULL;
}

static const char *some_timer(int module, Stream *luck)
{
    const Timer *const *timers = module_at(module)->timers;
    uint32_t count = 0;
    while (timers[count])
        count++;
    return timers[draw_index(luck, count)]->name;
}

static json_t *some_number(const json_t *old, Stream *luck)
{
    static const double odd[] = {0,     -1,    1,   2,    7,    99,        1e-6,     2147,
                                 -2147, 70000, 1e9, -1e9, 9e15, INT32_MAX, INT32_MIN};
    static const double steps[] = {1, -1, 1440, -1440};
    return json_real(draw_chance(luck, 0.25) ? json_number_value(old) + ONE_OF(luck, steps)
                                             : ONE_OF(luck, odd));
}

static json_t *some_oddity(Stream *luck)
{
    static const char *const odd[] = {"null", "null", "[]",   "{}",    "[null]", "[[]]", "[{}]",
                                      "0",    "1",    "true", "false", "\"\"",   "\"x\""};
    return json_loads(ONE_OF(luck, odd), JSON_DECODE_ANY, NULL);
}

/* Prefers a slot that has a value, and one that is in `save` if that is given. */
static const Slot *some_slot(const Slots *field, const Save *save, int tries, Stream *luck)
{
    const Slot *slot = &field->at[draw_index(luck, field->count)];
    while (tries-- && (!slot_value(slot) || (save && slot->save != save)))
        slot = &field->at[draw_index(luck, field->count)];
    return slot;
}

static json_t *some_value(const ModuleSlots *slots, const Slots *field, const Slot *slot,
                          Stream *luck)
{
    const World *world = slot->save->world;
    const json_t *old = slot_value(slot);
    const json_t *peer = slot_value(some_slot(field, slot->save, 50, luck));
    const char *text = json_string_value(old);
    const char *name = slot->field ? some_name(world, slot->field, luck) : NULL;
    FieldKind kind = slot->field ? slot->field->kind : KIND_CUSTOM;
    double roll = draw_unit(luck);
    if (roll < 0.2)
        return some_oddity(luck);
    if (roll < 0.4 && peer)
        return json_deep_copy(peer);
    if (name)
        return json_string(name);
    if (text && slot->key && strstr(slot->pointer, "/queue/") && strcmp(slot->key, "k") == 0)
        return json_string(some_timer(slots->module, luck));
    if (text && (world_person(world, text) || roll > 0.9))
        return json_string(some_person(world, luck));
    if (json_is_number(old) || (kind >= KIND_INT && kind <= KIND_SMALL && kind != KIND_HEX))
        return some_number(old, luck);
    if (json_is_boolean(old) || (!old && kind == KIND_BOOL))
        return json_boolean(!json_is_true(old));
    if (kind == KIND_LIST && (name = some_name(world, slot->field->item, luck)))
        return json_pack("[s]", name);
    return peer ? json_deep_copy(peer) : some_oddity(luck);
}

/* Another key for an entry of a map or column. The caller frees it. */
static json_t *some_key(const Slot *slot, Stream *luck)
{
    const World *world = slot->save->world;
    const char *person = some_person(world, luck), *bar = strchr(slot->key, '|');
    if (bar)
        return draw_chance(luck, 0.7)
                   ? json_sprintf("%.*s|%s", (int)(bar - slot->key), slot->key, person)
                   : json_sprintf("%s%s", person, bar);
    const char *name = slot->map->kind == KIND_MAP && !world_person(world, slot->key)
                           ? some_name(world, slot->map->type->fields, luck)
                           : NULL;
    return json_string(name ? name : person);
}

static void replace(Edit *edit, json_t *value)
{
    const Slot *slot = edit->slot;
    put_format(&edit->description, "set to ");
    put_json(&edit->description, value);
    if (slot->key)
        json_object_set_new(slot->holder, slot->key, value);
    else if (slot_value(slot))
        json_array_set_new(slot->holder, slot->index, value);
    else
        json_array_append_new(slot->holder, value);
}

static void copy_entry(Edit *edit, Stream *luck)
{
    const Slot *slot = edit->slot;
    json_t *key = some_key(slot, luck);
    bool moved = draw_chance(luck, 0.5);
    put_format(&edit->description, "%s to the key %s", moved ? "moved" : "copied",
               json_string_value(key));
    json_object_set(slot->holder, json_string_value(key), slot_value(slot));
    if (moved)
        json_object_del(slot->holder, slot->key);
    json_decref(key);
}

static void copy_or_swap_item(Edit *edit, Stream *luck)
{
    const Slot *slot = edit->slot;
    json_t *value = json_array_get(edit->before, slot->index);
    if (draw_chance(luck, 0.3)) {
        size_t other = draw_index(luck, (uint32_t)json_array_size(slot->holder));
        put_format(&edit->description, "swapped with item %zu", other);
        json_array_set(slot->holder, slot->index, json_array_get(edit->before, other));
        json_array_set(slot->holder, other, value);
        return;
    }
    int copies = draw_chance(luck, 0.5) ? 1 : 300;
    put_format(&edit->description, "appended %d more times", copies);
    while (copies--)
        json_array_append(slot->holder, value);
}

static void drop(Edit *edit)
{
    put_format(&edit->description, "dropped");
    if (edit->slot->key)
        json_object_del(edit->slot->holder, edit->slot->key);
    else
        json_array_remove(edit->slot->holder, edit->slot->index);
}

Edit edit_make(const ModuleSlots *slots, Stream *luck)
{
    const Slots *field = &slots->fields.at[draw_index(luck, slots->fields.count)];
    const Slot *slot = some_slot(field, NULL, draw_chance(luck, 0.7) ? 200 : 0, luck);
    Edit edit = {slot, json_copy(slot->holder)};
    put_format(&edit.description, "%s: %s ", slot->save->scene, slot->pointer);
    double roll = slot_value(slot) ? draw_unit(luck) : 1;
    if (roll < 0.15)
        drop(&edit);
    else if (roll < 0.55 && slot->map)
        copy_entry(&edit, luck);
    else if (roll < 0.35 && !slot->key)
        copy_or_swap_item(&edit, luck);
    else
        replace(&edit, some_value(slots, field, slot, luck));
    return edit;
}

void edit_undo(Edit *edit)
{
    json_t *holder = edit->slot->holder;
    if (json_is_object(holder)) {
        json_object_clear(holder);
        json_object_update(holder, edit->before);
    } else {
        json_array_clear(holder);
        json_array_extend(holder, edit->before);
    }
    json_decref(edit->before);
    writer_free(&edit->description);
}
