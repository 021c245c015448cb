/* Places nest, and the outermost is the root. Someone in an inner place is also at each place
 * around it. People in the same root are together. */
#pragma once
#include "core/modules/town/inventory.h"
#include "core/modules/town/schedule.h"

typedef struct {
    int32_t count; /* 0 is unlimited. */
    const Conds *who;
} Capacity;

typedef struct {
    Sym name;
    Capacity capacity;
} Slot;

typedef struct Place {
    /* What every walk and every choice reads comes first, so that it shares two cache lines. */
    Def def;
    const struct Place *root; /* A cache, as are the next three. */
    struct PlaceCache *cache;
    Sym region;         /* Its own, else its parent's, else "world". */
    bool in_game_space; /* By its own `space`, else its parent's, else the setting. */
    const struct Place *in;
    double quality;
    Hours hours;
    VEC(Slot) slots;

    Sym name, label, pose;
    Syms tags;
    VEC(const struct Action *) offers;
    Sym own_region; /* As declared; see `region`. */
    double position[2];
    bool has_position;
    SpaceOwner own_space; /* As declared; see `in_game_space`. */
    Inventory inv;        /* Its opening items. place_inventory has the present ones. */
    json_t *data;
} Place;

extern const Table place_table;
#define PLACE KIND_DEF, .table = &place_table

/* Whether `place`, which may be NULL, is `outer` or lies inside it. */
static inline bool place_within(const Place *place, const Place *outer)
{
    while (place && place != outer)
        place = place->in;
    return place != NULL;
}

/* Its name, else its label, else its id. */
static inline Sym place_name(const Place *place)
{
    return place->name ? place->name : place->label ? place->label : place->def.id;
}

/* Whether it or a place around it has the tag. False for NULL. */
bool place_tagged(const Place *place, Sym tag);
bool place_is_open(const Place *place, Fixed t);

/* Who is in this place's root and not walking, by id. It changes when anyone sets out, arrives or
 * leaves, so copy it before doing what might cause that. */
const People *present_in_root(const Place *place);
/* Replaces `people` with those in the region and not walking: by root, then by id. */
void present_in_region(const World *world, Sym region, People *people);
/* How many of the living have their home in this region. */
uint32_t region_residents(const World *world, Sym region);

/* Where something is done: an id, "tag:x", "home", "work", "here", "person:id", "target", or a
 * list of these. Empty means "here". */
typedef enum {
    WHERE_HERE,
    WHERE_PLACE,
    WHERE_TAG,
    WHERE_HOME,
    WHERE_WORK,
    WHERE_PERSON,
    WHERE_TARGET,
} WhereKind;

typedef struct Where {
    WhereKind kind;
    PersonId person;
    const Place *place;
    Sym tag;
} Where;

extern const Codec place_spec_codec;
#define PLACE_SPEC KIND_CUSTOM, .codec = &place_spec_codec

typedef struct {
    const Place *place;
    Fixed travel; /* NEVER if there is no way. */
} Reach;
typedef VEC(Reach) Reaches;
