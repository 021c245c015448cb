/* Feelings, and the stress that they leave. */
#include "core/modules/mind/internal.h"

static const Field feeling_fields[] = {
    {FIELD("id", Feeling, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("weight", Feeling, weight, KIND_REAL), .flags = REQUIRED, .min = -100, .max = 100,
     .doc = "What it adds to mood while it is held."},
    {FIELD("minutes", Feeling, minutes, KIND_REAL), .flags = REQUIRED, NOT_NEGATIVE,
     .doc = "How long it is held."},
    {FIELD("label", Feeling, label, KIND_TEXT), .doc = "Words for it, as they follow \"felt\"."},
    {FIELD("tell", Feeling, tell, KIND_LIST), .item = ITEM(Sym, KIND_TEXT), .flags = ONE_OR_MANY,
     .doc = "Its words in a story, as they follow a name; or a list of variants."},
    {FIELD("stack", Feeling, stack, KIND_INT), .initial = "1", .min = 1, .max = STACK_LIMIT,
     .doc = "The most copies held at once. One more renews the oldest."},
    {FIELD("stackMul", Feeling, stack_mul, KIND_REAL), GIVEN(Feeling, has_stack_mul), ZERO_TO_ONE,
     .doc = "What each further copy weighs, against the one before; by default, the setting."},
    {FIELD("emotion", Feeling, emotion, KIND_ID), .doc = "The emotion that it counts toward."},
    {FIELD("stress", Feeling, stress, KIND_REAL), GIVEN(Feeling, has_stress), .min = -100,
     .max = 100,
     .doc = "The stress that it adds; by default, `feelingStress` of the size of a bad weight."},
};

const Table feeling_table = {
    .name = "feelings",
    .noun = "feeling",
    .doc = "What people can feel for a while. Seventeen are built in, and replaced by id.",
    .type = &(const Type){TYPE(Feeling, feeling_fields)},
    .reach = REACH_CONTENT,
};

static const Field held_fields[] = {
    {FIELD("feeling", HeldFeeling, feeling, FEELING), .flags = REQUIRED, .doc = "What is felt."},
    {FIELD("until", HeldFeeling, until, KIND_FIXED), .doc = "When it passes."},
    {FIELD("cause", HeldFeeling, cause, KIND_TEXT), .flags = SPARSE, .doc = "What brought it on."},
    {FIELD("about", HeldFeeling, about, KIND_PERSON), .flags = SPARSE | GONE_TOO,
     .doc = "Who brought it on."},
};
const Type held_type = {TYPE_NAMED("Held", HeldFeeling, held_fields)};

static const Field stress_fields[] = {
    {FIELD("short", Stress, acute, KIND_FIXED), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "The part that passes in hours."},
    {FIELD("long", Stress, chronic, KIND_FIXED), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "The part that passes in weeks."},
    {FIELD("t", Stress, t, KIND_FIXED), .doc = "When they stood at these levels."},
};
const Type stress_type = {TYPE(Stress, stress_fields)};

typedef struct {
    PersonId id;
    const Feeling *feeling;
    Sym label, emotion, cause;
} Felt;

static const Field felt_fields[] = {
    {FIELD("id", Felt, id, KIND_PERSON), .doc = "Who felt it."},
    {FIELD("feeling", Felt, feeling, FEELING), .doc = "What they felt."},
    {FIELD("label", Felt, label, KIND_TEXT), .doc = "Its label, else its id."},
    {FIELD("emotion", Felt, emotion, KIND_ID), .doc = "The emotion that it counts toward."},
    {FIELD("cause", Felt, cause, KIND_TEXT), .flags = SPARSE, .doc = "What brought it on."},
};
const EventType felt_event = {
    .name = "mind:felt",
    .doc = "Someone took on a feeling.",
    .data = &(const Type){TYPE(Felt, felt_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.1,
    .tell = "{id} felt {label}",
};

void feelings_expand(json_t *given, const json_t *current, Errors *errors)
{
    static const unsigned char built_in[] = {
#include "core/modules/mind/feelings.json.inc"
    };
    if (current)
        return;
    json_t *rows =
        json_parse((const char *)built_in, sizeof built_in - 1, JSON_DEPTH_LIMIT, errors);
    declare_beneath(given, "mind", &feeling_table, rows);
    json_decref(rows);
}

static double after_half_lives(Fixed level, double minutes, double half_life)
{
    const double ln2 = 0.6931471805599453;
    return level ? real(level) * num_exp(-ln2 * minutes / half_life) : 0;
}

typedef struct {
    double acute, chronic;
} StressNow;

static StressNow stress_now(const World *world, PersonId person)
{
    const MindSettings *settings = mind_settings(world);
    const Stress *stress = &mind_of(world, person)->stress;
    double minutes = minutes_since(world, stress->t);
    return (StressNow){after_half_lives(stress->acute, minutes, settings->stress_short),
                       after_half_lives(stress->chronic, minutes, settings->stress_long)};
}

double stress_of(const World *world, PersonId person)
{
    const MindSettings *settings = mind_settings(world);
    StressNow now = stress_now(world, person);
    return clamp01(now.acute * settings->stress_short_weight +
                   now.chronic * settings->stress_long_weight);
}

static void add_stress(World *world, PersonId person, const Feeling *feeling)
{
    const MindSettings *settings = mind_settings(world);
    double amount = feeling->has_stress ? feeling->stress
                                        : greater(0, -feeling->weight) * settings->feeling_stress;
    amount *= knob(world, person, &settings->stress);
    if (amount == 0)
        return;
    StressNow now = stress_now(world, person);
    now.acute += amount;
    now.chronic += amount * settings->stress_carry;
    if (amount > 0 && now.acute > settings->strain_at)
        now.chronic += settings->strain;
    mind_of(world, person)->stress =
        (Stress){fixed(greater(0, now.acute)), fixed(greater(0, now.chronic)), world->now};
}

void feelings_prune(const World *world, PersonId person)
{
    Mind *mind = mind_of(world, person);
    for (uint32_t i = mind->held.count; i-- > 0;)
        if (mind->held.at[i].until <= world->now)
            vec_remove(&mind->held, i);
}

static void hold(Mind *mind, HeldFeeling copy)
{
    uint32_t first = 0;
    while (first < mind->held.count && mind->held.at[first].feeling != copy.feeling)
        first++;
    uint32_t end = first;
    while (end < mind->held.count && mind->held.at[end].feeling == copy.feeling)
        end++;
    for (; end - first >= (uint32_t)copy.feeling->stack; end--)
        vec_remove(&mind->held, first);
    *(HeldFeeling *)vec_insert(&mind->held, end) = copy;
    mind->weight.until = INT64_MIN;
}

void mind_feel(World *world, PersonId person, const Feeling *feeling, Sym cause, PersonId about)
{
    if (!feeling || !person_lives(world, person))
        return;
    feelings_prune(world, person);
    hold(mind_of(world, person),
         (HeldFeeling){feeling, minutes_on(world, feeling->minutes), cause, about});
    add_stress(world, person, feeling);
    emit(world, &felt_event,
         &(Felt){person, feeling, feeling->label ? feeling->label : feeling->def.id,
                 feeling->emotion, cause});
}
