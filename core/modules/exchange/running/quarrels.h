/* What may follow a bad turn: an escalation, a calming word, someone stepping in, or someone
 * leaving. */
#pragma once
#include "core/modules/exchange/scoring/score.h"

/* Decides how the listener reacts. True if the exchange should escalate. Otherwise it may set the
 * exchange's reaction for the next turn. */
bool react(World *world, Exchange *exchange, const Remark *said, const TurnScore *turn_score,
           Stream *stream);
void play_reaction(World *world, Exchange *exchange);
/* Changes the exchange to its kind's `escalates`, with only these two as members. */
void escalate(World *world, Exchange *exchange, PersonId by, PersonId against, Stream *stream);

/* Who steps in between the two, or NOBODY. */
PersonId find_mediator(const World *world, const Exchange *exchange, PersonId a, PersonId b,
                       Stream *stream);
