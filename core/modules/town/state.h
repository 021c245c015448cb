/* The town's state and caches. Only its own files include this. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/town/town.h"

/* Levels that differ by less than this are equal, so that a need is urgent at the moment that was
 * worked out for it. */
#define LEVEL_TOLERANCE 1e-9

/* In a set of keys, the bit that all past the first 63 share. Such a set is never cached. */
#define RARE_KEYS (UINT64_C(1) << 63)

/* The nearest places with a tag, for those who hold a certain set of keys. */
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
} Claim;

/* What is worked out about one place. travel.c explains hubs and leaves. */
typedef struct Site {
    bool closed; /* By the fact closed:<id>. */
    VEC(Claim) claims;

    /* Of a root. */
    People present;
    Ways links;
    const Place *hub;        /* Itself, unless it is a leaf. */
    Fixed up, down;          /* To its hub, and from it. */
    VEC(TaggedPlace) tagged; /* Inside it, and inside its leaves. */

    /* Of a hub. */
    Ways onward; /* To other hubs. */

    VEC(Nearby) nearby;
    uint64_t search; /* The last search to reach it. */
    Fixed distance;  /* In that search, as are the next two. */
    const Place *previous;
    bool by_link;
} Site;

typedef struct {
    uint32_t count;
    Reaches first; /* By id. */
} TagUse;

typedef struct {
    const Place *from, *to;
    uint64_t keys;
    Fixed minutes;
} Journey;

/* A hub that a search has yet to visit. */
typedef struct {
    Reach reach;
    const Place *guessed_from; /* Set while the last stretch, from there, is only a lower bound. */
} Waypoint;
typedef VEC(Waypoint) Waypoints;

typedef struct {
    Index tag_numbers; /* Sym -> 1 + its index in `tags` */
    VEC(TagUse) tags;
    Index key_bits;    /* Item -> its bit in a set of keys */
    Index door_flags;  /* The facts that open a link. */
    Journey *journeys; /* Remembered distances between hubs. */
    uint32_t journey_count;
    uint64_t searches;
    const Place *goal; /* Of the present search, as is the tag. */
    Sym tag;
    Waypoints frontier;
    Reaches uncached;
    Ways unlinked; /* The last answer to add_ways. */
} Roads;

typedef struct {
    VEC(const Place *) roots;
    uint32_t residents;
} Region;

typedef struct {
    const Place *place;
    Inventory inv;
} Store;

typedef struct {
    Sym key;
    json_t *value;
} Kept;

typedef struct {
    int64_t seq;
    Sym name;
    json_t *data;
} Alarm;

/* A need's level now, and its rise per minute for someone who is not acting. */
typedef struct {
    double level, slope, urgent;
    const Curve *curve;
} Outlook;

typedef struct {
    Sym world, money, sleep, social;
    Sym base, habit, instinct, travel, did_it_last, carrying_on; /* Parts of a weight. */
    Sym only, drawn, nothing, held, runaway, failing;            /* Reasons for a decision. */
    Sym outranked, expired, directed, sent, moved, away, failed; /* Reasons to stop. */
} Words;

typedef VEC(const Option *) Finalists;

/* What an option must reach to be a finalist, going by those weighed so far. */
typedef struct {
    double rank, weight;
    VEC(double) best; /* The `top` highest weights at that rank, highest first. */
} Mark;

typedef struct {
    NamedValues facts;
    VEC(Kept) kept;
    VEC(Store) stores;
    VEC(Alarm) alarms; /* By `seq`. */

    /* Caches. */
    Words words;
    VEC(Site) sites; /* By place. */
    VEC(Region) regions;
    Index region_numbers; /* Sym -> 1 + its index in `regions` */
    uint32_t away;        /* How many are. */
    Roads roads;
    VEC(const Action *) free_actions;

    /* Scratch. */
    Weighing weighing;
    Mark mark;
    Finalists finalists;
    VEC(double) odds;
    VEC(Outlook) outlooks; /* By need. */
    Reaches reaches;
    People crowd;
} Town;

