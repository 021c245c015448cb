/* What follows words that land badly: a harder answer, a calm word, someone stepping in, or
 * walking off. */
#pragma once
#include "core/modules/exchange/score.h"

/* Decides how the listener takes it. True if it is to escalate; otherwise it may set the
 * exchange's reaction, for the next turn. */
bool react(World *world, Exchange *exchange, const Remark *said, const Landing *landing,
           Stream *stream);
void play_reaction(World *world, Exchange *exchange);
/* Turns it into the next kind, between these two. */
void escalate(World *world, Exchange *exchange, PersonId by, PersonId against, Stream *stream);

/* Who steps in between the two, or NOBODY. */
PersonId find_mediator(const World *world, const Exchange *exchange, PersonId a, PersonId b,
                       Stream *stream);
