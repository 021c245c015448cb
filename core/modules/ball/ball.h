/* The masked ball: a game played in dances, over the town's rooms, items and facts.
 *
 * Those in the `order` are its guests, and make none of the town's choices. Each dance they pair
 * off and trade, and then take turns. A guest sees only their own room, and others only as they
 * appear. What they see becomes dated statements (sight.c); from those and from hearsay they form
 * a picture of where things are (picture.c), and from the picture a plan (plan.c). Only deeds.c
 * reads and changes what is true. Players move last, by inputs. docs/modules/ball.md has the rules.
 */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/knowledge/knowledge.h"
#include "core/modules/town/town.h"

enum { GUEST_LIMIT = 64, GADGET_LIST_LIMIT = 8, NOTES_KEPT = 40, THINGS_SEEN = 64 };
/* Steps of reasoning for one picture or one plan. */
enum { THINKING_EFFORT = 2000000 };

/* definitions.c says what the members of these mean. */

typedef struct {
    double dance_regard, dance_warmth, give_regard, gift_warmth;
    int32_t steps, questions, recall;
    bool explore;
} BallSettings;

typedef struct {
    Sym predicate, words;
} PredicateWording;

typedef struct {
    People order;
    double minutes;
    const Place *floor;
    Sym intro;
    VEC(PredicateWording) phrases;
} BallDeclarations;

typedef struct {
    Sym item;
    const Place *place;
} Placing;

typedef struct {
    Def def;
    Sym label, text, warning;
    const Place *place;
    struct Needs {
        Syms facts, vars, items;
    } needs;
    struct Workings {
        Syms facts, vars, items;
        VEC(Placing) placings;
        Statements lessons;
    } does;
    const Effects *then;
    bool once;
} Gadget;

typedef struct {
    Def def;
    const Conds *when;
    bool won;
    Sym text;
} Ending;

extern const Table gadget_table, ending_table;
extern const Type ball_settings_type, ball_declarations_type;
#define GADGET KIND_DEF, .table = &gadget_table
#define ENDING KIND_DEF, .table = &ending_table

/* State */

typedef enum {
    DID_ENTER,
    DID_LEAVE,
    DID_TAKE,
    DID_DROP,
    DID_USE,
    DID_WEAR,
    DID_UNMASK,
    DID_GIVE,
} Did;
extern const char *const did_words[];

/* Something done in a guest's sight. People are named as they appeared. */
typedef struct {
    int32_t dance;
    Sym who;
    Did did;
    Sym what, to, face;
} Note;
extern const Type note_type;

/* Another guest, and how they appeared. */
typedef struct {
    PersonId person;
    Sym guise;
} SeenGuest;

typedef struct {
    const Mask *mask;
    SeenGuest partner, invited;
    bool playing; /* A player who is not yet done with this dance. */
    int32_t asked;
    VEC(Note) notes; /* Oldest first. */
} Guest;

/* Where a mask is, once it has been worn. */
typedef struct {
    const Mask *mask;
    PersonId wearer;
    const Place *place;
} MaskSpot;

typedef struct {
    const Gadget *gadget;
    int32_t count;
} Uses;

typedef struct {
    Sym ball, flag, gadget;
    Sym is_in, lies_in, missing_from, has_item, has_flag, flag_set, flag_unset, used, took_off;
    Sym danced, gift;
} BallWords;

typedef struct {
    int32_t dance;
    Fixed ends;
    int64_t seq; /* Of the timer that may begin the next dance. */
    People guests;
    VEC(MaskSpot) masks;
    VEC(Uses) uses;
    const Ending *ending;

    /* Caches. */
    BallWords words;
    const Clause *whereabouts; /* A goal with each predicate that a picture is made from. */
} Ball;

static inline Ball *ball_of(const World *world)
{
    return module_state(world, MODULE_BALL);
}

static inline Guest *guest_at(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_BALL);
}

static inline const BallSettings *ball_settings(const World *world)
{
    return module_settings(world, MODULE_BALL);
}

static inline const BallDeclarations *ball_declarations(const World *world)
{
    return module_declarations(world, MODULE_BALL);
}

static inline bool is_guest(const World *world, PersonId person)
{
    return people_have(&ball_of(world)->guests, person);
}

/* How statements name things. */

static inline Thing character_thing(const World *world, PersonId person)
{
    return (Thing){vocabulary(world)->character, identity(world, person)->key};
}

