/* Whether a recipe is eligible, and if not, what it lacks. */
#include "core/modules/recipe/internal.h"

Trial trial_of_offer(const World *world, PersonId who, const Amounts *offered)
{
    Trial trial = {world, who, .offered = offered, .rehearsal = true};
    EACH (const Amount, card, *offered)
        totals_add(world, &trial.totals[SCOPE_SITUATION], card->name, card->amount);
    return trial;
}

static void add_situation(const World *world, Amounts *totals, const Situation *situation)
{
    for (Pile pile = 0; pile < PILE_COUNT; pile++)
        totals_add_pile(world, totals, &situation->piles[pile]);
    if (situation->lent)
        totals_add(world, totals, situation->lent, FX_ONE);
}

Trial trial_of_situation(const World *world, const Situation *situation)
{
    Trial trial = {world, situation->who, situation->target};
    add_situation(world, &trial.totals[SCOPE_SITUATION], situation);
    return trial;
}

void trial_free(Trial *trial)
{
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        vec_free(&trial->totals[scope]);
}

/* Few recipes look beyond their situation, so the wider totals are counted on demand. */
static const Amounts *totals_in(Trial *trial, Scope scope)
{
    const World *world = trial->world;
    Amounts *totals = &trial->totals[scope];
    if (scope == SCOPE_SITUATION || trial->counted[scope])
        return totals;
    trial->counted[scope] = true;
    totals_add_pile(world, totals, table_of(world, trial->who));
    if (scope == SCOPE_EXTANT) {
        EACH (const Situation, situation, maker(world, trial->who)->situations)
            add_situation(world, totals, situation);
    } else if (trial->offered) {
        EACH (const Amount, card, *trial->offered) {
            Fixed held = fixed(holder_count(world, HELD_BY(trial->who), card->name));
            totals_add(world, totals, card->name, -least_of(card->amount, held));
        }
    }
    return totals;
}

int32_t completions_of(const World *world, PersonId who, const Recipe *recipe)
{
    const Completions *done = find_by_def(&maker(world, who)->completed, recipe);
    return done ? done->count : 0;
}

/* A run that is under way counts, so that the cap holds across situations. */
static bool is_exhausted(const Trial *trial, const Recipe *recipe)
{
    if (!recipe->max_completions)
        return false;
    int64_t used = completions_of(trial->world, trial->who, recipe);
    EACH (const Situation, situation, maker(trial->world, trial->who)->situations)
        used += situation->recipe == recipe;
    return used >= recipe->max_completions;
}

/* A rehearsal's luck is fixed for the moment, so a preview, a check and a start all agree. */
static Sym failing_condition(const Trial *trial, const Recipe *recipe)
{
    const World *world = trial->world;
    if (!recipe->when)
        return NULL;
    uint64_t moment = luck_mix((uint64_t)world->now, (uint64_t)maker(world, trial->who)->begun);
    Stream luck = keyed_stream(world, identity(world, trial->who)->luck,
                               luck_mix(recipe->def.id->hash, moment));
    return conds_failing(recipe->when, &(Ctx){world, trial->who, trial->target,
                                              .stream = trial->rehearsal ? &luck : NULL});
}

bool is_waived(const World *world, const Requirement *requirement, bool named)
{
    return named && requirement->bounds.min > 0 && element_of(world, requirement->aspect)->verb;
}

/* Always false. */
static bool lacking(Lacks *lacks, Lack lack)
{
    if (lacks)
        vec_push(lacks, lack);
    return false;
}

static bool meets_requirements(Trial *trial, const Recipe *recipe, bool named, Lacks *lacks)
{
    bool met = true;
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
        EACH (const Requirement, need, recipe->req[scope]) {
            Fixed total = amount_of(totals_in(trial, scope), need->aspect);
            if ((total >= need->bounds.min && total <= need->bounds.max) ||
                is_waived(trial->world, need, named && scope == SCOPE_SITUATION))
                continue;
            met = lacking(lacks, (Lack){need, scope, total});
            if (!lacks)
                return false;
        }
    }
    return met;
}

bool is_eligible(Trial *trial, const Recipe *recipe, bool named, Lacks *lacks)
{
    workshop(trial->world)->tried++;
    if (recipe->disabled)
        return lacking(lacks, (Lack){.reason = LACK_DISABLED});
    if (is_exhausted(trial, recipe))
        return lacking(lacks, (Lack){.reason = LACK_EXHAUSTED});
    bool met = meets_requirements(trial, recipe, named, lacks);
    Sym failing = met || lacks ? failing_condition(trial, recipe) : NULL;
    return failing ? lacking(lacks, (Lack){.reason = LACK_CONDITION, .condition = failing}) : met;
}

int64_t recipes_tried(const World *world)
{
    return workshop(world)->tried;
}

static void describe_requirement(const Lack *lack, Writer *out)
{
    static const char *const where[] = {"", " on the table", " among all their cards"};
    Bounds bounds = lack->requirement->bounds;
    if (lack->total < bounds.min)
        put_format(out, "needs at least %.15g ", real(bounds.min));
    else if (bounds.max)
        put_format(out, "allows at most %.15g ", real(bounds.max));
    else
        put_format(out, "allows no ");
    put_format(out, "%s%s, and has %.15g", lack->requirement->aspect->text, where[lack->scope],
               real(lack->total));
}

void lack_describe(const Lack *lack, Writer *out)
{
    if (lack->reason == LACK_ASPECT)
        describe_requirement(lack, out);
    else if (lack->reason == LACK_CONDITION)
        put_format(out, "needs the condition %s", lack->condition->text);
    else
        put_format(out, lack->reason == LACK_DISABLED ? "is disabled"
                                                      : "has been done as often as it may be");
}
