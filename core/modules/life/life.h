/* The course of a life, `cradle` on the wire. An age follows from `born`, and a stage from the
 * age. Each midnight, in this order: people reach new stages, the old may die, those who are fond
 * of each other pair, and couples may have a child. One guard, which no setting loosens, says who
 * may be a couple; ask it through relations' may_be_couple. */
#pragma once
#include "core/kernel/kernel.h"

/* Takes someone out for good, with grief and inheritance. Does nothing if they have left. */
void life_depart(World *world, PersonId person, Sym why);

typedef struct {
    /* Set by harm. Whether a living person's death is due at this very moment. */
    bool (*is_dying)(const World *world, PersonId person);
} LifeCallbacks;

static inline LifeCallbacks *life_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_LIFE);
}

/* Either may have left. */
bool life_is_parent(const World *world, PersonId parent, PersonId child);

/* Of a living person: their age in years, and the name of their stage (NULL before the first). */
double life_age(const World *world, PersonId person);
Sym life_stage(const World *world, PersonId person);
