#include "core/modules/relations/settings.h"
#include "core/modules/relations/internal.h"

#define REAL(name, member, value)                                                                  \
    FIELD(name, RelationsSettings, member, KIND_REAL), .initial = #value
#define INT(name, member, value) FIELD(name, RelationsSettings, member, KIND_INT), .initial = #value

static const Field fields[] = {
    {REAL("friendship", friendship, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales what meetings do to regard and attraction."},
    {REAL("romance", romance, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the attraction that meetings bring."},
    {REAL("fading", fading, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales how fast regard fades and people are forgotten."},

    {INT("circle", circle, 150), .min = 1, .max = CIRCLE_LIMIT,
     .doc = "The most people that one person knows."},
    {INT("beliefCap", belief_cap, 64), .min = 1, .max = 10000,
     .doc = "The most beliefs that one person holds."},
    {INT("sentiments", sentiments, 4), .min = 0, .max = 100,
     .doc = "The most sentiments that one person holds about another."},

    {REAL("compatSpread", compat_spread, 0.6), NOT_NEGATIVE,
     .doc = "How far chance alone puts a pair's compatibility from 0."},
    {REAL("compatValues", compat_values, 0.3), .doc = "What shared values add to compatibility."},

    {REAL("meetGain", meet_gain, 0.03), .doc = "The gain of a meeting of half an hour."},
    {REAL("meetCompat", meet_compat, 1), .doc = "How much compatibility scales that gain."},
    {REAL("meetMood", meet_mood, 1), .doc = "How much mood, above or below 0.5, scales that gain."},
    {REAL("meetMin", meet_min, -0.05), .doc = "The least gain of one meeting."},
    {REAL("meetMax", meet_max, 0.08), .doc = "The greatest gain of one meeting."},
    {REAL("meetLevel", meet_level, 0.25),
     .doc = "Meetings draw regard toward the pair's compatibility plus this."},

    {REAL("attractGain", attract_gain, 0.5),
     .doc = "The share of a meeting's gain that attraction gets."},
    {REAL("attractAt", attract_at, 0.3),
     .doc = "The compatibility above which meetings bring attraction."},

    {REAL("decay", decay, 0.004), NOT_NEGATIVE,
     .doc = "How far regard moves toward 0 each midnight."},
    {REAL("forgetBelow", forget_below, 0.05), NOT_NEGATIVE,
     .doc = "Regard, attraction and grudge all under this make a record faint."},
    {REAL("forget", forget, 14), NOT_NEGATIVE,
     .doc = "Days unmet after which a faint record goes; 0 for never."},

    {REAL("friendAt", friend_at, 0.5), .doc = "The regard from which the term `friend` holds."},
    {REAL("foeAt", foe_at, -0.4), .doc = "The regard up to which the term `foe` holds."},
    {REAL("socialPull", social_pull, 0.5), NOT_NEGATIVE,
     .doc = "How much regard for its target scales the weight of a `social` action."},

    {REAL("witnessRegard", witness_regard, 0.4),
     .doc = "The share of a deed's regard that onlookers get."},
    {REAL("deedSentiment", deed_sentiment, 0.1), MINUS_ONE_TO_ONE,
     .doc = "What a deed's sentiment is worth if the deed gives no regard."},
    {REAL("deedRepeatMinutes", deed_repeat_minutes, 360), NOT_NEGATIVE,
     .doc = "How long an action's good deed lessens the next for the same receiver; 0 for not at "
            "all."},
};

const Type relations_settings_type = {TYPE(RelationsSettings, fields)};
