/* A move: one thing that a speaker could do with their turn. */
#pragma once
#include "core/modules/exchange/state/state.h"

typedef struct Move {
    Verb verb;
    /* The kind that it turns the talk to. NULL if it is made within a conversation. */
    const Kind *kind;
    const MoveRule *rule;
    Theme theme;
    Sym item, deed;
    PersonId about; /* Who is asked after, or blamed. */
    Sym key;        /* The belief that is told, or that a lie is made from. */
    Value value;
    bool lie;
    bool answers; /* It carries on the present thread, instead of opening one. */

    /* For an option. */
    const char *blocked;
    double rank;

    /* Filled in by move_put_in_words. */
    Sym line, line_key, text, subject, subject_words;
} Move;

typedef VEC(Move) Moves;

/* Its `move` on the wire. To those who hear it, a lie is a `tell`. */
Sym move_name(const World *world, const Move *move, bool as_heard);
/* Adds the id by which `bree.move` names it, as bare text. */
void put_option_id(const World *world, const Move *move, Writer *out);
/* What the move itself adds to a turn's score. `hearing` has the listener as its person. */
double move_fit(const Move *move, const Ctx *hearing);
/* The part of that which anyone can foresee. */
double verb_fit(const World *world, Verb verb);
