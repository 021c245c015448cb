/* What someone brings to an exchange: their nature, and their manner. None of this draws luck. */
#pragma once
#include "core/modules/exchange/state/state.h"

void natures_rebuild(World *world);
double nature_by_term(const World *world, PersonId person, NatureRole role);

/* Of a living person; usually from 0 to 1. */
static inline double nature_of(const World *world, PersonId person, NatureRole role)
{
    ExchangeState *state = exchange_state(world);
    Sym trait = state->role_traits[role];
    return trait ? trait_at_guess(world, person, trait, &state->role_guesses[role])
                 : nature_by_term(world, person, role);
}

/* From -1 to 1, for a nature from 0 to 1. */
static inline double from_middle(double nature)
{
    return (nature - 0.5) * 2;
}

/* The sum of each role's weight times from_middle of their nature. */
double trait_weights_sum(const World *world, PersonId person, const TraitWeights *trait_weights);

/* Whether a candidate comes before the best so far, which it equals on merit. The lot is the
 * person's own and lasts, so it draws on no stream. A key is a luck key, or the hash of an id. */
static inline bool wins_lot(const World *world, PersonId person, uint64_t key, uint64_t best_key)
{
    uint64_t salt = identity(world, person)->luck;
    return tie_lot(salt, key) < tie_lot(salt, best_key);
}

/* The manner that fits the person best now, or NULL if none applies. */
const Manner *fitting_manner(const World *world, PersonId person);
/* The person's manner in their exchange, or else their fitting_manner. */
const Manner *manner_of(const World *world, PersonId person);
