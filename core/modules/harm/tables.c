/* What a world declares and sets. */
#include "core/modules/harm/internal.h"

#define ANY_OF ID_LIST, .flags = ONE_OR_MANY

static const Field means_fields[] = {
    {FIELD("id", Means, def.id, KIND_ID), .flags = REQUIRED, .doc = "The item."},
    {FIELD("label", Means, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("kinds", Means, kinds, ANY_OF),
     .doc = "The kinds of harm that it does. A blow with it is of the first."},
    {FIELD("use", Means, use, KIND_ID), .initial = "\"strike\"",
     .doc = "How it is used. `strike`, `throw`, `shoot` and `cast` arm its holder."},
    {FIELD("severity", Means, severity, KIND_REAL), .flags = REQUIRED, ZERO_TO_ONE,
     .doc = "How dangerous it is."},
};

const Table means_table = {"means", "means", "Items that can do harm.",
                           &(const Type){TYPE(Means, means_fields)}};

static const Field wound_fields[] = {
    {FIELD("id", Wound, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("label", Wound, label, KIND_TEXT), .doc = "Words for it, such as \"a black eye\"."},
    {FIELD("kinds", Wound, kinds, ANY_OF),
     .doc = "The kinds of harm that give it; by default, any."},
    {FIELD("at", Wound, at, KIND_RANGE), .initial = "[0, 1]", .flags = REQUIRED, ZERO_TO_ONE,
     .doc = "The severities that give it, both ends included."},
    {FIELD("what", Wound, what, ANY_OF), .doc = "The things that give it; by default, any."},
    {FIELD("via", Wound, via, ANY_OF), .doc = "The ways of harm that give it; by default, any."},
    {FIELD("course", Wound, course, KIND_DEF), .table = &course_table, .flags = REQUIRED,
     .doc = "How it heals."},
};

const Table wound_table = {"wounds", "wound", "What a harm leaves: the first of these to match it.",
                           &(const Type){TYPE(Wound, wound_fields)}};

Sym wound_label(const Def *wound)
{
    return ((const Wound *)wound)->label;
}

static const Field phase_fields[] = {
    {FIELD("id", CoursePhase, id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("minutes", CoursePhase, minutes, KIND_REAL), .flags = REQUIRED, NOT_NEGATIVE,
     .doc = "How long it lasts at severity 0.5."},
    {FIELD("hurts", CoursePhase, hurts, KIND_REAL), .initial = "1", .min = 0, .max = 1000,
     .doc = "How much of the severity counts as hurt."},
    {FIELD("feel", CoursePhase, feel, FEELING), .doc = "A feeling, given as it begins."},
};
static const Type phase_type = {TYPE_NAMED("Phase", CoursePhase, phase_fields)};

static const Field course_fields[] = {
    {FIELD("id", Course, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("label", Course, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("again", Course, again, KIND_ENUM),
     .words = (const char *const[]){"ignore", "worsen", NULL}, .initial = "\"ignore\"",
     .doc = "Whether a second wound with this course adds its severity to the first."},
    {FIELD("phases", Course, phases, KIND_LIST),
     .item = ITEM(CoursePhase, KIND_STRUCT, .type = &phase_type), .flags = REQUIRED,
     .doc = "What it goes through before it heals."},
};

static bool check_course(Reader *reader, void *value, const Path *at)
{
    return ((Course *)value)->phases.count ||
           refuse(reader->errors, PATH_KEY(at, "phases"), "must have at least one phase");
}

const Table course_table = {"courses", "course", "How wounds heal.",
                            &(const Type){TYPE(Course, course_fields), .check = check_course}};

const char *const intent_words[] = {"", "meant", "defense", "careless", "accident", NULL};

static const Field intents_fields[] = {
    {FIELD("meant", Intents, meant, KIND_REAL), .initial = "1", NOT_NEGATIVE,
     .doc = "For harm done on purpose."},
    {FIELD("careless", Intents, careless, KIND_REAL), .initial = "0.4", NOT_NEGATIVE,
     .doc = "For harm done through want of care."},
    {FIELD("accident", Intents, accident, KIND_REAL), .initial = "0.1", NOT_NEGATIVE,
     .doc = "For harm that could not be helped."},
    {FIELD("defense", Intents, defense, KIND_REAL), .initial = "0", NOT_NEGATIVE,
     .doc = "For harm done in fighting back."},
};
static const Type intents_type = {TYPE(Intents, intents_fields)};

static const Field crimes_fields[] = {
    {FIELD("meant", HarmCrimes, meant, CRIME), .doc = "For harm done on purpose."},
    {FIELD("careless", HarmCrimes, careless, CRIME), .doc = "For careless harm."},
    {FIELD("killed", HarmCrimes, killed, CRIME), .doc = "For either, when it kills."},
};
static const Type crimes_type = {TYPE(HarmCrimes, crimes_fields)};

#define SETTING(name, member, initial_)                                                            \
    FIELD(name, HarmSettings, member, KIND_REAL), .initial = initial_

static const Field settings_fields[] = {
    {SETTING("healing", healing, "1"), .flags = KNOB, NOT_NEGATIVE,
     .doc = "How fast wounds heal. At 0 they never do."},
    {SETTING("lethality", lethality, "0"), .flags = KNOB, NOT_NEGATIVE,
     .doc = "Scales the victim's chance of dying. At 0 nobody dies of harm."},

    {FIELD("fights", HarmSettings, fights, ID_LIST), .initial = "[\"fight\"]",
     .doc = "The kinds of exchange that go blow by blow, once any wound is declared."},
    {FIELD("blows", HarmSettings, blows, KIND_INT), .initial = "12", .min = 1, .max = 60,
     .doc = "The most blows in one fight."},
    {FIELD("might", HarmSettings, might, WEIGHT), .initial = "1",
     .doc = "A fighter's own might, with their opponent as the target."},
    {SETTING("meansMight", means_might, "2"), NOT_NEGATIVE,
     .doc = "The share of might that a means of severity 1 adds."},
    {SETTING("hurtMight", hurt_might, "0.5"), NOT_NEGATIVE,
     .doc = "The share of might that a hurt of 1 takes away."},
    {SETTING("fist", fist, "0.1"), ZERO_TO_ONE, .doc = "The severity of a bare-handed blow."},
    {FIELD("fistKind", HarmSettings, fist_kind, KIND_ID), .initial = "\"blunt\"",
     .doc = "The kind of a bare-handed blow."},
    {SETTING("meansBlow", means_blow, "0.5"), NOT_NEGATIVE,
     .doc = "How much of a means' severity is added to a blow."},
    {SETTING("blowSpread", blow_spread, "0.5"), ZERO_TO_ONE,
     .doc = "The share by which a blow's severity varies either way."},
    {SETTING("yieldAt", yield_at, "0.5"), NOT_NEGATIVE,
     .doc = "The hurt at which someone of middling courage yields."},
    {SETTING("yieldCourage", yield_courage, "1"), NOT_NEGATIVE,
     .doc = "How far courage moves that."},
    {SETTING("walkOff", walk_off, "0.2"), NOT_NEGATIVE,
     .doc = "The chance of walking off after a blow, when on the point of yielding."},

    {SETTING("downAt", down_at, "0.8"), POSITIVE, .doc = "The hurt that puts someone down."},
    {FIELD("downMinutes", HarmSettings, down_minutes, KIND_RANGE), .initial = "[20, 60]",
     NOT_NEGATIVE, .doc = "How long they stay down, unless they are tended."},
    {SETTING("killAt", kill_at, "1"), POSITIVE, .doc = "The hurt from which someone may die."},
    {SETTING("deathChance", death_chance, "0.5"), ZERO_TO_ONE,
     .doc = "The chance of that, before `lethality`."},

    {SETTING("shakenAt", shaken_at, "0.15"), NOT_NEGATIVE,
     .doc = "The severity from which a victim feels `shaken`."},
    {SETTING("angerAt", anger_at, "0.55"), NOT_NEGATIVE,
     .doc = "From this mix of temper and courage a victim is `furious`, not `scared`."},
    {SETTING("memory", memory, "3"), .min = 0, .max = 10,
     .doc = "The importance of a victim's memory, at severity 0."},
    {SETTING("memorySeverity", memory_severity, "6"), .min = 0, .max = 10,
     .doc = "What severity 1 adds to that."},
    {FIELD("intents", HarmSettings, intents, KIND_STRUCT), .type = &intents_type,
     .doc = "The share of the blame that each intent earns."},
    {SETTING("grudge", grudge, "1.5"), NOT_NEGATIVE,
     .doc = "The grudge that a victim gains, for each unit of severity and blame."},
    {SETTING("regard", regard, "0.6"), NOT_NEGATIVE,
     .doc = "The regard for the doer that a victim loses, likewise."},
    {SETTING("witnessStrength", witness_strength, "0.8"), ZERO_TO_ONE,
     .doc = "How firmly onlookers believe what they saw."},
    {SETTING("witnessRegard", witness_regard, "0.5"), NOT_NEGATIVE,
     .doc = "The share of the victim's lost regard that onlookers lose."},
    {FIELD("crimes", HarmSettings, crimes, KIND_STRUCT), .type = &crimes_type,
     .doc = "The crimes that onlookers witness instead, by the sort of harm."},
};
const Type harm_settings_type = {TYPE(HarmSettings, settings_fields)};
