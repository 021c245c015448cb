/* How `recipes` joins a world: its state, loading and listeners. */
#include "core/modules/recipe/internal.h"
#include "core/modules/town/callbacks.h"

static const Field place_decay_fields[] = {
    {FIELD("place", PlaceDecay, place, PLACE)},
    {FIELD("decayAt", PlaceDecay, decay_at, KIND_FIXED)},
};

/* The bound on `n` keeps new ids within the 15 digits that a situation's id may have. */
static const Field state_fields[] = {
    {FIELD("n", RecipeState, begun, KIND_LONG), .flags = BOUNDED, .min = 0, .max = 1e14,
     .doc = "How many situations have begun."},
    {FIELD("larders", RecipeState, place_decays, KIND_MAP),
     .type = &(const Type){TYPE(PlaceDecay, place_decay_fields)},
     .doc = "When something next runs out at each place."},
};

static const Field completions_fields[] = {
    {FIELD("recipe", Completions, recipe, KIND_DEF), .table = &recipe_table},
    {FIELD("count", Completions, count, KIND_INT)},
};

static const Field dealt_fields[] = {
    {FIELD("deck", Dealt, deck, KIND_DEF), .table = &deck_table},
    {FIELD("cards", Dealt, cards, COUNTS)},
};

static const Field person_fields[] = {
    {FIELD("situations", PersonRecipes, situations, KIND_LIST), .cap = SITUATION_LIMIT,
     .item = ITEM(Situation, KIND_STRUCT, .type = &situation_type),
     .doc = "Their situations that are under way."},
    {FIELD("begun", PersonRecipes, begun, KIND_LONG), COUNTER, .doc = "How many they have begun."},
    {FIELD("completed", PersonRecipes, completed, KIND_MAP),
     .type = &(const Type){TYPE(Completions, completions_fields)},
     .doc = "How often they have completed each recipe."},
    {FIELD("dealt", PersonRecipes, dealt, KIND_MAP),
     .type = &(const Type){TYPE(Dealt, dealt_fields)},
     .doc = "What each deck has dealt them since it was last full."},
    {FIELD("uniques", PersonRecipes, uniques, COUNTS),
     .doc = "The unique items that they have ever held."},
    {FIELD("decayAt", PersonRecipes, decay_at, KIND_FIXED),
     .doc = "When a card of theirs next runs out."},
};

static void close_module(World *world)
{
    catalogue_free(recipe_state(world)->catalogue);
    index_free(&recipe_state(world)->owners);
}

static void rebuild(World *world)
{
    RecipeState *state = recipe_state(world);
    close_module(world);
    state->catalogue = catalogue_build(world);
    if (!state->begun)
        return;
    EACH (const PersonId, person, world->living)
        EACH (const Situation, situation, recipes_of(world, *person)->situations)
            index_put(&state->owners, (uint64_t)situation->number, *person);
}

static bool has_new_item_rules(const World *world)
{
    EACH (Def *const, item, rows_of(world, &item_table)->fresh) {
        const Element *element = def_extension(*item, MODULE_RECIPE);
        if (element->lifetime || element->unique)
            return true;
    }
    return false;
}

/* A new lifetime or uniqueness applies to what is already held. */
static void declared(World *world, const json_t *given)
{
    (void)given;
    bool everywhere = has_new_item_rules(world);
    const Rows *places = rows_of(world, &place_table);
    if (!everywhere) {
        EACH (Def *const, place, places->fresh)
            if ((*place)->added)
                holdings_review(world, HELD_AT((const Place *)*place));
        return;
    }
    EACH (Def *const, place, places->all)
        holdings_review(world, HELD_AT((const Place *)*place));
    EACH (const PersonId, person, world->living)
        holdings_review(world, HELD_BY(*person));
}

static void settle(World *world, const Newcomer *newcomer)
{
    holdings_review(world, HELD_BY(newcomer->id));
}

static void leaving(World *world, PersonId person, Sym why)
{
    (void)why;
    while (recipes_of(world, person)->situations.count)
        situation_end(world, recipes_of(world, person)->situations.at, CLOSE_GONE);
}

static void sheet(const World *world, PersonId person, Writer *out)
{
    if (!recipe_numbered(world, 0))
        return;
    put_array(put_key(out, "situations"));
    EACH (const Situation, situation, recipes_of(world, person)->situations)
        put_situation(world, situation, out);
    put_array_end(out);
}

static const Outline sheet_shape = {
    "{'situations': [{'#': 'Situation', 'id': 'string', 'who': 'string',"
    " 'recipe': 'string', 'label': 'string|null', 'elements': {'*': 'number'},"
    " 'slots': [{'...': 'SlotRule', 'holds': {'*': 'number'}, 'fits': ['string']}],"
    " 'since': 'number|null', 'until': 'number|null', 'said': ['string']}]}",
    (const Type *const[]){&slot_rule_type, NULL},
};

static void open_module(World *world)
{
    town_callbacks(world)->inventory_changed = holdings_changed;
}

const Module recipe_module = {
    .name = "recipes",
    .doc = "Elements, recipes, situations and decks: crafting, quests and storylets as data.",
    .heavy = true,
    .tables = (const Table *const[]){&recipe_table, &deck_table, NULL},
    .extensions = (const Extension[]){{&item_table, &element_type}, {0}},
    .state = &(const Type){TYPE(RecipeState, state_fields)},
    .person_state = &(const Type){TYPE(PersonRecipes, person_fields)},
    .rare = true,
    .methods = recipe_methods,
    .terms = recipe_terms,
    .effects = recipe_effects,
    .events = (const EventType *const[]){&recipe_start_event, &recipe_slot_event, &recipe_say_event,
                                         &recipe_seek_event, &recipe_end_event,
                                         &recipe_ending_event, &recipe_decay_event, NULL},
    .timers = (const Timer *const[]){&step_timer, &decay_timer, NULL},
    .health = recipe_health,
    .open = open_module,
    .validate = validate_seeks,
    .validate_state = validate_situations,
    .rebuild = rebuild,
    .declared = declared,
    .settle = settle,
    .leaving = leaving,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
    .close = close_module,
};
