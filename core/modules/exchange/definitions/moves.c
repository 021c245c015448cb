#include "core/modules/exchange/definitions/moves.h"

const char *const verb_words[] = {"",      "agree",  "disagree",  "deflect", "deny",
                                  "admit", "ask",    "ask_after", "accuse",  "tell",
                                  "blame", "topic",  "kind",      "give",    "own",
                                  "leave", "praise", "scorn",     "unsure",  NULL};

static const Field move_fields[] = {
    {FIELD("id", MoveRule, def.id, KIND_ID), .flags = REQUIRED,
     .doc = "Its id. Its lines have the topic `move.<id>`."},
    {FIELD("label", MoveRule, label, KIND_TEXT), .doc = "Its words, if no line fits."},
    {FIELD("if", MoveRule, when, CONDS),
     .doc = "When it is offered; the listener is the target. A player sees whether this holds."},
    {FIELD("needs", MoveRule, needs, CONDS),
     .doc = "While this fails, it is offered as `blocked`."},
    {FIELD("lacking", MoveRule, lacking, KIND_TEXT),
     .doc = "What `blocked` says then. Without this, the condition that fails."},
    {FIELD("lands", MoveRule, lands, RULES),
     .doc = "Added to the score, read from the listener's side."},
    {FIELD("weight", MoveRule, weight, WEIGHT), .initial = "0",
     .doc = "How likely someone who is not held is to make it: see the setting `moveChance`."},
    {FIELD("then", MoveRule, then, EFFECTS),
     .doc = "Effects for the speaker, with the listener as target, if it lands fine or better. "
            "`data.worth` halves with each of the pair's repeats."},
    {FIELD("else", MoveRule, otherwise, EFFECTS), .doc = "The same, if it lands worse."},
    {FIELD("data", MoveRule, data, KIND_JSON), .doc = "Anything."},
};
static const Type move_type = {TYPE(MoveRule, move_fields)};
const Table move_table = {"moves", "move",
                          "More things to say in a conversation, each once in an exchange.",
                          &move_type, .reach = REACH_CONTENT};
