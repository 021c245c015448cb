/* People keep away from those they have fallen out with, and pick quarrels with them. */
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/scoring/nature.h"
#include <math.h>

typedef struct {
    PersonId person;
    const Place *root;
    double animosity;
} Enemy;

/* What holds for all the options of one decision. */
typedef struct {
    const World *world;
    PersonId person;
    bool feuding;
    Enemy resented[GRUDGE_LIMIT]; /* Those against whom a grudge is strong enough to count. */
    uint32_t count;
} Enmities;

typedef struct {
    const Enmities *of;
    const Place *root;
    PersonId passed_over;
    PersonId worst;
    double animosity;
} WorstEnemy;

static double animosity_to(const Enmities *enmities, PersonId other)
{
    if (enmities->feuding)
        return animosity(enmities->world, enmities->person, other);
    for (uint32_t i = 0; i < enmities->count; i++)
        if (enmities->resented[i].person == other)
            return enmities->resented[i].animosity;
    return 0;
}

static void offer(WorstEnemy *search, PersonId other, double strength)
{
    const World *world = search->of->world;
    if (other == search->passed_over)
        return;
    if (strength > search->animosity ||
        (search->worst && strength == search->animosity &&
         wins_lot(world, search->of->person, identity(world, other)->luck,
                  identity(world, search->worst)->luck))) {
        search->worst = other;
        search->animosity = strength;
    }
}

static void consider(WorstEnemy *search, PersonId other)
{
    if (person_root(search->of->world, other) == search->root)
        offer(search, other, animosity_to(search->of, other));
}

static void consider_opponents(WorstEnemy *search, Sym side)
{
    const FeudLinks *links = feud_links(search->of->world, side);
    if (!links)
        return;
    EACH (const FeudLink, link, *links) {
        consider(search, person_find(search->of->world, link->opponent));
        const Group *group = def_find(search->of->world, &group_table, link->opponent);
        if (!group)
            continue;
        const People *members = group_members(search->of->world, group),
                     *present = present_in_root(search->root);
        EACH (const PersonId, other, *(members->count < present->count ? members : present))
            consider(search, *other);
    }
}

static void find_worst(WorstEnemy *search)
{
    const Enmities *of = search->of;
    for (const Enemy *enemy = of->resented; enemy < of->resented + of->count; enemy++)
        if (enemy->root == search->root)
            offer(search, enemy->person, enemy->animosity);
    if (!of->feuding)
        return;
    consider_opponents(search, identity(of->world, of->person)->key);
    EACH (const Group *const, group, *groups_of(of->world, of->person))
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

static void list_enmities(const World *world, PersonId person, Enmities *enmities)
{
    enmities->world = world;
    enmities->person = person;
    enmities->feuding = is_feuding(world, person);
    enmities->count = 0;
    EACH (const Grudge, grudge, talker(world, person)->grudges) {
        double least = exchange_settings(world)->avoid_from;
        if (real(grudge->strength) < least) /* It can only have faded. */
            continue;
        double strength = grudge_strength(world, person, grudge);
        if (strength >= least)
            enmities->resented[enmities->count++] =
                (Enemy){grudge->against, person_root(world, grudge->against), strength};
    }
}

static void shun(const World *world, Weighing *weighing, Option *option, PersonId other,
                 double loss)
{
    option_scale(weighing, option, "avoiding", other,
                 greater(1 - loss, exchange_settings(world)->avoid_floor));
}

/* True if the option's target was weighed here, so that its place must not count them again. */
static bool weigh_target(const Enmities *enmities, Weighing *weighing, Option *option)
{
    const World *world = enmities->world;
    const ExchangeSettings *settings = exchange_settings(world);
    const Kind *kind = interaction_of(option->action)->kind;
    if (!person_lives(world, option->target) || !(kind || option->action->social))
        return false;
    double strength = animosity_to(enmities, option->target);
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
    if (weighing->blocks_only)
        return;
    Enmities enmities;
    list_enmities(world, weighing->person, &enmities);
    if (!enmities.feuding && !enmities.count)
        return;
    WorstEnemy search = {0};
    EACH (Option, option, weighing->options) {
        if (option->blocked || !option->action)
            continue;
        PersonId weighed =
            option->target && weigh_target(&enmities, weighing, option) ? option->target : NOBODY;
        if (!option->place)
            continue;
        if (search.root != option->place->root || search.passed_over != weighed) {
            search = (WorstEnemy){&enmities, option->place->root, weighed};
            find_worst(&search);
        }
        if (search.worst && search.animosity >= settings->avoid_from)
            shun(world, weighing, option, search.worst, search.animosity * settings->avoid_place);
    }
}

void bound_quarrels(World *world, void *call)
{
    (void)world;
    CeilingCall *ceiling = call;
    const Kind *kind = interaction_of(ceiling->action)->kind;
    if (kind && kind->hostile)
        ceiling->most = INFINITY;
}
