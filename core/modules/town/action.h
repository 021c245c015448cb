/* What people can do. */
#pragma once
#include "core/modules/town/needs.h"
#include "core/modules/town/place.h"
#include "core/modules/town/skills.h"

typedef struct {
    const Need *need;
    Range amount;
} Relief;

typedef struct {
    const Need *need;
    double times;
} NeedRate;

typedef enum { TARGET_NONE, TARGET_PERSON } TargetKind;

typedef struct Action {
    Def def;
    Sym name, label, pose, tell;
    Range minutes;
    PlaceSpec at;
    Sym slot;
    VEC(Relief) relieves;
    VEC(NeedRate) rates;
    double base, rank, cooldown;
    const Weight *considerations;
    const Conds *who, *when, *target_if;
    const Effects *then;
    Hours hours;
    Sym job;
    bool fill;
    Syms tags;
    TargetKind target;
    Amounts trains;
    json_t *data;

    /* Caches: whether it has these tags. */
    bool sleep, social;
} Action;

extern const Table action_table;
#define ACTION KIND_DEF, .table = &action_table

/* Its label, else its name, else its id. */
static inline Sym action_label(const Action *action)
{
    return action->label ? action->label : action->name ? action->name : action->def.id;
}

/* The mean of its fast and slow parts; 1 until learned. */
double habit_of(const World *world, PersonId person, const Action *action);
double instinct_of(const World *world, PersonId person, const Action *action);
/* As the input `reward`. */
void habit_reward(World *world, PersonId person, const Action *action, double amount);
