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

/* Minutes of the shortest way: 0 inside one root or if `from` is NULL, and NEVER if there is none.
 * A `traveller` of NOBODY has no keys. */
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

/* A search's request for the ways that lead over the map from a root. */
typedef struct {
    const Place *from;
    const Place *goal; /* What the search is for: a hub, or else a tag. */
    Sym tag;
} WayQuery;

/* Whether the search has any use for a way to this root. */
bool way_matters(const WayQuery *query, const Place *to);

/* Replaces `route` with the steps of the shortest way: each next root, and the minutes and door to
 * it from the one before. It is empty inside one root, and where there is no way. */
void travel_route(const World *world, PersonId traveller, const Place *from, const Place *to,
                  Ways *route);

/* Drops every cached way and distance. */
void travel_forget(const World *world);
