/* The terms and effects of `bree`. */
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/module/module.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/state/pairs.h"
#include <string.h>

/* With no argument, the term gives the word. With one, it gives whether they match. */
static Value word_or_match(Sym word, const Arg *arg)
{
    return arg->text ? value_bool(word == arg->text) : value_text(word);
}

static PersonId living_target(const Ctx *ctx)
{
    return person_lives(ctx->world, ctx->target) ? ctx->target : NOBODY;
}

static const PairHistory *history(const Ctx *ctx, PersonId other)
{
    return other ? pair_find(ctx->world, ctx->person, other) : NULL;
}

static Value nature_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(nature_of(ctx->world, ctx->person, (NatureRole)arg->word));
}

static Value grudge_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return value_number(other ? grudge_of(ctx->world, ctx->person, other) : 0);
}

static Value grudged_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return value_number(other ? grudge_of(ctx->world, other, ctx->person) : 0);
}

static Value feud_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return value_number(other ? feud_between(ctx->world, ctx->person, other) : 0);
}

static Value bond_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = living_target(ctx);
    return word_or_match(
        other ? exchange_words(ctx->world)->bonds[bond_between(ctx->world, ctx->person, other)]
              : NULL,
        arg);
}

static Value rowed_term(const Ctx *ctx, const Arg *arg)
{
    Fixed row = pair_when(history(ctx, arg_other(ctx, arg)), MARK_ROW);
    return row != NEVER ? value_number(minutes_since(ctx->world, row)) : value_null();
}

static Value exchanges_term(const Ctx *ctx, const Arg *arg)
{
    const PairHistory *pair = history(ctx, arg_other(ctx, arg));
    return value_number(pair ? pair->n : 0);
}

static Value exchange_term(const Ctx *ctx, const Arg *arg)
{
    const Exchange *exchange = exchange_with(ctx->world, ctx->person);
    return word_or_match(exchange ? exchange->kind->def.id : NULL, arg);
}

static Value outcome_value(const Ctx *ctx, Outcome outcome, const Arg *arg)
{
    return word_or_match(exchange_words(ctx->world)->outcomes[outcome], arg);
}

static Value outcome_term(const Ctx *ctx, const Arg *arg)
{
    const Exchange *exchange = exchange_with(ctx->world, ctx->person);
    if (exchange && exchange->outcome && (!ctx->target || member_of(exchange, ctx->target)))
        return outcome_value(ctx, exchange->outcome, arg);
    const PairHistory *pair = history(ctx, living_target(ctx));
    return outcome_value(ctx, pair ? pair->outcome : OUTCOME_NONE, arg);
}

static Value turn_term(const Ctx *ctx, const Arg *arg)
{
    const Exchange *exchange = exchange_with(ctx->world, ctx->person);
    return outcome_value(ctx, exchange ? exchange->landed : OUTCOME_NONE, arg);
}

static Value heard_term(const Ctx *ctx, const Arg *arg)
{
    const Exchange *exchange = exchange_with(ctx->world, ctx->person);
    const ExchangeMember *member = exchange ? member_of(exchange, ctx->person) : NULL;
    return outcome_value(ctx, member ? member->heard : OUTCOME_NONE, arg);
}

static Value manner_term(const Ctx *ctx, const Arg *arg)
{
    const Manner *manner = manner_of(ctx->world, ctx->person);
    return word_or_match(manner ? manner->def.id : NULL, arg);
}

static Value subject_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    for (uint32_t i = 0; i < ctx->data_count; i++)
        if (ctx->data[i].key == exchange_words(ctx->world)->subject)
            return ctx->data[i].value;
    const Exchange *exchange = exchange_with(ctx->world, ctx->person);
    return value_text(exchange ? exchange->theme.subject : NULL);
}

static const char *const news_words[] = {"born", "couple", "parted", NULL};

static Value news_term(const Ctx *ctx, const Arg *arg)
{
    Value subject = subject_term(ctx, arg);
    const char *word = news_words[arg->word];
    return value_bool(subject.kind == VALUE_TEXT &&
                      strncmp(subject.text->text, word, strlen(word)) == 0 &&
                      subject.text->text[strlen(word)] == ':');
}

/* clang-format off */
#define OTHER {ARG_PERSON, .optional = true}
#define AN_OUTCOME {ARG_WORD, .optional = true, .words = outcome_words + 1}
/* clang-format on */

