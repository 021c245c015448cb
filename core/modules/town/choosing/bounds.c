/* Upper bounds on the rank and weight of a free action's options, so that a decision need not weigh
 * those that cannot be drawn. Needs rise on the way, so a bound takes the appeal of the best place
 * at the end of the longest walk, and the cost of the shortest. No bound changes what is drawn. */
#include "core/modules/town/choosing/formula.h"
#include <math.h>

/* Covers the rounding by which a bound and the weight that it bounds may differ. */
#define BOUND_SLACK (1 + 1e-9)

static double ceiling_of(const World *world, const Action *action)
{
    CeilingCall call = {action, BOUND_SLACK};
    for (uint32_t i = 0; i < weight_count(action->considerations); i++)
        call.most *= greater(1, weight_factor_most(action->considerations, i));
    if (action->target == TARGET_PERSON)
        hook_run(world, &ceiling_hook, &call);
    return call.most;
}

/* Its appeal must only grow with the walk and with the place's quality, and its places must stay
 * put. */
static bool is_bounded(const World *world, const Action *action)
{
    EACH (const Relief, relief, action->relieves)
        if (midpoint(relief->amount) < 0 || relief->need->rise < 0 ||
            !curve_rises(relief->need->used_curve))
            return false;
    EACH (const Where, where, action->at)
        if (where->kind == WHERE_PERSON)
            return false;
    return town_settings(world)->desperate_slope >= 0;
}

/* Not part of `rebuild`, because the modules above have yet to rebuild theirs then. */
static void find_ceilings(const World *world, TownCaches *caches)
{
    caches->has_ceilings = true;
    caches->free_at_home = caches->free_at_work = false;
    EACH (const Action *const, each, caches->free_actions) {
        Action *action = (Action *)*each;
        action->ceiling = ceiling_of(world, action);
        action->is_bounded = is_bounded(world, action);
        EACH (const Where, where, action->at) {
            caches->free_at_home |= where->kind == WHERE_HOME;
            caches->free_at_work |= where->kind == WHERE_WORK;
        }
    }
}

static Fixed longer_walk(Fixed longest, Fixed walk)
{
    return walk > longest && walk != NEVER ? walk : longest;
}

static void find_horizon(const Weigher *weigher, const Place *origin, uint64_t keys)
{
    Fixed longest = 0;
    EACH (const Action *const, action, weigher->town->caches.free_actions)
        EACH (const Where, where, (*action)->at)
            if (where->kind == WHERE_TAG || where->kind == WHERE_PLACE)
                longest = longer_walk(
                    longest, where_range(weigher->world, where, weigher->id, origin).farthest);
    PlaceCache *cache = origin->root->cache;
    cache->horizon = longest;
    cache->horizon_keys = keys;
    cache->has_horizon = !(keys & RARE_KEYS);
}

/* To any place of any bounded action. */
static Fixed longest_walk(const Weigher *weigher)
{
    const World *world = weigher->world;
    const Person *person = weigher->person;
    const Place *origin = person_origin(world, person);
    if (!origin)
        return 0;
    const PlaceCache *cache = origin->root->cache;
    uint64_t keys = keys_held(world, weigher->id);
    if (!cache->has_horizon || cache->horizon_keys != keys)
        find_horizon(weigher, origin, keys);
    Fixed longest = cache->horizon;
    if (weigher->town->caches.free_at_home && person->home)
        longest = longer_walk(longest, travel_time(world, weigher->id, origin, person->home));
    if (weigher->town->caches.free_at_work && person->job.place)
        longest = longer_walk(longest, travel_time(world, weigher->id, origin, person->job.place));
    return longest;
}

void bounds_begin(Weigher *weigher)
{
    if (!weigher->town->caches.has_ceilings)
        find_ceilings(weigher->world, &weigher->town->caches);
    weigher->longest_walk = longest_walk(weigher);
    double minutes = real(weigher->longest_walk);
    bool plain = weigher->town->caches.urgency_is_plain;
    EACH (const NeedState, state, weigher->person->needs)
        if (plain || curve_rises(state->need->used_curve))
            forecast_of(weigher, state->need)->furthest =
                outlook_after(weigher, state->need, minutes);
}

static inline Prospect prospect_of(const Weigher *weigher, const Action *action, Appeal appeal,
                                   double inclination)
{
    double inertia =
        weigher->person->doing.action == action ? greater(1, weigher->settings->inertia) : 1;
    return (Prospect){action, greater(action->rank, appeal.lift),
                      appeal.base * inclination * inertia, inclination};
}

static inline Prospect prospect_anywhere(const Weigher *weigher, const Action *action)
{
    double inclination = inclination_to(weigher, action, LAYER_NEED);
    if (!action->is_bounded)
        return (Prospect){action, INFINITY, INFINITY, inclination};
    Appeal appeal = {action->base, ANY_RANK};
    EACH (const Relief, relief, action->relieves)
        add_relief(weigher->settings, relief, weigher->town->caches.best_quality,
                   forecast_of(weigher, relief->need)->furthest, &appeal);
    return prospect_of(weigher, action, appeal, inclination);
}

Prospect prospect_within(const Weigher *weigher, const Prospect *anywhere, const TravelRange *range)
{
    const Action *action = anywhere->action;
    if (!action->is_bounded)
        return *anywhere;
    Prospect prospect = prospect_of(
        weigher, action,
        appeal_of(weigher, action, weigher->town->caches.best_quality, real(range->farthest)),
        anywhere->inclination);
    prospect.weight *= travel_factor(weigher->settings, real(range->nearest));
    return prospect;
}

static inline bool promises_more(const Prospect *a, const Prospect *b)
{
    if (a->rank != b->rank)
        return a->rank > b->rank;
    /* An option with a target sets no cutoff, so it is best left until one has been set. */
    return a->action->target != b->action->target ? !a->action->target : a->weight > b->weight;
}

/* Whether even the longest walk would end before its hours begin. */
static inline bool is_too_early(const Weigher *weigher, const Action *action)
{
    Fixed now = weigher->world->now;
    return action->is_bounded && !hours_hold(action->hours, now) &&
           weigher->longest_walk < time_of_day(action->hours.from * 60 - now);
}

uint32_t find_prospects(const Weigher *weigher, const Action *const *actions, uint32_t count,
                        Prospect *prospects)
{
    uint32_t kept = 0;
    for (const Action *const *action = actions; action < actions + count; action++) {
        if (!has_job_for(weigher, *action) || is_too_early(weigher, *action))
            continue;
        Prospect prospect = prospect_anywhere(weigher, *action);
        if (!is_promising(weigher, prospect))
            continue;
        Prospect *slot = &prospects[kept++];
        for (; slot > prospects && promises_more(&prospect, slot - 1); slot--)
            *slot = slot[-1];
        *slot = prospect;
    }
    return kept;
}
