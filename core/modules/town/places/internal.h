/* Places, the routes between them, and who is at each. */
#pragma once
#include "core/modules/town/state.h"

void places_validate(Reader *reader);
void places_rebuild(World *world);
void places_close(World *world);

/* A search for the few nearest of some places. */
typedef struct {
    Reaches *found; /* Nearest first. */
    uint32_t most;
    uint64_t salt; /* Breaks ties. */
} Shortlist;

void reach_offer(const Shortlist *list, Reach reach);
/* Fills the list with the places that match, as seen from `origin`, which may be NULL. */
void place_spec_find(const World *world, const PlaceSpec *spec, PersonId person, PersonId target,
                     const Place *origin, const Shortlist *list);

/* Bounds on the walks to the places that a search would find. */
typedef struct {
    Fixed nearest;     /* Exact. NEVER if none can be reached. */
    Fixed farthest;    /* No reachable one is further. */
    const Place *only; /* Set if it is known that there is no other. */
} TravelRange;

/* For what place_spec_find gives without a target, at a fraction of its cost. */
TravelRange place_spec_range(const World *world, const PlaceSpec *spec, PersonId person,
                             const Place *origin);
/* The same for one part of a spec, and for nearest_tagged. Both need a place to start from. */
TravelRange where_range(const World *world, const Where *where, PersonId person,
                        const Place *origin);
TravelRange tagged_range(const World *world, PersonId traveller, const Place *from, Sym tag);

void links_declared(World *world, const json_t *given);
void links_validate(Reader *reader);
void roads_rebuild(World *world);
void roads_close(Roads *roads);
/* The set of keys to locked links that they carry: see RARE_KEYS. */
uint64_t keys_held(const World *world, PersonId traveller);
/* Offers the places with this tag that are nearest to `from`. If they are `alone`, with no other
 * places to compete against, a sample of those that tie is enough. */
void nearest_tagged(const World *world, PersonId traveller, const Place *from, Sym tag, bool alone,
                    const Shortlist *list);
/* As travel_route, as if every door that needs the fact or item `ajar` were open. */
void route_with_ajar(const World *world, PersonId traveller, const Place *from, const Place *to,
                     Sym ajar, Ways *route);

void presence_rebuild(World *world);
/* Moves a person to a place, or off every place if `to` is NULL. */
void presence_move(World *world, PersonId id, const Place *to);
void residents_add(const World *world, const Place *home, int32_t change);
int32_t slot_taken(const Place *place, Sym slot);
void slot_claim(const Place *place, Sym slot, int32_t change);
void add_onlookers(const World *world, PersonId subject, People *onlookers);
uint32_t count_population(const World *world);
