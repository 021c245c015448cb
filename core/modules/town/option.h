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

/* The same while weighing: a consideration, by `interned`, or a module's factor, by `name`. */
typedef struct {
    const char *name;
    Sym interned;
    double value;
    PersonId about;
    uint32_t option;
} Factor;

typedef struct {
    PersonId person;
    VEC(Option) options;
    VEC(Factor) factors;
} Weighing;

/* Once for each decision, with the options weighed. Skip those that are `blocked`. A listener may
 * lower or veto any option, but raise only one that has a target, since others that cannot win may
 * be left out. It also runs in looks and checks, so it changes nothing else. The call is a
 * Weighing. */
extern const Hook weigh_hook;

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