const Term exchange_terms[] = {
    {"nature",
     "nature.<role>",
     "Their nature in a role: temper, warmth, humor, patience, courage, forgiveness or talkative.",
     {ARG_WORD, .words = role_words},
     .eval = nature_term},
    {"grudge", "grudge[:<id>]", "Their grudge against the other, from 0 to 1.", OTHER,
     .eval = grudge_term},
    {"grudged", "grudged[:<id>]", "The other's grudge against them.", OTHER, .eval = grudged_term},
    {"feud", "feud[:<id>]",
     "The strongest feud between them and the other, through their groups too.", OTHER,
     .eval = feud_term},
    {"bond",
     "bond[:<label>]",
     "How they stand with the target, or whether it is so.",
     {ARG_WORD, .optional = true, .words = bond_words},
     .eval = bond_term,
     .matches = true},
    {"rowed", "rowed[:<id>]", "Minutes since their last row with the other, or null.", OTHER,
     .eval = rowed_term},
    {"exchanges", "exchanges[:<id>]",
     "How many exchanges they and the other have finished, up to 262,143.", OTHER,
     .eval = exchanges_term},
    {"exchange",
     "exchange[:<kind>]",
     "The kind of the exchange that they are in, or whether it is that.",
     {ARG_DEF, .optional = true, .table = &kind_table},
     .eval = exchange_term,
     .matches = true},
    {"outcome", "outcome[:<outcome>]",
     "How their exchange is going, or else how their last with the target went.", AN_OUTCOME,
     .eval = outcome_term, .matches = true},
    {"turn", "turn[:<outcome>]",
     "How the last turn of their exchange landed. For a line, that is the turn being spoken.",
     AN_OUTCOME, .eval = turn_term, .matches = true},
    {"heard", "heard[:<outcome>]", "How the last words to them in their exchange landed.",
     AN_OUTCOME, .eval = heard_term, .matches = true},
    {"manner",
     "manner[:<id>]",
     "Their manner, or whether it is that.",
     {ARG_DEF, .optional = true, .table = &manner_table},
     .eval = manner_term,
     .matches = true},
    {"news",
     "news:<born, couple or parted>",
     "Whether their topic is about news of that sort.",
     {ARG_WORD, .words = news_words},
     .eval = news_term},
    {"subject", "subject", "What their topic is about just now, or null.", .eval = subject_term},
    {0},
};

static void grudge_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    PersonId other = arg_other(ctx, arg);
    double old = other ? grudge_of(world, ctx->person, other) : 0;
    grudge_change(world, ctx->person, other, assigned(old, assign, value) - old, (Offence){0});
}

static void reconcile_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign,
                             Value value)
{
    (void)assign, (void)value;
    reconcile(world, ctx->person, arg_other(ctx, arg), NULL);
}

static void exchange_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign,
                            Value value)
{
    (void)assign, (void)value;
    open_for_effect(world, arg->def, ctx->person, ctx->target);
}

static void seek_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    seek_for_effect(world, arg->def, ctx->person, ctx->target);
}

static void feud_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    PersonId other = arg_other(ctx, arg);
    if (!other || other == ctx->person)
        return;
    Sym a = identity(world, ctx->person)->key, b = identity(world, other)->key;
    feud_set(world, a, b, clamp01(assigned(feud_of(world, a, b), assign, value)), NULL);
}

const Effect exchange_effects[] = {
    {"seek",
     "seek:<kind>",
     "They go and find the target, and then start that kind of exchange. They give up after about "
     "a day, and a player does not go.",
     {ARG_DEF, .table = &kind_table},
     .apply = seek_effect},
    {"feud", "feud[:<id>]+=<n>", "Changes their own feud with the other. At 0 it ends.", OTHER,
     ASSIGN_ANY, .apply = feud_effect},
    {"grudge", "grudge[:<id>]+=<n>", "Changes their grudge against the other; also -=, *= and =.",
     OTHER, ASSIGN_ANY, .apply = grudge_effect},
    {"reconcile", "reconcile[:<id>]", "They and the other make it up.", OTHER,
     .apply = reconcile_effect},
    {"exchange",
     "exchange:<kind>",
     "Starts an exchange with the target, once the present step is over.",
     {ARG_DEF, .table = &kind_table},
     .apply = exchange_effect},
    {0},
};
