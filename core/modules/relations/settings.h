/* The settings of `relations`. settings.c says what each means. */
#pragma once
#include "core/kernel/kernel.h"

enum { CIRCLE_LIMIT = 10000 };

typedef struct {
    double friendship, romance, fading; /* Knobs. */

    int32_t circle, belief_cap, sentiments;
    double compat_spread, compat_values;
    double meet_gain, meet_compat, meet_mood, meet_min, meet_max, meet_level;
    double attract_gain, attract_at;
    double decay, forget_below, forget;
    double friend_at, foe_at, social_pull;
    double witness_regard, deed_sentiment, deed_repeat_minutes;
} RelationsSettings;

extern const Type relations_settings_type;

static inline const RelationsSettings *relations_settings(const World *world)
{
    return module_settings(world, MODULE_RELATIONS);
}
