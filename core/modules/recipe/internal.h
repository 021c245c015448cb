/* What the files of `recipes` share. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/recipe/recipe.h"
#include "core/modules/town/ability.h"
#include "core/modules/town/person.h"
#include "core/modules/town/sight.h"

enum { SITUATION_LIMIT = 64, SAID_KEPT = 20 };

typedef struct {
    SlotRule rule;
    Amounts holds; /* The cards that were put in. */
} OpenSlot;

/* Cards put through a consuming slot are doomed: they are destroyed when a recipe completes. */
typedef enum { PILE_DOOMED, PILE_KEPT, PILE_COUNT } Pile;

typedef struct {
    int64_t number;
    PersonId who, target;
    const Recipe *recipe;
    int32_t step; /* The next to run. */
    Inventory piles[PILE_COUNT];
    Sym lent;     /* A temporary verb card, which nobody owns. */
    bool unaided; /* Begun by an effect, so its slots are filled for the person. */
    VEC(OpenSlot) slots;
    Fixed since, until;
    int64_t seq; /* Of the timer that it waits for. */
    Syms said;
} Situation;

typedef struct {
    const Recipe *recipe;
    int32_t count;
} Completions;

typedef struct {
    const Deck *deck;
    Amounts cards;
} Dealt;

/* One person's state. */
typedef struct {
    VEC(Situation) situations; /* Oldest first. */
    int64_t begun;
    VEC(Completions) completed;
    VEC(Dealt) dealt;
    Amounts uniques; /* The unique items that they have ever held. */
    Fixed decay_at;  /* When their decay timer is due, or 0. */
} PersonRecipes;

typedef struct {
    const Place *place;
    Fixed decay_at;
} PlaceDecay;

typedef struct Catalogue Catalogue;

typedef struct {
    int64_t begun;
    VEC(PlaceDecay) place_decays;

    /* Caches. */
    Catalogue *catalogue;
    Index owners; /* Situation number -> PersonId */
    int64_t tried;
    /* The situation that the present input returns, and where to write it if it ends during the
     * input. */
    int64_t awaited;
    Writer *answer;
} RecipeState;

static inline RecipeState *recipe_state(const World *world)
{
    return module_state(world, MODULE_RECIPE);
}

static inline PersonRecipes *recipes_of(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_RECIPE);
}

static inline Inventory *table_of(const World *world, PersonId person)
{
    return &person_at(world, person)->inv;
}

static inline Fixed amount_of(const Amounts *amounts, Sym name)
{
    const Amount *found = find_by_sym(amounts, name);
    return found ? found->amount : 0;
}

static inline void amount_add(Amounts *amounts, Sym name, Fixed by)
{
    Amount *entry = put_by_sym(amounts, name);
    entry->amount = fixed_add(entry->amount, by);
}

static inline Fixed least_of(Fixed a, Fixed b)
{
    return a < b ? a : b;
}

#define EACH_RECIPE(world, recipe)                                                                 \
    for (const Recipe *recipe = recipe_numbered(world, 0); recipe;                                 \
         recipe = recipe_numbered(world, recipe->def.index + 1))

/* NULL past the last. */
static inline const Recipe *recipe_numbered(const World *world, uint32_t index)
{
    const Rows *rows = rows_of(world, &recipe_table);
    return index < rows->all.count ? def_at(rows, index) : NULL;
}

/* NULL if the target is a module, or all recipes. */
static inline const Recipe *recipe_named(const World *world, const SeekTarget *target)
{
    return target->to ? def_find(world, &recipe_table, target->to) : NULL;
}

/* definitions.c */
extern const Type element_type, slot_rule_type, preview_type, count_type;
#define COUNTS KIND_MAP, .type = &count_type
void validate_seeks(Reader *reader);

/* validate.c */
void validate_situations(Reader *reader);

