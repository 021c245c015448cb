/* The terms and effects of `mind`. */
#include "core/modules/mind/internal.h"
#include "core/modules/mind/key.h"
#include "core/modules/town/facts.h"
#include "core/modules/town/person.h"

#define A_FEELING .arg = {.kind = ARG_DEF, .table = &feeling_table}
#define ANY_TEXT .arg = {.kind = ARG_TEXT}
#define OPTIONAL_TEXT .arg = {.kind = ARG_TEXT, .optional = true}

static Value mood_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(mood_of(ctx->world, ctx->person));
}

static Value stress_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(stress_of(ctx->world, ctx->person));
}

static Value emotion_term(const Ctx *ctx, const Arg *arg)
{
    Sym emotion = emotion_of(ctx->world, ctx->person);
    return arg->text ? value_bool(emotion == arg->text) : value_text(emotion);
}

static Value felt_term(const Ctx *ctx, const Arg *arg)
{
    EACH (const HeldFeeling, held, mind_of(ctx->world, ctx->person)->held)
        if (held->feeling == arg->def && held->until > ctx->world->now)
            return value_bool(true);
    return value_bool(false);
}

static Value memories_term(const Ctx *ctx, const Arg *arg)
{
    int count = 0;
    EACH (const Memory, memory, *memories_of(ctx->world, ctx->person))
        count += !arg->text || memory_kind(ctx->world, memory) == arg->text;
    return value_number(count);
}

static const Belief *belief_named(const Ctx *ctx, const Arg *arg)
{
    Sym key = belief_key(ctx, arg);
    return key ? belief_find(ctx->world, ctx->person, key) : NULL;
}

static Value knows_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(belief_named(ctx, arg) != NULL);
}

static Value believes_term(const Ctx *ctx, const Arg *arg)
{
    const Belief *belief = belief_named(ctx, arg);
    return belief ? belief_value(ctx->world, belief) : value_null();
}

static Value thinks_term(const Ctx *ctx, const Arg *arg)
{
    const Belief *belief = belief_named(ctx, arg);
    if (belief)
        return belief_value(ctx->world, belief);
    Sym key = belief_key(ctx, arg);
    return key ? fact_value(ctx->world, key) : value_null();
}

const Term mind_terms[] = {
    {"mood", "mood", "Their mood, from 0 to 1.", .eval = mood_term},
    {"stress", "stress", "Their stress, from 0 to 1.", .eval = stress_term},
    {"emotion", "emotion[:<x>]", "The emotion that they show, or whether it is that one.",
     OPTIONAL_TEXT, .eval = emotion_term},
    {"felt", "felt:<feeling>", "Whether they hold the feeling now.", A_FEELING, .eval = felt_term},
    {"memories", "memories[:<kind>]", "How many memories they have, in all or of that kind.",
     OPTIONAL_TEXT, .eval = memories_term},
    {"knows", "knows:<key>", "Whether they have a belief with that key.", BELIEF_KEY,
     .eval = knows_term},
    {"believes", "believes:<key>", "The value of that belief, or null.", BELIEF_KEY,
     .eval = believes_term},
    {"thinks", "thinks:<key>", "The value of that belief, else of the fact with that key.",
     BELIEF_KEY, .eval = thinks_term},
    {0},
};

static void feel_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    mind_feel(world, ctx->person, arg->def, ctx->action ? action_label(ctx->action) : NULL,
              ctx->target);
}

static void believe_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    Sym key = belief_key(ctx, arg);
    if (key)
        mind_believe(world, ctx->person, &(News){.key = key, .value = value, .strength = 1});
}

static void forget_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    const Belief *belief = belief_named(ctx, arg);
    if (belief)
        mind_forget(world, ctx->person, belief->key);
}

static void hush_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    const Belief *belief = belief_named(ctx, arg);
    if (belief)
        mind_hush(world, ctx->person, belief->key, as_truth(value));
}

static void recall_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    EACH (const Memory, memory, *memories_of(world, ctx->person))
        if (memory_kind(world, memory) == arg->text &&
            (!ctx->target || memory->about == ctx->target))
            mind_recall(world, ctx->person, memory);
}

static void remember_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign,
                            Value value)
{
    (void)assign, (void)value;
    const Place *place = ctx->place ? ctx->place : person_place(world, ctx->person);
    mind_remember(world, ctx->person,
                  &(Experience){.kind = arg->text, .about = ctx->target, .place = place});
}

const Effect mind_effects[] = {
    {"feel", "feel:<feeling>", "Gives them the feeling.", A_FEELING, .apply = feel_effect},
    {"believe", "believe:<key>[=v]", "Has them believe that value, or true.", BELIEF_KEY,
     .assigns = ASSIGN_NONE | ASSIGN_SET, .any_value = true, .apply = believe_effect},
    {"forget", "forget:<key>", "Takes that belief away.", BELIEF_KEY, .apply = forget_effect},
    {"hush", "hush:<key>[=false]",
     "Has them keep that belief to themselves, or lets them tell it again.", BELIEF_KEY,
     .assigns = ASSIGN_NONE | ASSIGN_SET, .any_value = true, .apply = hush_effect},
    {"recall", "recall:<kind>",
     "Brings to mind their memories of that kind, about the target if there is one.", ANY_TEXT,
     .apply = recall_effect},
    {"remember", "remember:<kind>", "Gives them a memory of that kind, about the target.", ANY_TEXT,
     .apply = remember_effect},
    {0},
};
