/* Elements as cards: their aspects, and making, moving, changing and dealing them. */
#include "core/modules/recipe/internal.h"

const Element *element_of(const World *world, Sym item)
{
    static const Element plain;
    const Item *declared = def_find(world, &item_table, item);
    return declared ? def_extension(declared, MODULE_RECIPE) : &plain;
}

Fixed aspect_level(const World *world, Sym item, Sym aspect)
{
    const Amount *declared = find_by_sym(&element_of(world, item)->aspects, aspect);
    return declared ? declared->amount : item == aspect ? FX_ONE : 0;
}

void totals_add(const World *world, Amounts *totals, Sym item, Fixed count)
{
    const Amounts *aspects = &element_of(world, item)->aspects;
    if (!find_by_sym(aspects, item))
        amount_add(totals, item, count);
    EACH (const Amount, aspect, *aspects)
        amount_add(totals, aspect->name, fixed(real(aspect->amount) * real(count)));
}

static bool is_live(const World *world, const Stack *stack)
{
    return !stack->expires || stack->expires > world->now;
}

void totals_add_pile(const World *world, Amounts *totals, const Inventory *pile)
{
    world_spend(world, inventory_kinds(pile) / 8);
    EACH_STACK (stack, *pile)
        if (is_live(world, stack))
            totals_add(world, totals, stack->item, stack->count);
}

void counts_add_pile(const World *world, Amounts *counts, const Inventory *pile)
{
    world_spend(world, inventory_kinds(pile) / 16);
    EACH_STACK (stack, *pile)
        if (is_live(world, stack))
            amount_add(counts, stack->item, stack->count);
}

/* Unique cards */

/* Keeps the newest, up to `allowed`, and says how many more may be kept elsewhere. */
static double trim(const World *world, Inventory *pile, Sym item, double allowed)
{
    double held = inventory_count(pile, item, world->now);
    inventory_move(pile, NULL, item, held - allowed, world->now);
    return greater(0, allowed - held);
}

static void trim_everywhere(World *world, PersonId who, Sym item, double allowed)
{
    allowed = trim(world, table_of(world, who), item, allowed);
    EACH (Situation, situation, recipes_of(world, who)->situations)
        for (Pile pile = 0; pile < PILE_COUNT; pile++)
            allowed = trim(world, &situation->piles[pile], item, allowed);
    amount_set(&recipes_of(world, who)->uniques, item, 1);
}

void keep_one(World *world, PersonId who, Sym item)
{
    trim_everywhere(world, who, item, 1);
}

/* Making and moving */

void cards_make(World *world, PersonId who, Inventory *pile, Sym item, Fixed count)
{
    if (count <= 0)
        return;
    const Element *element = element_of(world, item);
    bool displaces = element->unique && holder_count(world, HELD_BY(who), item) > 0;
    if (element->unique) {
        trim_everywhere(world, who, item, 0);
        count = least_of(count, FX_ONE);
    }
    inventory_add(pile, item, real(count),
                  element->lifetime ? fixed_add(world->now, element->lifetime) : 0);
    if (element->lifetime)
        decay_arm(world, HELD_BY(who));
    if (displaces)
        inventory_changed(world, HELD_BY(who), item);
}

Fixed cards_move(const World *world, Inventory *from, Inventory *to, Sym aspect, Fixed most)
{
    Amounts counts = {0};
    counts_add_pile(world, &counts, from);
    Fixed moved = 0;
    EACH (const Amount, card, counts)
        if (aspect_level(world, card->name, aspect) > 0)
            moved += fixed(inventory_move(from, to, card->name, real(most - moved), world->now));
    vec_free(&counts);
    return moved;
}

void cards_return(World *world, PersonId who, Inventory *pile)
{
    Inventory cards = *pile;
    *pile = (Inventory){0};
    EACH_STACK (stack, cards)
        inventory_add(table_of(world, who), stack->item, real(stack->count), stack->expires);
    EACH_STACK (stack, cards)
        inventory_changed(world, HELD_BY(who), stack->item);
    inventory_free(&cards);
}

/* Xtriggers */

static Sym triggered(const Element *element, const Amounts *catalysts)
{
    EACH (const Xtrigger, xtrigger, element->xtriggers)
        if (amount_of(catalysts, xtrigger->catalyst) > 0)
            return xtrigger->result;
    return NULL;
}

/* By the card's own xtriggers, or else by those of one of its aspects. */
static Sym result_of(const World *world, Sym item, const Amounts *catalysts)
{
    const Element *element = element_of(world, item);
    Sym result = triggered(element, catalysts);
    EACH (const Amount, aspect, element->aspects)
        if (!result && aspect->amount > 0)
            result = triggered(element_of(world, aspect->name), catalysts);
    return result;
}

/* Takes the cards that change out of the pile, and counts what they become in `results`. */
static void take_triggered(const World *world, Inventory *pile, const Amounts *first,
                           const Amounts *second, Amounts *results)
{
    for (uint32_t i = inventory_kinds(pile); i-- > 0;) {
        Sym item = inventory_item(pile, i), result = result_of(world, item, first);
        result = result ? result : result_of(world, item, second);
        if (result)
            amount_add(results, result, inventory_drop(pile, item));
    }
}

void cards_trigger(World *world, Situation *situation, const Amounts *catalysts)
{
    EligibilityTest before = eligibility_of_situation(world, situation);
    Amounts results[PILE_COUNT] = {0};
    for (Pile pile = 0; pile < PILE_COUNT; pile++)
        take_triggered(world, &situation->piles[pile], catalysts, &before.totals[SCOPE_SITUATION],
                       &results[pile]);
    for (Pile pile = 0; pile < PILE_COUNT; pile++) {
        EACH (const Amount, result, results[pile])
            cards_make(world, situation->who, &situation->piles[pile], result->name,
                       result->amount);
        vec_free(&results[pile]);
    }
    eligibility_free(&before);
}

/* Decks. Only what has been dealt is stored, so a deck may be redefined at any time. */

static Syms cards_left(const World *world, PersonId who, const Dealt *dealt)
{
    Syms left = {0};
    Amounts passed = {0};
    world_spend(world, dealt->deck->cards.count / 8);
    EACH (const Sym, card, dealt->deck->cards) {
        amount_add(&passed, *card, FX_ONE);
        if (amount_of(&passed, *card) > amount_of(&dealt->cards, *card) &&
            !(element_of(world, *card)->unique &&
              amount_of(&recipes_of(world, who)->uniques, *card)))
            vec_push(&left, *card);
    }
    vec_free(&passed);
    return left;
}

void cards_deal(World *world, Situation *situation, const Deck *deck)
{
    Dealt *dealt = put_by_def(&recipes_of(world, situation->who)->dealt, deck);
    Syms left = cards_left(world, situation->who, dealt);
    if (!left.count && deck->refill) {
        dealt->cards.count = 0;
        left = cards_left(world, situation->who, dealt);
    }
    Sym card = deck->fallback;
    if (left.count) {
        Stream luck = person_stream(world, situation->who);
        card = left.at[draw_index(&luck, left.count)];
        amount_add(&dealt->cards, card, FX_ONE);
    }
    vec_free(&left);
    if (card)
        cards_make(world, situation->who, &situation->piles[PILE_KEPT], card, FX_ONE);
}
