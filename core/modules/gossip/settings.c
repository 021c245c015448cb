#include "core/modules/gossip/internal.h"

#define REAL(name, member, value) FIELD(name, GossipSettings, member, KIND_REAL), .initial = #value
#define INT(name, member, value) FIELD(name, GossipSettings, member, KIND_INT), .initial = #value

static const Field juice_fields[] = {
    {FIELD("key", Amount, name, KIND_TEXT), .doc = "A belief's key."},
    {FIELD("juice", Amount, amount, KIND_FIXED), NOT_NEGATIVE, .doc = "Its juice."},
};
static const Type juice_type = {TYPE(Amount, juice_fields)};

static const Field fields[] = {
    {REAL("gossip", gossip, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales a teller's chance of passing something on."},
    {REAL("lies", lies, 1), .flags = KNOB, NOT_NEGATIVE, .doc = "Scales a liar's chance of lying."},
    {REAL("reporting", reporting, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales a witness's chance of reporting a crime."},
    {REAL("heat", heat, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the heat that a report puts on an actor."},
    {REAL("cooling", cooling, 1), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales how fast an actor's heat cools."},

    {REAL("gossipChance", gossip_chance, 0.45), NOT_NEGATIVE,
     .doc = "The chance that someone of middling talkativeness tells something at a meeting."},
    {REAL("gossipRecency", gossip_recency, 0.99), ZERO_TO_ONE,
     .doc = "The share of its worth as news that a belief keeps each hour."},
    {REAL("juicyCrime", juicy_crime, 3), NOT_NEGATIVE, .doc = "The juice of a crime."},
    {REAL("juicyDeed", juicy_deed, 1.5), NOT_NEGATIVE, .doc = "The juice of any other `did:` key."},
    {FIELD("juice", GossipSettings, juice, KIND_MAP), .type = &juice_type,
     .doc =
         "The juice of particular keys, in place of those and of 1. At 0 a key is never picked."},
    {REAL("newsFloor", news_floor, 0.1), NOT_NEGATIVE,
     .doc = "The least worth at which a belief is picked. A secret needs none."},
    {REAL("hearsayCrime", hearsay_crime, 0.5), .min = 0, .max = 2,
     .doc = "A crime with no `hearsayRegard` has minus this, times its severity."},
    {REAL("hearsayDeed", hearsay_deed, 0.25), ZERO_TO_ONE,
     .doc = "A bad deed with no `hearsayRegard` has this share of its `regard`."},
    {REAL("hearsayVictim", hearsay_victim, 1), NOT_NEGATIVE,
     .doc = "Hearsay counts for this much more, times the hearer's regard for the victim."},
    {REAL("tiffWeight", tiff_weight, 0.15), NOT_NEGATIVE,
     .doc =
         "Scales the worth of a tiff: an exchange that was seen, and is no fight, crime or deed."},
    {REAL("tiffRecency", tiff_recency, 0.7), ZERO_TO_ONE,
     .doc = "In place of `gossipRecency`, for a tiff."},
    {INT("maxHops", max_hops, 3), .min = 0, .max = 1000000,
     .doc = "A belief that took this many tellings to arrive is not passed on."},
    {REAL("trustBase", trust_base, 0.6), .doc = "How far a stranger is trusted."},
    {REAL("trustRegard", trust_regard, 0.4), .doc = "What regard for the teller adds to trust."},
    {REAL("trustMin", trust_min, 0.2), NOT_NEGATIVE, .doc = "The least trust."},
    {REAL("trustMax", trust_max, 1), NOT_NEGATIVE, .doc = "The greatest trust."},
    {REAL("toldKeep", told_keep, 0.9), ZERO_TO_ONE,
     .doc = "The share of its strength that a belief keeps in a fully trusted telling."},

    {REAL("liarBelow", liar_below, 0.3), .doc = "The honesty under which someone may lie."},
    {REAL("lieSpite", lie_spite, -0.3),
     .doc = "The regard for a deed's actor under which a liar may twist the story."},
    {REAL("lieChance", lie_chance, 0.5), NOT_NEGATIVE, .doc = "The chance that they do."},
    {REAL("scapegoat", scapegoat, -0.2), .doc = "The regard under which a liar may blame someone."},

    {REAL("secretSpite", secret_spite, -0.3),
     .doc = "The regard for a secret's subject under which it may be told."},
    {INT("exposedAt", exposed_at, 4), NOT_NEGATIVE,
     .doc = "How many must know a secret for it to be exposed."},

    {REAL("crimeSeen", crime_seen, 0.8), ZERO_TO_ONE,
     .doc = "How plain an action's crime is to see."},
    {REAL("recognizeStranger", recognize_stranger, 0.5), NOT_NEGATIVE,
     .doc = "Scales the chance of recognizing an actor whom the witness does not know."},
    {REAL("sawStrength", saw_strength, 0.3), ZERO_TO_ONE,
     .doc = "The least strength of a witness's belief."},
    {REAL("crimeMemory", crime_memory, 4), NOT_NEGATIVE,
     .doc = "The importance of a witness's memory of the slightest crime."},
    {REAL("severityMemory", severity_memory, 6), NOT_NEGATIVE,
     .doc = "What each unit of severity adds to that."},
    {REAL("plainMemory", plain_memory, 3), NOT_NEGATIVE,
     .doc = "The importance of a memory of something seen that is no crime."},

    {REAL("reportChance", report_chance, 0.6), NOT_NEGATIVE,
     .doc = "The `report` of a crime that gives none."},
    {REAL("fearWeight", fear_weight, 0.3), ZERO_TO_ONE,
     .doc = "How much a lack of courage holds a witness back."},
    {REAL("loyalty", loyalty, 0.8), ZERO_TO_ONE,
     .doc = "How much regard for the actor holds a witness back."},
    {FIELD("reportDelay", GossipSettings, report_delay, KIND_RANGE), .initial = "[10, 90]",
     NOT_NEGATIVE, .doc = "Minutes from seeing a crime to reporting it."},
    {REAL("infamyAuthority", infamy_authority, 0.2),
     .doc = "The infamy that a report brings with the authority, for each unit of severity."},
    {REAL("infamyGroups", infamy_groups, 0.1),
     .doc = "The same with each of the witness's groups."},
    {REAL("toldAuthority", told_authority, 0.8), ZERO_TO_ONE,
     .doc = "How firmly the authority's members believe a report."},
    {REAL("heatPerSeverity", heat_per_severity, 10), NOT_NEGATIVE,
     .doc = "The `heat` of a crime that gives none, for each unit of severity."},
    {REAL("heatDecay", heat_decay, 0.85), ZERO_TO_ONE,
     .doc = "The share of heat that is left after each midnight."},
    {REAL("heatFloor", heat_floor, 0.05), NOT_NEGATIVE, .doc = "Heat under this goes at midnight."},

    {REAL("bribeBase", bribe_base, 0.1), .doc = "The bare chance that a bribe works."},
    {REAL("bribeGreed", bribe_greed, 0.6), .doc = "What the witness's greed adds to it."},
    {REAL("bribeMoney", bribe_money, 0.5), .doc = "What a full bribe adds to it."},
    {REAL("bribeFull", bribe_full, 100), POSITIVE, .doc = "The amount of a full bribe."},
    {REAL("bribeHonesty", bribe_honesty, 0.4), .doc = "What the witness's honesty takes from it."},
    {REAL("scareBase", scare_base, 0.1), .doc = "The bare chance that a threat works."},
    {REAL("scareFear", scare_fear, 0.8), .doc = "What the witness's lack of courage adds to it."},
    {REAL("scareHonesty", scare_honesty, 0.2), .doc = "What the witness's honesty takes from it."},
    {REAL("scareRegard", scare_regard, -0.3),
     .doc = "Added to the witness's regard for whoever threatens them."},

    {INT("favorCap", favor_cap, 32), .min = 1, .max = 10000,
     .doc = "The most people that one person owes favors. The smallest debt lapses first."},
};

const Type gossip_settings_type = {TYPE(GossipSettings, fields)};
