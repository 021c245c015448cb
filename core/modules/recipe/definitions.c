/* What a world declares: the aspects of its items, its recipes with their steps, and its decks. */
#include "core/modules/recipe/internal.h"

static const Field count_fields[] = {
    {FIELD("item", Amount, name, KIND_ID)},
    {FIELD("count", Amount, amount, KIND_FIXED), NOT_NEGATIVE},
};
const Type count_type = {TYPE(Amount, count_fields)};

/* Elements */

static const Field xtrigger_fields[] = {
    {FIELD("catalyst", Xtrigger, catalyst, KIND_ID)},
    {FIELD("result", Xtrigger, result, KIND_ID), .flags = REQUIRED},
};

static const Field element_fields[] = {
    {FIELD("description", Element, description, KIND_TEXT), .doc = "What its card says."},
    {FIELD("aspects", Element, aspects, KIND_MAP), .type = &amount_type,
     .doc = "A level for each quality that recipes may ask for. It also has its own id at 1."},
    {FIELD("lifetime", Element, lifetime, KIND_FIXED), NOT_NEGATIVE,
     .doc = "The minutes that a new one lasts, wherever it is. 0 is for ever."},
    {FIELD("decayTo", Element, decay_to, KIND_ID),
     .doc = "The item that it then becomes. Without one it vanishes."},
    {FIELD("unique", Element, unique, KIND_BOOL),
     .doc = "A person has at most one: a new copy removes the older, and their decks skip it."},
    {FIELD("verb", Element, verb, KIND_BOOL),
     .doc = "A recipe that asks for it is excused when a `seek` or `spawn` names that recipe."},
    {FIELD("xtriggers", Element, xtriggers, KIND_MAP),
     .type = &(const Type){TYPE(Xtrigger, xtrigger_fields)},
     .doc = "For each catalyst aspect, the item that a `trigger` step turns it into."},
};
const Type element_type = {TYPE(Element, element_fields)};

/* Requirements: n, 0 or {min?, max?} */

static const Field bounds_fields[] = {
    {FIELD("min", Bounds, min, KIND_FIXED)},
    {FIELD("max", Bounds, max, KIND_FIXED)},
};
static const Type bounds_type = {TYPE(Bounds, bounds_fields)};

static bool read_bounds(Reader *reader, const Field *field, json_t *json, void *value,
                        const Path *at)
{
    (void)field;
    Bounds *bounds = value;
    *bounds = (Bounds){-FX_MAX, FX_MAX};
    if (json_is_object(json))
        return read_struct(reader, &bounds_type, json, bounds, at);
    if (!json_is_number(json))
        return refuse_type(reader, json, "a number, or an object with `min` or `max`", at);
    if (json_number_value(json) < 0)
        return refuse(reader->errors, at,
                      "must not be negative: 0 means absent, and {\"max\": n} means at most n");
    return read_member(reader, &bounds_fields[json_number_value(json) == 0], json, bounds, at);
}

static void write_bounds(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_struct(out, &bounds_type, value);
}

static const Codec bounds_codec = {
    "least total, 0 for absent, or {min?, max?}",
    "{\"anyOf\":[{\"type\":\"number\",\"minimum\":0},{\"type\":\"object\",\"properties\":"
    "{\"min\":{\"type\":\"number\"},\"max\":{\"type\":\"number\"}}}]}",
    read_bounds, write_bounds};

static const Field requirement_fields[] = {
    {FIELD("aspect", Requirement, aspect, KIND_ID)},
    {FIELD("bounds", Requirement, bounds, KIND_CUSTOM), .codec = &bounds_codec},
};
static const Type requirement_type = {TYPE(Requirement, requirement_fields)};
#define REQUIREMENTS KIND_MAP, .type = &requirement_type

/* Seek targets: a name, or {id, chance?, afterWait?} */

