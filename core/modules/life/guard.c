/* Who may be a couple: both are adults, they are not close in blood, and neither had a part in the
 * other's upbringing. It reads no stage and no fertile age, so no setting can loosen it. */
#include "core/modules/life/cradle.h"

const char not_both_adults[] = "both must be adults: 18 or over, and not tagged child";
const char descent_unknown[] =
    "their family is too large to rule out that one descends from the other";
const char ancestors_sibling[] = "one is a sibling of an ancestor of the other";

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

/* `proven` if the person descends from the forebear. */
static const char *descent_bar(const Tree *tree, PersonId person, PersonId forebear,
                               const char *proven)
{
    DescentAnswer answer = forebear ? tree_descent(tree, person, forebear) : DESCENT_NO;
    return answer == DESCENT_YES ? proven : answer == DESCENT_UNKNOWN ? descent_unknown : NULL;
}

const char *kinship_bar(const Tree *tree, PersonId a, PersonId b)
{
    static const char descends[] = "one descends from the other";
    if (a == b)
        return "they are the same person";
    TreeNode of_a = tree_node(tree, a), of_b = tree_node(tree, b);
    if (!of_a.parents[0] && !of_b.parents[0])
        return NULL;
    const char *bars[] = {
        descent_bar(tree, a, b, descends),
        descent_bar(tree, b, a, descends),
        tree_share_elder(tree, a, b) ? "they share a parent or grandparent" : NULL,
        /* To descend from someone's parent is to descend from them or from a sibling of theirs. */
        descent_bar(tree, a, of_b.parents[0], ancestors_sibling),
        descent_bar(tree, a, of_b.parents[1], ancestors_sibling),
        descent_bar(tree, b, of_a.parents[0], ancestors_sibling),
        descent_bar(tree, b, of_a.parents[1], ancestors_sibling),
    };
    const char *why = NULL;
    for (size_t i = 0; i < COUNT_OF(bars); i++)
        if (bars[i] && (!why || why == descent_unknown))
            why = bars[i];
    return why;
}

const char *couple_bar(const World *world, PersonId a, PersonId b)
{
    if (!is_adult(world, a) || !is_adult(world, b))
        return not_both_adults;
    const char *why = kinship_bar(tree_of(world), a, b);
    return why ? why : upbringing_bar(world, a, b);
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

static bool is_barred_romance(const World *world, PersonId holder, const Relation *relation)
{
    return is_romantic(world, holder, relation) && couple_bar(world, holder, relation->other);
}

static void end_romance(World *world, PersonId holder, PersonId other)
{
    attraction_change(world, holder, other, 0);
    sentiment_drop(world, holder, other, cradle_of(world)->words.my_partner);
}

void guard_enforce(World *world, PersonId person)
{
    if (!partner_of(world, person))
        couple_part(world, person, PARTED_BARRED);
    People barred = {0};
    EACH (const Relation, relation, *relations_of(world, person))
        if (is_barred_romance(world, person, relation))
            vec_push(&barred, relation->other);
    people_sort_by_luck(world, barred.at, barred.count);
    EACH (const PersonId, other, barred)
        end_romance(world, person, *other);
    vec_free(&barred);
}

void guard_enforce_around(World *world, PersonId person)
{
    guard_enforce(world, person);
    EACH (const PersonId, holder, *known_by(world, person))
        if (is_barred_romance(world, *holder, relation_find(world, *holder, person)))
            end_romance(world, *holder, person);
}
