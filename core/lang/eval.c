/* Evaluating the tree. Each node points to a small function for its own form, so that running it
 * decides nothing that was known when it was read. */
#include "core/lang/node.h"
#include <math.h>

/* A term may run other expressions. These limit their depth, and how many nodes they run for each
 * outermost term. Past a limit an expression is null, conditions fail, and rules sum to 0. */
enum { TERM_DEPTH_LIMIT = 32, TERM_FUEL = 100000 };

void node_adopt(Node *node, Node *operand)
{
    if (operand->height >= node->height)
        node->height = operand->height + 1;
    vec_push(&node->operands, *operand);
    *operand = (Node){0};
}

void node_free(Node *node)
{
    EACH (Node, operand, node->operands)
        node_free(operand);
    vec_free(&node->operands);
}

void node_mark(const Marker *marker, const Node *node)
{
    mark_bytes(marker, node, sizeof *node);
    EACH (const Node, operand, node->operands)
        node_mark(marker, operand);
}

Ctx ctx_seen(const Ctx *ctx, bool swapped)
{
    Ctx seen = *ctx;
    PersonId person = person_lives(ctx->world, ctx->person) ? ctx->person : NOBODY;
    PersonId target = person_lives(ctx->world, ctx->target) ? ctx->target : NOBODY;
    seen.person = swapped ? target : person;
    seen.target = swapped ? person : target;
    return seen;
}

double ctx_draw(const Ctx *ctx, Sym key)
{
    if (ctx->stream)
        return draw_unit(ctx->stream);
    Stream stream =
        ctx->person ? person_stream(ctx->world, ctx->person) : definition_stream(ctx->world, key);
    return draw_unit(&stream);
}

static inline double bounded(double x)
{
    return fabs(x) <= VALUE_LIMIT ? x : x > 0 ? VALUE_LIMIT : x < 0 ? -VALUE_LIMIT : 0;
}

bool may_nest(LangCache *guard, uint32_t size)
{
    if (guard->depth == 1)
        guard->fuel = TERM_FUEL;
    else if (guard->fuel > 0)
        guard->fuel -= (int)size + 1;
    return guard->depth < TERM_DEPTH_LIMIT && guard->fuel > 0;
}

/* Terms */

static Value run_term(const Node *node, const Ctx *ctx)
{
    Value value = read_term(node, ctx);
    bool wild = value.kind == VALUE_NUMBER && !(fabs(value.number) <= VALUE_LIMIT);
    return wild ? value_number(bounded(value.number)) : value;
}

static Value run_named(const Node *node, const Ctx *ctx)
{
    return expr_value(node->named->expr, ctx);
}

static Value run_swapped(const Node *node, const Ctx *ctx)
{
    Ctx swapped = *ctx;
    swapped.person = ctx->target;
    swapped.target = ctx->person;
    return node->term ? run_term(node, &swapped) : run_named(node, &swapped);
}

/* Operands are read in order, one to a statement, since any of them may draw. */

static inline Value operand(const Node *node, uint32_t index, const Ctx *ctx)
{
    return node_run(&node->operands.at[index], ctx);
}

static inline double number(const Node *node, uint32_t index, const Ctx *ctx)
{
    return as_number(operand(node, index, ctx));
}

/* Comparisons */

/* The numbers x for which `x op y` holds. */
static Range passing(Op op, double y)
{
    return op == OP_LESS      ? (Range){-INFINITY, nextafter(y, -INFINITY)}
           : op == OP_AT_MOST ? (Range){-INFINITY, y}
           : op == OP_MORE    ? (Range){nextafter(y, INFINITY), INFINITY}
                              : (Range){y, INFINITY};
}

static Value run_order(const Node *node, const Ctx *ctx)
{
    Value a = operand(node, 0, ctx);
    Value b = operand(node, 1, ctx);
    if (a.kind == VALUE_TEXT || b.kind == VALUE_TEXT)
        return value_bool(false);
    return value_bool(is_within(value_number(as_number(a) - as_number(b)), &node->within));
}

static Value run_within(const Node *node, const Ctx *ctx)
{
    return value_bool(is_within(operand(node, 0, ctx), &node->within));
}

Value run_term_within(const Node *node, const Ctx *ctx)
{
    return value_bool(is_within(read_term(node->operands.at, ctx), &node->within));
}

static Value run_equality(const Node *node, const Ctx *ctx)
{
    Value a = operand(node, 0, ctx);
    return value_bool(value_equal(a, operand(node, 1, ctx)) == (node->op == OP_EQUAL));
}

static Value run_term_is_text(const Node *node, const Ctx *ctx)
{
    Value value = read_term(node->operands.at, ctx);
    bool same = value.kind == VALUE_TEXT && value.text == node->operands.at[1].constant.text;
    return value_bool(same == (node->op == OP_EQUAL));
}

/* Logic */

static Value run_not(const Node *node, const Ctx *ctx)
{
    return value_bool(!as_truth(operand(node, 0, ctx)));
}

static Value run_and(const Node *node, const Ctx *ctx)
{
    return value_bool(as_truth(operand(node, 0, ctx)) && as_truth(operand(node, 1, ctx)));
}

static Value run_or(const Node *node, const Ctx *ctx)
{
    return value_bool(as_truth(operand(node, 0, ctx)) || as_truth(operand(node, 1, ctx)));
}

