/* Those whom a person could meet or pick as a target at a place, dealt in a random order: everyone
 * else in its root, or with `alongTies` only those to whom they have a tie. In the game's space
 * they must be near the person instead of in the root. */
#pragma once
#include "core/modules/town/callbacks.h"
#include "core/modules/town/space.h"

typedef struct {
    const World *world;
    PersonId person;
    const Place *root;
    const People *pool; /* NULL when ties are dealt. */
    bool by_nearness;
    Shuffle shuffle;
} Company;

/* `place` may be NULL. Nobody may move while the company is being dealt. */
static inline Company company_at(const World *world, PersonId person, const Place *place,
                                 Stream luck)
{
    if (!place)
        return (Company){.shuffle = shuffle_open(&luck, 0)};
    const People *pool = town_settings(world)->along_ties ? NULL
                         : place->in_game_space           ? &person_at(world, person)->near
                                                          : present_in_root(place);
    uint32_t count = pool ? pool->count : town_callbacks(world)->tie_count(world, person);
    return (Company){
        world, person, place->root, pool, place->in_game_space, shuffle_open(&luck, count)};
}

/* NOBODY once all have been dealt. */
static inline PersonId company_next(Company *company)
{
    const World *world = company->world;
    for (uint32_t i; shuffle_next(&company->shuffle, &i);) {
        PersonId other = company->pool ? company->pool->at[i]
                                       : town_callbacks(world)->tie_at(world, company->person, i);
        if (other != company->person &&
            (company->by_nearness ? together_in_game_space(world, company->person, other)
                                  : company->pool || person_root(world, other) == company->root))
            return other;
    }
    return NOBODY;
}
