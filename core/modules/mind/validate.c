/* What a restored mind must be like, beyond what its tables say. Trimming a list that is far over
 * its cap would take quadratic time. */
#include "core/modules/mind/internal.h"
#include "core/modules/relations/settings.h"

int32_t fading_memory_count(const Mind *mind)
{
    int32_t count = 0;
    EACH (const Memory, memory, mind->memories)
        count += !memory->core;
    return count;
}

static bool validate_mind(Reader *reader, PersonId person)
{
    const World *world = reader->world;
    const Mind *mind = mind_of(world, person);
    if (mind->beliefs.count > (uint32_t)relations_settings(world)->belief_cap)
        return refuse_state(reader, MODULE_MIND, "beliefs", person, "are more than `beliefCap`");
    if (fading_memory_count(mind) > mind_settings(world)->memory_cap)
        return refuse_state(reader, MODULE_MIND, "memories", person, "are more than `memoryCap`");
    if (mind->held.count > (uint64_t)STACK_LIMIT * rows_of(world, &feeling_table)->all.count)
        return refuse_state(reader, MODULE_MIND, "feelings", person,
                            "are more than any `stack` allows");
    return true;
}

void minds_validate(Reader *reader)
{
    EACH (const PersonId, person, reader->world->living)
        if (!validate_mind(reader, *person))
            return;
}
