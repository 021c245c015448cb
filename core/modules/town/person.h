/* A person, as the town knows them. Where a function below changes a member, use that function.
 * `traits`, `values`, `talents` and `instincts` may be changed directly. */
#pragma once
#include "core/modules/town/doing.h"
#include "core/schema/large_map.h"

enum { NEAR_LIMIT = 256 };

typedef enum { STATUS_ACTIVE, STATUS_AWAY } Status;

typedef struct {
    const Need *need;
    Fixed level, at;
    Small opening; /* Its level when the present action began, if that relieves it. */
    double slope;  /* A cache: its change per minute during the present doing. */
} NeedState;

typedef struct {
    const Action *action;
    Fixed fast, slow;
} Habit;

/* An action that they may not take until some time: anywhere, or at one place. */
typedef struct {
    const Action *action;
    const Place *place;
    Fixed until;
} Lockout;
typedef VEC(Lockout) Lockouts;

typedef struct {
    Fixed until;
    Sym summary;
    const Place *place;
    int64_t seq;
} Absence;

/* A person's variables, which are saved as one object. */
typedef struct {
    ValueMap named;
    Fixed money;
} Variables;

/* What follows from a person's state, and is asked for far more often than it changes. All zeros
 * means that nothing is known. */
typedef struct {
    bool has_slopes, has_urgency, has_calendar;
    int64_t slopes_seq; /* The action that NeedState.slope is for; 0 for any other doing. */
    double urgency;     /* needs_urgency at the time `urgency_at`. */
    Fixed urgency_at;
    Fixed calendar_until; /* When Person.calendar runs out. */
} PersonCache;

/* What others ask about in passing comes first, so that it shares a few cache lines. */
typedef struct Person {
    Status status;
    bool player, has_born;
    const Place *place; /* NULL while walking or away, and for someone who has no place. */
    Syms holds;
    Doing doing;
    VEC(NeedState) needs; /* Every need, by index. */
    PersonCache cache;
    Fixed born;
    const Place *home;
    Amounts traits, values, talents, instincts;
    union {
        Variables variables;
        struct {
            ValueMap vars; /* All but `money`. */
            Fixed money;
        };
    };
    Syms tags;
    LARGE_MAP(Practice) skills;
    Inventory inv;
    Job job;
    Routine routine;
    Directive directive;
    Sym label, pose;
    json_t *data;

    VEC(Habit) habits;
    Lockouts cooldowns, backoffs;
    const Action *last_action;
    Fixed last_ended;
    Decision decision;
    Absence absence;
    People near;          /* Mutual, and in the order of people_position. */
    People met_near;      /* In the game's space, during the present action. */
    int64_t confined_seq; /* The queue item that ends their confinement, or 0. */
    int64_t think_seq;    /* Their one pending decision or check, or 0. */
    Fixed think_at;
    bool think_is_boundary;
    int32_t failures; /* How many times they failed at the time `failed_at`. */
    Fixed failed_at;
    Duties calendar; /* A cache: their duties, before allowing for the walk to them. */
} Person;

static inline Person *person_at(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_TOWN);
}

/* These four accept any PersonId, including NOBODY and those who have left. */

static inline bool person_is_active(const World *world, PersonId person)
{
    return person_lives(world, person) && person_at(world, person)->status == STATUS_ACTIVE;
}

/* NULL while they walk or are away. */
static inline const Place *person_place(const World *world, PersonId person)
{
    return person_lives(world, person) ? person_at(world, person)->place : NULL;
}

static inline const Place *person_root(const World *world, PersonId person)
{
    const Place *place = person_place(world, person);
    return place ? place->root : NULL;
}

/* The action under way; NULL while they walk or wait. */
static inline const Action *person_action(const World *world, PersonId person)
{
    const Doing *doing = &person_at(world, person)->doing;
    return doing->kind == DOING_ACT ? doing->action : NULL;
}

static inline bool person_is_walking(const World *world, PersonId person)
{
    return person_at(world, person)->doing.kind == DOING_TRAVEL;
}

