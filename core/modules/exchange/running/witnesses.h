/* Who sees an exchange go wrong, and what they make of it. */
#pragma once
#include "core/modules/exchange/state/state.h"

/* The two who had words. `by` began the trouble. */
typedef struct {
    PersonId by, against;
} Quarrel;

/* Whether someone is able to see, and together with the two, or in their region if
 * `bree.witnesses` reaches that far. */
bool is_in_sight(const World *world, const Exchange *exchange, Quarrel quarrel, PersonId person);
/* Replaces `people` with those in sight for whom `bree.witnesses` holds, other than members. In a
 * crowd of over `most`, only so many are considered, drawn by luck. */
void find_onlookers(const World *world, const Exchange *exchange, Quarrel quarrel, uint32_t most,
                    People *people);
/* The onlookers witness the exchange in its present kind. If that is a crime, so do the other
 * members. */
void show_to_onlookers(World *world, Exchange *exchange, Outcome outcome);
/* These people witness the exchange, except members, those unable to see and those who have already
 * seen its present kind. The exchange may be over. */
void witness(World *world, Exchange *exchange, const People *people, Outcome outcome);
