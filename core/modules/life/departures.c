/* Leaving for good: grief, inheritance, old age, and the record that stays. */
#include "core/modules/life/cradle.h"
#include "core/modules/mind/mind.h"
#include "core/modules/money/money.h"
#include <math.h>

static void mourn(World *world, PersonId lost, Sym why)
{
    const Cradle *cradle = cradle_of(world);
    People mourners = {0};
    EACH (const PersonId, holder, *known_by(world, lost))
        if (person_is_active(world, *holder) &&
            fixed(regard_of(world, *holder, lost)) >= fixed(life_settings(world)->grief_at))
            vec_push(&mourners, *holder);
    people_sort_by_luck(world, mourners.at, mourners.count);
    EACH (const PersonId, mourner, mourners) {
        double importance = round(real(fixed(5 + 5 * regard_of(world, *mourner, lost))));
        mind_feel(world, *mourner, feeling_named(world, cradle->words.grief), why, lost);
        mind_remember(
            world, *mourner,
            &(Experience){.kind = cradle->words.loss, .importance = importance, .about = lost});
    }
    vec_free(&mourners);
}

static void bequeath(World *world, PersonId person)
{
    People heirs = {0};
    PersonId partner = partner_of(world, person);
    if (person_is_active(world, partner))
        vec_push(&heirs, partner);
    EACH_CHILD(child, tree_of(world), person)
    if (person_is_active(world, child))
        vec_push(&heirs, child);
    people_sort_by_luck(world, heirs.at, heirs.count);
    money_bequeath(world, person, &heirs);
    vec_free(&heirs);
}

void life_depart(World *world, PersonId person, Sym why)
{
    if (!person_lives(world, person) || find_by_person(&cradle_of(world)->departed, person))
        return;
    mourn(world, person, why);
    bequeath(world, person);
    person_remove(world, person, why);
}

void record_departure(World *world, PersonId person, Sym why)
{
    const Person *self = person_at(world, person);
    Departed record = {
        .person = person,
        .partner = partner_of(world, person),
        .name = identity(world, person)->name,
        .why = why,
        .born = self->has_born ? self->born : 0,
        .left = world->now,
        .has_born = self->has_born,
        .minor = !is_adult(world, person),
    };
    *(Departed *)put_by_person(&cradle_of(world)->departed, person) = record;
}

/* x = clamp((age - lo) / (hi - lo))
 * p = 12 x^2 / ((hi - lo) * days in a year) + (age > hi ? pastLifespan : 0)
 * With no span between lo and hi, everyone dies on passing it. */
static double chance_of_dying(const World *world, double age)
{
    const LifeSettings *settings = life_settings(world);
    double lo = settings->lifespan.lo, hi = settings->lifespan.hi;
    if (hi == lo)
        return 1;
    double x = clamp01((age - lo) / (hi - lo));
    return 12 * x * x / ((hi - lo) * days_in_year(world)) +
           (age > hi ? settings->past_lifespan : 0);
}

void old_age_daily(World *world, PersonId person)
{
    const LifeSettings *settings = life_settings(world);
    double age = life_age(world, person);
    if (!person_at(world, person)->has_born || age <= settings->lifespan.lo)
        return;
    Stream stream = person_stream(world, person);
    if (draw_chance(&stream, knob(world, person, &settings->deaths) * chance_of_dying(world, age)))
        life_depart(world, person, cradle_of(world)->words.died);
}
