/* Shortest ways, without a table of all pairs.
 *
 * A root whose links all join one neighbour, as a house joins its square, is a leaf, and that
 * neighbour is its hub. Every other root is its own hub. A search (Dijkstra's) visits hubs only,
 * and stops as soon as it has its answer. Two bounded caches keep the answers: distances between
 * hubs, and each hub's nearest places by tag. Both are keyed by which of the keys to locked links
 * the traveller holds, and are dropped when a closed link opens or shuts. */
#include "core/base/sort.h"
#include "core/modules/town/places/internal.h"
#include <stdlib.h>

enum { NEARBY_LIMIT = 64, DISTANCES_PER_PLACE = 4, DISTANCES_LEAST = 1024 };

static Fixed travel_add(Fixed a, Fixed b)
{
    return a == NEVER || b == NEVER ? NEVER : fixed_add(a, b);
}

inline uint64_t keys_held(const World *world, PersonId traveller)
{
    const Roads *roads = &town_of(world)->caches.roads;
    uint64_t keys = 0;
    if (!roads->key_bits.count || !traveller)
        return keys;
    EACH_STACK (stack, person_at(world, traveller)->inv)
        if (!stack->expires || stack->expires > world->now)
            keys |= index_get(&roads->key_bits, (uintptr_t)stack->item);
    return keys;
}

/* The frontier is a binary heap, nearest first. */

static void frontier_push(Waypoints *heap, Waypoint point)
{
    vec_reserve(heap, heap->count + 1);
    uint32_t i = heap->count++;
    for (; i && heap->at[(i - 1) / 2].reach.travel > point.reach.travel; i = (i - 1) / 2)
        heap->at[i] = heap->at[(i - 1) / 2];
    heap->at[i] = point;
}

static Waypoint frontier_take(Waypoints *heap)
{
    Waypoint nearest = heap->at[0], last = heap->at[--heap->count];
    uint32_t i = 0;
    for (uint32_t child = 1; child < heap->count; i = child, child = 2 * i + 1) {
        child += child + 1 < heap->count &&
                 heap->at[child + 1].reach.travel < heap->at[child].reach.travel;
        if (heap->at[child].reach.travel >= last.reach.travel)
            break;
        heap->at[i] = heap->at[child];
    }
    heap->at[i] = last;
    return nearest;
}

static bool is_shorter(const RouteSearch *search, Reach reach)
{
    const PlaceCache *cache = reach.place->cache;
    return cache->search_number != search->number || reach.travel < cache->distance;
}

/* `link` is NULL at the start, and for a way over the map. */
static void frontier_offer(RouteSearch *search, Reach reach, const Place *previous, const Way *link)
{
    if (!is_shorter(search, reach))
        return;
    PlaceCache *cache = reach.place->cache;
    cache->search_number = search->number;
    cache->distance = reach.travel;
    cache->previous = previous;
    cache->by_link = link || !previous;
    cache->door = link ? link->door : NULL;
    frontier_push(&search->frontier, (Waypoint){reach});
}

static void search_from(RouteSearch *search, const Place *hub, const Place *goal, Sym tag)
{
    search->number++;
    search->goal = goal;
    search->tag = tag;
    search->frontier.count = 0;
    frontier_offer(search, (Reach){hub, 0}, NULL, NULL);
}

bool way_matters(const WayQuery *query, const Place *to)
{
    if (to == query->goal || to->cache->onward.count)
        return to != query->from;
    for (uint32_t i = 0; query->tag && i < to->cache->tagged.count; i++)
        if (to->cache->tagged.at[i].tag == query->tag)
            return to != query->from;
    return false;
}

static bool is_ajar(const RouteSearch *search, const Link *door)
{
    return search->ajar && (door->closed == search->ajar || door->locked == search->ajar);
}

static void expand(const World *world, RouteSearch *search, PersonId traveller, Reach reach)
{
    const PlaceCache *cache = reach.place->cache;
    EACH (const Way, way, cache->onward)
        if (!way->door || is_ajar(search, way->door) || link_passes(world, way->door, traveller))
            frontier_offer(search, (Reach){way->to, fixed_add(reach.travel, way->minutes)},
                           reach.place, way);
    if (!reach.place->has_position || !cache->by_link)
        return;
    search->unlinked.count = 0;
    town_callbacks(world)->add_ways(world, &(WayQuery){reach.place, search->goal, search->tag},
                                    &search->unlinked);
    EACH (const Way, way, search->unlinked) {
        Reach guess = {way->to, fixed_add(reach.travel, way->minutes)};
        if (is_shorter(search, guess))
            frontier_push(&search->frontier, (Waypoint){guess, reach.place});
    }
}

static void measure_guess(const World *world, RouteSearch *search, Waypoint guess)
{
    const Place *from = guess.guessed_from, *to = guess.reach.place;
    Fixed minutes = town_callbacks(world)->way_minutes(world, from, to);
    frontier_offer(search, (Reach){to, fixed_add(from->cache->distance, minutes)}, from, NULL);
}

