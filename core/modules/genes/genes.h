/* What is passed on. A gene has alleles, of which a person carries one or two and shows the most
 * dominant. A blend is a number between the parents', with some noise; it becomes a trait, a
 * talent or an instinct, or is a look, which is only read. Everyone gets a value for everything
 * declared: from their definition, else from their parents, else by a founder's draw. */
#pragma once
#include "core/kernel/kernel.h"

/* Whom someone inherits from. */
typedef struct {
    PersonId child;
    PersonId parents[2]; /* NOBODY where there is none. */
    bool newborn;        /* Being born now, and so open to mutation. */
} Descent;

/* Set by life. */
typedef struct {
    Descent (*descent)(const World *world, PersonId child);
} GenesCallbacks;

static inline GenesCallbacks *genes_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_GENES);
}

/* Whether a declared blend gives this trait. */
bool genes_carry_trait(const World *world, Sym trait);

/* Emits `genes:mutated` for each mutation of a child just born. */
void genes_announce(World *world, PersonId child);
