/* The health checks of `recipes`: the forgotten link, the hopeless requirement, the loop with no
 * wait, and the invariants of situations and cards. */
#include "core/modules/recipe/graph.h"

enum { LOOP_NAMES = 8 };

static void inspect_recipe(const RecipeGraph *graph, const Recipe *recipe, Health *health)
{
    const char *id = recipe->def.id->text;
    Writer why = {0};
    if (is_impossible(&graph->supply, recipe, &why))
        health_find(health, FINDING_NOTE, "the recipe %s can never be eligible: %s", id,
                    writer_text(&why));
    if (!graph_reaches(graph, recipe))
        health_find(health, FINDING_NOTE,
                    "the recipe %s can never be reached: it has no `start`, and nothing that can "
                    "run seeks, spawns or begins it",
                    id);
    writer_free(&why);
    EACH (const RecipeStep, step, recipe->steps)
        if (step->finishslot && !index_find(&graph->supply.slots, step->finishslot))
            health_find(health, FINDING_NOTE,
                        "the recipe %s finishes the slot %s, which no recipe opens", id,
                        step->finishslot->text);
}

static void inspect_links(const World *world, Health *health)
{
    if (!recipe_numbered(world, 0))
        return;
    RecipeGraph graph = graph_build(world);
    EACH_RECIPE (world, recipe)
        inspect_recipe(&graph, recipe, health);
    graph_free(&graph);
}

static void report_loop(void *health, const Recipes *loop)
{
    Writer names = {0};
    for (uint32_t i = 0; i < loop->count && i < LOOP_NAMES; i++)
        put_format(&names, "%s%s", i ? ", " : "", loop->at[i]->def.id->text);
    if (loop->count > LOOP_NAMES)
        put_format(&names, " and %u more", loop->count - LOOP_NAMES);
    health_find(health, FINDING_NOTE, "a loop with no wait may run through the %s %s",
                loop->count > 1 ? "recipes" : "recipe", writer_text(&names));
    writer_free(&names);
}

static void inspect_loops(const World *world, Health *health)
{
    if (!recipe_numbered(world, 0))
        return;
    RecipeGraph graph = graph_build(world);
    graph_find_loops(&graph, report_loop, health);
    graph_free(&graph);
}

/* Invariants */

static bool is_sound(const World *world, PersonId who, const Situation *situation)
{
    return situation->who == who && situation_find(world, situation->number) == situation &&
           situation->seq && situation->until >= world->now && situation->slots.count <= SLOT_LIMIT;
}

static bool is_overdue(const World *world, const Inventory *pile)
{
    EACH_STACK (stack, *pile)
        if (element_of(world, stack->item)->lifetime && stack->expires < world->now)
            return true;
    return false;
}

static void sample_person(const World *world, PersonId who, Health *health)
{
    const char *id = identity(world, who)->key->text;
    bool overdue = is_overdue(world, table_of(world, who));
    Amounts cards = {0};
    counts_add_pile(world, &cards, table_of(world, who));
    EACH (const Situation, situation, recipes_of(world, who)->situations) {
        if (!is_sound(world, who, situation))
            health_find(health, FINDING_BROKEN, "a situation of %s is stuck or misfiled", id);
        for (Pile pile = 0; pile < PILE_COUNT; pile++) {
            overdue |= is_overdue(world, &situation->piles[pile]);
            counts_add_pile(world, &cards, &situation->piles[pile]);
        }
    }
    if (overdue)
        health_find(health, FINDING_BROKEN, "%s has a card that outlived its lifetime", id);
    EACH (const Amount, card, cards)
        if (card->amount > FX_ONE && element_of(world, card->name)->unique)
            health_find(health, FINDING_BROKEN, "%s has more than one of the unique item %s", id,
                        card->name->text);
    vec_free(&cards);
}

static void sample(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    EACH (const PersonId, person, world->living)
        sample_person(world, *person, health);
}

typedef struct {
    long long begun, done;
} RecipeTally;

static void count(const World *world, void *scratch, const Event *event)
{
    (void)world;
    RecipeTally *tally = scratch;
    tally->begun += event->type == &recipe_start_event;
    tally->done +=
        event->type == &recipe_end_event && ((const RecipeEvent *)event->data)->why == CLOSE_DONE;
}

static void report(const World *world, void *scratch, Health *health)
{
    (void)world;
    const RecipeTally *tally = scratch;
    if (tally->begun)
        health_find(health, FINDING_FIGURE, "situations: %lld begun, %lld run to their end",
                    tally->begun, tally->done);
}

const HealthCheck recipe_health[] = {
    {"recipes", "Every recipe can be reached, and can be eligible.", .inspect = inspect_links},
    {"recipe loops", "No recipes hand over in a circle without a wait.", .inspect = inspect_loops},
    {"situations", "Every situation is waiting for a time, and lifetimes and uniqueness hold.",
     .size = sizeof(RecipeTally), .event = count, .sample = sample, .report = report},
    {0},
};
