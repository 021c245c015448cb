/* Running a recipe's steps. A step may move or end any situation, its own included, so the runner
 * finds its situation anew before each. */
#include "core/modules/recipe/internal.h"

static Ctx context_of(const World *world, const Situation *situation)
{
    return (Ctx){world, situation->who, situation->target};
}

/* A chance of 1 uses no random draw. */
static bool comes_off(World *world, const Situation *situation, double chance)
{
    if (chance >= 1)
        return true;
    Stream luck = person_stream(world, situation->who);
    return draw_chance(&luck, chance);
}

static void do_slot(World *world, Situation *situation, const RecipeStep *step)
{
    slot_open(world, situation, &step->slot);
}

static void do_finishslot(World *world, Situation *situation, const RecipeStep *step)
{
    slot_close(world, situation, step->finishslot);
}

void situation_wait(World *world, Situation *situation, Fixed until)
{
    situation->since = world->now;
    situation->until = until;
    situation->seq = world_schedule(world, until, &step_timer, situation->who, situation->number);
}

static void do_wait(World *world, Situation *situation, const RecipeStep *step)
{
    if (step->wait)
        situation_wait(world, situation, fixed_add(world->now, step->wait));
}

static void say(World *world, Situation *situation, Sym text)
{
    if (situation->said.count >= SAID_KEPT)
        vec_remove(&situation->said, 0);
    vec_push(&situation->said, text);
    situation_tell(world, situation, &recipe_say_event, (RecipeEvent){.text = text});
}

static void do_say(World *world, Situation *situation, const RecipeStep *step)
{
    say(world, situation, step->say);
}

/* The first eligible recipe that a seek target stands for, or NULL. */
static const Recipe *follow(EligibilityTest *test, const Recipe *current, const SeekTarget *target)
{
    const Recipe *recipe = recipe_named(test->world, target);
    if (recipe)
        return is_eligible(test, recipe, true, NULL) ? recipe : NULL;
    RecipeSearch search = search_module(test->world, target->to, &test->totals[SCOPE_SITUATION]);
    do
        recipe = search_next(&search);
    while (recipe && (recipe == current || !is_eligible(test, recipe, false, NULL)));
    vec_free(&search);
    return recipe;
}

/* With `after_wait`, the next recipe replaces the present one, which does not count as
 * completed. The steps that would have introduced it are skipped, so its preview is said instead.
 */
static void hand_over(World *world, Situation *situation, const Recipe *next, bool after_wait)
{
    if (!after_wait)
        situation_complete_recipe(world, situation);
    situation_tell(world, situation, &recipe_seek_event,
                   (RecipeEvent){.to = next, .text = next->preview.label});
    situation->recipe = next;
    situation->step = after_wait ? (int32_t)next->after_wait : 0;
    if (situation->step && next->preview.text)
        say(world, situation, next->preview.text);
}

static void do_seek(World *world, Situation *situation, const RecipeStep *step)
{
    EligibilityTest test = eligibility_of_situation(world, situation);
    EACH (const SeekTarget, target, step->seek) {
        const Recipe *next = comes_off(world, situation, target->chance)
                                 ? follow(&test, situation->recipe, target)
                                 : NULL;
        if (next) {
            hand_over(world, situation, next, target->after_wait);
            break;
        }
    }
    eligibility_free(&test);
}

static Inventory part_with(const World *world, Situation *situation, const Amounts *aspects)
{
    Inventory cards = {0};
    EACH (const Amount, wanted, *aspects)
        cards_move(world, &situation->piles[PILE_KEPT], &cards, wanted->name, wanted->amount);
    return cards;
}

static void do_eject(World *world, Situation *situation, const RecipeStep *step)
{
    Inventory cards = part_with(world, situation, &step->eject);
    cards_return(world, situation->who, &cards);
}

static void do_give(World *world, Situation *situation, const RecipeStep *step)
{
    EACH (const Amount, card, step->give)
        cards_make(world, situation->who, &situation->piles[PILE_KEPT], card->name, card->amount);
}

/* Doomed cards are taken first, so that nobody pays twice. */
static void do_take(World *world, Situation *situation, const RecipeStep *step)
{
    EACH (const Amount, wanted, step->take) {
        Fixed left = wanted->amount;
        for (Pile pile = 0; pile < PILE_COUNT; pile++)
            left -= cards_move(world, &situation->piles[pile], NULL, wanted->name, left);
    }
}

