/* The tables of a person's definition and state. */
#include "core/modules/town/people/internal.h"

/* Variables: one object, in which `money` is always a number. */

static const Field named_field = {
    .size = sizeof(ValueMap), .kind = KIND_LARGE_MAP, .type = &named_type};

static bool read_variables(Reader *reader, const Field *field, json_t *json, void *value,
                           const Path *at)
{
    (void)field;
    Variables *variables = value;
    NamedValues given = {0};
    bool read =
        read_field(reader, ITEM(NamedValues, KIND_MAP, .type = &named_type), json, &given, at);
    EACH (const Named, variable, given) {
        if (variable->name != town_of(reader->world)->caches.words.money)
            value_map_set(&variables->named, variable->name, variable->value);
        else if (variable->value.kind == VALUE_NUMBER)
            variables->money = fixed(variable->value.number);
        else if (variable->value.kind != VALUE_NULL)
            read = refuse(reader->errors, PATH_KEY(at, "money"), "must be a number");
    }
    vec_free(&given);
    return read;
}

static void write_variables(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Variables *variables = value;
    put_object(out);
    put_fixed(put_key(out, "money"), variables->money);
    EACH_ENTRY (const Named, variable, variables->named)
        put_value(put_sym_key(out, variable->name), variable->value);
    put_object_end(out);
}

static uint64_t hash_variables(const void *value)
{
    const Variables *variables = value;
    return hash_step(field_hash(NULL, &named_field, &variables->named), (uint64_t)variables->money);
}

static void own_variables(void *value)
{
    Variables *variables = value, shared = *variables;
    field_copy(&named_field, &variables->named, &shared.named);
}

static void mark_variables(const Marker *marker, const void *value)
{
    field_mark(marker, &named_field, &((const Variables *)value)->named);
}

static void free_variables(void *value)
{
    field_free(&named_field, &((Variables *)value)->named);
}

static const Codec variables_codec = {
    .name = "variables",
    .schema = "{\"type\":\"object\",\"properties\":{\"money\":{\"type\":\"number\"}},"
              "\"additionalProperties\":{\"type\":[\"string\",\"number\",\"boolean\",\"null\"]}}",
    .read = read_variables,
    .write = write_variables,
    .is_empty = never_empty,
    .hash = hash_variables,
    .own = own_variables,
    .free = free_variables,
    .mark = mark_variables,
};

/* The definition */

static const Field opening_need_fields[] = {
    {FIELD("need", OpeningNeed, need, NEED)},
    {FIELD("level", OpeningNeed, level, KIND_FIXED), ZERO_TO_ONE},
};
static const Type opening_need_type = {TYPE(OpeningNeed, opening_need_fields)};

/* The fields that the definition and the state have in common. */
/* clang-format off */
#define LASTING(name, T, member, ...) FIELD(name, T, member, __VA_ARGS__), .flags = SPARSE
#define LASTING_FIELDS(T)                                                                        \
    {LASTING("home", T, home, PLACE), .doc = "Where they live."},                                  \
    {LASTING("traits", T, traits, KIND_MAP), .type = &level_type,                                  \
     .doc = "Their character: each from 0 to 1, and `traitDefault` if unset."},                  \
    {LASTING("values", T, values, KIND_MAP), .type = &level_type,                                  \
     .doc = "What they care about: each from 0 to 1, and 0 if unset."},                          \
    {LASTING("talents", T, talents, KIND_MAP), .type = &multiplier_type,                           \
     .doc = "For each skill, a multiplier on learning it."},                                     \
    {LASTING("instincts", T, instincts, KIND_MAP), .type = &multiplier_type,                       \
     .doc = "For each action, a multiplier on its weight."},                                     \
    {LASTING("tags", T, tags, ID_LIST), .doc = "Labels, for the term `is:`."},                     \
    {LASTING("born", T, born, KIND_FIXED), GIVEN(T, has_born),                                     \
     .doc = "The minute of their birth, often negative."},                                       \
    {LASTING("job", T, job, JOB), .doc = "Their work: `{id, place, action, shifts, days}`."},      \
    {LASTING("routine", T, routine, ROUTINE),                                                      \
     .doc = "Entries `[hour, place, action]`, or variants `{days, when, plan}`."},               \
    {LASTING("player", T, player, KIND_BOOL), .doc = "Whether they do only what they are told."},  \
    {LASTING("label", T, label, KIND_TEXT), .doc = "Words for them; kith only keeps it."},         \
    {LASTING("pose", T, pose, KIND_TEXT), .doc = "How a client might draw them."},                 \
    {LASTING("data", T, data, KIND_JSON), .doc = "Anything; kith only keeps it."}
