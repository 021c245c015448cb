/* Recipes: crafting, quests and storylets as data.
 *
 * An element is an item, and has aspects: its own id, and any that it declares. A person lays some
 * of what they hold together, and a recipe whose requirements those aspects meet begins a
 * situation. The situation keeps the elements while the recipe's steps run: they open slots for
 * more, wait, make and destroy elements, and seek another recipe to hand over to. When the steps
 * run out, what is left goes back to the person. What they hold loose is called their table. */
#pragma once
#include "core/modules/recipe/limits.h"
#include "core/modules/town/inventory.h"

/* What this module adds to an item. */
typedef struct {
    Sym catalyst, result;
} Xtrigger;

typedef struct {
    Sym description;
    Amounts aspects;
    Fixed lifetime;
    Sym decay_to;
    bool unique, verb;
    VEC(Xtrigger) xtriggers;
} Element;

/* Inclusive. -FX_MAX and FX_MAX stand for "no bound". */
typedef struct {
    Fixed min, max;
} Bounds;

typedef struct {
    Sym aspect;
    Bounds bounds;
} Requirement;
typedef VEC(Requirement) Requirements;

/* Whose totals a requirement tests. */
typedef enum { SCOPE_SITUATION, SCOPE_TABLE, SCOPE_EXTANT, SCOPE_COUNT } RequirementScope;

typedef struct {
    Sym id, label, text;
    Amounts allowed, forbidden;
    Fixed max; /* 0 for no limit. */
    bool consumes, greedy;
} SlotRule;

typedef struct {
    Sym to; /* A recipe, or else a module. NULL is all content. */
    double chance;
    bool after_wait;
} SeekTarget;
typedef VEC(SeekTarget) SeekTargets;

typedef struct {
    const struct Recipe *recipe;
    double chance;
    Sym verb;
    Amounts elements;
} Spawn;

typedef enum {
    STEP_SLOT,
    STEP_FINISHSLOT,
    STEP_WAIT,
    STEP_SAY,
    STEP_SEEK,
    STEP_EJECT,
    STEP_GIVE,
    STEP_TAKE,
    STEP_DRAW,
    STEP_TRIGGER,
    STEP_SPAWN,
    STEP_THEN,
    STEP_END,
    STEP_KINDS
} RecipeStepKind;

typedef struct {
    Def def;
    Syms cards;
    bool refill;
    Sym fallback;
} Deck;

typedef struct {
    const Deck *deck;
    int32_t count;
} DeckDraw;

typedef struct {
    RecipeStepKind kind;
    bool given[STEP_KINDS];
    const Conds *when;
    SlotRule slot;
    Sym finishslot, say, end;
    Fixed wait;
    SeekTargets seek; /* Never empty: `[]` is one target, all recipes. */
    Amounts eject, give, take, trigger;
    VEC(DeckDraw) draw;
    Spawn spawn;
    const Effects *then;
} RecipeStep;

typedef struct {
    Sym label, text;
} Preview;

typedef struct Recipe {
    Def def;
    Sym module;
    Requirements req[SCOPE_COUNT]; /* Without `start`. */
    const Conds *when;
    int32_t max_completions;
    bool disabled;
    Preview preview;
    VEC(RecipeStep) steps;
    json_t *data;

    bool start;
    uint32_t after_wait; /* The step that follows its first wait, else 0. */
    size_t position;     /* In the list that declared it. */
} Recipe;

extern const Table recipe_table, deck_table;

/* How many times a recipe has been tested since the world was opened. It is not state. */
int64_t recipes_tried(const World *world);
