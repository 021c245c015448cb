/* All that a guest believes they could come to have, and by what means.
 *
 * Keys, flags and lessons are never lost on the way to a goal, so there is no need to search
 * through orders of doing things. It is enough to spread outward from what they have, a round of
 * steps at a time, and to note for each gain the first way to it. */
#pragma once
#include "core/modules/ball/ball.h"

enum { GAIN_LIMIT = 1000, NO_GAIN = -1 };

typedef enum { GAIN_ROOM, GAIN_ITEM, GAIN_MASK, GAIN_FACT, GAIN_VAR, GAIN_USE } GainKind;

typedef struct {
    GainKind kind;
    Sym id;
    int32_t round;      /* 0 for what they have already. */
    const Place *place; /* The room, or where they must act for it. NULL if they need not. */
    const Statement *because;
    Numbers needs; /* Earlier gains. */
} Gain;

typedef struct {
    const World *world;
    PersonId person;
    VEC(Gain) gains; /* By round. */
    Index by_name;
} Prospects;

/* The person must be in a room. If `supposed` is not NULL, they are taken to hold that item too. */
Prospects prospects_of(const World *world, PersonId person, Sym supposed);
void prospects_free(Prospects *prospects);
/* Its index, or NO_GAIN. */
int32_t gain_find(const Prospects *prospects, GainKind kind, Sym id);
