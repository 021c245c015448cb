/* Inheritance. Those who leave at the same moment do not inherit from each other.
 *
 * An heir who is known to be dying is passed over. But inputs come one at a time, so an heir may
 * turn out to leave at the same moment too. Each heir therefore keeps a note of their latest
 * legacies, and in that case hands them on to the other heirs first. */
#include "core/modules/life/cradle.h"
#include "core/modules/money/money.h"

static bool may_inherit(const World *world, PersonId person, PersonId leaving)
{
    return person != leaving && person_is_active(world, person) && survives(world, person);
}

static void note_legacy(World *world, PersonId heir, PersonId from, Fixed amount)
{
    Life *life = life_of(world, heir);
    if (life->inherited_at != world->now)
        life->legacies.count = 0;
    life->inherited_at = world->now;
    if (life->legacies.count < LEGACY_LIMIT || find_by_person(&life->legacies, from)) {
        Legacy *legacy = put_by_person(&life->legacies, from);
        legacy->amount = fixed_add(legacy->amount, amount);
    }
}

/* Splits some of the money of `leaving` among the partner and children of `owner`. */
static void share_out(World *world, PersonId leaving, Fixed amount, PersonId owner,
                      PersonId partner)
{
    if (amount <= 0)
        return;
    People heirs = {0};
    if (may_inherit(world, partner, leaving))
        vec_push(&heirs, partner);
    EACH_CHILD(child, tree_of(world), owner)
    if (may_inherit(world, child, leaving))
        vec_push(&heirs, child);
    sort_by_lot(world, &heirs, moment_salt(world, owner));
    money_bequeath(world, leaving, amount, &heirs);
    EACH (const PersonId, heir, heirs)
        note_legacy(world, *heir, owner, amount / heirs.count);
    vec_free(&heirs);
}

void bequeath(World *world, PersonId person)
{
    const Life *life = life_of(world, person);
    const Fixed *money = &person_at(world, person)->money;
    if (life->inherited_at == world->now) {
        EACH (const Legacy, legacy, life->legacies) {
            const Departed *owner = find_by_person(&cradle_of(world)->departed, legacy->from);
            share_out(world, person, legacy->amount < *money ? legacy->amount : *money,
                      owner->person, owner->partner);
        }
    }
    share_out(world, person, *money, person, partner_of(world, person));
}
