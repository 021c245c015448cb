/* A walk whose way is shut under it finds another way, or stops. A walk keeps no route, so the
 * route is found again as it was before the door shut. */
#include "core/modules/town/choosing/internal.h"

void person_reroute(World *world, PersonId person, const Place *from)
{
    Option option = option_of_walk(&person_at(world, person)->doing);
    arrive(world, person, from);
    if (!must_decide(world, person))
        return;
    option.travel = travel_time(world, person, from, option.place);
    if (option.travel == NEVER)
        note_failure(world, person, option.action, option.place, town_of(world)->caches.words.shut);
    if (option.travel == NEVER || !set_out(world, person, &option))
        decide_soon(world, person);
}

/* The last root that the walker has passed, if a door that they are not yet through is shut to
 * them. Otherwise NULL. */
static const Place *stranded_at(const World *world, PersonId person, const Ways *route)
{
    const Doing *walk = &person_at(world, person)->doing;
    const Place *passed = walk->from;
    Fixed t = walk->start;
    EACH (const Way, way, *route) {
        t = fixed_add(t, way->minutes);
        if (t <= world->now)
            passed = way->to;
        else if (way->door && !link_passes(world, way->door, person))
            return passed;
    }
    return NULL;
}

static void check_walk(World *world, PersonId person, Sym needed)
{
    const Doing *walk = &person_at(world, person)->doing;
    if (walk->kind != DOING_TRAVEL)
        return;
    Ways route = {0};
    route_with_ajar(world, person, walk->from, walk->to, needed, &route);
    const Place *passed = stranded_at(world, person, &route);
    vec_free(&route);
    if (passed)
        world_schedule(world, world->now, &shut_timer, person, passed->def.index);
}

void check_walks(World *world, PersonId person, Sym needed)
{
    if (person) {
        check_walk(world, person, needed);
        return;
    }
    world_spend(world, world->living.count / ITEMS_SCANNED_A_UNIT);
    EACH (const PersonId, each, world->living)
        check_walk(world, *each, needed);
}

/* `ref` is the place that they last passed. A walk that began after the door shut is left alone. */
static void turn_back(World *world, PersonId person, int64_t ref, int64_t seq)
{
    const Doing *walk = &person_at(world, person)->doing;
    if (walk->kind == DOING_TRAVEL && walk->seq < seq)
        person_reroute(world, person, def_at(rows_of(world, &place_table), (uint32_t)ref));
}

static bool names_a_place(const World *world, PersonId person, int64_t ref, int64_t seq)
{
    (void)person, (void)seq;
    return ref >= 0 && ref < rows_of(world, &place_table)->all.count;
}

const Timer shut_timer = {"shut", turn_back, .accepts = names_a_place};
