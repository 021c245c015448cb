/* The town's state, caches and scratch buffers. Other modules do not include this. */
#pragma once
#include "core/modules/town/town.h"

/* Levels that differ by less than this are equal, so that a need is urgent at the moment that was
 * worked out for it. */
#define LEVEL_TOLERANCE 1e-9

/* For world_spend: how much makes one unit of work. */
enum { ITEMS_SCANNED_A_UNIT = 16 };

/* A set of keys has a bit for each item that unlocks a link. Items past the first 63 share this
 * bit, so a set that has it is never cached. */
#define RARE_KEYS (UINT64_C(1) << 63)

/* The nearest `placesPerAction` places with a tag, and all that are as near as the last of them,
 * for those who hold a certain set of keys. */
typedef struct {
    Sym tag;
    uint64_t keys;
    Reaches places;
} Nearby;

typedef struct {
    Sym tag;
    Reach reach;
} TaggedPlace;

typedef struct {
    Sym slot;
    int32_t count;
} SlotUse;

/* Derived data of one place. places/travel.c explains hubs and leaves. */
typedef struct PlaceCache {
    /* What every walk reads comes first. All but `closed` and `slot_uses` are only for a root. */
    const Place *hub; /* Itself, unless it is a leaf. */
    Fixed up, down;   /* Minutes to its hub, and from it. */
    bool closed;      /* Whether the fact closed:<id> is set. */
    /* The longest walk to a free action's named or tagged places, with these keys. */
    bool has_horizon;
    uint64_t horizon_keys;
    Fixed horizon;
    People present;
    VEC(TaggedPlace) tagged; /* The tagged places inside it and its leaves. */
    VEC(SlotUse) slot_uses;
    VEC(Nearby) nearby;

    Ways links;
    Ways onward;            /* For a hub: to other hubs. */
    uint64_t search_number; /* The last search to reach it. */
    Fixed distance;         /* This and the next three are results of that search. */
    const Place *previous;
    const Link *door;
    bool by_link;
} PlaceCache;

typedef struct {
    const Place *from, *to;
    uint64_t keys;
    Fixed minutes;
} CachedDistance;

/* A hub that a search has yet to visit. */
typedef struct {
    Reach reach;
    const Place *guessed_from; /* If set, the stretch from there is only a lower bound so far. */
} Waypoint;
typedef VEC(Waypoint) Waypoints;

typedef struct {
    Index tag_numbers;         /* Sym -> 1 + its index in `tags` */
    VEC(Reaches) tags;         /* Every place with each tag. */
    Index key_bits;            /* Item -> its bit in a set of keys */
    Index door_flags;          /* The facts that open a link. */
    CachedDistance *distances; /* Remembered distances between hubs. */
    uint32_t distance_count;
} Roads;

/* The search over hubs that is under way. */
typedef struct {
    uint64_t number;   /* Rises with each search. */
    const Place *goal; /* What it looks for: a hub, or else a tag. */
    Sym tag;
    Sym ajar; /* Doors that need this fact or item count as open. */
    Waypoints frontier;
    Reaches nearest;  /* The nearest places with the tag so far. */
    Reaches uncached; /* Its result, where that may not be cached. */
    Ways unlinked;    /* The last answer of the callback add_ways. */
} RouteSearch;

typedef struct {
    VEC(const Place *) roots;
    uint32_t residents;
} RegionCache;

typedef struct {
    const Place *place;
    Inventory inv;
} PlaceInventory;

typedef struct {
    Sym key;
    json_t *value;
} KeptValue;

typedef struct {
    int64_t seq;
    Sym name;
    json_t *data;
} Alarm;

typedef struct {
    double level, urgency;
} NeedOutlook;

/* A need's level now, and its rise per minute for someone who is not acting. */
typedef struct {
    double level, slope;
    NeedOutlook furthest; /* At the end of the longest walk to any free action. */
} NeedForecast;

typedef struct {
    Sym world, money, sleep, social;
    Sym base, habit, instinct, travel, did_it_last, carrying_on;       /* Parts of a weight. */
    Sym only, drawn, nothing, held, runaway, failing;                  /* Reasons for a decision. */
    Sym outranked, expired, directed, sent, moved, away, failed, shut; /* Reasons to stop. */
} TownWords;

typedef VEC(const Option *) Finalists;

/* The rank and weight that an option needs to be a finalist, given those weighed so far. */
typedef struct {
    double rank, weight;
    VEC(double) best; /* The `top` highest weights at that rank, highest first. */
} Cutoff;

/* Saved and hashed. */
typedef struct {
    ValueMap facts;
    LARGE_MAP(KeptValue) kept;
    VEC(PlaceInventory) inventories;
    VEC(Alarm) alarms;
} TownState;

/* Follows from the state and the definitions, and is rebuilt from them. */
typedef struct {
    TownWords words;
    VEC(PlaceCache) places; /* By place. */
    VEC(RegionCache) regions;
    Index region_numbers; /* Sym -> 1 + its index in `regions` */
    uint32_t away;        /* How many people are away. */
    Index alarm_numbers;  /* An alarm's `seq` -> 1 + its index in `alarms` */
    Roads roads;
    VEC(const Action *) free_actions;
    bool free_at_home, free_at_work; /* Whether any of them is done there. */
    bool has_ceilings;               /* Whether Action.ceiling has been worked out for them. */
    double best_quality;             /* Of any place, and at least 1. */
    bool urgency_is_plain;           /* Whether it follows from the needs' levels alone. */
} TownCaches;

/* Buffers that are reused to save allocations. Nothing in them outlasts the step that filled it. */
typedef struct {
    Weighing weighing;
    Cutoff cutoff;
    Finalists finalists;
    VEC(double) odds;
    VEC(NeedForecast) forecasts; /* By need. */
    Reaches reaches;
    RouteSearch route;
} TownScratch;

typedef struct {
    TownState state;
    TownCaches caches;
    TownScratch scratch;
} Town;

static inline Town *town_of(const World *world)
{
    return module_state(world, MODULE_TOWN);
}

typedef struct {
    NamedValues facts;
} TownDeclarations;

/* clang-format off */
#define PASSED_BACK(T)                                                                             \
    {FIELD("name", T, name, KIND_TEXT), .flags = SPARSE, .doc = "What to call it."},               \
    {FIELD("label", T, label, KIND_TEXT), .flags = SPARSE, .doc = "How to word it in a sentence."},\
    {FIELD("pose", T, pose, KIND_TEXT), .flags = SPARSE, .doc = "How a client might draw it."},    \
    {FIELD("data", T, data, KIND_JSON), .flags = SPARSE, .doc = "Anything; kith only keeps it."}
/* clang-format on */

static inline bool vec_is_empty(const void *vec)
{
    return ((const Vec *)vec)->count == 0;
}

/* An `is_empty` for a codec that writes its zero value like any other. */
static inline bool never_empty(const void *value)
{
    (void)value;
    return false;
}
