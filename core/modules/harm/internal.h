/* For harm's own files. */
#pragma once
#include "core/modules/gossip/gossip.h"
#include "core/modules/harm/harm.h"
#include "core/modules/town/ability.h"
#include "core/modules/town/sight.h"

/* tables.c */

typedef struct {
    Def def;
    Sym label, use;
    Syms kinds;
    double severity;
} Means;

typedef struct {
    Sym id;
    double minutes, hurts;
    const Feeling *feel;
} CoursePhase;

typedef enum { AGAIN_IGNORE, AGAIN_WORSEN } RepeatRule;

typedef struct {
    Def def;
    Sym label;
    RepeatRule again;
    VEC(CoursePhase) phases;
} Course;

typedef struct {
    Def def;
    Sym label;
    Syms kinds, what, via;
    Range at;
    const Course *course;
} Wound;

extern const Table means_table, course_table;

typedef enum { INTENT_NONE, INTENT_MEANT, INTENT_DEFENSE, INTENT_CARELESS, INTENT_ACCIDENT } Intent;
extern const char *const intent_words[];

typedef struct {
    double meant, defense, careless, accident;
} Intents;

typedef struct {
    const Crime *meant, *careless, *killed;
} HarmCrimes;

typedef struct {
    double healing, lethality;
    Syms fights;
    int32_t blows;
    const Weight *might;
    double means_might, hurt_might, fist, means_blow, blow_spread;
    Sym fist_kind;
    double yield_at, yield_courage, walk_off;
    double down_at, kill_at, death_chance;
    Range down_minutes;
    double shaken_at, anger_at, memory, memory_severity, grudge, regard;
    Intents intents;
    double witness_strength, witness_regard;
    HarmCrimes crimes;
} HarmSettings;

extern const Type harm_settings_type;

static inline const HarmSettings *harm_settings(const World *world)
{
    return module_settings(world, MODULE_HARM);
}

/* State */

/* A wound on its way through the phases of its course. */
typedef struct {
    const Course *course;
    const Wound *wound;
    Sym kind;
    PersonId by;
    int32_t phase;
    int64_t harm;
    Fixed severity;
    /* At the time `since`, `left` minutes of the phase remained, passing at `pace`. */
    Fixed since, left, pace;
    int64_t seq;
} Injury;

typedef struct {
    VEC(Injury) injuries; /* By course. */
    int64_t down_seq;     /* The timer that gets them up; 0 unless they are down. */
    int64_t because;      /* The event of the harm that has them down or dying. */
    int64_t fatal_harm;   /* What they are about to die of. */
    PersonId killer;
} BodyState;

typedef struct {
    Sym harm, harmed, saw_harm_memory, blow, down, killed, came_round, helped_up;
    Sym temper, courage, in_pain, shaken, furious, scared, saw_harm;
    Sym weapon_uses[4];
} HarmWords;

typedef struct {
    int64_t dealt;
    HarmWords words;
} HarmState;

static inline BodyState *body_of(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_HARM);
}

static inline HarmState *harm_state(const World *world)
{
    return module_state(world, MODULE_HARM);
}

/* deal.c */

typedef struct {
    PersonId to, by;
    Sym kind, via, what;
    Fixed severity;
    Intent intent;
    const Place *place;
    People seen_by;
    bool has_seen_by;
    bool in_fight; /* It is witnessed only as part of the exchange. */

    /* Filled in when it is dealt. */
    int64_t id;
    Fixed t, hurt;
    const Wound *wound;
    const Course *course;
    Cause cause;
} Harm;

/* A harm's number, as "h:<n>". */
extern const Codec harm_id_codec;
#define HARM_ID KIND_CUSTOM, .codec = &harm_id_codec

extern const Type harm_params_type, harm_view_type;

/* False, with nothing changed, if the victim is away or has left. */
bool harm_deal(World *world, Harm *harm);

/* body.c */

extern const Timer phase_timer, come_round_timer, fall_timer, death_timer;

/* NULL if `define` has cut its course short. */
const CoursePhase *injury_phase(const Injury *injury);
/* Starts the course of the harm's wound, or worsens it. */
void injure(World *world, const Harm *harm);
/* If the person is hurt enough, puts them down, and may queue their death. */
void succumb(World *world, PersonId person, int64_t harm, PersonId by);
/* Gets them up, if they are down. Another who tends them must be able to, and with them. */
void tend(World *world, PersonId person, PersonId by);
void follow_healing(World *world, PersonId person);

/* fight.c */

/* The most severe weapon that the person holds, or NULL. */
const Means *best_means(const World *world, PersonId person);
/* The chance that `a` lands the next blow. `stream` may be NULL. */
double odds_of(const World *world, PersonId a, PersonId b, Stream *stream);
