#include "core/modules/exchange/events/events.h"

/* Whether its kind has a quarrel behind it, or ahead of it. */
static bool began_uneventfully(const void *data)
{
    const Kind *kind = ((const Exchange *)data)->kind;
    return !kind->hostile && kind->mends <= 0;
}

static bool ended_uneventfully(const void *data)
{
    const Exchange *exchange = data;
    bool troubled = exchange->outcome >= OUTCOME_SOUR || exchange->escalations || exchange->left ||
                    exchange->mediator;
    EACH (const ExchangeMember, member, exchange->members)
        troubled |= member->outcome >= OUTCOME_SOUR;
    return !troubled && began_uneventfully(data);
}

const EventType exchange_start_event = {"bree:start",
                                        "An exchange began. Its first turn follows at once.",
                                        &exchange_view_type,
                                        SEEN_BY_PRESENT,
                                        0.1,
                                        .indexed = true,
                                        .caused = true,
                                        .uneventful = began_uneventfully};
const EventType exchange_end_event = {
    "bree:end",
    "An exchange ended. What it left was emitted just before.",
    &finished_type,
    SEEN_BY_PRESENT,
    0.1,
    .indexed = true,
    .caused = true,
    .uneventful = ended_uneventfully,
};

static const Field turn_fields[] = {
    {FIELD("id", Turn, exchange, EXCHANGE_ID), .doc = "The exchange."},
    {FIELD("kind", Turn, kind, EXCHANGE_KIND), .doc = "Its kind just now."},
    {FIELD("n", Turn, n, KIND_INT), .doc = "Which turn this is, from 1."},
    {FIELD("who", Turn, who, KIND_PERSON), .doc = "The speaker."},
    {FIELD("to", Turn, to, KIND_PERSON), .doc = "The listener."},
    {FIELD("among", Turn, among, PERSON_LIST), .flags = SPARSE,
     .doc = "Its members, where those are not just these two."},
    {FIELD("step", Turn, step, STEP), .doc = "Its step."},
    {FIELD("move", Turn, move, KIND_TEXT), .flags = SPARSE,
     .doc = "The move that it makes, if any. A lie is a `tell`."},
    {FIELD("lie", Turn, lie, KIND_BOOL), .flags = SPARSE | PRIVATE, .doc = "Whether it is a lie."},
    {FIELD("topic", Turn, topic, TOPIC), .doc = "The topic, or null."},
    {FIELD("subject", Turn, subject, KIND_TEXT), .flags = SPARSE,
     .doc = "What the topic is about."},
    {FIELD("about", Turn, about, WORDS), .flags = SPARSE,
     .doc = "The subject in words, as the topic opens."},
    {FIELD("manner", Turn, manner, MANNER), .flags = SPARSE, .doc = "The speaker's manner."},
    {FIELD("landed", Turn, turn_score.outcome, OUTCOME),
     .doc = "How the words landed. A `calm`, `step_in` or `leave` repeats this, `parts` and `luck` "
            "from the turn that provoked it."},
    {FIELD("outcome", Turn, outcome, OUTCOME), .doc = "How the exchange is going."},
    {FIELD("parts", Turn, turn_score.parts, SCORE_PARTS), .flags = SECRET,
     .doc = "The parts of its score, but for those that are 0."},
    {FIELD("luck", Turn, turn_score.luck, KIND_FIXED), .flags = SECRET,
     .doc = "What luck added to them."},
    {FIELD("line", Turn, line, KIND_TEXT),
     .doc = "The line topic that gave its words, or else the most specific one."},
    {FIELD("key", Turn, key, KIND_TEXT), .flags = SPARSE, .doc = "The line's key."},
    {FIELD("text", Turn, text, WORDS), .flags = SPARSE, .doc = "The words."},
    {FIELD("end", Turn, end, KIND_BOOL), .doc = "Whether it closes the exchange."},
    {FIELD("harm", Turn, harm, KIND_STRUCT), .type = &blow_type, .flags = SPARSE,
     .doc = "The blow, in a fight by numbers."},
};
static const Type turn_type = {TYPE(Turn, turn_fields)};
const EventType exchange_turn_event = {"bree:turn", "Someone spoke in an exchange.",
                                       &turn_type,  SEEN_BY_INVOLVED,
                                       0.1,         .speaks = "who"};

static const Field member_change_fields[] = {
    {FIELD("id", MemberChange, exchange, EXCHANGE_ID), .doc = "The exchange."},
    {FIELD("who", MemberChange, who, KIND_PERSON), .doc = "Who."},
};
static const Type member_change_type = {TYPE(MemberChange, member_change_fields)};
const EventType exchange_joined_event = {"bree:joined",
                                         "Someone joined a group under way.",
                                         &member_change_type,
                                         SEEN_BY_PRESENT,
                                         0.1,
                                         "{who} joined in",
                                         .acts = "who"};
