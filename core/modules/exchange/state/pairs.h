/* What two people remember of their exchanges. Pointers to a PairHistory last until the next change
 * of any pair or of anyone's regard. */
#pragma once
#include "core/modules/exchange/state/state.h"

extern const Type pair_type;

/* NULL if they have no history. Both must live. */
PairHistory *pair_find(const World *world, PersonId a, PersonId b);
/* Makes sure that they know each other and have a history. */
PairHistory *pair_make(World *world, PersonId a, PersonId b);
void pair_forget(World *world, PersonId a, PersonId b);

/* Their last row, when they last made up, and when they may talk again. */
extern const Def row_mark, made_up_mark, again_mark;
/* The time of such a mark, or of a topic. NEVER if there is none, and `pair` may be NULL. */
Fixed pair_when(const PairHistory *pair, const Def *what);
/* A time of NEVER removes the mark. */
void pair_mark(PairHistory *pair, const Def *what, Fixed t);

void pair_note_topic(World *world, PersonId a, PersonId b, const Topic *topic);
/* From 0, just talked about, to 1. `pair` may be NULL. */
double topic_freshness(const World *world, const PairHistory *pair, const Topic *topic);

/* How many exchanges have lately gone well between the two. Each counts for less as time passes.
 * `pair` may be NULL. */
double pair_repeats(const World *world, const PairHistory *pair);
/* Counts an exchange that has just ended. `repeats` is what pair_repeats becomes. */
void pair_note_exchange(World *world, PairHistory *pair, Outcome outcome, double repeats);

/* Removes a person's old histories. */
void pairs_age(World *world, PersonId holder);

/* These keep Talker.named_by up to date. */
void named_by_add(World *world, PersonId holder, PersonId named);
void named_by_drop(World *world, PersonId holder, PersonId named);
