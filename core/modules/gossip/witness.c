/* Crimes, and what those who see something make of it. */
#include "core/modules/gossip/internal.h"

static const Field crime_fields[] = {
    {FIELD("kind", Crime, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id, such as `theft`."},
    {FIELD("label", Crime, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("severity", Crime, severity, KIND_REAL), .flags = REQUIRED, ZERO_TO_ONE,
     .doc = "How bad it is."},
    {FIELD("heat", Crime, heat, KIND_REAL), GIVEN(Crime, has_heat), NOT_NEGATIVE,
     .doc = "The heat of each report; by default, severity times `heatPerSeverity`."},
    {FIELD("hearsayRegard", Crime, hearsay_regard, KIND_REAL), GIVEN(Crime, has_hearsay_regard),
     .min = -2, .max = 2,
     .doc = "Added to the regard for the actor of one who is told of it, times the belief's "
            "strength. By default, minus `hearsayCrime` times its severity."},
    {FIELD("reportTo", Crime, report_to, GROUP),
     .doc = "Who takes its reports; by default, the first group of the kind `authority`."},
    {FIELD("feeling", Crime, feeling, FEELING), .initial = "\"witnessed\"",
     .doc = "What its witnesses feel; null for nothing."},
    {FIELD("report", Crime, report, KIND_REAL), GIVEN(Crime, has_report), NOT_NEGATIVE,
     .doc = "The bare chance that a witness reports it; by default, `reportChance`."},
};

const Table crime_table = {
    .name = "crimes",
    .noun = "crime",
    .doc = "The kinds of thing that witnesses may report.",
    .type = &(const Type){TYPE(Crime, crime_fields)},
    .reach = REACH_CONTENT,
};

/* Who a witness takes the actor to be. */
typedef struct {
    PersonId person;
    bool unknown;
} Suspect;

static bool read_suspect(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)field;
    if (!json_is_string(json))
        return refuse_type(reader, json, "an id", at);
    PersonId person = person_find(reader->world, sym(reader->world, json_string_value(json)));
    *(Suspect *)value = (Suspect){person, !person};
    return true;
}

static void write_suspect(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Suspect *suspect = value;
    if (suspect->unknown)
        put_text(out, "someone");
    else
        put_person(out, suspect->person);
}

static const Codec suspect_codec = {.name = "person, or \"someone\"",
                                    .schema = "{\"type\": \"string\"}",
                                    .read = read_suspect,
                                    .write = write_suspect};

typedef struct {
    PersonId id;
    Suspect actor;
    Sym kind;
    bool recognized;
} Witnessed;

static const Field witnessed_fields[] = {
    {FIELD("id", Witnessed, id, KIND_PERSON), .doc = "The witness."},
    {FIELD("actor", Witnessed, actor, KIND_CUSTOM), .codec = &suspect_codec,
     .doc = "Who did it, or \"someone\" if the witness could not tell."},
    {FIELD("kind", Witnessed, kind, KIND_ID), .doc = "What they saw."},
    {FIELD("recognized", Witnessed, recognized, KIND_BOOL), .doc = "Whether they could tell."},
};
const EventType witnessed_event = {
    .name = "gossip:witnessed",
    .doc = "Someone saw a crime, or something else worth telling.",
    .data = &(const Type){TYPE(Witnessed, witnessed_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.5,
    .tell =
        "{id} saw the {kind}, and that {actor} was behind it|{id} saw {actor}'s part in the {kind}",
    .sees = "id",
};

static bool draw_recognition(const World *world, PersonId witness, const Sighting *sighting,
                             Stream *luck)
{
    double chance = sighting->strength * (1 - sighting->disguise);
    if (!relation_find(world, witness, sighting->actor))
        chance *= gossip_settings(world)->recognize_stranger;
    return draw_chance(luck, chance);
}

static Value deed_value(Sym what)
{
    return what ? value_text(what) : value_bool(true);
}

/* `sighting` has its place and its severity filled in. */
static void witness_one(World *world, PersonId witness, const Sighting *sighting)
{
    const GossipSettings *settings = gossip_settings(world);
    const Crime *crime = crime_named(world, sighting->kind);
    Stream luck = person_stream(world, witness);
    PersonId suspect = draw_recognition(world, witness, sighting, &luck) ? sighting->actor : NOBODY;

    tell_sensed(world, witness, sighting->kind, sighting->what, sighting->place, suspect);
    Because before = emit_as_cause(
        world, &witnessed_event,
        &(Witnessed){witness, {suspect, !suspect}, sighting->kind, suspect != NOBODY});
    mind_believe(world, witness,
                 &(News){.key = deed_key(world, suspect, sighting->kind),
                         .value = deed_value(sighting->what),
                         .source = SOURCE_SAW,
                         .strength = greater(sighting->strength, settings->saw_strength)});
    double importance =
        crime ? settings->crime_memory + settings->severity_memory * sighting->severity
              : settings->plain_memory;
    if (importance > 0)
        mind_remember(world, witness,
                      &(Experience){sym_format(world, "saw:%s", sighting->kind->text), importance,
                                    suspect, sighting->place});
    if (crime)
        mind_feel(world, witness, crime->feeling, crime->label ? crime->label : crime->def.id,
                  suspect);
    if (crime && suspect)
        gossip_callbacks(world)->learned(world, witness, deed_key(world, suspect, sighting->kind));
    because_enter(world, before);
    if (crime && suspect)
        consider_reporting(
            world, witness,
            (Accusation){.actor = suspect, .crime = crime, .severity = small(sighting->severity)},
            &luck);
}

void gossip_witness(World *world, const Sighting *sighting)
{
    if (!person_lives(world, sighting->actor))
        return;
    Sighting seen = *sighting;
    const Crime *crime = crime_named(world, seen.kind);
    if (!seen.place)
        seen.place = person_place(world, seen.actor);
    seen.severity = clamp01(crime && seen.severity <= 0 ? crime->severity : seen.severity);
    if (crime)
        gossip_note_deed(world, seen.actor, seen.kind, seen.what);
    People witnesses = onlookers_of(world, seen.place, seen.seen_by, seen.actor, NOBODY);
    EACH (const PersonId, witness, witnesses)
        witness_one(world, *witness, &seen);
    vec_free(&witnesses);
}

/* The field that this module adds to actions and deeds. */
typedef struct {
    const Crime *crime;
} CrimeExtension;

static const Field action_crime_fields[] = {
    {FIELD("crime", CrimeExtension, crime, CRIME),
     .doc = "The crime that those at the place witness when it is finished."},
};
const Type action_crime_type = {TYPE(CrimeExtension, action_crime_fields)};

static const Field deed_crime_fields[] = {
    {FIELD("crime", CrimeExtension, crime, CRIME), .doc = "The crime that its onlookers witness."},
};
const Type deed_crime_type = {TYPE(CrimeExtension, deed_crime_fields)};

static Sym id_or_none(const World *world, PersonId person)
{
    return person ? identity(world, person)->key : NULL;
}

void crime_of_action(World *world, void *call)
{
    const ActionCall *ended = call;
    const CrimeExtension *extension = def_extension(ended->action, MODULE_GOSSIP);
    if (ended->finished && extension->crime)
        gossip_witness(world, &(Sighting){.kind = extension->crime->def.id,
                                          .actor = ended->person,
                                          .what = id_or_none(world, ended->target),
                                          .place = ended->place,
                                          .strength = gossip_settings(world)->crime_seen});
}

bool crime_is_furtive(const Action *action)
{
    return ((const CrimeExtension *)def_extension(action, MODULE_GOSSIP))->crime != NULL;
}

/* Its receiver witnesses a crime too, if it is done to their face. */
static void witness_deed(World *world, const DeedCall *done, const Crime *crime, Sym what)
{
    People witnesses = {0};
    if (are_together(world, done->receiver, done->actor))
        vec_push(&witnesses, done->receiver);
    EACH (const PersonId, onlooker, *done->seen_by)
        vec_push(&witnesses, *onlooker);
    gossip_witness(world, &(Sighting){.kind = crime->def.id,
                                      .actor = done->actor,
                                      .what = what,
                                      .place = done->place,
                                      .seen_by = &witnesses,
                                      .strength = 1});
    vec_free(&witnesses);
}

/* Every onlooker of a deed gets a belief about it, which they may pass on. */
void news_of_deed(World *world, void *call)
{
    const DeedCall *done = call;
    const CrimeExtension *extension = def_extension(done->deed, MODULE_GOSSIP);
    Sym what = done->what ? done->what : id_or_none(world, done->receiver);
    News news = {.key = deed_key(world, done->actor, done->deed->def.id),
                 .value = deed_value(what),
                 .source = SOURCE_SAW,
                 .strength = 1};
    if (person_can(world, done->receiver, ABLE_TO_SEE))
        mind_believe(world, done->receiver, &news);
    if (extension->crime)
        witness_deed(world, done, extension->crime, what);
    else
        EACH (const PersonId, onlooker, *done->seen_by)
            mind_believe(world, *onlooker, &news);
}
