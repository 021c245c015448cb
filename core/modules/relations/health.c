/* The health check `relations`. */
#include "core/kernel/health.h"
#include "core/modules/relations/internal.h"
#include <stdlib.h>

static const char *id_of(const World *world, PersonId person)
{
    return identity(world, person)->key->text;
}

static const char *record_fault(const World *world, PersonId holder, const Relation *relation)
{
    if (!two_living(world, holder, relation->other))
        return "is of themselves, or of someone who has left";
    if (abs(relation->base) > FX_ONE || abs(relation->attraction) > FX_ONE)
        return "is outside -1 to 1";
    if (record_of(ties_of(world, holder), relation->other) != relation ||
        (knowers_are_listed(world, relation->other) &&
         !find_by_person(&ties_of(world, relation->other)->known_by, holder)))
        return "is missing from the index";
    return NULL;
}

static void check_person(const World *world, PersonId person, Health *health)
{
    const Ties *ties = ties_of(world, person);
    EACH (const Relation, relation, *relations_of(world, person)) {
        const char *fault = record_fault(world, person, relation);
        if (fault)
            health_find(health, FINDING_BROKEN, "%s's record of %s %s", id_of(world, person),
                        id_of(world, relation->other), fault);
    }
    if (ties->partner && (!two_living(world, person, ties->partner) ||
                          ties_of(world, ties->partner)->partner != person))
        health_find(health, FINDING_BROKEN, "%s's partner %s is not theirs in turn",
                    id_of(world, person), id_of(world, ties->partner));
}

static void check_all(const World *world, Health *health)
{
    int64_t records = 0, indexed = 0, memberships = 0, members = 0;
    EACH (const PersonId, person, world->living) {
        check_person(world, *person, health);
        records += relations_of(world, *person)->count;
        indexed += ties_of(world, *person)->known_by.count;
        memberships += groups_of(world, *person)->count;
    }
    EACH (const People, group, relations_state(world)->members)
        members += group->count;
    if (relations_state(world)->all_listed && records != indexed)
        health_find(health, FINDING_BROKEN, "the index of who knows whom has strays");
    if (memberships != members)
        health_find(health, FINDING_BROKEN, "groups and their members disagree");
}

/* The check reads every record, and its faults do not heal by themselves, so once a day is
 * enough. */
static void sample(const World *world, void *scratch, Health *health)
{
    Fixed *due = scratch;
    if (world->now < *due)
        return;
    *due = world->now + DAY;
    check_all(world, health);
}

static void report(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    check_all(world, health);
    const RelationsSettings *settings = relations_settings(world);
    double records = 0, sum = 0, friends = 0, foes = 0, partnered = 0;
    EACH (const PersonId, person, world->living) {
        partnered += partner_of(world, *person) != NOBODY;
        EACH (const Relation, relation, *relations_of(world, *person)) {
            double regard = relation_regard(world, *person, relation);
            records++;
            sum += regard;
            friends += regard >= settings->friend_at;
            foes += regard <= settings->foe_at;
        }
    }
    double people = world->living.count;
    if (records > 0)
        health_find(health, FINDING_FIGURE,
                    "a person knows %.1f others, %.1f as friends and %.1f as foes; mean regard "
                    "%.2f; couples: %.0f",
                    records / people, friends / people, foes / people, sum / records,
                    partnered / 2);
}

const HealthCheck relations_health[] = {
    {"relations",
     "Regard stays in range, partners are mutual, and no record is of someone who has left.",
     .size = sizeof(Fixed), .sample = sample, .report = report},
    {0},
};
