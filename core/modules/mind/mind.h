/* The mind: how a person feels, what they remember and what they believe.
 *
 * A feeling is held for a time, and has a weight. Mood is a base, plus those weights, less the
 * pull of unmet needs. Bad feelings also leave stress, part of which passes in hours and part in
 * weeks. Nothing ticks: all three are worked out on reading. docs/modules/mind.md has the formulas.
 */
#pragma once
#include "core/modules/mind/belief.h"
#include "core/modules/mind/memory.h"

/* Every world has these, unless it declares its own with the same ids: grief, witnessed, scared,
 * helped, wronged; good_talk, long_chat, had_words, snubbed, fought, made_up, saw_row, comforted;
 * in_pain, shaken, furious, saw_harm. */
typedef struct Feeling {
    Def def;
    Sym label, emotion;
    Syms tell; /* Ways to tell it, each to follow a name: "felt let down". */
    double weight, minutes, stack_mul, stress;
    bool has_stack_mul, has_stress;
    int32_t stack;
} Feeling;

extern const Table feeling_table;
#define FEELING KIND_DEF, .table = &feeling_table

/* NULL if it is not declared. */
static inline const Feeling *feeling_named(const World *world, Sym id)
{
    return def_find(world, &feeling_table, id);
}

/* One copy of a feeling. */
typedef struct {
    const Feeling *feeling;
    Fixed until;
    Sym cause;
    PersonId about;
} HeldFeeling;

typedef VEC(HeldFeeling) HeldFeelings;

/* Of a living person. Some may have run out. */
const HeldFeelings *feelings_held(const World *world, PersonId person);

/* Of a living person, from 0 to 1. */
double mood_of(const World *world, PersonId person);
double stress_of(const World *world, PersonId person);
/* "fine" when nothing stands out. */
Sym emotion_of(const World *world, PersonId person);

/* `cause`, a word or two, and `about` are optional, and are shown on their sheet. Does nothing for
 * a NULL feeling, or for someone who has left. */
void mind_feel(World *world, PersonId person, const Feeling *feeling, Sym cause, PersonId about);

/* `mind:felt` {id, feeling, label, emotion, cause?}; `mind:changed` {id, memory, shifts}. */
extern const EventType felt_event, changed_event;
