/* A guest's plan, made from what they believe. The planner adds their prospects (prospects.h) to
 * their knowledge a round at a time, as if they had gained each. The first proof of a desire shows
 * which gains it needs. The plan's steps obtain those gains, prerequisites first. */
#pragma once
#include "core/modules/ball/ball.h"

typedef enum { PLAN_MOVE, PLAN_TAKE, PLAN_WEAR, PLAN_USE } PlanStepKind;

typedef struct {
    PlanStepKind kind;
    Sym what;                 /* The id of a room, an item, a mask or a gadget. */
    const Statement *because; /* The statement that says it is there, if any. */
} PlanStep;
typedef VEC(PlanStep) PlanSteps;

typedef enum {
    DESIRE_NO_WAY,
    DESIRE_MET,
    DESIRE_PLANNED,
    DESIRE_HELD_BACK, /* It would cost a room or a mask that a stronger desire needs. */
} DesireStatus;

typedef enum { PURPOSE_NONE, PURPOSE_DESIRE, PURPOSE_SEARCH, PURPOSE_RETURN } Purpose;

typedef struct {
    Purpose purpose;
    const Desire *desire; /* The one pursued, or searched for. */
    PlanSteps steps;
    DesireStatus statuses[DESIRE_LIMIT];
} GuestPlan;

/* Empty for someone who is in no room. The caller frees `steps`, whose statements last until the
 * guest next learns or forgets. */
GuestPlan plan_of(const World *world, PersonId person);
/* The weight of the strongest desire that the item would serve, or 0. */
double want_of(const World *world, PersonId person, Sym item);
void put_plan(const World *world, PersonId person, Writer *out);
extern const Outline plan_shape;
