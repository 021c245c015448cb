/* Taking turns. Every turn after the first is a timer, and the members must stay together in
 * between. */
#pragma once
#include "core/modules/exchange/events/events.h"

/* Takes the next turn now and queues the one after, unless it is over or a held member's. */
void take_turn(World *world, Exchange *exchange);
/* Queues the next turn, unless it is over. */
void end_turn(World *world, Exchange *exchange, Stream *stream);
/* Takes out whoever has left the others, and interrupts what may not go on. False if it is over. */
bool goes_on(World *world, Exchange *exchange);
/* The step that comes next, and whose it is. */
TurnStep step_next(const World *world, const Exchange *exchange);
PersonId speaker_next(const World *world, const Exchange *exchange);
void let_joiners_in(Exchange *exchange);
/* Has a remark heard, with these parts to its score, and sees to what follows. */
void say(World *world, Exchange *exchange, const Remark *said, const ScoreParts *parts,
         Stream *stream);
/* Whether all its turns are taken, with no `bye` or reaction still to come. */
bool is_talked_out(const Exchange *exchange);

static inline Range turn_gap(const World *world, const Kind *kind)
{
    return kind->has_gap ? kind->gap : exchange_settings(world)->turn_gap;
}

/* The remark has no theme yet. */
Remark remark_in(const Exchange *exchange, TurnStep step, PersonId speaker, PersonId listener);
/* Scores a remark, luck included, and updates the running scores. */
TurnScore score_turn(World *world, Exchange *exchange, const Remark *said, Stream *stream);

/* Takes out whoever has left the others. The call is a ChangeCall. */
void part_on_change(World *world, void *call);
void part_on_drawing_apart(World *world, void *call);

extern const Timer turn_timer;
