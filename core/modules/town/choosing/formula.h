/* The terms of an option's rank and weight, which weigh.c applies and bounds.c finds limits on. */
#pragma once
#include "core/modules/town/choosing/internal.h"

static inline double lifted_rank(const TownSettings *settings, double level)
{
    if (level + LEVEL_TOLERANCE < settings->desperate)
        return settings->urgent_rank;
    double rank =
        settings->desperate_rank + (level - settings->desperate) * settings->desperate_slope;
    return greater(settings->urgent_rank, real(fixed(rank)));
}

typedef struct {
    double base;
    double lift; /* The rank that it is lifted to as a free choice, or ANY_RANK. */
} Appeal;

/* B = base + the sum over needs of curve(L) * min(R, max(L, reliefFloor)), where L is the level on
 * arrival and R the relief. A free option that does much for an urgent need is lifted in rank. */
static inline void add_relief(const TownSettings *settings, const Relief *relief, double quality,
                              NeedOutlook need, Appeal *appeal)
{
    double amount = midpoint(relief->amount) * quality;
    if (need.level + LEVEL_TOLERANCE >= relief->need->urgent_at &&
        amount + LEVEL_TOLERANCE >= settings->lift_relief)
        appeal->lift = greater(appeal->lift, lifted_rank(settings, need.level));
    appeal->base += lesser(amount, greater(need.level, settings->relief_floor)) * need.urgency;
}

static inline NeedForecast *forecast_of(const Weigher *weigher, const Need *need)
{
    return &weigher->town->scratch.forecasts.at[need->def.index];
}

static inline NeedOutlook outlook_after(const Weigher *weigher, const Need *need, double minutes)
{
    const NeedForecast *forecast = forecast_of(weigher, need);
    double level = clamp01(forecast->level + forecast->slope * minutes);
    return (NeedOutlook){level, urgency_of_level(need, level, &weigher->ctx)};
}

static inline Appeal appeal_of(const Weigher *weigher, const Action *action, double quality,
                               double minutes)
{
    Appeal appeal = {action->base, ANY_RANK};
    EACH (const Relief, relief, action->relieves)
        add_relief(weigher->settings, relief, quality,
                   outlook_after(weigher, relief->need, minutes), &appeal);
    return appeal;
}

static inline double repeat_factor(const World *world, const Person *person, const Action *action,
                                   Layer layer)
{
    const TownSettings *settings = town_settings(world);
    bool repeats = action == person->last_action && layer == LAYER_NEED && !action->sleep &&
                   minutes_since(world, person->last_ended) < settings->repeat_window;
    return repeats ? settings->repeat : 1;
}

static inline double inclination_to(const Weigher *weigher, const Action *action, Layer layer)
{
    const World *world = weigher->world;
    return habit_of(world, weigher->id, action) * instinct_of(world, weigher->id, action) *
           repeat_factor(world, weigher->person, action, layer);
}

static inline double travel_factor(const TownSettings *settings, double minutes)
{
    return 1 / (1 + minutes / settings->travel_scale);
}
