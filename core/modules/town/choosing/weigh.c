/* One option's rank, blocks and weight.
 *
 * Most options never come near being drawn. So the weight is computed first, and during a decision
 * an option below the cutoff is dropped before its blocks are tested. */
#include "core/modules/town/choosing/company.h"
#include "core/modules/town/choosing/formula.h"

/* Keeps a product of many factors finite. */
#define WEIGHT_LIMIT 1e9

/* Blocks */

static const char *action_block(Weigher *weigher, const Action *action)
{
    const Person *person = weigher->person;
    if (action->job && action->job != person->job.id) {
        weigher->detail = action->job;
        return "needs the job";
    }
    weigher->ctx.place = NULL;
    weigher->ctx.target = NOBODY;
    weigher->detail = action->who ? conds_failing(action->who, &weigher->ctx) : NULL;
    if (weigher->detail)
        return "not for them:";
    if (action->cooldown > 0 && lockout_holds(weigher->world, &person->cooldowns, action, NULL))
        return "on cooldown";
    return NULL;
}

static bool works_there(const Person *person, const Option *option)
{
    return option->action->job && place_within(option->place, person->job.place);
}

static const char *slot_block(const Weigher *weigher, Option *option, const Ctx *ctx)
{
    const Doing *doing = &weigher->person->doing;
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

static bool target_is_there(const Weigher *weigher, const Option *option)
{
    return option->place && option->target != weigher->id &&
           person_root(weigher->world, option->target) == option->place->root;
}

/* The first block that applies, or NULL. */
static const char *first_block(const Weigher *weigher, Option *option)
{
    const Ctx *ctx = &weigher->ctx;
    const Action *action = option->action;
    const Person *person = weigher->person;
    option->detail = weigher->detail;
    if (weigher->blocked)
        return weigher->blocked;
    if (person->backoffs.count &&
        lockout_holds(weigher->world, &person->backoffs, action, option->place))
        return "failed there a moment ago";
    if (option->travel == NEVER)
        return "unreachable";
    Fixed arrival = weigher->world->now + option->travel;
    if (!hours_hold(action->hours, arrival))
        return "outside its hours";
    if (!place_is_open(option->place, arrival) && !works_there(person, option))
        return "closed";
    const char *slot = action->slot && option->place ? slot_block(weigher, option, ctx) : NULL;
    if (slot)
        return slot;
    if (action->when && (option->detail = conds_failing(action->when, ctx)))
        return "needs";
    if (action->target == TARGET_PERSON && !target_is_there(weigher, option))
        return "target absent";
    if ((weigher->latest && arrival > weigher->latest) ||
        (option->travel > 0 &&
         would_be_late(weigher->world, weigher->id, &weigher->duties, option)))
        return "would make them late";
    return NULL;
}

Sym option_block_text(const World *world, const Option *option)
{
    return option->detail ? sym_format(world, "%s %s", option->blocked, option->detail->text)
                          : sym(world, option->blocked);
}

void weigh_blocks(Weigher *weigher, const Option *option)
{
    Option tested = *option;
    weigher->ctx.action = option->action;
    weigher->blocked = action_block(weigher, option->action);
    weigher->ctx.place = option->place;
    weigher->ctx.target = option->target;
    tested.blocked = first_block(weigher, &tested);
    tested.weight = 1;
    vec_push(&weigher->town->scratch.weighing.options, tested);
}

/* Rank and weight */

static double inertia_factor(const TownSettings *settings, const Doing *doing, const Option *option)
{
    return doing->action == option->action && doing->place == option->place ? settings->inertia : 1;
}

/* Returns the product of the considerations, and records each as a factor of the next option. */
static double consider(const Weigher *weigher, const Weight *considerations)
{
    Weighing *weighing = &weigher->town->scratch.weighing;
    uint32_t count = weight_count(considerations);
    double product = 1;
    for (uint32_t i = 0; i < count; i++) {
        double value = greater(0, weight_factor(considerations, i, &weigher->ctx));
        if (weigher->settings->compensate && value < 1)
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

/* The cutoff */

static inline bool falls_short(const Cutoff *cutoff, const Option *option)
{
    return option->rank == cutoff->rank && option->weight < cutoff->weight && !option->target;
}

static void raise_cutoff(const TownSettings *settings, Cutoff *cutoff, const Option *option)
{
    uint32_t top = (uint32_t)settings->top;
    if (option->rank > cutoff->rank)
        cutoff->best.count = 0;
    cutoff->rank = option->rank;
    if (cutoff->best.count < top)
        vec_push(&cutoff->best, 0);
    uint32_t i = cutoff->best.count - 1;
    for (; i && cutoff->best.at[i - 1] < option->weight; i--)
        cutoff->best.at[i] = cutoff->best.at[i - 1];
    cutoff->best.at[i] = option->weight;
    cutoff->weight = greater(cutoff->best.at[0] * settings->cut,
                             cutoff->best.count == top ? cutoff->best.at[top - 1] : 0);
}

/* Weighing */

/* Tests an option's blocks, applies its considerations, and adds it. False if it was dropped. */
static bool finish(Weigher *weigher, const Option *source)
{
    Weighing *weighing = &weigher->town->scratch.weighing;
    Cutoff *cutoff = &weigher->town->scratch.cutoff;
    uint32_t factors = weighing->factors.count;
    vec_reserve(&weighing->options, weighing->options.count + 1);
    Option *option = &weighing->options.at[weighing->options.count];
    *option = *source;
    weigher->ctx.target = option->target;
    option->blocked = first_block(weigher, option);
    if (!option->blocked && !(option->base > 0))
        option->blocked = "no appeal";
    if (option->blocked)
        option->weight = 0;
    else if (option->action->considerations)
        option->weight = lesser(option->weight * consider(weigher, option->action->considerations),
                                WEIGHT_LIMIT);
    if (weigher->shift_start && !weigher->latest && option_is_open(option)) {
        Fixed arrival = weigher->world->now + option->travel;
        weigher->latest = arrival > weigher->shift_start ? arrival : weigher->shift_start;
    }
    if (weigher->keep != KEEP_ALL && (!option_is_open(option) || falls_short(cutoff, option))) {
        weighing->factors.count = factors;
        return false;
    }
    weighing->options.count++;
    /* An option with a target sets no cutoff: a module is likely to change its weight. */
    if (weigher->keep == KEEP_CONTENDERS && !option->target)
        raise_cutoff(weigher->settings, cutoff, option);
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

/* One option for each of a random few there who may be its target, or a blocked one if there is
 * none. */
static void finish_for_targets(Weigher *weigher, Option *option)
{
    const Action *action = option->action;
    bool all_alike = !action->when && !action->considerations && !action->slot, kept = false;
    int32_t found = 0, most = weigher->unabridged ? EQUALS_LIMIT : weigher->settings->targets;
    Stream luck = {weigher->town->scratch.weighing.salt ^ action->def.id->hash};
    Company company = company_at(weigher->world, weigher->id, option->place, luck);
    while (found < most && (option->target = company_next(&company))) {
        weigher->ctx.target = option->target;
        if (!conds_hold(action->target_if, &weigher->ctx))
            continue;
        if (!found++ || !all_alike)
            kept = finish(weigher, option);
        else if (kept)
            repeat_for(&weigher->town->scratch.weighing, option->target);
    }
    weigher->ctx.target = option->target = NOBODY;
    if (!found)
        finish(weigher, option);
}

static inline bool begin(Weigher *weigher, const Action *action, double inclination)
{
    weigher->ctx.action = action;
    weigher->blocked = action_block(weigher, action);
    weigher->inclination = inclination;
    return !weigher->blocked || weigher->keep == KEEP_ALL;
}

bool weigh_begin(Weigher *weigher, const Option *option)
{
    return begin(weigher, option->action, inclination_to(weigher, option->action, option->layer));
}

bool weigh_begin_prospect(Weigher *weigher, const Prospect *prospect)
{
    return begin(weigher, prospect->action, prospect->inclination);
}

void weigh_places(Weigher *weigher, const Option *source, const Reach *reaches, uint32_t count)
{
    const Cutoff *cutoff = &weigher->town->scratch.cutoff;
    const Action *action = source->action;
    Option option = *source;
    for (const Reach *reach = reaches; reach < reaches + count; reach++) {
        if (weigher->keep != KEEP_ALL &&
            (reach->travel == NEVER ||
             !hours_hold(action->hours, weigher->world->now + reach->travel)))
            continue;
        double minutes = reach->travel == NEVER ? 0 : real(reach->travel);
        weigher->ctx.place = option.place = reach->place;
        option.travel = reach->travel;
        Appeal appeal = appeal_of(weigher, action, quality_of(option.place), minutes);
        bool free = option.layer == LAYER_NEED;
        option.rank = free ? greater(source->rank, appeal.lift) : source->rank;
        option.base = free ? appeal.base : greater(appeal.base, 0) + 1;
        if (option.rank <= weigher->floor || option.rank < cutoff->rank)
            continue;
        double inertia = weigher->unabridged
                             ? 1
                             : inertia_factor(weigher->settings, &weigher->person->doing, &option);
        option.weight = clamp(option.base * weigher->inclination *
                                  travel_factor(weigher->settings, minutes) * inertia,
                              0, WEIGHT_LIMIT);
        if (free && is_hopeless(weigher, option.rank, option.weight * action->ceiling))
            continue;
        if (action->target == TARGET_PERSON && !option.target)
            finish_for_targets(weigher, &option);
        else
            finish(weigher, &option);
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
    const TownWords *words = &town_of(world)->caches.words;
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
    add_part(parts, words->did_it_last, repeat_factor(world, person, option->action, option->layer),
             NOBODY);
    add_part(parts, words->carrying_on, inertia_factor(settings, &person->doing, option), NOBODY);
    EACH (const Factor, factor, weighing->factors)
        if (factor->option == index && factor->name)
            add_part(parts, sym(world, factor->name), factor->value, factor->about);
}
