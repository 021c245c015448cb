/* Gathers a person's options, layer by layer: each is an action, a place and perhaps a target. */
#include "core/modules/town/choosing/internal.h"

const Hook weigh_hook = {"weigh"}, ceiling_hook = {"ceiling"};
const char *const layer_words[] = {"idle", "need", "routine", "job", "story", NULL};

static bool means_here(const PlaceSpec *spec)
{
    EACH (const Where, where, *spec)
        if (where->kind == WHERE_HERE)
            return true;
    return !spec->count;
}

/* `spec`, unless the action is done at its target and has none yet. Targets are then sought where
 * the person is. */
static const PlaceSpec *sought_at(const Action *action, PersonId target, const PlaceSpec *spec)
{
    static const PlaceSpec here = {0};
    bool seeks = action->target == TARGET_PERSON && !target && spec->count == 1 &&
                 spec->at[0].kind == WHERE_TARGET;
    return seeks ? &here : spec;
}

static const Reaches *find_places(const Weigher *weigher, const PlaceSpec *spec, PersonId target)
{
    TownScratch *scratch = &weigher->town->scratch;
    uint32_t most =
        weigher->unabridged ? EQUALS_LIMIT : (uint32_t)weigher->settings->places_per_action;
    place_spec_find(weigher->world, spec, weigher->id, target,
                    person_origin(weigher->world, weigher->person),
                    &(Shortlist){&scratch->reaches, most, scratch->weighing.salt});
    return &scratch->reaches;
}

/* For the current action. */
static void add_places(Weigher *weigher, const Option *option, const PlaceSpec *spec)
{
    spec = sought_at(option->action, option->target, spec);
    const Reaches *reaches = find_places(weigher, spec, option->target);
    if (reaches->count)
        weigh_places(weigher, option, reaches->at, reaches->count);
    else /* Someone who has no place can still act where they are. */
        weigh_places(weigher, option, &(Reach){NULL, means_here(spec) ? 0 : NEVER}, 1);
}

