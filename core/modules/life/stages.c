/* Ages and stages, what people take on as they grow, and the care of those kept at home. */
#include "core/modules/life/cradle.h"
#include <string.h>

double life_age(const World *world, PersonId person)
{
    const Person *self = person_at(world, person);
    return self->has_born ? years_between(world, self->born, world->now)
                          : life_settings(world)->age_unknown;
}

bool is_old_enough(const World *world, PersonId person, Ability ability)
{
    (void)ability;
    return !person_at(world, person)->has_born ||
           life_age(world, person) >= life_settings(world)->infancy;
}

bool is_in_childhood(const World *world, PersonId person)
{
    return life_age(world, person) < life_settings(world)->childhood ||
           (!person_at(world, person)->has_born &&
            person_tagged(world, person, cradle_of(world)->words.child));
}

/* How many of the stages have begun for them. */
static uint32_t stages_reached(const World *world, PersonId person)
{
    const LifeSettings *settings = life_settings(world);
    double age = life_age(world, person);
    uint32_t reached = settings->stages.count;
    while (reached && age < settings->stages.at[reached - 1].from)
        reached--;
    return reached;
}

Sym life_stage(const World *world, PersonId person)
{
    uint32_t reached = stages_reached(world, person);
    return reached ? life_settings(world)->stages.at[reached - 1].name : NULL;
}

/* Events */

typedef struct {
    PersonId id;
    Sym from, to;
} Grown;

static const Field grown_fields[] = {
    {FIELD("id", Grown, id, KIND_PERSON), .doc = "Who."},
    {FIELD("from", Grown, from, KIND_ID), .doc = "The stage that they were in."},
    {FIELD("to", Grown, to, KIND_ID), .doc = "The stage that they are in now."},
};
static const Type grown_type = {TYPE(Grown, grown_fields)};

const EventType stage_event = {.name = "stage",
                               .doc = "Someone reached another stage of life.",
                               .data = &grown_type,
                               .sight = SEEN_BY_PRESENT,
                               .weight = 0.3,
                               .tell = "{id} grew from {from} to {to}"};

typedef struct {
    PersonId id;
    Sym pointer, detail;
} Misfit;

static const Field misfit_fields[] = {
    {FIELD("id", Misfit, id, KIND_PERSON), .doc = "Who went without."},
    {FIELD("pointer", Misfit, pointer, KIND_TEXT),
     .doc = "Where in the template, or in the stage's entry."},
    {FIELD("detail", Misfit, detail, KIND_TEXT), .doc = "What was wrong."},
};
static const Type misfit_type = {TYPE(Misfit, misfit_fields)};

const EventType misfit_event = {.name = "cradle:misfit",
                                .doc =
                                    "Part of `template` or `onStage` came out wrong for someone, "
                                    "such as a place that does not exist, and was left out.",
                                .data = &misfit_type,
                                .sight = SEEN_BY_NOBODY};

void tell_misfit(World *world, PersonId person, const Errors *errors)
{
    EACH (const Error, error, errors->list)
        emit(world, &misfit_event,
             &(Misfit){person, sym(world, error->pointer), sym(world, error->detail)});
}

/* Taking on */

typedef union {
    const Place *home;
    Job job;
    Routine routine;
    GroupList groups;
    Syms tags;
} StageChangeValue;

static void take(World *world, PersonId person, StageChangePart what, const StageChangeValue *value)
{
    switch (what) {
    case TAKE_HOME:
        if (chooses_freely(world, person))
            person_set_home(world, person, value->home);
        break;
    case TAKE_JOB:
        person_set_job(world, person, &value->job);
        break;
    case TAKE_ROUTINE:
        person_set_routine(world, person, &value->routine);
        break;
    case TAKE_GROUPS:
        EACH (const GroupRef, group, value->groups)
            group_join(world, person, *group);
        break;
    case TAKE_TAGS:
        EACH (const Sym, tag, value->tags)
            person_tag(world, person, *tag);
        if (syms_have(&value->tags, cradle_of(world)->words.child))
            guard_enforce_around(world, person);
        break;
    default:
        /* Without a `born`, the tag is all that says that they are a child. */
        EACH (const Sym, tag, value->tags)
            if (*tag != cradle_of(world)->words.child || person_at(world, person)->has_born)
                person_untag(world, person, *tag);
    }
}

