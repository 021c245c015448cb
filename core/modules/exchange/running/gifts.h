/* What a starter has to offer: a thing to give, or a skill to teach. None of this draws luck. */
#pragma once
#include "core/modules/exchange/state/state.h"

/* What someone would give in this kind: `named` if it is not NULL, else the kind's `gives`, else,
 * in a gift, whatever they carry most of. NULL if they have fewer than `count` of it. */
Sym item_to_give(const World *world, PersonId giver, const Kind *kind, Sym named, uint32_t count);
/* The skill in which the teacher leads most, by at least `teachOver`; NULL if there is none. */
Sym skill_to_teach(const World *world, PersonId teacher, PersonId pupil);