/* Moves `reach`, which starts empty, on to the next nearest hub. False when there is none. */
static bool search_on(const World *world, RouteSearch *search, PersonId traveller, Reach *reach)
{
    world_spend(world, 1);
    if (reach->place)
        expand(world, search, traveller, *reach);
    while (search->frontier.count) {
        Waypoint next = frontier_take(&search->frontier);
        *reach = next.reach;
        if (!next.guessed_from && reach->travel == reach->place->cache->distance)
            return true;
        if (next.guessed_from && is_shorter(search, *reach))
            measure_guess(world, search, next);
    }
    return false;
}

static Fixed search_distance(const World *world, RouteSearch *search, PersonId traveller,
                             const Place *from, const Place *to)
{
    search_from(search, from, to, NULL);
    for (Reach reach = {0}; search_on(world, search, traveller, &reach);)
        if (reach.place == to)
            return reach.travel;
    return NEVER;
}

__attribute__((noinline)) static Fixed between_hubs(const World *world, PersonId traveller,
                                                    const Place *from, const Place *to)
{
    Town *town = town_of(world);
    Roads *roads = &town->caches.roads;
    RouteSearch *search = &town->scratch.route;
    uint64_t keys = keys_held(world, traveller);
    if (keys & RARE_KEYS)
        return search_distance(world, search, traveller, from, to);
    if (!roads->distances) {
        roads->distance_count = DISTANCES_LEAST + DISTANCES_PER_PLACE * town->caches.places.count;
        roads->distances = mem_new(roads->distance_count * sizeof(CachedDistance));
    }
    uint64_t hash = hash_step(keys, (uint64_t)from->def.index << 32 | to->def.index);
    CachedDistance *cached = &roads->distances[hash % roads->distance_count];
    if (cached->from != from || cached->to != to || cached->keys != keys)
        *cached =
            (CachedDistance){from, to, keys, search_distance(world, search, traveller, from, to)};
    return cached->minutes;
}

Fixed travel_time(const World *world, PersonId traveller, const Place *from, const Place *to)
{
    if (!from || from->root == to->root)
        return 0;
    const PlaceCache *start = from->root->cache, *end = to->root->cache;
    Fixed ends = travel_add(start->up, end->down);
    if (start->hub == end->hub || ends == NEVER)
        return ends;
    return travel_add(ends, between_hubs(world, traveller, start->hub, end->hub));
}

void travel_route(const World *world, PersonId traveller, const Place *from, const Place *to,
                  Ways *route)
{
    route->count = 0;
    if (!from || from->root == to->root)
        return;
    const PlaceCache *start = from->root->cache, *end = to->root->cache;
    if (start->up == NEVER || end->down == NEVER ||
        search_distance(world, &town_of(world)->scratch.route, traveller, start->hub, end->hub) ==
            NEVER)
        return;
    for (const Place *hub = end->hub; hub != start->hub; hub = hub->cache->previous)
        *(Way *)vec_insert(route, 0) = (Way){
            hub, hub->cache->distance - hub->cache->previous->cache->distance, hub->cache->door};
    if (start->hub != from->root)
        *(Way *)vec_insert(route, 0) = (Way){start->hub, start->up};
    if (end->hub != to->root)
        vec_push(route, (Way){to->root, end->down});
}

void route_with_ajar(const World *world, PersonId traveller, const Place *from, const Place *to,
                     Sym ajar, Ways *route)
{
    RouteSearch *search = &town_of(world)->scratch.route;
    search->ajar = ajar;
    travel_route(world, traveller, from, to, route);
    search->ajar = NULL;
}

/* NULL if there are none. */
static const Reaches *all_tagged(const Roads *roads, Sym tag)
{
    uint64_t number = index_get(&roads->tag_numbers, (uintptr_t)tag);
    return number ? &roads->tags.at[number - 1] : NULL;
}

static int by_travel(const void *first, const void *second)
{
    const Reach *a = first, *b = second;
    if (a->travel != b->travel)
        return a->travel < b->travel ? -1 : 1;
    return (a->place->def.index > b->place->def.index) -
           (a->place->def.index < b->place->def.index);
}

/* Fills `found` as Nearby describes it. */
static void search_tagged(const World *world, PersonId traveller, const Place *hub, Sym tag,
                          Reaches *found)
{
    RouteSearch *search = &town_of(world)->scratch.route;
    Reaches *nearest = &search->nearest;
    uint32_t most = (uint32_t)town_settings(world)->places_per_action,
             all = all_tagged(&town_of(world)->caches.roads, tag)->count;
    found->count = nearest->count = 0;
    search_from(search, hub, NULL, tag);
    for (Reach reach = {0}; found->count < all && search_on(world, search, traveller, &reach);) {
        if (nearest->count == most && reach.travel > nearest->at[most - 1].travel)
            break;
        EACH (const TaggedPlace, tagged, reach.place->cache->tagged) {
            Reach match = {tagged->reach.place, fixed_add(reach.travel, tagged->reach.travel)};
            if (tagged->tag != tag ||
                (nearest->count == most && match.travel > nearest->at[most - 1].travel))
                continue;
            reach_offer(&(Shortlist){nearest, most}, match);
            vec_push(found, match);
        }
    }
    if (found->count)
        stable_sort(found->at, found->count, sizeof(Reach), by_travel);
    while (found->count > most && found->at[found->count - 1].travel > found->at[most - 1].travel)
        found->count--;
}

