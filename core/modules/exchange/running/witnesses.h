/* Who sees an exchange go wrong, and what they make of it. */
#pragma once
#include "core/modules/exchange/state/state.h"

/* Replaces `people` with the onlookers that `bree.witnesses` allows: awake, and not members. */
void find_onlookers(const World *world, const Exchange *exchange, PersonId troublemaker,
                    People *people);
/* The onlookers witness the exchange in its present kind. If that is a crime, so do the other
 * members. */
void show_to_onlookers(World *world, Exchange *exchange, Outcome outcome);
/* These people witness the exchange, except members and those who have already seen its present
 * kind. The exchange may be over. */
void witness(World *world, Exchange *exchange, const People *people, Outcome outcome);
