/* The health check `knowledge`. */
#include "core/modules/knowledge/internal.h"

typedef struct {
    long long learned, conflicts;
} Tally;

static void count(const World *world, void *scratch, const Event *event)
{
    (void)world;
    Tally *tally = scratch;
    tally->learned += event->type == &learned_event;
    tally->conflicts += event->type == &conflict_event;
}

static bool is_sound(const Knower *self)
{
    EACH (const Held, held, self->held)
        if (held->fresh ||
            (self->recall && index_get(&self->recall->statements, held->statement->hash) != 1))
            return false;
    return self->held.count <= STATEMENT_LIMIT && self->doubted.count <= DOUBTS_KEPT;
}

static void sample(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    EACH (const PersonId, person, world->living) {
        const char *id = identity(world, *person)->key->text;
        if (!is_sound(knower(world, *person)))
            health_find(health, FINDING_BROKEN, "%s holds a statement twice, or unsettled", id);
        if (knower(world, *person)->rests_until)
            health_find(health, FINDING_FAULT, "%s's rules take too much effort to check", id);
    }
}

static void report(const World *world, void *scratch, Health *health)
{
    (void)world;
    const Tally *tally = scratch;
    if (tally->learned || tally->conflicts)
        health_find(health, FINDING_FIGURE, "statements learned: %lld; conflicts: %lld",
                    tally->learned, tally->conflicts);
}

const HealthCheck knowledge_health[] = {
    {"knowledge", "Everyone's statements are settled, and nobody's rules are too costly.",
     .size = sizeof(Tally), .event = count, .sample = sample, .report = report},
    {0},
};
