/* Checks a restored state: each situation has one owner and a number of its own. Its `step` may be
 * past the recipe's end, because `define` can shorten a recipe that is running. */
#include "core/modules/recipe/internal.h"

static bool has_distinct_slots(const Situation *situation)
{
    EACH (const OpenSlot, slot, situation->slots)
        if (!slot->rule.id || slot_find(situation, slot->rule.id) != slot)
            return false;
    return true;
}

/* What is wrong with the situation, or NULL. */
static const char *flaw_in(const World *world, PersonId owner, const Situation *situation,
                           const Index *numbers)
{
    if (situation->number > recipe_state(world)->begun ||
        index_get(numbers, (uint64_t)situation->number))
        return "must have an id of its own, from s:1 up to `n`";
    if (situation->who != owner)
        return "must belong to the person that it is listed under";
    return has_distinct_slots(situation) ? NULL : "must give each slot an id of its own";
}

void validate_situations(Reader *reader)
{
    const World *world = reader->world;
    Index numbers = {0};
    EACH (const PersonId, person, world->living) {
        EACH (const Situation, situation, recipes_of(world, *person)->situations) {
            const char *flaw = flaw_in(world, *person, situation, &numbers);
            if (flaw)
                refuse_state(reader, MODULE_RECIPE, "situations", *person, "s:%lld %s",
                             (long long)situation->number, flaw);
            index_put(&numbers, (uint64_t)situation->number, 1);
        }
    }
    index_free(&numbers);
}
