/* People keep away from those they have fallen out with, and pick quarrels with them. */
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/scoring/nature.h"

typedef struct {
    const World *world;
    PersonId person;
    const Place *root;
    PersonId passed_over;
    PersonId worst;
    double animosity;
} WorstEnemy;

static void consider(WorstEnemy *search, PersonId other)
{
    const World *world = search->world;
    if (person_root(world, other) != search->root || other == search->passed_over)
        return;
    double strength = animosity(world, search->person, other);
    if (strength > search->animosity ||
        (search->worst && strength == search->animosity &&
         wins_lot(world, search->person, identity(world, other)->luck,
                  identity(world, search->worst)->luck))) {
        search->worst = other;
        search->animosity = strength;
    }
}

static void consider_opponents(WorstEnemy *search, Sym side)
{
    const FeudLinks *links = feud_links(search->world, side);
    if (!links)
        return;
    EACH (const FeudLink, link, *links) {
        consider(search, person_find(search->world, link->opponent));
        const Group *group = def_find(search->world, &group_table, link->opponent);
        if (!group)
            continue;
        const People *members = group_members(search->world, group),
                     *present = present_in_root(search->root);
        EACH (const PersonId, other, *(members->count < present->count ? members : present))
            consider(search, *other);
    }
}

static void find_worst(WorstEnemy *search, bool feuding)
{
    const World *world = search->world;
    EACH (const Grudge, grudge, talker(world, search->person)->grudges)
        consider(search, grudge->against);
    if (!feuding)
        return;
    consider_opponents(search, identity(world, search->person)->key);
    EACH (const Group *const, group, *groups_of(world, search->person))
        consider_opponents(search, (*group)->def.id);
}

static bool is_feuding(const World *world, PersonId person)
{
    if (!exchange_state(world)->feuds.count)
        return false;
    EACH (const Group *const, group, *groups_of(world, person))
        if (feud_links(world, (*group)->def.id))
            return true;
    return feud_links(world, identity(world, person)->key) != NULL;
}

static void shun(const World *world, Weighing *weighing, Option *option, PersonId other,
                 double loss)
{
    option_scale(weighing, option, "avoiding", other,
                 greater(1 - loss, exchange_settings(world)->avoid_floor));
}

/* True if the option's target was weighed here, so that its place must not count them again. */
static bool weigh_target(const World *world, Weighing *weighing, Option *option)
{
    const ExchangeSettings *settings = exchange_settings(world);
    const Kind *kind = interaction_of(option->action)->kind;
    if (!person_lives(world, option->target) || !(kind || option->action->social))
        return false;
    double strength = animosity(world, weighing->person, option->target);
    if (strength <= 0 || strength < settings->avoid_from)
        return false;
    if (kind && kind->hostile)
        option_scale(weighing, option, "a grudge against", option->target,
                     1 + strength * settings->hostile_pull);
    else
        shun(world, weighing, option, option->target, strength * settings->avoid_target);
    return true;
}

void avoid_enemies(World *world, void *call)
{
    Weighing *weighing = call;
    const ExchangeSettings *settings = exchange_settings(world);
    bool feuding = is_feuding(world, weighing->person);
    if (!feuding && !talker(world, weighing->person)->grudges.count)
        return;
    WorstEnemy search = {0};
    EACH (Option, option, weighing->options) {
        if (option->blocked || !option->action)
            continue;
        PersonId weighed = weigh_target(world, weighing, option) ? option->target : NOBODY;
        if (!option->place)
            continue;
        if (search.root != option->place->root || search.passed_over != weighed) {
            search = (WorstEnemy){world, weighing->person, option->place->root, weighed};
            find_worst(&search, feuding);
        }
        if (search.worst && search.animosity >= settings->avoid_from)
            shun(world, weighing, option, search.worst, search.animosity * settings->avoid_place);
    }
}
