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

    /* Caches. */
    bool sleep, social; /* Whether it has these tags. */
    /* For a free action: whether choosing/bounds.c can bound its appeal, and the most by which its
     * considerations and the modules can multiply its weight. */
    bool is_bounded;
    double ceiling;
} Action;

extern const Table action_table;
#define ACTION KIND_DEF, .table = &action_table

/* Its label, else its name, else its id. */
static inline Sym action_label(const Action *action)
{
    return action->label ? action->label : action->name ? action->name : action->def.id;
}

/* As the input `reward`. */
void habit_reward(World *world, PersonId person, const Action *action, double amount);
