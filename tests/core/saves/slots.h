/* The places in a saved game where an edit can be made. They are found by walking its JSON beside
 * the modules' tables, so they include members that the save leaves out. */
#pragma once
#include "core/base/luck.h"
#include "core/kernel/kernel.h"

typedef struct {
    const char *scene;
    World *world; /* As it was saved. */
    json_t *definition, *state;
    const char *definitions; /* As text. */
} Save;

typedef struct {
    const Save *save;
    json_t *holder;
    const char *key; /* NULL in a list. */
    size_t index;
    const char *pointer;
    const Field *field; /* NULL inside a codec's value, where no table tells what belongs. */
    const Field *map;   /* The map or column that `holder` is, if it is one. */
} Slot;

/* The slots of one field, in all saves. Edits draw a field first, so rare fields get their share.
 */
typedef VEC(Slot) Slots;

typedef struct {
    int module;
    VEC(Slots) fields;
    Index positions; /* A field's key -> 1 + its index in `fields`. */
} ModuleSlots;

/* Adds the slots of the module's state in this save, and of its items in the queue. */
void slots_gather(ModuleSlots *slots, const Save *save);
void slots_free(ModuleSlots *slots);
/* NULL if the save leaves it out. */
json_t *slot_value(const Slot *slot);

/* edits.c */

typedef struct {
    const Slot *slot;
    json_t *before; /* A shallow copy of the slot's holder. */
    Writer description;
} Edit;

/* Changes one of the saves in place, until edit_undo. */
Edit edit_make(const ModuleSlots *slots, Stream *luck);
void edit_undo(Edit *edit);
