/* Reading and writing hours, jobs, routines and directives. */
#include "core/modules/town/people/internal.h"
#include <string.h>

#define HOURS_SCHEMA                                                                               \
    "{\"type\":\"array\",\"items\":{\"type\":\"number\",\"minimum\":0,\"maximum\":24},"            \
    "\"minItems\":2,\"maxItems\":2}"
#define DAYS_SCHEMA "{\"type\":\"array\",\"items\":{\"type\":\"integer\",\"minimum\":0}}"
#define PLAN_SCHEMA                                                                                \
    "{\"type\":\"array\",\"items\":{\"type\":\"array\",\"minItems\":1,\"maxItems\":4}}"
#define WEEKDAYS KIND_LIST, .item = ITEM(int32_t, KIND_INT, NOT_NEGATIVE)

static const Field span_field = {
    .size = sizeof(Hours),
    .kind = KIND_ARRAY,
    .item = ITEM(Fixed, KIND_FIXED, .min = 0, .max = 24, .flags = REQUIRED)};

static bool read_hours(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    (void)field;
    return json_is_null(json) || read_field(reader, &span_field, json, value, at);
}

static void write_hours(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_field(out, &span_field, value);
}

const Codec hours_codec = {
    .name = "hours", .schema = HOURS_SCHEMA, .read = read_hours, .write = write_hours};

/* Jobs */

static const Field job_fields[] = {
    {FIELD("id", Job, id, KIND_ID), .flags = REQUIRED, .doc = "Names the job."},
    {FIELD("place", Job, place, PLACE), .flags = SPARSE,
     .doc = "Where it is done; else the action's `at`."},
    {FIELD("action", Job, action, ACTION), .flags = SPARSE, .doc = "What a shift requires."},
    {FIELD("shifts", Job, shifts, KIND_LIST), .item = &span_field, .flags = SPARSE,
     .doc = "Each as `[from, to]`, in hours."},
    {FIELD("days", Job, days, WEEKDAYS), .flags = SPARSE,
     .doc = "The weekdays on which shifts begin; else all."},
};
static const Type job_type = {TYPE(Job, job_fields)};

static bool read_job(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    return json_is_null(json) || read_struct(reader, &job_type, json, value, at);
}

static void write_job(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_struct(out, &job_type, value);
}

static void own_job(void *value)
{
    Job shared = *(Job *)value;
    struct_copy(&job_type, value, &shared);
}

static void mark_job(const Marker *marker, const void *value)
{
    struct_mark(marker, &job_type, value);
}

static void free_job(void *value)
{
    struct_free(&job_type, value);
}

const Codec job_codec = {
    .name = "job",
    .schema =
        "{\"type\":[\"object\",\"null\"],\"required\":[\"id\"],\"properties\":{\"id\":{\"type\":"
        "\"string\"},"
        "\"place\":{\"type\":\"string\"},\"action\":{\"type\":\"string\"},"
        "\"shifts\":{\"type\":\"array\",\"items\":" HOURS_SCHEMA "},\"days\":" DAYS_SCHEMA "}}",
    .read = read_job,
    .write = write_job,
    .own = own_job,
    .free = free_job,
    .mark = mark_job,
};

/* Routines */

static bool read_activity(Reader *reader, const Field *field, json_t *json, void *value,
                          const Path *at)
{
    (void)field;
    const char *text = json_string_value(json);
    if (text && (strcmp(text, "*") == 0 || strcmp(text, "free") == 0))
        return true;
    return read_field(reader, ITEM(const Action *, ACTION), json, value, at);
}

static void write_activity(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Action *action = *(const Action *const *)value;
    put_text(out, action ? action->def.id->text : "*");
}

static const Codec activity_codec = {
    .name = "activity",
    .schema = "{\"type\":\"string\"}",
    .read = read_activity,
    .write = write_activity,
    .is_empty = never_empty,
};

static const Field entry_option_fields[] = {
    {FIELD("rank", RoutineEntry, rank, KIND_FIXED), GIVEN(RoutineEntry, has_rank),
     .doc = "Else the setting `routineRank`."},
    {FIELD("with", RoutineEntry, with, KIND_JSON), .doc = "With whom, as a hint for clients."},
};
static const Type entry_options_type = {TYPE(RoutineEntry, entry_option_fields), .sparse = true};

static const Field entry_fields[] = {
    {FIELD("hour", RoutineEntry, hour, KIND_FIXED), .min = 0, .max = 24, .flags = REQUIRED,
     .doc = "When it begins."},
    {FIELD("at", RoutineEntry, at, PLACE_SPEC), .doc = "Where; else the action's `at`."},
    {FIELD("do", RoutineEntry, action, KIND_CUSTOM), .codec = &activity_codec,
     .doc = "An action, or `*`."},
    {FIELD_NAME("options"), .size = sizeof(RoutineEntry), .kind = KIND_STRUCT,
     .type = &entry_options_type, .flags = SPARSE, .doc = "Its `rank` and `with`."},
};
static const Type entry_type = {TYPE(RoutineEntry, entry_fields), .tuple = true};

