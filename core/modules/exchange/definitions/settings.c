#include "core/modules/exchange/definitions/settings.h"

const char *const outcome_words[] = {"", "warm", "good", "fine", "awkward", "sour", "row", NULL};
const char *const bond_words[] = {"partner",      "kin",      "rival", "close", "friend",
                                  "acquaintance", "stranger", "sour",  NULL};
const char *const role_words[] = {"temper",  "warmth",      "humor",     "patience",
                                  "courage", "forgiveness", "talkative", NULL};

Outcome outcome_of(const World *world, Fixed score)
{
    const double *scale = exchange_settings(world)->scale;
    double value = real(score);
    Outcome outcome = OUTCOME_WARM;
    while (outcome < OUTCOME_ROW && value < scale[outcome - OUTCOME_WARM])
        outcome++;
    return outcome;
}

static bool read_feel(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    static const Field one = {.size = sizeof(const Feeling *), .kind = FEELING};
    Feel *feel = value;
    feel->given = true;
    if (json_is_string(json) || json_is_null(json)) {
        bool read = read_field(reader, &one, json, &feel->starter, at);
        feel->other = feel->starter;
        return read;
    }
    if (json_array_size(json) != 2)
        return refuse(reader->errors, at,
                      "must be a feeling, null, or [the starter's, the other's]");
    bool read =
        read_field(reader, &one, json_array_get(json, 0), &feel->starter, PATH_INDEX(at, 0));
    return read_field(reader, &one, json_array_get(json, 1), &feel->other, PATH_INDEX(at, 1)) &&
           read;
}

static void write_feel(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Feel *feel = value;
    if (feel->starter == feel->other) {
        put_def(out, feel->starter);
        return;
    }
    put_array(out);
    put_def(out, feel->starter);
    put_def(out, feel->other);
    put_array_end(out);
}

const Codec feel_codec = {
    "feeling or pair of feelings",
    "{\"type\": [\"string\", \"null\", \"array\"], \"items\": {\"type\": [\"string\", \"null\"]}, "
    "\"minItems\": 2, \"maxItems\": 2}",
    read_feel, write_feel};

static const Field by_outcome_fields[] = {
    {FIELD("warm", ByEnding, of[OUTCOME_WARM], KIND_REAL), .doc = "After a warm outcome."},
    {FIELD("good", ByEnding, of[OUTCOME_GOOD], KIND_REAL), .doc = "After a good outcome."},
    {FIELD("fine", ByEnding, of[OUTCOME_FINE], KIND_REAL), .doc = "After a fine outcome."},
    {FIELD("awkward", ByEnding, of[OUTCOME_AWKWARD], KIND_REAL),
     .doc = "After an awkward outcome."},
    {FIELD("sour", ByEnding, of[OUTCOME_SOUR], KIND_REAL), .doc = "After a sour outcome."},
    {FIELD("row", ByEnding, of[OUTCOME_ROW], KIND_REAL), .doc = "After a row."},
};
static const Type by_outcome_type = {TYPE(ByEnding, by_outcome_fields)};

#define BY_OUTCOME KIND_STRUCT, .type = &by_outcome_type

static const Field memory_by_ending_fields[] = {
    {FIELD("warm", ByEnding, of[OUTCOME_WARM], KIND_REAL), .min = 0, .max = 10,
     .doc = "After a warm outcome."},
    {FIELD("good", ByEnding, of[OUTCOME_GOOD], KIND_REAL), .min = 0, .max = 10,
     .doc = "After a good outcome."},
    {FIELD("fine", ByEnding, of[OUTCOME_FINE], KIND_REAL), .min = 0, .max = 10,
     .doc = "After a fine outcome."},
    {FIELD("awkward", ByEnding, of[OUTCOME_AWKWARD], KIND_REAL), .min = 0, .max = 10,
     .doc = "After an awkward outcome."},
    {FIELD("sour", ByEnding, of[OUTCOME_SOUR], KIND_REAL), .min = 0, .max = 10,
     .doc = "After a sour outcome."},
    {FIELD("row", ByEnding, of[OUTCOME_ROW], KIND_REAL), .min = 0, .max = 10,
     .doc = "After a row."},
    {FIELD("long", ByEnding, of[ENDING_LONG], KIND_REAL), .min = 0, .max = 10,
     .doc = "After a long exchange that went well."},
};
static const Type memory_by_ending_type = {
    "MemoryByEnding", sizeof(ByEnding), COUNT_OF(memory_by_ending_fields), memory_by_ending_fields};

