/* The terms of `recipes`, and the effect by which townspeople use them. */
#include "core/modules/recipe/internal.h"

static Value aspect_term(const Ctx *ctx, const Arg *arg)
{
    Amounts totals = {0};
    totals_add_pile(ctx->world, &totals, table_of(ctx->world, ctx->person));
    Fixed total = amount_of(&totals, arg->text);
    vec_free(&totals);
    return value_number(real(total));
}

static Value completed_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(completions_of(ctx->world, ctx->person, arg->def));
}

static Value situations_term(const Ctx *ctx, const Arg *arg)
{
    int count = 0;
    EACH (const Situation, situation, recipes_of(ctx->world, ctx->person)->situations)
        count += !arg->def || situation->recipe == arg->def;
    return value_number(count);
}

static Value equipped_term(const Ctx *ctx, const Arg *arg)
{
    Amounts picked = {0};
    bool equipped = plan_opening(ctx->world, ctx->person, arg->def, &picked);
    vec_free(&picked);
    return value_bool(equipped);
}

const Term recipe_terms[] = {
    {"aspect", "aspect:<aspect>", "Its total among the items that they hold loose.",
     .arg = {ARG_TEXT}, .eval = aspect_term},
    {"completed", "completed:<recipe>", "How many times they have completed the recipe.",
     .arg = {ARG_DEF, .table = &recipe_table}, .eval = completed_term},
    {"situations", "situations[:<recipe>]",
     "How many situations they have under way, or how many that run the recipe.",
     .arg = {ARG_DEF, .optional = true, .table = &recipe_table}, .eval = situations_term},
    {"equipped", "equipped:<recipe>", "Whether they hold what the recipe's `req` asks for.",
     .arg = {ARG_DEF, .table = &recipe_table}, .eval = equipped_term},
    {0},
};

static bool may_begin(const Ctx *ctx, const Recipe *recipe, const Amounts *picked)
{
    EligibilityTest test = eligibility_of_offer(ctx->world, ctx->person, picked);
    test.target = ctx->target;
    test.rehearsal = false;
    bool eligible = is_eligible(&test, recipe, false, NULL);
    eligibility_free(&test);
    return eligible;
}

/* Its first step is queued for now, so that it never runs inside another's effects. */
static void recipe_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    Situation draft = {
        .who = ctx->person, .target = ctx->target, .recipe = arg->def, .unaided = true};
    Amounts picked = {0};
    if (person_can(world, draft.who, ABLE_TO_ACT) && has_room_for_situation(world, draft.who) &&
        plan_opening(world, draft.who, draft.recipe, &picked) &&
        may_begin(ctx, draft.recipe, &picked) && chain_step(world, draft.recipe->def.id))
        situation_wait(world, situation_open(world, draft, &picked, 0), world->now);
    vec_free(&picked);
}

const Effect recipe_effects[] = {
    {"recipe", "recipe:<recipe>",
     "Begins the recipe with what they hold, if it is eligible, and fills its slots for them.",
     .arg = {ARG_DEF, .table = &recipe_table}, .apply = recipe_effect},
    {0},
};
