/* The settings of `bree`, and the small shapes that they share with kinds. */
#pragma once
#include "core/modules/exchange/exchange.h"
#include "core/modules/mind/mind.h"

typedef enum {
    ROLE_TEMPER,
    ROLE_WARMTH,
    ROLE_HUMOR,
    ROLE_PATIENCE,
    ROLE_COURAGE,
    ROLE_FORGIVENESS,
    ROLE_TALKATIVE,
    ROLE_COUNT,
} NatureRole;

/* The endings that `on` can name: every Outcome, and these. */
enum { ENDING_LONG = OUTCOME_COUNT, ENDING_LEFT, ENDING_ANY, ENDING_COUNT };

enum { MEMBER_LIMIT = 32, TURN_LIMIT = 1000, GRUDGE_LIMIT = 64, RECENT_LIMIT = 10000 };
enum { LIE_LIMIT = 16 };
/* Kinds may escalate to each other in a ring, so escalations need a limit. */
enum { ESCALATION_LIMIT = 8 };

extern const char *const role_words[];

/* A feeling's id for both sides, [the starter's, the other's], or null for none. */
typedef struct {
    const Feeling *starter, *other;
    bool given;
} Feel;

extern const Codec feel_codec;
#define FEEL KIND_CUSTOM, .codec = &feel_codec
enum { TOPIC_MEMORY_LIMIT = 64 };

#define OUTCOME KIND_ENUM, .words = outcome_words
/* An outcome that cannot be null. It is stored as its Outcome minus 1. */
#define THRESHOLD KIND_ENUM, .words = outcome_words + 1

static inline Outcome threshold(int32_t stored)
{
    return (Outcome)(stored + 1);
}

typedef struct {
    double of[ENDING_COUNT];
} ByEnding;

typedef struct {
    Feel of[ENDING_COUNT];
} FeelByEnding;

typedef struct {
    double of[BOND_COUNT];
} ByBond;

typedef struct {
    const Expr *of[ROLE_COUNT];
} RoleTerms;

typedef struct {
    double warmth, quarrels, escalation, grudges, forgiveness, talk;

    double strike, again, need_pull;
    Syms quiet;
    bool approach_players;
    RoleTerms traits;

    double scale[5], spread, sway;
    double regard_weight, compat_weight, attract_weight, mood_weight, stress_weight, need_weight;
    double repeat_weight, repeat_minutes;
    double grudge_weight, row_weight, row_minutes, room_weight, topic_weight, manner_weight;
    int32_t room_glance;

    ByEnding regard, attraction, grudge, mends, memory;
    FeelByEnding feel;
    double group_share, left_regard, teach_over;
    int32_t long_turns;

    double bonds[4], rival_at;
    ByBond turns;
    double talkative_turns, low_mood, low_mood_turns, turns_jitter, group_turns;
    int32_t min_turns, max_turns, quick_turns;
    Range turn_gap;

    double topic_pull, topic_fit_max, topic_cooldown, trust, share_window, recent_minutes,
        like_above, share_fit;
    int32_t topic_memory, tell_at;

    double manner_jitter, join_chance, join_regard;
    int32_t group_max;

    int32_t escalate_at;
    double escalate_base, escalate_temper, escalate_stress, escalate_grudge, escalate_regard;
    double calm_base, calm_patience, calm_regard;
    double step_in_from, step_in_base, step_in_regard, step_in_courage;
    double mediate_regard, mediate_mends;
    double leave_base, leave_temper, leave_regard, leave_sour;

    double grudge_temper, grudge_forgive, fade, forgive_base, forgive_trait, grudge_floor;
    double feud_at, feud_fade, feud_spread, feud_mends;
    double avoid_from, avoid_place, avoid_target, avoid_floor, hostile_pull;

    Sym reconcile_label;
    double reconcile_sentiment, reconcile_memory;
    const Feeling *reconcile_feeling;

    int32_t seen_at;
    double witness_strength, witness_memory, witness_regard;
    const Feeling *witness_feeling;

    bool hold_players;
    double hold_minutes, hold_turns, move_chance, agree_fit, disagree_fit, deflect_fit;
    int32_t answer_at;
    double admit_at, cover_regard, opinion_at, lie_regard, lie_grudge, lie_days;
    double confront, bring_news, news_regard, seek_gap;

    int32_t recent;
    double pair_days;
} ExchangeSettings;

extern const Type exchange_settings_type;

static inline const ExchangeSettings *exchange_settings(const World *world)
{
    return module_settings(world, MODULE_EXCHANGE);
}

Outcome outcome_of(const World *world, Fixed score);

static inline bool went_well(Outcome outcome)
{
    return outcome != OUTCOME_NONE && outcome <= OUTCOME_FINE;
}