static inline Town *town_of(const World *world)
{
    return module_state(world, MODULE_TOWN);
}

typedef struct {
    NamedValues facts;
} TownDeclarations;

/* The rows that make up the module. */
extern const Type person_type, person_def_type;
/* The members of a person that `define` replaces. */
extern const Type lasting_type;
extern const Outline person_sheet_shape;
extern const char *const status_words[];
extern const Method town_methods[];
extern const Term town_terms[];
extern const Effect town_effects[];
extern const View town_views[];
extern const HealthCheck town_health[];
extern const Timer end_timer, think_timer, back_timer, alarm_timer;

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

/* For a codec whose zero value is written like any other. */
static inline bool never_empty(const void *value)
{
    (void)value;
    return false;
}

/* Places */

void places_validate(Reader *reader);
void places_rebuild(World *world);
void places_close(World *world);
/* Adds a match to a list that keeps the `most` nearest, by travel and then id. */
void reach_offer(Reaches *reaches, Reach reach, uint32_t most);

void links_validate(Reader *reader);
void roads_rebuild(World *world);
void roads_close(Roads *roads);
/* Offers `found` the places with this tag that are nearest to `from`. */
void nearest_tagged(const World *world, PersonId traveller, const Place *from, Sym tag,
                    Reaches *found);

void presence_rebuild(World *world);
/* Puts them at a place, or with NULL at none. */
void presence_move(World *world, PersonId id, const Place *to);
void residents_add(const World *world, const Place *home, int32_t change);
int32_t slot_taken(const Place *place, Sym slot);
void slot_claim(const Place *place, Sym slot, int32_t change);
void add_onlookers(const World *world, PersonId subject, People *onlookers);
uint32_t count_population(const World *world);

/* Facts and stores */

void facts_rebuild(World *world);
void facts_declared(World *world, const json_t *given);
/* Takes the value. NULL drops the key. */
void kept_set(World *world, Sym key, json_t *value);
void stores_declared(World *world);
/* Takes the data. */
void alarm_set(World *world, Fixed t, Sym name, json_t *data);

/* People */

void person_admit(World *world, const Newcomer *newcomer);
void person_settle(World *world, const Newcomer *newcomer);
void person_leaving(World *world, PersonId id, Sym why);
void person_sheet(const World *world, PersonId id, Writer *out);
/* {id, name, status, place, doing} */
void put_brief(const World *world, PersonId id, Writer *out);

/* Needs, skills and habits */

static inline const Curve *need_curve(const World *world, const Need *need)
{
    return need->curve ? need->curve : town_settings(world)->need_curve;
}

static inline double midpoint(Range range)
{
    return (range.lo + range.hi) / 2;
}

static inline double quality_of(const Place *place)
{
    return place ? place->quality : 1;
}

/* Gives them each declared need that they lack, at its opening level. */
void needs_complete(World *world, PersonId id);
void needs_store(World *world, PersonId id);
/* Fills Town.outlooks. */
void needs_look_ahead(const World *world, PersonId id);
/* Just before the action becomes their doing. */
void needs_begin(World *world, PersonId id, const Action *action);
/* Just before it stops being so. Gives how well it met what was expected, or -1 if nothing was. */
double needs_end(World *world, PersonId id, bool finished);
/* When a need will next reach urgent, desperate or 1; NEVER if none will before `limit`. */
Fixed needs_next_urge(const World *world, PersonId id, Fixed limit);

void skill_open(World *world, PersonId id, Sym skill, double level);

void actions_rebuild(World *world);
void habit_learn(World *world, PersonId id, const Action *action, double outcome);
void bars_expire(const World *world, Bars *bars);
void bar_add(const World *world, Bars *bars, Bar bar);
bool bar_holds(const World *world, const Bars *bars, const Action *action, const Place *place);
