/* Space that the game owns. There, sharing a place means nothing: two people are together only
 * while the input `observe` has them near each other. docs/guide/games.md has the rules. Functions
 * here accept any PersonId. */
#pragma once
#include "core/modules/town/person.h"

/* A walker is in it if the game is carrying out their walk. */
static inline bool in_game_space(const World *world, PersonId person)
{
    if (!person_lives(world, person))
        return false;
    const Person *self = person_at(world, person);
    return self->place                        ? self->place->in_game_space
           : self->doing.kind == DOING_TRAVEL ? self->doing.awaits_report
                                              : town_settings(world)->space == SPACE_GAME;
}

/* For two of whom at least one is in the game's space. Someone who has left that space for another
 * root is not with those whom the game last saw near them. */
bool together_in_game_space(const World *world, PersonId a, PersonId b);

/* Near each other in the game's space; elsewhere in one root, with neither walking. */
static inline bool people_together(const World *world, PersonId a, PersonId b)
{
    if (in_game_space(world, a) || in_game_space(world, b))
        return together_in_game_space(world, a, b);
    const Place *root = person_root(world, a);
    return root && root == person_root(world, b);
}

/* Everyone else who could be together with a person, and perhaps more: those near them in the
 * game's space, and otherwise present_in_root. It changes as that does. */
const People *people_around(const World *world, PersonId person);

/* Whether a rule that looks for people at `place`, or inside it, finds this one. In the game's
 * space it finds anyone, and are_together alone decides. */
static inline bool counts_as_at(const World *world, PersonId person, const Place *place)
{
    return in_game_space(world, person) || place_within(person_place(world, person), place);
}
