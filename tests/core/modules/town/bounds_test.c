/* A decision skips options by their bounds, and must never skip one that could be drawn. */
#include "core/modules/town/choosing/internal.h"
#include "server/generator/reference.h"
#include "tests/core/modules/town/town_test.h"

static bool has_option(const Option *options, uint32_t count, const Option *wanted)
{
    for (const Option *option = options; option < options + count; option++)
        if (option->action == wanted->action && option->place == wanted->place &&
            option->target == wanted->target && option->layer == wanted->layer)
            return option->weight == wanted->weight && option->rank == wanted->rank;
    return false;
}

/* Returns how many open options were skipped. */
static int check_skipped(const World *world, PersonId id)
{
    const Weighing *weighing = weigh_options(world, id, ANY_RANK, KEEP_CONTENDERS);
    double rank = town_of(world)->scratch.cutoff.rank,
           least = town_of(world)->scratch.cutoff.weight;
    VEC(Option) kept = {0};
    EACH (const Option, option, weighing->options)
        vec_push(&kept, *option);
    weighing = weigh_options(world, id, ANY_RANK, KEEP_ALL);
    int skipped = 0;
    EACH (const Option, option, weighing->options) {
        if (!option_is_open(option) || has_option(kept.at, kept.count, option))
            continue;
        skipped++;
        if (option->rank > rank || (option->rank == rank && option->weight >= least))
            ck_abort_msg("%s was skipped", option->action->def.id->text);
    }
    vec_free(&kept);
    return skipped;
}

TEST(every_option_that_reaches_the_cutoff_is_weighed)
{
    json_t *definition = reference_town(120);
    World *world = given_json(definition);
    json_decref(definition);
    forget_events(world, false);
    int skipped = 0;
    for (int i = 0; i < 20; i++) {
        advance(world, 71);
        EACH (const PersonId, id, world->living)
            skipped += check_skipped(world, *id);
    }
    ck_assert_int_gt(skipped, 1000);
}
END_TEST