static const Field feel_by_ending_fields[] = {
    {FIELD("warm", FeelByEnding, of[OUTCOME_WARM], FEEL), .doc = "After a warm outcome."},
    {FIELD("good", FeelByEnding, of[OUTCOME_GOOD], FEEL), .doc = "After a good outcome."},
    {FIELD("fine", FeelByEnding, of[OUTCOME_FINE], FEEL), .doc = "After a fine outcome."},
    {FIELD("awkward", FeelByEnding, of[OUTCOME_AWKWARD], FEEL), .doc = "After an awkward outcome."},
    {FIELD("sour", FeelByEnding, of[OUTCOME_SOUR], FEEL), .doc = "After a sour outcome."},
    {FIELD("row", FeelByEnding, of[OUTCOME_ROW], FEEL), .doc = "After a row."},
    {FIELD("long", FeelByEnding, of[ENDING_LONG], FEEL),
     .doc = "After a long exchange that went well."},
    {FIELD("left", FeelByEnding, of[ENDING_LEFT], FEEL), .doc = "After walking off."},
};
static const Type feel_by_ending_type = {TYPE(FeelByEnding, feel_by_ending_fields), .sparse = true};

static const Field by_bond_fields[] = {
    {FIELD("partner", ByBond, of[BOND_PARTNER], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With a partner."},
    {FIELD("kin", ByBond, of[BOND_KIN], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With kin."},
    {FIELD("rival", ByBond, of[BOND_RIVAL], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With a rival."},
    {FIELD("close", ByBond, of[BOND_CLOSE], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With a close friend."},
    {FIELD("friend", ByBond, of[BOND_FRIEND], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With a friend."},
    {FIELD("acquaintance", ByBond, of[BOND_ACQUAINTANCE], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With an acquaintance."},
    {FIELD("stranger", ByBond, of[BOND_STRANGER], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With a stranger."},
    {FIELD("sour", ByBond, of[BOND_SOUR], KIND_REAL), .min = 0, .max = TURN_LIMIT,
     .doc = "With someone disliked."},
};
static const Type by_bond_type = {TYPE(ByBond, by_bond_fields)};

static const Field role_terms_fields[] = {
    {FIELD("temper", RoleTerms, of[ROLE_TEMPER], TERM), .doc = "How hot-tempered they are."},
    {FIELD("warmth", RoleTerms, of[ROLE_WARMTH], TERM), .doc = "How kindly they are."},
    {FIELD("humor", RoleTerms, of[ROLE_HUMOR], TERM), .doc = "How much they like a joke."},
    {FIELD("patience", RoleTerms, of[ROLE_PATIENCE], TERM), .doc = "How well they keep calm."},
    {FIELD("courage", RoleTerms, of[ROLE_COURAGE], TERM), .doc = "How much nerve they have."},
    {FIELD("forgiveness", RoleTerms, of[ROLE_FORGIVENESS], TERM),
     .doc = "How readily they forgive."},
    {FIELD("talkative", RoleTerms, of[ROLE_TALKATIVE], TERM), .doc = "How much they like to talk."},
};
static const Type role_terms_type = {TYPE(RoleTerms, role_terms_fields)};

static bool check_falling(Reader *reader, const double *steps, size_t count, const Path *at)
{
    for (size_t i = 1; i < count; i++)
        if (steps[i] > steps[i - 1])
            return refuse(reader->errors, at,
                          "is out of order: it must run from highest to lowest");
    return true;
}

static bool check_settings(Reader *reader, void *value, const Path *at)
{
    const ExchangeSettings *settings = value;
    bool sound =
        check_falling(reader, settings->scale, COUNT_OF(settings->scale), PATH_KEY(at, "scale"));
    sound &=
        check_falling(reader, settings->bonds, COUNT_OF(settings->bonds), PATH_KEY(at, "bonds"));
    return sound;
}

#define SETTING(name, member, ...) FIELD(name, ExchangeSettings, member, __VA_ARGS__)

static const Field settings_fields[] = {
    {SETTING("warmth", warmth, KIND_REAL), .initial = "1", .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the regard and attraction that good exchanges give."},
    {SETTING("quarrels", quarrels, KIND_REAL), .initial = "1", .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the regard that bad exchanges take, and the appeal of hostile kinds."},
    {SETTING("escalation", escalation, KIND_REAL), .initial = "1", .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the chance that a sour turn is answered harder."},
    {SETTING("grudges", grudges, KIND_REAL), .initial = "1", .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the grudges that bad exchanges and harm leave."},
    {SETTING("forgiveness", forgiveness, KIND_REAL), .initial = "1", .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales how fast grudges and feuds fade, and how much mending takes off."},
    {SETTING("talk", talk, KIND_REAL), .initial = "1", .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales how often people strike up and join exchanges, and how long they talk."},

    {SETTING("strike", strike, KIND_REAL), .initial = "0.3", ZERO_TO_ONE,
     .doc = "The chance that a meeting becomes an exchange."},
    {SETTING("again", again, KIND_REAL), .initial = "0", NOT_NEGATIVE,
     .doc = "Minutes after an exchange until two who stay together may strike up another. 0 is "
            "never."},
    {SETTING("needPull", need_pull, KIND_REAL), .initial = "2", NOT_NEGATIVE,
     .doc = "How much a pressing need adds to the appeal of a kind that relieves it."},
    {SETTING("quiet", quiet, ID_LIST), .initial = "[\"sleep\"]",
     .doc = "Tags of actions that bar someone from starting, joining or going on, as sleep always "
            "does."},
    {SETTING("approachPlayers", approach_players, KIND_BOOL), .initial = "false",
     .doc = "Whether others strike up exchanges with a `player`."},
    {SETTING("holdPlayers", hold_players, KIND_BOOL), .initial = "false",
     .doc = "Whether every `player` is held in any exchange, so that it waits for their moves."},
    {SETTING("holdMinutes", hold_minutes, KIND_REAL), .initial = "120", POSITIVE,
     .doc = "How long an exchange waits for a held member before the other leaves."},
    {SETTING("holdTurns", hold_turns, KIND_REAL), .initial = "16", POSITIVE,
     .doc = "Times 0.5 + their patience: how many of a held member's turns someone stays for."},
    {SETTING("moveChance", move_chance, KIND_REAL), .initial = "0.05", ZERO_TO_ONE,
     .doc = "The chance that someone who is to raise a topic considers a question, or one of the "
            "world's moves, instead."},
    {SETTING("agreeFit", agree_fit, KIND_REAL), .initial = "0.5",
     .doc = "What agreeing adds to a turn's score."},
    {SETTING("disagreeFit", disagree_fit, KIND_REAL), .initial = "-0.75",
     .doc = "What disagreeing adds to it."},
    {SETTING("deflectFit", deflect_fit, KIND_REAL), .initial = "-0.25",
     .doc = "What deflecting adds to it."},
    {SETTING("answerAt", answer_at, THRESHOLD), .initial = "\"awkward\"",
     .doc = "A question that lands worse than this is not answered."},
    {SETTING("admitAt", admit_at, KIND_REAL), .initial = "1",
     .doc = "The guilty own up if their honesty plus the strength of the accuser's belief reaches "
            "this."},
    {SETTING("coverRegard", cover_regard, KIND_REAL), .initial = "0.2",
     .doc = "Someone who is asked tells no tales of a person whom they regard this well, and a "
            "liar covers for them."},
    {SETTING("opinionAt", opinion_at, KIND_REAL), .initial = "0.2", NOT_NEGATIVE,
     .doc = "The regard, for or against, from which someone who is asked after a person gives an "
            "opinion."},
    {SETTING("lieRegard", lie_regard, KIND_REAL), .initial = "-0.3", .min = -1, .max = 1,
     .doc = "What finding out a lie does to regard for the liar."},
    {SETTING("lieGrudge", lie_grudge, KIND_REAL), .initial = "0.3", ZERO_TO_ONE,
     .doc = "The grudge that it leaves."},
    {SETTING("lieDays", lie_days, KIND_REAL), .initial = "14", NOT_NEGATIVE,
     .doc = "How long a lie can be found out."},
    {SETTING("confront", confront, KIND_REAL), .initial = "0.5", NOT_NEGATIVE,
     .doc = "Times 0.5 + courage: the chance of going to accuse a liar, or a player whose crime "
            "has been seen or heard of."},
    {SETTING("bringNews", bring_news, KIND_REAL), .initial = "0.5", ZERO_TO_ONE,
     .doc = "The chance of taking fresh news to a player."},
    {SETTING("newsRegard", news_regard, KIND_REAL), .initial = "0.3", .min = -1, .max = 1,
     .doc = "The regard for them that this needs."},
    {SETTING("seekGap", seek_gap, KIND_REAL), .initial = "360", NOT_NEGATIVE,
     .doc = "The least minutes between two people setting out to accuse the same person, or to "
            "bring them news."},
    {SETTING("traits", traits, KIND_STRUCT, .type = &role_terms_type),
     .initial =
         "{\"temper\": \"trait.temper\", \"warmth\": \"trait.warmth\", \"humor\": \"trait.humor\", "
         "\"patience\": \"trait.patience\", \"courage\": \"trait.courage\", \"forgiveness\": "
         "\"trait.forgiveness\", \"talkative\": \"trait.talkative\"}",
     .doc = "The term that each role of a person's nature is read from. Null reads as "
            "`traitDefault`."},

    {SETTING("scale", scale, KIND_ARRAY, .item = ITEM(double, KIND_REAL)),
     .initial = "[2, 0.75, -0.75, -1.75, -3]",
     .doc = "The least score that is warm, good, fine, awkward and sour. Lower is a row."},
    {SETTING("spread", spread, KIND_REAL), .initial = "1.5", NOT_NEGATIVE,
     .doc = "The most that luck adds to a turn's score, or takes from it."},
    {SETTING("sway", sway, KIND_REAL), .initial = "0.4", ZERO_TO_ONE,
     .doc = "How far each turn moves a running score toward its own."},
    {SETTING("regardWeight", regard_weight, KIND_REAL), .initial = "2",
     .doc = "Score for each point of the listener's regard for the speaker."},
    {SETTING("compatWeight", compat_weight, KIND_REAL), .initial = "1",
     .doc = "Score for each point of how well the two suit each other."},
    {SETTING("attractWeight", attract_weight, KIND_REAL), .initial = "3",
     .doc = "Score for each point of the listener's attraction, in a romantic kind."},
    {SETTING("moodWeight", mood_weight, KIND_REAL), .initial = "1",
     .doc = "Score that the listener's best mood adds, and their worst takes."},
    {SETTING("stressWeight", stress_weight, KIND_REAL), .initial = "1",
     .doc = "Score that the listener's full stress takes."},
    {SETTING("needWeight", need_weight, KIND_REAL), .initial = "2",
     .doc = "Score for the relief that the kind offers, times its urgency to the listener."},
    {SETTING("grudgeWeight", grudge_weight, KIND_REAL), .initial = "3",
     .doc = "Score that the listener's full grudge or feud takes."},
    {SETTING("rowWeight", row_weight, KIND_REAL), .initial = "2",
     .doc = "Score that a row just had takes."},
    {SETTING("rowMinutes", row_minutes, KIND_REAL), .initial = "1440", NOT_NEGATIVE,
     .doc = "Minutes in which a row's weight falls to 37%."},
    {SETTING("repeatWeight", repeat_weight, KIND_REAL), .initial = "0.5",
     .doc = "Score that a quick, friendly kind loses for each exchange that has lately gone well "
            "between the two, up to three."},
    {SETTING("repeatMinutes", repeat_minutes, KIND_REAL), .initial = "360", NOT_NEGATIVE,
     .doc = "Minutes in which such an exchange comes to count for 37%. Each that counts halves "
            "what the next one gains. At 0 none counts."},
    {SETTING("roomWeight", room_weight, KIND_REAL), .initial = "0.5",
     .doc = "Score that the best mood of a room adds, and the worst takes."},
    {SETTING("roomGlance", room_glance, KIND_INT), .initial = "4", .min = 1, .max = PEOPLE_LIMIT,
     .doc = "The most people whose moods an exchange reads for its room's."},
    {SETTING("topicWeight", topic_weight, KIND_REAL), .initial = "1",
     .doc = "Score for each point of the topic's fit for the listener."},
    {SETTING("mannerWeight", manner_weight, KIND_REAL), .initial = "1",
     .doc = "Score for each point of how the speaker's manner lands."},

    {SETTING("regard", regard, BY_OUTCOME),
     .initial = "{\"warm\": 0.04, \"good\": 0.02, \"fine\": 0.005, \"awkward\": -0.01, \"sour\": "
                "-0.03, \"row\": -0.08}",
     .doc = "The regard that each outcome leaves."},
    {SETTING("attraction", attraction, BY_OUTCOME),
     .initial = "{\"warm\": 0.05, \"good\": 0.025, \"fine\": 0, \"awkward\": -0.01, \"sour\": "
                "-0.03, \"row\": -0.06}",
     .doc = "The attraction that each outcome of a romantic kind leaves."},
    {SETTING("grudge", grudge, BY_OUTCOME),
     .initial =
         "{\"warm\": 0, \"good\": 0, \"fine\": 0, \"awkward\": 0, \"sour\": 0.1, \"row\": 0.25}",
     .doc = "The grudge that each outcome leaves."},
    {SETTING("mends", mends, BY_OUTCOME),
     .initial =
         "{\"warm\": 1.5, \"good\": 1, \"fine\": 0.5, \"awkward\": 0, \"sour\": 0, \"row\": 0}",
     .doc = "What a kind's `mends` is multiplied by, for each outcome."},
    {SETTING("feel", feel, KIND_STRUCT, .type = &feel_by_ending_type),
     .initial = "{\"warm\": \"good_talk\", \"sour\": \"had_words\", \"row\": \"had_words\", "
                "\"long\": \"long_chat\", \"left\": \"snubbed\"}",
     .doc = "The feeling that each ending leaves, unless the kind names its own."},
    {SETTING("memory", memory, KIND_STRUCT, .type = &memory_by_ending_type),
     .initial = "{\"row\": 5}",
     .doc = "The importance of the memory that each ending leaves. Under 1 leaves none."},
    {SETTING("groupShare", group_share, KIND_REAL), .initial = "0.5", NOT_NEGATIVE,
     .doc = "The share of the regard that each pair takes in a group."},
    {SETTING("longTurns", long_turns, KIND_INT), .initial = "6", .min = 1, .max = TURN_LIMIT,
     .doc = "From so many turns, an exchange that went well also counts as `long`."},
    {SETTING("leftRegard", left_regard, KIND_REAL), .initial = "-0.03", .min = -1, .max = 1,
     .doc = "Added to someone's regard for the one they walk off from."},
    {SETTING("teachOver", teach_over, KIND_REAL), .initial = "0.2", NOT_NEGATIVE,
     .doc = "The least lead in a skill that a teacher needs."},

    {SETTING("bonds", bonds, KIND_ARRAY, .item = ITEM(double, KIND_REAL)),
     .initial = "[0.6, 0.3, 0.05, -0.15]",
     .doc =
         "The least regard for the bonds close, friend, acquaintance and stranger. Lower is sour."},
    {SETTING("rivalAt", rival_at, KIND_REAL), .initial = "0.3", ZERO_TO_ONE,
     .doc = "Two people with this much against each other, both ways, are rivals."},
    {SETTING("turns", turns, KIND_STRUCT, .type = &by_bond_type),
     .initial = "{\"partner\": 8, \"kin\": 6, \"close\": 8, \"friend\": 5, \"acquaintance\": 3, "
                "\"stranger\": 2, \"rival\": 4, \"sour\": 2}",
     .doc = "The turns of a conversation, by how its starter stands with the other."},
    {SETTING("talkativeTurns", talkative_turns, KIND_REAL), .initial = "2", .min = 0,
     .max = TURN_LIMIT,
     .doc = "Turns added for each point that the two together are more talkative than most."},
    {SETTING("lowMood", low_mood, KIND_REAL), .initial = "0.35", ZERO_TO_ONE,
     .doc = "A mood under this shortens a conversation."},
    {SETTING("lowMoodTurns", low_mood_turns, KIND_REAL), .initial = "2", .min = 0,
     .max = TURN_LIMIT, .doc = "The turns that a low mood takes off."},
    {SETTING("turnsJitter", turns_jitter, KIND_REAL), .initial = "1", .min = 0, .max = TURN_LIMIT,
     .doc = "The most turns that luck adds or takes."},
    {SETTING("minTurns", min_turns, KIND_INT), .initial = "2", .min = 1, .max = TURN_LIMIT,
     .doc = "The fewest turns of a conversation, before `talk`."},
    {SETTING("maxTurns", max_turns, KIND_INT), .initial = "12", .min = 1, .max = TURN_LIMIT,
     .doc = "The most turns of a pair's conversation, before `talk`."},
    {SETTING("quickTurns", quick_turns, KIND_INT), .initial = "2", .min = 1, .max = TURN_LIMIT,
     .doc = "The turns of a kind that has neither topics nor `turns`."},
    {SETTING("groupTurns", group_turns, KIND_REAL), .initial = "3", .min = 0, .max = TURN_LIMIT,
     .doc = "Turns added for each member past two."},
    {SETTING("turnGap", turn_gap, KIND_RANGE), .initial = "[2, 4]", NOT_NEGATIVE,
     .doc = "Minutes between turns."},

    {SETTING("topicPull", topic_pull, KIND_REAL), .initial = "0.5", NOT_NEGATIVE,
     .doc = "How much a topic's fit for the speaker adds to its weight."},
    {SETTING("topicFitMax", topic_fit_max, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "A topic that fits the speaker better than this is drawn no more often."},
    {SETTING("topicCooldown", topic_cooldown, KIND_REAL), .initial = "1440", NOT_NEGATIVE,
     .doc = "Minutes in which a topic regains 63% of its weight for a pair. 0 is at once."},
    {SETTING("topicMemory", topic_memory, KIND_INT), .initial = "8", .min = 0,
     .max = TOPIC_MEMORY_LIMIT, .doc = "How many topics a pair remembers."},
    {SETTING("tellAt", tell_at, THRESHOLD), .initial = "\"fine\"",
     .doc = "News is passed on when its telling lands at least this well."},
    {SETTING("trust", trust, KIND_REAL), .initial = "0.7", ZERO_TO_ONE,
     .doc = "Has no effect: news is always told through `gossip`, whose `trustBase` and "
            "`trustRegard` apply."},
    {SETTING("shareWindow", share_window, KIND_REAL), .initial = "60", NOT_NEGATIVE,
     .doc = "Two memories of one kind are shared if made within so many minutes."},
    {SETTING("recentMinutes", recent_minutes, KIND_REAL), .initial = "1440", NOT_NEGATIVE,
     .doc = "How far back the topic source `events` looks."},
    {SETTING("likeAbove", like_above, KIND_REAL), .initial = "1.1", NOT_NEGATIVE,
     .doc = "An instinct or habit over this is something a person loves doing."},
    {SETTING("shareFit", share_fit, KIND_REAL), .initial = "0.5",
     .doc = "Added to the fit of a `doing` topic when the listener is doing the same."},

    {SETTING("mannerJitter", manner_jitter, KIND_REAL), .initial = "0.1", NOT_NEGATIVE,
     .doc = "The most that a person's own lasting bent adds to a manner's fit."},
    {SETTING("groupMax", group_max, KIND_INT), .initial = "5", .min = 2, .max = MEMBER_LIMIT,
     .doc = "The most people that a group gathers or seats."},
    {SETTING("joinChance", join_chance, KIND_REAL), .initial = "0.5", ZERO_TO_ONE,
     .doc = "The chance that someone nearby joins a group."},
    {SETTING("joinRegard", join_regard, KIND_REAL), .initial = "0", .min = -1, .max = 1,
     .doc = "The least regard for one of a group that someone needs to join it."},

    {SETTING("escalateAt", escalate_at, THRESHOLD), .initial = "\"sour\"",
     .doc = "A turn that lands this badly, or worse, gets a reaction."},
    {SETTING("escalateBase", escalate_base, KIND_REAL), .initial = "0.25",
     .doc = "The chance of answering harder, before anything else."},
    {SETTING("escalateTemper", escalate_temper, KIND_REAL), .initial = "0.5",
     .doc = "What the hottest temper adds to that chance, and the coolest takes."},
    {SETTING("escalateStress", escalate_stress, KIND_REAL), .initial = "0.5",
     .doc = "What full stress adds to it."},
    {SETTING("escalateGrudge", escalate_grudge, KIND_REAL), .initial = "0.6",
     .doc = "What a full grudge adds to it."},
    {SETTING("escalateRegard", escalate_regard, KIND_REAL), .initial = "0.5",
     .doc = "What full regard takes from it."},
    {SETTING("calmBase", calm_base, KIND_REAL), .initial = "0.1",
     .doc = "The chance that the speaker calms things, before anything else."},
    {SETTING("calmPatience", calm_patience, KIND_REAL), .initial = "0.6",
     .doc = "What the speaker's full patience adds to that chance."},
    {SETTING("calmRegard", calm_regard, KIND_REAL), .initial = "0.3",
     .doc = "What their full regard for the one hurt adds to it."},
    {SETTING("stepInFrom", step_in_from, KIND_REAL), .initial = "0.2",
     .doc = "The least regard for one of the two that an onlooker needs to step in."},
    {SETTING("stepInBase", step_in_base, KIND_REAL), .initial = "0.05",
     .doc = "The chance that they step in, before anything else."},
    {SETTING("stepInRegard", step_in_regard, KIND_REAL), .initial = "0.5",
     .doc = "What their full regard adds to that chance."},
    {SETTING("stepInCourage", step_in_courage, KIND_REAL), .initial = "0.3",
     .doc = "What the greatest courage adds to it, and the least takes."},
    {SETTING("mediateRegard", mediate_regard, KIND_REAL), .initial = "0.03", .min = -1, .max = 1,
     .doc = "The regard that both gain for whoever steps in."},
    {SETTING("mediateMends", mediate_mends, KIND_REAL), .initial = "0.1", ZERO_TO_ONE,
     .doc = "How much stepping in takes off each one's grudge, before forgiveness."},
    {SETTING("leaveBase", leave_base, KIND_REAL), .initial = "0.3",
     .doc = "The chance of walking off, before anything else."},
    {SETTING("leaveTemper", leave_temper, KIND_REAL), .initial = "0.35",
     .doc = "What the hottest temper adds to that chance."},
    {SETTING("leaveRegard", leave_regard, KIND_REAL), .initial = "0.3",
     .doc = "What full regard takes from it."},
    {SETTING("leaveSour", leave_sour, KIND_REAL), .initial = "0.2",
     .doc = "What each earlier sour turn adds to it."},

    {SETTING("grudgeTemper", grudge_temper, KIND_REAL), .initial = "0.5",
     .doc = "The share that the hottest temper adds to a new grudge, and the coolest takes."},
    {SETTING("grudgeForgive", grudge_forgive, KIND_REAL), .initial = "0.5",
     .doc = "The share that the most forgiving nature takes from it, and the least adds."},
    {SETTING("fade", fade, KIND_REAL), .initial = "0.04", NOT_NEGATIVE,
     .doc = "How much a grudge fades in a day, before forgiveness."},
    {SETTING("forgiveBase", forgive_base, KIND_REAL), .initial = "0.5", NOT_NEGATIVE,
     .doc = "The pace of forgiving for the least forgiving nature."},
    {SETTING("forgiveTrait", forgive_trait, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "What the most forgiving nature adds to that pace."},
    {SETTING("grudgeFloor", grudge_floor, KIND_REAL), .initial = "0.02", ZERO_TO_ONE,
     .doc = "A grudge or feud under this is let go at midnight."},
    {SETTING("feudAt", feud_at, KIND_REAL), .initial = "0.5", NOT_NEGATIVE,
     .doc = "Two people with grudges this strong against each other are in a feud."},
    {SETTING("feudFade", feud_fade, KIND_REAL), .initial = "0.01", NOT_NEGATIVE,
     .doc = "How much a feud fades in a day."},
    {SETTING("feudSpread", feud_spread, KIND_REAL), .initial = "0", ZERO_TO_ONE,
     .doc = "How much a fight adds to a feud between the fighters' households."},
    {SETTING("feudMends", feud_mends, KIND_REAL), .initial = "0.5", NOT_NEGATIVE,
     .doc = "The share of a mending that reaches a feud between the two people's groups."},

    {SETTING("avoidFrom", avoid_from, KIND_REAL), .initial = "0.05", NOT_NEGATIVE,
     .doc = "The least grudge or feud that sways what someone chooses to do."},
    {SETTING("avoidPlace", avoid_place, KIND_REAL), .initial = "0.6", ZERO_TO_ONE,
     .doc = "The share of its weight that an option loses where a worst enemy is."},
    {SETTING("avoidTarget", avoid_target, KIND_REAL), .initial = "0.8", ZERO_TO_ONE,
     .doc = "The share of its weight that a social action aimed at them loses."},
    {SETTING("avoidFloor", avoid_floor, KIND_REAL), .initial = "0.1", ZERO_TO_ONE,
     .doc = "The least that avoiding multiplies a weight by."},
    {SETTING("hostilePull", hostile_pull, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "The share of its weight that a hostile action aimed at them gains."},

    {SETTING("reconcileLabel", reconcile_label, KIND_TEXT), .initial = "\"made it up\"",
     .doc = "The label of the sentiment that making up leaves. Null leaves none."},
    {SETTING("reconcileSentiment", reconcile_sentiment, KIND_REAL), .initial = "0.05", .min = -1,
     .max = 1, .doc = "What that sentiment is worth."},
    {SETTING("reconcileFeeling", reconcile_feeling, FEELING), .initial = "\"made_up\"",
     .doc = "The feeling of making up."},
    {SETTING("reconcileMemory", reconcile_memory, KIND_REAL), .initial = "5", .min = 0, .max = 10,
     .doc = "The importance of the memory `made_up`. Under 1 leaves none."},

    {SETTING("seenAt", seen_at, THRESHOLD), .initial = "\"sour\"",
     .doc = "People about see an exchange that ends this badly, or worse."},
    {SETTING("witnessStrength", witness_strength, KIND_REAL), .initial = "0.8", ZERO_TO_ONE,
     .doc = "How firmly a witness believes what they saw."},
    {SETTING("witnessMemory", witness_memory, KIND_REAL), .initial = "3", .min = 0, .max = 10,
     .doc = "The importance of a witness's memory. Under 1 leaves none."},
    {SETTING("witnessRegard", witness_regard, KIND_REAL), .initial = "0.5",
     .doc = "The share of an outcome's regard by which a witness's moves, for whoever began the "
            "trouble."},
    {SETTING("witnessFeeling", witness_feeling, FEELING), .initial = "\"saw_row\"",
     .doc = "What a witness feels."},

    {SETTING("recent", recent, KIND_INT), .initial = "50", .min = 0, .max = RECENT_LIMIT,
     .doc = "How many finished exchanges are kept."},
    {SETTING("pairDays", pair_days, KIND_REAL), .initial = "30", NOT_NEGATIVE,
     .doc = "Days after their last exchange until a pair's history is let go."},
};

const Type exchange_settings_type = {TYPE(ExchangeSettings, settings_fields),
                                     .check = check_settings};
