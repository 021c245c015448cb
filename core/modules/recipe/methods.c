/* The inputs and looks of `recipes`. */
#include "core/base/sort.h"
#include "core/modules/recipe/graph.h"
#include "core/schema/slice.h"
#include <stdlib.h>

/* Every method's arguments are some of these. */
typedef struct {
    Offer offer;
    int64_t situation;
    Sym slot, item;
    Fixed count;
    int32_t limit;
    Slice slice;
} RecipeArgs;

#define WHO FIELD("who", RecipeArgs, offer.who, KIND_PERSON), .flags = REQUIRED
#define SITUATION                                                                                  \
    FIELD("situation", RecipeArgs, situation, SITUATION_ID), .flags = REQUIRED, .doc = "Its id."
#define PARAMS(fields)                                                                             \
    .params = &(const Type)                                                                        \
    {                                                                                              \
        TYPE(RecipeArgs, fields)                                                                   \
    }

static const char *id_of(const World *world, PersonId person)
{
    return identity(world, person)->key->text;
}

static bool check_present(const World *world, PersonId who, const char *key, Errors *errors)
{
    return person_is_active(world, who) ||
           refuse(errors, PATH_KEY(NULL, key), "%s is away", id_of(world, who));
}

static bool check_held(const World *world, PersonId who, Amount wanted, const Path *at,
                       Errors *errors)
{
    double held = holder_count(world, HELD_BY(who), wanted.name);
    if (fixed(held) >= wanted.amount)
        return true;
    if (held > 0 || def_find(world, &item_table, wanted.name) ||
        !inventory_kinds(table_of(world, who)))
        return refuse(errors, at, "%s has %.15g %s to hand, not %.15g", id_of(world, who), held,
                      wanted.name->text, real(wanted.amount));
    Nearest nearest = {.to = wanted.name->text};
    EACH_STACK (stack, *table_of(world, who))
        nearest_offer(&nearest, stack->item->text);
    if (!nearest.best)
        return refuse(errors, at, "%s has no \"%s\" to hand", id_of(world, who), nearest.to);
    return refuse(errors, at, "%s has no \"%s\" to hand; did you mean \"%s\"?", id_of(world, who),
                  nearest.to, nearest.best);
}

/* recipes.start */

static const Field start_fields[] = {
    {WHO, .doc = "Whose situation it is."},
    {FIELD("elements", RecipeArgs, offer.elements, COUNTS),
     .doc = "How many of each item they put in, from what they hold."},
    {FIELD("recipe", RecipeArgs, offer.recipe, KIND_DEF), .table = &recipe_table,
     .doc = "Which recipe; by default, the first that is eligible."},
};

static bool check_all_held(const World *world, const void *params, Errors *errors)
{
    const Offer *offer = &((const RecipeArgs *)params)->offer;
    bool held = true;
    EACH (const Amount, card, offer->elements)
        held &= check_held(world, offer->who, *card,
                           PATH_KEY(PATH_KEY(NULL, "elements"), card->name->text), errors);
    return held;
}

static bool check_start(const World *world, const void *params, Errors *errors)
{
    const Offer *offer = &((const RecipeArgs *)params)->offer;
    if (!check_present(world, offer->who, "who", errors))
        return false;
    if (!has_room_for_situation(world, offer->who))
        return refuse(errors, PATH_KEY(NULL, "who"), "a person has at most %d situations at once",
                      SITUATION_LIMIT);
    return check_all_held(world, params, errors) && offer_recipe(world, offer, errors);
}

/* Makes the situation the input's answer, should it end before the input does. */
static void answer_with(World *world, int64_t number, Writer *result)
{
    recipe_state(world)->awaited = number;
    recipe_state(world)->answer = result;
}

static void start(World *world, void *params, Writer *result)
{
    const Offer *offer = &((const RecipeArgs *)params)->offer;
    Errors none = {0};
    Situation draft = {.who = offer->who, .recipe = offer_recipe(world, offer, &none)};
    int64_t number = situation_open(world, draft, &offer->elements, 0)->number;
    answer_with(world, number, result);
    situation_run(world, number);
    answer_with(world, 0, NULL);
    const Situation *waiting = situation_find(world, number);
    if (waiting)
        put_situation(world, waiting, result);
}

/* recipes.cancel */

static const Field cancel_fields[] = {{SITUATION}};

static bool check_situation(const World *world, const void *params, Errors *errors)
{
    int64_t number = ((const RecipeArgs *)params)->situation;
    return situation_find(world, number) ||
           refuse(errors, PATH_KEY(NULL, "situation"), "s:%lld %s", (long long)number,
                  number && number <= recipe_state(world)->begun ? "has ended" : "has never begun");
}

/* Another person's situation gets the same refusal as an ended one, so that nothing leaks. */
static bool allow_own(const World *world, const void *params, Errors *errors)
{
    const Situation *situation = situation_find(world, ((const RecipeArgs *)params)->situation);
    return (situation && situation->who == world->asker) ||
           refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, "situation"),
                     "must be one of the player's own that is under way");
}

