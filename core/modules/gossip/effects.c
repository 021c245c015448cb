/* The effects of `gossip`. Each does what one of its inputs does. */
#include "core/modules/gossip/internal.h"
#include "core/modules/mind/key.h"
#include <inttypes.h>
#include <math.h>

static bool has_other(const Ctx *ctx)
{
    return ctx->target && ctx->target != ctx->person;
}

static void heat_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg;
    double old = heat_of(world, ctx->person);
    heat_add(world, ctx->person, assigned(old, assign, value) - old);
}

static void owes_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg;
    if (!has_other(ctx))
        return;
    double old = favors_owed(world, ctx->person, ctx->target);
    favor_owe(world, ctx->person, ctx->target,
              (int32_t)clamp(round(assigned(old, assign, value) - old), -1e9, 1e9));
}

static void witness_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    PersonId witness = ctx->person;
    if (has_other(ctx))
        gossip_witness(world, &(Sighting){.kind = arg->text,
                                          .actor = ctx->target,
                                          .seen_by = &(People){&witness, 1},
                                          .strength = 1});
}

static void report_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    const Crime *crime = arg->def;
    const Belief *grounds =
        has_other(ctx) ? grounds_for(world, ctx->person, ctx->target, crime) : NULL;
    if (grounds && person_can(world, ctx->person, ABLE_TO_SPEAK))
        report_crime(
            world, ctx->person,
            &(Accusation){.actor = ctx->target, .crime = crime, .severity = small(crime->severity)},
            belief_value(world, grounds));
}

static void gossip_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    Sym key = belief_key(ctx, arg);
    if (key && has_other(ctx))
        gossip_tell(world, ctx->person, ctx->target, key);
}

static void silence_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    if (has_other(ctx))
        silence_witness(world, ctx->target, ctx->person, (Silencing)arg->word,
                        assign == ASSIGN_SET ? greater(0, as_number(value)) : 0);
}

/* A new secret's id is made from its key, which need not be fit to be an id itself. */
static void secret_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    const GossipState *gossip = gossip_state(world);
    Sym key = belief_key(ctx, arg);
    if (!key || index_find(&gossip->secret_by_key, key) || gossip->secrets.count >= SECRET_LIMIT)
        return;
    Sym id = sym_format(world, "secret_%016" PRIx64, key->hash);
    PersonId knower = ctx->target;
    secret_keep(world, &(Secret){id, ctx->person, key, value, {&knower, has_other(ctx)}});
}

const Effect gossip_effects[] = {
    {"secret", "secret:<key>[=v]",
     "Makes that a secret of theirs, unless it is one. The target, if there is one, knows it.",
     BELIEF_KEY, ASSIGN_NONE | ASSIGN_SET, .any_value = true, .apply = secret_effect},
    {"heat", "heat+=n", "Changes the heat on them.", .assigns = ASSIGN_ANY, .apply = heat_effect},
    {"owes", "owes+=n", "Changes how many favors they owe the target.", .assigns = ASSIGN_ANY,
     .apply = owes_effect},
    {"witness",
     "witness:<kind>",
     "They see the target do it, and may report it if it is a crime.",
     {ARG_TEXT, .bind = bind_id},
     .apply = witness_effect},
    {"report",
     "report:<crime>",
     "They report the target, if they believe that the target did it.",
     {ARG_DEF, .table = &crime_table},
     .apply = report_effect},
    {"gossip", "gossip:<key>", "They tell the target that belief, as they would at a meeting.",
     BELIEF_KEY, .apply = gossip_effect},
    {"silence",
     "silence:pay=n, silence:scare",
     "They try to bribe or frighten the target into keeping quiet about them.",
     {ARG_WORD, .words = silencing_words},
     ASSIGN_NONE | ASSIGN_SET,
     .apply = silence_effect},
    {0},
};