/* NULL if no place has the tag. */
static const Reaches *nearest_to_hub(const World *world, PersonId traveller, const Place *hub,
                                     Sym tag)
{
    Roads *roads = &town_of(world)->caches.roads;
    RouteSearch *search = &town_of(world)->scratch.route;
    PlaceCache *cache = hub->cache;
    uint64_t keys = keys_held(world, traveller);
    EACH (const Nearby, nearby, cache->nearby)
        if (nearby->tag == tag && nearby->keys == keys)
            return &nearby->places;
    if (!all_tagged(roads, tag))
        return NULL;
    Reaches *found = &search->uncached;
    if (!(keys & RARE_KEYS)) {
        Nearby *nearby = cache->nearby.count < NEARBY_LIMIT
                             ? vec_add(&cache->nearby)
                             : &cache->nearby.at[search->number % NEARBY_LIMIT];
        nearby->tag = tag;
        nearby->keys = keys;
        found = &nearby->places;
    }
    search_tagged(world, traveller, hub, tag, found);
    return found;
}

static Reach further_off(Reach reach, Fixed further)
{
    return (Reach){reach.place, fixed_add(further, reach.travel)};
}

/* As reach_offer, for one that is no nearer than any on the list. It leaves ties as they come. */
static inline void reach_append(const Shortlist *list, Reach reach)
{
    EACH (const Reach, listed, *list->found)
        if (listed->place == reach.place)
            return;
    if (list->found->count < list->most)
        vec_push(list->found, reach);
}

/* Offers places that are sorted by travel, each `further` minutes further off. Of those that tie
 * for the end of the list, it draws only as many as there is room for. */
static void offer_sample(const Shortlist *list, const Reaches *sorted, Fixed further)
{
    uint32_t sure = sorted->count;
    if (sure > list->most)
        for (sure = 0; sorted->at[sure].travel < sorted->at[sorted->count - 1].travel;)
            sure++;
    for (uint32_t i = 0; i < sure; i++)
        reach_append(list, further_off(sorted->at[i], further));
    if (sure == sorted->count)
        return;
    Shuffle shuffle = shuffle_open(&(Stream){list->salt}, sorted->count - sure);
    for (uint32_t i; list->found->count < list->most && shuffle_next(&shuffle, &i);)
        reach_append(list, further_off(sorted->at[sure + i], further));
}

void nearest_tagged(const World *world, PersonId traveller, const Place *from, Sym tag, bool alone,
                    const Shortlist *list)
{
    const PlaceCache *cache = from ? from->root->cache : NULL;
    if (cache && cache->hub != from->root)
        EACH (const TaggedPlace, tagged, cache->tagged)
            if (tagged->tag == tag)
                reach_offer(list, tagged->reach);
    Fixed up = cache ? cache->up : 0;
    const Reaches *nearest = !cache        ? all_tagged(&town_of(world)->caches.roads, tag)
                             : up == NEVER ? NULL
                                           : nearest_to_hub(world, traveller, cache->hub, tag);
    if (!nearest)
        return;
    if (alone)
        offer_sample(list, nearest, up);
    else
        EACH (const Reach, reach, *nearest)
            reach_offer(list, further_off(*reach, up));
}

TravelRange tagged_range(const World *world, PersonId traveller, const Place *from, Sym tag)
{
    const PlaceCache *cache = from->root->cache;
    const Reaches *sorted =
        cache->up == NEVER ? NULL : nearest_to_hub(world, traveller, cache->hub, tag);
    TravelRange range = {NEVER};
    if (sorted && sorted->count)
        range = (TravelRange){fixed_add(cache->up, sorted->at[0].travel),
                              fixed_add(cache->up, sorted->at[sorted->count - 1].travel),
                              sorted->count == 1 ? sorted->at[0].place : NULL};
    if (cache->hub != from->root)
        EACH (const TaggedPlace, tagged, cache->tagged)
            if (tagged->tag == tag)
                return (TravelRange){0, range.farthest};
    return range;
}

void travel_forget(const World *world)
{
    Town *town = town_of(world);
    free(town->caches.roads.distances);
    town->caches.roads.distances = NULL;
    EACH (PlaceCache, cache, town->caches.places) {
        EACH (Nearby, nearby, cache->nearby)
            vec_free(&nearby->places);
        cache->nearby.count = 0;
        cache->has_horizon = false;
    }
}
