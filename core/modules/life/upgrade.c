/* Saved games of rules 1, which recorded no stays and no former partners. */
#include "core/modules/life/cradle.h"

/* `ref` is the former partner. */
static void tell_barred(World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)seq;
    if (person_lives(world, (PersonId)ref))
        couple_tell_parted(world, person, (PersonId)ref, PARTED_BARRED);
}

static bool names_another(const World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)seq;
    return ref > 0 && ref < names_of(world)->roster.count && ref != person;
}

const Timer barred_timer = {"cradle:barred", tell_barred, .accepts = names_another};

/* A couple that fails the guard is parted here, and `parted` follows when the world next runs. */
static void end_barred_romances(World *world, PersonId person)
{
    if (partner_stored(world, person) && !partner_of(world, person))
        world_schedule(world, world->now, &barred_timer, person, couple_unlink(world, person));
    EACH (const Relation, relation, *relations_of(world, person))
        if (relation->attraction && couple_bar(world, person, relation->other))
            attraction_change(world, person, relation->other, 0);
}

void upgrade_lives(World *world, int32_t rules)
{
    if (rules > 1)
        return;
    EACH (const Departed, departed, cradle_of(world)->departed)
        if (person_lives(world, departed->partner))
            partner_remember(world, departed->partner, departed->person);
    EACH (const PersonId, person, world->living) {
        stays_update(world, *person, true);
        if (partner_stored(world, *person))
            partner_remember(world, *person, partner_stored(world, *person));
    }
    EACH (const PersonId, person, world->living)
        end_barred_romances(world, *person);
}
