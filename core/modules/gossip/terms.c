/* The terms of `gossip`. */
#include "core/modules/gossip/internal.h"
#include <string.h>

#define A_PERSON .arg = {.kind = ARG_PERSON, .optional = true}

static Value heat_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(heat_of(ctx->world, arg->text ? arg->person : ctx->person));
}

static Value owes_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(favors_owed(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value owed_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(favors_owed(ctx->world, arg_other(ctx, arg), ctx->person));
}

/* "<actor>.<kind>", parted at the last dot, leaves the belief's key in `first`. */
static bool bind_saw(Reader *reader, Arg *arg, const Path *at)
{
    const char *text = arg->text->text, *dot = strrchr(text, '.');
    if (!dot || !dot[1])
        return refuse(reader->errors, at, "`saw` needs an actor and a kind, as in saw:ivo.theft");
    Sym actor = sym_format(reader->world, "%.*s", (int)(dot - text), text);
    arg->first = sym_format(reader->world, "did:%s:%s", actor->text, dot + 1);
    return !strcmp(actor->text, "someone") || resolve_person(reader, actor, true, at) != NOBODY;
}

static Value saw_term(const Ctx *ctx, const Arg *arg)
{
    const Belief *belief = belief_find(ctx->world, ctx->person, arg->first);
    return value_bool(belief && belief->source == SOURCE_SAW && !belief_denies(ctx->world, belief));
}

static Value knows_of_term(const Ctx *ctx, const Arg *arg)
{
    Sym actor = ctx->target ? identity(ctx->world, ctx->target)->key : NULL;
    EACH (const Belief, belief, *beliefs_of(ctx->world, ctx->person))
        if (belief_deed(ctx->world, belief) == arg->text &&
            belief_subject(ctx->world, belief) == actor)
            return value_number(belief_denies(ctx->world, belief) ? 0 : real(belief->strength));
    return value_number(0);
}

static Value severity_term(const Ctx *ctx, const Arg *arg)
{
    const Crime *crime = crime_named(ctx->world, arg->text);
    return value_number(crime ? crime->severity : 0);
}

const Term gossip_terms[] = {
    {"severity",
     "severity:<kind>",
     "How bad that crime is; 0 for a kind that is no crime.",
     {ARG_TEXT},
     .impersonal = true,
     .eval = severity_term},
    {"knowsOf",
     "knowsOf:<deed or crime>",
     "How strongly they believe that the target did it, from 0 to 1.",
     {ARG_TEXT},
     .eval = knows_of_term},
    {"heat", "heat[:<actor>]", "The heat on them, or on that person.", A_PERSON, .impersonal = true,
     .eval = heat_term},
    {"owes", "owes[:<id>]", "How many favors they owe the target, or that person.", A_PERSON,
     .eval = owes_term},
    {"owed", "owed[:<id>]", "How many favors the other owes them.", A_PERSON, .eval = owed_term},
    {"saw", "saw:<actor>.<kind>", "Whether they saw that person, or `someone`, do that themselves.",
     .arg = {.kind = ARG_TEXT, .bind = bind_saw}, .eval = saw_term},
    {0},
};
