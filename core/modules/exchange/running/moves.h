/* Making a move: for a held member the one that an input picked, and for anyone else their own. */
#pragma once
#include "core/modules/exchange/scoring/score.h"

/* The conversation in which a question or a topic would be raised: the present kind if it is one.
 */
const Kind *kind_to_talk_in(const World *world, const Exchange *exchange, PersonId speaker);
/* The remark that the move would be. It points at `move`. */
Remark remark_for(const World *world, const Exchange *exchange, PersonId speaker, const Move *move);

/* Takes the turn of a member with this move, and queues the next unless it is over. */
void take_turn_with(World *world, Exchange *exchange, PersonId speaker, Move *move);
/* Whether someone who is not held makes a move of `said`. If so, it fills in `move`. */
bool choose_move(World *world, const Exchange *exchange, const Remark *said, Move *move);
/* What follows from a move, once it has been heard. */
void move_made(World *world, Exchange *exchange, const Remark *said, Outcome landed,
               Stream *stream);

/* Settles what the present kind leaves, and goes on in another, which `by` leads. Effects may end
 * the exchange first, or take `by` out of it: then it gives false. */
bool turn_talk(World *world, Exchange *exchange, const Kind *to, PersonId by, Stream *stream);
