/* The options that a person weighs, and how other modules have a say in them. */
#pragma once
#include "core/modules/town/action.h"

typedef enum { LAYER_IDLE, LAYER_NEED, LAYER_ROUTINE, LAYER_JOB, LAYER_STORY } Layer;
extern const char *const layer_words[];

typedef struct {
    const Action *action;
    const Place *place; /* NULL for someone who has no place. */
    PersonId target;
    Layer layer;
    double rank, weight;
    double base;  /* The first factor of its weight. */
    Fixed travel; /* NEVER if there is no way. */
    Fixed until;  /* When its source stops requiring it, if `has_until`. */
    bool has_until, fills;
    const char *blocked; /* Why not, in words; NULL if it is open. */
    Sym detail;          /* The condition, slot or job that `blocked` is about. */
} Option;

/* A named factor of a weight. With `about`, it reads "<name> <their name>". */
typedef struct {
    Sym name;
    Fixed value;
    PersonId about;
} Part;
typedef VEC(Part) Parts;

/* A factor of an option that is being weighed. A consideration has `interned`, and a module's
 * factor has `name`. */
typedef struct {
    const char *name;
    Sym interned;
    double value;
    PersonId about;
    uint32_t option;
} Factor;

typedef struct {
    PersonId person;
    uint64_t salt;    /* For tie_lot. */
    bool blocks_only; /* Nothing will read the weights. */
    VEC(Option) options;
    VEC(Factor) factors;
} Weighing;

/* Runs once for each decision, with a Weighing. A listener should skip `blocked` options. It may
 * lower or veto any option, but raise only one with a target, because weak options without one may
 * have been dropped. It also runs in looks and checks, so it must change nothing else. */
extern const Hook weigh_hook;

/* Runs for each free action that has a target, after the definitions or settings change. A module
 * that may raise its options must multiply `most` by the most that it would, which may be
 * infinite. */
typedef struct {
    const Action *action;
    double most;
} CeilingCall;
extern const Hook ceiling_hook;

/* `name` and `why` are string literals. `about` may be NOBODY. */
void option_scale(Weighing *weighing, Option *option, const char *name, PersonId about,
                  double factor);

static inline void option_veto(Option *option, const char *why)
{
    option->blocked = why;
    option->weight = 0;
}

/* The last choice made. */
typedef struct {
    Fixed t;
    Sym reason; /* NULL until there has been one. */
    const Action *action;
    const Place *place;
    PersonId target;
    Layer layer;
    Fixed rank, weight, until;
    bool has_until;
    Parts parts;
} Decision;
