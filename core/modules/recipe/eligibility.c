/* Whether a recipe is eligible, and if not, what it lacks. */
#include "core/modules/recipe/internal.h"

enum { TESTS_PER_WORK = 4 };

EligibilityTest eligibility_of_offer(const World *world, PersonId who, const Amounts *offered)
{
    EligibilityTest test = {world, who, .offered = offered, .rehearsal = true};
    EACH (const Amount, card, *offered)
        totals_add(world, &test.totals[SCOPE_SITUATION], card->name, card->amount);
    return test;
}

static void add_situation(const World *world, Amounts *totals, const Situation *situation)
{
    for (Pile pile = 0; pile < PILE_COUNT; pile++)
        totals_add_pile(world, totals, &situation->piles[pile]);
    if (situation->lent)
        totals_add(world, totals, situation->lent, FX_ONE);
}

EligibilityTest eligibility_of_situation(const World *world, const Situation *situation)
{
    EligibilityTest test = {world, situation->who, situation->target};
    add_situation(world, &test.totals[SCOPE_SITUATION], situation);
    return test;
}

void eligibility_free(EligibilityTest *test)
{
    for (RequirementScope scope = 0; scope < SCOPE_COUNT; scope++)
        vec_free(&test->totals[scope]);
}

/* Few recipes look beyond their situation, so the wider totals are counted on demand. */
static const Amounts *totals_in(EligibilityTest *test, RequirementScope scope)
{
    const World *world = test->world;
    Amounts *totals = &test->totals[scope];
    if (scope == SCOPE_SITUATION || test->counted[scope])
        return totals;
    test->counted[scope] = true;
    totals_add_pile(world, totals, table_of(world, test->who));
    if (scope == SCOPE_EXTANT) {
        EACH (const Situation, situation, recipes_of(world, test->who)->situations)
            add_situation(world, totals, situation);
    } else if (test->offered) {
        EACH (const Amount, card, *test->offered) {
            Fixed held = fixed(holder_count(world, HELD_BY(test->who), card->name));
            totals_add(world, totals, card->name, -least_of(card->amount, held));
        }
    }
    return totals;
}

int32_t completions_of(const World *world, PersonId who, const Recipe *recipe)
{
    const Completions *done = find_by_def(&recipes_of(world, who)->completed, recipe);
    return done ? done->count : 0;
}

/* A run that is under way counts, so that the cap holds across situations. */
static bool is_exhausted(const EligibilityTest *test, const Recipe *recipe)
{
    if (!recipe->max_completions)
        return false;
    int64_t used = completions_of(test->world, test->who, recipe);
    EACH (const Situation, situation, recipes_of(test->world, test->who)->situations)
        used += situation->recipe == recipe;
    return used >= recipe->max_completions;
}

/* In a rehearsal, random draws depend only on the moment, so a preview, a check and a start
 * agree. */
static Sym failing_condition(const EligibilityTest *test, const Recipe *recipe)
{
    const World *world = test->world;
    if (!recipe->when)
        return NULL;
    uint64_t moment = luck_mix((uint64_t)world->now, (uint64_t)recipes_of(world, test->who)->begun);
    Stream luck = keyed_stream(world, identity(world, test->who)->luck,
                               luck_mix(recipe->def.id->hash, moment));
    return conds_failing(recipe->when, &(Ctx){world, test->who, test->target,
                                              .stream = test->rehearsal ? &luck : NULL});
}

bool is_waived(const World *world, const Requirement *requirement, bool named)
{
    return named && requirement->bounds.min > 0 && element_of(world, requirement->aspect)->verb;
}

/* Records the lack, if lacks are wanted, and returns false. */
static bool lacking(Lacks *lacks, Lack lack)
{
    if (lacks)
        vec_push(lacks, lack);
    return false;
}

static bool meets_requirements(EligibilityTest *test, const Recipe *recipe, bool named,
                               Lacks *lacks)
{
    bool met = true;
    for (RequirementScope scope = 0; scope < SCOPE_COUNT; scope++) {
        EACH (const Requirement, need, recipe->req[scope]) {
            Fixed total = amount_of(totals_in(test, scope), need->aspect);
            if ((total >= need->bounds.min && total <= need->bounds.max) ||
                is_waived(test->world, need, named && scope == SCOPE_SITUATION))
                continue;
            met = lacking(lacks, (Lack){need, scope, total});
            if (!lacks)
                return false;
        }
    }
    return met;
}

bool is_eligible(EligibilityTest *test, const Recipe *recipe, bool named, Lacks *lacks)
{
    world_spend(test->world, ++recipe_state(test->world)->tried % TESTS_PER_WORK == 0);
    if (recipe->disabled)
        return lacking(lacks, (Lack){.reason = LACK_DISABLED});
    if (is_exhausted(test, recipe))
        return lacking(lacks, (Lack){.reason = LACK_EXHAUSTED});
    bool met = meets_requirements(test, recipe, named, lacks);
    Sym failing = met || lacks ? failing_condition(test, recipe) : NULL;
    return failing ? lacking(lacks, (Lack){.reason = LACK_CONDITION, .condition = failing}) : met;
}

int64_t recipes_tried(const World *world)
{
    return recipe_state(world)->tried;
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
