#include "core/modules/town/settings.h"
#include "core/modules/town/module/internal.h"

#define REAL(name, member, initial_)                                                               \
    FIELD(name, TownSettings, member, KIND_REAL), .initial = #initial_
#define WHOLE(name, member, initial_)                                                              \
    FIELD(name, TownSettings, member, KIND_INT), .initial = #initial_

static const Field fields[] = {
    {REAL("needs", needs, 1), NOT_NEGATIVE, .flags = KNOB, .doc = "Scales how fast needs rise."},
    {REAL("habits", habits, 1), NOT_NEGATIVE, .flags = KNOB, .doc = "Scales how fast habits form."},
    {REAL("learning", learning, 1), NOT_NEGATIVE, .flags = KNOB,
     .doc = "Scales how fast skills grow."},

    {REAL("needStart", need_start, 0.2), ZERO_TO_ONE,
     .doc = "The opening level of a need that gives none."},
    {FIELD("needCurve", TownSettings, need_curve, CURVE), .initial = "\"pow1.5\"",
     .doc = "From level to urgency, for a need that gives no curve."},
    {REAL("urgent", urgent, 0.85), NOT_NEGATIVE,
     .doc = "The level from which a need lifts what relieves it to `urgentRank`."},
    {REAL("desperate", desperate, 0.97), NOT_NEGATIVE,
     .doc = "The level from which it lifts it to `desperateRank`."},
    {REAL("reliefFloor", relief_floor, 0.05), ZERO_TO_ONE,
     .doc = "The least relief that counts, however content someone is."},
    {REAL("liftRelief", lift_relief, 0.3), NOT_NEGATIVE,
     .doc = "The least relief for which a need lifts an action's rank."},
    {REAL("awayNeeds", away_needs, 0.4), ZERO_TO_ONE,
     .doc = "The highest level that a need has after an absence."},

    {REAL("routineRank", routine_rank, 1), .doc = "The rank of a routine's entry."},
    {REAL("urgentRank", urgent_rank, 1.5), .doc = "The rank of what relieves an urgent need."},
    {REAL("jobRank", job_rank, 2), .doc = "The rank of a shift."},
    {REAL("desperateRank", desperate_rank, 2.5),
     .doc = "The rank of what relieves a desperate need."},
    {REAL("desperateSlope", desperate_slope, 10),
     .doc = "The rank gained for each unit of level past `desperate`."},
    {REAL("storyRank", story_rank, 3), .doc = "The rank of a directive."},

    {REAL("travelScale", travel_scale, 30), POSITIVE,
     .doc = "The minutes of travel that halve an option's weight."},
    {REAL("repeat", repeat, 0.75), NOT_NEGATIVE,
     .doc = "Multiplies the weight of what was done last."},
    {REAL("repeatWindow", repeat_window, 90), NOT_NEGATIVE,
     .doc = "The minutes for which `repeat` applies."},
    {REAL("inertia", inertia, 1.15), NOT_NEGATIVE,
     .doc = "Multiplies the weight of what is being done."},
    {FIELD("compensate", TownSettings, compensate, KIND_BOOL), .initial = "true",
     .doc = "Whether considerations are raised to make up for their number."},

    {REAL("cut", cut, 0.25), ZERO_TO_ONE,
     .doc = "Options under this share of the best weight are dropped."},
    {WHOLE("top", top, 3), .min = 1, .max = 1000,
     .doc = "How many of the best options are drawn from."},
    {REAL("power", power, 2), NOT_NEGATIVE,
     .doc = "The draw is in proportion to weight to this power."},
    {WHOLE("placesPerAction", places_per_action, 4), .min = 1, .max = 256,
     .doc = "How many of the nearest places are weighed for an action."},
    {WHOLE("targets", targets, 6), .min = 0, .max = 256,
     .doc = "How many people are weighed as an action's target, at each place."},

    {WHOLE("week", week, 7), .min = 1, .max = 100000, .doc = "The days in a week."},
    {REAL("idle", idle, 20), .min = 0.1, .max = 1e9,
     .doc = "The minutes that someone with nothing to do waits."},
    {FIELD("waitForChange", TownSettings, wait_for_change, KIND_BOOL), .initial = "false",
     .doc = "Whether they wait until something about them changes, instead of `idle` minutes."},
    {REAL("backoff", backoff, 15), NOT_NEGATIVE,
     .doc = "The minutes for which an action is barred where it failed."},

    {REAL("habitFast", habit_fast, 0.25), ZERO_TO_ONE,
     .doc = "How far one outcome moves a habit's fast part."},
    {REAL("habitSlow", habit_slow, 0.05), ZERO_TO_ONE,
     .doc = "How far the slow part follows the fast one each time."},
    {REAL("habitDrift", habit_drift, 0.02), ZERO_TO_ONE,
     .doc = "How far the fast part returns toward 1 each time."},
    {REAL("habitMin", habit_min, 0.25), NOT_NEGATIVE, .doc = "The least that either part can be."},
    {REAL("habitMax", habit_max, 4), NOT_NEGATIVE, .doc = "The most that either part can be."},
    {REAL("habitBest", habit_best, 2), NOT_NEGATIVE,
     .doc = "The most that one outcome counts for, where 1 is as expected."},
    {REAL("habitDone", habit_done, 0.2), ZERO_TO_ONE,
     .doc = "A habit learns when more than this share of the action was done."},
    {REAL("nudgeSlow", nudge_slow, 0.25), NOT_NEGATIVE,
     .doc = "The share of a `reward` that goes to the slow part."},

    {WHOLE("meetMax", meet_max, 3), .min = 0, .max = MEETINGS_LIMIT,
     .doc = "The most people that someone meets on starting an action."},
    {REAL("meetMinutes", meet_minutes, 3), NOT_NEGATIVE,
     .doc = "The least overlap that makes a meeting."},
    {FIELD("alongTies", TownSettings, along_ties, KIND_BOOL), .initial = "false",
     .doc = "Whether people meet and pick as targets only those for whom they have a declared "
            "`regard`. Those ties then stay as given."},
    {FIELD("space", TownSettings, space, KIND_ENUM), .words = space_words, .initial = "\"kith\"",
     .doc = "With `game`, people are together only when `observe` says that they are near, and "
            "walks wait for `report`."},
    {REAL("walkPatience", walk_patience, 3), .min = 1, .max = 1e6,
     .doc = "How many times its length a walk in the game's space waits for `report`."},
    {REAL("traitDefault", trait_default, 0.5), ZERO_TO_ONE,
     .doc = "The value of a trait that is not set."},
    {REAL("skillRate", skill_rate, 0.02), NOT_NEGATIVE,
     .doc = "The gain from an hour's practice, for a skill that gives no rate."},
    {REAL("skillGrace", skill_grace, 3), NOT_NEGATIVE,
     .doc = "The days before an unpractised skill fades, if it gives none."},
};

const Type town_settings_type = {TYPE(TownSettings, fields)};
