/* Places, the routes between them, and who is at each. */
#pragma once
#include "core/modules/town/state.h"

void places_validate(Reader *reader);
void places_rebuild(World *world);
void places_close(World *world);
/* Adds a match to a list that keeps the `most` nearest, by travel and then id. */
void reach_offer(Reaches *reaches, Reach reach, uint32_t most);

void links_validate(Reader *reader);
void roads_rebuild(World *world);
void roads_close(Roads *roads);
/* Passes the places with this tag that are nearest to `from` to reach_offer. */
void nearest_tagged(const World *world, PersonId traveller, const Place *from, Sym tag,
                    Reaches *found);

void presence_rebuild(World *world);
/* Moves a person to a place, or off every place if `to` is NULL. */
void presence_move(World *world, PersonId id, const Place *to);
void residents_add(const World *world, const Place *home, int32_t change);
int32_t slot_taken(const Place *place, Sym slot);
void slot_claim(const Place *place, Sym slot, int32_t change);
void add_onlookers(const World *world, PersonId subject, People *onlookers);
uint32_t count_population(const World *world);
