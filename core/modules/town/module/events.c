#include "core/modules/town/events.h"
#include "core/modules/town/module/internal.h"

/* clang-format off */
#define WHO {FIELD("id", TownEvent, id, KIND_PERSON), .doc = "Who."}
#define WHERE {FIELD("place", TownEvent, place, PLACE), .doc = "Where."}
#define WHAT {FIELD("action", TownEvent, action, ACTION), .doc = "The action."}
#define TARGET {FIELD("target", TownEvent, other, KIND_PERSON), .flags = SPARSE, .doc = "With whom."}
#define WHY {FIELD("why", TownEvent, text, KIND_TEXT), .flags = SPARSE | PRIVATE, .doc = "The reason."}
#define SUMMARY {FIELD("summary", TownEvent, text, KIND_TEXT), .flags = PRIVATE, .doc = "What it is about."}
/* clang-format on */
#define DATA(fields)                                                                               \
    .data = &(const Type)                                                                          \
    {                                                                                              \
        TYPE(TownEvent, fields)                                                                    \
    }

static const Field directive_fields[] = {
    WHO,
    {FIELD("do", TownEvent, action, ACTION), .doc = "The directive's action."},
    {FIELD("label", TownEvent, text, KIND_TEXT), .flags = SPARSE, .doc = "The directive's label."},
};
const EventType directed_event = {"directed", "Someone is given a directive.",
                                  DATA(directive_fields)};
const EventType released_event = {"released", "Someone's directive is cleared.",
                                  DATA(directive_fields)};

static const Field set_out_fields[] = {
    WHO,
    {FIELD("from", TownEvent, from, PLACE), .doc = "Where the walk begins."},
    {FIELD("to", TownEvent, place, PLACE), .flags = PRIVATE, .doc = "Where it leads."},
    {FIELD("for", TownEvent, action, ACTION), .flags = PRIVATE, .doc = "The action ahead, if any."},
    {FIELD("end", TownEvent, time, KIND_FIXED), .flags = PRIVATE, .doc = "When they will arrive."},
    /* As text, because an event is shown to the people that it names. */
    {FIELD("toward", TownEvent, text, KIND_TEXT), .flags = PRIVATE | SPARSE,
     .doc = "In the game's space: the id of someone whom they are going up to."},
};
const EventType set_out_event = {"set-out", "Someone starts to walk.", DATA(set_out_fields),
                                 SEEN_BY_PRESENT};

static const Field arrive_fields[] = {WHO, WHERE};
const EventType arrive_event = {"arrive", "A walk ends, or is cut short, at a place.",
                                DATA(arrive_fields), SEEN_BY_PRESENT};

static const Field started_fields[] = {
    WHO,
    WHAT,
    WHERE,
    {FIELD("layer", TownEvent, layer, KIND_ENUM), .flags = PRIVATE, .words = layer_words,
     .doc = "What called for it."},
    TARGET,
    {FIELD("end", TownEvent, time, KIND_FIXED), .flags = PRIVATE, .doc = "When it is due to end."},
};
const EventType started_event = {"started", "Someone starts an action.", DATA(started_fields),
                                 SEEN_BY_PRESENT};

static const Field ended_fields[] = {
    WHO,
    WHAT,
    WHERE,
    {FIELD("frac", TownEvent, amount, KIND_FIXED), .doc = "How much of it was done, from 0 to 1."},
    WHY,
};
const EventType finished_event = {"finished", "Someone completes an action.", DATA(ended_fields),
                                  SEEN_BY_PRESENT};
const EventType stopped_event = {"stopped", "An action is cut short.", DATA(ended_fields),
                                 SEEN_BY_PRESENT};

static const Field failed_fields[] = {WHO, WHAT, WHERE, WHY};
const EventType failed_event = {"failed", "Someone could not do what they had chosen.",
                                DATA(failed_fields)};

static const Field away_fields[] = {
    WHO,
    {FIELD("until", TownEvent, time, KIND_FIXED), .flags = PRIVATE,
     .doc = "When they are due back."},
    SUMMARY,
};
const EventType away_event = {
    "away", "Someone goes out of play for a while.",    DATA(away_fields), SEEN_BY_PRESENT,
    0.35,   "{id} went away|{id} left town for a while"};