static void do_draw(World *world, Situation *situation, const RecipeStep *step)
{
    EACH (const DeckDraw, draw, step->draw)
        for (int32_t i = 0; i < draw->count && chain_step(world, situation->recipe->def.id); i++)
            cards_deal(world, situation, draw->deck);
}

static void do_trigger(World *world, Situation *situation, const RecipeStep *step)
{
    cards_trigger(world, situation, &step->trigger);
}

static bool may_spawn(World *world, const Situation *situation, const Spawn *spawn)
{
    if (!has_room_for_situation(world, situation->who) ||
        !comes_off(world, situation, spawn->chance))
        return false;
    EligibilityTest test = eligibility_of_situation(world, situation);
    bool eligible = is_eligible(&test, spawn->recipe, true, NULL);
    eligibility_free(&test);
    return eligible;
}

static void do_spawn(World *world, Situation *situation, const RecipeStep *step)
{
    const Spawn *spawn = &step->spawn;
    if (!may_spawn(world, situation, spawn))
        return;
    Situation draft = {.who = situation->who,
                       .target = situation->target,
                       .recipe = spawn->recipe,
                       .unaided = situation->unaided};
    draft.piles[PILE_KEPT] = part_with(world, situation, &spawn->elements);
    Amounts verb = {0};
    if (spawn->verb && holder_count(world, HELD_BY(draft.who), spawn->verb) >= 1)
        amount_add(&verb, spawn->verb, FX_ONE);
    else
        draft.lent = spawn->verb;
    situation_wait(world, situation_open(world, draft, &verb, situation->number), world->now);
    vec_free(&verb);
}

static void do_then(World *world, Situation *situation, const RecipeStep *step)
{
    Ctx ctx = context_of(world, situation);
    effects_run(world, step->then, &ctx, situation->recipe->def.id);
}

static void do_end(World *world, Situation *situation, const RecipeStep *step)
{
    situation_tell(world, situation, &recipe_ending_event, (RecipeEvent){.text = step->end});
    situation_end(world, situation, CLOSE_DONE);
}

static void (*const doings[STEP_KINDS])(World *, Situation *, const RecipeStep *) = {
    [STEP_SLOT] = do_slot,   [STEP_FINISHSLOT] = do_finishslot,
    [STEP_WAIT] = do_wait,   [STEP_SAY] = do_say,
    [STEP_SEEK] = do_seek,   [STEP_EJECT] = do_eject,
    [STEP_GIVE] = do_give,   [STEP_TAKE] = do_take,
    [STEP_DRAW] = do_draw,   [STEP_TRIGGER] = do_trigger,
    [STEP_SPAWN] = do_spawn, [STEP_THEN] = do_then,
    [STEP_END] = do_end,
};

static void take_step(World *world, Situation *situation)
{
    const RecipeStep *step = &situation->recipe->steps.at[situation->step++];
    Ctx ctx = context_of(world, situation);
    if (conds_hold(step->when, &ctx))
        doings[step->kind](world, situation, step);
}

void situation_run(World *world, int64_t number)
{
    for (Situation *situation; (situation = situation_find(world, number)) && !situation->seq;) {
        if ((uint32_t)situation->step >= situation->recipe->steps.count)
            situation_end(world, situation, CLOSE_DONE);
        else if (chain_step(world, situation->recipe->def.id))
            take_step(world, situation);
        else
            situation_end(world, situation, CLOSE_RUNAWAY);
    }
}

/* A card that expires just as the wait ends expires before the next step. */
static void end_wait(World *world, PersonId who, int64_t number, int64_t seq)
{
    Situation *situation = situation_find(world, number);
    if (!situation || situation->seq != seq)
        return;
    situation->seq = 0;
    decay_what_is_due(world, HELD_BY(who));
    EACH (OpenSlot, slot, situation->slots)
        slot_help_itself(world, situation, slot);
    situation_run(world, number);
}

static bool accepts_wait(const World *world, PersonId who, int64_t number, int64_t seq)
{
    const Situation *situation = situation_find(world, number);
    return !situation || situation->seq != seq || situation->who == who;
}

const Timer step_timer = {"recipes:step", end_wait, .accepts = accepts_wait};
