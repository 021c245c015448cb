/* Moves that say who did what: questions, accusations and their answers, true or false. */
#pragma once
#include "core/modules/exchange/scoring/score.h"

/* What someone most firmly believes of a deed, of a person, or of both: one that names its doer
 * before one that does not. NULL if they believe nothing, or only a denial. */
const Belief *strongest_belief(const World *world, PersonId person, Sym deed, PersonId about);
/* Whether a belief is something to accuse this person of. */
bool is_grounds_against(const World *world, const Belief *belief, PersonId accused);
/* What someone has to confess. The caller frees it. */
Syms misdeeds_of(const World *world, PersonId person);

static inline bool is_questioned(const Exchange *exchange, PersonId person)
{
    Verb verb = exchange->question.verb;
    return exchange->question.to == person &&
           (verb == VERB_ASK || verb == VERB_ASK_AFTER || verb == VERB_ACCUSE);
}

/* These choose for someone who is not held, and give false for an ordinary turn. The first is for
 * the first turn of a kind with `opens`, and the second for a reply to a move. */
bool choose_opening(World *world, const Exchange *exchange, const Remark *said, Move *move);
bool choose_answer(World *world, const Exchange *exchange, PersonId speaker, Move *move);
/* Has the others hear whatever a move claims. */
void claim_made(World *world, Exchange *exchange, const Remark *said, Outcome landed);

/* lies.c */

/* Call just before the hearer is told it. */
void lie_note(World *world, PersonId hearer, Lie lie);
/* Has someone find out each lie that what they now believe exposes. */
void lies_weigh(World *world, PersonId hearer);
/* A callback of gossip: someone may go and take what they have learned to a player. */
void act_on_news(World *world, PersonId hearer, Sym key);

extern const Timer doubt_timer;
