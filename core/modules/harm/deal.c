/* One harm, and what its victim and its onlookers make of it. */
#include "core/modules/harm/internal.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_harm_id(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)field;
    const char *text = json_string_value(json);
    if (!text || strncmp(text, "h:", 2) != 0)
        return json_is_null(json) || refuse_type(reader, json, "\"h:<n>\"", at);
    *(int64_t *)value = strtoll(text + 2, NULL, 10);
    return true;
}

static void write_harm_id(Writer *out, const Field *field, const void *value)
{
    (void)field;
    char text[24];
    snprintf(text, sizeof text, "h:%" PRId64, *(const int64_t *)value);
    put_text(out, text);
}

const Codec harm_id_codec = {.name = "harm id",
                             .schema = "{\"type\": [\"string\", \"null\"]}",
                             .read = read_harm_id,
                             .write = write_harm_id,
                             .numbers = true};

/* clang-format off */
#define HARM_FIELDS                                                                                \
    {FIELD("to", Harm, to, KIND_PERSON), .flags = REQUIRED, .doc = "The victim."},                 \
    {FIELD("by", Harm, by, KIND_PERSON), .flags = SPARSE | SECRET, .doc = "Who did it."},          \
    {FIELD("kind", Harm, kind, KIND_ID), .flags = SPARSE, .doc = "Such as `blunt` or `burn`."},    \
    {FIELD("severity", Harm, severity, KIND_FIXED), ZERO_TO_ONE, .doc = "How bad it is."},         \
    {FIELD("via", Harm, via, KIND_ID), .initial = "\"blow\"", .doc = "How it came about."},        \
    {FIELD("intent", Harm, intent, KIND_ENUM), .flags = SECRET, .words = intent_words,             \
     .doc = "By default, `meant` with a doer and `accident` without."},                            \
    {FIELD("what", Harm, what, KIND_ID), .flags = SPARSE | SECRET, .doc = "What it was done with."}, \
    {FIELD("place", Harm, place, PLACE), .flags = SPARSE,                                          \
     .doc = "Where; by default, where the victim is."}
/* clang-format on */

static const Field params_fields[] = {
    HARM_FIELDS,
    {FIELD("seenBy", Harm, seen_by, PERSON_LIST), GIVEN(Harm, has_seen_by),
     .doc = "The onlookers; by default, whoever is awake at the place."},
};
const Type harm_params_type = {TYPE(Harm, params_fields)};

static const Field view_fields[] = {
    {FIELD("id", Harm, id, HARM_ID), .doc = "Its id."},
    {FIELD("t", Harm, t, KIND_FIXED), .doc = "When."},
    HARM_FIELDS,
    {FIELD("wound", Harm, wound, KIND_DEF), .table = &wound_table,
     .doc = "The wound that it matches, if any."},
    {FIELD("course", Harm, course, KIND_DEF), .table = &course_table,
     .doc = "That wound's course."},
    {FIELD("hurt", Harm, hurt, KIND_FIXED), .doc = "How hurt the victim now is."},
    {FIELD("cause", Harm, cause, CAUSE), .doc = "The exchange or the input behind it."},
};
const Type harm_view_type = {TYPE(Harm, view_fields)};

const EventType hurt_event = {
    "harm:hurt", "Someone comes to harm.",      &harm_view_type, SEEN_BY_PRESENT,
    0.9,         "{by} hurt {to}|{to} was hurt"};

static bool allows(const Syms *list, Sym wanted)
{
    return !list->count || syms_have(list, wanted);
}

static const Wound *wound_for(const World *world, const Harm *harm)
{
    const Rows *wounds = rows_of(world, &wound_table);
    for (uint32_t i = 0; i < wounds->all.count; i++) {
        const Wound *wound = def_at(wounds, i);
        if (allows(&wound->kinds, harm->kind) && allows(&wound->what, harm->what) &&
            allows(&wound->via, harm->via) && harm->severity >= fixed(wound->at.lo) &&
            harm->severity <= fixed(wound->at.hi))
            return wound;
    }
    return NULL;
}

/* Severity, times the share that its intent earns. */
static double blame_for(const HarmSettings *settings, const Harm *harm)
{
    const Intents *intents = &settings->intents;
    const double shares[] = {[INTENT_MEANT] = intents->meant,
                             [INTENT_DEFENSE] = intents->defense,
                             [INTENT_CARELESS] = intents->careless,
                             [INTENT_ACCIDENT] = intents->accident};
    return real(harm->severity) * shares[harm->intent];
}

static void feel(World *world, PersonId person, Sym feeling, const Harm *harm)
{
    mind_feel(world, person, feeling_named(world, feeling), harm_state(world)->words.harm,
              harm->by);
}

