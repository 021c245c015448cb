/* The world's own `terms`, the terms that read only the context, and the look `eval`. */
#include "core/lang/node.h"
#include <stdlib.h>
#include <string.h>

enum { NAMED_DEPTH_LIMIT = 16, NAMED_SIZE_LIMIT = 10000, NODES_A_UNIT = 16 };

static const Field term_fields[] = {
    {FIELD("id", NamedTerm, def.id, KIND_ID), .flags = REQUIRED, .doc = "The new term."},
    {FIELD("expr", NamedTerm, expr, TERM), .flags = REQUIRED, .doc = "What it stands for."},
};
static const Type term_type = {TYPE(NamedTerm, term_fields)};
const Table term_table = {"terms", "term", "New terms, each naming an expression.", &term_type,
                          .keyed = true};

/* Spends `budget` on the nodes of a tree with its named terms written out. False if they lead too
 * deep, as any loop does, or the budget runs out. */
static bool fits(const Node *node, int depth, int *budget)
{
    if (--*budget < 0 || depth > NAMED_DEPTH_LIMIT)
        return false;
    if (node->op == OP_NAMED)
        return fits(&node->named->expr->node, depth + 1, budget);
    EACH (const Node, operand, node->operands)
        if (!fits(operand, depth, budget))
            return false;
    return true;
}

static void validate(Reader *reader)
{
    const Rows *rows = rows_of(reader->world, &term_table);
    for (uint32_t i = 0; i < rows->all.count; i++) {
        const NamedTerm *named = def_at(rows, i);
        int budget = NAMED_SIZE_LIMIT;
        if (named->def.fresh && !reader->stored && term_named(named->def.id->text))
            refuse_def(reader, named, NULL, "is a built-in term; choose another name");
        else if (strchr(named->def.id->text, '.'))
            refuse_def(reader, named, NULL, "must have no \".\" in its name");
        else if (!fits(&named->expr->node, 1, &budget))
            refuse_def(reader, named, NULL,
                       budget < 0 ? "has over %d parts once its terms are written out"
                                  : "leads back to itself, or through over %d other terms",
                       budget < 0 ? NAMED_SIZE_LIMIT : NAMED_DEPTH_LIMIT);
    }
}

static Value chance_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(ctx_draw(ctx, arg->text) < arg->number);
}

static Value data_term(const Ctx *ctx, const Arg *arg)
{
    for (uint32_t i = 0; i < ctx->data_count; i++)
        if (ctx->data[i].key == arg->text)
            return ctx->data[i].value;
    return value_null();
}

static Value x_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(ctx->x);
}

static Value topic_term(const Ctx *ctx, const Arg *arg)
{
    return arg->text ? value_bool(ctx->topic == arg->text) : value_text(ctx->topic);
}

static Value who_is(const Ctx *ctx, const Arg *arg, PersonId person)
{
    return arg->text ? value_bool(person == arg->person)
                     : value_text(identity(ctx->world, person)->key);
}

static Value person_term(const Ctx *ctx, const Arg *arg)
{
    return who_is(ctx, arg, ctx->person);
}

static Value target_term(const Ctx *ctx, const Arg *arg)
{
    return who_is(ctx, arg, ctx->target);
}

static const Term terms[] = {
    {"person",
     "person[:<id>]",
     "The person's id, or whether it is that one.",
     {ARG_PERSON, true},
     true,
     person_term},
    {"target",
     "target[:<id>]",
     "The target's id, or whether it is that one. `target.<term>` reads any term with the person "
     "and the target changed over.",
     {ARG_PERSON, true},
     true,
     target_term},
    {"topic",
     "topic[:<x>]",
     "The context's topic, or whether it is that one.",
     {ARG_TEXT, true},
     true,
     topic_term},
    {"data",
     "data.<key>",
     "What the context holds under that key, such as a turn's `step`.",
     {ARG_TEXT},
     true,
     data_term},
    {"chance",
     "chance:<p>",
     "True with that chance, drawn from the person's luck.",
     {ARG_NUMBER},
     true,
     chance_term},
    {"x", "x", "What a curve or an `express` is applied to.", {ARG_NONE}, true, x_term},
    {0},
};

typedef struct {
    const Expr *expr;
    PersonId person, target;
} Eval;

static const Field eval_fields[] = {
    {FIELD("expr", Eval, expr, TERM), .flags = REQUIRED,
     .doc = "A term, a condition, or an expression that starts with `=`."},
    {FIELD("person", Eval, person, KIND_PERSON), .doc = "Whom it is about."},
    {FIELD("target", Eval, target, KIND_PERSON), .doc = "The other."},
};
static const Type eval_type = {TYPE(Eval, eval_fields)};

static void eval_query(const World *world, const void *args, Writer *result)
{
    const Eval *eval = args;
    world_spend(world, expr_size(eval->expr) / NODES_A_UNIT);
    put_value(result, expr_value(eval->expr, &(Ctx){world, eval->person, eval->target}));
}

static const Method methods[] = {
    {"eval", "The value of any term, condition or expression.", &eval_type,
     "A number, a string, a boolean or null.", .shape = SHAPE("string|number|boolean|null"),
     .query = eval_query, .access = {TO_VIEWERS}},
    {0},
};

static const Type state_type = {.name = "LangCache", .size = sizeof(LangCache)};

const Module lang_module = {
    .name = "lang",
    .doc = "Conditions, effects and expressions.",
    .bare = true,
    .tables = (const Table *const[]){&term_table, NULL},
    .state = &state_type,
    .methods = methods,
    .terms = terms,
    .validate = validate,
};
