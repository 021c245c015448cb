/* A person's own state: needs, skills, habits and schedule. */
#pragma once
#include "core/modules/town/places/internal.h"

enum { HABITS_LIMIT = 64 };

extern const Type person_type, person_def_type;
/* The members of a person that `define` replaces. */
extern const Type lasting_type;
extern const char *const status_words[];

/* Call when their schedule, their knobs, the settings or the definitions have changed. */
static inline void person_forget(World *world, PersonId id)
{
    person_at(world, id)->cache = (PersonCache){0};
}

/* Sets a newcomer's state from their definition. */
void person_admit(World *world, const Newcomer *newcomer);

static inline double midpoint(Range range)
{
    return (range.lo + range.hi) / 2;
}

static inline double quality_of(const Place *place)
{
    return place ? place->quality : 1;
}

void needs_rebuild(World *world);
/* Adds each declared need that the person lacks, at its opening level. */
void needs_complete(World *world, PersonId id);
void needs_store(World *world, PersonId id);
/* Fills TownScratch.forecasts. */
void needs_forecast(const World *world, PersonId id);
/* Call just before the action starts. */
void needs_begin(World *world, PersonId id, const Action *action);
/* Call just before the action ends. Returns the relief gained as a share of the relief expected, or
 * -1 if none was expected. */
double needs_end(World *world, PersonId id, bool finished);
/* When a need will next reach urgent, desperate or 1; NEVER if none will before `limit`. */
Fixed needs_next_urge(const World *world, PersonId id, Fixed limit);

void skill_open(World *world, PersonId id, Sym skill, double level);

void actions_rebuild(World *world);
void habit_learn(World *world, PersonId id, const Action *action, double outcome);
void lockouts_expire(const World *world, Lockouts *lockouts);
void lockout_add(const World *world, Lockouts *lockouts, Lockout lockout);
bool lockout_holds(const World *world, const Lockouts *lockouts, const Action *action,
                   const Place *place);

/* The share of a doing that is done, from 0 to 1. */
static inline double share_done(const Doing *doing, Fixed now)
{
    Fixed length = doing->end - doing->start;
    return length > 0 ? clamp01((double)(now - doing->start) / (double)length) : 0;
}
