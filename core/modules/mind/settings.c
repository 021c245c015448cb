#include "core/modules/mind/internal.h"

#define REAL(name, member, value) FIELD(name, MindSettings, member, KIND_REAL), .initial = #value
#define INT(name, member, value) FIELD(name, MindSettings, member, KIND_INT), .initial = #value

static const Field fields[] = {
    {REAL("feelings", feelings, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales what feelings do to mood and emotion."},
    {REAL("stress", stress, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the stress that feelings leave."},
    {REAL("forgetting", forgetting, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales how fast memories and beliefs fade."},

    {REAL("base", base, 0.6), .doc = "The mood of someone with no feelings and no needs."},
    {REAL("needWeight", need_weight, 0.25),
     .doc = "Mood falls by twice this, times the mean urgency of needs."},
    {REAL("stackMul", stack_mul, 0.8), ZERO_TO_ONE,
     .doc = "What each further copy of a feeling weighs, against the one before."},

    {REAL("emotionFloor", emotion_floor, 0.08), NOT_NEGATIVE,
     .doc = "The weight that an emotion must pass to show."},
    {REAL("needEmotion", need_emotion, 0.7),
     .doc = "The level from which a need adds to its emotion."},
    {REAL("needEmotionWeight", need_emotion_weight, 0.8), NOT_NEGATIVE,
     .doc = "What it adds for each unit above that."},

    {REAL("stressShort", stress_short, 720), POSITIVE,
     .doc = "The half-life of short stress, in minutes."},
    {REAL("stressLong", stress_long, 10080), POSITIVE,
     .doc = "The half-life of long stress, in minutes."},
    {REAL("stressShortWeight", stress_short_weight, 0.6), .doc = "How much short stress counts."},
    {REAL("stressLongWeight", stress_long_weight, 0.6), .doc = "How much long stress counts."},
    {REAL("feelingStress", feeling_stress, 0.5), NOT_NEGATIVE,
     .doc = "The stress of a bad feeling that declares none, for each unit of its weight."},
    {REAL("stressCarry", stress_carry, 0.15), NOT_NEGATIVE,
     .doc = "The share of new stress that is also added to the long part."},
    {REAL("strain", strain, 0.02), NOT_NEGATIVE,
     .doc = "Added to the long part whenever new stress leaves the short part above `strainAt`."},
    {REAL("strainAt", strain_at, 0.6), .doc = "The short stress above which more is a strain."},

    {REAL("memoryImportance", memory_importance, 5), .min = 1, .max = 10,
     .doc = "The importance of a memory that is given none."},
    {REAL("memoryDecay", memory_decay, 0.995), ZERO_TO_ONE,
     .doc = "The share of its strength that a memory keeps each hour."},
    {INT("memoryCap", memory_cap, 24), .min = 0, .max = 10000,
     .doc = "The most memories that one person keeps, core ones aside."},
    {REAL("memoryFloor", memory_floor, 0.5), NOT_NEGATIVE,
     .doc = "A memory weaker than this goes at midnight."},
    {REAL("coreImportance", core_importance, 7), .doc = "The least importance of a core memory."},
    {INT("coreRecalls", core_recalls, 3), NOT_NEGATIVE,
     .doc = "The recall from which a memory may become core. Recalls are counted up to 65,535."},
    {REAL("coreChance", core_chance, 0.333333), ZERO_TO_ONE,
     .doc = "The chance that such a recall makes it core."},
    {INT("coreCap", core_cap, 8), .min = 0, .max = 1000,
     .doc = "The most core memories that one person comes to have."},

    {REAL("beliefDecay", belief_decay, 0.97), ZERO_TO_ONE,
     .doc = "The share of its strength that a belief keeps each midnight."},
    {FIELD("sawDecay", MindSettings, saw_decay, KIND_REAL), GIVEN(MindSettings, has_saw_decay),
     ZERO_TO_ONE, .doc = "The same for what was seen; null for the square root of `beliefDecay`."},
    {REAL("tiffDecay", tiff_decay, 0.3), ZERO_TO_ONE,
     .doc = "The same for a tiff, seen or heard, so that tiffs do not crowd out what matters."},
    {REAL("beliefFloor", belief_floor, 0.05), NOT_NEGATIVE,
     .doc = "A belief weaker than this goes at midnight."},
};

const Type mind_settings_type = {TYPE(MindSettings, fields)};