enum { PLAN_LIMIT = 1440 };

static bool sort_plan(Reader *reader, void *value, const Path *at)
{
    RoutineVariant *variant = value;
    if (variant->plan.count > PLAN_LIMIT)
        return refuse(reader->errors, at, "a plan has at most %d entries", PLAN_LIMIT);
    for (uint32_t i = 0; i < variant->plan.count; i++) {
        RoutineEntry entry = variant->plan.at[i];
        if (entry.hour < 0)
            return refuse(reader->errors, at, "a plan's hours are from 0 to 24");
        entry.hour %= 24 * FX_ONE;
        uint32_t place = i;
        for (; place && variant->plan.at[place - 1].hour > entry.hour; place--)
            variant->plan.at[place] = variant->plan.at[place - 1];
        variant->plan.at[place] = entry;
    }
    return true;
}

static const Field variant_fields[] = {
    {FIELD("plan", RoutineVariant, plan, KIND_LIST),
     .item = ITEM(RoutineEntry, KIND_STRUCT, .type = &entry_type), .flags = REQUIRED,
     .doc = "Its entries."},
    {FIELD("days", RoutineVariant, days, WEEKDAYS), .flags = SPARSE,
     .doc = "The weekdays that it fits; else all."},
    {FIELD("when", RoutineVariant, when, CONDS), .flags = SPARSE,
     .doc = "Conditions for it to fit."},
};
static const Type variant_type = {TYPE(RoutineVariant, variant_fields), .check = sort_plan};
static const Field variants_field = {.size = sizeof(Routine),
                                     .kind = KIND_LIST,
                                     .item =
                                         ITEM(RoutineVariant, KIND_STRUCT, .type = &variant_type)};

static bool read_routine(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    (void)field;
    if (!json_is_array(json_array_get(json, 0)))
        return read_field(reader, &variants_field, json, value, at);
    Routine *routine = value;
    *routine = (Routine){mem_new(sizeof(RoutineVariant)), 1, 1};
    return read_member(reader, &variant_fields[0], json, routine->at, at) &&
           sort_plan(reader, routine->at, at);
}

static void write_routine(Writer *out, const Field *field, const void *value)
{
    (void)field;
    const Routine *routine = value;
    const RoutineVariant *first = routine->at;
    if (routine->count == 1 && first->plan.count && !first->days.count && !first->when)
        put_member(out, &variant_fields[0], first);
    else
        put_field(out, &variants_field, routine);
}

static void own_routine(void *value)
{
    Routine shared = *(Routine *)value;
    field_copy(&variants_field, value, &shared);
}

static void mark_routine(const Marker *marker, const void *value)
{
    field_mark(marker, &variants_field, value);
}

static void free_routine(void *value)
{
    field_free(&variants_field, value);
}

const Codec routine_codec = {
    .name = "routine",
    .schema =
        "{\"anyOf\":[" PLAN_SCHEMA ",{\"type\":[\"array\",\"null\"],\"items\":{\"type\":\"object\","
        "\"required\":[\"plan\"],\"properties\":{\"plan\":" PLAN_SCHEMA ",\"days\":" DAYS_SCHEMA ","
        "\"when\":{\"type\":[\"string\",\"array\"]}}}}]}",
    .read = read_routine,
    .write = write_routine,
    .is_empty = vec_is_empty,
    .own = own_routine,
    .free = free_routine,
    .mark = mark_routine,
};

/* Directives */

static const Field directive_fields[] = {
    {FIELD("do", Directive, action, ACTION), .flags = REQUIRED, .doc = "The action required."},
    {FIELD("at", Directive, at, PLACE_SPEC), .doc = "Where; else the action's `at`."},
    {FIELD("target", Directive, target, KIND_PERSON), .doc = "With whom."},
    {FIELD("until", Directive, until, KIND_FIXED), GIVEN(Directive, has_until),
     .doc = "When it lapses. An action that fills lasts until then."},
    {FIELD("rank", Directive, rank, KIND_FIXED), GIVEN(Directive, has_rank),
     .doc = "Else the setting `storyRank`."},
    {FIELD("repeat", Directive, repeat, KIND_BOOL),
     .doc = "Whether it still holds once it has been done."},
    {FIELD("label", Directive, label, KIND_TEXT), .doc = "Passed back in its events."},
    {FIELD("done", Directive, done, KIND_BOOL),
     .doc = "Whether its action has been started. The world sets this."},
};
const Type directive_type = {TYPE(Directive, directive_fields), .sparse = true};