static bool allow_filling(const World *world, const void *params, Errors *errors)
{
    return allow_own(world, params, errors) && allow_if_awake(world, params, errors);
}

static void cancel(World *world, void *params, Writer *result)
{
    int64_t number = ((const RecipeArgs *)params)->situation;
    answer_with(world, number, result);
    situation_end(world, situation_find(world, number), CLOSE_CANCELLED);
    answer_with(world, 0, NULL);
}

/* recipes.fill */

static const Field fill_fields[] = {
    {SITUATION},
    {FIELD("slot", RecipeArgs, slot, KIND_ID), .flags = REQUIRED, .doc = "One of its open slots."},
    {FIELD("item", RecipeArgs, item, KIND_ID), .flags = REQUIRED,
     .doc = "What its person puts in."},
    {FIELD("count", RecipeArgs, count, KIND_FIXED), .initial = "1", POSITIVE, .doc = "How many."},
};

static bool refuse_slot(const Situation *situation, Sym id, Errors *errors)
{
    Nearest nearest = {.to = id->text};
    EACH (const OpenSlot, slot, situation->slots)
        nearest_offer(&nearest, slot->rule.id->text);
    return situation->slots.count
               ? refuse_unknown(errors, ERROR_INVALID, PATH_KEY(NULL, "slot"), "slot", &nearest)
               : refuse(errors, PATH_KEY(NULL, "slot"), "the situation has no slot open");
}

static bool refuse_card(const World *world, const SlotRule *rule, Sym item, Errors *errors)
{
    Sym bar = slot_bar(world, rule, item);
    if (bar)
        return refuse(errors, PATH_KEY(NULL, "item"), "the slot forbids %s, which %s has",
                      bar->text, item->text);
    Writer wanted = {0};
    EACH (const Amount, aspect, rule->allowed)
        put_format(&wanted, "%s%.15g %s", wanted.size ? " or " : "", real(aspect->amount),
                   aspect->name->text);
    refuse(errors, PATH_KEY(NULL, "item"), "the slot takes a card with at least %s, and %s is none",
           writer_text(&wanted), item->text);
    writer_free(&wanted);
    return false;
}

static bool check_fill(const World *world, const void *params, Errors *errors)
{
    const RecipeArgs *args = params;
    if (!check_situation(world, params, errors))
        return false;
    const Situation *situation = situation_find(world, args->situation);
    const OpenSlot *slot = slot_find(situation, args->slot);
    if (!slot)
        return refuse_slot(situation, args->slot, errors);
    if (!check_present(world, situation->who, "situation", errors) ||
        !check_held(world, situation->who, (Amount){args->item, args->count},
                    PATH_KEY(NULL, "item"), errors))
        return false;
    if (!slot_admits(world, &slot->rule, args->item))
        return refuse_card(world, &slot->rule, args->item, errors);
    return args->count <= slot_room(slot) ||
           refuse(errors, PATH_KEY(NULL, "count"), "the slot has room for %.15g more",
                  real(slot_room(slot)));
}

static void fill(World *world, void *params, Writer *result)
{
    const RecipeArgs *args = params;
    Situation *situation = situation_find(world, args->situation);
    slot_fill(world, situation, slot_find(situation, args->slot), args->item, args->count);
    put_situation(world, situation, result);
}

/* Looks */

static const Field preview_fields[] = {
    {WHO, .doc = "Who would begin it."},
    {FIELD("elements", RecipeArgs, offer.elements, COUNTS),
     .doc = "How many of each item. They need not hold them."},
};

static void look_preview(const World *world, const void *params, Writer *out)
{
    put_preview(world, &((const RecipeArgs *)params)->offer, out);
}

