/* What the files of `knowledge` share. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/knowledge/knowledge.h"
#include "core/modules/knowledge/recent_cache.h"

/* knowledge_module.c says what each means. */
typedef struct {
    double liar_regard, share_regard;
    int32_t share_count, effort;
} KnowledgeSettings;

typedef struct {
    Statements common;
    Clauses conflicts;
} KnowledgeDeclarations;

typedef struct {
    Def def;
    const Clause *goal;
} NamedGoal;

typedef struct {
    Def def;
    const Statement *statement;
} NamedStatement;

/* One person's caches. */
typedef struct KnowerCache {
    /* How many of their statements have each hash: of the whole, of the clause, of the head. */
    Index statements, clauses, heads;
    Index proven; /* Answers of `proves`, valid for the edition and time below. */
    int64_t proven_edition;
    int32_t proven_time;
} KnowerCache;

/* The model behind a recent query. */
typedef struct {
    PersonId person;
    uint64_t question; /* A hash of the time, and of what the model is made from, in order. */
    Statements statements;
    Model model;
    int64_t effort; /* The steps left after making it. */
} KeptModel;

typedef struct Catalog Catalog;
typedef VEC(int32_t) Times;

enum { MODELS_KEPT = 8 };

/* The module's state for the whole world. None of it is saved. */
typedef struct {
    Vocabulary words;
    int64_t edition; /* Rises with every change to the definitions and settings. */
    KeptModel models[MODELS_KEPT];
    uint32_t next_model;
    RecentCache screens, catalogs;
    Writer answer; /* Between a look's check and its query. */
} KnowledgeState;

static inline KnowledgeState *knowledge_state(const World *world)
{
    return module_state(world, MODULE_KNOWLEDGE);
}

static inline const KnowledgeSettings *knowledge_settings(const World *world)
{
    return module_settings(world, MODULE_KNOWLEDGE);
}

static inline const KnowledgeDeclarations *knowledge_declarations(const World *world)
{
    return module_declarations(world, MODULE_KNOWLEDGE);
}

/* Counts the work of one pass over so many statements. */
static inline void spend_on_statements(const World *world, uint32_t count)
{
    world_spend(world, count / 64);
}

static inline uint32_t statements_known(const World *world, PersonId person)
{
    return knower(world, person)->held.count + knowledge_declarations(world)->common.count;
}

/* Whether a screen or a catalog is quicker than going through all their statements. */
static inline bool knows_much(const World *world, PersonId person)
{
    return statements_known(world, person) >= 256;
}

static inline uint64_t atom_key(const Pattern *atom)
{
    return predicate_key(atom->name, atom->arity);
}

/* For an Index, where a key is never 0. */
static inline uint64_t time_key(int32_t time)
{
    return (uint64_t)(uint32_t)time + 1;
}

static inline bool holds_at(const Clause *clause, int32_t time)
{
    return time == ANY_TIME || clause->date == UNDATED || clause->date == time;
}

/* knower.c */
extern const EventType learned_event;
KnowerCache *knower_cache(const World *world, PersonId person);
void knower_cache_free(void *person_state);
/* Drops statements that lost a conflict, whether their own or common, and remembers them. */
void knowledge_reject(World *world, PersonId person, const Statements *losers);

/* reason.c */
/* The predicates that the goals need, directly or through the rules among these premises. */
Index predicates_wanted(const Premises *premises, const Clauses *goals);
bool is_wanted(const Index *wanted, const Pattern *atom);
/* Opens an empty model that watches for the world's conflicts. */
void model_open_watching(Model *model, const World *world, int32_t time, int64_t effort);
bool knowledge_proves(const World *world, PersonId person, const Clause *goal, PersonId target);
/* Whether they hold the clause, or can derive it as a fact, with no guess. */
bool knowledge_vouches(const World *world, PersonId person, const Clause *clause);

/* conflicts.c */
extern const EventType conflict_event, overwhelmed_event;

/* screen.c */
/* True if the person's newest `fresh` statements (all of them, if `fresh` is 0) surely bring no
 * conflict at the time `only`, which may be ANY_TIME. False means that they must be judged in
 * full. */
bool screen_clears(const World *world, PersonId person, uint32_t fresh, int32_t only);
/* Whether the person has a screen, so that asking it is quick. */
bool screen_is_kept(const World *world, PersonId person);
/* Drops a person's screen, when they lose a statement. NOBODY drops every screen, when the
 * definitions or settings change. */
void screen_forget(const World *world, PersonId person);

/* catalog.c */
/* Call it before the person loses a statement: one that they hold, or else a common one. */
void catalog_remove(const World *world, PersonId person, const Statement *statement, bool held);
void catalogs_forget(const World *world);

/* slice.c. Each fills the empty `premises`, oldest first, or gives false if that takes too long. */
/* All that may take part in a conflict together with one of their newest `fresh` statements, at a
 * time that may be ANY_TIME. It is empty if none of those bears on any conflict. */
bool slice_for_conflicts(const World *world, PersonId person, uint32_t fresh, int32_t time,
                         Premises *premises);
/* All that may take part in a proof of the goal, at any time. */
bool slice_for_goal(const World *world, PersonId person, const Clause *goal, Premises *premises);

/* query.c */
extern const Type query_type, statements_type;
bool query_check(const World *world, const void *params, Errors *errors);
bool statements_check(const World *world, const void *params, Errors *errors);
void send_answer(const World *world, const void *params, Writer *out);
extern const Outline answers_shape;
void kept_model_free(KeptModel *kept);

/* telling.c */
void share_at_meeting(World *world, void *call);
/* A player can say anything, and anyone else only what they vouch for. */
bool knowledge_can_say(const World *world, PersonId teller, const Statement *statement);

extern const Table goal_table, statement_table;
extern const Method knowledge_methods[];
extern const Term knowledge_terms[];
extern const Effect knowledge_effects[];
extern const HealthCheck knowledge_health[];
