/* The tables of kinds, topics and manners. */
#include "core/modules/exchange/definitions/kinds.h"
#include "core/modules/exchange/definitions/starter.h"
#include <string.h>

const char *const step_words[] = {"",    "open", "reply",   "more",  "back",
                                  "bye", "calm", "step_in", "leave", NULL};

static const Field trait_weight_fields[] = {
    {FIELD("role", TraitWeight, role, KIND_ENUM), .words = role_words,
     .doc = "A role of a person's nature."},
    {FIELD("by", TraitWeight, by, KIND_REAL),
     .doc = "What its highest adds, and its lowest takes."},
};
static const Type trait_weight_type = {TYPE(TraitWeight, trait_weight_fields)};
#define LEANINGS KIND_MAP, .type = &trait_weight_type

static const Field relief_fields[] = {
    {FIELD("need", NeedRelief, need, NEED), .doc = "A need."},
    {FIELD("amount", NeedRelief, amount, KIND_REAL), .min = -1, .max = 1,
     .doc = "How much a whole exchange relieves it."},
};
static const Type relief_type = {TYPE(NeedRelief, relief_fields)};

static const Field length_range = {
    .size = sizeof(Range), .kind = KIND_RANGE, .min = 1, .max = TURN_LIMIT};
static const Field length_expr = {.size = sizeof(const Expr *), .kind = EXPR};

static bool read_turn_count(Reader *reader, const Field *field, json_t *json, void *value,
                            const Path *at)
{
    (void)field;
    TurnCount *length = value;
    if (!json_is_string(json))
        return read_field(reader, &length_range, json, &length->range, at);
    if (json_string_value(json)[0] != '=')
        return refuse(reader->errors, at,
                      "must be a number, [min, max], or an expression that starts with \"=\"");
    return read_field(reader, &length_expr, json, &length->expr, at);
}

static void write_turn_count(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const TurnCount *length = value;
    if (length->expr)
        put_field(out, &length_expr, &length->expr);
    else
        put_field(out, &length_range, &length->range);
}

static void own_length(void *value)
{
    const Expr *shared = ((TurnCount *)value)->expr;
    field_copy(&length_expr, &((TurnCount *)value)->expr, &shared);
}

static void mark_length(const Marker *marker, const void *value)
{
    field_mark(marker, &length_expr, &((const TurnCount *)value)->expr);
}

static void free_length(void *value)
{
    field_free(&length_expr, &((TurnCount *)value)->expr);
}

static const Codec turn_count_codec = {
    "number, range or expression",
    "{\"type\": [\"number\", \"array\", \"string\"], \"minimum\": 1, \"pattern\": \"^=\", "
    "\"items\": {\"type\": \"number\", \"minimum\": 1}, \"minItems\": 2, \"maxItems\": 2}",
    read_turn_count,
    write_turn_count,
    .own = own_length,
    .free = free_length,
    .mark = mark_length};

static const Field sentiment_rule_fields[] = {
    {FIELD("label", SentimentRule, label, KIND_TEXT), .flags = REQUIRED,
     .doc = "Its words. It replaces one with the same."},
    {FIELD("by", SentimentRule, by, KIND_REAL), .flags = REQUIRED, .min = -1, .max = 1,
     .doc = "What it adds to regard."},
    {FIELD("minutes", SentimentRule, minutes, KIND_REAL), NOT_NEGATIVE,
     .doc = "How long it lasts. Without this, for good."},
    {FIELD("both", SentimentRule, both, KIND_BOOL),
     .doc = "The starter holds it too, about the other."},
};
static const Type sentiment_rule_type = {
    TYPE_NAMED("Keepsake", SentimentRule, sentiment_rule_fields), .sparse = true};

static const Field aftermath_fields[] = {
    {FIELD("feel", Aftermath, feel, FEEL),
     .doc = "The feeling that it leaves, in place of the setting `feel`."},
    {FIELD("sentiment", Aftermath, sentiment, KIND_STRUCT), .type = &sentiment_rule_type,
     GIVEN(Aftermath, has_sentiment), .doc = "A sentiment that the other keeps about the starter."},
    {FIELD("memory", Aftermath, memory, KIND_REAL), GIVEN(Aftermath, has_memory), .min = 0,
     .max = 10,
     .doc = "The importance of the memory that it leaves, in place of the setting `memory`."},
    {FIELD("then", Aftermath, then, EFFECTS),
     .doc = "Effects for each, the other as target. `data` has exchange, kind, first, who, turns, "
            "outcome, left and worth."},
};
static const Type aftermath_type = {TYPE_NAMED("Legacy", Aftermath, aftermath_fields),
                                    .sparse = true};