static inline Thing room_thing(const World *world, const Place *room)
{
    return (Thing){vocabulary(world)->location, room->def.id};
}

static inline Thing item_thing(const World *world, Sym item)
{
    return (Thing){vocabulary(world)->item, item};
}

static inline Thing mask_thing(const World *world, const Mask *mask)
{
    return (Thing){vocabulary(world)->mask, mask->def.id};
}

static inline Thing flag_thing(const World *world, Sym flag)
{
    return (Thing){ball_of(world)->words.flag, flag};
}

static inline Thing gadget_thing(const World *world, const Gadget *gadget)
{
    return (Thing){ball_of(world)->words.gadget, gadget->def.id};
}

static inline uint64_t thing_key(Thing thing)
{
    return hash_step(thing.type->hash, thing.name->hash) | 1;
}

/* deeds.c. A room is an outermost place. The caller must first check that a deed is possible. Any
 * deed may remove people from the world, through the effects that it runs. */

/* The link by which they can go there now, or NULL. */
const Way *way_open(const World *world, PersonId person, const Place *to);
bool gadget_stands_in(const World *world, const Gadget *gadget, const Place *room);
/* The first of its needs that they do not meet, or all zeros. */
Thing gadget_lacks(const World *world, const Gadget *gadget, PersonId person);
/* Whether it lies in that room, or nowhere in particular. */
bool mask_is_to_hand(const World *world, const Mask *mask, const Place *room);
bool mask_lies_in(const World *world, const Mask *mask, const Place *room);
/* Puts a mask on them, or takes theirs off if `mask` is NULL, with no witnesses. The old mask is
 * left where they stand. */
void mask_change(World *world, PersonId person, const Mask *mask);

void deed_move(World *world, PersonId person, const Place *to);
void deed_take(World *world, PersonId person, Sym item);
void deed_drop(World *world, PersonId person, Sym item);
void deed_give(World *world, PersonId giver, PersonId receiver, Sym item);
void deed_use(World *world, PersonId person, const Gadget *gadget);
void deed_wear(World *world, PersonId person, const Mask *mask);

/* sight.c */

extern const EventType ball_did_event, ball_saw_event;
/* The guests in a room, in the order. The caller frees it. */
People guests_in(const World *world, const Place *room);
/* The person learns what they can see of themselves, their room and its guests. Does nothing for
 * someone who is in no room. */
void look_around(World *world, PersonId person);
/* Emits `ball:did`, and has the guests in `room` witness the deed. `note.who` is how the actor
 * appeared when they began it. */
void witness_deed(World *world, PersonId actor, PersonId receiver, const Place *room, Note note);
void forget_old_sights(World *world, PersonId person);

/* picture.c */

/* A belief that a thing lies in `place`, or that a flag is set if `place` is NULL. */
typedef struct {
    Thing thing;
    const Place *place;
    int32_t date;
    double trust;
    const Statement *because;
} PlaceBelief;

/* Where someone believes things are, newest first, without the beliefs that a later statement
 * denies. Its statement pointers are valid until the person next learns or forgets. */
typedef VEC(PlaceBelief) Picture;
Picture picture_of(const World *world, PersonId person);

/* dance.c */

extern const Timer dance_timer;
extern const EventType dance_event, ball_paired_event, over_event;
/* Sets the guests from the declared order, and schedules the next dance. */
void guests_update(World *world);
/* Schedules the next dance for the end of this one. It will not begin while a player is awaited. */
void dance_when_ready(World *world);
bool is_awaited(const World *world, PersonId person);
/* Ends the ball if an ending's conditions hold. True if it is over. */
bool ball_concludes(World *world);

/* trade.c */

bool would_dance(const World *world, PersonId guest, PersonId other);
void partners_trade(World *world, PersonId a, PersonId b);
/* Whether `guest` would give `asked` to `other` in return for `offered`. Either item may be
 * NULL. */
bool would_trade(const World *world, PersonId guest, PersonId other, Sym offered, Sym asked);
void trade_items(World *world, PersonId person, PersonId other, Sym offered, Sym asked);

/* validate.c */
void validate_ball(Reader *reader);

/* scene.c */
void put_scene(const World *world, PersonId person, Writer *out);
extern const Outline ball_scene_shape;

extern const Method ball_methods[];
