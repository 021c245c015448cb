/* When `define` changes the map, those whose walks it changes go on from the tile that they had
 * reached, or stop there. */
#include "core/modules/map/internal.h"

void note_walkers(World *world, PersonId person)
{
    MapCache *cache = map_cache(world);
    if (person || !has_map(world))
        return;
    cache->walkers.count = 0;
    cache->walkers_fingerprint = cache->fingerprint;
    EACH (const PersonId, each, world->living)
        if (person_is_walking(world, *each))
            vec_push(&cache->walkers,
                     (Walker){*each, person_tile(world, *each), walk_minutes(world, *each)});
}

static void reroute(World *world, const Walker *walker)
{
    MapCache *cache = map_cache(world);
    TilePosition *position = position_of(world, walker->person);
    const Doing *walk = &person_at(world, walker->person)->doing;
    const Place *near = walker->tile.region ? nearest_place(world, walker->tile) : NULL;
    cache->sent = walker->person;
    cache->sent_to = position->goal;
    position->goal = walker->tile;
    person_reroute(world, walker->person, near ? near : walk->from);
    cache->sent = NOBODY;
}

void reroute_walkers(World *world, PersonId person)
{
    MapCache *cache = map_cache(world);
    if (person)
        return;
    Walkers walkers = cache->walkers;
    cache->walkers = (Walkers){0};
    bool changed = cache->walkers_fingerprint != cache->fingerprint;
    EACH (const Walker, walker, walkers)
        if (changed && person_lives(world, walker->person) &&
            person_is_walking(world, walker->person) &&
            walk_minutes(world, walker->person) != walker->minutes)
            reroute(world, walker);
    vec_free(&walkers);
}
