/* The settings of the module `core`. settings.c says what each means. */
#pragma once
#include "core/lang/lang.h"

enum { MEETINGS_LIMIT = 256 };

/* Who decides which people are near each other: see space.h. */
typedef enum { SPACE_UNSET, SPACE_KITH, SPACE_GAME } SpaceOwner;
extern const char *const space_words[];

typedef struct {
    double needs, habits, learning; /* Knobs. */

    double need_start;
    const Curve *need_curve;
    double urgent, desperate, relief_floor, lift_relief, away_needs;

    double routine_rank, urgent_rank, job_rank, desperate_rank, desperate_slope, story_rank;

    double travel_scale, repeat, repeat_window, inertia;
    bool compensate;

    double cut, power;
    int32_t top, places_per_action, targets;

    int32_t week;
    double idle, backoff;
    bool wait_for_change, along_ties;

    double habit_fast, habit_slow, habit_drift, habit_min, habit_max, habit_best, habit_done;
    double nudge_slow;

    int32_t meet_max;
    double meet_minutes, trait_default, skill_rate, skill_grace;

    SpaceOwner space;
    double walk_patience;
} TownSettings;

extern const Type town_settings_type;

static inline const TownSettings *town_settings(const World *world)
{
    return module_settings(world, MODULE_TOWN);
}