static Value run_if(const Node *node, const Ctx *ctx)
{
    return operand(node, as_truth(operand(node, 0, ctx)) ? 1 : 2, ctx);
}

static Value run_pick(const Node *node, const Ctx *ctx)
{
    return operand(node, (uint32_t)(ctx_draw(ctx, node->arg.text) * node->operands.count), ctx);
}

/* Arithmetic */

static Value run_add(const Node *node, const Ctx *ctx)
{
    double x = number(node, 0, ctx);
    return value_number(bounded(x + number(node, 1, ctx)));
}

static Value run_subtract(const Node *node, const Ctx *ctx)
{
    double x = number(node, 0, ctx);
    return value_number(bounded(x - number(node, 1, ctx)));
}

static Value run_multiply(const Node *node, const Ctx *ctx)
{
    double x = number(node, 0, ctx);
    return value_number(bounded(x * number(node, 1, ctx)));
}

static double combine(Op op, double a, double b)
{
    switch (op) {
    case OP_DIVIDE:
        return b == 0 ? 0 : a / b;
    case OP_REMAINDER:
        return b == 0 ? 0 : fmod(a, b);
    case OP_POW:
        return num_pow(a, b);
    case OP_MIN:
        return lesser(a, b);
    default:
        return greater(a, b);
    }
}

static double compute(const Node *node, const Ctx *ctx)
{
    double x = number(node, 0, ctx);
    switch (node->op) {
    case OP_NEGATE:
        return -x;
    case OP_ABS:
        return fabs(x);
    case OP_FLOOR:
        return floor(x);
    case OP_ROUND:
        return round(x);
    case OP_SQRT:
        return x > 0 ? sqrt(x) : 0;
    case OP_EXP:
        return num_exp(x);
    case OP_CLAMP: {
        if (node->operands.count == 1)
            return clamp01(x);
        double lo = number(node, 1, ctx);
        return clamp(x, lo, number(node, 2, ctx));
    }
    case OP_RANDOM: {
        double hi = number(node, 1, ctx);
        return x + ctx_draw(ctx, node->arg.text) * (hi - x);
    }
    default:
        for (uint32_t i = 1; i < node->operands.count; i++)
            x = combine(node->op, x, number(node, i, ctx));
        return x;
    }
}

static Value run_computed(const Node *node, const Ctx *ctx)
{
    return value_number(bounded(compute(node, ctx)));
}

/* Preparing */

typedef Value (*Run)(const Node *node, const Ctx *ctx);

static Run comparison_for(Node *node)
{
    const Node *left = node->operands.at, *right = left + 1;
    bool of_term = left->run == run_term, with_constant = right->op == OP_CONSTANT;
    bool with_text = with_constant && right->constant.kind == VALUE_TEXT;
    if (node->op == OP_EQUAL || node->op == OP_UNEQUAL)
        return of_term && with_text ? run_term_is_text : run_equality;
    node->within = passing(node->op, with_constant ? as_number(right->constant) : 0);
    if (!with_constant || with_text)
        return run_order;
    return of_term ? run_term_within : run_within;
}

static Run run_for(Node *node)
{
    static const Run own[OP_CLAMP + 1] = {
        [OP_TERM] = run_term,        [OP_NAMED] = run_named, [OP_NOT] = run_not,
        [OP_AND] = run_and,          [OP_OR] = run_or,       [OP_IF] = run_if,
        [OP_PICK] = run_pick,        [OP_ADD] = run_add,     [OP_SUBTRACT] = run_subtract,
        [OP_MULTIPLY] = run_multiply};
    if (node->op >= OP_EQUAL && node->op <= OP_AT_LEAST)
        return comparison_for(node);
    if (node->swapped && (node->op == OP_TERM || node->op == OP_NAMED))
        return run_swapped;
    return own[node->op] ? own[node->op] : run_computed;
}

void node_prepare(Node *node)
{
    bool folds = node->operands.count && node->op != OP_PICK && node->op != OP_RANDOM;
    node->size = 1;
    EACH (Node, inner, node->operands) {
        node_prepare(inner);
        node->size += inner->size;
        folds &= inner->op == OP_CONSTANT;
    }
    if (node->op == OP_CONSTANT)
        return;
    node->run = run_for(node);
    if (folds) {
        node->constant = node->run(node, &(Ctx){0});
        node->op = OP_CONSTANT;
    }
}

Value node_value(const Node *node, const Ctx *ctx)
{
    if (node->op == OP_CONSTANT)
        return node->constant;
    Ctx spare;
    if (!(ctx = run_begin(ctx, &spare, node->size)))
        return value_null();
    Value value = node->run(node, ctx);
    run_end(ctx);
    return value;
}

Value expr_value(const Expr *expr, const Ctx *ctx)
{
    return expr ? node_value(&expr->node, ctx) : value_null();
}

static int64_t node_size(const Node *node)
{
    int64_t size = node->op == OP_NAMED ? expr_size(node->named->expr) : 1;
    EACH (const Node, inner, node->operands)
        size += node_size(inner);
    return size;
}

int64_t expr_size(const Expr *expr)
{
    return expr ? node_size(&expr->node) : 0;
}

Value term_read(const Term *term, const World *world, PersonId person, PersonId target)
{
    static const Arg none = {0};
    if (!term || (!term->impersonal && !person_lives(world, person)))
        return value_null();
    return term->eval(&(Ctx){world, person, target}, &none);
}
