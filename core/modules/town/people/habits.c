/* What a person carries over from past actions: habits, cooldowns and backoffs. Only what differs
 * from the default is kept, so these stay short however many actions a world has. */
#include "core/modules/town/people/internal.h"
#include <stdlib.h>

static Fixed strength(const Habit *habit)
{
    return llabs(habit->fast - FX_ONE) + llabs(habit->slow - FX_ONE);
}

static void forget_weakest(Person *person)
{
    const Habit *weakest = person->habits.at;
    EACH (const Habit, habit, person->habits)
        if (strength(habit) < strength(weakest))
            weakest = habit;
    vec_remove(&person->habits, weakest - person->habits.at);
}

static Habit habit_now(const Person *person, const Action *action)
{
    const Habit *habit = find_by_def(&person->habits, action);
    return habit ? *habit : (Habit){action, FX_ONE, FX_ONE};
}

static double bounded(const TownSettings *settings, double part)
{
    return clamp(part, settings->habit_min, settings->habit_max);
}

static void store(const World *world, Person *person, const Action *action, double fast,
                  double slow)
{
    const TownSettings *settings = town_settings(world);
    Habit habit = {action, fixed(bounded(settings, fast)), fixed(bounded(settings, slow))};
    if (!strength(&habit) && !find_by_def(&person->habits, action))
        return;
    *(Habit *)put_by_def(&person->habits, action) = habit;
    if (!strength(&habit) || person->habits.count > HABITS_LIMIT)
        forget_weakest(person);
}

void habit_learn(World *world, PersonId id, const Action *action, double outcome)
{
    const TownSettings *settings = town_settings(world);
    Person *person = person_at(world, id);
    Habit habit = habit_now(person, action);
    double pace = knob(world, id, &settings->habits), fast = real(habit.fast),
           slow = real(habit.slow);
    fast += pace * settings->habit_fast * (lesser(settings->habit_best, outcome) - 1);
    fast += pace * settings->habit_drift * (1 - fast);
    fast = bounded(settings, fast);
    slow += pace * settings->habit_slow * (fast - slow);
    store(world, person, action, fast, slow);
}

void habit_reward(World *world, PersonId person, const Action *action, double amount)
{
    Person *self = person_at(world, person);
    Habit habit = habit_now(self, action);
    store(world, self, action, real(habit.fast) + amount,
          real(habit.slow) + amount * town_settings(world)->nudge_slow);
}

void lockouts_expire(const World *world, Lockouts *lockouts)
{
    for (uint32_t i = lockouts->count; i--;)
        if (lockouts->at[i].until <= world->now)
            vec_remove(lockouts, i);
}

void lockout_add(const World *world, Lockouts *lockouts, Lockout lockout)
{
    EACH (Lockout, old, *lockouts)
        if (old->action == lockout.action && old->place == lockout.place)
            old->until = world->now;
    vec_push(lockouts, lockout);
    lockouts_expire(world, lockouts);
}

bool lockout_holds(const World *world, const Lockouts *lockouts, const Action *action,
                   const Place *place)
{
    EACH (const Lockout, lockout, *lockouts)
        if (lockout->action == action && lockout->place == place && lockout->until > world->now)
            return true;
    return false;
}
