/* One option's rank, blocks and weight. */
#include "core/town/choosing.h"

/* Keeps a product of many factors finite. */
#define WEIGHT_LIMIT 1e9

static double level_on_arrival(const Scales *scales, const Relief *relief, double minutes)
{
    const Outlook *outlook = &scales->town->outlooks.at[relief->need->def.index];
    return clamp01(outlook->level + outlook->slope * minutes);
}

/* A free option that does much for an urgent need ranks higher than its action does. */
static double lifted_rank(const Scales *scales, const Option *option, double minutes)
{
    const TownSettings *settings = scales->settings;
    double rank = option->rank;
    EACH (const Relief, relief, option->action->relieves) {
        double level = level_on_arrival(scales, relief, minutes), reached = level + LEVEL_TOLERANCE;
        if (reached < scales->town->outlooks.at[relief->need->def.index].urgent ||
            midpoint(relief->amount) * quality_of(option->place) + LEVEL_TOLERANCE <
                settings->lift_relief)
            continue;
        rank = greater(rank, settings->urgent_rank);
        if (reached >= settings->desperate)
            rank = greater(rank,
                           real(fixed(settings->desperate_rank +
                                      (level - settings->desperate) * settings->desperate_slope)));
    }
    return rank;
}

/* Blocks */

static void prepare(Scales *scales, const Action *action)
{
    const World *world = scales->world;
    const Person *person = scales->person;
    scales->prepared = true;
    scales->blocked = NULL;
    scales->detail = NULL;
    if (action->job && action->job != person->job.id) {
        scales->blocked = "needs the job";
        scales->detail = action->job;
    } else if (action->who &&
               (scales->detail = conds_failing(
                    action->who, &(Ctx){.world = world, .person = scales->id, .action = action}))) {
        scales->blocked = "not for them:";
    } else if (action->cooldown > 0 && bar_holds(world, &person->cooldowns, action, NULL)) {
        scales->blocked = "on cooldown";
    }
    scales->habit = habit_of(world, scales->id, action);
    scales->instinct = instinct_of(world, scales->id, action);
}

static bool works_there(const Person *person, const Option *option)
{
    return option->action->job && place_within(option->place, person->job.place);
}

static const char *slot_block(const Scales *scales, Option *option, const Ctx *ctx)
{
    const Doing *doing = &scales->person->doing;
    const Slot *slot = find_by_sym(&option->place->slots, option->action->slot);
    if (!slot)
        return NULL;
    if (slot->capacity.who && (option->detail = conds_failing(slot->capacity.who, ctx)))
        return "the slot is not for them:";
    bool theirs =
        doing->kind == DOING_ACT && doing->place == option->place && doing->slot == slot->name;
    if (!slot->capacity.count || theirs ||
        slot_taken(option->place, slot->name) < slot->capacity.count)
        return NULL;
    option->detail = slot->name;
    return "full: no free";
}

static bool target_is_there(const Scales *scales, const Option *option)
{
    return option->place && option->target != scales->id &&
           person_root(scales->world, option->target) == option->place->root;
}

/* The first block that applies, or NULL. */
static const char *first_block(const Scales *scales, Option *option, const Ctx *ctx)
{
    const Action *action = option->action;
    const Person *person = scales->person;
    option->detail = scales->detail;
    if (scales->blocked)
        return scales->blocked;
    if (person->backoffs.count &&
        bar_holds(scales->world, &person->backoffs, action, option->place))
        return "failed there a moment ago";
    if (option->travel == NEVER)
        return "unreachable";
    Fixed arrival = scales->world->now + option->travel;
    if (!hours_hold(action->hours, arrival))
        return "outside its hours";
    if (!place_is_open(option->place, arrival) && !works_there(person, option))
        return "closed";
    const char *slot = action->slot && option->place ? slot_block(scales, option, ctx) : NULL;
    if (slot)
        return slot;
    if (action->when && (option->detail = conds_failing(action->when, ctx)))
        return "needs";
    if (action->target == TARGET_PERSON && !target_is_there(scales, option))
        return "target absent";
    return NULL;
}

Sym option_block_text(const World *world, const Option *option)
{
    return option->detail ? sym_format(world, "%s %s", option->blocked, option->detail->text)
                          : sym(world, option->blocked);
}

/* Weight */

