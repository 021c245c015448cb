/* The data of this module's events. `bree:start` and `bree:end` take the Exchange itself. */
#pragma once
#include "core/modules/exchange/scoring/score.h"
#include "core/modules/harm/harm.h"

typedef struct {
    int64_t exchange;
    const Kind *kind;
    int32_t n;
    PersonId who, to;
    People among;
    TurnStep step;
    const Topic *topic;
    Sym subject;
    const char *about, *text;
    const Manner *manner;
    TurnScore turn_score;
    Outcome outcome;
    Sym line, key;
    bool end;
    Blow harm;
} Turn;

typedef struct {
    int64_t exchange;
    PersonId who;
} MemberChange;

typedef struct {
    int64_t exchange;
    const Kind *from, *to;
    PersonId by, against;
    Sym about;
} Escalation;

typedef struct {
    PersonId witness;
    int64_t exchange;
    PersonId actor;
    const Kind *kind;
    PersonId against;
} WitnessedEvent;

typedef struct {
    PersonId holder, other;
    Fixed strength;
    Sym why;
    Cause cause;
    Fixed was;
    Sym about;
} GrudgeChange;

typedef struct {
    Sym a, b;
    Fixed strength;
    Sym why;
    Cause cause;
    Sym about;
} FeudChange;

extern const EventType *const exchange_events[];

/* Counts a turn, finds its words and emits it. `blow` may be NULL. */
void tell_turn(World *world, Exchange *exchange, const Remark *said, const TurnScore *turn_score,
               bool last, const Blow *blow);