/* cards.c */
/* All zeros for an item that is not declared. */
const Element *element_of(const World *world, Sym item);
Fixed aspect_level(const World *world, Sym item, Sym aspect);
/* Adds the aspects of so many cards, or of a whole pile, to `totals`. */
void totals_add(const World *world, Amounts *totals, Sym item, Fixed count);
void totals_add_pile(const World *world, Amounts *totals, const Inventory *pile);
/* Adds a count for each item of the pile. */
void counts_add_pile(const World *world, Amounts *counts, const Inventory *pile);
/* Makes new cards in a pile of one of the person's situations. */
void cards_make(World *world, PersonId who, Inventory *pile, Sym item, Fixed count);
/* Moves up to `most` cards that have the aspect, and says how many. Without `to` they are gone. */
Fixed cards_move(const World *world, Inventory *from, Inventory *to, Sym aspect, Fixed most);
/* Empties a pile onto the person's table. */
void cards_return(World *world, PersonId who, Inventory *pile);
void cards_trigger(World *world, Situation *situation, const Amounts *catalysts);
void cards_deal(World *world, Situation *situation, const Deck *deck);
/* Leaves the person at most one of a unique item: the one on their table, if there is one. */
void keep_one(World *world, PersonId who, Sym item);

/* decay.c */
extern const Timer decay_timer;
/* Makes sure that a timer is set for the first of the holder's cards to run out. */
void decay_arm(World *world, Holder holder);
void decay_what_is_due(World *world, Holder holder);
/* Applies `lifetime` and `unique` to cards that did not come from a recipe. */
void holdings_changed(World *world, Holder holder, Sym item);
void holdings_review(World *world, Holder holder);

/* catalogue.c */
typedef VEC(const Recipe *) Recipes;
Catalogue *catalogue_build(const World *world);
void catalogue_free(Catalogue *catalogue);

/* The unread part of one of the index's lists. */
typedef struct {
    const Recipe *const *at, *const *end;
} RecipeCursor;
/* Gives, in declared order, the recipes that some totals might satisfy. */
typedef VEC(RecipeCursor) RecipeSearch;
/* Among a module's recipes, or all if it is NULL. Free a search with vec_free. */
RecipeSearch search_module(const World *world, Sym module, const Amounts *totals);
RecipeSearch search_starters(const World *world, const Amounts *totals);
const Recipe *search_next(RecipeSearch *search);
/* Up to `most` recipes with `start` that ask for one of these aspects, by the rarest first. */
Recipes starters_related(const World *world, const Amounts *totals, uint32_t most);
/* The first that has `start`, or NULL. */
const Recipe *first_starter(const World *world);

/* eligibility.c: testing recipes against one set of elements. */
typedef struct {
    const World *world;
    PersonId who, target;
    /* The elements of a situation that has yet to begin, which are still on the table. */
    const Amounts *offered;
    bool rehearsal; /* Conditions draw nothing from the person's luck. */
    Amounts totals[SCOPE_COUNT];
    bool counted[SCOPE_COUNT];
} EligibilityTest;

/* Why a recipe is not eligible: a requirement, or else the `reason`. */
typedef struct {
    const Requirement *requirement;
    RequirementScope scope;
    Fixed total;
    enum { LACK_ASPECT, LACK_CONDITION, LACK_EXHAUSTED, LACK_DISABLED } reason;
    Sym condition;
} Lack;
typedef VEC(Lack) Lacks;

EligibilityTest eligibility_of_offer(const World *world, PersonId who, const Amounts *offered);
EligibilityTest eligibility_of_situation(const World *world, const Situation *situation);
void eligibility_free(EligibilityTest *test);
/* A recipe that was asked for by name (`named`) does not need its verb. If `lacks` is not NULL, it
 * gets every reason for a failure. */
bool is_eligible(EligibilityTest *test, const Recipe *recipe, bool named, Lacks *lacks);
bool is_waived(const World *world, const Requirement *requirement, bool named);
int32_t completions_of(const World *world, PersonId who, const Recipe *recipe);
/* "needs at least 2 coin, and has 1", as bare text. */
void lack_describe(const Lack *lack, Writer *out);

