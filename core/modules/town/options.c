/* Gathers a person's options, layer by layer: each is an action, a place and perhaps a target. */
#include "core/modules/town/choosing.h"

const Hook weigh_hook = {"weigh"};
const char *const layer_words[] = {"idle", "need", "routine", "job", "story", NULL};

static bool means_here(const PlaceSpec *spec)
{
    EACH (const Where, where, *spec)
        if (where->kind == WHERE_HERE)
            return true;
    return !spec->count;
}

/* For an action that is done at its target, with none given: wherever those nearby are. */
static bool seeks_target(const Option *option, const PlaceSpec *spec)
{
    return option->action->target == TARGET_PERSON && !option->target && spec->count == 1 &&
           spec->at[0].kind == WHERE_TARGET;
}

static void add_action(Scales *scales, const Option *option, const PlaceSpec *spec)
{
    static const PlaceSpec here = {0};
    Reaches *reaches = &scales->town->reaches;
    if (!weigh_begin(scales, option))
        return;
    spec = seeks_target(option, spec) ? &here : spec;
    place_spec_find(scales->world, spec, scales->id, option->target, reaches);
    if (reaches->count)
        weigh_places(scales, option, reaches->at, reaches->count);
    else /* Someone who has no place can still act where they are. */
        weigh_places(scales, option, &(Reach){NULL, means_here(spec) ? 0 : NEVER}, 1);
}

static Option required(const Action *action, Layer layer, double rank, Fixed until)
{
    bool ends = until != NEVER;
    return (Option){.action = action,
                    .layer = layer,
                    .rank = rank,
                    .has_until = ends,
                    .until = ends ? fixed_add(until, 0) : 0,
                    .fills = ends && action && action->fill};
}

static void add_directive(Scales *scales)
{
    const Directive *directive = &scales->person->directive;
    if (!directive_is_active(scales->world, directive))
        return;
    Option option =
        required(directive->action, LAYER_STORY,
                 directive->has_rank ? real(directive->rank) : scales->settings->story_rank,
                 directive->has_until ? directive->until : NEVER);
    option.target = directive->target;
    add_action(scales, &option, directive->at.count ? &directive->at : &directive->action->at);
}

static void add_job(Scales *scales)
{
    const Job *job = &scales->person->job;
    Fixed until = job->action ? shift_end(scales->world, job) : NEVER;
    if (until == NEVER)
        return;
    PlaceSpec work = {&(Where){.kind = WHERE_WORK}, 1, 1};
    Option option = required(job->action, LAYER_JOB, scales->settings->job_rank, until);
    add_action(scales, &option, job->place ? &work : &job->action->at);
}

static bool where_covers(const Scales *scales, const Where *where, const Place *place)
{
    switch (where->kind) {
    case WHERE_HERE:
        return true;
    case WHERE_TAG:
        return place_tagged(place, where->tag);
    case WHERE_HOME:
        return place_within(place, scales->person->home);
    case WHERE_WORK:
        return place_within(place, scales->person->job.place);
    case WHERE_PERSON:
        return place == person_place(scales->world, where->person);
    default:
        return place_within(place, where->place);
    }
}

static bool is_done_at(const Scales *scales, const Action *action, const Place *place)
{
    EACH (const Where, where, action->at)
        if (where_covers(scales, where, place))
            return true;
    EACH (const Action *const, offered, place->offers)
        if (*offered == action)
            return true;
    return !action->at.count;
}

/* A "*" entry with a place: anything that can be done there. */
static void add_anything_at(Scales *scales, Option option, const PlaceSpec *spec)
{
    Reaches *reaches = &scales->town->reaches;
    place_spec_find(scales->world, spec, scales->id, NOBODY, reaches);
    EACH (Def *const, def, rows_of(scales->world, &action_table)->all) {
        option.action = (const Action *)*def;
        EACH (const Reach, reach, *reaches)
            if (is_done_at(scales, option.action, reach->place) && weigh_begin(scales, &option))
                weigh_places(scales, &option, reach, 1);
    }
}

static void add_routine(Scales *scales)
{
    Fixed until;
    const Entry *entry = routine_entry(scales->world, scales->id, &until);
    if (!entry || entry_is_free(entry))
        return;
    Option option =
        required(entry->action, LAYER_ROUTINE,
                 entry->has_rank ? real(entry->rank) : scales->settings->routine_rank, until);
    if (entry->action)
        add_action(scales, &option, entry->at.count ? &entry->at : &entry->action->at);
    else
        add_anything_at(scales, option, &entry->at);
}

static void add_free(Scales *scales, const Action *action)
{
    add_action(scales, &(Option){.action = action, .layer = LAYER_NEED, .rank = action->rank},
               &action->at);
}

static Scales begin_weighing(const World *world, PersonId id, double floor, Keep keep)
{
    Town *town = town_of(world);
    town->weighing.person = id;
    town->weighing.options.count = town->weighing.factors.count = 0;
    town->mark.rank = ANY_RANK;
    town->mark.weight = 0;
    town->mark.best.count = 0;
    return (Scales){world, town_settings(world),          town, id, person_at(world, id), floor,
                    keep,  {.world = world, .person = id}};
}

static Weighing *end_weighing(const Scales *scales)
{
    Weighing *weighing = &scales->town->weighing;
    if (weighing->options.count)
        hook_run(scales->world, &weigh_hook, weighing);
    return weighing;
}

Weighing *weigh_options(const World *world, PersonId id, double floor, Keep keep)
{
    Scales scales = begin_weighing(world, id, floor, keep);
    needs_look_ahead(world, id);
    add_directive(&scales);
    if (!scales.person->player) {
        add_job(&scales);
        add_routine(&scales);
        EACH (const Action *const, action, scales.town->free_actions)
            if (!(*action)->job || (*action)->job == scales.person->job.id)
                add_free(&scales, *action);
    }
    return end_weighing(&scales);
}

Weighing *weigh_action(const World *world, PersonId id, const Action *action)
{
    Scales scales = begin_weighing(world, id, ANY_RANK, KEEP_ALL);
    needs_look_ahead(world, id);
    add_free(&scales, action);
    return end_weighing(&scales);
}

void option_retest(const World *world, PersonId id, Option *option)
{
    Scales scales = begin_weighing(world, id, ANY_RANK, KEEP_ALL);
    weigh_blocks(&scales, option);
    const Option *tested = end_weighing(&scales)->options.at;
    option->blocked = tested->blocked;
    option->detail = tested->detail;
}
