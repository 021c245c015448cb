/* Choosing cards for people whom no client controls. The choice is greedy. For each aspect that
 * falls short, it takes the card with that id first and then the others in a random order. It takes
 * as few whole cards as will do, and none that would break a limit of the recipe. */
#include "core/modules/recipe/internal.h"
#include <math.h>

/* How many recipes one look ahead may weigh. */
enum { LOOKAHEAD_LIMIT = 64 };

typedef struct {
    const World *world;
    const Requirements *req;
    const Amounts *pool;
    Amounts totals;
    Amounts *picked;
} CardChoice;

/* How many more of an item can be picked, given the pool and the recipe's limits. */
static double room_for(const CardChoice *plan, Sym item)
{
    double room = real(amount_of(plan->pool, item) - amount_of(plan->picked, item));
    EACH (const Requirement, need, *plan->req) {
        Fixed level = need->bounds.max < FX_MAX ? aspect_level(plan->world, item, need->aspect) : 0;
        Fixed slack = need->bounds.max - amount_of(&plan->totals, need->aspect);
        if (level > 0)
            room = lesser(room, (double)floor_div(slack, level));
    }
    return room;
}

static void pick_toward(CardChoice *plan, const Requirement *need, Sym item)
{
    Fixed shortfall = need->bounds.min - amount_of(&plan->totals, need->aspect);
    Fixed level = shortfall > 0 ? aspect_level(plan->world, item, need->aspect) : 0;
    if (level <= 0)
        return;
    Fixed count = fixed(lesser(ceil((double)shortfall / (double)level), room_for(plan, item)));
    if (count <= 0)
        return;
    amount_add(plan->picked, item, count);
    totals_add(plan->world, &plan->totals, item, count);
}

Stream card_luck(const World *world, PersonId who)
{
    return keyed_stream(world, luck_mix(identity(world, who)->luck, MODULE_RECIPE),
                        (uint64_t)recipes_of(world, who)->begun);
}

bool plan_cards(const World *world, PersonId who, const Recipe *recipe, bool named,
                const Amounts *totals, const Amounts *pool, Amounts *picked)
{
    CardChoice plan = {world, &recipe->req[SCOPE_SITUATION], pool, .picked = picked};
    EACH (const Amount, total, *totals)
        vec_push(&plan.totals, *total);
    picked->count = 0;
    world_spend(world, 1 + (int64_t)plan.req->count * pool->count / 32);
    /* Cards that are asked for by name come first, as they may bring other aspects along. */
    EACH (const Requirement, need, *plan.req)
        if (!is_waived(world, need, named))
            pick_toward(&plan, need, need->aspect);
    bool met = true;
    Stream luck = card_luck(world, who);
    EACH (const Requirement, need, *plan.req) {
        if (is_waived(world, need, named))
            continue;
        Shuffle shuffle = shuffle_open(&luck, pool->count);
        for (uint32_t i; shuffle_next(&shuffle, &i);)
            pick_toward(&plan, need, pool->at[i].name);
        Fixed total = amount_of(&plan.totals, need->aspect);
        met &= total >= need->bounds.min && total <= need->bounds.max;
    }
    vec_free(&plan.totals);
    return met;
}

bool plan_opening(const World *world, PersonId who, const Recipe *recipe, Amounts *picked)
{
    Amounts pool = {0};
    counts_add_pile(world, &pool, table_of(world, who));
    bool found = plan_cards(world, who, recipe, false, &(Amounts){0}, &pool, picked);
    vec_free(&pool);
    return found;
}

/* Looking ahead from a slot */

typedef struct {
    const World *world;
    const Situation *situation;
    const Amounts *pool;
    Fixed room;
    Amounts *picked;
    Amounts utmost; /* The totals if the whole pool were added. */
    int weighed;
} Lookahead;

static bool is_within_reach(Lookahead *ahead, const Recipe *recipe, bool named)
{
    ahead->weighed++;
    EligibilityTest test = eligibility_of_situation(ahead->world, ahead->situation);
    Amounts *totals = &test.totals[SCOPE_SITUATION];
    bool found = plan_cards(ahead->world, ahead->situation->who, recipe, named, totals, ahead->pool,
                            ahead->picked);
    Fixed cards = 0;
    EACH (const Amount, card, *ahead->picked) {
        totals_add(ahead->world, totals, card->name, card->amount);
        cards = fixed_add(cards, card->amount);
    }
    test.offered = ahead->picked;
    test.rehearsal = true;
    found = found && cards <= ahead->room && is_eligible(&test, recipe, named, NULL);
    eligibility_free(&test);
    return found;
}

static bool target_is_within_reach(Lookahead *ahead, const SeekTarget *target)
{
    const Recipe *recipe = recipe_named(ahead->world, target);
    if (recipe)
        return is_within_reach(ahead, recipe, true);
    ahead->weighed++;
    RecipeSearch search = search_module(ahead->world, target->to, &ahead->utmost);
    bool found = false;
    while (!found && ahead->weighed < LOOKAHEAD_LIMIT && (recipe = search_next(&search)))
        found = recipe != ahead->situation->recipe && is_within_reach(ahead, recipe, false);
    vec_free(&search);
    return found;
}

void plan_ahead(const World *world, const Situation *situation, const Amounts *pool, Fixed room,
                Amounts *picked)
{
    EligibilityTest test = eligibility_of_situation(world, situation);
    Lookahead ahead = {world, situation, pool, room, picked, test.totals[SCOPE_SITUATION]};
    EACH (const Amount, card, *pool)
        totals_add(world, &ahead.utmost, card->name, card->amount);
    bool found = false;
    const Recipe *recipe = situation->recipe;
    for (uint32_t i = (uint32_t)situation->step; !found && i < recipe->steps.count; i++)
        EACH (const SeekTarget, target, recipe->steps.at[i].seek)
            found = found ||
                    (ahead.weighed < LOOKAHEAD_LIMIT && target_is_within_reach(&ahead, target));
    if (!found)
        picked->count = 0;
    vec_free(&ahead.utmost);
}
