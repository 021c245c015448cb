/* What two people remember of their exchanges. Pointers to a PairHistory last until the next change
 * of any pair or of anyone's regard. */
#pragma once
#include "core/modules/exchange/state/state.h"

extern const Type pair_type;

/* NULL if they have no history. Both must live. */
PairHistory *pair_find(const World *world, PersonId a, PersonId b);
/* Starts to fetch what finding or making the histories among these people reads first. */
void pairs_prefetch(const World *world, const People *people);
/* Makes sure that they know each other and have a history. */
PairHistory *pair_make(World *world, PersonId a, PersonId b);
void pair_forget(World *world, PersonId a, PersonId b);
/* For when `holder` has forgotten the other. The history goes if the other has forgotten them too,
 * or if it is slight: one exchange at most, with no row behind it and no talk ahead. */
void pair_fade(World *world, PersonId holder, PersonId other);

/* What a mark is the time of: their last row, when they last made up, when they may talk again, or
 * a topic. Topics past the limit are not remembered. MARK_ROW_BY holds no time, but the PersonId of
 * whoever caused the row. */
enum { MARK_ROW, MARK_ROW_BY, MARK_MADE_UP, MARK_AGAIN, MARK_FIRST_TOPIC, MARK_LIMIT = 1 << 13 };

static inline uint32_t topic_mark(const Def *topic)
{
    return MARK_FIRST_TOPIC + topic->index;
}

static inline PairMark *pair_marks(const PairHistory *pair)
{
    return pair->mark_count > 1 ? pair->several : (PairMark *)&pair->only;
}

/* NEVER if there is no such mark. `pair` may be NULL. */
static inline Fixed pair_when(const PairHistory *pair, uint32_t what)
{
    for (uint32_t i = 0; pair && i < pair->mark_count; i++)
        if (pair_marks(pair)[i].what == what)
            return pair_marks(pair)[i].t;
    return NEVER;
}

/* A time of NEVER removes the mark. */
void pair_mark(PairHistory *pair, uint32_t what, Fixed t);
void pair_free(PairHistory *pair);

void pair_note_topic(World *world, PersonId a, PersonId b, const Topic *topic);
/* From 0, just talked about, to 1. `pair` may be NULL. */
double topic_freshness(const World *world, const PairHistory *pair, const Topic *topic);

/* How many exchanges have lately gone well between the two. Each counts for less as time passes.
 * `pair` may be NULL. */
double pair_repeats(const World *world, const PairHistory *pair);
/* Counts an exchange that has just ended. `repeats` is what pair_repeats becomes. */
void pair_note_exchange(World *world, PairHistory *pair, Outcome outcome, double repeats);

/* Removes old histories. */
void pairs_age(World *world);

/* These keep Talker.named_by and Talker.history_bits up to date. */
void pair_index(World *world, PersonId holder, PairHistory *pair);
void named_by_add(World *world, PersonId holder, PersonId named);
void named_by_drop(World *world, PersonId holder, PersonId named);
