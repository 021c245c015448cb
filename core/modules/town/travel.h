/* Travel is the shortest way between roots, over the links that the traveller can pass. */
#pragma once
#include "core/modules/town/place.h"

typedef struct {
    Def def;
    const Place *from, *to;
    Fixed minutes;
    bool one_way;
    Sym locked; /* The item that a traveller must carry. */
    Sym closed; /* The fact that must be set. */
} Link;

extern const Type link_type;
extern const Table link_table;

/* 0 inside one root, and from nowhere. NEVER if there is no way. NOBODY carries no key. */
Fixed travel_time(const World *world, PersonId traveller, const Place *from, const Place *to);
bool link_passes(const World *world, const Link *link, PersonId traveller);

typedef struct {
    const Place *to; /* A root. */
    Fixed minutes;
    const Link *door; /* The link, if it is locked or closed; else NULL. */
} Way;
typedef VEC(Way) Ways;

/* The links out of a root, in declared order, passable or not. */
const Ways *links_from(const Place *root);

/* Asks for further ways out of a root that has a `position`, to others that have one: push onto
 * `ways` all that can be reached so and pass way_matters, since a search does not ask again at a
 * root that it reached by one. Their `minutes` need only be a lower bound: a search that gets that
 * far asks way_length_hook for the shortest. The answers must follow from the state alone, and hold
 * until travel_forget. Both also run in looks, and a listener must not ask for a travel time. */
typedef struct {
    const Place *from;
    Ways *ways;
    const Place *goal; /* What the search is for: a hub, or else a tag. */
    Sym tag;
} WaysCall;
extern const Hook ways_hook;
bool way_matters(const WaysCall *call, const Place *to);

typedef struct {
    const Place *from, *to;
    Fixed minutes;
} WayLengthCall;
extern const Hook way_length_hook;

/* Replaces `route` with the steps of the shortest way: each next root, and the minutes to it from
 * the one before. It is empty inside one root, and where there is no way. */
void travel_route(const World *world, PersonId traveller, const Place *from, const Place *to,
                  Ways *route);

/* Someone with no doing is about to go to a place that they can reach, perhaps their own. A
 * listener may change `minutes`, and they walk if that is above 0. It must not move or stop them.
 */
typedef struct {
    PersonId person;
    const Place *to;
    Fixed minutes;
} WalkCall;
extern const Hook walk_hook;

/* Drops every cached way and distance. */
void travel_forget(const World *world);

/* Asks what the `to` of the input `go` means, when it is not a place's id. A listener that knows
 * sets `handled`. While `checking` it changes nothing, and may refuse through `errors`; otherwise
 * it starts the walk. */
typedef struct {
    PersonId person;
    const json_t *to;
    bool checking, handled;
    Errors *errors;
} GoCall;
extern const Hook go_hook;
