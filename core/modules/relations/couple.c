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

bool is_child(const World *world, PersonId person)
{
    return relations_callbacks(world)->is_child(world, person);
}

bool are_kin(const World *world, PersonId a, PersonId b)
{
    if (!two_living(world, a, b))
        return false;
    const Group *household = may_share_group(world, a, b) ? household_of(world, a) : NULL;
    return (household && household == household_of(world, b)) ||
           relations_callbacks(world)->are_blood_kin(world, a, b);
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
    circle_update(world, holder, relation);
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

/* Beginning and ending */

typedef struct {
    PersonId a, b;
    Parting why;
} Parted;

static const Field parted_fields[] = {
    {FIELD("a", Parted, a, KIND_PERSON), .doc = "The one who ended it, if either did."},
    {FIELD("b", Parted, b, KIND_PERSON), .doc = "The other."},
    {FIELD("why", Parted, why, KIND_ENUM),
     .words = (const char *const[]){"choice", "another", "barred", NULL},
     .doc = "`a` chose to, or took another partner, or the two came to fail the guard on couples."},
};
const EventType parted_event = {.name = "parted",
                                .doc = "A couple ended, with both still in the world.",
                                .data = &(const Type){TYPE(Parted, parted_fields)},
                                .sight = SEEN_BY_ALL,
                                .weight = 0.9,
                                .tell = "{a} and {b} parted|{a} and {b} went their separate ways"};

typedef struct {
    PersonId id, of;
    Sym why;
} Bereaved;

static const Field bereaved_fields[] = {
    {FIELD("id", Bereaved, id, KIND_PERSON), .doc = "The partner who remains."},
    {FIELD("of", Bereaved, of, KIND_PERSON), .doc = "The one who is gone."},
    {FIELD("why", Bereaved, why, KIND_TEXT), .doc = "The reason, as in `gone`."},
};
const EventType bereaved_event = {.name = "bereaved",
                                  .doc =
                                      "A couple ended because one of them died or left for good.",
                                  .data = &(const Type){TYPE(Bereaved, bereaved_fields)},
                                  .sight = SEEN_BY_ALL,
                                  .weight = 0.7,
                                  .tell = "{id} lost {of}|{id} was left without {of}"};

const Hook couple_hook = {"relations:couple"};

PersonId couple_unlink(World *world, PersonId person)
{
    PersonId former = ties_of(world, person)->partner;
    if (former)
        ties_of(world, former)->partner = ties_of(world, person)->partner = NOBODY;
    return former;
}

void couple_tell_parted(World *world, PersonId a, PersonId b, Parting why)
{
    emit(world, &parted_event, &(Parted){a, b, why});
    hook_run(world, &couple_hook, &(CoupleCall){a, b, .begun = false});
}

void couple_part(World *world, PersonId person, Parting why)
{
    PersonId former = person_lives(world, person) ? couple_unlink(world, person) : NOBODY;
    if (former)
        couple_tell_parted(world, person, former, why);
}

void couple_bereave(World *world, PersonId leaving, Sym why)
{
    PersonId remaining = couple_unlink(world, leaving);
    if (remaining)
        emit(world, &bereaved_event, &(Bereaved){remaining, leaving, why});
}

bool partner_set(World *world, PersonId a, PersonId b)
{
    if (!may_be_couple(world, a, b, NULL) || ties_of(world, a)->leaving ||
        ties_of(world, b)->leaving)
        return false;
    if (ties_of(world, a)->partner == b)
        return true;
    couple_part(world, a, PARTED_ANOTHER);
    couple_part(world, b, PARTED_ANOTHER);
    ties_of(world, a)->partner = b;
    ties_of(world, b)->partner = a;
    acquaint(world, a, b);
    acquaint(world, b, a);
    hook_run(world, &couple_hook, &(CoupleCall){a, b, .begun = true});
    return true;
}
