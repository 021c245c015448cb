/* The health checks of `cradle`. */
#include "core/modules/life/cradle.h"

static void sample_couples(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    EACH (const PersonId, person, world->living) {
        PersonId partner = partner_of(world, *person);
        if (partner && partner_of(world, partner) != *person)
            health_find(health, FINDING_BROKEN,
                        "%s has %s for a partner, but not the other way round",
                        id_text(world, *person), id_text(world, partner));
        EACH (const Relation, relation, *relations_of(world, *person)) {
            bool romantic = relation->attraction || relation->other == partner;
            const char *why = romantic && person_lives(world, relation->other)
                                  ? couple_bar(world, *person, relation->other)
                                  : NULL;
            if (why)
                health_find(health, FINDING_BROKEN,
                            "%s is drawn to %s against the guard on couples: %s",
                            id_text(world, *person), id_text(world, relation->other), why);
        }
    }
}

typedef struct {
    uint32_t pairings, births, misfits;
} LifeTally;

static void count_event(const World *world, void *scratch, const Event *event)
{
    (void)world;
    LifeTally *tally = scratch;
    tally->pairings += event->type == &paired_event;
    tally->births += event->type == &born_event;
    tally->misfits += event->type == &misfit_event;
}

static void sample_lives(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    const Cradle *cradle = cradle_of(world);
    if (cradle->departed.count + world->living.count + 1 != world->names.roster.count)
        health_find(health, FINDING_BROKEN, "someone is neither living nor recorded as departed");
    EACH (const PersonId, person, world->living) {
        const Parentage *parentage = find_by_person(&cradle->parents, *person);
        TreeNode node = tree_node(&cradle->tree, *person);
        for (uint32_t side = 0; side < 2; side++)
            if (node.parents[side] != (parentage && side < parentage->parents.count
                                           ? parentage->parents.at[side]
                                           : NOBODY))
                health_find(health, FINDING_BROKEN, "the family tree has the wrong parents for %s",
                            id_text(world, *person));
        EACH (const Relation, relation, *relations_of(world, *person))
            if (!person_lives(world, relation->other))
                health_find(health, FINDING_BROKEN, "%s still has a record of %s, who has left",
                            id_text(world, *person), id_text(world, relation->other));
    }
}

static void report_lives(const World *world, void *scratch, Health *health)
{
    const LifeTally *tally = scratch;
    uint32_t departed = cradle_of(world)->departed.count;
    if (tally->pairings || tally->births || departed)
        health_find(health, FINDING_FIGURE, "new couples: %u, births: %u, living: %u, departed: %u",
                    tally->pairings, tally->births, world->living.count, departed);
    if (tally->misfits)
        health_find(health, FINDING_FAULT,
                    "part of `template` or `onStage` came out wrong and was left out; the "
                    "`cradle:misfit` events (%u) say where",
                    tally->misfits);
}

const HealthCheck life_health[] = {
    {.name = "couples",
     .doc = "Partnership is mutual, and no partnership or attraction fails the guard on couples.",
     .sample = sample_couples},
    {.name = "lives",
     .doc = "Everyone is living or recorded as departed, nobody keeps a record of the departed, "
            "and children get what the world declares for them.",
     .size = sizeof(LifeTally),
     .event = count_event,
     .sample = sample_lives,
     .report = report_lives},
    {0},
};