static void fill_and_take(World *world, const StageChange *change, StageChangePart what,
                          const Ctx *ctx)
{
    const Field *field = &stage_change_type.fields[what];
    json_t *json = pattern_fill(&change->takes[what], ctx);
    Errors errors = {0};
    Reader reader = {.world = world, .errors = &errors, .stored = true};
    StageChangeValue value;
    memset(&value, 0, sizeof value);
    if (read_field(&reader, field->item, json, &value, PATH_KEY(NULL, field->name)))
        take(world, ctx->person, what, &value);
    tell_misfit(world, ctx->person, &errors);
    field_free(field->item, &value);
    reader_free(&reader);
    errors_free(&errors);
    json_decref(json);
}

static const StageChange *change_for(const StageChanges *entry, const Ctx *ctx)
{
    EACH (const StageChange, change, entry->changes)
        if (conds_hold(change->when, ctx))
            return change;
    return NULL;
}

void stage_take_on(World *world, PersonId person, Sym stage, const json_t *own)
{
    const StageChanges *entry =
        stage ? find_by_sym(&life_declarations(world)->on_stage, stage) : NULL;
    if (!entry || !person_lives(world, person))
        return;
    Stream stream = person_stream(world, person);
    Ctx ctx = {.world = world,
               .person = person,
               .target = tree_node(tree_of(world), person).parents[0],
               .stream = &stream};
    const StageChange *change = change_for(entry, &ctx);
    if (!change)
        return;
    for (StageChangePart what = 0; what < TAKE_COUNT; what++) {
        bool overruled =
            what <= TAKE_ROUTINE && json_object_get(own, stage_change_type.fields[what].name);
        if (change->takes[what].json && !overruled)
            fill_and_take(world, change, what, &ctx);
    }
    effects_run(world, change->then, &ctx, stage);
}

/* The index of the first stage that is new to someone last seen in `from`, who has now begun
 * `reached` stages. If `from` has been removed from the settings, only their present stage is
 * new. */
static uint32_t first_new_stage(const LifeSettings *settings, Sym from, uint32_t reached)
{
    if (!from)
        return 0;
    for (uint32_t i = 0; i < settings->stages.count; i++)
        if (settings->stages.at[i].name == from)
            return i + 1;
    return reached ? reached - 1 : 0;
}

void stages_daily(World *world, PersonId person)
{
    minority_keep_pace(world, person);
    Life *life = life_of(world, person);
    Sym from = life->stage, to = life_stage(world, person);
    if (to == from)
        return;
    life->stage = to;
    cradle_of(world)->housebound_known = false;
    emit(world, &stage_event, &(Grown){person, from, to});

    const LifeSettings *settings = life_settings(world);
    uint32_t reached = stages_reached(world, person);
    for (uint32_t i = first_new_stage(settings, from, reached); i < reached; i++)
        stage_take_on(world, person, settings->stages.at[i].name, NULL);
}

/* Staying at home */

bool is_housebound(const World *world, PersonId person)
{
    return syms_have(&life_settings(world)->home_stages, life_of(world, person)->stage);
}

void keep_at_home(World *world, void *call)
{
    Weighing *weighing = call;
    if (!is_housebound(world, weighing->person))
        return;
    const Place *home = person_at(world, weighing->person)->home;
    EACH (Option, option, weighing->options) {
        bool at_home = home ? place_within(option->place, home) : option->travel == 0;
        if (!at_home && !option->blocked && option->layer != LAYER_STORY)
            option_veto(option, "too young to leave home");
    }
}

static const People *housebound(World *world)
{
    Cradle *cradle = cradle_of(world);
    if (!cradle->housebound_known) {
        cradle->housebound.count = 0;
        EACH (const PersonId, person, world->living)
            if (is_housebound(world, *person))
                vec_push(&cradle->housebound, *person);
        cradle->housebound_known = true;
    }
    return &cradle->housebound;
}

void care_hourly(World *world)
{
    double most = life_settings(world)->care;
    const People *cared_for = housebound(world);
    EACH (const PersonId, person, *cared_for) {
        if (!person_is_active(world, *person))
            continue;
        EACH (Def *const, def, rows_of(world, &need_table)->all)
            if (need_level(world, *person, (const Need *)*def) > most)
                need_set(world, *person, (const Need *)*def, most);
    }
}