/* The person believes that the doer did it, and their regard for the doer falls by `lost`. */
static void hold_responsible(World *world, PersonId person, const Harm *harm, double strength,
                             double lost)
{
    Sym word = harm_state(world)->words.harm;
    mind_believe(world, person,
                 &(News){deed_key(world, harm->by, word),
                         value_text(identity(world, harm->to)->key), SOURCE_SAW,
                         .strength = strength});
    if (lost > 0)
        regard_change(world, person, harm->by, -lost, word, harm->cause);
}

static void suffer(World *world, const Harm *harm)
{
    const HarmSettings *settings = harm_settings(world);
    const HarmState *state = harm_state(world);
    double severity = real(harm->severity), blame = blame_for(settings, harm);
    feel(world, harm->to, state->words.in_pain, harm);
    if (severity >= settings->shaken_at)
        feel(world, harm->to, state->words.shaken, harm);
    double importance = settings->memory + settings->memory_severity * severity;
    if (importance > 0)
        mind_remember(world, harm->to,
                      &(Experience){state->words.harmed, importance, harm->by, harm->place});
    if (!harm->by)
        return;
    double anger = 0.6 * trait_of(world, harm->to, state->words.temper) +
                   0.4 * trait_of(world, harm->to, state->words.courage);
    bool furious = fixed(anger) >= fixed(settings->anger_at);
    feel(world, harm->to, furious ? state->words.furious : state->words.scared, harm);
    hold_responsible(world, harm->to, harm, 1, blame * settings->regard);
    if (blame * settings->grudge > 0)
        harm_callbacks(world)->resent(world, harm->to, harm->by, blame * settings->grudge,
                                      state->words.harm);
}

static const Crime *crime_of(const World *world, const Harm *harm)
{
    const HarmCrimes *crimes = &harm_settings(world)->crimes;
    if (!harm->by || harm->intent == INTENT_DEFENSE || harm->intent == INTENT_ACCIDENT)
        return NULL;
    if (crimes->killed && body_of(world, harm->to)->fatal_harm == harm->id)
        return crimes->killed;
    return harm->intent == INTENT_MEANT ? crimes->meant : crimes->careless;
}

static void look_on(World *world, PersonId onlooker, const Harm *harm)
{
    const HarmSettings *settings = harm_settings(world);
    const HarmState *state = harm_state(world);
    mind_remember(world, onlooker,
                  &(Experience){state->words.saw_harm_memory, 0, harm->by, harm->place});
    feel(world, onlooker, state->words.saw_harm, harm);
    if (harm->by)
        hold_responsible(world, onlooker, harm, settings->witness_strength,
                         blame_for(settings, harm) * settings->regard * settings->witness_regard);
}

static void witness_crime(World *world, const Harm *harm, const Crime *crime,
                          const People *witnesses, double strength)
{
    gossip_witness(world, &(Sighting){.kind = crime->def.id,
                                      .actor = harm->by,
                                      .what = identity(world, harm->to)->key,
                                      .place = harm->place,
                                      .seen_by = witnesses,
                                      .strength = strength,
                                      .severity = real(harm->severity)});
}

/* Call it before the victim succumbs, while they can still see who did it. */
static void witness_as_victim(World *world, const Harm *harm)
{
    const Crime *crime = harm->in_fight ? NULL : crime_of(world, harm);
    if (!crime)
        return;
    People victim = {0};
    vec_push(&victim, harm->to);
    witness_crime(world, harm, crime, &victim, 1);
    vec_free(&victim);
}

static void have_seen(World *world, const Harm *harm)
{
    People onlookers = onlookers_of(world, harm->place, harm->has_seen_by ? &harm->seen_by : NULL,
                                    harm->by, harm->to);
    const Crime *crime = crime_of(world, harm);
    if (crime)
        witness_crime(world, harm, crime, &onlookers, harm_settings(world)->witness_strength);
    else
        EACH (const PersonId, onlooker, onlookers)
            look_on(world, *onlooker, harm);
    vec_free(&onlookers);
}

bool harm_deal(World *world, Harm *harm)
{
    if (!person_is_active(world, harm->to))
        return false;
    if (harm->by == harm->to || !person_lives(world, harm->by))
        harm->by = NOBODY;
    if (!harm->intent)
        harm->intent = harm->by ? INTENT_MEANT : INTENT_ACCIDENT;
    if (!harm->place)
        harm->place = person_place(world, harm->to);
    harm->id = ++harm_state(world)->dealt;
    harm->t = world->now;
    harm->cause = cause_now(world);
    harm->wound = wound_for(world, harm);
    harm->course = harm->wound ? harm->wound->course : NULL;
    if (harm->wound)
        injure(world, harm);
    harm->hurt = fixed(hurt_of(world, harm->to));
    Because before = emit_as_cause(world, &hurt_event, harm);
    suffer(world, harm);
    witness_as_victim(world, harm);
    succumb(world, harm->to, harm->id, harm->by);
    have_seen(world, harm);
    because_enter(world, before);
    return true;
}
