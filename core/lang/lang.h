/* Conditions, effects, expressions, weights, rules and curves: compiled when they are read, and
 * written back as they were given. Each is held by a pointer, and NULL means "not given":
 *
 *     const Conds *when;    {FIELD("if", Joke, when, CONDS), .doc = "…"}
 */
#pragma once
#include "core/lang/term.h"

typedef struct Expr Expr;
typedef struct Conds Conds;
typedef struct Effects Effects;
typedef struct Weight Weight;
typedef struct Rules Rules;
typedef struct Curve Curve;

extern const Codec expr_codec, term_codec, conds_codec, effects_codec, weight_codec, rules_codec,
    curve_codec;

/* An Expr: a string that starts with "=", or else any scalar, which stands for itself. */
#define EXPR KIND_CUSTOM, .codec = &expr_codec
/* An Expr too, but a bare string is a term or a condition: "trait.wit". */
#define TERM KIND_CUSTOM, .codec = &term_codec
/* A condition, or a list of them. */
#define CONDS KIND_CUSTOM, .codec = &conds_codec
/* An effect, or a list of them. */
#define EFFECTS KIND_CUSTOM, .codec = &effects_codec
/* A number, an expression, or a list of considerations. */
#define WEIGHT KIND_CUSTOM, .codec = &weight_codec
/* A list of {if?, by}, an expression or a number. */
#define RULES KIND_CUSTOM, .codec = &rules_codec
/* A curve's name, a list of points, or an expression in `x`. */
#define CURVE KIND_CUSTOM, .codec = &curve_codec

/* Null for NULL. Numbers are always finite. */
Value expr_value(const Expr *expr, const Ctx *ctx);
/* Its number of nodes with named terms written out: a measure of the work to evaluate it. */
int64_t expr_size(const Expr *expr);

/* The name of a term in it that needs a person, or NULL. */
const char *expr_personal_term(const Expr *expr);
/* For terms that take any name, where a misspelt one would read as a default. `known` maps some
 * terms to the names that they may have: {"trait": {"wit": true}}. Refuses any other. */
bool expr_check_names(const Expr *expr, const json_t *known, const Path *at, Errors *errors);

/* The text of the first that fails, or NULL if all hold. */
Sym conds_failing(const Conds *conds, const Ctx *ctx);

static inline bool conds_hold(const Conds *conds, const Ctx *ctx)
{
    return !conds || !conds_failing(conds, ctx);
}

/* False only if they fail for this person whatever the place and the target. It draws no luck. */
bool conds_may_hold(const Conds *conds, const Ctx *ctx);
uint32_t conds_count(const Conds *conds);

/* Runs them in order, as one step of the chain of causes, on behalf of the definition `owner`. */
void effects_run(World *world, const Effects *effects, const Ctx *ctx, Sym owner);
/* Whether they may read `data.<key>`, for a datum that is costly to make. */
bool effects_read(const Effects *effects, Sym key);
/* For health checks: calls `visit` with each effect's row and argument. */
void effects_visit(const Effects *effects,
                   void (*visit)(void *context, const Effect *effect, const Arg *arg),
                   void *context);

/* The product of its factors; 1 for NULL. */
double weight_of(const Weight *weight, const Ctx *ctx);
/* Its factors one by one, for callers that compensate or explain them. */
uint32_t weight_count(const Weight *weight);
double weight_factor(const Weight *weight, uint32_t index, const Ctx *ctx);
/* No less than the factor can ever be; infinite if that is not known. */
double weight_factor_most(const Weight *weight, uint32_t index);
Sym weight_factor_name(const Weight *weight, uint32_t index);

/* 0 for NULL. */
double rules_sum(const Rules *rules, const Ctx *ctx);

/* The argument, if the expression is just this term: "wit" for "trait" and `trait.wit`. Else NULL.
 */
Sym expr_term_arg(const Expr *expr, const char *name);
/* Its value, or 0 if that is less, when it is a plain number or NULL. Otherwise -1. */
double weight_constant(const Weight *weight);

/* A condition such as `manner:warm` or `= heard:sour or heard:row`, which holds when a term gives
 * one of a few words. One reading of the term settles every gate on it. */
typedef struct {
    const Term *term;
    Sym words[3];
    uint32_t count;
} WordGate;

/* The first of the conditions that has this form. All zeros if none has. */
WordGate conds_gate(const Conds *conds);

/* `x` is from 0 to 1. NULL is linear. */
double curve_at(const Curve *curve, double x, const Ctx *ctx);
/* Whether it is known to depend on `x` alone, to lie from 0 to 1, and never to fall. */
bool curve_rises(const Curve *curve);
/* The same, but it may fall. */
bool curve_is_unit(const Curve *curve);

/* For reaching a term of a module above: `mood`, say. Bind it in `open`, and read it with
 * term_read. NULL if there is none. */
const Term *term_named(const char *name);
/* Reads a term with no argument. A NULL term gives null. */
Value term_read(const Term *term, const World *world, PersonId person, PersonId target);
