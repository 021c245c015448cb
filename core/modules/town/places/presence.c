/* Who is where: the people in each root, the slots that they take, and each region's residents.
 * All of it follows from the people's own state. */
#include "core/modules/town/places/internal.h"

/* Scanning a short list is quicker than fetching the luck of those in it. */
static uint32_t position_among(const World *world, const People *people, PersonId id)
{
    if (people->count > 64)
        return people_position(world, people, id);
    uint32_t position = 0;
    while (people->at[position] != id)
        position++;
    return position;
}

void presence_move(World *world, PersonId id, const Place *to)
{
    Person *person = person_at(world, id);
    const Place *from = person->place;
    person->place = to;
    if (from && to && from->root == to->root)
        return;
    if (from) {
        People *left = &from->root->cache->present;
        vec_remove(left, position_among(world, left, id));
    }
    if (to) {
        People *joined = &to->root->cache->present;
        *(PersonId *)vec_insert(joined, people_position(world, joined, id)) = id;
    }
}

static RegionCache *region_named(const World *world, Sym id)
{
    const Town *town = town_of(world);
    uint64_t number = index_get(&town->caches.region_numbers, (uintptr_t)id);
    return number ? &town->caches.regions.at[number - 1] : NULL;
}

void residents_add(const World *world, const Place *home, int32_t change)
{
    if (home)
        region_named(world, home->region)->residents += (uint32_t)change;
}

uint32_t region_residents(const World *world, Sym region)
{
    const RegionCache *found = region_named(world, region);
    return found ? found->residents : 0;
}

static SlotUse *slot_use(const Place *place, Sym slot)
{
    EACH (SlotUse, use, place->cache->slot_uses)
        if (use->slot == slot)
            return use;
    return NULL;
}

int32_t slot_taken(const Place *place, Sym slot)
{
    const SlotUse *use = slot_use(place, slot);
    return use ? use->count : 0;
}

void slot_claim(const Place *place, Sym slot, int32_t change)
{
    if (!place || !slot)
        return;
    SlotUse *use = slot_use(place, slot);
    if (use)
        use->count += change;
    else
        vec_push(&place->cache->slot_uses, (SlotUse){slot, change});
}

void presence_rebuild(World *world)
{
    Town *town = town_of(world);
    town->caches.away = 0;
    EACH (const PersonId, id, world->living) {
        const Person *person = person_at(world, *id);
        town->caches.away += person->status == STATUS_AWAY;
        residents_add(world, person->home, 1);
        if (person->place)
            vec_push(&person->place->root->cache->present, *id);
        if (person->doing.kind == DOING_ACT)
            slot_claim(person->doing.place, person->doing.slot, 1);
    }
    EACH (PlaceCache, cache, town->caches.places)
        if (cache->present.count > 1)
            people_sort_by_luck(world, cache->present.at, cache->present.count);
}

const People *present_in_root(const Place *place)
{
    return &place->root->cache->present;
}

void present_in_region(const World *world, Sym region, People *people)
{
    people->count = 0;
    const RegionCache *found = region_named(world, region);
    for (uint32_t i = 0; found && i < found->roots.count; i++)
        EACH (const PersonId, id, *present_in_root(found->roots.at[i]))
            if (person_at(world, *id)->place->region == region)
                vec_push(people, *id);
}

const Place *person_whereabouts(const World *world, PersonId person)
{
    const Person *self = person_at(world, person);
    return self->place ? self->place : self->doing.from ? self->doing.from : self->home;
}

Sym person_region(const World *world, PersonId person)
{
    const Place *place = person_whereabouts(world, person);
    return place ? place->region : town_of(world)->caches.words.world;
}

bool together_in_game_space(const World *world, PersonId a, PersonId b)
{
    return person_is_active(world, a) && person_is_active(world, b) &&
           (a == b || people_have(&person_at(world, a)->near, b)) &&
           (in_game_space(world, a) == in_game_space(world, b) ||
            person_root(world, a) == person_root(world, b));
}

const People *people_around(const World *world, PersonId person)
{
    static const People nobody = {0};
    const Place *place = person_place(world, person);
    return in_game_space(world, person) ? &person_at(world, person)->near
           : place                      ? present_in_root(place)
                                        : &nobody;
}

void add_onlookers(const World *world, PersonId subject, People *onlookers)
{
    const People *around = people_around(world, subject);
    bool by_nearness = in_game_space(world, subject);
    uint32_t count = onlookers->count;
    vec_reserve(onlookers, count + around->count);
    EACH (const PersonId, id, *around)
        if (person_can(world, *id, ABLE_TO_SEE) && (!(by_nearness || in_game_space(world, *id)) ||
                                                    together_in_game_space(world, subject, *id)))
            onlookers->at[count++] = *id;
    onlookers->count = count;
}

uint32_t count_population(const World *world)
{
    return world->living.count - town_of(world)->caches.away;
}