/* clang-format on */

static const Field lasting_fields[] = {LASTING_FIELDS(Person)};
const Type lasting_type = {TYPE(Person, lasting_fields), .sparse = true};

static const Field def_fields[] = {
    LASTING_FIELDS(PersonDef),
    {FIELD("place", PersonDef, place, PLACE), .doc = "Where they begin; else at home."},
    {FIELD("needs", PersonDef, needs, KIND_MAP), .type = &opening_need_type,
     .doc = "The opening levels of their needs."},
    {FIELD("skills", PersonDef, skills, KIND_MAP), .type = &multiplier_type,
     .doc = "The opening levels of their skills."},
    {FIELD("vars", PersonDef, vars, KIND_CUSTOM), .codec = &variables_codec,
     .doc = "Their opening variables, `money` among them."},
    {FIELD("inv", PersonDef, inv, INVENTORY), .doc = "The items that they begin with."},
};
const Type person_def_type = {TYPE(PersonDef, def_fields), .sparse = true};

/* The state */

static const char *const doing_words[] = {"", "act", "travel", "wait", NULL};

static const Field doing_fields[] = {
    {FIELD("kind", Doing, kind, KIND_ENUM), .words = doing_words,
     .doc = "An action, a walk or a wait."},
    {FIELD("action", Doing, action, ACTION), .doc = "The action, or for a walk the one ahead."},
    {FIELD("place", Doing, place, PLACE), .doc = "Where it is done."},
    {FIELD("slot", Doing, slot, KIND_ID), .flags = SPARSE, .doc = "The slot taken."},
    {FIELD("target", Doing, target, KIND_PERSON), .flags = SPARSE | GONE_TOO, .doc = "With whom."},
    {FIELD("start", Doing, start, KIND_FIXED), .flags = PAST, .doc = "When it began."},
    {FIELD("end", Doing, end, KIND_FIXED), .doc = "When it is due to end."},
    {FIELD("from", Doing, from, PLACE), .flags = SPARSE, .doc = "Where a walk began."},
    {FIELD("to", Doing, to, PLACE), .flags = SPARSE, .doc = "Where it leads."},
    {FIELD("rank", Doing, rank, KIND_FIXED), .doc = "What an option must exceed to displace it."},
    {FIELD("layer", Doing, layer, KIND_ENUM), .words = layer_words, .doc = "What called for it."},
    {FIELD("seq", Doing, seq, KIND_LONG), .doc = "The queue item that ends it."},
    {FIELD("until", Doing, until, KIND_FIXED), GIVEN(Doing, has_until), .flags = SPARSE,
     .doc = "When it stops being required."},
    {FIELD("fills", Doing, fills, KIND_BOOL), .flags = SPARSE,
     .doc = "Whether the action lasts until then."},
    {FIELD("awaitsReport", Doing, awaits_report, KIND_BOOL), .flags = SPARSE,
     .doc = "Whether it is a walk that waits for `report`, until `end` at the latest."},
};

static bool check_doing(Reader *reader, void *value, const Path *at)
{
    const Doing *doing = value;
    if (doing->kind == DOING_ACT && !doing->action)
        return refuse(reader->errors, at, "an action must name its `action`");
    if (doing->kind == DOING_TRAVEL && (!doing->from || !doing->to))
        return refuse(reader->errors, at, "a walk must have a `from` and a `to`");
    return true;
}

const Type doing_type = {TYPE(Doing, doing_fields), .check = check_doing};

