/* What can be said at a turn: the verbs that are built in, and the moves that a world adds. */
#pragma once
#include "core/modules/exchange/exchange.h"

/* In the order that options are listed. */
typedef enum {
    VERB_NONE,
    VERB_AGREE,
    VERB_DISAGREE,
    VERB_DEFLECT,
    VERB_DENY,
    VERB_ADMIT,
    VERB_ASK,
    VERB_ASK_AFTER, /* About a person, rather than a deed. */
    VERB_ACCUSE,
    VERB_TELL,
    VERB_BLAME,
    VERB_TOPIC,
    VERB_KIND,
    VERB_GIVE,
    VERB_OWN, /* One of the world's moves. */
    VERB_LEAVE,
    /* Answers of someone who has nothing to tell. */
    VERB_PRAISE,
    VERB_SCORN,
    VERB_UNSURE,
    VERB_COUNT,
} Verb;

extern const char *const verb_words[];
#define VERB KIND_ENUM, .words = verb_words

struct MoveRule {
    Def def;
    Sym label, lacking;
    const Conds *when, *needs;
    const Rules *lands;
    const Weight *weight;
    const Effects *then, *otherwise;
    json_t *data;
};

#define MOVE_RULE KIND_DEF, .table = &move_table
