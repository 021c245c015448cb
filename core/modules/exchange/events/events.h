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
    Sym move;
    bool lie;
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
    int64_t exchange;
    PersonId by, with;
    const Kind *from, *to;
    Outcome outcome;
} KindChange;

/* An accusation, or an answer to one. */
typedef struct {
    PersonId who, to;
    int64_t exchange;
    Sym deed;
    bool lie;
} Charge;

typedef struct {
    PersonId hearer, liar;
    Sym key;
} Caught;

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

extern const EventType exchange_waiting_event, exchange_turned_event, accused_event, admitted_event,
    denied_event, caught_event;
extern const EventType *const exchange_events[];

/* Adds the subject of a theme that `opener` raised. It must have one. */
void put_theme_subject(const Talk *talk, PersonId opener, const Theme *theme, Writer *out);
/* Fills in the words of `move`, which is the remark's. It changes nothing else. */
void move_put_in_words(const World *world, const Exchange *exchange, const Remark *said,
                       Move *move);

/* Counts a turn, finds its words and emits it. `blow` may be NULL. */
void tell_turn(World *world, Exchange *exchange, const Remark *said, const TurnScore *turn_score,
               bool last, const Blow *blow);