#define LEGACY(name, ending)                                                                       \
    FIELD(name, AftermathByEnding, of[ending], KIND_STRUCT), .type = &aftermath_type

static const Field by_ending_fields[] = {
    {LEGACY("warm", OUTCOME_WARM), .doc = "For each whose outcome is warm."},
    {LEGACY("good", OUTCOME_GOOD), .doc = "For each whose outcome is good."},
    {LEGACY("fine", OUTCOME_FINE), .doc = "For each whose outcome is fine."},
    {LEGACY("awkward", OUTCOME_AWKWARD), .doc = "For each whose outcome is awkward."},
    {LEGACY("sour", OUTCOME_SOUR), .doc = "For each whose outcome is sour."},
    {LEGACY("row", OUTCOME_ROW), .doc = "For each whose outcome is a row."},
    {LEGACY("long", ENDING_LONG), .doc = "For each who had `longTurns` or more that went well."},
    {LEGACY("left", ENDING_LEFT), .doc = "For whoever walks off."},
    {LEGACY("end", ENDING_ANY), .doc = "For each, at any outcome."},
};
static const Type aftermath_by_ending_type = {
    TYPE_NAMED("Legacies", AftermathByEnding, by_ending_fields), .sparse = true};

/* A list of ids of `table`, "tag:<tag>" and, with `star`, "*". */
static bool check_picks(Reader *reader, const Syms *picks, const Table *table, bool star,
                        const Path *at)
{
    bool sound = true;
    for (uint32_t i = 0; i < picks->count; i++) {
        const char *pick = picks->at[i]->text;
        if (strncmp(pick, "tag:", 4) != 0 && !(star && strcmp(pick, "*") == 0))
            sound &= resolve_def(reader, table, picks->at[i], PATH_INDEX(at, i)) != NULL;
    }
    return sound;
}

static bool check_kind(Reader *reader, void *value, const Path *at)
{
    const Kind *kind = value;
    return check_picks(reader, &kind->topics, &topic_table, true, PATH_KEY(at, "topics"));
}

#define TEXTS KIND_LIST, .item = ITEM(Sym, KIND_TEXT)

static const char *const opening_words[] = {"", "accusation", "confession", "news", NULL};

