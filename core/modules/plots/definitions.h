/* A plot as it is declared. Roles, stages and kept values go by name, so that a plot under way
 * outlives a `define` that replaces it. */
#pragma once
#include "core/lang/lang.h"
#include "core/modules/plots/plots.h"
#include "core/modules/relations/group.h"

enum { ROLE_LIMIT = 12, KEEP_LIMIT = 12, READ_LIMIT = 8, BRANCH_LIMIT = 16, STAGE_LIMIT = 64 };

/* A condition, a quantity or an effect, with the roles that it is about: "a,b: regard>0.5". */
typedef struct {
    Sym text; /* As written. NULL if none was given, or only a number. */
    Sym person, target;
    Sym body;    /* What follows the roles. */
    Syms reads;  /* Each key of a `data.<key>` in it. */
    Syms blanks; /* Each name in braces. A clause with any is compiled each time that it is used. */
    const Expr *expr;
    const Effects *effects;
    double number;
    bool is_number;

    /* Caches. */
    bool of_event;  /* It reads the event's data. */
    bool data_only; /* It reads nothing else, so it is safe to test as the event is emitted. */
    bool late;      /* It names a role that has to be drawn first. */
} Clause;
typedef VEC(Clause) Clauses;

/* Something that is read from an event's data: "why", "parents.0", "cast.thief". */
typedef struct {
    Sym key;
    const Field *field;
    Sym inner; /* What follows the field's name. */
    uint32_t index;
} Probe;

/* Where an event names someone: "who.1", or "data.actor". */
typedef struct {
    Sym text;
    /* Caches. */
    Sym key; /* NULL for "who.<index>". */
    uint32_t index;
} Mention;

typedef enum {
    TIE_KNOWS,
    TIE_KIN,
    TIE_GROUP,
    TIE_PRESENT,
    TIE_PARTNER,
    TIE_AUTHORITY,
    TIE_COUNT
} Tie;

typedef struct {
    Mention from;
    Sym ties[TIE_COUNT]; /* The role that they are drawn by. At most one is set. */
    const Group *member;
    Clauses when;
    Clause weight;
    bool optional;

    /* Caches. */
    Tie tie;
    Sym anchor;
} RoleRule;

typedef struct {
    Sym name;
    RoleRule rule;
} PlotRole;

static inline bool role_is_drawn(const PlotRole *role)
{
    return role->rule.anchor || role->rule.member;
}

typedef struct {
    Sym role;
    Mention mention;
} RoleMatch;

typedef struct {
    Sym event, each;
    Syms who;
    VEC(RoleMatch) is;
    Clauses when;
} Trigger;

typedef struct {
    Sym name;
    Clause value;
} Keep;

/* Why a gate stayed shut. Later ones came nearer to opening it. */
typedef enum {
    MISS_NONE,
    MISS_UNNAMED,
    MISS_TWICE,
    MISS_BUSY,
    MISS_UNDER_WAY,
    MISS_COOLDOWN,
    MISS_PLAYER,
    MISS_CHANCE,
    MISS_CONDITION,
    MISS_UNCAST,
    MISS_LATE_CONDITION,
    MISS_OUTWEIGHED,
} MissKind;

typedef struct {
    MissKind kind;
    Sym what; /* A role, or a condition's text. The plot's definition keeps it interned. */
} Miss;

enum { PROBE_LIMIT = 12 };

/* What must happen and hold for a plot to begin, or to take a branch. */
typedef struct {
    Trigger on;
    VEC(PlotRole) cast;
    Clauses when;
    Clause chance;
    VEC(Keep) keep;

    /* Caches. */
    const EventType *type;
    uint8_t order[ROLE_LIMIT]; /* Of casting: named roles, then each after those that it needs. */
    Probe probes[PROBE_LIMIT]; /* All that is read from the event. */
    uint32_t probe_count;
    /* From a condition "data.<key>==<text>", by which waiting plots are indexed. */
    Probe key;
    Sym key_value;
    Miss nearest; /* For `kith check`. No rule reads it. */
} Gate;

typedef struct {
    Gate gate;
    Range after;
    bool has_after;
    Clause weight;
    Sym to;
    const struct PlotStage *stage; /* A cache. */
} Branch;

typedef struct PlotStage {
    Sym id, tell;
    Syms by, seen_by;
    double weight;
    Clauses then;
    VEC(Branch) next;
    int64_t entered; /* For `kith check`. No rule reads it. */
} PlotStage;

struct Plot {
    Def def;
    Sym title, about;
    Gate gate;
    double cooldown, expires;
    bool sift, by_day;
    VEC(PlotStage) stages;
};

static inline bool clause_given(const Clause *clause)
{
    return clause->text || clause->is_number;
}

/* clause.c */
extern const Codec plot_value_codec, plot_effect_codec;
/* Compiles a clause's text, without its roles, into its `expr` or its `effects`. */
bool clause_compile(Reader *reader, Clause *clause, const char *body, bool effect, const Path *at);
void clause_free(Clause *clause);

/* A name in braces, within a text. */
typedef struct {
    const char *open, *end; /* `end` is past the closing brace. */
    Sym name, form;         /* {name.form}; `form` is NULL if there is none. */
} PlotBlank;
/* The first one from `text` up to `end`. */
bool plot_blank_find(const World *world, const char *text, const char *end, PlotBlank *blank);

/* probe.c */
/* False, with nothing reported, if the event's data has no such thing. */
bool probe_bind(const World *world, const EventType *type, Sym key, Probe *probe);
bool probe_may_name_person(const Probe *probe);
/* A person or a definition reads as its id. */
Value probe_read(const World *world, const Probe *probe, const void *data);
/* NULL unless the value is text. It is quicker for the kinds that plots are mostly indexed by. */
Sym probe_read_text(const World *world, const Probe *probe, const void *data);

/* bind.c: checks a plot as a whole, and fills in its caches. */
bool plot_bind(Reader *reader, void *plot, const Path *at);
const PlotStage *plot_stage_named(const Plot *plot, Sym id);
/* Among the plot's own roles and those that its branches add. NULL if there is none. */
const PlotRole *plot_role_named(const Plot *plot, Sym name);
bool plot_keeps(const Plot *plot, Sym name);
bool refuse_role(Errors *errors, const Plot *plot, Sym name, const Path *at);

/* flow.c: binds each branch to its stage, and refuses stages that nothing reaches and loops that
 * take no time. */
bool plot_bind_flow(Reader *reader, Plot *plot, const Path *at);

/* starter.c */
void plots_expand(json_t *given, const json_t *current, Errors *errors);
extern const Type plots_declarations_type;