static const Field lead_fields[] = {
    {FIELD("id", SeekTarget, to, KIND_ID), .flags = REQUIRED},
    {FIELD("chance", SeekTarget, chance, KIND_REAL), ZERO_TO_ONE},
    {FIELD("afterWait", SeekTarget, after_wait, KIND_BOOL)},
};
static const Type lead_type = {TYPE(SeekTarget, lead_fields)};

static bool read_lead(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    ((SeekTarget *)value)->chance = 1;
    return json_is_object(json) ? read_struct(reader, &lead_type, json, value, at)
                                : read_member(reader, &lead_fields[0], json, value, at);
}

static void write_lead(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_struct(out, &lead_type, value);
}

static const Codec seek_target_codec = {
    "recipe, module, or {id, chance?, afterWait?}",
    "{\"anyOf\":[{\"type\":\"string\"},{\"type\":\"object\",\"required\":[\"id\"],\"properties\":"
    "{\"id\":{\"type\":\"string\"},\"chance\":{\"type\":\"number\",\"minimum\":0,\"maximum\":1},"
    "\"afterWait\":{\"type\":\"boolean\"}}}]}",
    read_lead, write_lead};

/* Steps */

static const Field slot_rule_fields[] = {
    {FIELD("id", SlotRule, id, KIND_ID), .flags = REQUIRED, .doc = "Names the slot."},
    {FIELD("label", SlotRule, label, KIND_TEXT), .doc = "What to call it."},
    {FIELD("text", SlotRule, text, KIND_TEXT), .flags = SPARSE, .doc = "What it is for."},
    {FIELD("allowed", SlotRule, allowed, KIND_MAP), .type = &amount_type,
     .doc = "A card must reach any one of these levels. None admits every card."},
    {FIELD("forbidden", SlotRule, forbidden, KIND_MAP), .type = &amount_type, .flags = SPARSE,
     .doc = "A card that has any of these aspects is barred, whatever the number."},
    {FIELD("max", SlotRule, max, KIND_FIXED), NOT_NEGATIVE, .flags = SPARSE,
     .doc = "How many cards it takes. 0 is any number."},
    {FIELD("consumes", SlotRule, consumes, KIND_BOOL), .flags = SPARSE,
     .doc = "What is put in it is destroyed when a recipe next completes."},
    {FIELD("greedy", SlotRule, greedy, KIND_BOOL), .flags = SPARSE,
     .doc = "While empty it takes a fitting card unasked, on opening and as each wait ends."},
};
const Type slot_rule_type = {TYPE(SlotRule, slot_rule_fields)};

static const Field spawn_fields[] = {
    {FIELD("recipe", Spawn, recipe, KIND_DEF), .table = &recipe_table, .flags = REQUIRED,
     .doc = "What the new situation runs. It must be eligible in this one."},
    {FIELD("chance", Spawn, chance, KIND_REAL), .initial = "1", ZERO_TO_ONE,
     .doc = "How likely it is."},
    {FIELD("verb", Spawn, verb, KIND_ID),
     .doc = "An element that hosts it: the person's own if it is loose, else a passing copy."},
    {FIELD("elements", Spawn, elements, COUNTS),
     .doc = "For each aspect, how many of this situation's cards that have it go along."},
};

static const Field draw_fields[] = {
    {FIELD("deck", DeckDraw, deck, KIND_DEF), .table = &deck_table},
    {FIELD("count", DeckDraw, count, KIND_INT), .min = 0, .max = DECK_LIMIT},
};

