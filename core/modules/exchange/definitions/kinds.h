/* What a world declares: kinds of exchange, topics, manners, and who sees and stays together. */
#pragma once
#include "core/modules/exchange/definitions/moves.h"
#include "core/modules/exchange/definitions/settings.h"
#include "core/modules/gossip/gossip.h"
#include "core/modules/speech/speech.h"
#include "core/modules/town/town.h"

typedef enum {
    STEP_NONE,
    STEP_OPEN,
    STEP_REPLY,
    STEP_MORE,
    STEP_BACK,
    STEP_BYE,
    STEP_CALM,
    STEP_STEP_IN,
    STEP_LEAVE,
    STEP_COUNT,
} TurnStep;

extern const char *const step_words[];
#define STEP KIND_ENUM, .words = step_words

/* The weight of one side of a person's nature, such as temper. It multiplies from_middle of their
 * level. */
typedef struct {
    NatureRole role;
    double by;
} TraitWeight;
typedef VEC(TraitWeight) TraitWeights;

typedef struct {
    const Need *need;
    double amount;
} NeedRelief;

/* A number, [min, max], or an expression. */
typedef struct {
    Range range;
    const Expr *expr;
} TurnCount;

typedef struct {
    Sym label;
    double by, minutes;
    bool both;
} SentimentRule;

/* What a kind does to a member after one ending: a feeling, a sentiment, a memory and effects. */
typedef struct {
    Feel feel;
    SentimentRule sentiment;
    double memory;
    bool has_sentiment, has_memory;
    const Effects *then;
} Aftermath;

typedef struct {
    Aftermath of[ENDING_COUNT];
} AftermathByEnding;

/* What the first turn of a kind says, beyond its words. */
typedef enum { OPENS_PLAINLY, OPENS_ACCUSATION, OPENS_CONFESSION, OPENS_NEWS } Opening;

struct Kind {
    Def def;
    Sym label, line;
    Syms tell, tags, topics;
    const Conds *who, *to, *when;
    const Weight *weight, *escalation;
    VEC(NeedRelief) relieves;
    TurnCount turns;
    Range gap;
    bool has_turns, has_gap, group, stays, mutual, seen;
    double base, regard, attraction, grudge, mends, teaches;
    const Rules *lands, *knack;
    const Approach *approach;
    TraitWeights traits, skill;
    const Kind *escalates;
    const Deed *deed;
    Sym gives;
    int32_t owes;
    const Crime *crime;
    Opening opens;
    AftermathByEnding on;
    json_t *data;

    /* Caches. */
    bool hostile, romantic, gift;
    double fixed_weight;        /* Below 0 if its weight is not a plain number. */
    bool reads_worth;           /* It mends, teaches, does a deed or has effects. */
    Sym lines[STEP_COUNT];      /* "<line>.<step>" */
    Sym memories[ENDING_COUNT]; /* "<id>:<ending>" */
    Sym sight;                  /* "saw:<id>" */
};

typedef enum {
    FROM_NONE,
    FROM_BELIEFS,
    FROM_MEMORIES,
    FROM_EVENTS,
    FROM_LIKES,
    FROM_DOING,
    FROM_PLACE,
    FROM_GRUDGE,
    FROM_COMMON,
} TopicSource;

struct Topic {
    Def def;
    Sym label;
    Syms tags, kinds;
    TopicSource from;
    const Conds *when;
    const Weight *weight;
    const Rules *fit;
    int32_t steps;
    const Effects *then;
    json_t *data;

    /* Caches. */
    bool romantic;
    double fixed_weight;   /* Below 0 if its weight is not a plain number. */
    Sym lines[STEP_COUNT]; /* "<id>.<step>" */
};

typedef VEC(const Topic *) Topics;

typedef struct {
    Def def;
    Sym label;
    double base;
    const Conds *when;
    const Rules *fits, *lands;
    TraitWeights traits;
    json_t *data;
} Manner;

extern const Table manner_table;
#define EXCHANGE_KIND KIND_DEF, .table = &kind_table
#define TOPIC KIND_DEF, .table = &topic_table
#define MANNER KIND_DEF, .table = &manner_table

typedef enum { WITHIN_ROOT, WITHIN_PLACE, WITHIN_REGION } Within;

typedef struct {
    Within within;
    const Conds *when;
} WitnessRule;

typedef struct {
    bool starter; /* Never set: see starter.h. */
    WitnessRule witnesses;
    const Conds *together;
} ExchangeDeclarations;

extern const Type kind_type, topic_type, manner_type, exchange_declarations_type;

static inline const ExchangeDeclarations *exchange_declarations(const World *world)
{
    return module_declarations(world, MODULE_EXCHANGE);
}

/* What this module adds to an action. */
typedef struct {
    const Kind *kind;
    const Conds *with;
} Interaction;

extern const Type interaction_type;

static inline const Interaction *interaction_of(const Action *action)
{
    return def_extension(action, MODULE_EXCHANGE);
}

/* A kind with topics is a conversation; one without is a word and an answer. */
static inline bool is_conversation(const Kind *kind)
{
    return kind->topics.count > 0;
}

/* The declared topics that fit it, in declared order. */
const Topics *topics_for(const World *world, const Kind *kind);

void kinds_rebuild(World *world);
void kinds_close(World *world);
