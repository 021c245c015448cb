/* Who knows a person. Records are made and crowded out far more often than this is asked, and an
 * index would have to follow every one. So a person's knowers are listed on demand, by asking
 * everyone, and that list is kept up until the hour ends. Only when such scans have cost as much as
 * an index are everyone's listed, and those are kept until an hour passes with few questions. */
#include "core/modules/relations/internal.h"

enum { SCANS_AN_HOUR = 32 };

static void mark_listed(const World *world, PersonId person)
{
    ties_of(world, person)->knowers_listed = relations_state(world)->some_listed = true;
}

void knowers_expect(const World *world, const People *people)
{
    if (!people->count || relations_state(world)->all_listed)
        return;
    bool *wanted = mem_new(names_of(world)->roster.count * sizeof *wanted);
    EACH (const PersonId, person, *people) {
        Ties *ties = ties_of(world, *person);
        wanted[*person] = !knowers_are_listed(world, *person);
        vec_reserve(&ties->known_by, ties->known.entries.count); /* Knowing is mostly mutual. */
    }
    EACH (const PersonId, holder, world->living)
        EACH (const Relation, relation, ties_of(world, *holder)->known.entries)
            if (wanted[relation->other])
                vec_push(&ties_of(world, relation->other)->known_by, *holder);
    EACH (const PersonId, person, *people)
        mark_listed(world, *person);
    free(wanted);
}

const People *known_by(const World *world, PersonId person)
{
    RelationsState *state = relations_state(world);
    People *knowers = &ties_of(world, person)->known_by;
    bool listed = knowers_are_listed(world, person);
    if (state->all_listed || !listed)
        state->knowers_asked += state->knowers_asked <= SCANS_AN_HOUR;
    if (listed)
        return knowers;
    if (state->knowers_asked > SCANS_AN_HOUR) {
        knowers_expect(world, &world->living);
        state->all_listed = true;
        return knowers;
    }
    EACH (const PersonId, holder, world->living)
        if (record_of(ties_of(world, *holder), person))
            vec_push(knowers, *holder);
    mark_listed(world, person);
    return knowers;
}

void knower_add(const World *world, PersonId holder, PersonId other)
{
    put_by_person(&ties_of(world, other)->known_by, holder);
}

void knower_drop(const World *world, PersonId holder, PersonId other)
{
    People *knowers = &ties_of(world, other)->known_by;
    vec_remove(knowers, (PersonId *)find_by_person(knowers, holder) - knowers->at);
}

void knowers_hourly(World *world)
{
    RelationsState *state = relations_state(world);
    bool wanted = state->knowers_asked > SCANS_AN_HOUR;
    state->knowers_asked = 0;
    if (wanted || !state->some_listed)
        return;
    state->all_listed = state->some_listed = false;
    EACH (const PersonId, person, world->living) {
        ties_of(world, *person)->knowers_listed = false;
        vec_free(&ties_of(world, *person)->known_by);
    }
}
