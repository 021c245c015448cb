/* Who may be a couple: both are adults, neither descends from the other, and they share no parent
 * or grandparent. It reads no stage and no fertile age, so no setting can loosen it. */
#include "core/modules/life/cradle.h"

const char not_both_adults[] = "both must be adults: 18 or over, and not tagged child";

Maturity maturity_of(const World *world, PersonId person)
{
    const Person *self = person_at(world, person);
    return (Maturity){
        .tagged_child = person_tagged(world, person, cradle_of(world)->words.child),
        .has_born = self->has_born,
        .born = self->born,
        .minor_until = life_of(world, person)->minority.until,
    };
}

bool maturity_suffices(const World *world, Maturity maturity)
{
    double age = maturity.has_born ? years_between(world, maturity.born, world->now)
                                   : life_settings(world)->age_unknown;
    return age >= ADULT_AGE && !maturity.tagged_child && world->now >= maturity.minor_until;
}

bool is_adult(const World *world, PersonId person)
{
    return maturity_suffices(world, maturity_of(world, person));
}

const char *kinship_bar(const Tree *tree, PersonId a, PersonId b)
{
    if (a == b)
        return "they are the same person";
    if (tree_descends(tree, a, b) || tree_descends(tree, b, a))
        return "one descends from the other";
    return tree_share_elder(tree, a, b) ? "they share a parent or grandparent" : NULL;
}

const char *couple_bar(const World *world, PersonId a, PersonId b)
{
    return is_adult(world, a) && is_adult(world, b) ? kinship_bar(tree_of(world), a, b)
                                                    : not_both_adults;
}

bool refuse_couple(const World *world, PersonId a, PersonId b, const char *why, const Path *at,
                   Errors *errors)
{
    return refuse(errors, at, "\"%s\" and \"%s\" cannot be a couple: %s", id_text(world, a),
                  id_text(world, b), why);
}

void minority_keep_pace(World *world, PersonId person)
{
    Minority *minority = &life_of(world, person)->minority;
    double year = life_settings(world)->year;
    if (minority->until <= world->now) {
        *minority = (Minority){0};
    } else if (minority->year != fixed(year)) {
        double years_to_go = real(minority->until - world->now) / real(minority->year);
        *minority =
            (Minority){fixed_add(minutes_on(world, years_to_go * year), years_to_go * year < 1e-6),
                       fixed(year)};
    }
}

void minority_begin(World *world, PersonId person)
{
    minority_keep_pace(world, person);
    const Person *self = person_at(world, person);
    Minority *minority = &life_of(world, person)->minority;
    double year = life_settings(world)->year;
    Fixed until = self->has_born
                      ? fixed(real(self->born) + ADULT_AGE * year)
                      : minutes_on(world, (ADULT_AGE - life_settings(world)->age_unknown) * year);
    if (until > world->now && until > minority->until)
        *minority = (Minority){until, fixed(year)};
}

static bool is_romantic(const World *world, PersonId holder, const Relation *relation)
{
    EACH (const Sentiment, sentiment, *sentiments_of(world, holder, relation->other))
        if (sentiment->label == cradle_of(world)->words.my_partner)
            return true;
    return relation->attraction != 0;
}

void guard_enforce(World *world, PersonId person)
{
    if (!partner_of(world, person))
        partner_set(world, person, NOBODY);
    People barred = {0};
    EACH (const Relation, relation, *relations_of(world, person))
        if (is_romantic(world, person, relation) && couple_bar(world, person, relation->other))
            vec_push(&barred, relation->other);
    people_sort_by_luck(world, barred.at, barred.count);
    EACH (const PersonId, other, barred) {
        attraction_change(world, person, *other, 0);
        sentiment_drop(world, person, *other, cradle_of(world)->words.my_partner);
    }
    vec_free(&barred);
}

void guard_enforce_around(World *world, PersonId person)
{
    guard_enforce(world, person);
    EACH (const PersonId, holder, *known_by(world, person))
        guard_enforce(world, *holder);
}