static const Field situations_fields[] = {
    {FIELD("who", RecipeArgs, offer.who, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Only this person's."},
    {FIELD("after", RecipeArgs, situation, SITUATION_ID),
     .doc = "Only those begun after this one."},
    {FIELD("limit", RecipeArgs, limit, KIND_INT), .initial = "1000", .min = 1, .max = 100000,
     .doc = "The most to list."},
};

typedef VEC(const Situation *) Listing;

static void list_situations(const World *world, PersonId who, int64_t after, Listing *listing)
{
    EACH (const Situation, situation, recipes_of(world, who)->situations)
        if (situation->number > after)
            vec_push(listing, situation);
}

static int by_number(const void *a, const void *b)
{
    int64_t first = (*(const Situation *const *)a)->number;
    int64_t second = (*(const Situation *const *)b)->number;
    return (first > second) - (first < second);
}

static void look_situations(const World *world, const void *params, Writer *out)
{
    const RecipeArgs *args = params;
    Listing listing = {0};
    if (person_lives(world, args->offer.who))
        list_situations(world, args->offer.who, args->situation, &listing);
    else if (!args->offer.who)
        EACH (const PersonId, person, world->living)
            list_situations(world, *person, args->situation, &listing);
    world_spend(world, (args->offer.who ? 0 : world->living.count / 64) + listing.count / 8);
    if (listing.count)
        stable_sort(listing.at, listing.count, sizeof(const Situation *), by_number);
    put_array(out);
    for (uint32_t i = 0; i < listing.count && i < (uint32_t)args->limit; i++)
        put_situation(world, listing.at[i], out);
    put_array_end(out);
    vec_free(&listing);
}

static const Field cards_fields[] = {{WHO, .doc = "Whose cards."}, SLICE_FIELDS(RecipeArgs)};

static void put_card(const World *world, PersonId who, Sym id, Writer *out)
{
    const Item *item = def_find(world, &item_table, id);
    const Element *element = element_of(world, id);
    put_object(out);
    put_sym(put_key(out, "item"), id);
    put_sym(put_key(out, "name"), !item ? NULL : item->name ? item->name : item->label);
    put_sym(put_key(out, "description"), element->description);
    put_counts(put_key(out, "aspects"), &element->aspects);
    put_bool(put_key(out, "verb"), element->verb);
    put_real(put_key(out, "loose"), holder_count(world, HELD_BY(who), id));
    const Holding *held = large_find(&table_of(world, who)->items, id);
    if (held && held->stacks.at->expires)
        put_fixed(put_key(out, "expires"), held->stacks.at->expires);
    put_object_end(out);
}

/* The caller frees it. */
static Amounts all_cards(const World *world, PersonId who)
{
    Amounts cards = {0};
    counts_add_pile(world, &cards, table_of(world, who));
    EACH (const Situation, situation, recipes_of(world, who)->situations) {
        Amounts elements = situation_elements(world, situation);
        EACH (const Amount, card, elements)
            amount_add(&cards, card->name, card->amount);
        vec_free(&elements);
    }
    return cards;
}

static bool check_cards(const World *world, const void *params, Errors *errors)
{
    const RecipeArgs *args = params;
    Amounts cards = all_cards(world, args->offer.who);
    bool fits = slice_check(args->slice, cards.count, errors);
    vec_free(&cards);
    return fits;
}

static void look_cards(const World *world, const void *params, Writer *out)
{
    const RecipeArgs *args = params;
    Amounts cards = all_cards(world, args->offer.who);
    put_array(out);
    for (uint32_t i = slice_begin(args->slice, cards.count);
         i < slice_end(args->slice, cards.count); i++)
        put_card(world, args->offer.who, cards.at[i].name, out);
    put_array_end(out);
    vec_free(&cards);
}

static void look_dot(const World *world, const void *params, Writer *out)
{
    (void)params;
    Writer dot = {0};
    graph_write_dot(world, &dot);
    put_text(out, writer_text(&dot));
    writer_free(&dot);
}

#define A_SITUATION "{id, who, recipe, label, elements, slots, since, until, said}"

const Method recipe_methods[] = {
    {"recipes.start", "Begins a situation with some of what a person holds.", PARAMS(start_fields),
     .returns = "The situation, " A_SITUATION ". `until` is null if it has already ended.",
     .shape = SHAPE("Situation"), .check = check_start, .apply = start,
     .access = {TO_PLAYERS, "who", allow_if_awake, "while awake and able"}},
    {"recipes.fill", "Puts cards that its person holds into a situation's open slot.",
     PARAMS(fill_fields), .returns = "The situation.", .shape = SHAPE("Situation"),
     .check = check_fill, .apply = fill,
     .access = {TO_PLAYERS, NULL, allow_filling, "for their own situations, while awake and able"}},
    {"recipes.cancel", "Ends a situation now, and gives its person all that it holds.",
     PARAMS(cancel_fields), .returns = "The situation as it ended.", .shape = SHAPE("Situation"),
     .check = check_situation, .apply = cancel,
     .access = {TO_PLAYERS, NULL, allow_own, "for their own situations"}},

    {"recipes.preview", "What some elements would begin, and what they nearly would.",
     PARAMS(preview_fields),
     .returns = "{aspects, candidates, nearMisses}. Each recipe is {recipe, preview}, and a near "
                "miss also has `lacks`: a list of {in, aspect?, min?, max?, has?, why}.",
     .shape = &preview_shape, .query = look_preview,
     .access = {TO_ALL, "who", check_all_held, "with what they hold"}},
    {"recipes.situations", "The situations that are under way, oldest first.",
     PARAMS(situations_fields),
     .returns = "A list of " A_SITUATION ". A slot also tells what it `holds`, and what `fits`.",
     .shape = SHAPE("['Situation']"), .query = look_situations, .access = {TO_ALL, "who"}},
    {"recipes.cards", "Every item that someone has, loose or in a situation.", PARAMS(cards_fields),
     .returns = "A list of {item, name, description, aspects, verb, loose, expires?}.",
     .shape = SHAPE("[{'item': 'string', 'name': 'string|null', 'description': 'string|null',"
                    " 'aspects': {'*': 'number'}, 'verb': 'boolean', 'loose': 'number',"
                    " 'expires?': 'number'}]"),
     .check = check_cards, .query = look_cards, .access = {TO_ALL, "who"}},
    {"recipes.dot", "How the recipes lead to one another.", .returns = "Graphviz DOT, as a string.",
     .shape = SHAPE("string"), .query = look_dot, .access = {TO_VIEWERS}},
    {0},
};