/* planning.c: choosing cards for people whom no client controls. */
/* Picks from `pool` what brings `totals` up to the recipe's `req`. False if it finds no way. */
bool plan_cards(const World *world, PersonId who, const Recipe *recipe, bool named,
                const Amounts *totals, const Amounts *pool, Amounts *picked);
/* The same from the person's table, for a new situation. */
bool plan_opening(const World *world, PersonId who, const Recipe *recipe, Amounts *picked);
/* For choosing among cards that would do equally well. It is new for each situation that they
 * begin, and the same until then, so that `equipped` and the effect `recipe` agree. */
Stream card_luck(const World *world, PersonId who);
/* Looks through the coming `seek` steps for the first recipe that `pool` can satisfy, and picks its
 * cards. */
void plan_ahead(const World *world, const Situation *situation, const Amounts *pool, Fixed room,
                Amounts *picked);

/* slots.c */
void slot_open(World *world, Situation *situation, const SlotRule *rule);
void slot_close(World *world, Situation *situation, Sym id);
OpenSlot *slot_find(const Situation *situation, Sym id);
/* The forbidden aspect that bars the item, or NULL. */
Sym slot_bar(const World *world, const SlotRule *rule, Sym item);
bool slot_admits(const World *world, const SlotRule *rule, Sym item);
Fixed slot_room(const OpenSlot *slot);
void slot_fill(World *world, Situation *situation, OpenSlot *slot, Sym item, Fixed count);
/* Fills it from the table if it is empty, and either greedy or an unaided person's. */
void slot_help_itself(World *world, Situation *situation, OpenSlot *slot);

/* situation.c. Opening or ending one of a person's situations moves their others. */
typedef enum { CLOSE_DONE, CLOSE_CANCELLED, CLOSE_GONE, CLOSE_RUNAWAY } Closing;
extern const Codec situation_id_codec;
#define SITUATION_ID KIND_CUSTOM, .codec = &situation_id_codec
extern const Type situation_type;
/* NULL if it has ended. */
Situation *situation_find(const World *world, int64_t number);
bool has_room_for_situation(const World *world, PersonId who);
/* Opens a situation from `draft`, and moves `from_table` into it. It runs no step. */
Situation *situation_open(World *world, Situation draft, const Amounts *from_table, int64_t parent);
void situation_complete_recipe(World *world, Situation *situation);
void situation_end(World *world, Situation *situation, Closing why);
/* A count for each of its elements. The caller frees it. */
Amounts situation_elements(const World *world, const Situation *situation);
void put_situation(const World *world, const Situation *situation, Writer *out);
void put_counts(Writer *out, const Amounts *counts);

/* steps.c */
extern const Timer step_timer;
/* Runs its steps until it waits or ends. */
void situation_run(World *world, int64_t number);
/* Suspends the situation until that time. */
void situation_wait(World *world, Situation *situation, Fixed until);

/* events.c */
typedef enum { SLOT_OPENED, SLOT_FILLED, SLOT_CLOSED } SlotChange;

/* Every event's data is some of these. */
typedef struct {
    int64_t id, parent;
    PersonId who;
    const Place *place;
    const Recipe *recipe, *to;
    Amounts elements;
    Sym slot, text, item, into;
    Fixed count;
    SlotChange change;
    Closing why;
} RecipeEvent;

extern const EventType recipe_start_event, recipe_slot_event, recipe_say_event, recipe_seek_event,
    recipe_end_event, recipe_ending_event, recipe_decay_event;
/* Emits it with the situation's id, person and recipe filled in. */
void situation_tell(World *world, const Situation *situation, const EventType *type,
                    RecipeEvent data);

/* preview.c */
typedef struct {
    PersonId who;
    Amounts elements;
    const Recipe *recipe;
} Offer;
/* The recipe that the offer would begin. If there is none, NULL and an error that says what is
 * lacking. */
const Recipe *offer_recipe(const World *world, const Offer *offer, Errors *errors);
void put_preview(const World *world, const Offer *offer, Writer *out);
extern const Outline preview_shape;

extern const Method recipe_methods[];
extern const Term recipe_terms[];
extern const Effect recipe_effects[];
extern const HealthCheck recipe_health[];
