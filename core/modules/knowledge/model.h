/* A model is all that follows from some statements at one time.
 *
 * Statements are added one by one, each to its fixpoint. Evaluation is semi-naive: a new fact is
 * joined once with those before it, through an index on every argument. A fact keeps its first
 * derivation, so if the statements come most trusted first, that is a most trusted one, and the
 * statement that completes a conflict is the least trusted in it.
 *
 * Work is counted in steps that depend on the statements alone, so where the effort runs out it
 * does so at the same point everywhere. The statements must outlive the model. */
#pragma once
#include "core/modules/knowledge/statement.h"

enum { FACT_LIMIT = 500000, GROUND_LIMIT = 2000000, FACT_BYTES = 2 * CLAUSE_BYTES };

/* How many steps of reasoning make one unit of world_spend. */
enum { STEPS_PER_WORK = 300 };

/* A term or an atom with no variables. Equal ones share a number, which is never 0. */
typedef struct {
    Sym type, name;
    int32_t time;
    uint32_t arguments; /* Where they begin in Model.numbers. */
    uint32_t twin;      /* The next Ground with the same hash. */
    uint32_t fact;      /* For an atom that holds: its fact's number, plus 1. */
    uint32_t bytes;     /* About how long it is to write. */
    uint8_t arity, depth;
} Ground;

typedef struct {
    const Statement *by; /* The fact or rule that gave it; NULL for `time-is`. */
    uint32_t atom;       /* A Ground. */
    uint32_t premises;   /* Where the facts that matched the body begin in Model.numbers. */
    uint32_t stage;      /* How many statements were added before the one that led to it. */
    uint32_t walk;       /* The number of the last proof walk that visited it. */
    bool sourced;        /* Some statement in its proof has a source. */
} Fact;

typedef VEC(uint32_t) Numbers;

typedef struct {
    int64_t effort; /* The steps left. Below 0, the model is incomplete. */
    int32_t time;
    uint32_t stages;
    VEC(Ground) grounds;
    VEC(Fact) facts; /* Premises come before what follows from them. */
    Numbers numbers;
    Numbers conflict; /* The facts that matched a watched goal, if any did. */

    /* Private. */
    const World *world;
    int64_t unbilled; /* Steps really taken that world_spend has not been told of. */
    uint32_t joined, walks;
    Index by_hash, chains;
    VEC(struct ChainEntry) entries;
    VEC(struct Trigger) triggers;
} Model;

void model_open(Model *model, const World *world, int32_t time, int64_t effort);
void model_close(Model *model);

/* For the model's own files: counts as the world's work the steps since `effort` was `before`. */
void model_bill(Model *model, int64_t before);

/* Makes a goal a conflict. Call it before adding statements. */
void model_watch(Model *model, const Clause *goal);
/* False if the statement completes a conflict. The model is then half changed: read what you
 * need, and undo it. */
bool model_add(Model *model, const Statement *statement);

typedef struct {
    uint32_t facts, entries, triggers;
} ModelMark;

ModelMark model_mark(const Model *model);
/* Takes back what was added since the mark. Those statements still count as stages. */
void model_undo(Model *model, ModelMark mark);

/* Finds up to `most` ways in which the goal holds, and returns how many. For each, it appends to
 * `found` the facts that match the goal's atoms. */
uint32_t model_match(Model *model, const Clause *goal, uint32_t most, Numbers *found);
bool model_proves(Model *model, const Clause *goal);

/* Replaces `support` with these facts and all that they rest on, each once. */
void model_support(Model *model, const uint32_t *facts, uint32_t count, Numbers *support);
/* Replaces `sources` with the union of those facts' provenance, in order. */
void model_provenance(Model *model, const uint32_t *facts, uint32_t count, Syms *sources);

static inline const Ground *fact_atom(const Model *model, const Fact *fact)
{
    return &model->grounds.at[fact->atom];
}

static inline const Ground *ground_argument(const Model *model, const Ground *ground, uint32_t i)
{
    return &model->grounds.at[model->numbers.at[ground->arguments + i]];
}

static inline uint32_t premise_count(const Fact *fact)
{
    return fact->by ? fact->by->clause->atom_count : 0;
}

/* Bare text, as a statement would have it. */
void spell_ground(Writer *out, const Model *model, const Ground *ground);
