/* Mood and emotion, which follow from feelings and needs. */
#include "core/modules/mind/internal.h"
#include "core/modules/town/person.h"
#include <math.h>

/* Walks the copies that someone holds now. */
typedef struct {
    const HeldFeeling *held;
    double weight; /* This copy's weight, before the knob. */
    uint32_t next;
} Copies;

static inline bool next_copy(const World *world, const Mind *mind, Copies *walk)
{
    while (walk->next < mind->held.count) {
        const HeldFeeling *held = &mind->held.at[walk->next++];
        if (held->until <= world->now)
            continue;
        const Feeling *feeling = held->feeling;
        if (!walk->held || walk->held->feeling != feeling)
            walk->weight = feeling->weight;
        else
            walk->weight *=
                feeling->has_stack_mul ? feeling->stack_mul : mind_settings(world)->stack_mul;
        walk->held = held;
        return true;
    }
    return false;
}

const HeldFeelings *feelings_held(const World *world, PersonId person)
{
    return &mind_of(world, person)->held;
}

/* What one unit of urgency in one need adds to mood, given the number of needs. */
static double need_share(const World *world, uint32_t needs)
{
    return needs ? -2 * mind_settings(world)->need_weight / needs : 0;
}

__attribute__((noinline)) static HeldWeight weigh_held(const World *world, const Mind *mind)
{
    HeldWeight weight = {0, NEVER, minds_of(world)->revision};
    for (Copies copy = {0}; next_copy(world, mind, &copy);) {
        weight.sum += copy.weight;
        if (copy.held->until < weight.until)
            weight.until = copy.held->until;
    }
    return weight;
}

/* mood = clamp(base + feelings × Σ held weights - 2 × needWeight × mean urgency, 0, 1) */
double mood_of(const World *world, PersonId person)
{
    const MindSettings *settings = mind_settings(world);
    Mind *mind = mind_of(world, person);
    if (world->now >= mind->weight.until || mind->weight.revision != minds_of(world)->revision)
        mind->weight = weigh_held(world, mind);
    double felt = mind->weight.sum * knob(world, person, &settings->feelings);
    double urgency = needs_urgency(world, person);
    return clamp01(settings->base + felt +
                   urgency * need_share(world, person_at(world, person)->needs.count));
}

static void open_cause(Writer *out, const char *why, double by)
{
    put_object(out);
    put_text(put_key(out, "why"), why);
    put_real(put_key(out, "by"), by);
}

/* The causes sum to the mood before it is clamped to 0..1. */
void put_mood_causes(const World *world, PersonId person, Writer *out)
{
    const MindSettings *settings = mind_settings(world);
    put_array(out);
    open_cause(out, "base", settings->base);
    put_object_end(out);
    for (Copies copy = {0}; next_copy(world, mind_of(world, person), &copy);) {
        const Feeling *feeling = copy.held->feeling;
        open_cause(out, (feeling->label ? feeling->label : feeling->def.id)->text,
                   copy.weight * knob(world, person, &settings->feelings));
        put_members(out, &held_type, copy.held);
        put_object_end(out);
    }
    const Rows *needs = rows_of(world, &need_table);
    for (uint32_t i = 0; i < needs->all.count; i++) {
        const Need *need = def_at(needs, i);
        double by = need_urgency(world, person, need) * need_share(world, needs->all.count);
        if (!fixed(by))
            continue;
        open_cause(out, (need->label ? need->label : need->def.id)->text, by);
        put_def(put_key(out, "need"), need);
        put_object_end(out);
    }
    put_array_end(out);
}

static void count_toward(Amounts *emotions, Sym emotion, double weight)
{
    if (!emotion || weight <= 0)
        return;
    Amount *total = put_by_sym(emotions, emotion);
    total->amount = fixed_add(total->amount, fixed(weight));
}

Sym emotion_of(const World *world, PersonId person)
{
    const MindSettings *settings = mind_settings(world);
    Amounts emotions = {0};
    double scale = knob(world, person, &settings->feelings);
    for (Copies copy = {0}; next_copy(world, mind_of(world, person), &copy);)
        count_toward(&emotions, copy.held->feeling->emotion, fabs(copy.weight) * scale);
    const Rows *needs = rows_of(world, &need_table);
    for (uint32_t i = 0; i < needs->all.count; i++) {
        const Need *need = def_at(needs, i);
        if (need->emotion)
            count_toward(&emotions, need->emotion,
                         (need_level(world, person, need) - settings->need_emotion) *
                             settings->need_emotion_weight);
    }
    Amount strongest = {minds_of(world)->fine, fixed(settings->emotion_floor)};
    EACH (const Amount, emotion, emotions)
        if (emotion->amount > strongest.amount)
            strongest = *emotion;
    vec_free(&emotions);
    return strongest.name;
}