static void add_action(Weigher *weigher, const Option *option, const PlaceSpec *spec)
{
    if (weigh_begin(weigher, option))
        add_places(weigher, option, spec);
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

static void add_directive(Weigher *weigher)
{
    const Directive *directive = &weigher->person->directive;
    if (!directive_is_active(weigher->world, directive))
        return;
    Option option =
        required(directive->action, LAYER_STORY,
                 directive->has_rank ? real(directive->rank) : weigher->settings->story_rank,
                 directive->has_until ? directive->until : NEVER);
    option.target = directive->target;
    add_action(weigher, &option, directive->at.count ? &directive->at : &directive->action->at);
}

static bool where_covers(const Weigher *weigher, const Where *where, const Place *place)
{
    switch (where->kind) {
    case WHERE_HERE:
        return true;
    case WHERE_TAG:
        return place_tagged(place, where->tag);
    case WHERE_HOME:
        return place_within(place, weigher->person->home);
    case WHERE_WORK:
        return place_within(place, weigher->person->job.place);
    case WHERE_PERSON:
        return place == person_place(weigher->world, where->person);
    default:
        return place_within(place, where->place);
    }
}

static bool is_done_at(const Weigher *weigher, const Action *action, const Place *place)
{
    EACH (const Where, where, action->at)
        if (where_covers(weigher, where, place))
            return true;
    EACH (const Action *const, offered, place->offers)
        if (*offered == action)
            return true;
    return !action->at.count;
}

/* A "*" entry with a place: anything that can be done there. */
static void add_anything_at(Weigher *weigher, Option option, const PlaceSpec *spec)
{
    const Reaches *reaches = find_places(weigher, spec, NOBODY);
    EACH (Def *const, def, rows_of(weigher->world, &action_table)->all) {
        option.action = (const Action *)*def;
        EACH (const Reach, reach, *reaches)
            if (is_done_at(weigher, option.action, reach->place) && weigh_begin(weigher, &option))
                weigh_places(weigher, &option, reach, 1);
    }
}

static void add_duty(Weigher *weigher, const Duty *duty)
{
    if (!duty->at)
        return;
    Option option = required(duty->action, duty->layer, duty->rank, duty->until);
    if (duty->action)
        add_action(weigher, &option, duty->at);
    else
        add_anything_at(weigher, option, duty->at);
}

/* They set out in time for the nearest workplace, so they may not then pick one that is too far. */
static void add_shift(Weigher *weigher, const Duty *shift)
{
    weigher->shift_start = shift->start > weigher->world->now ? shift->start : 0;
    add_duty(weigher, shift);
    weigher->shift_start = weigher->latest = 0;
}

static Option free_option(const Action *action)
{
    return (Option){.action = action, .layer = LAYER_NEED, .rank = action->rank};
}

static void add_free(Weigher *weigher, const Action *action)
{
    Option option = free_option(action);
    add_action(weigher, &option, &action->at);
}

/* As add_free, but it searches for places only if there are several and one of them may count. */
static void add_prospect(Weigher *weigher, const Prospect *prospect)
{
    const Action *action = prospect->action;
    if (!weigh_begin_prospect(weigher, prospect))
        return;
    TravelRange range =
        place_spec_range(weigher->world, sought_at(action, NOBODY, &action->at), weigher->id,
                         person_origin(weigher->world, weigher->person));
    if (range.nearest == NEVER)
        return;
    Option option = free_option(action);
    if (range.only)
        weigh_places(weigher, &option, &(Reach){range.only, range.nearest}, 1);
    else if (is_promising(weigher, prospect_within(weigher, prospect, &range)) &&
             conds_may_hold(action->when, &weigher->ctx))
        add_places(weigher, &option, &action->at);
}

/* So many free actions are put in order at a time, which keeps the sorting linear. */
enum { BATCH = 16 };

/* The most promising come first. They raise the cutoff, and the rest then need no weighing. */
static void add_free_actions(Weigher *weigher)
{
    const TownCaches *caches = &weigher->town->caches;
    if (weigher->keep == KEEP_ALL) {
        EACH (const Action *const, action, caches->free_actions)
            if (has_job_for(weigher, *action))
                add_free(weigher, *action);
        return;
    }
    bounds_begin(weigher);
    for (uint32_t first = 0; first < caches->free_actions.count; first += BATCH) {
        Prospect prospects[BATCH];
        uint32_t left = caches->free_actions.count - first;
        uint32_t count = find_prospects(weigher, caches->free_actions.at + first,
                                        left < BATCH ? left : BATCH, prospects);
        for (uint32_t i = 0; i < count; i++)
            if (is_promising(weigher, prospects[i]))
                add_prospect(weigher, &prospects[i]);
    }
}

/* Ties are broken by the person's luck at the time `t`. That counts no draw, so a look, a check and
 * the decision that follows it all agree. */
static Weigher begin_weighing(const World *world, PersonId id, Fixed t, double floor,
                              OptionFilter keep)
{
    Town *town = town_of(world);
    town->scratch.weighing.person = id;
    town->scratch.weighing.blocks_only = false;
    town->scratch.weighing.salt = luck_mix(~identity(world, id)->luck, (uint64_t)t);
    town->scratch.weighing.options.count = town->scratch.weighing.factors.count = 0;
    town->scratch.cutoff.rank = ANY_RANK;
    town->scratch.cutoff.weight = 0;
    town->scratch.cutoff.best.count = 0;
    return (Weigher){world, town_settings(world),          town, id, person_at(world, id), floor,
                     keep,  {.world = world, .person = id}};
}

static Weighing *end_weighing(const Weigher *weigher)
{
    Weighing *weighing = &weigher->town->scratch.weighing;
    if (weighing->options.count)
        hook_run(weigher->world, &weigh_hook, weighing);
    return weighing;
}

static Weighing *weigh_all(Weigher *weigher)
{
    const World *world = weigher->world;
    world_spend(world, weigher->town->caches.free_actions.count / ITEMS_SCANNED_A_UNIT);
    needs_forecast(world, weigher->id);
    find_duties(world, weigher->id, &weigher->duties);
    add_directive(weigher);
    if (chooses_freely(world, weigher->id)) {
        add_shift(weigher, &weigher->duties.job);
        add_duty(weigher, &weigher->duties.routine);
        add_free_actions(weigher);
    }
    return end_weighing(weigher);
}

Weighing *weigh_options(const World *world, PersonId id, double floor, OptionFilter keep)
{
    Weigher weigher = begin_weighing(world, id, world->now, floor, keep);
    return weigh_all(&weigher);
}

Weighing *weigh_against(const World *world, PersonId id, double rank, double weight)
{
    Weigher weigher = begin_weighing(world, id, world->now, ANY_RANK, KEEP_OPEN);
    weigher.town->scratch.cutoff.rank = rank;
    weigher.town->scratch.cutoff.weight = weight;
    return weigh_all(&weigher);
}

Weighing *weigh_as_decided(const World *world, PersonId id)
{
    Weigher weigher =
        begin_weighing(world, id, person_at(world, id)->decision.t, ANY_RANK, KEEP_ALL);
    return weigh_all(&weigher);
}

static Weighing *weigh_one(const World *world, PersonId id, const Action *action, bool unabridged)
{
    Weigher weigher = begin_weighing(world, id, world->now, ANY_RANK, KEEP_ALL);
    weigher.unabridged = unabridged;
    needs_forecast(world, id);
    find_duties(world, id, &weigher.duties);
    add_free(&weigher, action);
    return end_weighing(&weigher);
}

Weighing *weigh_action(const World *world, PersonId id, const Action *action)
{
    return weigh_one(world, id, action, false);
}

Weighing *weigh_unabridged(const World *world, PersonId id, const Action *action)
{
    return weigh_one(world, id, action, true);
}

void option_retest(const World *world, PersonId id, Option *option)
{
    Weigher weigher = begin_weighing(world, id, world->now, ANY_RANK, KEEP_ALL);
    weigher.town->scratch.weighing.blocks_only = true;
    weigh_blocks(&weigher, option);
    const Option *tested = end_weighing(&weigher)->options.at;
    option->blocked = tested->blocked;
    option->detail = tested->detail;
}
