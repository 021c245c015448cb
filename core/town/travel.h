/* Travel is the shortest way between roots, over the links that the traveller can pass. */
#pragma once
#include "core/town/place.h"

typedef struct {
    Def def;
    const Place *from, *to;
    Fixed minutes;
    bool one_way;
    Sym locked; /* The item that a traveller must carry. */
    Sym closed; /* The fact that must be set. */
} Link;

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

/* Asks for further ways out of a root: push them onto `ways`. The answer is kept until
 * travel_forget, and must follow from the state alone. It also runs in looks. */
typedef struct {
    const Place *from;
    Ways *ways;
} WaysCall;
extern const Hook ways_hook;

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