static const Field back_fields[] = {WHO, WHERE, SUMMARY};
const EventType back_event = {"back",
                              "An absence ends.",
                              DATA(back_fields),
                              SEEN_BY_PRESENT,
                              0.35,
                              "{id} came back|{id} was back in town"};

static const Field did_fields[] = {
    WHO,
    {FIELD("verb", TownEvent, name, KIND_TEXT), .doc = "What they did."},
    TARGET,
    {FIELD("what", TownEvent, text, KIND_TEXT), .flags = SPARSE, .doc = "What they did it with."},
    {FIELD("count", TownEvent, amount, KIND_FIXED), .flags = SPARSE, .doc = "How many."},
};
const EventType did_event = {"did",
                             "Someone does a thing that takes no time, such as `give`.",
                             DATA(did_fields),
                             SEEN_BY_INVOLVED,
                             .indexed = true,
                             .caused = true};

static const Field sensed_fields[] = {
    WHO,
    {FIELD("kind", TownEvent, name, KIND_TEXT), .doc = "How: by seeing, say."},
    {FIELD("what", TownEvent, text, KIND_TEXT), .doc = "What they noticed."},
    WHERE,
    {FIELD("by", TownEvent, other, KIND_PERSON), .doc = "Who caused it."},
};
static const EventType sensed_event = {"sensed", "Someone notices something.", DATA(sensed_fields)};

static const Field skill_fields[] = {
    WHO,
    {FIELD("skill", TownEvent, name, KIND_ID), .doc = "The skill."},
    {FIELD("level", TownEvent, text, KIND_TEXT), .doc = "The name of the level reached."},
    {FIELD("value", TownEvent, amount, KIND_FIXED), .doc = "The skill's value."},
};
const EventType skill_event = {"skill",
                               "A skill rises to a named level.",
                               DATA(skill_fields),
                               SEEN_BY_SUBJECT,
                               0.4,
                               "{id} reached the level of {level} in {skill}"};

static const Field note_fields[] = {
    {FIELD("id", TownEvent, id, KIND_PERSON), .flags = SPARSE, .doc = "Whom it is about."},
    {FIELD("kind", TownEvent, name, KIND_TEXT), .doc = "What kind of note it is."},
    {FIELD("data", TownEvent, data, KIND_JSON), .flags = SPARSE, .doc = "As given."},
};
static const EventType note_event = {"note", "From the input or the effect `log`.",
                                     DATA(note_fields), SEEN_BY_INVOLVED};

static const Field fact_fields[] = {
    {FIELD("key", TownEvent, name, KIND_TEXT), .doc = "The fact."},
    {FIELD("value", TownEvent, value, KIND_VALUE), .doc = "Its new value."},
};
const EventType fact_event = {"fact", "A fact changes.", DATA(fact_fields), SEEN_BY_NOBODY};

static const Field timer_fields[] = {
    {FIELD("name", TownEvent, name, KIND_TEXT), .doc = "The timer's name."},
    {FIELD("data", TownEvent, data, KIND_JSON), .doc = "As given."},
};
const EventType timer_event = {"timer", "A timer set with `at` comes due.", DATA(timer_fields),
                               SEEN_BY_NOBODY};

const EventType *const town_events[] = {
    &directed_event,
    &released_event,
    &set_out_event,
    &arrive_event,
    &started_event,
    &finished_event,
    &stopped_event,
    &failed_event,
    &away_event,
    &back_event,
    &did_event,
    &sensed_event,
    &skill_event,
    &note_event,
    &fact_event,
    &timer_event,
    NULL,
};

int64_t tell_did(World *world, PersonId person, Sym verb, PersonId target, Sym what)
{
    return emit(world, &did_event,
                &(TownEvent){.id = person, .name = verb, .other = target, .text = what});
}

void tell_sensed(World *world, PersonId person, Sym kind, Sym what, const Place *place, PersonId by)
{
    emit(world, &sensed_event,
         &(TownEvent){.id = person, .name = kind, .text = what, .place = place, .other = by});
}

void tell_note(World *world, PersonId person, Sym kind, json_t *data)
{
    emit(world, &note_event, &(TownEvent){.id = person, .name = kind, .data = data});
}
