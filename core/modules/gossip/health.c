/* The health check `gossip`. */
#include "core/modules/gossip/internal.h"

typedef struct {
    long long tellings, sightings, reports;
} GossipTally;

static void count(const World *world, void *scratch, const Event *event)
{
    (void)world;
    GossipTally *tally = scratch;
    tally->tellings += event->type == &told_event;
    tally->sightings += event->type == &witnessed_event;
    tally->reports += event->type == &report_event;
}

static void inspect(const World *world, Health *health)
{
    const Rows *crimes = rows_of(world, &crime_table);
    for (uint32_t i = 0; i < crimes->all.count; i++) {
        const Crime *crime = def_at(crimes, i);
        if (!crime_authority(world, crime))
            health_find(health, FINDING_NOTE,
                        "nobody hears reports of %s: give it a `reportTo`, or declare a group of "
                        "the kind `authority`",
                        crime->def.id->text);
    }
}

static bool is_sound(const Gossiper *state)
{
    EACH (const Favor, favor, state->owes)
        if (favor->count <= 0)
            return false;
    return state->heat >= 0 && state->accusations.count <= ACCUSATION_LIMIT;
}

static bool names_only_the_living(const World *world, const Secret *secret)
{
    EACH (const PersonId, knower, secret->known_by)
        if (!person_lives(world, *knower))
            return false;
    return person_lives(world, secret->about);
}

static void sample(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    EACH (const PersonId, person, world->living)
        if (!is_sound(gossiper(world, *person)))
            health_find(health, FINDING_BROKEN, "%s has heat, favors or reports out of range",
                        identity(world, *person)->key->text);
    EACH (const Secret, secret, gossip_state(world)->secrets)
        if (!names_only_the_living(world, secret))
            health_find(health, FINDING_BROKEN, "the secret %s names someone who has left",
                        secret->id->text);
}

static void report(const World *world, void *scratch, Health *health)
{
    (void)world;
    const GossipTally *tally = scratch;
    if (tally->tellings || tally->sightings)
        health_find(health, FINDING_FIGURE, "tellings: %lld; sightings: %lld; reports: %lld",
                    tally->tellings, tally->sightings, tally->reports);
}

const HealthCheck gossip_health[] = {
    {"gossip", "Heat and favors stay in range, and every crime has someone to be reported to.",
     .size = sizeof(GossipTally), .inspect = inspect, .event = count, .sample = sample,
     .report = report},
    {0},
};
