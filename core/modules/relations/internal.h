/* What the files of `relations` share. */
#pragma once
#include "core/kernel/health.h"
#include "core/lang/lang.h"
#include "core/modules/relations/relations.h"
#include "core/modules/relations/settings.h"
#include "core/schema/loose_map.h"
#include <stdlib.h>

#define MINUS_ONE_TO_ONE .min = -1, .max = 1

/* Reasons run from -2 to 2. */
enum { REASON_BITS = UNIT_BITS + 1 };

/* The largest reasons for liking and disliking someone, and how much each has moved the base. They
 * are stored apart from the records, since most records have none. */
typedef struct PACKED(4) {
    PersonId other;
    TextNumber liked_for : TEXT_BITS, disliked_for : TEXT_BITS;
    Small liked_by : REASON_BITS, disliked_by : REASON_BITS;
    Small past : REASON_BITS; /* The part of the base that had no reason when the two first met. */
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

enum { FAINT_KEPT = 16, RECENT_DEEDS_KEPT = 32 };

/* The records that a full circle would forget first: see circle.c. */
typedef struct {
    uint32_t newest; /* 1 + the slot of the record that was made last, or 0. It is not listed. */
    uint32_t count;
    Small most;  /* No entry matters more. */
    Fixed until; /* When a sentiment runs out, and the list with it. */
    uint64_t listed[FAINT_KEPT];
} Faintest;

/* One person's state. What every meeting reads comes first, to share a cache line. */
typedef struct {
    LOOSE_MAP(Relations) known;
    /* Caches: they have the person_bit of everyone in `sentiments`, and in `reasons`. */
    uint64_t sentiment_bits, reason_bits;
    PersonId partner;
    bool leaving;         /* A cache: their ties are cut, and no new one may form. */
    bool knowers_listed;  /* A cache: `known_by` is being kept up. */
    VEC(Reasons) reasons; /* This and `sentiments` name only people in `known`. */
    Faintest faint;       /* A cache. */
    VEC(SentimentsAbout) sentiments;
    GroupList groups;
    VEC(GroupStanding) standing;
    VEC(RecentDeeds) deeds; /* Oldest first. */
    People known_by;        /* A cache: see knowers.c. */
} Ties;

/* The world's part is all caches. */
typedef struct {
    Cause cause;
    bool indexed;             /* `members` and `group_bits` are built, and kept up from then on. */
    VEC(People) members;      /* By group. */
    VEC(uint32_t) group_bits; /* By PersonId: a bit for each of their groups, shared by many. */
    bool some_listed, all_listed; /* Whose `known_by` is being kept up. */
    uint32_t knowers_asked;       /* How often in this hour. */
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

static inline uint64_t person_bit(PersonId other)
{
    return UINT64_C(1) << other % 64;
}

/* A time as Relation.last holds it. */
static inline int32_t minute_of(Fixed t)
{
    return (int32_t)floor_div(t, MINUTE);
}

/* NULL if there is none. */
static inline Relation *record_of(Ties *ties, PersonId other)
{
    return loose_find(&ties->known, other);
}

/* False if the two share no group. Unlike their groups, it is nearly always in the processor's
 * cache. */
static inline bool may_share_group(const World *world, PersonId a, PersonId b)
{
    const RelationsState *state = relations_state(world);
    return !state->indexed || (a < state->group_bits.count && b < state->group_bits.count &&
                               state->group_bits.at[a] & state->group_bits.at[b]);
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

void reasons_index(Ties *ties);
void records_trim(World *world, PersonId holder);
void records_fade(World *world, PersonId holder);
void records_cut(World *world, PersonId person);

/* couple.c */
void couple_bereave(World *world, PersonId leaving, Sym why);

/* circle.c */
/* NULL if only kin and a partner are left. */
Relation *least_missed(const World *world, PersonId holder);
void circle_rank(const World *world, PersonId holder, const Relation *relation);
/* Call it before a new record fills this slot, which is either taken or the next. */
void circle_admit(const World *world, PersonId holder, uint32_t slot);
/* These two move records, and keep the list true. */
void circle_remove(const World *world, PersonId holder, const Relation *relation);
void circle_sort(Ties *ties);
/* For a circle with a list: starts to fetch the records that it is likeliest to forget. */
void circle_prefetch(const Ties *ties);

/* For a record whose base, attraction or `last` has changed. */
static inline void circle_update(const World *world, PersonId holder, const Relation *relation)
{
    const Ties *ties = ties_of(world, holder);
    if (ties->faint.count &&
        (abs(relation->base) <= ties->faint.most ||
         ties->sentiment_bits & person_bit(relation->other)) &&
        relation + 1 != ties->known.entries.at + ties->faint.newest)
        circle_rank(world, holder, relation);
}

/* knowers.c */
static inline bool knowers_are_listed(const World *world, PersonId person)
{
    const RelationsState *state = relations_state(world);
    return state->some_listed && (state->all_listed || ties_of(world, person)->knowers_listed);
}

/* These two are only for an `other` whose knowers are listed. */
void knower_add(const World *world, PersonId holder, PersonId other);
void knower_drop(const World *world, PersonId holder, PersonId other);
void knowers_hourly(World *world);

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
