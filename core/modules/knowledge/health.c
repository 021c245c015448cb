/* The health check `knowledge`. */
#include "core/modules/knowledge/internal.h"

typedef struct {
    long long learned, conflicts;
} KnowledgeTally;

static void count(const World *world, void *scratch, const Event *event)
{
    (void)world;
    KnowledgeTally *tally = scratch;
    tally->learned += event->type == &learned_event;
    tally->conflicts += event->type == &conflict_event;
}

static bool is_sound(const Knower *self)
{
    EACH (const HeldStatement, held, self->held)
        if (held->fresh ||
            (self->cache && index_get(&self->cache->statements, held->statement->hash) != 1))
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
    const KnowledgeTally *tally = scratch;
    if (tally->learned || tally->conflicts)
        health_find(health, FINDING_FIGURE, "statements learned: %lld; conflicts: %lld",
                    tally->learned, tally->conflicts);
}

const HealthCheck knowledge_health[] = {
    {"knowledge", "Everyone's statements are settled, and nobody's rules are too costly.",
     .size = sizeof(KnowledgeTally), .event = count, .sample = sample, .report = report},
    {0},
};