static const Field need_fields[] = {
    {FIELD("need", NeedState, need, NEED)},
    {FIELD("level", NeedState, level, KIND_FIXED), .flags = BOUNDED, ZERO_TO_ONE,
     .doc = "Its level when it was stored."},
    {FIELD("at", NeedState, at, KIND_FIXED), .flags = PAST, .doc = "When that was."},
    {FIELD("opening", NeedState, opening, KIND_SMALL), .flags = SPARSE,
     .doc = "Its level when the action began."},
};
static const Type need_state_type = {TYPE(NeedState, need_fields)};

static const Field practice_fields[] = {
    {FIELD("skill", Practice, skill, KIND_ID)},
    {FIELD("level", Practice, level, KIND_FIXED), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "Its level when last practised."},
    {FIELD("at", Practice, at, KIND_FIXED), .flags = PAST, .doc = "When that was."},
};
static const Type practice_type = {TYPE(Practice, practice_fields)};

static const Field habit_fields[] = {
    {FIELD("action", Habit, action, ACTION)},
    {FIELD("fast", Habit, fast, KIND_FIXED), .doc = "The part that follows each outcome."},
    {FIELD("slow", Habit, slow, KIND_FIXED), .doc = "The part that follows the fast one."},
};
static const Type habit_type = {TYPE(Habit, habit_fields), .tuple = true};

static const Field lockout_fields[] = {
    {FIELD("action", Lockout, action, ACTION), .flags = NOT_EMPTY, .doc = "What is barred."},
    {FIELD("place", Lockout, place, PLACE), .flags = SPARSE, .doc = "Where."},
    {FIELD("until", Lockout, until, KIND_FIXED), .doc = "Until when."},
};
static const Type lockout_type = {TYPE_NAMED("Bar", Lockout, lockout_fields)};

static const Field part_fields[] = {
    {FIELD("name", Part, name, KIND_TEXT), .flags = NOT_EMPTY, .doc = "The factor."},
    {FIELD("value", Part, value, KIND_FIXED), .doc = "Its value."},
    {FIELD("about", Part, about, KIND_PERSON), .flags = SPARSE | GONE_TOO,
     .doc = "Whom it concerns."},
};
static const Type part_type = {TYPE(Part, part_fields), .tuple = true};

static const Field decision_fields[] = {
    {FIELD("t", Decision, t, KIND_FIXED), .doc = "When it was made."},
    {FIELD("reason", Decision, reason, KIND_TEXT), .doc = "How it came about."},
    {FIELD("action", Decision, action, ACTION), .doc = "What was picked; none for waiting."},
    {FIELD("place", Decision, place, PLACE), .doc = "Where."},
    {FIELD("target", Decision, target, KIND_PERSON), .flags = GONE_TOO, .doc = "With whom."},
    {FIELD("layer", Decision, layer, KIND_ENUM), .words = layer_words,
     .doc = "What called for it."},
    {FIELD("rank", Decision, rank, KIND_FIXED), .doc = "Its rank."},
    {FIELD("weight", Decision, weight, KIND_FIXED), .doc = "Its weight."},
    {FIELD("until", Decision, until, KIND_FIXED), GIVEN(Decision, has_until),
     .doc = "When it stops being required."},
    {FIELD("parts", Decision, parts, KIND_LIST),
     .item = ITEM(Part, KIND_STRUCT, .type = &part_type), .doc = "The factors of its weight."},
};
static const Type decision_type = {TYPE(Decision, decision_fields), .sparse = true};

static const Field absence_fields[] = {
    {FIELD("until", Absence, until, KIND_FIXED), .doc = "When they are due back."},
    {FIELD("summary", Absence, summary, KIND_TEXT), .doc = "What it is about."},
    {FIELD("place", Absence, place, PLACE), .doc = "Where they will appear."},
    {FIELD("seq", Absence, seq, KIND_LONG), .doc = "The queue item that ends it."},
};
static const Type absence_type = {TYPE(Absence, absence_fields)};

const char *const status_words[] = {"active", "away", NULL};

