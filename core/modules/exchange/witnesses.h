/* Who sees an exchange go wrong, and what they make of it. */
#pragma once
#include "core/modules/exchange/state.h"

/* Replaces `people` with those about who are awake and not in it, by `bree.witnesses`. */
void those_about(const World *world, const Exchange *exchange, PersonId troublemaker,
                 People *people);
/* Those about see it in its present kind. If that is a crime, so do its other members. */
void be_seen(World *world, Exchange *exchange, Outcome outcome);
/* These see it, unless they are in it or have seen it in this kind. It may be over. */
void witness(World *world, Exchange *exchange, const People *people, Outcome outcome);
