/* Cards that run out. Each holder has one timer, for the first of theirs to do so. */
#include "core/modules/recipe/internal.h"

static Fixed first_expiry(const Inventory *pile, Fixed first)
{
    if (pile)
        EACH_STACK (stack, *pile)
            if (stack->expires)
                first = least_of(first, stack->expires);
    return first;
}

static Fixed next_expiry(const World *world, Holder holder)
{
    if (!holder.person)
        return first_expiry(place_inventory(world, holder.place), NEVER);
    Fixed first = first_expiry(table_of(world, holder.person), NEVER);
    if (!has_rare_state(world, holder.person))
        return first;
    EACH (const Situation, situation, recipes_of(world, holder.person)->situations)
        for (Pile pile = 0; pile < PILE_COUNT; pile++)
            first = first_expiry(&situation->piles[pile], first);
    return first;
}

static Fixed *timer_due(World *world, Holder holder)
{
    if (holder.person)
        return &recipes_of(world, holder.person)->decay_at;
    return &((PlaceDecay *)put_by_def(&recipe_state(world)->place_decays, holder.place))->decay_at;
}

void decay_arm(World *world, Holder holder)
{
    Fixed next = next_expiry(world, holder);
    if (next == NEVER)
        return;
    Fixed *due = timer_due(world, holder);
    if (*due && *due <= next)
        return;
    *due = next;
    world_schedule(world, next, &decay_timer, holder.person,
                   holder.person ? 0 : holder.place->def.index);
}

/* `pile` is one of a situation's, or NULL for what the holder has loose. */
static void decay_pile(World *world, Holder holder, Inventory *pile)
{
    Inventory expired = {0};
    inventory_sweep(pile ? pile : holder_inventory(world, holder), &expired, world->now);
    EACH_STACK (stack, expired) {
        Sym into = element_of(world, stack->item)->decay_to;
        if (into && !chain_step(world, stack->item))
            into = NULL;
        emit(world, &recipe_decay_event,
             &(RecipeEvent){.who = holder.person,
                            .place = holder.place,
                            .item = stack->item,
                            .count = stack->count,
                            .into = into});
        if (!pile)
            inventory_changed(world, holder, stack->item);
        if (into && pile)
            cards_make(world, holder.person, pile, into, stack->count);
        else if (into)
            holder_give(world, holder, into, real(stack->count), 0);
    }
    inventory_free(&expired);
}

void decay_what_is_due(World *world, Holder holder)
{
    Fixed due = *timer_due(world, holder);
    if (!due || due > world->now)
        return;
    decay_pile(world, holder, NULL);
    if (holder.person)
        EACH (Situation, situation, recipes_of(world, holder.person)->situations)
            for (Pile pile = 0; pile < PILE_COUNT; pile++)
                decay_pile(world, holder, &situation->piles[pile]);
    *timer_due(world, holder) = 0;
    decay_arm(world, holder);
}

static void run_decay(World *world, PersonId who, int64_t place, int64_t seq)
{
    (void)seq;
    decay_what_is_due(world, who ? HELD_BY(who)
                                 : HELD_AT(def_at(rows_of(world, &place_table), (uint32_t)place)));
}

static bool accepts_decay(const World *world, PersonId who, int64_t place, int64_t seq)
{
    (void)seq;
    return who || (place >= 0 && place < rows_of(world, &place_table)->all.count);
}

const Timer decay_timer = {"recipes:decay", run_decay, .who_optional = true,
                           .accepts = accepts_decay};

/* Cards that did not come from a recipe */

static void apply_rules(World *world, Holder holder, Inventory *pile, Sym item)
{
    const Element *element = element_of(world, item);
    if (element->lifetime)
        inventory_date(pile, item, fixed_add(world->now, element->lifetime));
    if (element->unique && holder.person && inventory_count(pile, item, world->now) > 0)
        keep_one(world, holder.person, item);
}

void holdings_changed(World *world, Holder holder, Sym item)
{
    if (!def_find(world, &item_table, item))
        return;
    apply_rules(world, holder, holder_inventory(world, holder), item);
    decay_arm(world, holder);
}

static void review_pile(World *world, Holder holder, Inventory *pile)
{
    Amounts counts = {0};
    counts_add_pile(world, &counts, pile);
    EACH (const Amount, card, counts)
        apply_rules(world, holder, pile, card->name);
    vec_free(&counts);
}

void holdings_review(World *world, Holder holder)
{
    if (!holder.person && !place_inventory(world, holder.place))
        return;
    review_pile(world, holder, holder_inventory(world, holder));
    if (holder.person && has_rare_state(world, holder.person))
        EACH (Situation, situation, recipes_of(world, holder.person)->situations)
            for (Pile pile = 0; pile < PILE_COUNT; pile++)
                review_pile(world, holder, &situation->piles[pile]);
    decay_arm(world, holder);
}
