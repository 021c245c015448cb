#include "tests/fuzz/targets.h"

typedef struct {
    json_t *holder, *value;
    const char *key; /* NULL in a list. */
    size_t index;
} Slot;

typedef VEC(Slot) Slots;

static void gather(json_t *holder, Slots *slots)
{
    Slot slot = {holder};
    json_array_foreach (holder, slot.index, slot.value) {
        vec_push(slots, slot);
        gather(slot.value, slots);
    }
    json_object_foreach (holder, slot.key, slot.value) {
        vec_push(slots, slot);
        gather(slot.value, slots);
    }
}

static json_t *replacement(const Slots *slots, const json_t *old, Stream *luck)
{
    static const char *const odd[] = {"null", "[]", "{}",  "0",    "-1",   "1",
                                      "2",    "99", "1e9", "-1e9", "true", "\"\""};
    for (int tries = draw_chance(luck, 0.5) ? 20 : 0; tries > 0; tries--) {
        const json_t *other = slots->at[draw_index(luck, slots->count)].value;
        if (json_typeof(other) == json_typeof(old))
            return json_deep_copy(other);
    }
    return json_loads(odd[draw_index(luck, sizeof odd / sizeof *odd)], JSON_DECODE_ANY, NULL);
}

void mutate_json(json_t *json, Stream *luck)
{
    Slots slots = {0};
    gather(json, &slots);
    if (!slots.count)
        return;
    Slot slot = slots.at[draw_index(luck, slots.count)];
    double roll = draw_unit(luck);
    if (slot.key && roll < 0.3)
        json_object_del(slot.holder, slot.key);
    else if (slot.key)
        json_object_set_new(slot.holder, slot.key, replacement(&slots, slot.value, luck));
    else if (roll < 0.3)
        json_array_remove(slot.holder, slot.index);
    else if (roll < 0.5)
        json_array_append_new(slot.holder, json_deep_copy(slot.value));
    else
        json_array_set_new(slot.holder, slot.index, replacement(&slots, slot.value, luck));
    vec_free(&slots);
}
