/* Evaluating the tree. */
#include "core/lang/node.h"
#include <math.h>

/* A term may read other terms. These limit the depth and the number of such reads for each
 * outermost term. Past a limit, a term reads as null. */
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

static inline bool has_left(const World *world, PersonId person)
{
    return person && !person_lives(world, person);
}

static inline Value read_term(const Node *node, const Ctx *ctx)
{
    if (node->term && !ctx->person && !node->term->impersonal)
        return value_null();
    LangCache *guard = module_state(ctx->world, MODULE_LANG);
    if (!guard->depth)
        guard->fuel = TERM_FUEL;
    else if (guard->depth >= TERM_DEPTH_LIMIT || --guard->fuel <= 0)
        return value_null();
    guard->depth++;
    Value value =
        node->term ? node->term->eval(ctx, &node->arg) : expr_value(node->named->expr, ctx);
    guard->depth--;
    return value.kind == VALUE_NUMBER ? value_number(bounded(value.number)) : value;
}

/* Rare paths are not inlined, so that the common ones need no stack frame. */
#define APART __attribute__((noinline))

APART static Value read_term_as_seen(const Node *node, const Ctx *ctx)
{
    Ctx seen = ctx_seen(ctx, node->swapped);
    return read_term(node, &seen);
}

APART static Value term_value(const Node *node, const Ctx *ctx)
{
    bool differs =
        node->swapped || has_left(ctx->world, ctx->person) || has_left(ctx->world, ctx->target);
    return differs ? read_term_as_seen(node, ctx) : read_term(node, ctx);
}

static inline Value operand(const Node *node, uint32_t index, const Ctx *ctx)
{
    const Node *inner = &node->operands.at[index];
    return inner->op == OP_CONSTANT ? inner->constant : node_value(inner, ctx);
}

static inline double number(const Node *node, uint32_t index, const Ctx *ctx)
{
    return as_number(operand(node, index, ctx));
}

APART static bool compare(const Node *node, const Ctx *ctx)
{
    Value a = operand(node, 0, ctx);
    Value b = operand(node, 1, ctx);
    if (node->op == OP_EQUAL || node->op == OP_UNEQUAL)
        return value_equal(a, b) == (node->op == OP_EQUAL);
    if (a.kind == VALUE_TEXT || b.kind == VALUE_TEXT)
        return false;
    double x = as_number(a), y = as_number(b);
    return node->op == OP_LESS      ? x < y
           : node->op == OP_AT_MOST ? x <= y
           : node->op == OP_MORE    ? x > y
                                    : x >= y;
}

static double combine(Op op, double a, double b)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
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

/* Operands are read in order, one to a statement, since any of them may draw. */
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

APART static Value operation_value(const Node *node, const Ctx *ctx)
{
    switch (node->op) {
    case OP_NOT:
        return value_bool(!as_truth(operand(node, 0, ctx)));
    case OP_AND:
        return value_bool(as_truth(operand(node, 0, ctx)) && as_truth(operand(node, 1, ctx)));
    case OP_OR:
        return value_bool(as_truth(operand(node, 0, ctx)) || as_truth(operand(node, 1, ctx)));
    case OP_IF:
        return operand(node, as_truth(operand(node, 0, ctx)) ? 1 : 2, ctx);
    case OP_PICK:
        return operand(node, (uint32_t)(ctx_draw(ctx, node->arg.text) * node->operands.count), ctx);
    default:
        return value_number(bounded(compute(node, ctx)));
    }
}

Value node_value(const Node *node, const Ctx *ctx)
{
    if (node->op == OP_CONSTANT)
        return node->constant;
    if (node->op == OP_TERM || node->op == OP_NAMED)
        return term_value(node, ctx);
    if (node->op >= OP_EQUAL && node->op <= OP_AT_LEAST)
        return value_bool(compare(node, ctx));
    return operation_value(node, ctx);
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
