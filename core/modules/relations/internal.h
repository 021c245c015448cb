/* What the files of `relations` share. */
#pragma once
#include "core/kernel/health.h"
#include "core/lang/lang.h"
#include "core/modules/relations/relations.h"
#include "core/modules/relations/settings.h"

#define MINUS_ONE_TO_ONE .min = -1, .max = 1

/* The largest reasons for liking and disliking someone, and how much each has moved the base. They
 * are stored apart from the records, which are searched and moved at every meeting. */
typedef struct {
    PersonId other;
    Small liked_by, disliked_by;
    Small past; /* The part of the base that had no reason when the two first met. */
    Sym liked_for, disliked_for;
} Reasons;

/* Sentiments are stored apart from the records too, since few records have any. */
typedef struct {
    PersonId other;
    Sentiments held; /* Never empty. */
} SentimentsAbout;

/* How often someone has lately done a good deed, by an action, for one receiver or for none. */
typedef struct {
    PersonId receiver;
    Small repeats;
    Fixed t;
} RecentDeeds;

/* How much a record matters. A full circle evicts the lowest. */
typedef struct {
    PersonId other;
    Small matter;
    Fixed last;
} EvictionRank;

enum { FAINT_KEPT = 8, SLOT_HINTS = 256, RECENT_DEEDS_KEPT = 32 };

/* One person's state. What every meeting reads comes first, to share a cache line. */
typedef struct {
    Relations known;
    PersonId partner;
    uint32_t faint_count;    /* A cache: see `faint`. */
    uint64_t sentiment_bits; /* A cache: has the sentiment_bit of everyone in `sentiments`. */
    VEC(SentimentsAbout) sentiments;
    VEC(Reasons) reasons; /* This and `sentiments` name only people in `known`. */
    GroupList groups;
    VEC(GroupStanding) standing;
    VEC(RecentDeeds) deeds; /* Oldest first. */

    /* Caches. */
    People known_by;
    uint64_t luck;                  /* Their luck key, for circle.c. */
    bool leaving;                   /* Their ties are cut, and no new one may form. */
    uint8_t slot_hints[SLOT_HINTS]; /* By PersonId: where in `known` to look first. */
    EvictionRank
        faint[FAINT_KEPT]; /* The faintest records, or the first few of them: see circle.c. */
} Ties;

/* The world's part is all caches. */
typedef struct {
    Cause cause;
    bool indexed;        /* `known_by` and `members` are built, and kept up from then on. */
    VEC(People) members; /* By group. */
    const Group *authority;
    struct {
        Sym household, authority, kind, effect;
    } words;
    bool declaring; /* While a newcomer's declared ties are being made. */
} RelationsState;

static inline Ties *ties_of(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_RELATIONS);
}

static inline RelationsState *relations_state(const World *world)
{
    return module_state(world, MODULE_RELATIONS);
}

static inline bool two_living(const World *world, PersonId a, PersonId b)
{
    return a != b && person_lives(world, a) && person_lives(world, b);
}

static inline bool sentiment_is_live(const World *world, const Sentiment *sentiment)
{
    return !sentiment->ends || sentiment->until > world->now;
}

static inline uint64_t sentiment_bit(PersonId other)
{
    return UINT64_C(1) << other % 64;
}

/* Searches for a record, and corrects its hint. */
Relation *record_search(Ties *ties, PersonId other);

/* NULL if there is none. The hint is nearly always right, which saves the search. */
static inline Relation *record_of(Ties *ties, PersonId other)
{
    uint32_t slot = ties->slot_hints[other % SLOT_HINTS];
    return slot < ties->known.count && ties->known.at[slot].other == other
               ? &ties->known.at[slot]
               : record_search(ties, other);
}

/* `cause`, or else cause_now. */
Cause cause_or_now(const World *world, Cause cause);

/* record.c */
extern const Type relation_type, reasons_type;
/* For one who has no record of the other. */
Relation *record_make(World *world, PersonId holder, PersonId other);

/* With `alongTies`, only a person's definition or an input makes or changes a record. */
static inline bool ties_are_fixed(const World *world)
{
    return town_settings(world)->along_ties && !relations_state(world)->declaring &&
           !world_current_input(world);
}

/* The record, made if need be. NULL unless both live, or if the circle is all kin, or if
 * ties stay as given. Call circle_update after changing it. */
static inline Relation *relation_open(World *world, PersonId holder, PersonId other)
{
    if (!two_living(world, holder, other) || ties_are_fixed(world))
        return NULL;
    Relation *relation = record_of(ties_of(world, holder), other);
    return relation ? relation : record_make(world, holder, other);
}

double grudge_held(const World *world, PersonId holder, PersonId other);
void records_index(World *world, PersonId holder);
void records_trim(World *world, PersonId holder);
void records_fade(World *world, PersonId holder);
void records_cut(World *world, PersonId person);

/* couple.c */
void couple_bereave(World *world, PersonId leaving, Sym why);

/* circle.c */
/* NOBODY if only kin and a partner are left. */
PersonId least_missed(const World *world, PersonId holder);
void circle_rank(const World *world, Ties *ties, const Relation *relation);
void circle_drop(Ties *ties, PersonId other);

static inline void circle_update(const World *world, Ties *ties, const Relation *relation)
{
    if (ties->faint_count)
        circle_rank(world, ties, relation);
}

/* sentiment.c */
extern const Type sentiments_about_type;
void sentiments_index(Ties *ties);
void sentiments_release(Ties *ties, PersonId other);
void sentiments_expire(const World *world, Ties *ties);

/* regard.c */
/* Moves the base so that regard, sentiments included, comes to `regard`. */
void regard_set(World *world, PersonId holder, PersonId other, double regard, Sym why);

/* group.c */
extern const Type standing_type;
void groups_rebuild(World *world);
void groups_index(World *world, PersonId person);
void groups_declared(World *world, const json_t *given);

/* deed.c */
extern const Type action_deed_type, recent_deeds_type;
void deed_of_action(World *world, void *call);

/* validate.c */
void ties_validate(Reader *reader);

/* views.c */
extern const View relations_views[];
void put_tie(const World *world, PersonId holder, PersonId other, Writer *out);
void put_groups(const World *world, PersonId person, Writer *out);
void relations_sheet(const World *world, PersonId person, Writer *out);

extern const Method relations_methods[];
extern const Term relations_terms[];
extern const Effect relations_effects[];
extern const HealthCheck relations_health[];
