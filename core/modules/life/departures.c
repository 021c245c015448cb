/* Leaving for good: grief, old age, and the record that stays. */
#include "core/modules/life/cradle.h"
#include "core/modules/mind/mind.h"
#include <math.h>

bool survives(const World *world, PersonId person)
{
    return person_lives(world, person) && !life_of(world, person)->dying &&
           !life_callbacks(world)->is_dying(world, person);
}

/* Their partner, parents, children, siblings and guardian, and all who know them, each once. */
static People circle_of(const World *world, PersonId person)
{
    People circle = siblings_of(world, person), unique = {0};
    EACH_PARENT(parent, world, person)
    vec_push(&circle, parent);
    EACH_CHILD(child, tree_of(world), person)
    vec_push(&circle, child);
    vec_push(&circle, partner_of(world, person));
    vec_push(&circle, life_of(world, person)->guardian);
    EACH (const PersonId, holder, *known_by(world, person))
        vec_push(&circle, *holder);
    EACH (const PersonId, member, circle)
        if (survives(world, *member))
            put_by_person(&unique, *member);
    vec_free(&circle);
    sort_by_lot(world, &unique, moment_salt(world, person));
    return unique;
}

static bool are_close_family(const World *world, PersonId a, PersonId b)
{
    return blood_kin(world, a, b) || are_partners(world, a, b) ||
           life_of(world, a)->guardian == b || life_of(world, b)->guardian == a;
}

/* Close family grieve unless they have come to dislike the one who is lost. */
static void mourn(World *world, PersonId mourner, PersonId lost, Sym why)
{
    const Cradle *cradle = cradle_of(world);
    const LifeSettings *settings = life_settings(world);
    if (are_partners(world, mourner, lost)) {
        Life *life = life_of(world, mourner);
        life->mourns_until = minutes_on(world, settings->mourning * settings->year);
        life->wants_child = false;
    }
    double regard = regard_of(world, mourner, lost);
    double least = are_close_family(world, mourner, lost) ? 0 : settings->grief_at;
    if (!person_is_active(world, mourner) || fixed(regard) < fixed(least))
        return;
    double importance = round(real(fixed(5 + 5 * regard)));
    mind_feel(world, mourner, feeling_named(world, cradle->words.grief), why, lost);
    mind_remember(
        world, mourner,
        &(Experience){.kind = cradle->words.loss, .importance = importance, .about = lost});
}

static void care_for_household(World *world, const Group *household)
{
    People children = {0};
    EACH (const PersonId, member, *group_members(world, household))
        if (!is_adult(world, *member))
            vec_push(&children, *member);
    EACH (const PersonId, child, children)
        housemate_care(world, *child);
    vec_free(&children);
}

void life_depart(World *world, PersonId person, Sym why)
{
    if (!person_lives(world, person) || find_by_person(&cradle_of(world)->departed, person))
        return;
    const Group *household = is_adult(world, person) ? household_of(world, person) : NULL;
    People circle = circle_of(world, person);
    EACH (const PersonId, mourner, circle)
        mourn(world, *mourner, person, why);
    bequeath(world, person);
    person_remove(world, person, why);
    EACH (const PersonId, child, circle)
        orphan_care(world, *child);
    if (household)
        care_for_household(world, household);
    vec_free(&circle);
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

static bool draw_death(World *world, PersonId person)
{
    const LifeSettings *settings = life_settings(world);
    double age = life_age(world, person);
    if (!person_at(world, person)->has_born || age <= settings->lifespan.lo)
        return false;
    Stream stream = person_stream(world, person);
    return draw_chance(&stream,
                       knob(world, person, &settings->deaths) * chance_of_dying(world, age));
}

/* All the deaths are drawn first, so that those who die in one night neither mourn each other nor
 * inherit from each other. */
void old_age_daily(World *world, const People *everyone)
{
    People dying = {0};
    EACH (const PersonId, person, *everyone) {
        if (person_lives(world, *person) && draw_death(world, *person)) {
            life_of(world, *person)->dying = true;
            vec_push(&dying, *person);
        }
    }
    EACH (const PersonId, person, dying)
        life_depart(world, *person, cradle_of(world)->words.died);
    vec_free(&dying);
}