static inline void scale(Weighing *weighing, Option *option, Sym name, double factor)
{
    if (factor == 1)
        return;
    option->weight *= factor;
    vec_push(&weighing->factors,
             (Factor){.interned = name, .value = factor, .option = weighing->options.count - 1});
}

void option_scale(Weighing *weighing, Option *option, const char *name, PersonId about,
                  double factor)
{
    if (factor == 1)
        return;
    option->weight = clamp(option->weight * factor, 0, WEIGHT_LIMIT);
    vec_push(&weighing->factors, (Factor){.name = name,
                                          .value = factor,
                                          .about = about,
                                          .option = (uint32_t)(option - weighing->options.at)});
}

/* B = base + the sum over needs of curve(L) * min(R, max(L, reliefFloor)) */
static double appeal(const Scales *scales, const Option *option, double minutes, const Ctx *ctx)
{
    double sum = option->action->base;
    EACH (const Relief, relief, option->action->relieves) {
        double level = level_on_arrival(scales, relief, minutes);
        double urgency =
            curve_at(scales->town->outlooks.at[relief->need->def.index].curve, level, ctx);
        sum += urgency * lesser(midpoint(relief->amount) * quality_of(option->place),
                                greater(level, scales->settings->relief_floor));
    }
    return option->layer == LAYER_NEED ? sum : greater(sum, 0) + 1;
}

static void consider(const Scales *scales, Option *option, const Ctx *ctx)
{
    const Weight *considerations = option->action->considerations;
    uint32_t count = weight_count(considerations);
    for (uint32_t i = 0; i < count; i++) {
        double value = greater(0, weight_factor(considerations, i, ctx));
        if (scales->settings->compensate && value < 1)
            value += (1 - value) * (1 - 1.0 / count) * value;
        scale(&scales->town->weighing, option, weight_factor_name(considerations, i), value);
    }
}

static bool did_it_last(const Scales *scales, const Option *option)
{
    const Person *person = scales->person;
    return option->action == person->last_action && option->layer == LAYER_NEED &&
           !option->action->sleep &&
           minutes_since(scales->world, person->last_ended) < scales->settings->repeat_window;
}

static void find_weight(const Scales *scales, Option *option, double minutes, const Ctx *ctx)
{
    const TownSettings *settings = scales->settings;
    const Doing *doing = &scales->person->doing;
    Town *town = scales->town;
    Weighing *weighing = &town->weighing;
    double base = appeal(scales, option, minutes, ctx);
    if (!(base > 0)) {
        option->blocked = "no appeal";
        return;
    }
    option->weight = 1;
    scale(weighing, option, town->words.base, base);
    if (option->action->considerations)
        consider(scales, option, ctx);
    scale(weighing, option, town->words.habit, scales->habit);
    scale(weighing, option, town->words.instinct, scales->instinct);
    scale(weighing, option, town->words.travel, 1 / (1 + minutes / settings->travel_scale));
    if (did_it_last(scales, option))
        scale(weighing, option, town->words.did_it_last, settings->repeat);
    if (doing->action == option->action && doing->place == option->place)
        scale(weighing, option, town->words.carrying_on, settings->inertia);
    option->weight = clamp(option->weight, 0, WEIGHT_LIMIT);
}

void weigh_option(Scales *scales, const Option *option)
{
    double minutes = option->travel == NEVER ? 0 : real(option->travel);
    double rank = option->layer == LAYER_NEED ? lifted_rank(scales, option, minutes) : option->rank;
    if (rank <= scales->floor)
        return;
    if (!scales->prepared)
        prepare(scales, option->action);

    Weighing *weighing = &scales->town->weighing;
    vec_push(&weighing->options, *option);
    Option *added = &weighing->options.at[weighing->options.count - 1];
    Ctx ctx = {.world = scales->world,
               .person = scales->id,
               .target = option->target,
               .place = option->place,
               .action = option->action};
    added->rank = rank;
    added->blocked = first_block(scales, added, &ctx);
    if (!added->blocked)
        find_weight(scales, added, minutes, &ctx);
}

void option_parts(const World *world, const Weighing *weighing, const Option *option, Parts *parts)
{
    uint32_t index = (uint32_t)(option - weighing->options.at);
    parts->count = 0;
    EACH (const Factor, factor, weighing->factors)
        if (factor->option == index)
            vec_push(parts, (Part){factor->name ? sym(world, factor->name) : factor->interned,
                                   fixed(factor->value), factor->about});
}
