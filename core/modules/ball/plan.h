/* A guest's plan, made from what they believe.
 *
 * Their prospects are added to what they know, round by round, as if each were so. The first proof
 * of a desire names the gains that it takes; those, after what each needs, are the steps. */
#pragma once
#include "core/modules/ball/ball.h"

typedef enum { STEP_MOVE, STEP_TAKE, STEP_WEAR, STEP_USE } StepKind;

typedef struct {
    StepKind kind;
    Sym what;                 /* The id of a room, an item, a mask or a gadget. */
    const Statement *because; /* Why they believe that it is there, if that is by a statement. */
} Step;
typedef VEC(Step) Steps;

typedef enum {
    OUTLOOK_NO_WAY,
    OUTLOOK_MET,
    OUTLOOK_PLANNED,
    OUTLOOK_HELD_BACK, /* It would take them from a room or a mask that a stronger desire needs. */
} Outlook;

typedef enum { PURPOSE_NONE, PURPOSE_DESIRE, PURPOSE_SEARCH, PURPOSE_RETURN } Purpose;

typedef struct {
    Purpose purpose;
    const Desire *desire; /* The one pursued, or searched for. */
    Steps steps;
    Outlook outlooks[DESIRE_LIMIT];
} Plan;

/* Empty for someone who is in no room. The caller frees `steps`, whose statements last until the
 * guest next learns or forgets. */
Plan plan_of(const World *world, PersonId person);
/* The weight of the strongest desire that the item would serve, or 0. */
double want_of(const World *world, PersonId person, Sym item);
void put_plan(const World *world, PersonId person, Writer *out);
extern const Outline plan_shape;
