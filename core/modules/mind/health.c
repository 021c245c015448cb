/* The health check `minds`. */
#include "core/modules/mind/internal.h"
#include "core/modules/relations/settings.h"

typedef struct {
    Fixed due;
    double samples, mood, stress;
} MindTally;

static const char *mind_fault(const World *world, const Mind *mind)
{
    if (mind->beliefs.count > (uint32_t)relations_settings(world)->belief_cap)
        return "has more beliefs than `beliefCap`";
    for (uint32_t i = 0; i < mind->beliefs.count; i++) {
        const Belief *belief = &mind->beliefs.at[i];
        if (belief->strength > FX_ONE)
            return "holds a belief with a strength outside 0 to 1";
        if (i && sym_compare(belief[-1].key, belief->key) >= 0)
            return "holds beliefs out of order, or one twice";
    }
    if (fading_memory_count(mind) > mind_settings(world)->memory_cap)
        return "has more memories than `memoryCap`";
    return mind->stress.acute < 0 || mind->stress.chronic < 0 ? "has stress below 0" : NULL;
}

static void check_all(const World *world, MindTally *tally, Health *health)
{
    EACH (const PersonId, person, world->living) {
        const char *fault = mind_fault(world, mind_of(world, *person));
        if (fault)
            health_find(health, FINDING_BROKEN, "%s %s", identity(world, *person)->key->text,
                        fault);
        tally->samples++;
        tally->mood += mood_of(world, *person);
        tally->stress += stress_of(world, *person);
    }
}

/* Five hours apart, so that the samples come round to every time of day. */
static void sample(const World *world, void *scratch, Health *health)
{
    MindTally *tally = scratch;
    if (world->now < tally->due)
        return;
    tally->due = world->now + 5 * HOUR;
    check_all(world, tally, health);
}

static void report(const World *world, void *scratch, Health *health)
{
    MindTally *tally = scratch;
    check_all(world, tally, health);
    if (tally->samples > 0)
        health_find(health, FINDING_FIGURE, "mean mood %.2f, mean stress %.2f",
                    tally->mood / tally->samples, tally->stress / tally->samples);
}

const HealthCheck mind_health[] = {
    {"minds", "Memories and beliefs stay within their caps, and in range.",
     .size = sizeof(MindTally), .sample = sample, .report = report},
    {0},
};
