/* Slots, through which cards are added to a situation that is under way. */
#include "core/modules/recipe/internal.h"

OpenSlot *slot_find(const Situation *situation, Sym id)
{
    EACH (OpenSlot, slot, situation->slots)
        if (slot->rule.id == id)
            return slot;
    return NULL;
}

void slot_close(World *world, Situation *situation, Sym id)
{
    OpenSlot *slot = slot_find(situation, id);
    if (!slot)
        return;
    struct_free(&slot_rule_type, &slot->rule);
    vec_free(&slot->holds);
    vec_remove(&situation->slots, slot - situation->slots.at);
    situation_tell(world, situation, &recipe_slot_event,
                   (RecipeEvent){.slot = id, .change = SLOT_CLOSED});
}

void slot_open(World *world, Situation *situation, const SlotRule *rule)
{
    slot_close(world, situation, rule->id);
    if (situation->slots.count >= SLOT_LIMIT)
        slot_close(world, situation, situation->slots.at[0].rule.id);
    OpenSlot *slot = vec_add(&situation->slots);
    struct_copy(&slot_rule_type, &slot->rule, rule);
    situation_tell(world, situation, &recipe_slot_event,
                   (RecipeEvent){.slot = rule->id, .change = SLOT_OPENED, .text = rule->label});
    slot_help_itself(world, situation, slot);
}

Sym slot_bar(const World *world, const SlotRule *rule, Sym item)
{
    EACH (const Amount, forbidden, rule->forbidden)
        if (aspect_level(world, item, forbidden->name) > 0)
            return forbidden->name;
    return NULL;
}

bool slot_admits(const World *world, const SlotRule *rule, Sym item)
{
    bool allowed = !rule->allowed.count;
    EACH (const Amount, wanted, rule->allowed)
        allowed |= aspect_level(world, item, wanted->name) >= wanted->amount;
    return allowed && !slot_bar(world, rule, item);
}

Fixed slot_room(const OpenSlot *slot)
{
    Fixed room = slot->rule.max;
    EACH (const Amount, card, slot->holds)
        room = fixed_add(room, -card->amount);
    return slot->rule.max ? room : FX_MAX;
}

void slot_fill(World *world, Situation *situation, OpenSlot *slot, Sym item, Fixed count)
{
    Inventory *pile = &situation->piles[slot->rule.consumes ? PILE_DOOMED : PILE_KEPT];
    inventory_move(table_of(world, situation->who), pile, item, real(count), world->now);
    amount_add(&slot->holds, item, count);
    situation_tell(
        world, situation, &recipe_slot_event,
        (RecipeEvent){.slot = slot->rule.id, .change = SLOT_FILLED, .item = item, .count = count});
    inventory_changed(world, HELD_BY(situation->who), item);
}

/* The loose cards that may be put in automatically. A slot that admits anything gets no verbs. */
static Amounts fitting_cards(const World *world, PersonId who, const SlotRule *rule)
{
    Amounts cards = {0};
    counts_add_pile(world, &cards, table_of(world, who));
    for (uint32_t i = cards.count; i-- > 0;)
        if (!slot_admits(world, rule, cards.at[i].name) ||
            (!rule->allowed.count && element_of(world, cards.at[i].name)->verb))
            vec_remove(&cards, i);
    return cards;
}

void slot_help_itself(World *world, Situation *situation, OpenSlot *slot)
{
    bool chooses = situation->unaided && chooses_freely(world, situation->who) &&
                   person_can(world, situation->who, ABLE_TO_ACT);
    if (slot->holds.count || !(slot->rule.greedy || chooses))
        return;
    Amounts pool = fitting_cards(world, situation->who, &slot->rule), picked = {0};
    if (pool.count && chooses)
        plan_ahead(world, situation, &pool, slot_room(slot), &picked);
    if (pool.count && !picked.count) {
        Stream luck = stream_open(card_luck(world, situation->who).state, (uint64_t)world->now);
        const Amount *card = &pool.at[draw_index(&luck, pool.count)];
        amount_add(&picked, card->name, least_of(least_of(FX_ONE, card->amount), slot_room(slot)));
    }
    EACH (const Amount, card, picked)
        slot_fill(world, situation, slot, card->name, card->amount);
    vec_free(&pool);
    vec_free(&picked);
}
