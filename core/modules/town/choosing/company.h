/* Those whom a person could meet or pick as a target at a place, dealt in a random order: everyone
 * else in its root, or with `alongTies` only those to whom they have a tie. */
#pragma once
#include "core/modules/town/callbacks.h"
#include "core/modules/town/person.h"

typedef struct {
    const World *world;
    PersonId person;
    const Place *root;
    bool along_ties;
    Shuffle shuffle;
} Company;

/* `place` may be NULL. Nobody may move while the company is being dealt. */
static inline Company company_at(const World *world, PersonId person, const Place *place,
                                 Stream luck)
{
    bool along_ties = town_settings(world)->along_ties;
    uint32_t count = !place       ? 0
                     : along_ties ? town_callbacks(world)->tie_count(world, person)
                                  : present_in_root(place)->count;
    return (Company){world, person, place ? place->root : NULL, along_ties,
                     shuffle_open(&luck, count)};
}

/* NOBODY once all have been dealt. */
static inline PersonId company_next(Company *company)
{
    const World *world = company->world;
    for (uint32_t i; shuffle_next(&company->shuffle, &i);) {
        PersonId other = company->along_ties
                             ? town_callbacks(world)->tie_at(world, company->person, i)
                             : present_in_root(company->root)->at[i];
        if (other != company->person &&
            (!company->along_ties || person_root(world, other) == company->root))
            return other;
    }
    return NOBODY;
}
