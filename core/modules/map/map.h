/* The map: regions of tiles, on which root places stand and people walk.
 *
 * The town still travels from root to root. The map adds the ways over its tiles to that search,
 * and works out where everyone is from what they are doing and the time, so nothing ticks per
 * tile. Someone who stops between places keeps their tile, and still counts as being at a place.
 * docs/modules/map.md has the rules. */
#pragma once
#include "core/modules/town/town.h"

typedef struct {
    Def def;
    Sym name;
    Syms tiles; /* Its rows, from the top. */
} Region;

extern const Table region_table;

/* A NULL region means "not on any tile". */
typedef struct {
    const Region *region;
    int32_t x, y;
} Tile;

/* For world_spend, in a loop that calls person_tile or person_path. */
enum { TILE_LOOKUPS_A_UNIT = 8 };

/* Where someone is now. Off the tiles while they are away, on a link between regions, or at a
 * place that has no position. */
Tile person_tile(const World *world, PersonId person);

typedef struct {
    int32_t x, y;
    Fixed t; /* When they get there. */
} PathStep;
typedef VEC(PathStep) PathSteps;

/* Like person_tile, and also replaces `ahead` with a walker's steps from that tile until they stop
 * or leave the region. */
Tile person_path(const World *world, PersonId person, PathSteps *ahead);

/* The id of the region that a place lies in, tiled or not. */
Sym place_region(const World *world, const Place *place);

/* The arguments of a view of one region. */
typedef struct {
    Sym region;
} RegionArgs;
extern const Type region_args_type;

Sym first_region(const World *world);
/* The region that the arguments name, or else the default. NULL, with an error, if it does not
 * exist. */
Sym region_asked(const World *world, const RegionArgs *args, Errors *errors);
