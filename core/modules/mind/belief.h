/* Beliefs: what a person takes to be so, on whose word, and how firmly. They may be false. */
#pragma once
#include "core/kernel/kernel.h"
#include "core/schema/bits.h"

typedef enum { SOURCE_KNEW, SOURCE_SAW, SOURCE_TOLD, SOURCE_ASSUMED } BeliefSource;

/* A key taken apart, once for the whole world. */
typedef struct {
    Sym subject;  /* What follows its first colon, up to the next: often a person's id. */
    Sym deed;     /* The kind, in `did:<subject>:<kind>`; NULL for any other key. */
    bool private; /* It starts with "@". */
    bool filled;
    uint32_t number; /* From 0, for caches by key. No rule may depend on it. */
} KeyParts;

enum { HOPS_BITS = 16, MOST_HOPS = (1 << HOPS_BITS) - 1 };

typedef struct PACKED(sizeof(Sym)) {
    Sym key;
    PersonId from;
    TextNumber about : TEXT_BITS; /* What a quarrel was over. */
    BeliefSource source : 2;
    Fixed t : TIME_BITS;
    bool silenced : 1;
    bool defended : 1; /* They have turned down hearsay against it. */
    bool swayed : 1;   /* It has moved their regard for the doer: see MindCallbacks. */
    unsigned hops : HOPS_BITS;
    int64_t packed_value : VALUE_BITS;
    uint64_t because : SEQ_BITS;
    unsigned strength : UNIT_BITS - 1;
} Belief;

static inline Value belief_value(const World *world, const Belief *belief)
{
    return value_unpack(names_of(world)->symbols, belief->packed_value);
}

/* NULL unless its value is a text. */
static inline Sym belief_text(const World *world, const Belief *belief)
{
    Value value = belief_value(world, belief);
    return value.kind == VALUE_TEXT ? value.text : NULL;
}

/* Valid until a belief with a new key is made. */
const KeyParts *belief_parts(const World *world, const Belief *belief) __attribute__((pure));

static inline Sym belief_subject(const World *world, const Belief *belief)
{
    return belief_parts(world, belief)->subject;
}

static inline Sym belief_deed(const World *world, const Belief *belief)
{
    return belief_parts(world, belief)->deed;
}

typedef VEC(Belief) Beliefs;

typedef struct {
    Sym key;
    Value value;
    BeliefSource source;
    PersonId from;
    double strength;
    int32_t hops;
    Sym about;
} News;

/* Of a living person, by key. Pointers into it last until their beliefs change. */
const Beliefs *beliefs_of(const World *world, PersonId person);
/* NULL if they have none, or have left. */
const Belief *belief_find(const World *world, PersonId person, Sym key);

/* Whether hearsay of another value, at this strength, leaves it standing. */
static inline bool belief_withstands(const Belief *belief, Small strength)
{
    return belief->strength > strength ||
           (belief->strength == strength && belief->source == SOURCE_SAW);
}

/* Indexes into a person's beliefs, in an order that no rule may depend on. */
typedef VEC(uint16_t) BeliefSlots;

/* A cache for gossip, so that it need not read a whole mind at every meeting. A belief joins it on
 * being learned or confirmed, and stays until it is forgotten or gossip takes it out. */
BeliefSlots *fresh_beliefs(const World *world, PersonId person);

/* Every KeyParts.number is below this. */
uint32_t belief_key_count(const World *world);

/* The least strength at which a living person takes up a new key: 0 until their mind is full. */
Small belief_threshold(const World *world, PersonId person);

/* A belief that nobody holds, at full strength, for someone to pass off as their own. */
Belief belief_made_up(World *world, Sym key, Value value);

/* What mind_believe would return. */
bool mind_would_believe(const World *world, PersonId person, const News *news);
/* Weighs news against what the person believes. True if they believe it afterwards. */
bool mind_believe(World *world, PersonId person, const News *news);
void mind_forget(World *world, PersonId person, Sym key);
/* Marks a belief that they hold as one that they will not pass on. */
void mind_hush(World *world, PersonId person, Sym key, bool silenced);

typedef struct {
    /* Set by gossip. Whether the belief is of a mere quarrel, which is soon forgotten. */
    bool (*is_of_tiff)(const World *world, const Belief *belief);
    /* Moves someone's regard for the doer of a deed that they have been told of; false if it is
     * worth none. Then the same undone. Neither changes any belief. */
    bool (*sway)(World *world, PersonId hearer, const Belief *belief);
    void (*unsway)(World *world, PersonId hearer, const Belief *belief);
} MindCallbacks;

static inline MindCallbacks *mind_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_MIND);
}

/* "did:<actor>:<kind>". NOBODY is "someone". */
Sym deed_key(const World *world, PersonId actor, Sym kind);
