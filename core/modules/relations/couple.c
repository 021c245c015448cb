/* Kin, attraction and partners. Every read and write of the last two passes may_be_couple. */
#include "core/modules/relations/internal.h"

bool may_be_couple(const World *world, PersonId a, PersonId b, const char **why)
{
    const char *bar = a == b ? "they are the same person"
                      : !two_living(world, a, b)
                          ? "one of them has left"
                          : relations_callbacks(world)->couple_bar(world, a, b);
    if (why && bar)
        *why = bar;
    return !bar;
}

bool blood_kin(const World *world, PersonId a, PersonId b)
{
    return two_living(world, a, b) && relations_callbacks(world)->are_blood_kin(world, a, b);
}

bool are_kin(const World *world, PersonId a, PersonId b)
{
    if (!two_living(world, a, b))
        return false;
    const Group *household = household_of(world, a);
    return (household && household == household_of(world, b)) || blood_kin(world, a, b);
}

double relation_attraction(const World *world, PersonId holder, const Relation *relation)
{
    return relation->attraction && may_be_couple(world, holder, relation->other, NULL)
               ? real(relation->attraction)
               : 0;
}

double attraction_of(const World *world, PersonId holder, PersonId other)
{
    const Relation *relation = relation_find(world, holder, other);
    return relation ? relation_attraction(world, holder, relation) : 0;
}

void attraction_change(World *world, PersonId holder, PersonId other, double by)
{
    bool allowed = may_be_couple(world, holder, other, NULL);
    Relation *relation = allowed && fixed(by) ? relation_open(world, holder, other)
                                              : (Relation *)relation_find(world, holder, other);
    if (!relation)
        return;
    relation->attraction = allowed ? small(clamp(real(relation->attraction) + by, -1, 1)) : 0;
    circle_update(world, ties_of(world, holder), relation);
}

PersonId partner_of(const World *world, PersonId person)
{
    PersonId partner = person_lives(world, person) ? ties_of(world, person)->partner : NOBODY;
    return partner && may_be_couple(world, person, partner, NULL) ? partner : NOBODY;
}

PersonId partner_stored(const World *world, PersonId person)
{
    return ties_of(world, person)->partner;
}

bool are_partners(const World *world, PersonId a, PersonId b)
{
    return person_lives(world, a) && ties_of(world, a)->partner == b &&
           may_be_couple(world, a, b, NULL);
}

static void make_single(World *world, PersonId person)
{
    Ties *ties = ties_of(world, person);
    if (ties->partner)
        ties_of(world, ties->partner)->partner = NOBODY;
    ties->partner = NOBODY;
}

bool partner_set(World *world, PersonId a, PersonId b)
{
    if (!b) {
        if (person_lives(world, a))
            make_single(world, a);
        return true;
    }
    if (!may_be_couple(world, a, b, NULL) || ties_of(world, a)->leaving ||
        ties_of(world, b)->leaving)
        return false;
    make_single(world, a);
    make_single(world, b);
    ties_of(world, a)->partner = b;
    ties_of(world, b)->partner = a;
    acquaint(world, a, b);
    acquaint(world, b, a);
    return true;
}
