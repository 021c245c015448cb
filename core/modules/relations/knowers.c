/* Who knows a person. Records are made and crowded out far more often than this is asked, and an
 * index would have to follow every one. So the first few questions of an hour are answered by
 * asking everyone. Only when those have cost as much as an index is one built, and it is kept until
 * an hour passes with few questions. */
#include "core/modules/relations/internal.h"

enum { SCANS_AN_HOUR = 32 };

static void build_index(const World *world)
{
    EACH (const PersonId, person, world->living) {
        Ties *ties = ties_of(world, *person);
        ties->known_by.count = 0;
        vec_reserve(&ties->known_by, ties->known.entries.count); /* Knowing is mostly mutual. */
    }
    EACH (const PersonId, holder, world->living)
        EACH (const Relation, relation, ties_of(world, *holder)->known.entries)
            vec_push(&ties_of(world, relation->other)->known_by, *holder);
    relations_state(world)->knowers_kept = true;
}

const People *known_by(const World *world, PersonId person)
{
    RelationsState *state = relations_state(world);
    People *knowers = &ties_of(world, person)->known_by;
    state->knowers_asked += state->knowers_asked <= SCANS_AN_HOUR;
    if (state->knowers_kept)
        return knowers;
    if (state->knowers_asked > SCANS_AN_HOUR) {
        build_index(world);
        return knowers;
    }
    knowers->count = 0;
    EACH (const PersonId, holder, world->living)
        if (record_of(ties_of(world, *holder), person))
            vec_push(knowers, *holder);
    return knowers;
}

void knower_add(const World *world, PersonId holder, PersonId other)
{
    if (relations_state(world)->knowers_kept)
        put_by_person(&ties_of(world, other)->known_by, holder);
}

void knower_drop(const World *world, PersonId holder, PersonId other)
{
    if (!relations_state(world)->knowers_kept)
        return;
    People *knowers = &ties_of(world, other)->known_by;
    vec_remove(knowers, (PersonId *)find_by_person(knowers, holder) - knowers->at);
}

void knowers_hourly(World *world)
{
    RelationsState *state = relations_state(world);
    bool wanted = state->knowers_asked > SCANS_AN_HOUR;
    if (!wanted && (state->knowers_kept || state->knowers_asked))
        EACH (const PersonId, person, world->living)
            vec_free(&ties_of(world, *person)->known_by);
    state->knowers_kept = wanted;
    state->knowers_asked = 0;
}