const EventType exchange_parted_event = {
    "bree:parted",
    "A group goes on without someone: they left one that stays, or it narrowed to a quarrel.",
    &member_change_type, SEEN_BY_PRESENT, 0.1};

const EventType exchange_waiting_event = {"bree:waiting",
                                          "An exchange waits for a held member's move.",
                                          &member_change_type, SEEN_BY_PRESENT, 0};

static const Field kind_change_fields[] = {
    {FIELD("id", KindChange, exchange, EXCHANGE_ID), .doc = "The exchange."},
    {FIELD("by", KindChange, by, KIND_PERSON), .doc = "Who leads it from here."},
    {FIELD("with", KindChange, with, KIND_PERSON), .doc = "The other."},
    {FIELD("from", KindChange, from, EXCHANGE_KIND), .doc = "The kind that it was."},
    {FIELD("to", KindChange, to, EXCHANGE_KIND), .doc = "The kind that it has become."},
    {FIELD("outcome", KindChange, outcome, OUTCOME),
     .doc = "How the former went; null if it had no turn."},
};
static const Type kind_change_type = {TYPE(KindChange, kind_change_fields)};
const EventType exchange_turned_event = {
    "bree:turned",
    "A held member turned the talk to another kind, or it came back from one. What the former left "
    "was emitted just before.",
    &kind_change_type, SEEN_BY_INVOLVED, 0.1};

static const Field charge_fields[] = {
    {FIELD("who", Charge, who, KIND_PERSON), .doc = "The speaker."},
    {FIELD("to", Charge, to, KIND_PERSON), .doc = "The listener."},
    {FIELD("id", Charge, exchange, EXCHANGE_ID), .doc = "The exchange."},
    {FIELD("deed", Charge, deed, KIND_TEXT), .doc = "A crime, or `lied_to`."},
    {FIELD("lie", Charge, lie, KIND_BOOL), .flags = SPARSE | PRIVATE,
     .doc = "Whether a denial is false."},
};
static const Type charge_type = {TYPE(Charge, charge_fields)};
const EventType accused_event = {"bree:accused",
                                 "Someone accused another to their face.",
                                 &charge_type,
                                 SEEN_BY_INVOLVED,
                                 0.2,
                                 .indexed = true,
                                 .caused = true};
const EventType admitted_event = {"bree:admitted",
                                  "Someone owned up to a deed.",
                                  &charge_type,
                                  SEEN_BY_INVOLVED,
                                  0.7,
                                  "{who} owned up to {to}|{who} told {to} the truth"};
const EventType denied_event = {
    "bree:denied", "Someone denied a deed.",
    &charge_type,  SEEN_BY_INVOLVED,
    0.4,           "{who} denied it to {to}'s face|{who} told {to} that it was not true"};

static const Field caught_fields[] = {
    {FIELD("id", Caught, hearer, KIND_PERSON), .doc = "Who had been lied to."},
    {FIELD("liar", Caught, liar, KIND_PERSON), .doc = "By whom."},
    {FIELD("key", Caught, key, KIND_TEXT), .doc = "The key of the belief that the lie was about."},
};
static const Type caught_type = {TYPE(Caught, caught_fields)};
const EventType caught_event = {
    "bree:caught", "Someone found out a lie.",
    &caught_type,  SEEN_BY_SUBJECT,
    0.7,           "{id} found out that {liar} had lied|{id} caught {liar} in a lie"};

static const Field escalation_fields[] = {
    {FIELD("id", Escalation, exchange, EXCHANGE_ID), .doc = "The exchange."},
    {FIELD("from", Escalation, from, EXCHANGE_KIND), .doc = "The kind that it was."},
    {FIELD("to", Escalation, to, EXCHANGE_KIND), .doc = "The kind that it has become."},
    {FIELD("by", Escalation, by, KIND_PERSON), .doc = "Who would not let it go."},
    {FIELD("against", Escalation, against, KIND_PERSON), .doc = "The other."},
    {FIELD("about", Escalation, about, KIND_TEXT), .flags = SPARSE | SECRET,
     .doc = "What they fell out over."},
};
static const Type escalation_type = {TYPE(Escalation, escalation_fields)};
const EventType exchange_escalated_event = {
    "bree:escalated",
    "A sour turn was answered harder.",
    &escalation_type,
    SEEN_BY_PRESENT,
    0.7,
    "{by} would not let it go, and {from} with {against} became {to}",
    .acts = "by"};

static const Field witnessed_fields[] = {
    {FIELD("id", WitnessedEvent, witness, KIND_PERSON), .doc = "The witness."},
    {FIELD("exchange", WitnessedEvent, exchange, EXCHANGE_ID), .doc = "The exchange."},
    {FIELD("actor", WitnessedEvent, actor, KIND_PERSON), .doc = "Who began the trouble."},
    {FIELD("kind", WitnessedEvent, kind, EXCHANGE_KIND), .doc = "The kind that they saw."},
    {FIELD("against", WitnessedEvent, against, KIND_PERSON), .doc = "The other."},
};
static const Type witnessed_type = {TYPE(WitnessedEvent, witnessed_fields)};
const EventType exchange_witnessed_event = {"bree:witnessed",
                                            "Someone saw an exchange go wrong.",
                                            &witnessed_type,
                                            SEEN_BY_SUBJECT,
                                            0.5,
                                            "{id} saw {actor} and {against} fall out",
                                            .sees = "id"};

