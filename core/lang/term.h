/* The words that modules give to conditions, expressions and effects. Each is bound to its row,
 * and its argument resolved, once, when the definition that uses it is read. */
#pragma once
#include "core/kernel/kernel.h"

typedef struct {
    Sym key;
    Value value;
} Datum;

/* What a condition is about. All but `world` is optional. Terms and effects see someone who has
 * left as NOBODY. */
typedef struct {
    const World *world;
    PersonId person, target;
    const struct Place *place;
    const struct Action *action;
    Sym topic;
    const Datum *data; /* Read by `data.<key>`. */
    uint32_t data_count;
    /* Where `chance`, `random` and `pick` draw, instead of opening one of the person's streams.
     * Pass one to draw from an exchange's luck, or a throwaway to leave no trace. */
    Stream *stream;
    double x; /* The term `x`: what a curve, or the like, is applied to. */
} Ctx;

/* What follows a term's name, after "." or ":". */
typedef enum {
    ARG_NONE,
    ARG_TEXT,   /* Anything: in `text`. */
    ARG_NUMBER, /* In `number`. */
    ARG_PERSON, /* In `person`. They may have left by the time it is read. */
    ARG_DEF,    /* A row of `table`: in `def`. */
    ARG_WORD,   /* One of `words`: in `word`. */
} ArgKind;

typedef struct {
    Sym text; /* As written; NULL if there was none. */
    const void *def;
    PersonId person;
    int32_t word;
    double number;
    Sym first, second; /* For a `bind` to use. */
} Arg;

typedef struct {
    ArgKind kind;
    bool optional;
    const Table *table;
    const char *const *words;
    /* For an argument with parts of its own, such as `free:<place>.<slot>`. Called with `text`
     * set, if there is one. Other definitions have their ids by then, but perhaps nothing else. */
    bool (*bind)(Reader *reader, Arg *arg, const Path *at);
} ArgSpec;

/* A `bind` that accepts only an id. */
bool bind_id(Reader *reader, Arg *arg, const Path *at);

typedef struct Term {
    const char *name;
    const char *usage; /* For the reference: "regard[:<id>]". */
    const char *doc;
    ArgSpec arg;
    /* Whether it can be read with no person. If not, it is then null and `eval` is not called. */
    bool impersonal;
    Value (*eval)(const Ctx *ctx, const Arg *arg);
    /* With no argument it gives a word or null, and with one, whether that is the word. Its `eval`
     * draws no luck, and allows for a target who has left. See WordGate. */
    bool matches;
    /* It draws no luck, and reads no more of its context than the world and the person. */
    bool steady;
} Term;

typedef enum {
    ASSIGN_NONE = 1 << 0, /* Bare: the value is true. */
    ASSIGN_SET = 1 << 1,
    ASSIGN_ADD = 1 << 2,
    ASSIGN_SUBTRACT = 1 << 3,
    ASSIGN_MULTIPLY = 1 << 4,
    ASSIGN_COUNT = 1 << 5, /* give:bread*2 */
    ASSIGN_ANY = ASSIGN_SET | ASSIGN_ADD | ASSIGN_SUBTRACT | ASSIGN_MULTIPLY,
} Assign;

typedef struct Effect {
    const char *name;
    const char *usage;
    const char *doc;
    ArgSpec arg;
    unsigned assigns; /* The forms that it accepts. 0 stands for ASSIGN_NONE. */
    bool any_value;   /* Takes text, booleans and null as well as numbers. */
    bool impersonal;  /* If false, it is skipped unless the person lives. */
    void (*apply)(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value);
} Effect;

/* What `old` becomes under =, +=, -= or *=. */
double assigned(double old, Assign assign, Value value);

/* The person that an optional ARG_PERSON names, else the target; NOBODY if they have left. */
static inline PersonId arg_other(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg->text ? arg->person : ctx->target;
    return person_lives(ctx->world, other) ? other : NOBODY;
}
