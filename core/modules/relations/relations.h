/* Relations: what each person makes of those they know.
 *
 * To know someone is to hold a record of them. Regard, from -1 to 1, is the record's base plus its
 * live sentiments, and is one-way. Keeping company draws the base toward how well the two suit
 * each other, and each midnight it fades toward 0. A person keeps at most `circle` records, and
 * forgets faint ones. docs/modules/relations.md has the formulas.
 *
 * Unless it says otherwise, a function here takes anyone: for NOBODY, for someone who has left and
 * for a person with themselves, it reads as strangers do and changes nothing. */
#pragma once
#include "core/modules/relations/cause.h"
#include "core/modules/relations/deed.h"
#include "core/modules/relations/group.h"
#include "core/schema/bits.h"

typedef struct {
    Sym label;
    Small by;
    bool ends;
    Fixed until;
} Sentiment;

typedef VEC(Sentiment) Sentiments;

enum { MET_BITS = 22, MOST_MET = (1 << MET_BITS) - 1 };

/* Read regard and attraction through the functions below. */
typedef struct PACKED(8) {
    PersonId other;
    /* The minute in which the last meeting was due to end, or else the record was made. */
    int32_t last;
    Small attraction : UNIT_BITS;
    unsigned met : MET_BITS;
    Small base : UNIT_BITS;
} Relation;

typedef VEC(Relation) Relations;

/* Whom a living person knows. It is by PersonId, an order that no rule may depend on. This call,
 * and any change of their regard, attraction or sentiments, may move their records. */
const Relations *relations_of(const World *world, PersonId holder);
/* The same, and quicker, for a caller whose result is the same in any order. */
const Relations *relations_unsorted(const World *world, PersonId holder);
/* Who knows a living person, by PersonId. Ask again after any record has been made or has gone. */
const People *known_by(const World *world, PersonId person);
/* Answers that for all of these living people in one pass, ahead of the questions. */
void knowers_expect(const World *world, const People *people);

/* NULL unless `holder` knows `other`. */
const Relation *relation_find(const World *world, PersonId holder, PersonId other);
/* Creates the record if there is none. Call it on giving a grudge, so that the social graph has
 * that edge. False if there is none even so. */
bool acquaint(World *world, PersonId holder, PersonId other);

/* Regard */

double relation_regard(const World *world, PersonId holder, const Relation *relation);
/* Of a living person. Those that have run out stay until midnight. */
const Sentiments *sentiments_of(const World *world, PersonId holder, PersonId other);
double regard_of(const World *world, PersonId holder, PersonId other);
/* The `why` that has most raised, or lowered, a living holder's regard. NULL if there is none. */
Sym regard_reason(const World *world, PersonId holder, PersonId other, bool raised);
/* How well two people suit each other, from -1 to 1. The same both ways. */
double compat_of(const World *world, PersonId a, PersonId b);

/* Adds to the base. With a `why` it emits `relations:regard`, and the sheet may give that as a
 * reason. A `cause` of all zeros stands for cause_now, here and below. */
void regard_change(World *world, PersonId holder, PersonId other, double by, Sym why, Cause cause);
/* Replaces the one with the same label. `minutes` 0 is for good. */
void sentiment_give(World *world, PersonId holder, PersonId other, Sym label, double by,
                    double minutes, Cause cause);
/* Ends the one with that label, if it is held. Its event has `by` 0. */
void sentiment_drop(World *world, PersonId holder, PersonId other, Sym label);

/* Both sides of a meeting of so many minutes. The town's meetings come here by themselves. */
void relations_meet(World *world, PersonId a, PersonId b, double minutes);

/* Couples and kin */

/* The one guard on attraction, romance and pairing. If not, `why` (which may be NULL) gets the
 * reason, as a clause. */
bool may_be_couple(const World *world, PersonId a, PersonId b, const char **why);
/* Parent, child or sibling. */
bool blood_kin(const World *world, PersonId a, PersonId b);
/* Too young to report, frame or silence anyone. Of a living person. */
bool is_child(const World *world, PersonId person);
/* Of one household, or blood kin. */
bool are_kin(const World *world, PersonId a, PersonId b);

/* These read as 0 and NOBODY for two who fail the guard. */
double relation_attraction(const World *world, PersonId holder, const Relation *relation);
double attraction_of(const World *world, PersonId holder, PersonId other);
PersonId partner_of(const World *world, PersonId person);
/* The term `partnered`, which `cradle` also offers as `married`. */
Value partnered_term(const Ctx *ctx, const Arg *arg);
/* A living person's partner as stored, without asking the guard. Only for checking a saved game. */
PersonId partner_stored(const World *world, PersonId person);
bool are_partners(const World *world, PersonId a, PersonId b);

/* For two who fail the guard, it clears whatever attraction was stored instead. */
void attraction_change(World *world, PersonId holder, PersonId other, double by);
/* Parts them from any former partners. False, with nothing changed, if they fail the guard. */
bool partner_set(World *world, PersonId a, PersonId b);

/* Why a couple of the living ended. */
typedef enum { PARTED_CHOICE, PARTED_ANOTHER, PARTED_BARRED } Parting;
/* Ends their partnership, if they have one, and emits `parted`. */
void couple_part(World *world, PersonId person, Parting why);
/* The two halves of couple_part, for an upgrade, which may not emit. The first returns the former
 * partner of a living person, or NOBODY. */
PersonId couple_unlink(World *world, PersonId person);
void couple_tell_parted(World *world, PersonId a, PersonId b, Parting why);

/* Runs after two people have become partners, or have parted with both living. */
typedef struct {
    PersonId a, b;
    bool begun;
} CoupleCall;
extern const Hook couple_hook;

/* Those that take a const World also run in looks, and get two different people who live. */
typedef struct {
    /* Set by life. Why the two may not be a couple, as a string literal; NULL if they may. */
    const char *(*couple_bar)(const World *world, PersonId a, PersonId b);
    bool (*are_blood_kin)(const World *world, PersonId a, PersonId b);
    bool (*is_child)(const World *world, PersonId person);

    /* Set by mind. */
    double (*mood)(const World *world, PersonId person);

    /* Set by exchange. How much `holder` holds against `other`, from 0 to 1. */
    double (*grudge)(const World *world, PersonId holder, PersonId other);
    /* Writes more members of an edge of the social graph, or of an entry of a sheet. */
    void (*put_tie)(const World *world, PersonId holder, PersonId other, Writer *out);
    /* Runs when a record has been forgotten or crowded out, but not when someone leaves. It may run
     * during any change of regard, and must not change relations. */
    void (*forgot)(World *world, PersonId holder, PersonId other);
} RelationsCallbacks;

static inline RelationsCallbacks *relations_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_RELATIONS);
}

/* This module's keys of a person's definition, as Newcomer.parts[MODULE_RELATIONS] holds them. */
typedef struct {
    PersonId other;
    double amount;
} Toward;

typedef struct {
    VEC(Toward) regard, attraction;
    PersonId partner;
    GroupList groups;
} RelationsDef;

/* `relations:regard` {a, b, by, regard, why, cause}, and `relations:sentiment`
 * {a, b, label, by, until?, regard, cause}: `a` holds it about `b`. */
extern const EventType regard_event, sentiment_event;
/* `parted` {a, b, why}, and `bereaved` {id, of, why}. */
extern const EventType parted_event, bereaved_event;
