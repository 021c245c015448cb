/* Three questions that every module asks before it has someone do or notice anything: whether they
 * are able, whether the choice is the simulation's to make, and whether two people are together.
 * Ask again when something delayed comes due, because the answers change. */
#pragma once
#include "core/modules/town/callbacks.h"
#include "core/modules/town/space.h"

/* Neither gone, away nor down with wounds. It is for what sleep does not put off, such as a birth
 * at midnight. Accepts any PersonId. */
static inline bool person_is_well(const World *world, PersonId person)
{
    return person_is_active(world, person) &&
           !(person_is_held(world, person) && town_callbacks(world)->is_down(world, person));
}

/* Nobody can do anything who is gone, away, asleep or down with wounds. Beyond that it depends on
 * their age. Accepts any PersonId. */
static inline bool person_can(const World *world, PersonId person, Ability ability)
{
    const TownCallbacks *callbacks = town_callbacks(world);
    return person_is_well(world, person) && !person_is_asleep(world, person) &&
           callbacks->is_old_enough(world, person, ability);
}

/* Whether the simulation makes this person's choices. It makes none for a player: what they say,
 * whom they pair with and when they leave all wait for their input. Accepts any PersonId. */
static inline bool chooses_freely(const World *world, PersonId person)
{
    return person_lives(world, person) && !person_at(world, person)->player;
}

/* Whether two people can meet, talk and witness each other. They must be people_together, unless
 * the world has its own rule. That replaces sharing a root, but not being near in the game's space.
 * Accepts any PersonId. */
static inline bool are_together(const World *world, PersonId a, PersonId b)
{
    if (!person_is_active(world, a) || !person_is_active(world, b))
        return false;
    Togetherness rule = town_callbacks(world)->together(world, a, b);
    if (in_game_space(world, a) || in_game_space(world, b))
        return rule != TOGETHER_NO && together_in_game_space(world, a, b);
    if (rule != TOGETHER_BY_PLACE)
        return rule == TOGETHER_YES;
    return !person_is_walking(world, a) && !person_is_walking(world, b) &&
           person_root(world, a) == person_root(world, b);
}

/* Whether the game, or the world's own rule for are_together, parts two active people. This is for
 * code that has its own measure of nearness, such as tiles. */
static inline bool kept_apart(const World *world, PersonId a, PersonId b)
{
    return town_callbacks(world)->together(world, a, b) == TOGETHER_NO ||
           ((in_game_space(world, a) || in_game_space(world, b)) &&
            !together_in_game_space(world, a, b));
}