static const Field person_fields[] = {
    {FIELD("status", Person, status, KIND_ENUM), .words = status_words,
     .doc = "Whether they are in play."},
    {FIELD("place", Person, place, PLACE),
     .doc = "Where they are; null while they walk or are away."},
    {FIELD("doing", Person, doing, KIND_STRUCT), .type = &doing_type, .flags = SPARSE,
     .doc = "What they are doing."},
    LASTING_FIELDS(Person),
    {FIELD("needs", Person, needs, KIND_MAP), .type = &need_state_type,
     .doc = "Their needs, as last stored."},
    {FIELD("skills", Person, skills, KIND_LARGE_MAP), .type = &practice_type, .flags = SPARSE,
     .doc = "Their skills, as last stored."},
    {FIELD("vars", Person, variables, KIND_CUSTOM), .codec = &variables_codec,
     .doc = "Their variables."},
    {FIELD("inv", Person, inv, INVENTORY), .flags = SPARSE, .doc = "What they carry."},
    {FIELD("directive", Person, directive, KIND_STRUCT), .type = &directive_type, .flags = SPARSE,
     .doc = "What they were last told to do."},
    {FIELD("habits", Person, habits, KIND_MAP), .type = &habit_type, .cap = HABITS_LIMIT,
     .flags = SPARSE, .doc = "For each action, `[fast, slow]`."},
    {FIELD("cooldowns", Person, cooldowns, KIND_LIST),
     .item = ITEM(Lockout, KIND_STRUCT, .type = &lockout_type), .flags = SPARSE,
     .doc = "Actions barred because they were just done."},
    {FIELD("backoffs", Person, backoffs, KIND_LIST),
     .item = ITEM(Lockout, KIND_STRUCT, .type = &lockout_type), .flags = SPARSE,
     .doc = "Actions barred where they failed."},
    {FIELD("lastAction", Person, last_action, ACTION), .flags = SPARSE,
     .doc = "The last action to end."},
    {FIELD("lastEnded", Person, last_ended, KIND_FIXED), .flags = SPARSE, .doc = "When it did."},
    {FIELD("decision", Person, decision, KIND_STRUCT), .type = &decision_type, .flags = SPARSE,
     .doc = "Their last choice."},
    {FIELD("holds", Person, holds, KIND_LIST), .item = ITEM(Sym, KIND_TEXT), .flags = SPARSE,
     .doc = "What keeps them from choosing."},
    {FIELD("away", Person, absence, KIND_STRUCT), .type = &absence_type, .flags = SPARSE,
     .doc = "Their absence."},
    {FIELD("near", Person, near, KIND_LIST), .item = ITEM(PersonId, KIND_PERSON), .cap = NEAR_LIMIT,
     .flags = SPARSE | LIVING | DISTINCT, .doc = "Who is within talking distance, by `observe`."},
    {FIELD("metNear", Person, met_near, KIND_LIST),
     .item = ITEM(PersonId, KIND_PERSON, .flags = GONE_TOO), .cap = MEETINGS_LIMIT, .flags = SPARSE,
     .doc = "Whom they have met in the game's space during their present action."},
    {FIELD("confined", Person, confined_seq, KIND_LONG), .flags = SPARSE,
     .doc = "The queue item that ends their confinement."},
    {FIELD("thinkSeq", Person, think_seq, KIND_LONG), .flags = SPARSE,
     .doc = "The queue item of their pending check."},
    {FIELD("thinkAt", Person, think_at, KIND_FIXED), .flags = SPARSE, .doc = "When it is due."},
    {FIELD("thinkIsBoundary", Person, think_is_boundary, KIND_BOOL), .flags = SPARSE,
     .doc = "Whether it is for a boundary, not an urge."},
    {FIELD("failures", Person, failures, KIND_INT), .flags = SPARSE | BOUNDED, NOT_NEGATIVE,
     .doc = "How often they failed at `failedAt`."},
    {FIELD("failedAt", Person, failed_at, KIND_FIXED), .flags = SPARSE,
     .doc = "When they last failed."},
};
const Type person_type = {TYPE(Person, person_fields)};