static const Field grudge_fields[] = {
    {FIELD("id", GrudgeChange, holder, KIND_PERSON), .doc = "Who holds it."},
    {FIELD("against", GrudgeChange, other, KIND_PERSON), .doc = "Against whom."},
    {FIELD("strength", GrudgeChange, strength, KIND_FIXED), .doc = "Its strength now."},
    {FIELD("was", GrudgeChange, was, KIND_FIXED), .flags = SPARSE,
     .doc = "Its strength just before, if it had any."},
    {FIELD("why", GrudgeChange, why, KIND_TEXT),
     .doc = "The reason: a kind of exchange, or a client's own."},
    {FIELD("about", GrudgeChange, about, KIND_TEXT), .doc = "Its subject, in words, or null."},
    {FIELD("cause", GrudgeChange, cause, CAUSE), .doc = "The exchange or input behind it."},
};
static const Type grudge_type = {TYPE(GrudgeChange, grudge_fields)};
const EventType grudge_event = {
    "bree:grudge",
    "A grudge formed or deepened.",
    &grudge_type,
    SEEN_BY_SUBJECT,
    0.5,
    "{id} held it against {against}|{id} did not forgive {against}|"
    "{id} was angry with {against} over {about}|{id} bore {against} a grudge over {about}|"
    "{id} took against {against} over {about}",
    .indexed = true,
};
const EventType eased_event = {
    "bree:eased",
    "Something other than time eased a grudge, short of making it up.",
    &grudge_type,
    SEEN_BY_SUBJECT,
    0.2,
    "{id} softened toward {against}|{id} thawed a little toward {against}|{id} resented "
    "{against} a little less",
    .indexed = true,
    .caused = true,
};

static const Field mended_fields[] = {
    {FIELD("id", GrudgeChange, holder, KIND_PERSON), .doc = "Who held it."},
    {FIELD("with", GrudgeChange, other, KIND_PERSON), .doc = "Against whom."},
    {FIELD("was", GrudgeChange, was, KIND_FIXED), .flags = PRIVATE | SPARSE,
     .doc = "Its strength just before."},
    {FIELD("why", GrudgeChange, why, KIND_TEXT), .doc = "What mended it."},
    {FIELD("about", GrudgeChange, about, KIND_TEXT), .flags = PRIVATE | SPARSE,
     .doc = "Its subject."},
    {FIELD("cause", GrudgeChange, cause, CAUSE), .doc = "The exchange or input behind it."},
};
static const Type mended_type = {"Mending", sizeof(GrudgeChange), COUNT_OF(mended_fields),
                                 mended_fields};
const EventType mended_event = {
    "bree:mended",
    "Someone made up their grudge.",
    &mended_type,
    SEEN_BY_INVOLVED,
    0.7,
    "{id} made it up with {with}|{id} forgave {with}|{id} stopped resenting {with} over {about}|"
    "{id} made peace with {with} over {about}",
    .indexed = true,
};

static const Field feud_fields[] = {
    {FIELD("a", FeudChange, a, SIDE), .doc = "A person or a group."},
    {FIELD("b", FeudChange, b, SIDE), .doc = "The other side."},
    {FIELD("strength", FeudChange, strength, KIND_FIXED),
     .doc = "Its strength now; 0 if it has ended."},
    {FIELD("why", FeudChange, why, KIND_TEXT), .flags = SECRET,
     .doc = "The reason for it, or for its end."},
    {FIELD("about", FeudChange, about, KIND_TEXT), .flags = SECRET | SPARSE,
     .doc = "What it is over."},
    {FIELD("cause", FeudChange, cause, CAUSE), .doc = "The exchange or input behind it."},
};
static const Type feud_type = {TYPE(FeudChange, feud_fields)};
const EventType feud_event = {
    "bree:feud",
    "A feud began or ended, or an input or a fight changed it.",
    &feud_type,
    SEEN_BY_ALL,
    0.9,
    "A feud stood between {a} and {b}",
    .indexed = true,
};

const EventType *const exchange_events[] = {
    &exchange_start_event,
    &exchange_turn_event,
    &exchange_joined_event,
    &exchange_parted_event,
    &exchange_waiting_event,
    &exchange_turned_event,
    &accused_event,
    &admitted_event,
    &denied_event,
    &caught_event,
    &exchange_escalated_event,
    &exchange_witnessed_event,
    &exchange_end_event,
    &grudge_event,
    &eased_event,
    &feud_event,
    &mended_event,
    NULL,
};
