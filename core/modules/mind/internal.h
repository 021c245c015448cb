/* What the files of `mind` share. */
#pragma once
#include "core/kernel/health.h"
#include "core/lang/lang.h"
#include "core/modules/mind/mind.h"

/* settings.c says what each means. */
typedef struct {
    double feelings, stress, forgetting; /* Knobs. */

    double base, need_weight, stack_mul;
    double emotion_floor, need_emotion, need_emotion_weight;
    double stress_short, stress_long, stress_short_weight, stress_long_weight;
    double feeling_stress, stress_carry, strain, strain_at;
    double memory_importance, memory_decay, memory_floor;
    double core_importance, core_chance;
    int32_t memory_cap, core_recalls, core_cap;
    double belief_decay, saw_decay, tiff_decay, belief_floor;
    bool has_saw_decay;
} MindSettings;

/* The most copies of one feeling that any `stack` allows. */
enum { STACK_LIMIT = 100 };

/* Acute and chronic stress, as they stood at `t`. */
typedef struct {
    Fixed acute, chronic, t;
} Stress;

/* The sum of the held weights, which stands until a feeling comes or passes. */
typedef struct {
    double sum;
    Fixed until;
    uint32_t revision; /* Of Minds. */
} HeldWeight;

/* One person's state. */
typedef struct {
    HeldWeight weight; /* A cache. */
    BeliefSlots fresh; /* A cache: see fresh_beliefs. */
    Beliefs beliefs;
    VEC(uint8_t)
    tags; /* A cache: a byte of each belief's key, so that a search reads few beliefs. */
    Stress stress;
    HeldFeelings held; /* The copies of one feeling stand together, oldest first. */
    Memories memories;
    uint32_t weakest; /* A cache: 1 + the index of the weakest belief, or 0. */
} Mind;

/* The world's part is all caches. */
typedef struct {
    VEC(KeyParts) parts; /* By the key's TextNumber. */
    uint32_t key_count;
    bool indexed;      /* Every belief's key is in `parts`. */
    uint32_t revision; /* Rises whenever settings or definitions may have changed. */
    struct {
        PersonId actor;
        Sym kind, key;
    } last_deed; /* Every witness of a deed asks for the same key. */
    double log_memory_decay;
    Sym fine;
} Minds;

static inline const MindSettings *mind_settings(const World *world)
{
    return module_settings(world, MODULE_MIND);
}

static inline Mind *mind_of(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_MIND);
}

static inline Minds *minds_of(const World *world)
{
    return module_state(world, MODULE_MIND);
}

/* feeling.c */
extern const Type held_type, stress_type;
void feelings_expand(json_t *given, const json_t *current, Errors *errors);
void feelings_prune(const World *world, PersonId person);

/* mood.c */
void put_mood_causes(const World *world, PersonId person, Writer *out);

/* memory.c */
extern const Type memory_type;
void memories_trim(World *world, PersonId person);
void memories_fade(World *world, PersonId person);
/* Each is optional. */
typedef struct {
    Sym kind;
    PersonId about;
    const Place *place;
} Cue;
/* Writes the strongest `most` memories that match. If `recalling` is set, to the same world, each
 * is also recalled. */
void put_memories(const World *world, PersonId person, const Cue *cue, uint32_t most,
                  World *recalling, Writer *out);

/* belief.c */
extern const Type belief_type;
extern const char *const source_words[];
void beliefs_index(World *world, PersonId person);
void beliefs_trim(World *world, PersonId person);
void beliefs_fade(World *world, PersonId person);
void put_beliefs(const World *world, PersonId person, Writer *out);

/* validate.c */
/* How many of their memories count against `memoryCap`. */
int32_t fading_memory_count(const Mind *mind);
void minds_validate(Reader *reader);

extern const Type mind_settings_type;
extern const Method mind_methods[];
extern const Term mind_terms[];
extern const Effect mind_effects[];
extern const HealthCheck mind_health[];
