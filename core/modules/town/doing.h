/* What someone is doing, how to interrupt it, and the hooks that report it. A listener may call
 * anything here, and may remove people. */
#pragma once
#include "core/modules/town/option.h"

/* A person has DOING_NONE only while away, or until they decide at the same game time. */
typedef enum { DOING_NONE, DOING_ACT, DOING_TRAVEL, DOING_WAIT } DoingKind;

typedef struct {
    DoingKind kind;
    Layer layer;
    const Action *action; /* For a walk, the action ahead, if any. */
    const Place *place, *from, *to;
    Sym slot;
    PersonId target;
    bool has_until, fills;
    bool awaits_report; /* A walk that the game carries out. `end` is when kith stops waiting. */
    Fixed start, end, rank, until;
    int64_t seq; /* The queue item of its end; 0 for a wait that lasts until something changes. */
} Doing;

extern const Type doing_type;

/* One shift, or one entry of a routine that is not free time. */
typedef struct {
    const PlaceSpec *at;  /* NULL if there is no such duty. */
    const Action *action; /* NULL for anything that can be done there. */
    Layer layer;
    double rank;
    Fixed start, until;
    Fixed leave; /* For one ahead: when they must set out from where they are. */
} Duty;

/* A duty is in force from the moment that they must set out for it. */
typedef struct {
    Duty job, routine;
    Duty ahead[2];  /* The next shift and the next entry, unless these are in force already. */
    Fixed boundary; /* When any of this next changes; else NEVER. */
} Duties;

/* Cuts short whatever they are doing, and has them decide. `why` goes in the `stopped` event. */
void person_interrupt(World *world, PersonId person, Sym why);
/* Makes them switch if another option now outranks their doing, or if it is no longer required. */
void person_reconsider(World *world, PersonId person);

/* Queues their next check for an urgent need or a new duty, if it falls before their doing ends. */
void plan_check(World *world, PersonId id);

/* Stops them from choosing until every `why` that holds them is released. With `stop`, their doing
 * is cut short; otherwise it runs to its end. Then they wait where they are. */
void person_hold(World *world, PersonId person, Sym why, bool stop);
void person_release(World *world, PersonId person, Sym why);

/* Like the input `go`, but works on someone who is held. False, with nothing changed, if there is
 * no way or they are away. They decide on arriving. */
bool person_walk(World *world, PersonId person, const Place *to);
/* The same, to the place where another is. In the game's space it is a walk up to that person. */
bool person_approach(World *world, PersonId person, PersonId other);
/* Ends a walker's walk at `from`, and has them set out again for the same place. If there is no
 * way, the walk fails. */
void person_reroute(World *world, PersonId person, const Place *from);
/* Call when doors that need this fact or item may have shut: for one person, or with NOBODY for
 * all. Whoever had yet to pass one is rerouted, from the queue. */
void check_walks(World *world, PersonId person, Sym needed);
/* Stops them and moves them there at once, even without a way. Ignores someone who is away. */
void person_put(World *world, PersonId person, const Place *place);
/* As the input `away`. `place` is where they come back; NULL for home. */
void person_send_away(World *world, PersonId person, Fixed until, Sym summary, const Place *place);
/* Brings each of their needs down to `awayNeeds`. */
void needs_ease_after_absence(World *world, PersonId person);

typedef struct {
    PersonId person, target;
    const Action *action;
    const Place *place; /* May be NULL. */
    Fixed start, end;
    double share;  /* On ending: how much of it was done. */
    bool finished; /* On ending: it was not cut short. */
} ActionCall;

/* Runs after the slot is taken and the event emitted, and before meetings. */
extern const Hook action_started_hook;
/* Runs after the action's effects and event, and before the person decides. */
extern const Hook action_ended_hook;

typedef struct {
    PersonId a, b; /* `a` has just started an action. */
    const Place *place;
    double overlap; /* Minutes. */
} MeetingCall;
extern const Hook meeting_hook;

typedef enum {
    CHANGE_SET_OUT,
    CHANGE_ARRIVED, /* Also on joining, coming back, being put somewhere, or moving in a root. */
    CHANGE_BEGAN,   /* An action, just before action_started_hook. They may now be asleep. */
    CHANGE_WENT_AWAY,
    CHANGE_STOPPING, /* Just before a walk is cut short. A listener must not move or stop them. */
} DoingChange;

/* Sent after the change. For someone who leaves for good, see Module.leaving. */
typedef struct {
    PersonId person;
    DoingChange change;
    const Place *from; /* Where they were just before; may be NULL. */
} ChangeCall;
extern const Hook doing_changed_hook;

/* Runs after `observe` has taken someone out of another's reach. The call is the PersonId. */
extern const Hook drew_apart_hook;

/* Emits `did {id, verb, target?, what?}`. */
int64_t tell_did(World *world, PersonId person, Sym verb, PersonId target, Sym what);
/* Emits `sensed {id, kind, what, place, by}`. */
void tell_sensed(World *world, PersonId person, Sym kind, Sym what, const Place *place,
                 PersonId by);
/* Emits `note {id?, kind, data?}`. */
void tell_note(World *world, PersonId person, Sym kind, json_t *data);