static const Field kind_fields[] = {
    {FIELD("id", Kind, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("label", Kind, label, KIND_TEXT),
     .doc = "Words for it, as they follow \"had\": \"an argument\"."},
    {FIELD("tell", Kind, tell, TEXTS), .flags = ONE_OR_MANY,
     .doc = "Its words in a story, after the starter's name: \"argued with {with}\". A list is "
            "variants."},
    {FIELD("tags", Kind, tags, ID_LIST),
     .doc = "Labels. `hostile`, `romantic` and `gift` have meaning."},
    {FIELD("who", Kind, who, CONDS), .doc = "Who may strike it up; the other is the target."},
    {FIELD("to", Kind, to, CONDS), .doc = "With whom, read from the starter's side."},
    {FIELD("if", Kind, when, CONDS), .doc = "When and where it may be struck up."},
    {FIELD("weight", Kind, weight, WEIGHT), .initial = "1",
     .doc = "How appealing it is to strike up. At 0 only an action, an escalation, an effect or an "
            "input begins it."},
    {FIELD("relieves", Kind, relieves, KIND_MAP), .type = &relief_type,
     .doc = "Needs that it relieves for each, by the share of its turns that they had."},
    {FIELD("topics", Kind, topics, TEXTS), .flags = ONE_OR_MANY,
     .doc = "Topics that fit: ids, `tag:<tag>` or `*`. With any, it is a conversation."},
    {FIELD("turns", Kind, turns, KIND_CUSTOM), .codec = &turn_count_codec, GIVEN(Kind, has_turns),
     .doc = "How many turns it takes, in place of the usual reckoning."},
    {FIELD("gap", Kind, gap, KIND_RANGE), GIVEN(Kind, has_gap), NOT_NEGATIVE,
     .doc = "Minutes between its turns, in place of `turnGap`."},
    {FIELD("group", Kind, group, KIND_BOOL), .doc = "Others at the place can join in."},
    {FIELD("stays", Kind, stays, KIND_BOOL),
     .doc = "It goes on without whoever leaves, while two are left."},
    {FIELD("base", Kind, base, KIND_REAL), .doc = "How it lands, before anything else."},
    {FIELD("lands", Kind, lands, RULES), .doc = "Added to the score, read from the listener's "
                                                "side. `data` has kind, step, topic and subject."},
    {FIELD("approach", Kind, approach, APPROACH),
     .doc = "An approach whose worth is added to the score."},
    {FIELD("knack", Kind, knack, RULES),
     .doc = "Added to the score, read from the speaker's side."},
    {FIELD("traits", Kind, traits, LEANINGS), .doc = "How the listener's nature moves the score."},
    {FIELD("skill", Kind, skill, LEANINGS), .doc = "How the speaker's nature moves the score."},
    {FIELD("escalates", Kind, escalates, EXCHANGE_KIND),
     .doc = "What it turns into when a sour turn is answered harder."},
    {FIELD("escalation", Kind, escalation, WEIGHT), .initial = "1",
     .doc = "Multiplies the chance of that, read from the side of whoever would escalate."},
    {FIELD("regard", Kind, regard, KIND_REAL), .initial = "1",
     .doc = "Multiplies the regard that it leaves."},
    {FIELD("attraction", Kind, attraction, KIND_REAL), .initial = "1",
     .doc = "Multiplies the attraction that it leaves, if it is romantic."},
    {FIELD("grudge", Kind, grudge, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "Multiplies the grudge that it leaves."},
    {FIELD("mends", Kind, mends, KIND_REAL), NOT_NEGATIVE,
     .doc = "How much a good outcome takes off the other's grudge against the starter."},
    {FIELD("mutual", Kind, mutual, KIND_BOOL), .doc = "It mends the starter's grudge too."},
    {FIELD("deed", Kind, deed, DEED),
     .doc = "A deed that the starter does for the other, when it goes well."},
    {FIELD("gives", Kind, gives, KIND_ID),
     .doc = "An item that the starter gives the other, when it goes well."},
    {FIELD("owes", Kind, owes, KIND_INT), .min = -1000, .max = 1000,
     .doc = "Favors that the starter owes the other, when it goes well."},
    {FIELD("teaches", Kind, teaches, KIND_REAL), NOT_NEGATIVE,
     .doc = "Hours of practice that the other gets at the skill in which the starter leads most, "
            "when it goes well."},
    {FIELD("crime", Kind, crime, CRIME),
     .doc = "The crime that it is. Whoever is there witnesses it as it breaks out."},
    {FIELD("opens", Kind, opens, KIND_ENUM), .words = opening_words,
     .doc = "What its first turn puts to the other: a crime that the starter believes them guilty "
            "of, one of the starter's own, or the starter's best gossip."},
    {FIELD("seen", Kind, seen, KIND_BOOL), .initial = "true",
     .doc = "Whether people about see it go wrong."},
    {FIELD("on", Kind, on, KIND_STRUCT), .type = &aftermath_by_ending_type,
     .doc = "What each ending leaves."},
    {FIELD("line", Kind, line, KIND_TEXT),
     .doc = "The start of its line topics, `<line>.<step>`. Its id, if not given."},
    {FIELD("data", Kind, data, KIND_JSON), .doc = "Anything."},
};
const Type kind_type = {TYPE(Kind, kind_fields), .check = check_kind};
const Table kind_table = {"kinds", "kind", "What can pass between people: a chat, a joke, a fight.",
                          &kind_type, .reach = REACH_CONTENT};

static bool check_topic(Reader *reader, void *value, const Path *at)
{
    const Topic *topic = value;
    return check_picks(reader, &topic->kinds, &kind_table, false, PATH_KEY(at, "kinds"));
}

static const char *const source_words[] = {"",      "beliefs", "memories", "events", "likes",
                                           "doing", "place",   "grudge",   "common", NULL};

static const Field topic_fields[] = {
    {FIELD("id", Topic, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("label", Topic, label, KIND_TEXT), .doc = "Words for it, as they follow \"about\"."},
    {FIELD("tags", Topic, tags, ID_LIST),
     .doc = "Labels. One tagged `romantic` is raised only among those who may be couples."},
    {FIELD("from", Topic, from, KIND_ENUM), .words = source_words,
     .doc = "Where its subject comes from. It cannot be raised while that gives none."},
    {FIELD("if", Topic, when, CONDS), .doc = "When the speaker may raise it; the listener is the "
                                             "target. `data.subject` is its subject."},
    {FIELD("kinds", Topic, kinds, TEXTS), .flags = ONE_OR_MANY,
     .doc = "The kinds that it fits: ids or `tag:<tag>`. Without this, those whose topics include "
            "`*`."},
    {FIELD("weight", Topic, weight, WEIGHT), .initial = "1",
     .doc = "How likely it is to be raised."},
    {FIELD("fit", Topic, fit, RULES),
     .doc = "How much it is to a person's taste, read for each of them."},
    {FIELD("steps", Topic, steps, KIND_INT), .initial = "4", .min = 2, .max = 4,
     .doc = "How far it goes: open and reply, then more, then back."},
    {FIELD("then", Topic, then, EFFECTS),
     .doc = "Effects for each of them, once it is talked through."},
    {FIELD("data", Topic, data, KIND_JSON), .doc = "Anything."},
};
const Type topic_type = {TYPE(Topic, topic_fields), .check = check_topic};
const Table topic_table = {"topics", "topic", "What conversations are about.", &topic_type,
                           .reach = REACH_CONTENT};

static const Field manner_fields[] = {
    {FIELD("id", Manner, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("label", Manner, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("base", Manner, base, KIND_REAL),
     .doc = "How well it fits anyone, before anything else."},
    {FIELD("if", Manner, when, CONDS), .doc = "Who can have it."},
    {FIELD("fits", Manner, fits, RULES), .doc = "Added to how well it fits a person."},
    {FIELD("traits", Manner, traits, LEANINGS), .doc = "How a person's nature moves its fit."},
    {FIELD("lands", Manner, lands, RULES),
     .doc = "How words in it land, read from the listener's side."},
    {FIELD("data", Manner, data, KIND_JSON), .doc = "Anything."},
};
const Type manner_type = {TYPE(Manner, manner_fields)};
const Table manner_table = {"manners", "manner",
                            "Ways of speaking. Each person takes the one that fits them best.",
                            &manner_type, .reach = REACH_CONTENT};

static const char *const within_words[] = {"root", "place", "region", NULL};

static const Field witness_rule_fields[] = {
    {FIELD("within", WitnessRule, within, KIND_ENUM), .words = within_words,
     .doc = "How far an exchange is seen: in its place, its outermost place (the default), or its "
            "region."},
    {FIELD("if", WitnessRule, when, CONDS),
     .doc = "What must hold for a witness; whoever began the trouble is the target."},
};
static const Type witness_rule_type = {TYPE_NAMED("Sightline", WitnessRule, witness_rule_fields)};

static const Field declarations_fields[] = {
    {FIELD("starter", ExchangeDeclarations, starter, KIND_CUSTOM), .codec = &starter_codec,
     .doc = "Declares the starter set: true, or its options `kinds`, `topics`, `manners`, "
            "`company`, `fun` and `lines`."},
    {FIELD("witnesses", ExchangeDeclarations, witnesses, KIND_STRUCT), .type = &witness_rule_type,
     .doc = "Who sees an exchange go wrong, and may step in."},
    {FIELD("together", ExchangeDeclarations, together, CONDS),
     .doc = "What must hold for each member, with each other as target, in place of being at one "
            "place."},
};
const Type exchange_declarations_type = {TYPE(ExchangeDeclarations, declarations_fields)};

static const Field interaction_fields[] = {
    {FIELD("interact", Interaction, kind, EXCHANGE_KIND),
     .doc = "A kind of exchange that it opens with its target, to fit its length."},
    {FIELD("interactWith", Interaction, with, CONDS),
     .doc = "Lacking a target: conditions that pick someone at the place, who is their target."},
};
const Type interaction_type = {TYPE(Interaction, interaction_fields), .sparse = true};

Sym kind_label(const Kind *kind)
{
    return kind->label;
}

const Syms *kind_tell(const Kind *kind)
{
    return &kind->tell;
}

bool kind_is_hostile(const Kind *kind)
{
    return kind->hostile;
}