static inline bool person_is_asleep(const World *world, PersonId person)
{
    const Action *action = person_action(world, person);
    return action && action->sleep;
}

static inline bool person_is_held(const World *world, PersonId person)
{
    return person_at(world, person)->holds.count > 0;
}

/* Active, awake, not walking and not held. Accepts any PersonId. */
static inline bool person_is_free(const World *world, PersonId person)
{
    return person_is_active(world, person) && !person_is_walking(world, person) &&
           !person_is_asleep(world, person) && !person_is_held(world, person);
}

/* Where they are; else where they set out from; else their home. May be NULL. */
const Place *person_whereabouts(const World *world, PersonId person);
/* That place's region, else "world". */
Sym person_region(const World *world, PersonId person);

/* Where they would set out from if they decided now. May be NULL. */
static inline const Place *person_origin(const World *world, const Person *person)
{
    const Doing *doing = &person->doing;
    if (doing->kind == DOING_TRAVEL)
        return !doing->awaits_report && 2 * (world->now - doing->start) > doing->end - doing->start
                   ? doing->to
                   : doing->from;
    return person->place ? person->place : person->home;
}

static inline double trait_of(const World *world, PersonId person, Sym trait)
{
    return amount_or(&person_at(world, person)->traits, trait, town_settings(world)->trait_default);
}

/* The same, for a trait that is read often. Most people have the same traits, so `guess` keeps
 * where it stood among the last person's. */
static inline double trait_at_guess(const World *world, PersonId person, Sym trait, uint32_t *guess)
{
    const Amounts *traits = &person_at(world, person)->traits;
    if (*guess >= traits->count || traits->at[*guess].name != trait) {
        const Amount *found = find_by_sym(traits, trait);
        if (!found)
            return town_settings(world)->trait_default;
        *guess = (uint32_t)(found - traits->at);
    }
    return real(traits->at[*guess].amount);
}

static inline double value_of(const World *world, PersonId person, Sym value)
{
    return amount_or(&person_at(world, person)->values, value, 0);
}

/* The mean of its fast and slow parts; 1 until learned. */
static inline double habit_of(const World *world, PersonId person, const Action *action)
{
    const Person *self = person_at(world, person);
    const Habit *habit = self->habits.count ? find_by_def(&self->habits, action) : NULL;
    return habit ? real(habit->fast + habit->slow) / 2 : 1;
}

static inline double instinct_of(const World *world, PersonId person, const Action *action)
{
    const Amounts *instincts = &person_at(world, person)->instincts;
    return instincts->count ? amount_or(instincts, action->def.id, 1) : 1;
}

static inline void amount_set(Amounts *amounts, Sym name, double amount)
{
    ((Amount *)put_by_sym(amounts, name))->amount = fixed(amount);
}

/* An unset variable reads as null, and setting null unsets it. `money` is Person.money. */
Value var_of(const World *world, PersonId person, Sym name);
void var_set(World *world, PersonId person, Sym name, Value value);

static inline bool person_tagged(const World *world, PersonId person, Sym tag)
{
    return syms_have(&person_at(world, person)->tags, tag);
}

void person_tag(World *world, PersonId person, Sym tag);
void person_untag(World *world, PersonId person, Sym tag);
void person_set_home(World *world, PersonId person, const Place *home);
/* Runs after person_set_home. The call is the PersonId. */
extern const Hook home_hook;

/* The town's keys of a person's definition, as Newcomer.parts[MODULE_TOWN] holds them. */
typedef struct {
    const Need *need;
    Fixed level;
} OpeningNeed;

typedef struct {
    const Place *home, *place;
    Amounts traits, values, talents, instincts, skills;
    VEC(OpeningNeed) needs;
    Variables vars;
    Inventory inv;
    Syms tags;
    Fixed born;
    bool has_born, player;
    Job job;
    Routine routine;
    Sym label, pose;
    json_t *data;
} PersonDef;
