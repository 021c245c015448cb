/* What can be said: a fact or a rule, on somebody's authority.
 *
 *     Mask::Pig: wears-mask(Character::Ada, Mask::Dragon) :- time-is(Time::2)
 *     ---------  ----------------------------------------    ----------------
 *     sources    head                                        body
 *
 * The head and the body are the clause, and a goal is a clause with no head. Clauses and
 * statements never change once made, and are shared by counting references. */
#pragma once
#include "core/kernel/kernel.h"

enum {
    NESTING_DEPTH = 8,   /* Of terms inside an atom. */
    ARITY_LIMIT = 16,    /* Arguments of one atom or term. */
    BODY_LIMIT = 16,     /* Atoms and tests in one body. */
    VARIABLE_LIMIT = 32, /* In one clause. */
    PATTERN_LIMIT = 256, /* Atoms, terms and variables in one clause. */
    CLAUSE_BYTES = 4096,
    SOURCE_LIMIT = 8,
    LAST_TIME = 1000000000,
    UNDATED = -1,
};

typedef enum { PATTERN_ATOM, PATTERN_TERM, PATTERN_VARIABLE, PATTERN_UNEQUAL } PatternKind;

/* A node of a tree that is laid out flat: its arguments follow it. */
typedef struct {
    Sym type;      /* NULL for an atom, and for a variable that takes any type. */
    Sym name;      /* NULL for Time::<number>. */
    int32_t time;  /* The number, for Time::<number>. */
    uint16_t span; /* How many nodes it covers, itself included. */
    uint8_t kind, arity, variable;
} Pattern;

static inline const Pattern *pattern_next(const Pattern *pattern)
{
    return pattern + pattern->span;
}

/* Tells predicates apart by name and number of arguments. Never 0. */
static inline uint64_t predicate_key(Sym name, uint32_t arity)
{
    return hash_step(name->hash, arity) | 1;
}

typedef struct {
    uint32_t references;
    int32_t date; /* n if its body has `time-is(Time::n)`, else UNDATED. */
    uint64_t hash, head_hash;
    char *text;
    const Pattern *head; /* NULL for a goal. */
    uint16_t count;      /* Of patterns. */
    uint8_t atom_count, test_count;
    uint16_t atoms[BODY_LIMIT], tests[BODY_LIMIT]; /* Where the body's patterns begin. */
    bool personal, names_target;                   /* See clause_about. */
    Pattern patterns[];
} Clause;

/* Whether it is a `Time::n`. */
static inline bool pattern_is_time(const Pattern *pattern)
{
    return pattern->kind == PATTERN_TERM && !pattern->name;
}

/* A ground head, with no body or with only its date. */
static inline bool clause_is_fact(const Clause *clause)
{
    return clause->head && !clause->test_count && clause->atom_count == (clause->date != UNDATED);
}

typedef enum { BY_LOGIC, BY_CHARACTER, BY_MASK, BY_GUESS } AuthorityKind;

/* One entry of a provenance. A character or a mask is also how someone appears to others. */
typedef struct {
    AuthorityKind kind;
    Sym id;   /* Of the character or the mask. */
    Sym text; /* "Mask::Pig" */
} Authority;

typedef struct {
    uint32_t references;
    uint8_t source_count;
    bool guessed;
    uint64_t hash;
    char *text;
    const Clause *clause;
    Authority sources[]; /* In the order of their text. */
} Statement;

typedef VEC(const Clause *) Clauses;
typedef VEC(const Statement *) Statements;

/* A term with no arguments, such as Item::Key. */
typedef struct {
    Sym type, name;
} Thing;

typedef struct {
    Sym character, mask, item, location, time, time_is, self, target, wears_mask, liar;
} Vocabulary;

const Vocabulary *vocabulary(const World *world);

/* Parsing. Each takes any bytes, and gives a new reference, or NULL after an error that names the
 * column. With `personal`, the words Self and Target may stand for two people. */

const Statement *statement_parse(Reader *reader, const char *text, size_t size, bool personal,
                                 const Path *at);
const Clause *goal_parse(Reader *reader, const char *text, size_t size, bool personal,
                         const Path *at);

/* Making. Each gives a new reference. */

/* From a head, if `has_head`, and then the body. NULL if it would be over CLAUSE_BYTES long. */
const Clause *clause_new(const World *world, const Pattern *patterns, uint32_t count,
                         bool has_head);
/* predicate(first, second), as of `date` unless that is UNDATED. `second` may be all zeros. NULL
 * if a name cannot be written in a statement. */
const Clause *clause_of_fact(const World *world, Sym predicate, Thing first, Thing second,
                             int32_t date);
/* With Self and Target filled in. NULL if it names Target and that is NOBODY. */
const Clause *clause_about(const World *world, const Clause *clause, PersonId self,
                           PersonId target);
/* Takes a reference of its own to the clause. */
const Statement *statement_new(const Clause *clause, const Authority *sources, uint32_t count);
/* `id` is NULL for LOGIC and GUESS. */
Authority authority(const World *world, AuthorityKind kind, Sym id);

const Clause *clause_keep(const Clause *clause);
const Statement *statement_keep(const Statement *statement);
/* Both take NULL. */
void clause_drop(const Clause *clause);
void statement_drop(const Statement *statement);

/* Whether some atom of the goal could be this head. Variables match anything of their type. */
bool goal_touches(const Clause *goal, const Pattern *head);
bool clause_mentions(const Clause *clause, Thing thing);

/* Whether the byte may stand in a name without quotes. */
bool is_name_byte(char byte);
/* Bare text: Item::Key, or with no `name` Time::2. */
void spell_term(Writer *out, Sym type, Sym name, int32_t time);
void spell_pattern(Writer *out, const Pattern *pattern);

/* Fields that hold a `const Statement *` or a `const Clause *`. */
extern const Codec statement_codec, personal_statement_codec, goal_codec, personal_goal_codec;
#define STATEMENT KIND_CUSTOM, .codec = &statement_codec
#define PERSONAL_STATEMENT KIND_CUSTOM, .codec = &personal_statement_codec
#define GOAL KIND_CUSTOM, .codec = &goal_codec
#define PERSONAL_GOAL KIND_CUSTOM, .codec = &personal_goal_codec

/* Statements name masks, so their table is here. The module `ball` declares it. */
typedef struct {
    Def def;
    Sym label;
    const struct Place *place;
} Mask;

extern const Table mask_table;
#define MASK KIND_DEF, .table = &mask_table
