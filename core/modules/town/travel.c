/* Shortest ways, without a table of all pairs.
 *
 * A root whose links all join one neighbour, as a house joins its square, is a leaf, and that
 * neighbour is its hub. Every other root is its own hub. A search (Dijkstra's) visits hubs only,
 * and stops as soon as it has its answer. Two bounded caches keep the answers: distances between
 * hubs, and each hub's nearest places by tag. Both are keyed by which of the keys to locked links
 * the traveller holds, and are dropped when a closed link opens or shuts. */
#include "core/modules/town/state.h"
#include <stdlib.h>

enum { NEARBY_LIMIT = 64, JOURNEYS_PER_PLACE = 4, JOURNEYS_LEAST = 1024 };

static Fixed travel_add(Fixed a, Fixed b)
{
    return a == NEVER || b == NEVER ? NEVER : fixed_add(a, b);
}

static uint64_t keys_held(const World *world, const Roads *roads, PersonId traveller)
{
    uint64_t keys = 0;
    if (!roads->key_bits.count || !traveller)
        return keys;
    EACH (const Stack, stack, person_at(world, traveller)->inv)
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

static bool is_shorter(const Roads *roads, Reach reach)
{
    const Site *site = reach.place->site;
    return site->search != roads->searches || reach.travel < site->distance;
}

static void frontier_offer(Roads *roads, Reach reach, const Place *previous, bool by_link)
{
    if (!is_shorter(roads, reach))
        return;
    Site *site = reach.place->site;
    site->search = roads->searches;
    site->distance = reach.travel;
    site->previous = previous;
    site->by_link = by_link;
    frontier_push(&roads->frontier, (Waypoint){reach});
}

static void search_from(Roads *roads, const Place *hub, const Place *goal, Sym tag)
{
    roads->searches++;
    roads->goal = goal;
    roads->tag = tag;
    roads->frontier.count = 0;
    frontier_offer(roads, (Reach){hub, 0}, NULL, true);
}

bool way_matters(const WayQuery *query, const Place *to)
{
    if (to == query->goal || to->site->onward.count)
        return to != query->from;
    for (uint32_t i = 0; query->tag && i < to->site->tagged.count; i++)
        if (to->site->tagged.at[i].tag == query->tag)
            return to != query->from;
    return false;
}

static void expand(const World *world, Roads *roads, PersonId traveller, Reach reach)
{
    const Site *site = reach.place->site;
    EACH (const Way, way, site->onward)
        if (!way->door || link_passes(world, way->door, traveller))
            frontier_offer(roads, (Reach){way->to, fixed_add(reach.travel, way->minutes)},
                           reach.place, true);
    if (!reach.place->has_position || !site->by_link)
        return;
    roads->unlinked.count = 0;
    town_callbacks(world)->add_ways(world, &(WayQuery){reach.place, roads->goal, roads->tag},
                                    &roads->unlinked);
    EACH (const Way, way, roads->unlinked) {
        Reach guess = {way->to, fixed_add(reach.travel, way->minutes)};
        if (is_shorter(roads, guess))
            frontier_push(&roads->frontier, (Waypoint){guess, reach.place});
    }
}

static void measure_guess(const World *world, Roads *roads, Waypoint guess)
{
    const Place *from = guess.guessed_from, *to = guess.reach.place;
    Fixed minutes = town_callbacks(world)->way_minutes(world, from, to);
    frontier_offer(roads, (Reach){to, fixed_add(from->site->distance, minutes)}, from, false);
}

/* Moves `reach`, which starts empty, on to the next nearest hub. False when there is none. */
static bool search_on(const World *world, Roads *roads, PersonId traveller, Reach *reach)
{
    if (reach->place)
        expand(world, roads, traveller, *reach);
    while (roads->frontier.count) {
        Waypoint next = frontier_take(&roads->frontier);
        *reach = next.reach;
        if (!next.guessed_from && reach->travel == reach->place->site->distance)
            return true;
        if (next.guessed_from && is_shorter(roads, *reach))
            measure_guess(world, roads, next);
    }
    return false;
}

static Fixed search_distance(const World *world, Roads *roads, PersonId traveller,
                             const Place *from, const Place *to)
{
    search_from(roads, from, to, NULL);
    for (Reach reach = {0}; search_on(world, roads, traveller, &reach);)
        if (reach.place == to)
            return reach.travel;
    return NEVER;
}

static Fixed between_hubs(const World *world, PersonId traveller, const Place *from,
                          const Place *to)
{
    Town *town = town_of(world);
    Roads *roads = &town->roads;
    uint64_t keys = keys_held(world, roads, traveller);
    if (keys & RARE_KEYS)
        return search_distance(world, roads, traveller, from, to);
    if (!roads->journeys) {
        roads->journey_count = JOURNEYS_LEAST + JOURNEYS_PER_PLACE * town->sites.count;
        roads->journeys = mem_new(roads->journey_count * sizeof(Journey));
    }
    uint64_t hash = hash_step(keys, (uint64_t)from->def.index << 32 | to->def.index);
    Journey *journey = &roads->journeys[hash % roads->journey_count];
    if (journey->from != from || journey->to != to || journey->keys != keys)
        *journey = (Journey){from, to, keys, search_distance(world, roads, traveller, from, to)};
    return journey->minutes;
}

Fixed travel_time(const World *world, PersonId traveller, const Place *from, const Place *to)
{
    if (!from || from->root == to->root)
        return 0;
    const Site *start = from->root->site, *end = to->root->site;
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
    const Site *start = from->root->site, *end = to->root->site;
    if (start->up == NEVER || end->down == NEVER ||
        search_distance(world, &town_of(world)->roads, traveller, start->hub, end->hub) == NEVER)
        return;
    for (const Place *hub = end->hub; hub != start->hub; hub = hub->site->previous)
        *(Way *)vec_insert(route, 0) =
            (Way){hub, hub->site->distance - hub->site->previous->site->distance};
    if (start->hub != from->root)
        *(Way *)vec_insert(route, 0) = (Way){start->hub, start->up};
    if (end->hub != to->root)
        vec_push(route, (Way){to->root, end->down});
}

static void offer_tagged(const Site *site, Sym tag, Fixed distance, Reaches *found, uint32_t most)
{
    EACH (const TaggedPlace, tagged, site->tagged)
        if (tagged->tag == tag)
            reach_offer(found,
                        (Reach){tagged->reach.place, fixed_add(distance, tagged->reach.travel)},
                        most);
}

static const TagUse *tag_use(const Roads *roads, Sym tag)
{
    uint64_t number = index_get(&roads->tag_numbers, (uintptr_t)tag);
    return number ? &roads->tags.at[number - 1] : NULL;
}

static void search_tagged(const World *world, PersonId traveller, const Place *hub, Sym tag,
                          Reaches *found)
{
    Roads *roads = &town_of(world)->roads;
    uint32_t most = (uint32_t)town_settings(world)->places_per_action,
             all = tag_use(roads, tag)->count;
    found->count = 0;
    search_from(roads, hub, NULL, tag);
    for (Reach reach = {0}; found->count < all && search_on(world, roads, traveller, &reach);) {
        if (found->count == most && reach.travel > found->at[most - 1].travel)
            break;
        offer_tagged(reach.place->site, tag, reach.travel, found, most);
    }
}

/* NULL if no place has the tag. */
static const Reaches *nearest_to_hub(const World *world, PersonId traveller, const Place *hub,
                                     Sym tag)
{
    Roads *roads = &town_of(world)->roads;
    Site *site = hub->site;
    uint64_t keys = keys_held(world, roads, traveller);
    EACH (const Nearby, nearby, site->nearby)
        if (nearby->tag == tag && nearby->keys == keys)
            return &nearby->places;
    if (!tag_use(roads, tag))
        return NULL;
    Reaches *found = &roads->uncached;
    if (!(keys & RARE_KEYS)) {
        Nearby *nearby = site->nearby.count < NEARBY_LIMIT
                             ? vec_add(&site->nearby)
                             : &site->nearby.at[roads->searches % NEARBY_LIMIT];
        nearby->tag = tag;
        nearby->keys = keys;
        found = &nearby->places;
    }
    search_tagged(world, traveller, hub, tag, found);
    return found;
}

void nearest_tagged(const World *world, PersonId traveller, const Place *from, Sym tag,
                    Reaches *found)
{
    uint32_t most = (uint32_t)town_settings(world)->places_per_action;
    if (!from) {
        const TagUse *use = tag_use(&town_of(world)->roads, tag);
        for (uint32_t i = 0; use && i < use->first.count; i++)
            reach_offer(found, use->first.at[i], most);
        return;
    }
    const Site *site = from->root->site;
    if (site->hub != from->root)
        offer_tagged(site, tag, 0, found, most);
    const Reaches *nearest =
        site->up == NEVER ? NULL : nearest_to_hub(world, traveller, site->hub, tag);
    if (!nearest)
        return;
    if (found->count) {
        EACH (const Reach, reach, *nearest)
            reach_offer(found, (Reach){reach->place, fixed_add(site->up, reach->travel)}, most);
        return;
    }
    vec_reserve(found, nearest->count);
    for (uint32_t i = 0; i < nearest->count; i++)
        found->at[i] = (Reach){nearest->at[i].place, fixed_add(site->up, nearest->at[i].travel)};
    found->count = nearest->count;
}

void travel_forget(const World *world)
{
    Town *town = town_of(world);
    free(town->roads.journeys);
    town->roads.journeys = NULL;
    EACH (Site, site, town->sites) {
        EACH (Nearby, nearby, site->nearby)
            vec_free(&nearby->places);
        site->nearby.count = 0;
    }
}