#define STEP(name, KIND, ...)                                                                      \
    FIELD(#name, RecipeStep, name, __VA_ARGS__), GIVEN(RecipeStep, given[KIND])

/* In the order of RecipeStepKind. */
static const Field step_fields[] = {
    {STEP(slot, STEP_SLOT, KIND_STRUCT), .type = &slot_rule_type,
     .doc = "Opens a slot, through which the person may add cards."},
    {STEP(finishslot, STEP_FINISHSLOT, KIND_ID), .doc = "Closes the slot with this id."},
    {STEP(wait, STEP_WAIT, KIND_FIXED), NOT_NEGATIVE, .doc = "Lets so many game minutes pass."},
    {STEP(say, STEP_SAY, KIND_TEXT), .doc = "Tells the person something."},
    {STEP(seek, STEP_SEEK, KIND_LIST),
     .item = ITEM(SeekTarget, KIND_CUSTOM, .codec = &seek_target_codec), .flags = ONE_OR_MANY,
     .doc = "Hands over to the first eligible recipe among these recipes and modules, or among "
            "all for `[]`. If there is none, the next step runs."},
    {STEP(eject, STEP_EJECT, COUNTS),
     .doc = "For each aspect, gives the person back up to so many cards that have it."},
    {STEP(give, STEP_GIVE, COUNTS), .doc = "Makes so many of each item, in the situation."},
    {STEP(take, STEP_TAKE, COUNTS),
     .doc = "For each aspect, destroys up to so many of the situation's cards that have it."},
    {STEP(draw, STEP_DRAW, KIND_MAP), .type = &(const Type){TYPE(DeckDraw, draw_fields)},
     .doc = "Deals so many cards from each deck into the situation."},
    {STEP(trigger, STEP_TRIGGER, KIND_MAP), .type = &amount_type,
     .doc = "Fires the cards' `xtriggers`, with these aspects as catalysts before their own."},
    {STEP(spawn, STEP_SPAWN, KIND_STRUCT), .type = &(const Type){TYPE(Spawn, spawn_fields)},
     .doc = "Begins another situation for the same person."},
    {STEP(then, STEP_THEN, EFFECTS), .doc = "Runs effects on the person."},
    {STEP(end, STEP_END, KIND_TEXT), .doc = "Ends the situation, with the ending of this name."},
    {FIELD("if", RecipeStep, when, CONDS), .doc = "The step is skipped unless these hold."},
};

static bool check_step(Reader *reader, void *value, const Path *at)
{
    RecipeStep *step = value;
    int given = 0;
    for (RecipeStepKind kind = 0; kind < STEP_KINDS; kind++) {
        if (!step->given[kind])
            continue;
        if (given++)
            return refuse(reader->errors, at, "has both `%s` and `%s`: give each a step of its own",
                          step_fields[step->kind].name, step_fields[kind].name);
        step->kind = kind;
    }
    if (step->kind == STEP_SEEK && !step->seek.count)
        vec_push(&step->seek, (SeekTarget){.chance = 1});
    return given || refuse(reader->errors, at,
                           "needs one of slot, finishslot, wait, say, seek, eject, give, take, "
                           "draw, trigger, spawn, then or end");
}

static const Type step_type = {TYPE(RecipeStep, step_fields), .check = check_step};

/* Recipes */

static const Field preview_fields[] = {
    {FIELD("label", Preview, label, KIND_TEXT), .doc = "Its title."},
    {FIELD("text", Preview, text, KIND_TEXT), .doc = "What it promises."},
};
const Type preview_type = {TYPE(Preview, preview_fields)};

static const Field recipe_fields[] = {
    {FIELD("id", Recipe, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the recipe."},
    {FIELD("module", Recipe, module, KIND_ID), .doc = "A name by which `seek` finds it."},
    {FIELD("req", Recipe, req[SCOPE_SITUATION], REQUIREMENTS),
     .doc = "Bounds on the situation's aspect totals. `\"start\": 1` lets a person begin it."},
    {FIELD("tableReq", Recipe, req[SCOPE_TABLE], REQUIREMENTS),
     .doc = "Bounds on the totals of the cards that the person holds loose."},
    {FIELD("extantReq", Recipe, req[SCOPE_EXTANT], REQUIREMENTS),
     .doc = "Bounds on the totals of all their cards, in situations too."},
    {FIELD("if", Recipe, when, CONDS), .doc = "Conditions on the person."},
    {FIELD("maxCompletions", Recipe, max_completions, KIND_INT), NOT_NEGATIVE,
     .doc = "How often one person may complete it. 0 is without limit."},
    {FIELD("disabled", Recipe, disabled, KIND_BOOL), .doc = "It is never eligible."},
    {FIELD("preview", Recipe, preview, KIND_STRUCT), .type = &preview_type,
     .doc = "What to show while it is a candidate."},
    {FIELD("effects", Recipe, steps, KIND_LIST),
     .item = ITEM(RecipeStep, KIND_STRUCT, .type = &step_type), .doc = "Its steps, in order."},
    {FIELD("data", Recipe, data, KIND_JSON), .doc = "Anything; kith only keeps it."},
};

static bool check_recipe(Reader *reader, void *value, const Path *at)
{
    Recipe *recipe = value;
    Requirements *req = &recipe->req[SCOPE_SITUATION];
    const Requirement *start = find_by_sym(req, sym(reader->world, "start"));
    if (start) {
        recipe->start = start->bounds.min > 0;
        vec_remove(req, start - req->at);
    }
    for (uint32_t i = 0; i < recipe->steps.count && !recipe->after_wait; i++)
        if (recipe->steps.at[i].kind == STEP_WAIT)
            recipe->after_wait = i + 1;
    recipe->position = at->index;
    return true;
}

static const Type recipe_type = {TYPE(Recipe, recipe_fields), .check = check_recipe};
const Table recipe_table = {
    "recipes", "recipe", "What elements can do together. The earlier have priority.", &recipe_type};

static void refuse_lead(Reader *reader, const Recipe *recipe, const RecipeStep *step,
                        const SeekTarget *target)
{
    if (!recipe->def.fresh) {
        refuse_def(reader, recipe, "effects", "seeks the module \"%s\", which would be empty",
                   target->to->text);
        return;
    }
    Nearest nearest = {.to = target->to->text};
    if (reader->errors->total < ERRORS_KEPT)
        EACH_RECIPE (reader->world, other) {
            nearest_offer(&nearest, other->def.id->text);
            nearest_offer(&nearest, other->module ? other->module->text : "");
        }
    const Path *row = PATH_INDEX(PATH_KEY(PATH_KEY(NULL, "recipes"), "recipes"), recipe->position);
    const Path *at = PATH_INDEX(PATH_KEY(row, "effects"), (size_t)(step - recipe->steps.at));
    refuse_unknown(reader->errors, ERROR_INVALID,
                   PATH_INDEX(PATH_KEY(at, "seek"), (size_t)(target - step->seek.at)),
                   "recipe or module", &nearest);
}

void validate_seeks(Reader *reader)
{
    const World *world = reader->world;
    Index modules = {0};
    EACH_RECIPE (world, recipe)
        if (recipe->module)
            index_link(&modules, recipe->module, recipe);
    EACH_RECIPE (world, recipe)
        EACH (const RecipeStep, step, recipe->steps)
            EACH (const SeekTarget, target, step->seek)
                if (target->to && !recipe_named(world, target) && !index_find(&modules, target->to))
                    refuse_lead(reader, recipe, step, target);
    index_free(&modules);
}

/* Decks */

static const Field deck_fields[] = {
    {FIELD("id", Deck, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the deck."},
    {FIELD("cards", Deck, cards, ID_LIST), .doc = "Up to 1,000 items, which may repeat."},
    {FIELD("refill", Deck, refill, KIND_BOOL), .doc = "It is shuffled anew once it is empty."},
    {FIELD("default", Deck, fallback, KIND_ID), .doc = "What it deals when it has nothing else."},
};

static bool check_deck(Reader *reader, void *value, const Path *at)
{
    return ((const Deck *)value)->cards.count <= DECK_LIMIT ||
           refuse(reader->errors, PATH_KEY(at, "cards"), "a deck holds at most %d cards",
                  DECK_LIMIT);
}

static const Type deck_type = {TYPE(Deck, deck_fields), .check = check_deck};
const Table deck_table = {"decks", "deck",
                          "Cards that are dealt at random. Each person has their own copy.",
                          &deck_type, .reach = REACH_ROWS};
