/* The tree that conditions and expressions compile to. For lang's own files. */
#pragma once
#include "core/lang/lang.h"

typedef enum {
    OP_CONSTANT,
    OP_TERM,
    OP_NAMED,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_IF,
    OP_PICK,
    OP_RANDOM,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_MORE,
    OP_AT_LEAST,
    OP_NEGATE,
    OP_ABS,
    OP_FLOOR,
    OP_ROUND,
    OP_SQRT,
    OP_EXP,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_POW,
    OP_MIN,
    OP_MAX,
    OP_CLAMP,
} Op;

/* Every number is held within this, so that no product of two is infinite. */
#define VALUE_LIMIT 1e150

/* A row of the world's `terms`. */
typedef struct {
    Def def;
    const Expr *expr;
} NamedTerm;
extern const Table term_table;

typedef struct Node {
    /* The function for just this form of node, which node_prepare picks. Not for OP_CONSTANT. */
    Value (*run)(const struct Node *node, const Ctx *ctx);
    Op op;
    bool swapped;          /* Read with the person and the target swapped. */
    uint32_t height, size; /* `size` counts its nodes, once it is prepared. */
    VEC(struct Node) operands;
    Value constant;
    Range within; /* What passes a comparison with a number; or else which differences do. */
    const Term *term;
    const NamedTerm *named;
    Arg arg; /* For `random` and `pick`, `text` keys a draw that has no person. */
} Node;

/* How to free, and to mark the text of, what one kind of compiled thing owns. */
struct Code;
typedef struct {
    void (*release)(struct Code *code);
    void (*mark)(const Marker *marker, const struct Code *code);
} CodeOps;

/* The first member of every compiled thing. Copies share it, by reference count. */
typedef struct Code {
    uint32_t holders;
    uint64_t hash;
    json_t *source;
    const CodeOps *ops;
} Code;

struct Expr {
    Code code;
    Node node;
};

typedef struct {
    Node node;
    Sym text;
} Cond;

struct Conds {
    Code code;
    VEC(Cond) list;
    uint32_t size;   /* Of all their nodes. */
    uint32_t steady; /* How many of the first have only terms that are `steady`. */
};

/* Guards against terms that lead back to themselves through a module. */
typedef struct {
    int depth, fuel;
} LangCache;

/* code.c */
/* Allocates a compiled thing of `size` bytes, and stores it in the field at `value`. */
void *code_new(Reader *reader, size_t size, const json_t *source, void *value, const CodeOps *ops);
void code_write(Writer *out, const Field *field, const void *value);
uint64_t code_hash(const void *value);
void code_own(void *value);
void code_free(void *value);
void code_mark(const Marker *marker, const void *value);
#define CODE_CODEC(name_, schema_, read_)                                                          \
    {                                                                                              \
        name_, schema_, read_, code_write, .hash = code_hash, .own = code_own, .free = code_free,  \
                                           .mark = code_mark, .shareable = true                    \
    }
/* Reads a part of a compiled thing, always with its defaults, and leaving its JSON as it is. */
bool read_part(Reader *reader, const Field *field, json_t *json, void *value, const Path *at);
bool is_expression(const json_t *json);
/* Reads one string, or each of a list. */
typedef bool (*ReadString)(Reader *reader, const json_t *json, void *into, const Path *at);
bool read_strings(Reader *reader, const json_t *json, ReadString read_one, void *into,
                  const Path *at);
#define STRINGS_SCHEMA                                                                             \
    "{\"type\": [\"array\", \"string\", \"null\"], \"items\": {\"type\": \"string\"}}"

typedef struct {
    const char *at;
    size_t size;
} Substring;

/* Each of these leaves `node` safe to pass to node_free, even if it fails. */

/* parse.c: with or without the leading "=". */
bool parse_expression(Reader *reader, Substring text, Node *node, const Path *at);
/* Takes a number off the front; false if there is none. */
bool take_number(Substring *text, double *number);

/* words.c */
Substring trim(Substring text);
Sym intern_substring(const Reader *reader, Substring text);
bool bind_term(Reader *reader, Substring text, Node *node, const Path *at);
const Effect *bind_effect(Reader *reader, Substring text, bool *swapped, Arg *arg, const Path *at);
bool parse_literal(Reader *reader, Substring text, Value *value, const Path *at);

/* conds.c: a condition, a bare term, or an expression with its "=". */
bool parse_condition(Reader *reader, const char *text, Node *node, const Path *at);

/* eval.c */
/* Readies a tree that was parsed without error: folds its constants, and picks each `run`. */
void node_prepare(Node *node);
bool may_nest(LangCache *guard, uint32_t size);
/* Moves `operand` into `node`. */
void node_adopt(Node *node, Node *operand);
void node_free(Node *node);
void node_mark(const Marker *marker, const Node *node);
/* The context as a term or an effect sees it. */
Ctx ctx_seen(const Ctx *ctx, bool swapped);
double ctx_draw(const Ctx *ctx, Sym key);

static inline bool has_left(const World *world, PersonId person)
{
    return person && !person_lives(world, person);
}

/* Nodes are run between these two, with the context that the first gives. That is `ctx`, or else
 * `spare` with whoever has left taken out. It is NULL, and there is no end to call, if terms have
 * led too deep to run `size` nodes more. */
static inline const Ctx *run_begin(const Ctx *ctx, Ctx *spare, uint32_t size)
{
    LangCache *guard = module_state(ctx->world, MODULE_LANG);
    if (guard->depth && !may_nest(guard, size))
        return NULL;
    guard->depth++;
    if (!has_left(ctx->world, ctx->person) && !has_left(ctx->world, ctx->target))
        return ctx;
    *spare = ctx_seen(ctx, false);
    return spare;
}

static inline void run_end(const Ctx *ctx)
{
    ((LangCache *)module_state(ctx->world, MODULE_LANG))->depth--;
}

static inline Value node_run(const Node *node, const Ctx *ctx)
{
    return node->op == OP_CONSTANT ? node->constant : node->run(node, ctx);
}

static inline Value read_term(const Node *node, const Ctx *ctx)
{
    return ctx->person || node->term->impersonal ? node->term->eval(ctx, &node->arg) : value_null();
}

static inline bool is_within(Value value, const Range *range)
{
    double x = as_number(value);
    return value.kind != VALUE_TEXT && x >= range->lo && x <= range->hi;
}

/* The `run` of a term that is compared with a number, as most conditions are. */
Value run_term_within(const Node *node, const Ctx *ctx);

static inline bool node_holds(const Node *node, const Ctx *ctx)
{
    return node->run == run_term_within
               ? is_within(read_term(node->operands.at, ctx), &node->within)
               : as_truth(node_run(node, ctx));
}

/* Of the first `count`, the first that fails, or NULL. */
static inline const Cond *conds_run(const Conds *conds, uint32_t count, const Ctx *ctx)
{
    for (const Cond *cond = conds->list.at; count; count--, cond++)
        if (!node_holds(&cond->node, ctx))
            return cond;
    return NULL;
}

/* Runs one tree, from begin to end. */
Value node_value(const Node *node, const Ctx *ctx);
