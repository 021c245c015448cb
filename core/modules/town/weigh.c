/* One option's rank, blocks and weight.
 *
 * Most options never come near being drawn. So the arithmetic comes first, and while deciding, an
 * option that falls short of the mark set by those before it is dropped with its blocks untested.
 */
#include "core/modules/town/choosing.h"

/* Keeps a product of many factors finite. */
#define WEIGHT_LIMIT 1e9

/* Blocks */

static const char *action_block(Scales *scales, const Action *action)
{
    const Person *person = scales->person;
    if (action->job && action->job != person->job.id) {
        scales->detail = action->job;
        return "needs the job";
    }
    scales->ctx.place = NULL;
    scales->ctx.target = NOBODY;
    scales->detail = action->who ? conds_failing(action->who, &scales->ctx) : NULL;
    if (scales->detail)
        return "not for them:";
    if (action->cooldown > 0 && bar_holds(scales->world, &person->cooldowns, action, NULL))
        return "on cooldown";
    return NULL;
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
static const char *first_block(const Scales *scales, Option *option)
{
    const Ctx *ctx = &scales->ctx;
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

void weigh_blocks(Scales *scales, const Option *option)
{
    Option tested = *option;
    scales->ctx.action = option->action;
    scales->blocked = action_block(scales, option->action);
    scales->ctx.place = option->place;
    scales->ctx.target = option->target;
    tested.blocked = first_block(scales, &tested);
    tested.weight = 1;
    vec_push(&scales->town->weighing.options, tested);
}

/* Rank and weight */

static double lifted_rank(const TownSettings *settings, double level)
{
    if (level + LEVEL_TOLERANCE < settings->desperate)
        return settings->urgent_rank;
    double rank =
        settings->desperate_rank + (level - settings->desperate) * settings->desperate_slope;
    return greater(settings->urgent_rank, real(fixed(rank)));
}

/* B = base + the sum over needs of curve(L) * min(R, max(L, reliefFloor)), where L is the level on
 * arrival and R the relief. A free option that does much for an urgent need is lifted in rank. */
static inline void find_appeal(const Scales *scales, Option *option, double minutes)
{
    const TownSettings *settings = scales->settings;
    double quality = quality_of(option->place), sum = option->action->base;
    EACH (const Relief, relief, option->action->relieves) {
        const Outlook *outlook = &scales->town->outlooks.at[relief->need->def.index];
        double level = clamp01(outlook->level + outlook->slope * minutes);
        double amount = midpoint(relief->amount) * quality;
        if (level + LEVEL_TOLERANCE >= outlook->urgent && option->layer == LAYER_NEED &&
            amount + LEVEL_TOLERANCE >= settings->lift_relief)
            option->rank = greater(option->rank, lifted_rank(settings, level));
        double counted = lesser(amount, greater(level, settings->relief_floor));
        sum += counted * curve_at(outlook->curve, level, &scales->ctx);
    }
    option->base = option->layer == LAYER_NEED ? sum : greater(sum, 0) + 1;
}

static double repeat_factor(const World *world, const Person *person, const Option *option)
{
    const TownSettings *settings = town_settings(world);
    bool repeats = option->action == person->last_action && option->layer == LAYER_NEED &&
                   !option->action->sleep &&
                   minutes_since(world, person->last_ended) < settings->repeat_window;
    return repeats ? settings->repeat : 1;
}

static double travel_factor(const TownSettings *settings, double minutes)
{
    return 1 / (1 + minutes / settings->travel_scale);
}

static double inertia_factor(const TownSettings *settings, const Doing *doing, const Option *option)
{
    return doing->action == option->action && doing->place == option->place ? settings->inertia : 1;
}

/* Their product. Each is noted as a factor of the option that is added next. */
static double consider(const Scales *scales, const Weight *considerations)
{
    Weighing *weighing = &scales->town->weighing;
    uint32_t count = weight_count(considerations);
    double product = 1;
    for (uint32_t i = 0; i < count; i++) {
        double value = greater(0, weight_factor(considerations, i, &scales->ctx));
        if (scales->settings->compensate && value < 1)
            value += (1 - value) * (1 - 1.0 / count) * value;
        product = lesser(product * value, WEIGHT_LIMIT);
        vec_push(&weighing->factors, (Factor){.interned = weight_factor_name(considerations, i),
                                              .value = value,
                                              .option = weighing->options.count});
    }
    return product;
}

void option_scale(Weighing *weighing, Option *option, const char *name, PersonId about,
                  double factor)
{
    option->weight = clamp(option->weight * factor, 0, WEIGHT_LIMIT);
    vec_push(&weighing->factors, (Factor){.name = name,
                                          .value = factor,
                                          .about = about,
                                          .option = (uint32_t)(option - weighing->options.at)});
}

/* The mark */

static inline bool falls_short(const Mark *mark, const Option *option)
{
    return option->rank == mark->rank && option->weight < mark->weight && !option->target;
}

static void raise_mark(const TownSettings *settings, Mark *mark, const Option *option)
{
    uint32_t top = (uint32_t)settings->top;
    if (option->rank > mark->rank)
        mark->best.count = 0;
    mark->rank = option->rank;
    if (mark->best.count < top)
        vec_push(&mark->best, 0);
    uint32_t i = mark->best.count - 1;
    for (; i && mark->best.at[i - 1] < option->weight; i--)
        mark->best.at[i] = mark->best.at[i - 1];
    mark->best.at[i] = option->weight;
    mark->weight = greater(mark->best.at[0] * settings->cut,
                           mark->best.count == top ? mark->best.at[top - 1] : 0);
}

/* Weighing */

/* Tests an option whose weight is known but for its considerations, and adds it if it is kept. */
static bool finish(Scales *scales, const Option *source)
{
    Weighing *weighing = &scales->town->weighing;
    Mark *mark = &scales->town->mark;
    uint32_t factors = weighing->factors.count;
    vec_reserve(&weighing->options, weighing->options.count + 1);
    Option *option = &weighing->options.at[weighing->options.count];
    *option = *source;
    scales->ctx.target = option->target;
    option->blocked = first_block(scales, option);
    if (!option->blocked && !(option->base > 0))
        option->blocked = "no appeal";
    if (option->blocked)
        option->weight = 0;
    else if (option->action->considerations)
        option->weight =
            lesser(option->weight * consider(scales, option->action->considerations), WEIGHT_LIMIT);
    if (scales->keep != KEEP_ALL && (!option_is_open(option) || falls_short(mark, option))) {
        weighing->factors.count = factors;
        return false;
    }
    weighing->options.count++;
    /* A module is likely to change the weight of one with a target. */
    if (scales->keep == KEEP_CONTENDERS && !option->target)
        raise_mark(scales->settings, mark, option);
    return true;
}

/* Adds the last option again, with another target. */
static void repeat_for(Weighing *weighing, PersonId target)
{
    vec_reserve(&weighing->options, weighing->options.count + 1);
    Option *next = &weighing->options.at[weighing->options.count++];
    *next = next[-1];
    next->target = target;
}

/* One option for each person there who may be its target, or a blocked one if there is none. */
static void finish_for_targets(Scales *scales, Option *option)
{
    const Action *action = option->action;
    const People *present = option->place ? present_in_root(option->place) : &(const People){0};
    bool all_alike = !action->when && !action->considerations && !action->slot, kept = false;
    int32_t found = 0;
    for (uint32_t i = 0; i < present->count && found < scales->settings->targets; i++) {
        scales->ctx.target = option->target = present->at[i];
        if (option->target == scales->id ||
            (action->target_if && !conds_hold(action->target_if, &scales->ctx)))
            continue;
        if (!found++ || !all_alike)
            kept = finish(scales, option);
        else if (kept)
            repeat_for(&scales->town->weighing, option->target);
    }
    scales->ctx.target = option->target = NOBODY;
    if (!found)
        finish(scales, option);
}

bool weigh_begin(Scales *scales, const Option *option)
{
    const World *world = scales->world;
    scales->ctx.action = option->action;
    scales->blocked = action_block(scales, option->action);
    scales->leaning = habit_of(world, scales->id, option->action) *
                      instinct_of(world, scales->id, option->action) *
                      repeat_factor(world, scales->person, option);
    return !scales->blocked || scales->keep == KEEP_ALL;
}

void weigh_places(Scales *scales, const Option *source, const Reach *reaches, uint32_t count)
{
    const Mark *mark = &scales->town->mark;
    const Action *action = source->action;
    Option option = *source;
    for (const Reach *reach = reaches; reach < reaches + count; reach++) {
        if (scales->keep != KEEP_ALL &&
            (reach->travel == NEVER ||
             !hours_hold(action->hours, scales->world->now + reach->travel)))
            continue;
        double minutes = reach->travel == NEVER ? 0 : real(reach->travel);
        scales->ctx.place = option.place = reach->place;
        option.travel = reach->travel;
        option.rank = source->rank;
        find_appeal(scales, &option, minutes);
        if (option.rank <= scales->floor || option.rank < mark->rank)
            continue;
        option.weight =
            clamp(option.base * scales->leaning * travel_factor(scales->settings, minutes) *
                      inertia_factor(scales->settings, &scales->person->doing, &option),
                  0, WEIGHT_LIMIT);
        if (action->target == TARGET_PERSON && !option.target)
            finish_for_targets(scales, &option);
        else if (action->considerations || !falls_short(mark, &option))
            finish(scales, &option);
    }
}

/* Parts */

static void add_part(Parts *parts, Sym name, double value, PersonId about)
{
    if (value != 1)
        vec_push(parts, (Part){name, fixed(value), about});
}

void option_parts(const World *world, const Weighing *weighing, const Option *option, Parts *parts)
{
    const TownSettings *settings = town_settings(world);
    const Words *words = &town_of(world)->words;
    const Person *person = person_at(world, weighing->person);
    uint32_t index = (uint32_t)(option - weighing->options.at);
    parts->count = 0;
    if (option->blocked)
        return;
    add_part(parts, words->base, option->base, NOBODY);
    EACH (const Factor, factor, weighing->factors)
        if (factor->option == index && factor->interned)
            add_part(parts, factor->interned, factor->value, NOBODY);
    add_part(parts, words->habit, habit_of(world, weighing->person, option->action), NOBODY);
    add_part(parts, words->instinct, instinct_of(world, weighing->person, option->action), NOBODY);
    add_part(parts, words->travel, travel_factor(settings, real(option->travel)), NOBODY);
    add_part(parts, words->did_it_last, repeat_factor(world, person, option), NOBODY);
    add_part(parts, words->carrying_on, inertia_factor(settings, &person->doing, option), NOBODY);
    EACH (const Factor, factor, weighing->factors)
        if (factor->option == index && factor->name)
            add_part(parts, sym(world, factor->name), factor->value, factor->about);
}
